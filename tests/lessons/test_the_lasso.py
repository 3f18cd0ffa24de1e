import numpy as np

from tests.lessons.support import step
from workbench.core.project.view import Swept
from workbench.core.validation.folds import Folds
from workbench.core.validation.ranges import range_of
from workbench.core.validation.sweep import try_setups

LESSON = "lasso"


def weights(result):
    return result.descent.run.last.weights[1:]


def touches(result):
    """Whether no other point of the penalty's contour has a lower loss."""
    objective, best = result.descent.objective, result.descent.optimum.weights
    bare = objective.with_penalty(objective.penalty.removed())
    ring = objective.penalty.level_curve(best, (1, 2))
    return (
        min(bare.evaluate(np.r_[best[0], point]).value for point in ring) >= bare.evaluate(best).value - 1e-12
    )


def swept(own):
    setup = own.fit.setup
    folds = Folds.of(own.dataset, [setup], own.project.validation)
    found = range_of(Swept(name="l1"), setup, own.dataset, len(folds.rows))
    return try_setups(folds, [found.setting.set(setup, value) for value in found.values], None)


def test_the_circle_touches_the_contour_and_no_weight_reaches_zero():
    own = step(LESSON, 1)
    assert touches(own.fit) and own.says("({:.2f}, {:.2f})".format(*weights(own.fit)))
    assert weights(own.tried({"model.l2": 10})).all()


def test_the_diamond_is_touched_at_a_corner():
    own = step(LESSON, 2)
    assert touches(own.fit) and own.says(f"= {own.fit.setup.model.l1}$")
    assert weights(own.fit)[0] > 0 and weights(own.fit)[1] == 0
    assert weights(own.tried({"model.l1": 0.05})).all() and not weights(own.tried({"model.l1": 1})).any()


def test_the_noise_goes_before_either_useful_column():
    own = step(LESSON, 3)
    assert weights(own.tried({"model.l1": 0})).all()
    kept = np.array([trial.weights != 0 for trial in swept(own)])
    last = [np.flatnonzero(column).max() for column in kept.T]
    assert len(last[2:]) == 6 and max(last[2:]) < min(last[:2]) and not kept[-1].any()
    slopes = own.fit.descent.objective.gradient(own.fit.descent.run.last.weights)[1:]
    assert (abs(slopes) <= own.fit.setup.model.l1 + 1e-12).all()


def test_validation_finds_a_penalty_that_training_cannot():
    trials = swept(step(LESSON, 4))
    assert (np.diff([trial.train.log_loss.mean for trial in trials]) > -1e-12).all()
    losses = [trial.validation.log_loss.mean for trial in trials]
    assert min(losses) < 0.9 * min(losses[0], losses[-1])
    assert not trials[np.argmin(losses)].weights[2:].all()
