"""Tables on which the default settings could easily give a wrong result, or none."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from tests.core.support import fitted, overlapping, said, table
from tests.files.test_scripts import assert_reproduces, run
from workbench.core.data.bases import Polynomial
from workbench.core.data.features import Features, feature_count
from workbench.core.evaluation.report import report
from workbench.core.models.kernel.model import KernelSvm
from workbench.core.models.linear.kinds import LeastSquares, Logistic

CHURN = (
    "months,web,tv,churn|2,yes,no,1|30,yes,yes,0|5,yes,no,1|41,yes,yes,1|12,no,no web,0|8,no,no web,1|"
    "55,no,no web,0|3,no,no web,0|20,yes,no,0|9,yes,yes,0|33,no,no web,1|15,yes,yes,1"
)


def message(found, code):
    return next(one["message"] for one in found["diagnoses"] if one["code"] == code)


def test_neighbours_on_a_table_of_counts_follow_each_cell_s_majority(command):
    rows = ["m,no,40", "f,no,6", "m,yes,8", "f,yes,46"]
    for order in (rows, rows[::-1]):
        found = command.report("|".join(["sex,survived,n", *order]), "--counts n --model knn")
        assert found["train"]["errors"] == 14


@pytest.mark.parametrize(("columns", "gamma"), [(1, 1), (2, 1), (3, 1 / 3), (12, 1 / 12)])
def test_the_kernel_s_scale_follows_the_number_of_features(columns, gamma):
    values, codes = overlapping(columns=columns)
    result = fitted(table(values, codes), KernelSvm())
    oracle = SVC(gamma=gamma, C=100 / len(codes), tol=1e-9).fit(scale(values), codes)
    assert report(result)["gamma"] == gamma
    assert_allclose(result.classifier.scores(values)[0], oracle.decision_function(scale(values)), atol=1e-4)
    assert report(fitted(table(values, codes), KernelSvm(gamma=1)))["gamma"] == 1


def test_cross_validation_names_a_class_with_one_row(command):
    pets = "x,animal|1,cat|2,cat|3,cat|5,cat|3.5,otter"
    assert "otter" in command.report(f"{pets}|4,dog|6,dog|7,dog|8,dog", "--l2 0.01 --folds 4")["notes"][-1]
    assert "otter" in command.refusal(pets, "--l2 0.01 --folds 4")


def test_a_fold_leaves_out_a_column_that_it_cannot_fill(command):
    rows = "x,assay,class|1,,0|2,,0|3,7,1|4,,0|5,,1|6,,1|2.5,,0|4.5,,1"
    found = command.report(rows, "--fill --l2 0.1 --folds loo")["cv"]
    assert (found["errors"], found["log_loss"]) == (2, pytest.approx(0.5639031))


def test_dependent_categories_are_named_and_leave_the_other_standard_errors_alone(command):
    found = command.report(CHURN)
    errors = dict(zip(["bias", *found["features"]], found["standard_errors"][0], strict=True))
    assert errors["months"] == pytest.approx(0.03987992)
    assert [name for name, error in errors.items() if error is None] == ["bias", "web=yes", "tv=no web"]
    assert "web=yes and tv=no web" in message(found, "rank-deficient")
    assert "nan" not in command.text(CHURN)


@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize("standardize", [True, False])
def test_the_weights_that_the_data_fixes_have_the_errors_of_the_smaller_model(standardize, bias, tmp_path):
    values, codes = overlapping(columns=3)
    values *= (1e3, 1, 1e-3)
    result = fitted(
        table(np.c_[values, 3 * values[:, 1]], codes), Logistic(), standardize=standardize, bias=bias
    )
    oracle = sm.Logit(codes, sm.add_constant(values) if bias else values).fit(disp=0).bse
    wanted = [*oracle[:-2], np.nan, oracle[-1], np.nan]
    assert_allclose(
        np.array(report(result)["standard_errors"][0], dtype=float)[int(not bias) :], wanted, 1e-6
    )
    assert_allclose(run(result, tmp_path / "fit.py")[0]["standard_errors"][0], wanted, 1e-5)


@pytest.mark.parametrize("answers", [(0, 1), (1, 2), (-1, 1)])
def test_a_polynomial_has_no_power_of_a_yes_no_and_no_product_of_levels(answers, tmp_path):
    values, codes = overlapping(columns=1)
    random = np.random.default_rng(0)
    values = np.c_[values, random.choice(answers, 90), random.integers(3, size=90)]
    data = table(values, codes, {2: ("a", "b", "c")})
    result = fitted(data, LeastSquares(), basis=Polynomial(degree=2))
    products = ["x0²", "x0·x1", "x0·x2=b", "x0·x2=c", "x1·x2=b", "x1·x2=c"]
    assert result.classifier.transform.names == ["x0", "x1", "x2=b", "x2=c", *products]
    assert "rank-deficient" not in said(result)
    assert_reproduces(result, tmp_path / "fit.py")
    for degree in range(1, 7):
        made = fitted(data, LeastSquares(), basis=(basis := Polynomial(degree=degree))).classifier.transform
        assert feature_count(Features(basis=basis), data.columns, range(3), data.values) == len(made.names)


@pytest.mark.parametrize(("leaked", "is_said"), [(0, False), (15, True), (60, True)])
def test_test_rows_that_are_training_rows_are_diagnosed(leaked, is_said):
    values, codes = overlapping(rows=120)
    data = table(values[:60], codes[:60])
    tested = table(values[60 - leaked : 120 - leaked], codes[60 - leaked : 120 - leaked])
    data = data.with_rows(tested.values, tested.labels.masks, held_out=True)
    assert ("test-in-training" in said(fitted(data, LeastSquares()))) == is_said


@pytest.mark.parametrize("seed", range(30))
def test_values_that_repeat_by_chance_are_no_leak(seed):
    random = np.random.default_rng(seed)
    rows = random.choice([20, 200, 2000])
    data = table(random.integers(2 + seed, size=(rows, 2)), np.arange(rows) % 2)
    first, second = data.take(np.arange(rows // 2)), data.take(np.arange(rows // 2, rows))
    data = first.with_rows(second.values, second.labels.masks, held_out=True)
    assert "test-in-training" not in said(fitted(data, LeastSquares()))


def test_the_column_that_separates_is_named(command):
    rows = "lag,today,shop,way|1,-2,a,down|4,-1,b,down|2,-0.5,a,down|3,1,a,up|0,2,b,up|5,0.2,b,up"
    assert "today does so alone" in message(command.report(rows), "separable")
    found = command.report(f"{rows}|1,-3,c,up|2,-3,a,up|2,1,b,down|1,1,a,down")
    assert "shop does so alone, for some of the rows" in message(found, "separable")
