import numpy as np
from pytest import approx

from tests.lessons.support import step

BATCH = "model.optimizer.batch_size"


def gaps(fitted):
    return fitted.descent.run.values - fitted.descent.optimum.value


def late_distance(fitted):
    return np.linalg.norm(fitted.descent.run.weights[-100:] - fitted.descent.optimum.weights, axis=1).mean()


def test_a_batch_estimates_the_gradient():
    own = step("stochastic", 1)
    objective, point = own.fit.descent.objective, own.fit.descent.waypoint(own.view.step)
    batch = point.leaving.batch
    assert own.says(f"all {objective.rows} points", f"The {len(batch)} lit", f"size to {objective.rows}")
    assert point.terms[0].vector == approx(objective.gradient(point.weights, batch))
    one_pass = [p.leaving.batch for p in own.fit.descent.run.path[: objective.rows // len(batch)]]
    mean = np.mean([objective.gradient(point.weights, rows) for rows in one_pass], axis=0)
    assert mean == approx(point.gradient)
    assert (np.diff(gaps(own.fit)) > 0).any() and not own.fit.diagnoses
    assert (np.diff(gaps(own.tried({BATCH: objective.rows}))) < 0).all()


def test_small_batches_win_pass_for_pass():
    own = step("stochastic", 2)
    assert len({one.setup.model.optimizer.learning_rate for one in own.fits}) == 1
    (passes,) = {round(one.descent.run.last.passes, 9) for one in own.fits}
    a_pass = [round(one.descent.run.last.step / passes) for one in own.fits]
    assert own.says(
        f"{a_pass[0]} full-batch step, {a_pass[1]} steps", f"{a_pass[2]} steps", f"all {passes:g}"
    )
    full, mini, single = (gaps(one)[::n] / gaps(one)[0] for one, n in zip(own.fits, a_pass, strict=True))
    assert single[1] < 0.1 < mini[1] < 0.85 < full[1]
    assert single[1] < full[-1] and max(mini[-1], single[-1]) < full[-1] / 10
    assert not any(one.diagnoses for one in own.fits)


def test_a_constant_rate_never_settles():
    own = step("stochastic", 3)
    objective, best = own.fit.descent.objective, own.fit.descent.optimum.weights
    assert objective.gradient(best) == approx(0, abs=1e-9)
    assert np.linalg.norm(objective.gradient(best, own.fit.descent.run.path[0].leaving.batch)) > 0.01
    assert gaps(own.fit)[-100:].mean() > 0.7 * gaps(own.fit)[50:150].mean() and not own.fit.diagnoses
    for change in ({"model.optimizer.learning_rate": 0.3}, {BATCH: 16}):
        assert late_distance(own.tried(change)) < late_distance(own.fit) / 2
    assert own.says("Rate η to 0.3", "Batch size to 16")


def test_decay_settles_unless_it_is_too_fast():
    own = step("stochastic", 4)
    constant, decaying = own.fits
    assert np.array_equal(*([p.leaving.batch for p in one.descent.run.path[:-1]] for one in own.fits))
    optimizer = decaying.setup.model.optimizer
    assert -decaying.descent.run.path[50].terms[0].factor == approx(
        optimizer.learning_rate / (1 + optimizer.decay * 50)
    )
    assert gaps(decaying)[-100:].mean() < gaps(constant)[-100:].mean() / 10
    assert own.says("last 100 steps", "more than ten times") and not decaying.diagnoses
    hasty = own.tried({"model.optimizer.decay": 1})
    assert late_distance(hasty) > max(0.5, 5 * late_distance(decaying))
