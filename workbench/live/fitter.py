"""Keeps a result for each setup of the document, with a queue of fits for each."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import count

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.core.data.dataset import Dataset
from workbench.core.errors import Diagnosis, WorkbenchError
from workbench.core.models.fitting import Fit, Unfit, check, fit_unchecked
from workbench.core.models.setup import Setup
from workbench.core.optimizers.run import Outcome
from workbench.live.document import Document
from workbench.live.jobs import Job, JobPool, JobQueue, UnexpectedError

Result = Fit | Unfit

# A run that is out of date gets this many seconds to finish. After that, what it has so far is shown.
_PATIENCE = 0.08
# A run's first steps are far from its answer, and would make the boundary jump in a drag. They are
# shown only if they take long. Newton's method has usually finished by then.
_EARLY_STEPS, _EARLY_SECONDS = 20, 1.0
_STOP_WITHIN = 500  # Milliseconds. A step that is still going after that is abandoned.


@dataclass(eq=False)
class _Request:
    dataset: Dataset
    setup: Setup
    stopped: bool = False
    latest: Result | None = None
    finished: Fit | None = None  # Still to be checked.


def _with_outcome(fit: Fit, outcome: Outcome) -> Fit:
    assert fit.run
    return replace(fit, run=replace(fit.run, outcome=outcome))


def _work(request: _Request, job: Job) -> Fit:
    steps, overtaken = count(), False

    def watcher(so_far: Callable[[], Fit]) -> bool:
        nonlocal overtaken
        step = next(steps)
        if step >= _EARLY_STEPS or (step and job.age > _EARLY_SECONDS):
            job.report(so_far)
            overtaken = job.superseded and job.age > _PATIENCE
        return not (request.stopped or overtaken)

    result = fit_unchecked(request.dataset, request.setup, watcher)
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
        self._table_number = document.table_number
        self.results: dict[int, Result] = {}  # The latest, which may be an edit or two behind.
        self.checked: dict[int, Result] = {}  # The latest with all its diagnoses. A gesture holds it still.
        self._stop_timer = QTimer(self, singleShot=True, interval=_STOP_WITHIN)
        self._stop_timer.timeout.connect(self._abandon_stopped)
        for setup_id, result in (known or {}).items():
            self._requests[setup_id] = _Request(result.dataset, result.setup, latest=result)
            self.results[setup_id] = self.checked[setup_id] = result
        document.edited.connect(self.refresh)
        self.refresh()

    @property
    def busy(self) -> bool:
        return any(queue.busy for queue in self._queues.values())

    @property
    def is_awaited(self) -> bool:
        """Whether an edit has had no result at all yet."""
        return any(request.latest is None for request in self._requests.values())

    def stop(self) -> None:
        """End the runs where they are, and keep their paths."""
        for request in self._requests.values():
            request.stopped = True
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

    def refresh(self) -> None:
        project = self._document.project
        replaced = self._table_number != self._document.table_number
        self._table_number = self._document.table_number
        for setup_id in list(self._requests):
            if replaced or all(setup.id != setup_id for setup in project.setups):
                self._queues[setup_id].cancel()
                for table in (self._requests, self.results, self.checked):
                    table.pop(setup_id, None)
        for setup in project.setups:
            request = self._requests.get(setup.id)
            if (
                request
                and request.dataset is project.dataset
                and replace(request.setup, name=setup.name) == setup
            ):
                self._check(request)
            else:
                self._fit(_Request(project.dataset, setup))
        self.changed.emit()

    def _fit(self, request: _Request) -> None:
        self._requests[request.setup.id] = request
        self._queues[request.setup.id].submit(
            Job(lambda job: _work(request, job), lambda value: self._take(request, value), patience=2.0)
        )

    def _check(self, request: _Request) -> None:
        """The slow diagnoses wait for the end of a gesture."""
        if self._document.in_gesture:
            return
        if finished := request.finished:
            request.finished = None
            job = Job(lambda job: check(finished), lambda value: self._take(request, value), patience=0)
            self._queues[request.setup.id].submit(job)
        elif isinstance(request.latest, Unfit):
            self.checked[request.setup.id] = request.latest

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
        request.latest = self.results[setup_id]
        if request is self._requests.get(setup_id):
            self._check(request)
        self.changed.emit()
