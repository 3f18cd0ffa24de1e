"""Threads, Stop, failures and closing, as a user meets them."""

import subprocess
import sys
import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import QThread

from workbench.core.errors import WorkbenchError
from workbench.core.interrupt import checkpoint
from workbench.core.project.editing import opening_project
from workbench.core.project.view import View
from workbench.files import projects
from workbench.live import workspace as live
from workbench.live.work.threads import has_abandoned_threads
from workbench.ui.export.figure import Figure, Layout
from workbench.ui.export.headless import finish
from workbench.ui.views import check, section
from workbench.ui.views.registry import tab_views
from workbench.ui.views.scores.confusion import Confusions

EMPTY_SPOT = (-2.5, 2.5)


def models(amount):
    project = opening_project()
    return replace(project, setups=tuple(replace(project.setups[0], id=number) for number in range(amount)))


@pytest.fixture
def refitting(monkeypatch):
    """While this is clear, the fan's refits go on for ever."""
    allowed, refits = threading.Event(), live.refits

    def held(*problem):
        while not allowed.wait(0.001):
            checkpoint()
        return refits(*problem)

    monkeypatch.setattr(live, "refits", held)
    return allowed


def resample_slowly(user):
    user.window.commands["resample"].trigger()
    return user.until(user.window.playbar.stop.isVisible)


@pytest.mark.slow
def test_six_fans_and_every_tab_share_a_few_threads(start):
    user = start(models(6)).menu("side by side").menu("resample")
    for tab in tab_views(user.workspace.scene())[0]:
        user.menu(f"tab:{tab}")
    assert all(plot.layers["fan"] for plot in user.window.data_view.plots)
    assert len(user.window.findChildren(QThread)) <= 14


@pytest.mark.sampled("click")
@pytest.mark.parametrize("again", ["resample", "click", "rename"])
def test_stop_ends_the_fan_until_it_is_asked_for_again(user, refitting, again):
    refitting.set()
    assert user.menu("resample").window.plot.layers["fan"]
    refitting.clear()
    assert "Fan: resampling…" in resample_slowly(user).words() and user.window.playbar.progress.isVisible()

    user.push("Stop").menu("tab:scores")
    assert "Fan: stopped" in user.words() and not user.window.plot.layers["fan"]
    assert not (user.window.playbar.stop.isVisible() or user.window.commands["stop"].isEnabled())

    refitting.set()
    if again == "resample":
        user.menu("resample")
    elif again == "click":
        user.click(EMPTY_SPOT)
    else:
        user.document.edit_setup("Rename", {"name": "Mine"})
    assert "Fan: final fits" in user.settle().words() and user.window.plot.layers["fan"]


@pytest.mark.slow
def test_endless_fans_hold_up_nothing_else_and_all_say_that_they_stopped(start, refitting):
    user = resample_slowly(start(models(6)).menu("side by side"))
    user.window.commands["tab:check"].trigger()
    user.until(lambda: "central" in user.words(user.window.details.view()))
    user.push("Stop")
    assert all("Fan: stopped" in user.words(plot) for plot in user.window.data_view.plots)


def test_hiding_the_fan_ends_its_refits(user, refitting):
    resample_slowly(user).menu("layer:fan")
    user.until(lambda: not user.window.playbar.stop.isVisible())
    assert not user.workspace.can_stop


VIEWS = pytest.mark.parametrize(
    ("command", "module", "name"),
    [
        ("tab:check", check, "check_gradient"),
        ("tab:section", section, "section"),
        ("tab:scores", Confusions, "of"),
        ("resample", live, "refits"),
    ],
)


@pytest.mark.sampled
@VIEWS
def test_a_view_says_why_its_work_failed(user, monkeypatch, command, module, name):
    def refuse(*problem):
        raise WorkbenchError("It cannot be had.")

    monkeypatch.setattr(module, name, refuse)
    assert "It cannot be had." in user.menu(command).everything_said()


@pytest.mark.sampled
@VIEWS
def test_a_bug_in_a_views_work_is_reported_once(qtbot, user, monkeypatch, command, module, name):
    monkeypatch.setattr(module, name, lambda *problem: 1 / 0)
    with qtbot.captureExceptions() as reported:
        user.menu(command).menu("layer:probability")
    assert [kind for kind, *_ in reported] == [ZeroDivisionError]
    assert "failed unexpectedly" in user.everything_said()


def test_an_export_leaves_no_thread(user):
    figure = Figure(opening_project(), View(layers=("fan",)), Layout("all"), {}, vector=False)
    finish(figure.settle())
    threads = figure.workspace.findChildren(QThread)
    figure.close()
    assert threads and all(thread.isFinished() for thread in threads)


def test_closing_a_window_ends_its_export(user):
    figure = Figure(opening_project(), View(), Layout(), {}, vector=False)

    def endless():
        try:
            while True:
                yield 0.5
        finally:
            figure.close()

    user.workspace.task.start_steps("Drawing…", endless(), print)
    user.until(lambda: user.workspace.task.progress)
    threads = figure.workspace.findChildren(QThread)
    user.window.close_without_asking()
    assert threads and all(thread.isFinished() for thread in threads)


@pytest.mark.slow
@pytest.mark.parametrize("stuck", ["before writing", "after writing"])
def test_an_autosave_that_outlives_its_window_leaves_nothing(user, own_home, monkeypatch, stuck):
    started, released, save = threading.Event(), threading.Event(), projects.save_project

    def slowly(path, project, view):
        if stuck == "after writing":
            save(path, project, view)
        started.set()
        released.wait(60)
        if stuck == "before writing":
            save(path, project, view)

    monkeypatch.setattr(projects, "save_project", slowly)
    user.document.edit_setup("Rename", {"name": "Mine"})
    user.until(started.is_set).window.close_without_asking()
    assert has_abandoned_threads()
    released.set()
    user.until(lambda: not has_abandoned_threads())
    assert list((own_home / "unsaved").iterdir()) == []


# The first fit never reaches a checkpoint, and the window is closed in the middle of it.
CLOSED_WHILE_STUCK = """
import sys, threading, time
import numpy as np
from PySide6.QtCore import QTimer
import workbench
from workbench.cli import main
from workbench.live.fits import running
from workbench.ui import app
from workbench.ui.application.process import prepare

started, matrix = threading.Event(), np.random.default_rng(0).random((1500, 1500))

def stuck(*problem):
    started.set()
    while True:
        {work}

def close():
    if started.is_set() and app.windows:
        app.windows[0].close()

running.fit_unchecked = stuck
timer = QTimer(prepare(), interval=100, timeout=close)
timer.start()
{run}
"""
SCRIPT = "workbench.show(); print('went on', end=''); sys.exit(3)"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("work", "run", "status", "printed"),
    [
        ("time.sleep(600)", "sys.exit(main([]))", 0, ""),
        ("np.linalg.svd(matrix)", "sys.exit(main([]))", 0, ""),
        ("matrix @ matrix", SCRIPT, 3, "went on"),
        ("pass", SCRIPT, 3, "went on"),
    ],
)
def test_the_process_ends_cleanly_whatever_runs(pytestconfig, work, run, status, printed):
    command = [sys.executable, "-c", CLOSED_WHILE_STUCK.format(work=work, run=run)]
    ended = subprocess.run(command, capture_output=True, text=True, cwd=pytestconfig.rootpath, timeout=60)
    assert (ended.returncode, ended.stdout) == (status, printed), ended.stderr
    assert "Traceback" not in ended.stderr and "QThread" not in ended.stderr
