import numpy as np
from pytest import approx

from tests.lessons.support import step
from workbench.core.models.fitting import fit

RATE = "model.optimizer.learning_rate"


def gaps(fitted):
    return fitted.descent.run.values - fitted.descent.optimum.value


def turns(fitted):
    """Negative where a step turns back on the one before."""
    moves = np.diff(fitted.descent.run.weights, axis=0)
    return (moves[1:] * moves[:-1]).sum(axis=1)


def pull_sizes(fitted):
    return np.linalg.norm(fitted.descent.objective.pulls(fitted.descent.run.last.weights), axis=1)


def test_steps_go_against_the_gradient_and_shorten():
    own = step("gradient-descent", 1)
    run, rate = own.fit.descent.run, own.fit.setup.model.optimizer.learning_rate
    moves = np.diff(run.weights, axis=0)
    assert moves == approx(-rate * np.array([point.gradient for point in run.path[:-1]]))
    assert (np.diff(np.linalg.norm(moves, axis=1)) < 0).all() and not own.fit.diagnoses


def test_three_rates():
    own = step("gradient-descent", 2)
    small, right, large = own.fits
    rates = [one.setup.model.optimizer.learning_rate for one in own.fits]
    limit = 2 / np.linalg.eigvalsh(right.descent.objective.hessian(right.descent.run.last.weights))[-1]
    assert own.says(f"{rates[0]} crawls", f"{rates[1]} arrives", f"{rates[2]} overshoots", f"= {limit:.2f}$")
    assert gaps(small)[-1] > gaps(small)[0] / 2
    assert gaps(right)[5] < gaps(right)[0] / 100 and not right.diagnoses
    assert rates[2] > limit and (turns(large) < 0).all() and gaps(large)[-1] > gaps(large)[0]

    swinging, flying = own.tried({RATE: 1.4}), own.tried({RATE: 2})
    assert (turns(swinging)[1:] < 0).all() and gaps(swinging)[-1] < gaps(swinging)[0] / 100
    assert gaps(flying)[-1] > 1000 * gaps(flying)[0] and own.says("to 1.4", "to 2.")


def test_a_narrow_valley_zig_zags():
    own = step("gradient-descent", 3)
    run = own.fit.descent.run
    condition = np.linalg.cond(own.fit.descent.objective.hessian(run.last.weights))
    assert own.says(f"{condition:.0f} times", f"after {run.last.step} steps")
    assert (turns(own.fit)[:40] < 0).all()
    distances = np.linalg.norm(run.weights - own.fit.descent.optimum.weights, axis=1)
    assert distances[-1] > distances[0] / 3
    assert [found.code for found in own.fit.diagnoses] == ["ill-conditioned"]
    faster = own.tried({RATE: 0.08})
    assert gaps(faster)[-1] > 1000 * gaps(faster)[0] and own.says("0.08")


def test_standardizing_makes_the_same_problem_round():
    own, raw = step("gradient-descent", 4), step("gradient-descent", 3).fit
    assert own.fit.descent.objective.hessian(own.fit.descent.run.last.weights) == approx(np.eye(2))
    assert own.fit.outcome == "converged" and not own.fit.diagnoses
    line = raw.classifier.with_weights(raw.descent.optimum.weights).scores(own.dataset.values)
    assert own.fit.classifier.scores(own.dataset.values) == approx(line, abs=1e-5)
    at_once = own.tried({RATE: 1})
    assert (at_once.outcome, at_once.descent.run.last.step) == ("converged", 1)
    assert own.tried({RATE: 1, "features.standardize": False}).outcome == "diverged"


def test_the_largest_residual_pulls_hardest():
    own = step("gradient-descent", 5)
    objective, weights = own.fit.descent.objective, own.fit.descent.run.last.weights
    residuals = (objective.scores(weights) - objective.targets)[0]
    each = objective.pulls(weights)
    assert each == approx((residuals * objective.design).T / objective.rows)
    assert each.sum(axis=0) == approx(0, abs=1e-6) and not own.fit.diagnoses
    stray = np.where(own.dataset.labels.codes == 0, own.dataset.values[:, 0], -np.inf).argmax()
    assert stray == np.abs(residuals).argmax() == pull_sizes(own.fit).argmax()

    # Discs are drawn relative to the largest.
    sizes = pull_sizes(fit(own.dataset.with_values([stray], [0], np.array([[-1.4]])), own.fit.setup))
    assert sizes[stray] < sizes.max() / 4


def test_in_three_dimensions_each_step_is_lower_and_mostly_crosses_the_valley():
    own = step("gradient-descent", 6)
    run, design = own.fit.descent.run, np.column_stack([np.ones(8), own.dataset.values])
    along, across = np.abs(np.diff(run.weights, axis=0) @ np.linalg.eigh(design.T @ design)[1]).sum(axis=0)
    assert run.weights.shape[1] == 2 and (np.diff(run.values) < 0).all() and across > along
