import numpy as np
import pytest

from tests.lessons.support import errors, step
from workbench.core.data.dataset import masks_of
from workbench.core.geometry.axes import Axes
from workbench.core.geometry.hyperplane import Hyperplane
from workbench.core.models.fitting import fit


def line_of(scene):
    axes = Axes.of(scene.dataset, scene.view, scene.fit.setup.features)
    return Hyperplane.of(scene.fit.classifier, axes, scene.dataset)


def test_w_is_normal_and_points_to_the_positive_class():
    scene = step("hyperplane", 1)
    line = line_of(scene)
    ends = line.ends(scene.view.window)
    assert scene.fit.classifier.scores(ends) == pytest.approx(0)
    assert (ends[1] - ends[0]) @ line.normal == pytest.approx(0) and scene.view.equal_aspect
    ahead = scene.fit.classifier.predict(ends + line.normal).codes
    assert all(scene.says(f"here class {scene.dataset.classes[code]}") for code in ahead)
    turned = scene.tried({"model.start": tuple(-scene.fit.descent.run.last.weights)})
    assert errors(scene.fit) == 0 and errors(turned) == len(scene.dataset)


def test_the_product_is_the_shadow_times_the_length_of_w():
    scene = step("hyperplane", 2)
    line, point = line_of(scene), np.array(scene.view.probe)
    shadow, score = line.shadow(point), scene.fit.classifier.scores(point[None])[0, 0]
    assert shadow.w_length * shadow.x_length * np.cos(shadow.angle) == pytest.approx(line.normal @ point)
    assert "dot" in scene.view.layers and scene.view.equal_aspect
    assert scene.says(f"shadow is {shadow.length:g} long and", rf"\|w\| = {shadow.w_length:g}")
    assert scene.says(f"x = {line.normal @ point:g}$", f"b = {{{line.offset:g}}}$", f"score is {score:g}.")
    for end in line.ends(scene.view.window):
        assert scene.says(f"whose shadow is {line.shadow(end).length:g} long")
    assert line.shadow(np.array([-1.2, 1.6])).length == pytest.approx(0) and line.shadow(-point).length < 0


def test_a_positive_bias_moves_the_line_against_w():
    scene = step("hyperplane", 3)
    line = line_of(scene)
    assert line.offset > 0 > line.distance
    assert scene.says(
        f"b = {line.offset:g}", rf"\|w\| = {np.hypot(*line.normal):g}", f"makes ${line.distance:g}$"
    )
    bias = -line.normal @ scene.dataset.values.mean(axis=0)  # Through the middle of the gap.
    assert bias < 0
    assert errors(scene.tried({"model.start": (bias, *line.normal)})) == 0 < errors(scene.fit)


def test_four_perfect_lines_disagree_about_a_new_point():
    scene = step("hyperplane", 4)
    assert [errors(fitted) for fitted in scene.fits] == [0] * 4
    assert scene.says("four lines", f"all {len(scene.dataset)} points", "(1, 2)")
    more = scene.dataset.with_rows(np.array([[1.0, 2.0]]), masks_of([0]))
    assert sorted(errors(fit(more, setup)) for setup in scene.project.setups) == [0, 0, 1, 1]


def test_the_error_count_is_flat_around_the_start():
    scene = step("hyperplane", 5)
    bias, w1, w2 = scene.fit.setup.model.start
    nudges = [(0.2, 0), (-0.2, 0), (0, 0.2), (0, -0.2)]
    nearby = {errors(scene.tried({"model.start": (bias, w1 + dx, w2 + dy)})) for dx, dy in nudges}
    assert nearby == {errors(scene.fit)} == {4}
    assert scene.view.surface == "errors"
    assert errors(scene.tried({"model.start": (bias, *scene.fit.descent.optimum.weights[1:])})) == 0


def test_the_smooth_loss_leads_down_from_any_start():
    scene = step("hyperplane", 6)
    bias, *_ = start = scene.fit.setup.model.start
    assert start == step("hyperplane", 5).fit.setup.model.start
    assert (np.diff(scene.fit.descent.run.values) < 0).all() and errors(scene.fit) == 0
    left, right, bottom, top = scene.view.weights_window
    for corner in [(left, bottom), (left, top), (right, bottom), (right, top)]:
        other = scene.tried({"model.start": (bias, *corner)})
        assert other.descent.run.last.value == pytest.approx(scene.fit.descent.optimum.value, abs=0.03)
        assert errors(other) == 0 and not other.diagnoses
