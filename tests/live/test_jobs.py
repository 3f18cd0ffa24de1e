import threading

import pytest
from PySide6.QtCore import QThread

from workbench.core.errors import WorkbenchError
from workbench.core.interrupt import checkpoint
from workbench.helper.job import Job
from workbench.live.work.derived import Derived
from workbench.live.work.jobs import THREADS, Stopped, UnexpectedError
from workbench.live.work.task import Task


class Held:
    """Work that passes checkpoints until it is released."""

    def __init__(self, value="held"):
        self.value, self.started, self.released = value, threading.Event(), threading.Event()

    def __call__(self, job=None):
        self.started.set()
        while not self.released.wait(0.001):
            checkpoint()
        return self.value


def busy_queue(jobs, got, patience=None, lane="quick"):
    queue, held = jobs.queue(lane), Held()
    queue.submit(Job(held, got.append, patience))
    assert held.started.wait(10)
    return queue, held


def test_the_running_job_finishes_and_the_latest_wins(qtbot, jobs):
    got = []
    queue, held = busy_queue(jobs, got)
    for number in range(50):
        queue.submit(Job(lambda job, number=number: number, got.append))
    held.released.set()
    qtbot.waitUntil(lambda: not jobs.busy)
    assert got == ["held", 49]


def test_an_overtaken_job_is_dropped_once_patience_runs_out(qtbot, jobs):
    got = []
    queue, _ = busy_queue(jobs, got, patience=0)
    queue.submit(Job(lambda job: "new", got.append))
    qtbot.waitUntil(lambda: not jobs.busy)
    assert got == ["new"]


def test_results_stream_in_order_and_in_batches_to_the_gui_thread(qtbot, jobs):
    got = []

    def work(job):
        step = 0
        while len(got) < 3:
            step += 1
            job.report(lambda step=step: step)
            checkpoint()
        return step + 1

    jobs.queue().submit(Job(work, lambda value: got.append((value, threading.current_thread()))))
    qtbot.waitUntil(lambda: not jobs.busy)
    steps, threads = zip(*got, strict=True)
    assert list(steps) == sorted(set(steps)) and len(steps) < steps[-1]
    assert set(threads) == {threading.main_thread()}


@pytest.mark.parametrize("finished", [False, True])
def test_nothing_arrives_after_cancel_and_the_queue_goes_on(qtbot, jobs, finished):
    got, next_started = [], threading.Event()
    queue, held = busy_queue(jobs, got)
    queue.submit(Job(lambda job: next_started.set(), got.append))
    if finished:  # Its result is already in the event queue.
        held.released.set()
        assert next_started.wait(10)
    queue.cancel()
    queue.submit(Job(lambda job: "after", got.append))
    qtbot.waitUntil(lambda: not jobs.busy)
    assert got == ["after"]


def test_closing_ends_the_threads_and_refuses_more_work(qapp, jobs):
    got = []
    queue, _ = busy_queue(jobs, got)
    jobs.close()
    for late in (queue, jobs.queue()):
        late.submit(Job(lambda job: "late", got.append))
        assert not late.busy
    qapp.processEvents()
    assert got == [] and not jobs.busy


def test_closing_leaves_a_job_that_has_no_checkpoint_to_end_by_itself(qtbot, jobs):
    got, started, released = [], threading.Event(), threading.Event()
    jobs.queue().submit(Job(lambda job: started.set() or released.wait(60), got.append))
    assert started.wait(10)
    (thread,) = jobs.findChildren(QThread)
    jobs.close()
    assert thread.isRunning() and not jobs.findChildren(QThread)
    released.set()
    qtbot.waitUntil(thread.isFinished)
    assert got == []


def test_threads_start_on_demand_and_are_bounded(qtbot, jobs):
    got, held, queues = [], Held(), [jobs.queue() for _ in range(30)]
    assert not jobs.findChildren(QThread)
    for queue in queues:
        queue.submit(Job(held, got.append))
    held.released.set()
    qtbot.waitUntil(lambda: not jobs.busy)
    assert len(got) == 30 and len(jobs.findChildren(QThread)) == THREADS["quick"]


@pytest.mark.parametrize("lane", THREADS)
def test_no_lane_waits_for_the_others(qtbot, jobs, lane):
    got = []
    for other in THREADS.keys() - {lane}:
        for _ in range(THREADS[other]):
            busy_queue(jobs, got, lane=other)
    jobs.queue(lane).submit(Job(lambda job: "prompt", got.append))
    qtbot.waitUntil(lambda: got == ["prompt"])


def test_a_job_that_waits_for_a_thread_is_cancelled_at_once(jobs):
    for _ in range(THREADS["slow"]):
        busy_queue(jobs, [], lane="slow")
    (queue := jobs.queue("slow")).submit(Job(Held(), print))
    assert queue.busy
    queue.cancel()
    assert not queue.busy


def test_stop_ends_only_background_work_and_tells_the_latest_job(qtbot, jobs):
    earlier, latest, others = [], [], []
    queue, _ = busy_queue(jobs, earlier, lane="background")
    queue.submit(Job(Held(), latest.append))
    _, slow = busy_queue(jobs, others, lane="slow")
    jobs.stop_background()
    slow.released.set()
    qtbot.waitUntil(lambda: not jobs.busy)
    assert (earlier, [type(value) for value in latest], others) == ([], [Stopped], ["held"])


def test_background_work_shows_its_progress_after_a_moment(qtbot, jobs):
    seen = []
    jobs.progressed.connect(lambda: seen.append(jobs.background_progress))
    jobs.queue("background").submit(Job(lambda job: checkpoint(0.25) or Held()(), seen.append))
    qtbot.waitUntil(lambda: [0.25] in seen)
    jobs.stop_background()
    qtbot.waitUntil(lambda: seen[-1] == [])


FAILURES = pytest.mark.parametrize(
    ("error", "sentence", "reports"),
    [(WorkbenchError("No."), "No.", 0), (MemoryError(), "memory", 0), (KeyError(), "unexpectedly", 1)],
)


@pytest.fixture
def reported(qtbot, monkeypatch):
    """What reaches sys.excepthook, and on which thread."""
    found = []
    with monkeypatch.context() as patch:
        patch.setattr(
            "sys.excepthook", lambda _, error, __: found.append((error, threading.current_thread()))
        )
        yield found


def fail(error):
    raise error


@FAILURES
@pytest.mark.qt_no_exception_capture
@pytest.mark.parametrize("work", [0, 1e9])
def test_a_derived_value_fails_alike_inline_and_on_a_thread(
    qtbot, jobs, reported, work, error, sentence, reports
):
    derived = Derived(jobs, lambda: None)
    derived.get(0, lambda: "earlier")
    for _ in range(2):
        value = derived.get(1, lambda: fail(error), work=work)
        qtbot.waitUntil(lambda: not jobs.busy)
    assert value is None and sentence in derived.why_none() and not derived.is_current
    assert isinstance(derived.error, UnexpectedError) == bool(reports)
    assert reported == [(error, threading.main_thread())] * reports
    assert derived.get(2, Held(), work=1e9) is None and derived.why_none() == "Computing…"


@FAILURES
@pytest.mark.qt_no_exception_capture
@pytest.mark.parametrize("where", ["thread", "steps", "steps that wait for a thread"])
def test_a_task_fails_alike_wherever_it_runs(qtbot, jobs, reported, where, error, sentence, reports):
    def steps():
        outcome = [error] if where == "steps" else []
        if not outcome:
            jobs.queue().submit(Job(lambda job: fail(error), outcome.append))
        while not outcome:
            yield None
        raise outcome[0]

    said, task = [], Task(jobs, jobs)
    task.failed.connect(said.append)
    if where == "thread":
        task.start("Reading…", lambda: fail(error), said.append)
    else:
        task.start_steps("Reading…", steps(), said.append)
    qtbot.waitUntil(lambda: not task.title)
    assert len(said) == 1 and sentence in said[0]
    assert reported == [(error, threading.main_thread())] * reports


def test_a_derived_value_stands_in_only_for_its_own_subject(qtbot, jobs):
    ready = []
    derived, held = Derived(jobs, lambda: ready.append(True)), Held("second")
    assert derived.get(1, lambda: "first") == derived.get(1, lambda: "again") == "first"
    assert derived.get(2, held, work=1e9) == "first" and not derived.is_current
    held.released.set()
    qtbot.waitUntil(lambda: bool(ready))
    assert derived.get(2, held, work=1e9) == "second" and derived.is_current

    assert derived.get(3, Held(), work=1e9, subject="other") is None
    assert derived.get(4, lambda: "small", subject="other") == "small"
    qtbot.waitUntil(lambda: not jobs.busy)
    assert derived.get(4, Held(), work=1e9, subject="other") == "small" and len(ready) == 1
