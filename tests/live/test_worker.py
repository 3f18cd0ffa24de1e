import threading

import pytest

from workbench.core.errors import WorkbenchError
from workbench.core.interrupt import checkpoint
from workbench.live.derived import Derived
from workbench.live.jobs import Job


class Held:
    """Work that passes checkpoints until it is released."""

    def __init__(self, value="held"):
        self.value, self.started, self.released = value, threading.Event(), threading.Event()

    def __call__(self, job=None):
        self.started.set()
        while not self.released.wait(0.001):
            checkpoint()
        return self.value


def busy_worker(crew, got, patience=None):
    worker, held = crew.hire(), Held()
    worker.submit(Job(held, got.append, patience))
    assert held.started.wait(10)
    return worker, held


def test_the_running_job_finishes_and_the_latest_wins(qtbot, crew):
    got = []
    worker, held = busy_worker(crew, got)
    for number in range(50):
        worker.submit(Job(lambda job, number=number: number, got.append))
    held.released.set()
    qtbot.waitUntil(lambda: not crew.busy)
    assert got == ["held", 49]


def test_an_overtaken_job_is_dropped_once_patience_runs_out(qtbot, crew):
    got = []
    worker, _ = busy_worker(crew, got, patience=0)
    worker.submit(Job(lambda job: "new", got.append))
    qtbot.waitUntil(lambda: not crew.busy)
    assert got == ["new"]


def test_results_stream_in_order_and_in_batches_to_the_gui_thread(qtbot, crew):
    got = []

    def work(job):
        step = 0
        while len(got) < 3:
            step += 1
            job.report(lambda step=step: step)
            checkpoint()
        return step + 1

    crew.hire().submit(Job(work, lambda value: got.append((value, threading.current_thread()))))
    qtbot.waitUntil(lambda: not crew.busy)
    steps, threads = zip(*got, strict=True)
    assert list(steps) == sorted(set(steps)) and len(steps) < steps[-1]
    assert set(threads) == {threading.main_thread()}


@pytest.mark.parametrize("finished", [False, True])
def test_nothing_arrives_after_cancel_and_the_worker_goes_on(qtbot, crew, finished):
    got, next_started = [], threading.Event()
    worker, held = busy_worker(crew, got)
    worker.submit(Job(lambda job: next_started.set(), got.append))
    if finished:  # Its result is already in the event queue.
        held.released.set()
        assert next_started.wait(10)
    worker.cancel()
    worker.submit(Job(lambda job: "after", got.append))
    qtbot.waitUntil(lambda: not crew.busy)
    assert got == ["after"]


def test_closing_ends_the_threads_and_refuses_more_work(qapp, crew):
    got = []
    worker, _ = busy_worker(crew, got)
    with crew.paused():
        crew.close()
    for late in (worker, crew.hire()):
        late.submit(Job(lambda job: "late", got.append))
        assert not late.isRunning()
    qapp.processEvents()
    assert got == [] and not crew.busy


@pytest.mark.parametrize(
    ("error", "kind", "logged"),
    [
        (WorkbenchError("No."), WorkbenchError, 0),
        (MemoryError(), WorkbenchError, 0),
        (KeyError(), KeyError, 1),
    ],
)
def test_a_failure_arrives_as_a_value(qtbot, crew, caplog, error, kind, logged):
    def fail(job):
        raise error

    got = []
    crew.hire().submit(Job(fail, got.append))
    qtbot.waitUntil(lambda: not crew.busy)
    assert [type(value) for value in got] == [kind] and len(caplog.records) == logged


def test_a_derived_value_stands_in_only_for_its_own_subject(qtbot, crew):
    ready = []
    derived, held = Derived(crew, lambda: ready.append(True)), Held("second")
    assert derived.get(1, lambda: "first") == derived.get(1, lambda: "again") == "first"
    assert derived.get(2, held, work=1e9) == "first" and not derived.is_current
    held.released.set()
    qtbot.waitUntil(lambda: bool(ready))
    assert derived.get(2, held, work=1e9) == "second" and derived.is_current

    assert derived.get(3, Held(), work=1e9, subject="other") is None
    assert derived.get(4, lambda: "small", subject="other") == "small"
    qtbot.waitUntil(lambda: not crew.busy)
    assert derived.get(4, Held(), work=1e9, subject="other") == "small" and len(ready) == 1
