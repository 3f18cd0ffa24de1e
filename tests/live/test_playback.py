from itertools import count

import numpy as np
import pytest

from workbench.core.models.generative.kinds import Gaussian
from workbench.core.optimizers.descent import GradientDescent
from workbench.live.fits import playback


@pytest.fixture(autouse=True)
def steady_clock(monkeypatch):
    """A tenth of a second a tick, however busy the machine is."""
    monkeypatch.setattr(playback, "perf_counter", count(step=0.125).__next__)


def shown_step(workspace):
    scene = workspace.scene()
    return scene.waypoint(scene.fit).step


def test_the_end_stays_the_end_and_a_step_stays_that_step(workspace, settle):
    def after_limit(steps):
        workspace.document.edit_setup("Steps", {"model.optimizer.steps": steps})
        settle()
        return shown_step(workspace)

    assert [after_limit(steps) for steps in (30, 60)] == [30, 60]
    workspace.playback.seek(40)
    assert [after_limit(steps) for steps in (70, 20, 50)] == [40, 20, 40]
    workspace.document.undo()
    settle()
    workspace.playback.step(-1)
    assert shown_step(workspace) == 19
    workspace.playback.step(1)
    assert after_limit(45) == 45


def test_stepping_follows_a_thinned_path_and_stops_at_its_ends(workspace, settle):
    workspace.document.edit_setup(
        "Method", {"model.optimizer": GradientDescent(learning_rate=1e-4, steps=1_033)}
    )
    settle()
    seen = []
    for by in (1, -1, -1, -1, -1, -5_000, -1, 1):
        workspace.playback.step(by)
        seen.append(shown_step(workspace))
    assert seen == [1033, 1032, 1028, 1024, 1023, 0, 0, 1]
    assert len(workspace.document.history.done) == 1


@pytest.mark.parametrize("speed", [4, 8])
def test_play_waits_for_the_fit_and_runs_from_the_start_to_the_end(qtbot, workspace, speed):
    steps = []
    workspace.document.viewed.connect(lambda: steps.append(workspace.document.view.step))
    workspace.playback.set_speed(speed)
    workspace.playback.toggle()
    qtbot.waitUntil(lambda: not workspace.playback.playing)
    assert steps == [*range(0, 80, speed), None]


def test_an_edit_does_not_interrupt_or_rewind_playback(qtbot, workspace, settle):
    settle()
    workspace.playback.seek(10)
    workspace.playback.set_speed(0.25)
    workspace.playback.play()
    workspace.document.edit_data("Erase", workspace.document.dataset.without(np.array([0])))
    assert workspace.playback.playing and shown_step(workspace) == 10
    qtbot.waitUntil(lambda: shown_step(workspace) > 10)
    workspace.playback.toggle()
    assert not workspace.playback.playing and workspace.document.view.step > 10


@pytest.mark.parametrize("cleared", [True, False])
def test_playback_ends_when_there_is_no_path_left(qtbot, workspace, settle, cleared):
    settle()
    workspace.playback.set_speed(0)
    workspace.playback.play()
    if cleared:
        workspace.document.edit_data("Clear", workspace.document.dataset.take(np.arange(0)))
    else:
        workspace.document.edit_setup("Model", {"model": Gaussian()})
    qtbot.waitUntil(lambda: not workspace.playback.playing)
    workspace.playback.step(1)
    assert (workspace.playback.timeline, workspace.document.view.step) == (None, None)
