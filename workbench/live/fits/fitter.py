"""Keeps a result for each setup of the document, with a queue of fits for each."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from time import perf_counter

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.core.errors import Diagnosis, WorkbenchError
from workbench.core.models.fitting import Fit, Unfit, check, warm_fit
from workbench.core.models.parts.timeline import Timeline
from workbench.core.models.setup import Setup
from workbench.helper.job import Job
from workbench.live.fits import running
from workbench.live.fits.fit_request import FitRequest, Result
from workbench.live.state.document import Document
from workbench.live.state.scene import is_result_of, is_same_problem
from workbench.live.work import staleness
from workbench.live.work.jobs import JobPool, JobQueue, UnexpectedError
from workbench.live.work.staleness import Staleness

_FEW_ROWS = 100  # An edit that adds no more leaves a run about as long as it was.
_STOP_WITHIN = 500  # Milliseconds. A step that is still going after that is abandoned.


class Fitter(QObject):
    changed = Signal()

    def __init__(
        self,
        document: Document,
        jobs: JobPool,
        parent: QObject | None = None,
        known: Mapping[int, Result] | None = None,
    ) -> None:
        """Start fitting. Results that are `known` are not fitted again, if they are up to date."""
        super().__init__(parent)
        self._document = document
        self._queues: dict[int, JobQueue] = defaultdict(lambda: jobs.queue("fit"))
        self._requests: dict[int, FitRequest] = {}
        self._helper = jobs.helper
        self._table_number, self._veil = document.table_number, document.veil
        self.results: dict[int, Result] = {}  # The latest, which may be an edit or two behind.
        self.checked: dict[int, Result] = {}  # The latest with all its diagnoses. A gesture holds it still.
        self._result_ages: dict[int, Staleness] = defaultdict(lambda: Staleness(self, self._announce))
        self._check_ages: dict[int, Staleness] = defaultdict(lambda: Staleness(self, self._announce))
        self._ticker = QTimer(self, interval=100)
        self._ticker.timeout.connect(self._tick)
        jobs.closing.connect(self._ticker.stop)
        self._stop_timer = QTimer(self, singleShot=True, interval=_STOP_WITHIN)
        self._stop_timer.timeout.connect(self._abandon_stopped)
        for setup_id, result in (known or {}).items():
            self._requests[setup_id] = FitRequest(result.dataset, result.setup, latest=result)
            self.results[setup_id] = self.checked[setup_id] = result
        document.edited.connect(self.refresh)
        self.refresh()

    @property
    def busy(self) -> bool:
        return any(queue.busy for queue in self._queues.values())

    @property
    def overdue(self) -> frozenset[int]:
        """The setups whose `results` have been out of date for over a moment."""
        return frozenset([setup_id for setup_id, age in self._result_ages.items() if age.is_overdue])

    @property
    def overdue_checks(self) -> frozenset[int]:
        """The setups whose `checked` results have been out of date for over a moment."""
        return frozenset([setup_id for setup_id, age in self._check_ages.items() if age.is_overdue])

    @property
    def is_awaited(self) -> bool:
        """True if an edit has had no result at all yet. Runs that share the helper are not worth a wait."""
        requests = self._requests.values()
        is_shared = self._helper.is_ready and sum(request.routing.is_long for request in requests) > 1
        return any(one.latest is None and not (is_shared and one.routing.is_long) for one in requests)

    @property
    def uses_helper(self) -> bool:
        """True if a run is made in the helper, where it goes on during a frame."""
        return self._helper.is_ready and any(one.routing.is_long for one in self._requests.values())

    @property
    def progress(self) -> dict[int, float | None]:
        """The share done of each fit or check that streams or is slow, by setup id. None is unknown."""
        shares: dict[int, float | None] = {}
        for setup_id, request in self._requests.items():
            if fit := request.running:
                shares[setup_id] = fit.need(Timeline).progress
            elif request.job and perf_counter() - request.asked > staleness.MOMENT:
                shares[setup_id] = request.job.progress
        return shares

    def _tick(self) -> None:
        if all(age.since is None for age in self._check_ages.values()):
            self._ticker.stop()
        if self.progress:
            self._announce()

    def _announce(self) -> None:
        for setup_id in self.overdue:
            if isinstance(self.results.get(setup_id), Unfit):  # The reason may no longer hold.
                del self.results[setup_id]
        self.changed.emit()

    def stop(self) -> None:
        """End the runs where they are, and keep their paths."""
        for request in self._requests.values():
            request.stop()
        self._stop_timer.start()

    def _abandon_stopped(self) -> None:
        """Give up on stopped work. An exact solver, or one slow step, never asks whether to go on."""
        for setup_id, request in list(self._requests.items()):
            if (remains := request.abandoned()) is not None:
                self._queues[setup_id].cancel()
                self._take(request, remains)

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
                self._fit(FitRequest(project.dataset, setup))
        self.changed.emit()

    def _fit(self, request: FitRequest) -> None:
        setup_id = request.setup.id
        if earlier := self._requests.get(setup_id):
            earlier.outdated, earlier.job = request.asked, None
            if (
                is_same_problem(earlier.setup, request.setup)
                and len(request.dataset) <= len(earlier.dataset) + _FEW_ROWS
            ):
                request.routing = earlier.routing
        self._requests[setup_id] = request
        self._check_ages[setup_id].fall_behind(request.asked)
        shown = self.results.get(setup_id)
        if shown and is_result_of(shown, request.dataset, request.setup):  # As after a quick undo.
            self._caught_up(setup_id, checked=False)
        elif shown:
            self._result_ages[setup_id].fall_behind(request.asked)
        if not self._ticker.isActive():
            self._ticker.start()
        if (veil := self._veil) and veil.hides(request.setup):
            self._queues[setup_id].cancel()
            request.latest = self.results[setup_id] = Unfit(request.dataset, request.setup, veil.reason)
            self.checked[setup_id] = request.latest
            self._caught_up(setup_id, checked=True)
        elif veil and veil.cuts:
            self._submit(request, lambda job: veil.cut_fit(request.dataset, request.setup))
        elif isinstance(shown, Fit) and self._starts_warm(request.setup, shown):
            self._submit(request, lambda job: warm_fit(request.dataset, shown))
        else:
            self._submit(
                request, partial(running.run, self._helper, request.dataset, request.setup, request.routing)
            )

    def _starts_warm(self, setup: Setup, shown: Fit) -> bool:
        return self._document.in_gesture and setup.model.abilities.starts_warm and shown.setup == setup

    def _submit(self, request: FitRequest, work: Callable[[Job], Fit], patience: float = 2.0) -> None:
        request.job = Job(work, partial(self._take, request), patience)
        self._queues[request.setup.id].submit(request.job)

    def _caught_up(self, setup_id: int, *, checked: bool) -> None:
        self._result_ages[setup_id].catch_up()
        if checked:
            self._check_ages[setup_id].catch_up()

    def _check(self, request: FitRequest) -> None:
        """Start the slow diagnoses of a finished fit, unless a gesture is under way."""
        if self._document.in_gesture:
            return
        if finished := request.finished:
            request.finished = None
            self._submit(request, lambda job: check(finished), patience=0)
        elif isinstance(request.latest, Unfit):
            self.checked[request.setup.id] = request.latest
            self._caught_up(request.setup.id, checked=True)

    def _take(self, request: FitRequest, value: Fit | WorkbenchError) -> None:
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
        if isinstance(value, WorkbenchError) or value.outcome != "running":
            request.job = None
        if request.outdated is None:
            self._caught_up(setup_id, checked=isinstance(value, Fit) and value.checked)
            self._check(request)
        elif is_result_of(request.latest, (wanted := self._requests[setup_id]).dataset, wanted.setup):
            self._caught_up(setup_id, checked=False)  # An undo has come back to it.
        else:
            self._result_ages[setup_id].restart(request.outdated)
        self.changed.emit()
