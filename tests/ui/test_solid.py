"""The views in three dimensions."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from workbench.cli import main
from workbench.core.data.generators import Generator
from workbench.core.models.linear.kinds import LeastSquares
from workbench.core.models.setup import Setup
from workbench.core.project.editing import opening_project
from workbench.core.project.project import Project
from workbench.core.project.view import Camera, View

TABS = ("surface-3d", "score-3d", "lift-3d")


def picture(plot):
    return plot.viewport().grab().toImage()


@pytest.mark.sampled("surface-3d")
@pytest.mark.parametrize("tab", TABS)
def test_it_turns_by_mouse_and_keys_and_resets(start, tab):
    user = start(opening_project(), View(tab=tab))
    plot = user.window.details.view()
    before = picture(plot)
    user.press((200, 150), plot).move((150, 125), plot).until(lambda: picture(plot) != before)
    assert ("coarser" in user.words(plot)) == (tab != "lift-3d")
    user.release((150, 125), plot).settle()
    assert user.document.view.camera == Camera().turned(20, 10)
    assert picture(plot) != before and "coarser" not in user.words(plot)
    user.key("Ctrl+Shift+Left")
    assert user.document.view.camera == Camera().turned(30, 10)
    assert picture(user.push("Reset view").window.details.view()) == before
    plot.setFocus()
    QTest.keyClick(plot, Qt.Key.Key_Down)
    assert user.wheel((200, 150), 1, plot).document.view.camera.zoom == pytest.approx(1 / 0.85)
    assert user.document.view.camera.elevation == Camera().elevation + 10


def test_closing_the_window_ends_a_turn(start):
    user = start(opening_project(), View(tab="score-3d"))
    plot = user.window.details.view()
    user.press((200, 150), plot).move((150, 125), plot).until(lambda: plot.is_turning)
    user.window.close_without_asking()
    assert not plot.is_turning


def test_the_path_follows_the_playhead_and_says_when_it_is_a_shadow(start):
    user = start(opening_project(), View(tab="surface-3d"))
    plot = user.window.details.view()
    end = picture(plot)
    assert "shadows" in user.words(plot)
    assert picture(user.menu("first").window.details.view()) != end


def test_the_lift_follows_an_edit_and_rises(start):
    user = start(Project(Generator(shape="rings", size=150, seed=1).draw(), (Setup(),)), View(tab="lift-3d"))
    plot = user.window.details.view()
    assert "0 of 150 wrong" in user.words(plot)
    assert "of 151 wrong" in user.key("A").click((1.1, 1.1)).settle().words(plot)
    user.slide(plot.slider, 1, 0)
    assert user.document.view.lift == 0 and "0.00 × (x₁² + x₂²)" in user.words(plot)
    user.menu("rise").until(lambda: user.document.view.lift > 0)


@pytest.mark.slow
@pytest.mark.parametrize("tab", TABS)
def test_awkward_tables_are_drawn_or_explained(start, tab):
    user = start(replace(opening_project(), setups=(Setup(model=LeastSquares()),)), View(tab=tab))
    for action in ("shape:xor", "multilabel", "sample:penguins", "shape:xor", "clear"):
        plot = user.menu(action).window.details.view()
        assert not plot.failure and (plot.why_not or plot.layers["surface"]), action
    assert plot.why_not
    for values in (np.zeros((2, 2)), np.array([(1.0, 0), (2, 0)]), np.array([(1e60, 1), (-1e60, 2)])):
        dataset = user.dataset.with_rows(values, np.array([1, 2], np.uint64))
        user.document.edit("Add", replace(user.document.project, dataset=dataset))
        assert not user.settle().window.details.view().failure


@pytest.mark.parametrize("plot", TABS)
def test_it_exports_as_vectors(tmp_path, plot):
    out = tmp_path / "solid.svg"
    assert not main(["export", "lesson:logistic:6", str(out), "--plot", plot, "--camera", "40,25"])
    text = out.read_text(encoding="utf-8")
    assert "<image" not in text and text.count("<polygon") > 500


@pytest.mark.slow
def test_with_nothing_to_play_a_gif_is_a_turn(tmp_path):
    out, size = tmp_path / "turn.gif", ["--width", "300", "--height", "300"]
    assert not main(["export", "lesson:gaussians:6", str(out), "--plot", "score-3d", *size])
    with Image.open(out) as gif:
        assert gif.n_frames == 60


@pytest.mark.parametrize("camera", ["40", "0,91", "nan,3"])
def test_a_bad_camera_is_refused(tmp_path, capsys, camera):
    assert main(
        ["export", "lesson:logistic", str(tmp_path / "a.png"), "--plot", "score-3d", "--camera", camera]
    )
    assert "elevation from 0 to 90" in capsys.readouterr().err
