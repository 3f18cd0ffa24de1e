"""MATLAB and NumPy files, old and open workbooks, labels in a second file, counts and words."""

import io
import struct
import zipfile
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse
from scipy.io import savemat
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import BernoulliNB

import workbench
from workbench import WorkbenchError
from workbench.files.tables import Choices, ReadOptions, limits, load_table, to_dataset
from workbench.files.tables.words import words_of

FIXTURES = Path(__file__).parents[1] / "fixtures"
X = np.random.default_rng(0).normal(size=(12, 2))
Y = np.arange(12) % 3 + 1
HOT = np.eye(3)[Y - 1]


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        if isinstance(content, str):
            path.write_text(content, encoding="utf-8")
        elif name.endswith(".mat"):
            savemat(path, content, do_compression=True)
        elif name.endswith(".npz"):
            np.savez_compressed(path, **content)
        else:
            np.save(path, content)
        return path

    return write


def assert_is_x_and_y(dataset):
    assert np.array_equal(dataset.values, X)
    assert [int(dataset.classes[code]) for code in dataset.labels.codes] == Y.tolist()


@pytest.mark.parametrize("name", ["a.mat", "a.npz"])
@pytest.mark.parametrize(
    "arrays",
    [
        {"X": X, "y": Y},
        {"t": Y[:, None], "x": X},
        {"data": X.T, "labels": Y[None]},
        {"X": X, "T": HOT},
        {"inputs": X.T, "targets": HOT.T},
        {"Xtest": X[:5], "ytest": Y[:5], "Xtrain": X, "ytrain": Y},
        {"test_x": -X, "test_y": Y[::-1], "train_x": X, "train_y": Y},
        {"Xval": -X, "yval": Y[::-1], "X": X, "y": Y},
        {"arr_0": X, "arr_1": Y},
        {"both": np.column_stack([X, Y]), "n": 12},
    ],
)
def test_x_and_y_are_found(write, name, arrays):
    assert_is_x_and_y(to_dataset(load_table(write(name, arrays))))


def test_sparse_structs_and_cells_of_text(write, tmp_path):
    assert_is_x_and_y(to_dataset(load_table(write("a.mat", {"X": sparse.csc_array(X), "y": Y}))))
    assert_is_x_and_y(to_dataset(load_table(write("b.mat", {"set": {"X": X, "y": Y}}))))
    species = np.array(["a", "bb", "c"], object)[Y - 1]
    assert workbench.read_table(write("c.mat", {"meas": X, "species": species})).classes == ["a", "bb", "c"]
    sparse.save_npz(tmp_path / "d.npz", sparse.csr_array(X))
    assert_is_x_and_y(to_dataset(load_table(tmp_path / "d.npz", ReadOptions(labels_from=write("y.npy", Y)))))


def test_a_test_pair_is_a_sheet_and_the_test_table(write):
    path = write("a.mat", {"xtest": X[:5], "ytest": Y[:5], "xtrain": X, "ytrain": Y})
    assert load_table(path).sheets == ("xtrain", "xtest")
    assert len(load_table(path, ReadOptions(sheet="xtest"))) == 5
    assert len(workbench.read_table(path, test=path)) == 17


def test_arrays_that_are_refused(write, tmp_path, monkeypatch):
    with pytest.raises(WorkbenchError, match=r"v7\.3.*-v7"):
        load_table(write("new.mat", "MATLAB 7.3 MAT-file, Platform: GLNXA64"))
    with pytest.raises(WorkbenchError, match="could run code"):
        load_table(write("a.npy", np.array([{"X": 1}, None])))
    with pytest.raises(WorkbenchError, match=r"12 × 2.*one label for each row"):
        load_table(write("a.npz", {"X": X, "y": Y[:7]}))
    with pytest.raises(WorkbenchError, match="limit"):
        load_table(write("wide.mat", {"X": sparse.csc_array((100_000, 900)), "y": np.ones(100_000)}))
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, {"descr": "<f8", "fortran_order": False, "shape": (10**12,)})
    (tmp_path / "vast.npy").write_bytes(header.getvalue())
    with pytest.raises(WorkbenchError, match="limit"):
        load_table(tmp_path / "vast.npy")
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 100_000)
    for name in ("b.mat", "b.npz"):
        with pytest.raises(WorkbenchError, match="unpacks"):
            load_table(write(name, {"X": np.zeros((10_000, 2))}))


@pytest.mark.parametrize("name", ["flowers.xls", "flowers.ods"])
def test_old_and_open_workbooks(name):
    table = load_table(FIXTURES / name)
    assert (table.sheets, table.column_names) == (("Cover", "Data"), ("größe", "kind"))
    assert table.head(9) == (("1.5", "a"), ("2", "żółty"), ("3.25", "a"), ("4", "żółty"))
    assert table.row_numbers.tolist() == [3, 4, 5, 6]


def test_workbooks_are_measured_first(tmp_path):
    with zipfile.ZipFile(FIXTURES / "flowers.ods") as old, zipfile.ZipFile(tmp_path / "a.ods", "w") as new:
        for part in old.namelist():
            row = b"<table:table-row"
            new.writestr(part, old.read(part).replace(row, row + b' table:number-rows-repeated="900000000"'))
    raw = (FIXTURES / "flowers.xls").read_bytes()
    at = raw.rindex(struct.pack("<HH", 0xFD, 10)) + 4
    (tmp_path / "a.xls").write_bytes(raw[:at] + struct.pack("<HH", 65_000, 250) + raw[at + 4 :])
    for name in ("a.ods", "a.xls"):
        with pytest.raises(WorkbenchError, match="limit"):
            load_table(tmp_path / name)


def test_labels_from_a_second_file(write):
    rows = write("x.csv", "id,x\n7,1.5\n8,2.5\n9,3.5\n10,4.5\n")
    plain = write("y.txt", "very good\nvery bad\nvery good\nvery bad\n")
    data = workbench.read_table(rows, labels_from=plain, test=rows, test_labels_from=plain)
    assert (len(data), data.classes) == (8, ["very bad", "very good"])
    keyed = write("y.csv", "id,kind\n7,a\n8,b\n9,a\n10,b\n")
    assert load_table(rows, ReadOptions(labels_from=keyed)).declared.label == ("kind",)
    with pytest.raises(WorkbenchError, match="same order"):
        workbench.read_table(rows, labels_from=write("y.csv", "id,kind\n8,b\n7,a\n9,a\n10,b\n"))
    with pytest.raises(WorkbenchError, match=r"4 rows.*3 labels"):
        workbench.read_table(rows, labels_from=write("y.txt", "0\n1\n0\n"))


def test_counts_repeat_rows_of_both_tables(write):
    path = write("a.csv", "x,died,n\n1,yes,2\n1,no,3\n2,yes,4\n2,no,1\n3,maybe,0\n")
    data = workbench.read_table(path, counts="n", test=write("b.csv", "2,yes,5\n1,no,2\n"))
    assert (len(data), data.columns, data.classes) == (17, ["x"], ["no", "yes"])
    assert workbench.fit(data).probabilities([[1], [2]])[:, 1] == pytest.approx([2 / 5, 4 / 5], abs=1e-4)


@pytest.mark.parametrize(
    ("cell", "says"), [("-1", "row 3"), ("1.5", "whole"), ("", "no value"), ("few", "few"), ("1e30", "limit")]
)
def test_wrong_counts(write, cell, says):
    with pytest.raises(WorkbenchError, match=says):
        workbench.read_table(write("a.csv", f"x,n,y\n1,2,a\n2,{cell},b\n3,1,a\n4,1,b\n"), counts="n")


def test_words_of_any_script():
    assert words_of("Don’t WIN £100, 'Größe'! Привет") == {"don't", "win", "100", "größe", "привет"}
    assert words_of("हिन्दी भाषा 中文") == {"हिन्दी", "भाषा", "中", "文"}


def test_a_spam_filter_agrees_with_scikit_learn(write, tmp_path):
    rng = np.random.default_rng(1)
    spam = rng.random(5_200) < 0.3  # More different messages than a column has codes for.
    texts = [
        ['"', "", "1,000 "][n % 3]
        + " ".join(f"w{k}x" for k in rng.integers(0, 30, 6) + 9 * bad)
        + (', so"' if n % 7 else "")
        for n, bad in enumerate(spam)
    ]
    lines = (f"{'spam' if bad else 'ham'}\t{text}\n" for bad, text in zip(spam, texts, strict=True))
    path = write("messages", "".join(lines))
    with pytest.raises(WorkbenchError, match="words="):
        workbench.read_table(path)
    data = workbench.read_table(path, words=2, word_count=20)
    assert (len(data), len(data.columns), data.columns[0]) == (5_200, 20, "so")

    counter = CountVectorizer(vocabulary=data.columns, token_pattern=r"\w+")
    new = ['"w3x, w12x', "w35x w20x, w10x, so", "nothing known"]
    expected = BernoulliNB().fit(counter.transform(texts), spam).predict_proba(counter.transform(new))
    workbench.save_project(tmp_path / "a.workbench", data)
    for source in (data, workbench.load_project(tmp_path / "a.workbench")):
        fit = workbench.fit(source, model="naive-bayes")
        labelled = write("labelled.txt", "".join(f"ham\t{text}\n" for text in new))
        for rows in (new, write("new.txt", "\n".join(new)), labelled):
            assert fit.probabilities(rows) == pytest.approx(expected)


def test_words_beside_other_columns(write):
    path = write("a.csv", "x,text,spam\n1,spam spam x,yes\n2,,no\n3,eggs and spam,yes\n4,eggs,no\n")
    dataset = to_dataset(load_table(path), Choices(words=("text",), word_count=2))
    assert dataset.column_names == ("x", "eggs", "spam (word)")
    assert dataset.values.tolist() == [[1, 0, 1], [2, 0, 0], [3, 1, 1], [4, 1, 0]]
    assert "without their labels" in dataset.notes[-1]
    data = workbench.read_table(path, words="text", test=write("b.csv", "spam,text,x\nno,new eggs,5\n"))
    assert data._dataset.values[-1].tolist() == [5, 1, 0, 0, 0]
