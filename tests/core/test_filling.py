import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.impute import SimpleImputer

from tests.core.support import file_weights, fitted, overlapping, said, table
from tests.files.test_scripts import assert_reproduces
from tests.kinds import each_kind
from workbench.core.errors import WorkbenchError
from workbench.core.evaluation.report import report
from workbench.core.models.fitting import fit
from workbench.core.models.linear.kinds import Logistic
from workbench.core.models.parts.descent import Trajectory
from workbench.core.models.setup import Setup
from workbench.core.project.project import ValidationSplit
from workbench.core.settings import changed

NAN = np.nan


def gappy():
    random = np.random.default_rng(0)
    values, codes = overlapping(rows=80)
    values = np.c_[np.exp(values[:, 0]), values[:, 1], (codes + random.integers(2, size=80)) % 3]
    values[random.random(values.shape) < 0.15] = NAN
    return ValidationSplit(fraction=0.25).apply(table(values, codes, {2: ("p", "q", "r")}))


@each_kind
def test_filling_is_fitting_to_a_table_imputed_from_the_training_rows(model, tmp_path):
    data = gappy()
    model = changed(model, {"optimizer.steps": 5}) if Setup(model=model).offers(Trajectory) else model
    train = data.values[~data.held_out]
    numbers = SimpleImputer().fit(train[:, :2]).transform(data.values[:, :2])
    levels = SimpleImputer(strategy="most_frequent").fit(train[:, 2:]).transform(data.values[:, 2:])
    whole = data.with_values(np.arange(80), [0, 1, 2], np.c_[numbers, levels])
    result, oracle = fitted(data, model, fill=True, log=("x0",)), fitted(whole, model, log=("x0",))
    assert_allclose(
        result.classifier.predict(data.values).scores,
        oracle.classifier.predict(whole.values).scores,
        atol=1e-7,
    )
    assert "filled-values" in said(result) and report(result)["test"]["rows"] == 20
    assert_reproduces(result, tmp_path / "fit.py", 1e-5)


def test_a_filled_number_is_the_training_mean():
    result = fitted(table([1, 2, NAN, 4, 5, NAN, 5.5], [0, 1, 0, 0, 1, 1, 1]), Logistic(), fill=True)
    assert_allclose(file_weights(result), [[-1.779589, 0.6007994]], rtol=1e-5)
    assert "2 in x0 with 3.5" in result.diagnoses[0].message


def test_skipping_offers_filling_and_names_what_it_cost():
    data = table([[1, 2], [2, NAN], [NAN, 5], [4, NAN]], [0, 0, 1, 1])
    with pytest.raises(WorkbenchError, match=r"Skipped 3 rows .* are in class A") as refusal:
        fit(data, Setup())
    assert len(fit(data, changed(Setup(), refusal.value.remedy.changes)).training.values) == 4
    lost, skipped = fitted(table([1, 2, 3, 4, NAN], [0, 1, 0, 1, 2]), Logistic()).diagnoses
    assert "not skipped" in lost.message and lost.remedy == skipped.remedy == refusal.value.remedy


def test_a_column_without_a_value_cannot_be_filled():
    with pytest.raises(WorkbenchError, match="“x1” has no value in any training row"):
        fitted(table([[1, NAN], [2, NAN]], [0, 1]), Logistic(), fill=True)


def test_a_class_without_a_held_out_row_is_named():
    data = ValidationSplit(fraction=0.2).apply(table([1, 2, 3, 4, 5, 6, 7, 8, 6.5, 9], [0] * 8 + [1] * 2))
    assert (
        said(result := fitted(data, Logistic())) == ["untested-class"]
        and "Class B" in result.diagnoses[0].message
    )


def test_too_many_levels_are_refused_with_a_way_out():
    data = table(
        np.c_[np.arange(2400) % 1200, np.arange(2400) % 7],
        np.arange(2400) % 2,
        {0: tuple(map(str, range(1200)))},
    )
    with pytest.raises(WorkbenchError, match="“x0” has 1,200 levels") as refusal:
        fit(data, Setup())
    assert fit(data, changed(Setup(), refusal.value.remedy.changes)).outcome == "converged"
