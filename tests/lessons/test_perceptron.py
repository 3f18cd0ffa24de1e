import numpy as np
import pytest
from scipy.optimize import minimize

from tests.lessons.support import step
from workbench.core.data.dataset import masks_of
from workbench.core.evaluation.curves import curve
from workbench.core.models.fitting import fit


def written(numbers):
    """As the text has them. Braces keep a minus sign close to its number."""
    return "(" + ", ".join(f"{{{n:g}}}" if n < 0 else f"{n:g}" for n in numbers) + ")"


def signed_rows(fitted):
    """z·(1, x) for each point."""
    return (fitted.descent.objective.design * fitted.descent.objective.targets).T


def clearance(fitted):
    weights = fitted.descent.run.last.weights
    return (signed_rows(fitted) @ weights).min() / np.hypot(*weights[1:])


def shortest(rows, counted):
    """The least length of the counted weights that gives every row a margin of 1, by another solver."""
    holds = {"type": "ineq", "fun": lambda w: rows @ w - 1}
    return np.sqrt(minimize(lambda w: w[counted] @ w[counted], np.zeros(3), constraints=holds).fun)


def test_one_mistake_makes_one_update():
    scene = step("perceptron", 1)
    now = scene.fit.descent.waypoint(scene.view.step)
    (row,), after = now.leaving.batch, now.leaving.weights
    point, signed = scene.dataset.values[row], signed_rows(scene.fit)[row]
    assert after == pytest.approx(now.weights + signed)
    assert signed @ now.weights < 0 < signed @ after
    name = scene.dataset.classes[scene.dataset.labels.codes[row]]
    assert scene.says(
        f"${written(point)}$ is an {name} with $f = {now.weights @ (1, *point):g}$",
        f"from ${written(now.weights)}$ to ${written(after)}$",
    )
    assert scene.view.tab == "step" and scene.says("which the Step tab shows")


def test_it_stops_on_separable_data_within_the_bound():
    scene = step("perceptron", 2)
    wrong = curve(scene.fit, "errors").values
    assert wrong[-1] == 0 and (np.diff(wrong) >= 0).any()
    assert scene.says(f"after {scene.fit.descent.run.last.step} updates", "(3, 1)")
    for place in [(3.0, 1.0), (2.9, 1.1), (3.1, 0.9), (2.9, 0.9), (3.1, 1.1)]:  # A click is not exact.
        narrow = fit(scene.dataset.with_rows(np.array([place]), masks_of([0])), scene.fit.setup)
        assert narrow.outcome == "converged" and narrow.descent.run.last.step > 20
    for fitted in (scene.fit, narrow):
        rows = signed_rows(fitted)
        assert (
            fitted.descent.run.last.step
            <= (np.linalg.norm(rows, axis=1).max() * shortest(rows, slice(None))) ** 2
        )


def test_it_never_stops_while_the_stray_is_there():
    scene = step("perceptron", 3)
    assert scene.says(f"the {scene.fit.descent.run.last.step} steps run out", "Steps to 1000")
    for fitted in (scene.fit, scene.tried({"model.optimizer.steps": 1000})):
        assert [found.code for found in fitted.diagnoses] == ["still-wandering"]
        wrong = curve(fitted, "errors").values
        assert wrong.min() > 0 and np.ptp(wrong[-20:]) > 20
    without = scene.dataset.without(np.array([len(scene.dataset) - 1]))
    assert fit(without, scene.fit.setup).outcome == "converged"


def test_the_svm_has_the_widest_margin_and_its_support_vectors_set_it():
    scene = step("perceptron", 4)
    perceptron, svm = scene.fits
    rows, weights = signed_rows(svm), svm.descent.run.last.weights
    assert clearance(svm) == pytest.approx(1 / np.hypot(*weights[1:]))
    assert clearance(svm) == pytest.approx(1 / shortest(rows, slice(1, None)), rel=1e-4)
    supports = rows @ weights <= 1 + 1e-4
    assert scene.says(
        f"only {clearance(perceptron):.2f}", f"margin, {clearance(svm):.2f}", f"the {supports.sum()} ringed"
    )
    for row, is_support in enumerate(supports):
        outward = scene.dataset.values[row] + rows[row, 0] * weights[1:]
        moved = fit(scene.dataset.with_values(np.array([row]), [0, 1], outward[None]), svm.setup)
        assert np.allclose(moved.descent.run.last.weights, weights, atol=1e-4) != is_support
