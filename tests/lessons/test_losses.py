import numpy as np
import pytest

from tests.lessons.support import errors, step
from workbench.core.models.fitting import fit
from workbench.core.models.parts.margins import Margins
from workbench.core.optimizers.hand import ByHand

MARGINS = np.linspace(-3, 5, 33)


def margins_of(fitted):
    return fitted.part(Margins).of(
        fitted.classifier.scores(fitted.training.values), fitted.training.membership
    )[0]


def shape_of(fitted):
    return fitted.descent.objective.loss.values(MARGINS, np.ones(1))


def far_rows(scene):
    return np.flatnonzero(scene.dataset.values[:, 0] > 8)


def shifts(scene, place):
    """How far each model's weights move, relative to their size, when a far point is dragged there."""
    moved = scene.dataset.with_values(far_rows(scene)[:1], [0, 1], np.array([place]))
    pairs = [
        (old.descent.run.last.weights, fit(moved, old.setup).descent.run.last.weights) for old in scene.fits
    ]
    return np.array([np.linalg.norm(new - old) / np.linalg.norm(old) for old, new in pairs])


def test_the_mistakes_are_the_negative_margins():
    scene = step("losses", 1)
    assert (margins_of(scene.fit) < 0).sum() == errors(scene.fit) > 0
    assert (margins_of(scene.tried({"model.start": (0.0, 1.0, 0.0)})) > 0).all()


def test_far_correct_points_cost_least_squares_mistakes():
    scene = step("losses", 2)
    (fitted,), far = scene.fits, far_rows(scene)
    assert shape_of(fitted) == pytest.approx((1 - MARGINS) ** 2 / 2)
    assert len(far) == 4 and (margins_of(fitted)[far] > 1).all()
    assert scene.says("four new", f"costs {errors(fitted)} mistakes")
    near = fit(scene.dataset.without(far), fitted.setup)
    assert errors(near) == 0 and (near.classifier.predict(scene.dataset.values[far]).codes == 1).all()


def test_logistic_and_hinge_ignore_the_far_points():
    scene = step("losses", 3)
    logistic, hinge = scene.fits
    assert shape_of(logistic) == pytest.approx(np.log(1 + np.exp(-MARGINS)))
    assert shape_of(hinge) == pytest.approx(np.maximum(0, 1 - MARGINS))
    assert all(errors(fitted) == 0 and fitted.setup.model.l2 > 0 for fitted in scene.fits)
    assert shifts(scene, (8.0, -4.0)).max() < 1e-4


def test_the_perceptron_loss_is_zero_for_any_separating_line():
    scene = step("losses", 4)
    (fitted,) = scene.fits
    assert shape_of(fitted) == pytest.approx(np.maximum(0, -MARGINS))
    assert fitted.outcome == "converged" and fitted.descent.run.last.value == 0 == errors(fitted)
    for bias, crosses in [(-0.89, False), (0.89, False), (0.95, True)]:
        held = scene.tried({"model.optimizer": ByHand(), "model.start": (bias, 1.0, 0.0)})
        assert (held.descent.run.last.value > 0) == (errors(held) > 0) == crosses


def test_only_the_squared_loss_errs_and_follows_a_far_point():
    scene = step("losses", 5)
    is_squared = [fitted.setup.name == "Squared" for fitted in scene.fits]
    assert len(scene.fits) == 5 and sum(is_squared) == 1
    assert [errors(fitted) > 0 for fitted in scene.fits] == is_squared
    moves = shifts(scene, (11.0, 3.0))
    assert moves[is_squared] > 0.05 and moves[np.logical_not(is_squared)].max() < 1e-4
