from itertools import count

import numpy as np
import pytest

from workbench.core.models.generative import Gaussian
from workbench.core.optimizers.descent import GradientDescent
from workbench.live import playback


@pytest.fixture(autouse=True)
def steady_clock(monkeypatch):
    """A tenth of a second a tick, however busy the machine is."""
    monkeypatch.setattr(playback, "perf_counter", count(step=0.125).__next__)


def shown_step(bench):
    scene = bench.scene()
    return scene.waypoint(scene.fit).step


def test_the_end_stays_the_end_and_a_step_stays_that_step(bench, settle):
    def after_limit(steps):
        bench.document.edit_setup("Steps", {"model.optimizer.steps": steps})
        settle()
        return shown_step(bench)

    assert [after_limit(steps) for steps in (30, 60)] == [30, 60]
    bench.playback.seek(40)
    assert [after_limit(steps) for steps in (70, 20, 50)] == [40, 20, 40]
    bench.document.undo()
    settle()
    bench.playback.step(-1)
    assert shown_step(bench) == 19
    bench.playback.step(1)
    assert after_limit(45) == 45


def test_stepping_follows_a_thinned_path_and_stops_at_its_ends(bench, settle):
    bench.document.edit_setup("Method", {"model.optimizer": GradientDescent(learning_rate=1e-4, steps=1_033)})
    settle()
    seen = []
    for by in (1, -1, -1, -1, -1, -5_000, -1, 1):
        bench.playback.step(by)
        seen.append(shown_step(bench))
    assert seen == [1033, 1032, 1028, 1024, 1023, 0, 0, 1]
    assert len(bench.document.history.done) == 1


@pytest.mark.parametrize("speed", [4, 8])
def test_play_waits_for_the_fit_and_runs_from_the_start_to_the_end(qtbot, bench, speed):
    steps = []
    bench.document.viewed.connect(lambda: steps.append(bench.document.view.step))
    bench.playback.set_speed(speed)
    bench.playback.toggle()
    qtbot.waitUntil(lambda: not bench.playback.playing)
    assert steps == [*range(0, 80, speed), None]


def test_an_edit_does_not_interrupt_or_rewind_playback(qtbot, bench, settle):
    settle()
    bench.playback.seek(10)
    bench.playback.set_speed(0.25)
    bench.playback.play()
    bench.document.edit_data("Erase", bench.document.dataset.without(np.array([0])))
    assert bench.playback.playing and shown_step(bench) == 10
    qtbot.waitUntil(lambda: shown_step(bench) > 10)
    bench.playback.toggle()
    assert not bench.playback.playing and bench.document.view.step > 10


@pytest.mark.parametrize("cleared", [True, False])
def test_playback_ends_when_there_is_no_path_left(qtbot, bench, settle, cleared):
    settle()
    bench.playback.set_speed(0)
    bench.playback.play()
    if cleared:
        bench.document.edit_data("Clear", bench.document.dataset.take(np.arange(0)))
    else:
        bench.document.edit_setup("Model", {"model": Gaussian()})
    qtbot.waitUntil(lambda: not bench.playback.playing)
    bench.playback.step(1)
    assert (bench.playback.run, bench.document.view.step) == (None, None)
