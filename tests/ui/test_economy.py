"""What the window saves on, and that it costs no exactness. Speeds are in tests/benchmarks."""

import json

import numpy as np
import pytest
from PySide6.QtCore import QRect, QSize, QTimer
from PySide6.QtGui import QRegion
from PySide6.QtTest import QTest

from workbench.cli import main
from workbench.core.data.generators import Generator
from workbench.core.evaluation.report import report
from workbench.core.models.generative.kinds import Gaussian
from workbench.core.models.linear.kinds import Logistic
from workbench.core.models.setup import Setup
from workbench.core.objectives.linear import LinearObjective
from workbench.core.project.project import Project
from workbench.core.project.view import View
from workbench.live.workspace import LARGE
from workbench.ui.style.theme import rgb
from workbench.ui.views.base.plot import Plot


@pytest.mark.sampled
@pytest.mark.parametrize(("model", "size"), [(Logistic(l2=0.01), 2_000), (Gaussian(), LARGE + 1)])
def test_after_a_hasty_drag_the_result_is_that_of_workbench_fit(start, tmp_path, capsys, model, size):
    user = start(Project(Generator(size=size).draw(), (Setup(model=model),)))
    user.key("A").press(user.dataset.values[0]).move((1, 1))
    assert ("preview" in user.words(user.window.upper.view())) == (model.kind == "logistic")
    for x in np.linspace(1, 3, 20):  # With no frame between them.
        QTest.mouseMove(
            user.window.plot.viewport(), user.window.plot.position_of(np.array([x, -3])).toPoint()
        )
    user.release((3, -3))
    assert np.hypot(*(user.dataset.values - (3, -3)).T).min() < 0.2 and len(user.dataset) == size
    assert (
        "preview" not in user.everything_said() and user.window.plot.models.drawn_fit.dataset is user.dataset
    )
    user.window.saver.save_to(path := tmp_path / "dragged.workbench")
    assert main(["fit", str(path), "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == json.loads(json.dumps(report(user.fit)))


def test_a_straight_boundarys_shading_changes_colour_on_it(user):
    plot, line = user.window.plot, user.vertices("boundary")
    plot.draw({"regions": plot.layers["regions"]})
    across = np.diff(line, axis=0)[0, ::-1] * (1, -1)
    points = line.mean(axis=0) + np.outer((-0.05, 0.05), across / np.hypot(*across))
    hues = np.array([rgb(plot.theme.class_colour(code)) for code in (0, 1)]) - 255
    seen = ((user.colours(points) - 255) @ (hues.T / np.linalg.norm(hues, axis=1))).argmax(axis=1)
    assert seen.tolist() == user.fresh_fit().classifier.predict(points).codes.tolist() and seen[0] != seen[1]


def test_hidden_views_compute_nothing(start, monkeypatch):
    user, shown = start(None, View(panes=("data",))), set()
    monkeypatch.setattr(LinearObjective, "on_plane", None)
    usual = Plot.show_scene
    monkeypatch.setattr(Plot, "show_scene", lambda plot, scene: (shown.add(plot.title), usual(plot, scene)))
    user.drag((-2.5, 2.5), (0, 0))
    assert shown == {"Data"}


def test_a_window_at_rest_has_no_timer_running(user):
    user.drag((-2.5, 2.5), (0, 0)).until(user.window.saver.autosave.copy.path.exists).settle()
    assert [
        timer for timer in user.window.findChildren(QTimer) if timer.isActive() and not timer.isSingleShot()
    ] == []


@pytest.mark.parametrize("model", [Logistic(l2=0.01), Gaussian()], ids=["gradient", "picture"])
def test_marks_painted_alone_look_as_they_do_with_the_axes(start, model):
    user = start(Project(Generator(size=60).draw(), (Setup(model=model),)))
    for plot in (user.window.plot, user.window.upper.view(), user.window.details.view()):
        left, _, _, top = plot.frame.window
        corner = plot.position_of(np.array([left, top])).toPoint()
        area = QRect(corner, QSize(plot.frame.width, plot.frame.height))
        whole = plot.viewport().grab().toImage()
        alone = whole.copy()
        alone.fill(0)
        plot.viewport().render(alone, corner, QRegion(area))
        assert alone.copy(area) == whole.copy(area), plot.title
