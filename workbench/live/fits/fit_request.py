"""One request for a fit: what has come of it so far, and what Stop leaves of it."""

from dataclasses import dataclass, field, replace
from time import perf_counter

from workbench.core.data.dataset import Dataset
from workbench.core.errors import Diagnosis, WorkbenchError
from workbench.core.models.fitting import Fit, Unfit
from workbench.core.models.setup import Setup
from workbench.helper.job import Job
from workbench.live.fits.running import Routing, with_outcome

Result = Fit | Unfit

_UNCHECKED = Diagnosis(
    "unchecked", "The checks were stopped, so this fit may have unseen faults. Any edit starts them again."
)


@dataclass(eq=False)
class FitRequest:
    dataset: Dataset
    setup: Setup
    latest: Result | None = None
    finished: Fit | None = None  # Still to be checked.
    job: Job | None = None  # The fit or its check, while it is under way.
    asked: float = field(default_factory=perf_counter)  # When that was submitted.
    outdated: float | None = None  # When a newer request took its place.
    routing: Routing = field(default_factory=Routing)
    stopped: bool = False
    _skips_check: bool = False

    @property
    def running(self) -> Fit | None:
        """The latest result, if it is a run that has not ended."""
        return self.latest if isinstance(self.latest, Fit) and self.latest.outcome == "running" else None

    def stop(self) -> None:
        self.stopped, self._skips_check = True, isinstance(self.latest, Fit) and not self.running
        if self.job:
            self.job.stopped = True

    def abandoned(self) -> Fit | WorkbenchError | None:
        """Return what stands for the result of stopped work that has not come back, or None if it has."""
        if self.stopped and self.latest is None:
            return WorkbenchError("The fit was stopped before it had a result. Any edit starts it again.")
        if self.stopped and self.running:
            return with_outcome(self.running, "stopped")
        if self._skips_check and self.job and isinstance(self.latest, Fit):
            return replace(self.latest, diagnoses=(_UNCHECKED, *self.latest.diagnoses), checked=True)
        return None
