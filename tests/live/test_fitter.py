import threading
from dataclasses import replace

import numpy as np
import pytest

from tests.core.support import edited
from workbench.core.editing import with_new_data
from workbench.core.errors import WorkbenchError
from workbench.core.fitting import Unfit, fit
from workbench.core.generators import Generator
from workbench.core.interrupt import checkpoint
from workbench.core.models.generative import Gaussian
from workbench.core.models.linear import LeastSquares, Svm
from workbench.core.optimizers import exact
from workbench.core.optimizers.descent import Sgd
from workbench.core.optimizers.hand import ByHand
from workbench.core.project import Setup
from workbench.core.report import report
from workbench.live import fitter, worker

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


def stream(qtbot, bench):
    bench.document.edit_setup("Method", ENDLESS)
    qtbot.waitUntil(lambda: 0 in bench.fitter.results and bench.fitter.results[0].outcome == "running")
    return bench.fitter.results[0]


@pytest.mark.parametrize("seed", range(6))
def test_after_any_burst_of_edits_the_result_is_a_fresh_fits(qapp, bench, settle, seed):
    random, document = np.random.default_rng(seed), bench.document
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
        assert set(bench.fitter.results) == {setup.id for setup in document.project.setups}
        for setup in document.project.setups:
            assert bench.fitter.checked[setup.id] is bench.fitter.results[setup.id]
            assert answer(bench.fitter.results[setup.id]) == fresh_answer(document.dataset, setup)


def test_weights_set_by_hand_settle(bench, settle):
    bench.document.edit_setup("Method", {"model.optimizer": ByHand()})
    assert (settle().outcome, settle().checked) == ("stopped", True)


def test_a_gesture_refits_but_holds_the_diagnoses_still(bench, settle):
    before, document = settle(), bench.document
    document.begin()
    for dataset in (moved(document, 1), document.dataset.take(np.arange(0)), moved(document, 2)):
        document.edit_data("Move", dataset)
        assert settle().dataset is dataset and bench.fitter.checked[0] is before
    document.end()
    assert settle() is bench.fitter.checked[0] and settle().dataset is dataset


def test_a_passing_unfit_state_is_not_announced_at_release(bench, settle):
    before, document = settle(), bench.document
    document.begin()
    document.edit_data("Erase", before.dataset.take(np.arange(0)))
    settle()
    document.edit_data("Erase", before.dataset.take(np.arange(40)))
    document.end()
    assert bench.fitter.checked[0] is before


def test_only_the_setup_that_changed_is_fitted_again(bench, settle):
    document = bench.document
    document.edit("Compare", replace(document.project, setups=(document.setup, Setup(id=1))))
    first = settle()
    document.edit("λ", document.project.with_setup(Setup(id=1, model=Svm())))
    document.edit_setup("Rename", {"name": "Mine"})
    assert settle() is first and bench.fitter.results[1].setup.model == Svm()


def test_a_new_table_never_shows_the_old_fit(bench, settle):
    settle()
    document = bench.document
    document.edit("Open", with_new_data(document.project, Generator(shape="line").draw()), new_table=True)
    assert bench.fitter.results == bench.fitter.checked == {}
    assert settle().dataset is document.dataset


def test_a_long_run_streams_and_stop_keeps_its_path(qtbot, bench, settle):
    early = stream(qtbot, bench)
    qtbot.waitUntil(lambda: bench.fitter.results[0].run.last.step > early.run.last.step)
    bench.fitter.stop()
    stopped = settle()
    assert (stopped.outcome, stopped.checked) == ("stopped", True)
    same = replace(stopped.setup.model, optimizer=Sgd(steps=stopped.run.last.step))
    assert (fit(stopped.dataset, Setup(model=same)).run.weights == stopped.run.weights).all()


def test_an_edit_overtakes_an_endless_run(qtbot, bench, settle):
    stream(qtbot, bench)
    bench.document.undo()
    assert answer(settle()) == fresh_answer(bench.document.dataset, bench.document.setup)


def test_stop_reaches_a_solver_that_takes_no_steps(bench, settle, monkeypatch):
    started = threading.Event()

    def endless(*problem):
        started.set()
        while not threading.Event().wait(0.001):
            checkpoint()

    monkeypatch.setattr(exact, "solve_hinge", endless)
    bench.document.edit_setup("Model", {"model": Svm()})
    assert started.wait(10)
    bench.fitter.stop()
    assert "stopped" in settle().reason.message
    bench.document.undo()
    assert settle().checked


def test_a_slow_exact_fit_never_shows_its_zero_start(qapp, bench, settle, monkeypatch):
    settle()
    monkeypatch.setattr(fitter, "_PATIENCE", 0)
    monkeypatch.setattr(fitter, "_EARLY_SECONDS", 0)
    monkeypatch.setattr(worker, "_REPORT_EVERY", 0)
    steps, document = set(), bench.document
    document.edit_setup("Model", {"model": LeastSquares()})
    settle()
    bench.fitter.changed.connect(lambda: steps.add(bench.fitter.results[0].run.last.step))
    for _ in range(30):
        document.edit_data("Move", moved(document, 0.1))
        qapp.processEvents()
    settle()
    assert steps == {1}


def test_closing_during_a_fit_ends_it(qtbot, qapp, bench):
    last = stream(qtbot, bench)
    bench.close()
    qapp.processEvents()
    assert not bench.fitter.busy and bench.fitter.results[0] is last
    assert not any(thread.isRunning() for thread in bench.crew.findChildren(worker.Worker))
