import numpy as np
import pytest
from numpy.testing import assert_allclose

from workbench.core.objectives import losses
from workbench.core.objectives.linear import LinearObjective
from workbench.core.objectives.penalty import Penalty

SMOOTH = [losses.Squared(), losses.LogLoss(), losses.Softmax(), losses.SigmoidSquared()]
ALL = [*SMOOTH, losses.Hinge(), losses.PerceptronLoss()]


def each(kinds):
    return pytest.mark.parametrize("loss", kinds, ids=lambda loss: loss.name)


def problem(loss, l2=0.3, bias=True, outputs=3, rows=25):
    random = np.random.default_rng(1)
    design = np.vstack([np.ones((int(bias), rows)), random.normal(2, 1.5, size=(3, rows))])
    outputs = 3 if isinstance(loss, losses.Softmax) else outputs
    targets = (random.integers(3, size=rows) == np.arange(outputs)[:, None]).astype(float)
    targets = 2 * targets - 1 if loss.signed else targets
    objective = LinearObjective(loss, design, targets, Penalty.of(l2, len(design), bias=bias), bias)
    return objective, 0.4 * random.normal(size=objective.size)


def differences(function, point, step=1e-6):
    return np.array(
        [(function(point + e) - function(point - e)) / (2 * step) for e in step * np.eye(len(point))]
    )


@each(ALL)
def test_the_value_is_the_mean_loss_plus_a_penalty_that_spares_the_bias(loss):
    objective, weights = problem(loss)
    f, y = weights.reshape(3, 4) @ objective.design, objective.targets
    terms = {
        "squared": (f - y) ** 2 / 2,
        "logistic": np.log(1 + np.exp(-y * f)),
        "softmax": np.log(np.exp(f).sum(axis=0)) - (f * y).sum(axis=0),
        "sigmoid squared": (1 / (1 + np.exp(-f)) - (y > 0)) ** 2 / 2,
        "hinge": np.maximum(0, 1 - y * f),
        "perceptron": np.maximum(0, -y * f),
    }[loss.name]
    penalty = 0.15 * np.square(weights.reshape(3, 4)[:, 1:]).sum()
    assert_allclose(objective.evaluate(weights).value, terms.sum() / 25 + penalty)
    assert_allclose(loss.values(f, y).sum(), terms.sum())


@each(ALL)
@pytest.mark.parametrize(("l2", "bias", "outputs"), [(0, True, 1), (0.3, True, 3), (0.3, False, 1)])
def test_derivatives_match_finite_differences(loss, l2, bias, outputs):
    objective, weights = problem(loss, l2, bias, outputs)
    slope = differences(lambda w: objective.evaluate(w).value, weights)
    assert_allclose(objective.gradient(weights), slope, atol=1e-7)
    halves = [objective.gradient(weights, rows) * len(rows) / 25 for rows in np.split(np.arange(25), [9])]
    assert_allclose(sum(halves), slope, atol=1e-7)
    if loss in SMOOTH:
        assert_allclose(objective.hessian(weights), differences(objective.gradient, weights), atol=1e-7)


@each(SMOOTH)
def test_chunks_of_rows_add_up(loss):
    small, weights = problem(loss)
    large = LinearObjective(
        loss, np.tile(small.design, 700), np.tile(small.targets, 700), small.penalty, True
    )
    assert_allclose(large.evaluate(weights).value, small.evaluate(weights).value)
    assert_allclose(large.gradient(weights), small.gradient(weights))
    assert_allclose(large.hessian(weights), small.hessian(weights), atol=1e-12)


@each(SMOOTH)
def test_l_bounds_the_curvature(loss):
    objective, weights = problem(loss)
    gram = objective.design @ objective.design.T / 25
    bounds = objective.curvature_bounds(loss.max_curvature)
    assert_allclose(bounds, np.linalg.eigvalsh(loss.max_curvature * gram + objective.penalty.hessian))
    for scale in (0, 0.3, 1, 3):
        assert np.linalg.eigvalsh(objective.hessian(scale * weights))[-1] <= bounds[-1] * (1 + 1e-12)


@each([losses.LogLoss(), losses.SigmoidSquared()])
def test_the_largest_curvature_is_tight(loss):
    scores = np.linspace(-10, 10, 4001)
    assert 0.999 < np.abs(loss.curvatures(scores, np.ones(4001))).max() / loss.max_curvature <= 1


@each(SMOOTH)
def test_huge_scores_do_not_overflow(loss):
    objective, weights = problem(loss)
    assert np.isfinite(objective.gradient(1e8 * weights)).all()
    assert np.isfinite(objective.hessian(1e8 * weights)).all()


@each(ALL)
def test_preconditioned_coordinates_describe_the_same_function(loss):
    objective, weights = problem(loss)
    conditioned = objective.conditioned(weights)
    assert_allclose(objective.preconditioned.evaluate(conditioned).value, objective.evaluate(weights).value)
