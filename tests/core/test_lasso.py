"""The L1 penalty, against scikit-learn and the subgradient conditions."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit, softmax
from sklearn.linear_model import ElasticNet

from tests.core.support import file_weights, fitted, overlapping, said, table
from tests.files.test_scripts import assert_reproduces
from tests.oracles import logistic_oracle
from workbench.core.data.generators import Generator
from workbench.core.errors import WorkbenchError
from workbench.core.models.fitting import refit
from workbench.core.models.linear.kinds import LeastSquares, Logistic
from workbench.core.objectives.plane import Plane
from workbench.core.optimizers.adam import Adam
from workbench.core.optimizers.descent import GradientDescent, Momentum, Sgd
from workbench.core.optimizers.explaining import check_gradient
from workbench.core.optimizers.lbfgs import Lbfgs
from workbench.core.optimizers.newton import Newton
from workbench.core.settings import changed


def violation(result):
    """Of the subgradient conditions, from the definitions."""
    model, design, weights = result.setup.model, result.descent.objective.design, result.classifier.weights.T
    scores, members = weights @ design, result.training.membership[-len(weights) :]
    if model.kind == "logistic":
        scores = (
            softmax(scores, 0) if len(weights) > 1 and not result.classifier.multilabel else expit(scores)
        )
    penalised = np.arange(len(design)) >= result.setup.features.bias
    slopes, l1 = (
        (scores - members) @ design.T / design.shape[1] + model.l2 * penalised * weights,
        model.l1 * penalised,
    )
    return np.where(weights == 0, abs(slopes) - l1, abs(slopes + l1 * np.sign(weights))).max()


@pytest.mark.parametrize("seed", range(120))
def test_the_subgradient_conditions_hold_on_awkward_tables(seed):
    random = np.random.default_rng(seed)
    values, codes = overlapping(
        random.integers(2, 5), random.choice([8, 60]), random.choice([1, 4, 15]), seed
    )
    values = np.c_[values, values[:, :1] * random.integers(2)] * 10 ** random.uniform(-1, 2) + random.choice(
        [0, 50]
    )
    model = [Logistic, LeastSquares][seed % 2](l1=10 ** random.uniform(-4, 0), l2=random.choice([0, 0.05]))
    data = Generator(shape="multilabel", seed=seed).draw() if seed % 7 == 0 else table(values, codes)
    result = fitted(data, model, standardize=seed % 3 > 0, bias=seed % 5 > 0)
    assert result.outcome == "converged" and violation(result) < 1e-8


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("l2", [0, 0.1])
def test_weights_and_zeros_agree_with_scikit_learn(classes, l2):
    values, codes = overlapping(classes, columns=6)
    values, l1 = (values - values.mean(axis=0)) / values.std(axis=0), 0.04
    options = {"l1_ratio": l1 / (l1 + l2), "tol": 1e-12, "max_iter": 100_000}
    oracles = {
        Logistic: logistic_oracle((l1 + l2) * len(codes), solver="saga", random_state=0, **options).fit(
            values, codes
        ),
        LeastSquares: ElasticNet(l1 + l2, **options).fit(values, np.eye(classes)[codes][:, classes == 2 :]),
    }
    for kind, oracle in oracles.items():
        ours, theirs = (
            file_weights(fitted(table(values, codes), kind(l1=l1, l2=l2))),
            np.atleast_2d(oracle.coef_),
        )
        assert_allclose(ours, np.c_[np.ravel(oracle.intercept_), theirs], atol=1e-7)
        assert ((ours[:, 1:] == 0) == (theirs == 0)).all() and (theirs == 0).any()


@pytest.mark.parametrize(
    "method", [GradientDescent(steps=5000), Newton(learning_rate=0.5), Newton()], ids=str
)
@pytest.mark.parametrize("start", [None, (30, -40, 50, 20, -60, 10, 5)])
def test_every_way_leads_to_the_same_zeros_and_each_step_is_the_sum_of_its_terms(method, start):
    result = fitted(table(*overlapping(columns=6)), Logistic(l1=0.05, optimizer=method, start=start))
    assert result.outcome == "converged" and not said(result)
    assert_allclose(result.descent.run.last.weights, result.descent.optimum.weights, atol=1e-5)
    assert ((result.descent.run.last.weights == 0) == (result.descent.optimum.weights == 0)).all()
    for point in result.descent.run.path[:5]:
        if point.leaving:
            step = sum(factor * vector for factor, vector, _ in point.terms)
            assert_allclose(point.weights + step, point.leaving.weights, atol=1e-9)


@pytest.mark.parametrize("method", [Momentum(), Adam(), Lbfgs()], ids=lambda own: own.kind)
def test_a_method_for_smooth_objectives_is_refused_by_name(method):
    with pytest.raises(WorkbenchError, match=f"{method.title} needs a smooth J") as refusal:
        fitted(table(*overlapping()), Logistic(l1=0.1, optimizer=method))
    assert refusal.value.remedy.changes == {"model.optimizer": Newton()}


def test_separable_data_has_an_optimum_and_twin_columns_have_many():
    result = fitted(Generator(shape="separable").draw(), Logistic(l1=1e-3))
    assert result.outcome == "converged" and not said(result) and violation(result) < 1e-11
    values, codes = overlapping()
    twins = table(np.c_[values, values], codes)
    assert said(fitted(twins, Logistic(l1=0.01))) == ["rank-deficient"]
    assert not said(fitted(twins, Logistic(l1=0.01, l2=0.01))) and not said(fitted(twins, Logistic(l1=5)))


@pytest.mark.parametrize("kind", [Logistic, LeastSquares])
@pytest.mark.parametrize("standardize", [True, False])
def test_an_extreme_value_does_not_keep_it_from_the_optimum(kind, standardize):
    values, codes = overlapping()
    values[3, 0] = 1e7
    result = fitted(table(values, codes), kind(l1=0.01), standardize=standardize)
    assert result.outcome == "converged" and violation(result) < 1e-8


def test_a_warm_start_is_shorter_and_ends_at_the_same_weights():
    data = table(*overlapping(columns=6))
    earlier, cold = fitted(data, Logistic(l1=0.011)), fitted(data, Logistic(l1=0.01))
    warm = refit(data, changed(earlier.setup, {"model.l1": 0.01}), earlier)
    assert warm.descent.run.last.step < cold.descent.run.last.step
    assert_allclose(warm.descent.run.last.weights, cold.descent.run.last.weights, atol=1e-10)


def test_the_surface_the_diamond_and_the_gradient_check_know_the_kinks():
    result = fitted(table(*overlapping(columns=6)), Logistic(l1=0.05, l2=0.1))
    objective, best = result.descent.objective, result.descent.optimum.weights
    pair = (int(np.flatnonzero(best)[-1]), int(np.flatnonzero(best == 0)[0]))
    plane, ring = Plane.of_pair(best, pair), objective.penalty.level_curve(best, pair)
    around = [plane.moved(best, point) for point in ring]
    assert_allclose(objective.on_plane(plane, ring), [objective.evaluate(w).value for w in around], rtol=1e-5)
    costs = [0.05 * abs(w[1:]).sum() + 0.05 * w[1:] @ w[1:] for w in (best, *around)]
    assert np.ptp(costs) < 1e-14 and objective.penalty.level_curve(best, (0, pair[0])) is None
    check = check_gradient(objective, best)
    assert check.kinks == (best == 0).sum() and check.central.min() < 1e-9 and check.forward.min() < 1e-6


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "model",
    [
        Logistic(l1=0.03),
        Logistic(l1=0.03, l2=0.1, optimizer=Newton(steps=2, backtracking=False)),
        Logistic(l1=0.03, optimizer=GradientDescent(steps=20)),
        LeastSquares(l1=0.03, l2=0.1, optimizer=Sgd(steps=20)),
        LeastSquares(l1=0.03),
    ],
)
def test_a_script_reproduces_the_fit(model, classes, tmp_path):
    data = table(*overlapping(classes, columns=5))
    for plain in (True, False):
        result = fitted(data, model, standardize=plain, bias=plain or classes == 2)
        assert "l1" in assert_reproduces(result, tmp_path / "fit.py")
