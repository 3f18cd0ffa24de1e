"""Keeps a result for each setup of the document, with a queue of fits for each."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from time import perf_counter, thread_time

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.core.data.dataset import Dataset
from workbench.core.errors import Diagnosis, WorkbenchError
from workbench.core.models.fitting import Fit, Unfit, check, fit_unchecked
from workbench.core.models.parts.descent import Trajectory
from workbench.core.models.parts.timeline import Timeline
from workbench.core.models.setup import Setup
from workbench.core.optimizers.run import Outcome
from workbench.live.state.document import Document
from workbench.live.state.scene import is_result_of, is_same_problem
from workbench.live.work.derived import MOMENT
from workbench.live.work.jobs import Job, JobPool, JobQueue, UnexpectedError
from workbench.live.work.turns import Turns

Result = Fit | Unfit

# A run that is out of date gets this many seconds to finish. After that, what it has so far is shown.
_PATIENCE = 0.08
# In a race most of that goes on frames and rivals, so a run also gets this much of the processor.
_OWN_SHARE = _PATIENCE / 3
# A run's first steps are far from its answer, and would make the boundary jump in a drag. They are
# shown only if they take long. Newton's method has usually finished by then.
_EARLY_STEPS, _EARLY_SECONDS = 20, 1.0
# A network's boundary keeps changing until late, so runs that were cut at different steps would flicker.
_NETWORK_PATIENCE = 0.3
_LONGEST_HEAT = 4 * _PATIENCE
_SMALL_TABLE = 10_000  # Rows. Past this, numpy leaves the GIL free for long enough to use a second core.
_STOP_WITHIN = 500  # Milliseconds. A step that is still going after that is abandoned.
_UNCHECKED = Diagnosis(
    "unchecked",
    "The checks were stopped, so this fit may have unseen faults. Any edit starts them again.",
)


@dataclass(eq=False)
class _Request:
    dataset: Dataset
    setup: Setup
    stopped: bool = False
    latest: Result | None = None
    finished: Fit | None = None  # Still to be checked.
    job: Job | None = None  # The fit or its check, while it is under way.
    asked: float = field(default_factory=perf_counter)  # When that was submitted.
    waits: bool = False  # For the next heat.
    skips_check: bool = False
    outdated: float | None = None  # When a newer request took its place.

    @property
    def has_final_fit(self) -> bool:
        return isinstance(self.latest, Fit) and self.latest.outcome != "running"


def _with_outcome(fit: Fit, outcome: Outcome) -> Fit:
    timeline = fit.need(Timeline)
    return fit.with_part(timeline, timeline.with_outcome(outcome))


def _work_in_turn(request: _Request, turns: Turns, heat: list[Fit], job: Job) -> Fit:
    with turns.taken():
        job.started = perf_counter()  # The wait is not held against it.
        heat.append(result := _work(request, job, tuple(heat)))
        return result


def _work(request: _Request, job: Job, others: tuple[Fit, ...] = ()) -> Fit:
    steps, overtaken, began = count(), False, thread_time()
    unseen_for = _NETWORK_PATIENCE if request.setup.model.abilities.settles_late else 0.0

    def watcher(so_far: Callable[[], Fit]) -> bool:
        nonlocal overtaken
        step, age = next(steps), job.age
        if (step >= _EARLY_STEPS and age >= unseen_for) or (step and age > _EARLY_SECONDS):
            job.report(so_far)
            has_had_time = age > 4 * _PATIENCE or (age > _PATIENCE and thread_time() > began + _OWN_SHARE)
            overtaken = request.outdated is not None and has_had_time
        return not (request.stopped or overtaken)

    result = fit_unchecked(request.dataset, request.setup, watcher, others)
    return _with_outcome(result, "running") if overtaken else result


class Fitter(QObject):
    changed = Signal()

    def __init__(
        self,
        document: Document,
        jobs: JobPool,
        parent: QObject | None = None,
        known: Mapping[int, Result] | None = None,
    ) -> None:
        """Results that are `known` are not fitted again, if they are up to date."""
        super().__init__(parent)
        self._document = document
        self._queues: dict[int, JobQueue] = defaultdict(lambda: jobs.queue("fit"))
        self._requests: dict[int, _Request] = {}
        self._turns, self._heat_began = Turns(_LONGEST_HEAT), 0.0
        self._table_number, self._veil = document.table_number, document.veil
        self.results: dict[int, Result] = {}  # The latest, which may be an edit or two behind.
        self.checked: dict[int, Result] = {}  # The latest with all its diagnoses. A gesture holds it still.
        self.overdue: set[int] = set()  # Those of `results` that have been out of date for over a moment.
        self.overdue_checks: set[int] = set()  # Likewise of `checked`.
        self._behind_since: dict[int, float] = {}
        self._unchecked_since: dict[int, float] = {}
        self._ticker = QTimer(self, interval=100)
        self._ticker.timeout.connect(self._tick)
        jobs.closing.connect(self._ticker.stop)
        self._stop_timer = QTimer(self, singleShot=True, interval=_STOP_WITHIN)
        self._stop_timer.timeout.connect(self._abandon_stopped)
        for setup_id, result in (known or {}).items():
            self._requests[setup_id] = _Request(result.dataset, result.setup, latest=result)
            self.results[setup_id] = self.checked[setup_id] = result
        document.edited.connect(self.refresh)
        self.refresh()

    @property
    def busy(self) -> bool:
        return any(queue.busy for queue in self._queues.values()) or bool(self._waiting)

    @property
    def _waiting(self) -> list[_Request]:
        return [request for request in self._requests.values() if request.waits]

    @property
    def is_awaited(self) -> bool:
        """Whether an edit has had no result at all yet."""
        return any(request.latest is None for request in self._requests.values())

    @property
    def progress(self) -> dict[int, float | None]:
        """By setup, of the fits and checks that stream or have taken more than a moment. None is unknown."""
        shares: dict[int, float | None] = {}
        for setup_id, request in self._requests.items():
            if isinstance(fit := request.latest, Fit) and fit.outcome == "running":
                shares[setup_id] = fit.need(Timeline).progress
            elif request.job and perf_counter() - request.asked > MOMENT:
                shares[setup_id] = request.job.progress
        return shares

    def _tick(self) -> None:
        """What is overdue stays so until it has caught up, or a slow drag would flicker."""
        self._start_heat()
        before, long_ago = (len(self.overdue), len(self.overdue_checks)), perf_counter() - MOMENT
        self.overdue |= {setup_id for setup_id, since in self._behind_since.items() if since < long_ago}
        self.overdue_checks |= {setup_id for setup_id, at in self._unchecked_since.items() if at < long_ago}
        for setup_id in self.overdue:
            if isinstance(self.results.get(setup_id), Unfit):  # The reason may no longer hold.
                del self.results[setup_id]
        if not self._unchecked_since:
            self._ticker.stop()
        if self.progress or before != (len(self.overdue), len(self.overdue_checks)):
            self.changed.emit()

    def stop(self) -> None:
        """End the runs where they are, and keep their paths."""
        for request in self._requests.values():
            request.stopped, request.skips_check = True, request.has_final_fit
        self._stop_timer.start()

    def _abandon_stopped(self) -> None:
        """An exact solver, or one slow step, does not come back to ask whether to go on."""
        for setup_id, request in list(self._requests.items()):
            latest = request.latest
            under_way = latest is None or (isinstance(latest, Fit) and latest.outcome == "running")
            if request.stopped and under_way:
                self._queues[setup_id].cancel()
                nothing = WorkbenchError(
                    "The fit was stopped before it had a result. Any edit starts it again."
                )
                self._take(request, _with_outcome(latest, "stopped") if isinstance(latest, Fit) else nothing)
            elif request.skips_check and request.job and isinstance(latest, Fit):
                self._queues[setup_id].cancel()
                self._take(request, replace(latest, diagnoses=(_UNCHECKED, *latest.diagnoses), checked=True))

    def refresh(self) -> None:
        project = self._document.project
        now = self._document.table_number, self._document.veil
        replaced = (self._table_number, self._veil) != now  # No result outlasts a change of veil.
        self._table_number, self._veil = now
        kinds = {setup.id: setup.model.kind for setup in project.setups}
        for setup_id, old in list(self._requests.items()):
            if replaced or kinds.get(setup_id) != old.setup.model.kind:  # No stand-in for another kind.
                self._queues[setup_id].cancel()
                for table in (self._requests, self.results, self.checked):
                    table.pop(setup_id, None)
                self._caught_up(setup_id, checked=True)
        for setup in project.setups:
            request = self._requests.get(setup.id)
            if request and request.dataset is project.dataset and is_same_problem(request.setup, setup):
                if request.finished:  # It has waited for a gesture, which is not slow work.
                    request.asked = perf_counter()
                self._check(request)
            else:
                self._fit(_Request(project.dataset, setup))
        self._start_heat()
        self.changed.emit()

    def _fit(self, request: _Request) -> None:
        setup_id = request.setup.id
        if earlier := self._requests.get(setup_id):
            earlier.outdated, earlier.job = request.asked, None
        self._requests[setup_id] = request
        self._unchecked_since.setdefault(setup_id, request.asked)
        shown = self.results.get(setup_id)
        if shown and is_result_of(shown, request.dataset, request.setup):  # As after a quick undo.
            self._caught_up(setup_id, checked=False)
        elif shown:
            self._behind_since.setdefault(setup_id, request.asked)
        if not self._ticker.isActive():
            self._ticker.start()
        if (veil := self._veil) and veil.hides(request.setup):
            self._queues[setup_id].cancel()
            request.latest = self.results[setup_id] = Unfit(request.dataset, request.setup, veil.reason)
            self.checked[setup_id] = request.latest
            self._caught_up(setup_id, checked=True)
        elif veil and veil.cuts:
            self._submit(request, lambda job: veil.cut_fit(request.dataset, request.setup), patience=2.0)
        elif (
            request.setup.offers(Trajectory)
            and len(request.dataset) <= _SMALL_TABLE
            and len(self._requests) > 1
        ):
            request.waits = True
        else:
            self._submit(request, lambda job: _work(request, job), patience=2.0)

    def _start_heat(self) -> None:
        """In a drag, runs on a small table start together: they have the same points, and share work."""
        waiting, heat = self._waiting, list[Fit]()
        may_wait = self._document.in_gesture and perf_counter() < self._heat_began + _LONGEST_HEAT
        if not waiting or (may_wait and any(self._queues[request.setup.id].busy for request in waiting)):
            return
        self._heat_began = perf_counter()
        for request in waiting:
            request.waits = False
            self._submit(request, partial(_work_in_turn, request, self._turns, heat), patience=2.0)

    def _submit(self, request: _Request, work: Callable[[Job], Fit], patience: float) -> None:
        request.job = Job(work, lambda value: self._take(request, value), patience)
        self._queues[request.setup.id].submit(request.job)

    def _caught_up(self, setup_id: int, *, checked: bool) -> None:
        self._behind_since.pop(setup_id, None)
        self.overdue.discard(setup_id)
        if checked:
            self._unchecked_since.pop(setup_id, None)
            self.overdue_checks.discard(setup_id)

    def _check(self, request: _Request) -> None:
        """The slow diagnoses wait for the end of a gesture."""
        if self._document.in_gesture:
            return
        if finished := request.finished:
            request.finished = None
            self._submit(request, lambda job: check(finished), patience=0)
        elif isinstance(request.latest, Unfit):
            self.checked[request.setup.id] = request.latest
            self._caught_up(request.setup.id, checked=True)

    def _take(self, request: _Request, value: Fit | WorkbenchError) -> None:
        setup_id = request.setup.id
        if isinstance(value, WorkbenchError):
            unexpected = isinstance(value, UnexpectedError)
            message = "This fit failed unexpectedly. Your data is unchanged." if unexpected else str(value)
            reason = Diagnosis("unfit", message, value.remedy)
            self.results[setup_id] = Unfit(request.dataset, request.setup, reason)
        else:
            self.results[setup_id] = value
            if value.checked:
                self.checked[setup_id] = value
            elif value.outcome != "running":
                request.finished = value
        request.latest, request.waits = self.results[setup_id], False
        if isinstance(value, WorkbenchError) or value.outcome != "running":
            request.job = None
        if request.outdated is None:
            self._caught_up(setup_id, checked=isinstance(value, Fit) and value.checked)
            self._check(request)
        elif is_result_of(request.latest, (wanted := self._requests[setup_id]).dataset, wanted.setup):
            self._caught_up(setup_id, checked=False)  # An undo has come back to it.
        else:
            self._behind_since[setup_id] = request.outdated
        self._start_heat()
        self.changed.emit()
