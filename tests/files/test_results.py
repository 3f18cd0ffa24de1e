import csv
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tests.core.support import file_weights, fitted, overlapping, predictions, probabilities, table
from workbench.core.errors import WorkbenchError
from workbench.core.interrupt import Cancelled, watched
from workbench.core.models.generative.kinds import Gaussian, NaiveBayes
from workbench.core.models.linear.kinds import LeastSquares, Logistic, Svm
from workbench.core.optimizers.descent import GradientDescent, Sgd
from workbench.core.optimizers.hand import ByHand
from workbench.core.project.project import ValidationSplit
from workbench.files.results import write_path, write_predictions
from workbench.files.tables import Choices, load_table, to_dataset


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.csv"


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        headings, *rows = csv.reader(stream)
    assert len(set(headings)) == len(headings)
    return dict(zip(headings, map(list, zip(*rows, strict=True)), strict=True))


def numbers(columns, *names):
    return np.array([[float(cell or "nan") for cell in columns[name]] for name in names]).T


def renamed(data, *names):
    return replace(data, columns=tuple(replace(c, name=n) for c, n in zip(data.columns, names, strict=True)))


def test_every_row_is_written_exactly_with_its_split_and_prediction(out):
    values, codes = overlapping(3)
    values[4, 0], values[5:9, 1] = np.nan, [-0.0, 5e-324, 3.0, 0.1 + 0.2]
    data = ValidationSplit(fraction=0.3).apply(table(values, codes))
    result = fitted(data, Logistic())
    write_predictions(result, out)
    columns = read(out)
    assert list(columns) == ["x0", "x1", "class", "split", "predicted class", "P(A)", "P(B)", "P(C)"]
    assert numbers(columns, "x0", "x1").tobytes() == values.tobytes()
    assert columns["class"] == ["ABC"[code] for code in codes]
    splits = ["held-out" if held else "train" for held in data.held_out]
    assert columns["split"] == [*splits[:4], "skipped", *splits[5:]]
    assert columns["predicted class"] == [["A", "B", "C", ""][code] for code in predictions(result)]
    assert_array_equal(numbers(columns, "P(A)", "P(B)", "P(C)"), probabilities(result))
    assert columns["x0"][4] == columns["P(A)"][4] == ""


def test_predictions_are_those_of_the_step(out):
    result = fitted(table(*overlapping()), Logistic(optimizer=GradientDescent()))
    write_predictions(result, out, step=0)
    assert set(read(out)["P(B)"]) == {"0.5"}
    write_predictions(result, out, step=3)
    expected = result.at(3).predict(result.dataset.values).probabilities(2)
    assert_array_equal(numbers(read(out), "P(A)", "P(B)"), expected)


@pytest.mark.parametrize(
    ("classes", "model", "headings"),
    [
        (2, Svm(), ["score(B)"]),
        (3, Svm(), ["score(A)", "score(B)", "score(C)"]),
        (3, LeastSquares(coding="codes"), ["score(class code)"]),
    ],
)
def test_a_model_without_probabilities_gives_scores(out, classes, model, headings):
    result = fitted(table(*overlapping(classes)), model)
    write_predictions(result, out)
    columns = read(out)
    assert list(columns)[5:] == headings
    assert_array_equal(numbers(columns, *headings), result.classifier.scores(result.dataset.values).T)


def test_multilabel_rows_have_a_column_for_each_label(out):
    values, codes = overlapping(3)
    values[0, 0] = np.nan
    data = table(values, codes)
    masks = np.random.default_rng(0).integers(8, size=len(data)).astype(np.uint64)
    data = replace(data, labels=replace(data.labels, masks=masks, multilabel=True))
    write_predictions(fitted(data, Logistic()), out)
    columns = read(out)
    assert_array_equal(numbers(columns, *"ABC"), data.labels.membership)
    chosen = numbers(columns, "predicted A", "predicted B", "predicted C")
    assert_array_equal(chosen[1:], numbers(columns, "P(A)", "P(B)", "P(C)")[1:] >= 0.5)
    assert np.isnan(chosen[0]).all()


def test_formulas_stay_text_and_numbers_stay_numbers(out):
    levels = ("=1+1", "@x", "+A", "-B", " =2", "-1-1", "-", "-2.5e3", 'a,"b"\nc', "Größe")
    codes = np.arange(41) % 2
    data = table(np.c_[[*np.arange(40) % 10, np.nan], -np.arange(1, 42)], codes, {0: levels})
    write_predictions(fitted(renamed(data, "=A1", "-x").with_classes(["-1", "=B"]), NaiveBayes()), out)
    columns = read(out)
    assert out.read_bytes().startswith(b"\xef\xbb\xbf")
    assert columns["'=A1"][:10] == ["'" + level for level in levels[:6]] + list(levels[6:])
    assert columns["'=A1"][-1] == ""
    assert columns["'-x"][:2] == ["-1", "-2"]
    assert set(columns["class"]) == {"-1", "'=B"}
    assert set(columns["predicted class"]) <= {"-1", "'=B", ""}


def test_new_headings_give_way_to_the_users(out):
    names = ["Split", "split (2)", "predicted class", "P(A)"]
    write_predictions(fitted(renamed(table(*overlapping(columns=4)), *names), Gaussian()), out)
    assert list(read(out)) == [*names, "class", "split (3)", "predicted class (2)", "P(A) (2)", "P(B)"]


def test_the_workbench_reads_its_own_file(out):
    data = renamed(table(*overlapping()), "Größe", "温度")
    write_predictions(fitted(data, Logistic()), out)
    source = load_table(out)
    again = to_dataset(source, Choices())
    assert again.column_names[:2] == data.column_names
    assert_array_equal(again.values[:, :2], data.values)
    assert_array_equal(again.labels.masks, data.labels.masks)


def test_a_long_export_reports_progress_and_a_cancelled_one_keeps_the_old_file(out):
    result, shares = fitted(table(*overlapping(rows=30_000)), Gaussian()), []
    with watched(shares.append):
        write_predictions(result, out)
    assert len(shares) > 2 and shares == sorted(shares)
    assert_array_equal(numbers(read(out), "x0", "x1"), result.dataset.values)

    def cancel(share):
        if share:
            raise Cancelled

    out.write_text("old")
    with watched(cancel), pytest.raises(Cancelled):
        write_predictions(result, out)
    assert [file.read_text() for file in out.parent.iterdir()] == ["old"]


def test_the_path_has_each_step_in_both_units(out):
    result = fitted(table(*overlapping(3)), Logistic(optimizer=Sgd(steps=20, batch_size=9)))
    write_path(result, out)
    columns, path = read(out), result.descent.run.path
    terms = [f"{term} for {name}" for name in "ABC" for term in ("bias", "w(x0)", "w(x1)")]
    standardized = [f"standardized {term}" for term in terms]
    assert list(columns) == ["step", "passes", "J", "‖∇J‖", *terms, *standardized]
    assert columns["step"] == [str(step) for step in range(21)]
    assert_array_equal(numbers(columns, "passes", "J"), [(point.passes, point.value) for point in path])
    assert_allclose(numbers(columns, "‖∇J‖")[:, 0], [np.linalg.norm(point.gradient) for point in path])
    assert_array_equal(numbers(columns, *standardized), result.descent.run.weights)
    assert_array_equal(numbers(columns, *terms)[-1], file_weights(result).ravel())


def test_a_path_without_bias_or_standardizing_has_only_its_weights(out):
    result = fitted(table(*overlapping()), Logistic(), bias=False, standardize=False)
    write_path(result, out)
    columns = read(out)
    assert list(columns)[4:] == ["w(x0)", "w(x1)"]
    assert_array_equal(numbers(columns, "w(x0)", "w(x1)"), result.descent.run.weights)


@pytest.mark.parametrize("model", [Gaussian(), LeastSquares(), Logistic(optimizer=ByHand())])
def test_a_fit_without_steps_has_no_path(out, model):
    with pytest.raises(WorkbenchError, match="no path"):
        write_path(fitted(table(*overlapping()), model), out)
    assert not out.exists()
