"""Which arrays of a MATLAB or NumPy file are the data, its labels and its names."""

import io
import struct

import numpy as np
import pytest
from scipy.io import savemat

import workbench
from workbench import WorkbenchError
from workbench.files.tables import load_table, to_dataset

X = np.random.default_rng(0).normal(size=(12, 2))
Y = np.arange(12) % 3 + 1
HOT, BOTH = np.eye(3)[Y - 1], np.column_stack([X, Y])
NAMES = np.array(["mass", "size", "kind"])


@pytest.fixture(params=["mat", "npz"])
def write(request, tmp_path):
    def write(**arrays):
        path = tmp_path / f"a.{request.param}"
        savemat(path, arrays) if request.param == "mat" else np.savez(path, **arrays)
        return path

    return write


@pytest.mark.parametrize(
    "arrays",
    [
        {"DataTrn": X, "DataTrnLbls": HOT},
        {"answers": HOT.T, "A": X.T},
        {"A": X, "answers": 2 * HOT - 1},
        {"A": X, "mu": X.mean(axis=0), "gt": Y},
        {"A": X, "ids": np.arange(12), "gt": Y},
        {"X": X, "classes": np.array(["cat", "dog", "owl"]), "gt": Y},
        {"X": X, "labels": NAMES[:2], "y": Y},
        {"A": BOTH, "scale": BOTH.std(axis=0)},
        {"A": BOTH, "rowheaders": np.array([f"s{n}" for n in range(12)])},
    ],
)
def test_labels_are_told_from_other_arrays(write, arrays):
    dataset = to_dataset(load_table(write(**arrays)))
    assert np.array_equal(dataset.values, X)
    assert [int(dataset.classes[code]) for code in dataset.labels.codes] == Y.tolist()


@pytest.mark.parametrize("key", ["colheaders", "vars", "labels"])
def test_a_word_for_each_column_names_the_columns(write, key):
    dataset = to_dataset(load_table(write(data=BOTH, **{key: NAMES})))
    assert (len(dataset), dataset.column_names, dataset.labels.name) == (12, ("mass", "size"), "kind")


@pytest.mark.parametrize(("x", "y"), [("Xval", "yval"), ("X_dev", "y_dev"), ("Xcv", "ycv"), ("X2", "y2")])
def test_the_same_file_is_tested_on_its_other_pair(write, x, y):
    path = write(X=X, y=Y, **{x: -X[:5], y: Y[:5]})
    assert workbench.fit(workbench.read_table(path, test=path), l2=1).report()["test"]["rows"] == 5


def test_test_arrays_come_before_validation_arrays(write):
    path = write(Xval=-X[:5], yval=Y[:5], Xtest=-X[:7], ytest=Y[:7], X=X, y=Y)
    assert len(workbench.read_table(path, test=path)) == 12 + 7
    path = write(Xv=-X[:5], yv=Y[:5], Xtest=-X[:7], Xtr=X, ytr=Y)  # These test rows have no labels.
    assert (len(workbench.read_table(path)), len(workbench.read_table(path, test=path))) == (12, 12 + 5)


def test_no_column_stands_in_for_labels_that_are_not_read(tmp_path):
    np.savez(path := tmp_path / "a.npz", X=BOTH, y=Y.astype(object))
    with pytest.raises(WorkbenchError, match=r"labels.*“y”.*Python objects"):
        workbench.read_table(path)
    assert len(workbench.read_table(path, label=3)) == 12
    np.savez(path, X=X, answers=Y.astype(object))
    with pytest.raises(WorkbenchError, match=r"continuous.*“answers”.*Python objects"):
        workbench.read_table(path)


def matlab_object(name):
    """A table or a categorical array is stored as an opaque variable, with no shape."""

    def element(kind, content):
        return struct.pack("<II", kind, len(content)) + content + bytes(-len(content) % 8)

    savemat(stream := io.BytesIO(), {"a": np.zeros((6, 1), np.uint32)})
    texts = b"".join(element(1, text) for text in (name.encode(), b"MCOS", b"table"))
    return element(14, element(6, struct.pack("<II", 17, 0)) + texts + stream.getvalue()[128:])


def test_a_workspace_with_matlab_objects(tmp_path):
    savemat(path := tmp_path / "a.mat", {"X": X, "y": Y})
    path.write_bytes(path.read_bytes() + matlab_object("T") + matlab_object("U"))
    dataset = to_dataset(load_table(path))
    assert np.array_equal(dataset.values, X) and "“T” and “U”" in dataset.notes[-1]
    savemat(path, {"X": BOTH})
    path.write_bytes(path.read_bytes() + matlab_object("y"))
    with pytest.raises(WorkbenchError, match=r"labels.*“y”.*cellstr"):
        workbench.read_table(path)


@pytest.mark.parametrize("name", ["a.mat", "download"])
def test_hdf5_under_an_older_head(tmp_path, name):
    (tmp_path / name).write_bytes(b"MATLAB 7.0 MAT-file".ljust(512) + b"\x89HDF\r\n\x1a\n")
    with pytest.raises(WorkbenchError, match="-v7"):
        load_table(tmp_path / name)
