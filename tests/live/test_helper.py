"""Long runs in the real helper process: the same numbers, and nothing lost when it goes wrong."""

import math
import os
import pickle
import select
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

from tests.live.test_fitter import answer, fresh_answer, moved, race, stream
from workbench.core.evaluation.report import report
from workbench.core.models.fitting import check, fit, fit_unchecked
from workbench.core.models.linear.kinds import Logistic
from workbench.core.models.registry import CLASS_MODELS
from workbench.core.models.setup import Setup
from workbench.core.optimizers.descent import GradientDescent, Sgd
from workbench.core.optimizers.registry import OPTIMIZERS
from workbench.core.project.editing import opening_project
from workbench.core.settings import changed
from workbench.files.own_code import STARTER
from workbench.helper import packing, process
from workbench.helper.job import Job
from workbench.live.fits import running

DATA = opening_project().dataset


def every_setup():
    for model in (kind() for kind in CLASS_MODELS):
        methods = [method() for method in OPTIMIZERS if not model.objection(method)]
        for changes in [{"model.optimizer": method} for method in methods] or [{}]:
            yield changed(Setup(model=model), changes)


@pytest.fixture
def helper(qtbot, workspace, settle, monkeypatch):
    """The workspace's helper, which gets every run of ten steps, however quick the machine."""
    monkeypatch.setattr(running, "_CROSSING_SECONDS", -1)
    monkeypatch.setattr(running, "_QUICK_STEPS_SECONDS", math.inf)
    helper = workspace.jobs.helper
    helper.perform = mock.Mock(wraps=helper.perform)
    settle()
    workspace.start_helper()
    qtbot.waitUntil(lambda: helper.is_ready, timeout=60_000)
    return helper


def assert_fresh(workspace):
    document = workspace.document
    for setup in document.project.setups:
        result = workspace.fitter.results[setup.id]
        assert result.dataset is document.dataset
        assert answer(result) == fresh_answer(document.dataset, setup)


@pytest.mark.slow
def test_every_model_and_method_comes_back_from_the_helper_to_the_last_bit(helper):
    for setup in every_setup():
        there = helper.perform(Job(print), running.run_here, DATA, setup)
        here = fit_unchecked(DATA, setup)
        assert there.dataset is DATA and there.setup is setup
        assert report(check(there)) == report(check(here)), setup.title
        assert not here.descent or np.array_equal(there.descent.visited, here.descent.visited)


def whereabouts(job):
    return os.getpid(), sys.prefix


@pytest.mark.slow
def test_the_process_that_is_started_is_the_one_that_works_and_has_the_same_environment(helper):
    assert helper.perform(Job(print), whereabouts) == (helper.process.pid, sys.prefix)


def test_a_dragged_race_runs_in_the_helper_and_ends_as_fresh_fits(qapp, workspace, settle, helper):
    document = race(workspace, settle)
    document.begin()
    for _ in range(30):
        document.edit_data("Move", moved(document, 0.01))
        qapp.processEvents()
    document.end()
    settle()
    assert_fresh(workspace)
    assert {call.args[3].id for call in helper.perform.call_args_list} == {0, 2, 3}  # Newton's is short.


def test_a_run_streams_from_the_helper_and_stop_keeps_its_path(qtbot, workspace, settle, helper):
    early = stream(qtbot, workspace).descent.run.last.step
    qtbot.waitUntil(lambda: workspace.fitter.results[0].descent.run.last.step > early, timeout=30_000)
    workspace.fitter.stop()
    stopped = settle()
    assert stopped.outcome == "stopped" and helper.perform.called
    same = replace(stopped.setup.model, optimizer=Sgd(steps=stopped.descent.run.last.step))
    assert np.array_equal(fit(stopped.dataset, Setup(model=same)).descent.visited, stopped.descent.visited)


def test_an_endless_run_holds_up_no_other_and_an_edit_overtakes_it(qtbot, workspace, settle, helper):
    stream(qtbot, workspace)
    document, results = workspace.document, workspace.fitter.results
    short = Setup(id=1, model=Logistic(optimizer=GradientDescent(steps=50)))
    document.edit("Compare", replace(document.project, setups=(document.setup, short)))
    qtbot.waitUntil(lambda: 1 in workspace.fitter.checked, timeout=30_000)
    assert results[0].outcome == "running" and helper.perform.call_count == 2
    document.undo()
    document.undo()
    settle()
    assert_fresh(workspace)


def test_a_run_whose_helper_is_killed_is_done_again_and_a_new_helper_starts(qtbot, workspace, settle, helper):
    first, usual = helper.process, helper._wait
    helper._wait = lambda *given: first.kill() or usual(*given)
    workspace.document.edit_setup("Method", {"model.optimizer": Sgd(steps=3_000)})
    settle()
    assert_fresh(workspace)
    qtbot.waitUntil(lambda: helper.is_ready and helper.process is not first, timeout=60_000)


@pytest.mark.skipif(sys.platform == "win32", reason="It has no SIGSTOP.")
def test_a_helper_that_hangs_is_replaced(workspace, settle, helper, monkeypatch):
    monkeypatch.setattr(process, "_SILENT_LOOKS", 5)
    (hung := helper.process).send_signal(signal.SIGSTOP)
    workspace.document.edit_setup("Penalty", {"model.l2": 0.5})
    settle()
    assert_fresh(workspace)
    assert hung.wait(30)


@pytest.mark.parametrize("command", [["no such program"], [sys.executable, "-c", "print('x' * 99)"]])
def test_without_a_helper_runs_stay_on_threads(qtbot, workspace, settle, monkeypatch, command):
    monkeypatch.setattr(process, "command", lambda: command)
    workspace.start_helper()
    qtbot.waitUntil(lambda: not workspace.jobs.helper._listener.is_alive(), timeout=60_000)
    race(workspace, settle)
    assert_fresh(workspace)


def test_a_refusal_in_the_helper_reaches_the_window(workspace, settle, helper):
    document = workspace.document
    document.edit_data("Move", moved(document, 1))
    settle()
    document.edit_data("Erase", document.dataset.take(np.flatnonzero(document.dataset.labels.codes)))
    assert "second class" in settle().reason.message and helper.perform.call_count == 2


def test_a_students_file_runs_in_a_helper_of_its_own(workspace, settle, helper, tmp_path):
    (path := tmp_path / "mine.py").write_text(f"import os\nassert os.getpid() != {os.getpid()}\n{STARTER}")
    workspace.code.pick(path)
    settle()
    library = workspace.code.library
    workspace.document.edit_setup(
        "Mine", {"model": library.models[0], "model.optimizer": library.optimizers[0]}
    )
    assert settle().descent.run.last.step > 10 and not helper.perform.called
    process = workspace.code._host.started().process
    workspace.close()
    assert process.wait(30) is not None


def test_closing_ends_the_helper(qtbot, workspace, helper):
    stream(qtbot, workspace)
    workspace.close()
    assert helper.process.wait(30) is not None and not helper.is_ready


def test_a_stream_of_results_repeats_no_step(monkeypatch):
    monkeypatch.setattr(packing, "_RESULTS_A_MEMO", 200)
    setup, sizes = Setup(model=Logistic(optimizer=Sgd(steps=300))), []
    packer, unpacker = packing.Packer([DATA]), packing.Unpacker([DATA])

    def watcher(so_far):
        sizes.append(len(payload := packer.pack(sent := so_far())))
        received = unpacker.unpack(payload)
        assert received.dataset is DATA and np.array_equal(received.descent.visited, sent.descent.visited)
        assert not received.descent.run.last.weights.flags.writeable
        return True

    whole = len(pickle.dumps(fit_unchecked(DATA, setup, watcher)))
    assert max(sizes[199], sizes[201]) < whole / 10 < sizes[200]


SCRIPT = """
import os, sys, threading, time
import workbench

print("ran", flush=True)

def watch():
    while not (windows := getattr(sys.modules.get("workbench.ui.app"), "windows", None)):
        time.sleep(0.05)
    while not (helper := windows[0].workspace.jobs.helper).is_ready:
        time.sleep(0.05)
    print(helper.process.pid, flush=True)

threading.Thread(target=watch, daemon=True).start()
workbench.show()
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="It waits on a process that is not its child.")
def test_a_script_with_no_main_guard_gets_a_helper_that_a_kill_ends(tmp_path):
    (script := tmp_path / "demo.py").write_text(SCRIPT)
    (folder := tmp_path / "downloads").mkdir()
    (folder / "numpy.py").write_text("open('imported', 'w')")
    environment = {**os.environ, "QT_QPA_PLATFORM": "offscreen", "PYTHONPATH": str(Path(__file__).parents[2])}
    with subprocess.Popen(
        [sys.executable, script], cwd=folder, env=environment, stdout=subprocess.PIPE
    ) as window:
        try:
            assert window.stdout.readline() == b"ran\n"
            helper = os.pidfd_open(int(window.stdout.readline()))
        finally:
            window.kill()
        assert select.select([helper], [], [], 30)[0] and not window.stdout.read()
        os.close(helper)
    assert not (folder / "imported").exists()
