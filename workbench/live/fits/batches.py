"""Short runs start together and take turns. Side by side they would trade the GIL at every numpy call."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from threading import Event, Lock
from time import perf_counter

from workbench.core.models.fitting import Fit
from workbench.core.models.parts.descent import Trajectory
from workbench.live.fits import fit_request
from workbench.live.fits.fit_request import FitRequest
from workbench.live.work.jobs import Job

_LONGEST_BATCH = 0.32  # Seconds. Nobody waits out a batch or a turn that proves longer.
_SMALL_TABLE = 10_000  # Rows. Past this, numpy leaves the GIL free for long enough to use a second core.


class Turns:
    def __init__(self, longest_wait: float) -> None:
        self._longest_wait, self._lock = longest_wait, Lock()
        self._last: Event | None = None  # It is set when the last in the line has finished.

    @contextmanager
    def taken(self) -> Iterator[None]:
        """Wait for those who came first. Nobody waits out a turn that proves long."""
        with self._lock:
            before, self._last = self._last, (done := Event())
        try:
            if before:
                before.wait(self._longest_wait)
            yield
        finally:
            done.set()


class Batches:
    """Runs on the same points start as one batch, so that they can share work."""

    def __init__(self) -> None:
        self.waiting: dict[int, FitRequest] = {}  # By setup id.
        self._began, self._turns = 0.0, Turns(_LONGEST_BATCH)

    def enter(self, request: FitRequest) -> bool:
        """Keep the request for the next batch if it is a short run, and return whether it is."""
        if is_short := request.setup.offers(Trajectory) and len(request.dataset) <= _SMALL_TABLE:
            self.waiting[request.setup.id] = request
        return is_short

    def start(self, *, may_wait: bool) -> Iterator[tuple[FitRequest, Callable[[Job], Fit]]]:
        """Yield each waiting request with its work, unless the last batch should be given more time."""
        if not self.waiting or (may_wait and perf_counter() < self._began + _LONGEST_BATCH):
            return
        batch, self.waiting, self._began, finished = self.waiting, {}, perf_counter(), list[Fit]()
        for request in batch.values():
            yield request, partial(self._run_in_turn, request, finished)

    def _run_in_turn(self, request: FitRequest, finished: list[Fit], job: Job) -> Fit:
        """Fit on a worker thread, once the run that came before has ended."""
        with self._turns.taken():
            job.started = perf_counter()  # The wait is not held against it.
            finished.append(fit := fit_request.run(request, job, tuple(finished)))
            return fit
