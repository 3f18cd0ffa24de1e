import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.impute import SimpleImputer
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import workbench
from tests.oracles import logistic_oracle
from workbench.core.data.bases import Polynomial
from workbench.core.data.features import Features
from workbench.core.data.generators import Generator
from workbench.core.models.fitting import refit
from workbench.core.models.linear.kinds import Logistic
from workbench.core.models.setup import Setup
from workbench.core.project.editing import opening_project
from workbench.core.project.project import Validation, ValidationSplit
from workbench.core.validation.folds import Folds
from workbench.core.validation.truth import truth_of


def sample(seed, rows=40):
    rng = np.random.default_rng(seed)
    y = np.arange(rows) % 2
    return (rng.normal(size=(rows, 3)) + y[:, None] * [1.2, 0.5, 0]) * [1, 30, 0.1], y


def left_out(model, X, y):
    return cross_val_predict(model, X, y, cv=LeaveOneOut(), method="predict_proba")[:, 1]


@pytest.mark.parametrize(
    ("options", "oracle"),
    [
        ({"l2": 0.1}, logistic_oracle(0.1 * 39, tol=1e-12, solver="newton-cholesky")),
        ({"model": "gaussian", "covariance": "shared"}, LinearDiscriminantAnalysis(solver="lsqr")),
        ({"model": "knn", "neighbours": 15}, KNeighborsClassifier(15)),
    ],
)
def test_filling_scaling_and_priors_are_learned_again_in_each_fold(options, oracle):
    X, y = sample(1)
    X[[3, 8], 0] = np.nan
    chances = left_out(make_pipeline(SimpleImputer(), StandardScaler(), oracle), X, y)
    report = workbench.fit(
        workbench.from_arrays(X, y), fill=True, folds="loo", compare=True, **options
    ).report()
    share = np.mean((chances >= 0.5) != y)
    assert (report["cv"]["folds"], report["cv"]["errors"]) == (40, round(40 * share))
    assert report["cv"]["log_loss"] == pytest.approx(log_loss(y, chances), rel=1e-6)
    assert report["cv"]["standard_error"] == pytest.approx(np.sqrt(share * (1 - share) / 40))
    assert report["comparison"][0]["cv_auc"] == pytest.approx(roc_auc_score(y, chances))


@pytest.mark.parametrize("seed", range(5))
def test_folds_are_stratified_seeded_and_hold_no_held_out_row(seed):
    project = opening_project().with_split(ValidationSplit(fraction=0.3, seed=seed))
    one, same, other = (
        Folds.of(project.dataset, [Setup()], Validation(folds=3 + seed, seed=own)) for own in (seed, seed, 99)
    )
    assert not one.rows.held_out.any() and len(one.rows) + len(one.held_out) == len(project.dataset)
    assert np.array_equal(one.numbers, same.numbers) and not np.array_equal(one.numbers, other.numbers)
    for members in (*one.rows.labels.membership.T, slice(None)):
        assert np.ptp(np.bincount(one.numbers[members], minlength=one.count)) <= 1


def test_a_warm_sweep_equals_cold_fits_and_ignores_the_held_out_rows():
    (X, y), values = sample(2), [1.0, 0.001, 0.05]
    reports = [
        workbench.fit(workbench.from_arrays(X, y, test=sample(seed)), sweep=("l2", values)).report()
        for seed in (3, 4)
    ]
    sweep = reports[0]["sweep"]
    assert sweep == reports[1]["sweep"] and sweep["values"] == values
    cold = [workbench.fit(workbench.from_arrays(X, y), l2=l2, folds=5).report() for l2 in values]
    assert sweep["cv_log_loss"] == pytest.approx([one["cv"]["log_loss"] for one in cold], rel=1e-8)
    assert sweep["train_errors"] == [one["train"]["errors"] for one in cold]
    assert sweep["best"] == values[np.argmin(sweep["cv_log_loss"])]


def test_a_tie_goes_to_the_simpler_model():
    data = workbench.from_arrays(np.r_[0:10, 100:110][:, None], [0] * 10 + [1] * 10)
    assert workbench.fit(data, model="knn", sweep="neighbours=1,5,3").report()["sweep"]["best"] == 5
    assert workbench.fit(data, model="least-squares", sweep="degree=3,1").report()["sweep"]["best"] == 1


def test_a_map_has_a_row_for_each_value_of_the_first_setting():
    data = workbench.from_arrays(*sample(5))
    found = workbench.fit(data, sweep={"degree": [1, 2], "l2": [0.01, 0.1, 1]}).report()["sweep_map"]
    alone = workbench.fit(data, degree=2, l2=0.01, folds=5).report()["cv"]
    assert np.shape(found["cv_errors"]) == (2, 3)
    assert found["cv_log_loss"][1][0] == pytest.approx(alone["log_loss"], rel=1e-8)


def test_the_learning_curve_ends_at_the_cross_validation():
    report = workbench.fit(workbench.from_arrays(*sample(6)), l2=0.1, folds=5, learning_curve=True).report()
    curve = report["learning_curve"]
    assert curve["rows"] == sorted(curve["rows"]) and curve["rows"][-1] == 32
    assert curve["cv_log_loss"][-1] == pytest.approx(report["cv"]["log_loss"])


def test_the_bayes_error_is_that_of_many_labelled_points():
    project = opening_project()
    generator = project.generator
    points, labels = generator.distribution.sample(np.random.default_rng(1), 200_000)
    wrong = generator.distribution.log_posterior(points).argmax(axis=0) != labels.argmax(axis=1)
    assert truth_of(project).bayes.error == pytest.approx(wrong.mean(), abs=0.005)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"folds": 41}, "41 folds of 40 training rows"),
        ({"folds": 1}, "Folds should be greater"),
        ({"sweep": "neighbours=1,2"}, "cannot be swept here"),
        ({"sweep": "l2=-1"}, "greater than or equal to 0"),
        ({"sweep": "l2=a"}, "needs from 1 to 200 numbers"),
        ({"sweep": ["l2", "l2"]}, "two different settings"),
        ({"optimizer": "hand", "folds": 3}, "nothing to validate"),
    ],
)
def test_refusals_name_their_cause(options, words):
    with pytest.raises(workbench.WorkbenchError, match=words):
        workbench.fit(workbench.from_arrays(*sample(0)), **options)


@pytest.mark.parametrize("shape", ["blobs", "separable", "outliers", "three-in-a-row"])
@pytest.mark.parametrize("degree", [2, 5])
def test_a_warm_start_ends_where_a_cold_one_does_however_far_the_penalty_jumps(shape, degree):
    dataset, earlier = Generator(shape=shape).draw(), None
    for l2 in (10, 3, 1e-6, 2e-6, 100, 1e-3):
        setup = Setup(model=Logistic(l2=l2), features=Features(basis=Polynomial(degree=degree)))
        warm, cold = refit(dataset, setup, earlier), refit(dataset, setup)
        assert warm.descent.is_warm == (earlier is not None) and not cold.descent.is_warm
        assert warm.descent.run.last.weights == pytest.approx(
            cold.descent.run.last.weights, rel=1e-6, abs=1e-7
        )
        earlier = warm
