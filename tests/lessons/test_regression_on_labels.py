import numpy as np
import pytest

from tests.lessons.support import errors, step
from workbench.core.models.fitting import fit

LESSON = "regression-on-labels"
PLACES = np.linspace(-4.5, 4.5, 901)[:, None]


def boundaries(fitted):
    return PLACES[1:, 0][np.diff(fitted.classifier.predict(PLACES).codes) != 0]


def far_rows(scene):
    return np.flatnonzero(scene.dataset.values[:, 0] > 5)


def with_far_points_at(scene, place):
    return scene.dataset.with_values(far_rows(scene), [0], np.full((3, 1), place))


def test_the_boundary_is_where_the_line_crosses_the_threshold():
    scene = step(LESSON, 1)
    line = np.polyfit(scene.dataset.values[:, 0], scene.dataset.labels.codes, 1)
    raised = scene.tried({"model.threshold": 0.9})
    for fitted, threshold in [(scene.fit, 0.5), (raised, 0.9)]:
        assert fitted.classifier.scores(PLACES)[0] == pytest.approx(np.polyval(line, PLACES[:, 0]))
        assert np.polyval(line, boundaries(fitted)) == pytest.approx([threshold], abs=0.01)
    assert scene.says("0.9") and boundaries(raised) > boundaries(scene.fit)
    assert errors(scene.fit) == 0 < errors(raised)


def test_no_threshold_saves_a_line():
    scene = step(LESSON, 2)
    assert np.ptp(scene.fit.classifier.scores(PLACES)) < 0.1
    assert scene.says(f"{errors(scene.fit)} of the {len(scene.dataset)} points wrong")
    cuts = scene.fit.classifier.scores(scene.dataset.values)[0] + 1e-9
    fewest = min(errors(scene.tried({"model.threshold": cut})) for cut in [0.01, *cuts])
    assert fewest == 5


def test_a_quadratic_crosses_twice():
    scene = step(LESSON, 3)
    assert len(boundaries(scene.fit)) == 2 and errors(scene.fit) == 0
    assert scene.says(f"all {len(scene.dataset)} points right")
    line, sixth = (scene.tried({"features.basis.degree": degree}) for degree in (1, 6))
    assert line.descent.run.last.weights == pytest.approx(step(LESSON, 2).fit.descent.run.last.weights)
    assert sixth.descent.run.last.value < scene.fit.descent.run.last.value / 2 and errors(sixth) == 0


def test_far_correct_points_drag_the_parabola_off():
    scene, before = step(LESSON, 4), step(LESSON, 3).fit.classifier
    far = scene.dataset.values[far_rows(scene)]
    assert len(far) == 3 and (before.scores(far) < -5).all() and scene.says("below $-5$")
    assert np.ptp(scene.fit.classifier.scores(PLACES)) < np.ptp(before.scores(PLACES)) / 3
    assert scene.says(f"makes {errors(scene.fit)} mistakes", "x = 3")
    assert errors(fit(with_far_points_at(scene, 3.0), scene.fit.setup)) == 0


def test_logistic_regression_on_the_same_features_is_not_dragged():
    scene = step(LESSON, 5)
    squares, logistic = scene.fits
    assert squares.classifier.transform.names == logistic.classifier.transform.names
    assert errors(logistic) == 0
    assert scene.says(f"all {len(scene.dataset)} points right", f"gets {errors(squares)} wrong")
    nearer = with_far_points_at(scene, 5.0)
    assert boundaries(fit(nearer, logistic.setup)) == pytest.approx(boundaries(logistic), abs=0.011)
    assert np.abs(boundaries(fit(nearer, squares.setup)) - boundaries(squares)).max() > 0.5


def test_over_two_columns_the_fit_is_a_plane_that_leaves_the_labels():
    own = step("regression-on-labels", 6)
    design = np.column_stack([np.ones(40), own.dataset.values])
    plane = design @ np.linalg.lstsq(design, own.dataset.labels.codes)[0]
    assert np.allclose(own.fit.classifier.predict(own.dataset.values).outputs.curves[0], plane)
    assert plane.min() < 0 and plane.max() > 1
