"""Keeps a result for each setup of the document, fitting on a thread for each."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Signal

from workbench.core.dataset import Dataset
from workbench.core.errors import Diagnosis, WorkbenchError
from workbench.core.fitting import Fit, Unfit, check, fit_unchecked
from workbench.core.project import Setup
from workbench.live.document import Document
from workbench.live.worker import Crew, Job, Worker

Result = Fit | Unfit

# A run that is out of date gets this many seconds to finish. After that, what it has so far is shown.
_PATIENCE = 0.08


@dataclass(eq=False)
class _Request:
    dataset: Dataset
    setup: Setup
    stopped: bool = False
    finished: Fit | None = None  # Still to be checked.


class Fitter(QObject):
    changed = Signal()

    def __init__(self, document: Document, crew: Crew, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._document, self._crew = document, crew
        self._workers: dict[int, Worker] = {}
        self._requests: dict[int, _Request] = {}
        self._table_number = document.table_number
        self.results: dict[int, Result] = {}  # The latest, which may be an edit or two behind.
        self.checked: dict[
            int, Result
        ] = {}  # The latest with all its diagnoses. It holds still in a gesture.
        document.edited.connect(self.refresh)
        self.refresh()

    @property
    def busy(self) -> bool:
        return any(worker.busy for worker in self._workers.values())

    def stop(self) -> None:
        """End the runs where they are, and keep their paths."""
        for request in self._requests.values():
            request.stopped = True

    def refresh(self) -> None:
        project = self._document.project
        replaced, self._table_number = (
            self._table_number != self._document.table_number,
            self._document.table_number,
        )
        for setup_id in list(self._requests):
            if replaced or all(setup.id != setup_id for setup in project.setups):
                self._workers[setup_id].cancel()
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
        def work(job: Job) -> Fit:
            def watcher(so_far: Callable[[], Fit]) -> bool:
                job.report(so_far)
                return not (request.stopped or (job.superseded and job.age > _PATIENCE))

            result = fit_unchecked(request.dataset, request.setup, watcher)
            if result.run and result.outcome == "stopped" and not request.stopped:
                return replace(result, run=replace(result.run, outcome="running"))
            return result

        self._requests[request.setup.id] = request
        if request.setup.id not in self._workers:
            self._workers[request.setup.id] = self._crew.hire()
        self._workers[request.setup.id].submit(
            Job(work, lambda value: self._take(request, value), patience=2.0)
        )

    def _check(self, request: _Request) -> None:
        """The slow diagnoses wait for the end of a gesture."""
        if self._document.in_gesture:
            return
        if finished := request.finished:
            request.finished = None
            job = Job(lambda job: check(finished), lambda value: self._take(request, value), patience=0)
            self._workers[request.setup.id].submit(job)
        elif isinstance(result := self.results.get(request.setup.id), Unfit):
            self.checked[request.setup.id] = result

    def _take(self, request: _Request, value: Fit | Exception) -> None:
        setup_id = request.setup.id
        if isinstance(value, Exception):
            known = isinstance(value, WorkbenchError)
            message = str(value) if known else "This fit failed unexpectedly. Your data is unchanged."
            reason = Diagnosis("unfit", message, getattr(value, "remedy", None))
            self.results[setup_id] = Unfit(request.dataset, request.setup, reason)
        else:
            self.results[setup_id] = value
            if value.checked:
                self.checked[setup_id] = value
            elif value.outcome != "running":
                request.finished = value
        if request is self._requests.get(setup_id):
            self._check(request)
        self.changed.emit()
