import threading
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QThread

from tests.core.support import edited
from workbench.core.data.generators import Generator
from workbench.core.errors import WorkbenchError
from workbench.core.evaluation.report import report
from workbench.core.interrupt import checkpoint
from workbench.core.models.bayesian.model import BayesianLogistic
from workbench.core.models.fitting import Unfit, fit
from workbench.core.models.generative.kinds import Gaussian
from workbench.core.models.kernel.model import KernelSvm
from workbench.core.models.linear.kinds import LeastSquares, Svm
from workbench.core.models.setup import Setup
from workbench.core.optimizers import exact
from workbench.core.optimizers.descent import Sgd
from workbench.core.optimizers.hand import ByHand
from workbench.core.project.comparing import with_race
from workbench.core.project.editing import opening_project, with_new_data
from workbench.helper import job
from workbench.live.fits import running

ENDLESS = {"model.optimizer": Sgd(steps=10_000_000)}


def fresh_answer(dataset, setup):
    try:
        return report(fit(dataset, setup))
    except WorkbenchError as error:
        return str(error)


def answer(result):
    return result.reason.message if isinstance(result, Unfit) else report(result)


def moved(document, by):
    return document.dataset.with_values(np.array([0]), [0], document.dataset.values[0, 0] + by)


def stream(qtbot, workspace):
    workspace.document.edit_setup("Method", ENDLESS)
    qtbot.waitUntil(
        lambda: 0 in workspace.fitter.results and workspace.fitter.results[0].outcome == "running"
    )
    return workspace.fitter.results[0]


@pytest.mark.parametrize("seed", range(6))
def test_after_any_burst_of_edits_the_result_is_a_fresh_fits(qapp, workspace, settle, seed):
    random, document = np.random.default_rng(seed), workspace.document
    document.edit(
        "Compare", replace(document.project, setups=(document.setup, Setup(id=3, model=Gaussian())))
    )
    for _ in range(6):
        for _ in range(8):
            others = [document.begin, document.end, document.undo, document.redo, qapp.processEvents, settle]
            document.edit("Edit", edited(document.project, random))
            others[random.integers(len(others))]()
        document.end()
        settle()
        assert set(workspace.fitter.results) == {setup.id for setup in document.project.setups}
        for setup in document.project.setups:
            assert workspace.fitter.checked[setup.id] is workspace.fitter.results[setup.id]
            assert answer(workspace.fitter.results[setup.id]) == fresh_answer(document.dataset, setup)


def test_weights_set_by_hand_settle(workspace, settle):
    workspace.document.edit_setup("Method", {"model.optimizer": ByHand()})
    assert (settle().outcome, settle().checked) == ("stopped", True)


def test_a_gesture_refits_but_holds_the_diagnoses_still(workspace, settle):
    before, document = settle(), workspace.document
    document.begin()
    for dataset in (moved(document, 1), document.dataset.take(np.arange(0)), moved(document, 2)):
        document.edit_data("Move", dataset)
        assert settle().dataset is dataset and workspace.fitter.checked[0] is before
    document.end()
    assert settle() is workspace.fitter.checked[0] and settle().dataset is dataset


def test_a_passing_unfit_state_is_not_announced_at_release(workspace, settle):
    before, document = settle(), workspace.document
    document.begin()
    document.edit_data("Erase", before.dataset.take(np.arange(0)))
    settle()
    document.edit_data("Erase", before.dataset.take(np.arange(40)))
    document.end()
    assert workspace.fitter.checked[0] is before


def test_only_the_setup_that_changed_is_fitted_again(workspace, settle):
    document = workspace.document
    document.edit("Compare", replace(document.project, setups=(document.setup, Setup(id=1))))
    first = settle()
    document.edit("λ", document.project.with_setup(Setup(id=1, model=Svm())))
    document.edit_setup("Rename", {"name": "Mine"})
    assert settle() is first and workspace.fitter.results[1].setup.model == Svm()


def test_a_new_table_never_shows_the_old_fit(workspace, settle):
    settle()
    document = workspace.document
    document.edit("Open", with_new_data(document.project, Generator(shape="line").draw()), new_table=True)
    assert workspace.fitter.results == workspace.fitter.checked == {}
    assert settle().dataset is document.dataset


def test_a_long_run_streams_and_stop_keeps_its_path(qtbot, workspace, settle):
    early = stream(qtbot, workspace)
    qtbot.waitUntil(lambda: workspace.fitter.results[0].descent.run.last.step > early.descent.run.last.step)
    workspace.fitter.stop()
    stopped = settle()
    assert (stopped.outcome, stopped.checked) == ("stopped", True)
    same = replace(stopped.setup.model, optimizer=Sgd(steps=stopped.descent.run.last.step))
    assert (fit(stopped.dataset, Setup(model=same)).descent.run.weights == stopped.descent.run.weights).all()


def test_six_endless_runs_all_stream_and_other_work_goes_on(qtbot, workspace):
    document, results, got = workspace.document, workspace.fitter.results, []
    document.edit_setup("Method", ENDLESS)
    setups = tuple(replace(document.setup, id=number) for number in range(6))
    document.edit("Compare", replace(document.project, setups=setups))
    qtbot.waitUntil(lambda: [one.outcome for one in results.values()] == ["running"] * 6, timeout=30_000)
    workspace.jobs.queue().submit(job.Job(lambda _: "seventh", got.append))
    early = {number: one.descent.run.last.step for number, one in results.items()}
    qtbot.waitUntil(lambda: all(results[n].descent.run.last.step > early[n] for n in early), timeout=30_000)
    qtbot.waitUntil(lambda: got == ["seventh"])


def test_a_bug_in_a_fit_is_reported_once(qtbot, workspace, settle, monkeypatch):
    settle()
    monkeypatch.setattr(running, "fit_unchecked", lambda *problem: 1 / 0)
    with qtbot.captureExceptions() as reported:
        workspace.document.edit_setup("Model", {"model": Svm()})
        assert "unexpectedly" in settle().reason.message
    assert [kind for kind, *_ in reported] == [ZeroDivisionError]


def test_an_edit_overtakes_an_endless_run(qtbot, workspace, settle):
    stream(qtbot, workspace)
    workspace.document.undo()
    assert answer(settle()) == fresh_answer(workspace.document.dataset, workspace.document.setup)


def test_stop_reaches_a_solver_that_takes_no_steps(workspace, settle, monkeypatch):
    started = threading.Event()

    def endless(*problem):
        started.set()
        while not threading.Event().wait(0.001):
            checkpoint()

    monkeypatch.setattr(exact, "solve_hinge", endless)
    workspace.document.edit_setup("Model", {"model": Svm()})
    assert started.wait(10)
    workspace.fitter.stop()
    assert "stopped" in settle().reason.message
    workspace.document.undo()
    assert settle().checked


def test_a_slow_exact_fit_never_shows_its_zero_start(qapp, workspace, settle, monkeypatch):
    settle()
    monkeypatch.setattr(running, "_PATIENCE", 0)
    monkeypatch.setattr(running, "_EARLY_SECONDS", 0)
    monkeypatch.setattr(job, "_REPORT_EVERY", 0)
    steps, document = set(), workspace.document
    document.edit_setup("Model", {"model": LeastSquares()})
    settle()
    workspace.fitter.changed.connect(lambda: steps.add(workspace.fitter.results[0].descent.run.last.step))
    for _ in range(30):
        document.edit_data("Move", moved(document, 0.1))
        qapp.processEvents()
    settle()
    assert steps == {1}


@pytest.mark.parametrize("model", [LeastSquares(), Svm(), BayesianLogistic()])
def test_a_slow_fit_with_no_timeline_streams_nothing_and_is_not_cut_short(model):
    sent, data = [], opening_project().dataset
    slow = job.Job(print, superseded=True, started=-1e9, send=sent.append)
    result = running.run_here(data, Setup(model=model), slow)
    assert (result.outcome, sent) == ("converged", [])


def test_closing_during_a_fit_ends_it(qtbot, qapp, workspace):
    last = stream(qtbot, workspace)
    workspace.close()
    qapp.processEvents()
    assert not workspace.fitter.busy and workspace.fitter.results[0] is last
    assert not any(thread.isRunning() for thread in workspace.jobs.findChildren(QThread))


def test_a_late_result_that_an_undo_came_back_to_is_not_out_of_date(qtbot, workspace, settle, monkeypatch):
    settle()
    document, permits, usual = workspace.document, threading.Semaphore(0), running.fit_unchecked
    began = threading.Event()
    monkeypatch.setattr(
        running, "fit_unchecked", lambda *problem: began.set() or (permits.acquire() and usual(*problem))
    )
    document.edit_setup("Penalty", {"model.l2": 0.5})
    assert began.wait(30)
    document.undo()
    document.redo()
    try:
        qtbot.waitUntil(lambda: 0 in workspace.fitter.overdue)
        permits.release()
        qtbot.waitUntil(lambda: workspace.fitter.results[0].setup == document.setup)
        assert not workspace.fitter.overdue
    finally:
        permits.release(9)


def race(workspace, settle):
    document = workspace.document
    document.edit("Race", with_race(document.project, document.setup))
    settle()
    return document


def test_an_entrant_that_hangs_does_not_hold_up_a_dragged_race(qtbot, workspace, settle, monkeypatch):
    document, gate, usual = race(workspace, settle), threading.Event(), running.fit_unchecked
    monkeypatch.setattr(
        running,
        "fit_unchecked",
        lambda data, setup, *rest: (setup.id or gate.wait(60)) and usual(data, setup, *rest),
    )
    document.begin()
    for _ in range(2):
        document.edit("Move", replace(document.project, dataset=moved(document, 0.01)))
    try:
        qtbot.waitUntil(lambda: workspace.fitter.results[1].dataset is document.dataset, timeout=30_000)
        assert workspace.fitter.results[0].dataset is not document.dataset
    finally:
        gate.set()


def test_a_kernel_svm_starts_warm_in_a_drag_and_is_fitted_afresh_at_release(workspace, settle):
    document = workspace.document
    document.edit_setup("Model", {"model": KernelSvm()})
    settle()
    document.begin()
    document.edit_data("Move", moved(document, 2))
    assert settle().is_warm and not workspace.fitter.checked[0].is_warm
    document.end()
    assert not settle().is_warm and answer(settle()) == fresh_answer(document.dataset, document.setup)
