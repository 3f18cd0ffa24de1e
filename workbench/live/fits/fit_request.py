"""One request for a fit: how it runs, when it gives way to a newer one, and what Stop leaves of it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import count
from time import perf_counter, thread_time

from workbench.core.data.dataset import Dataset
from workbench.core.errors import Diagnosis, WorkbenchError
from workbench.core.models.fitting import Fit, Unfit, fit_unchecked
from workbench.core.models.parts.timeline import Timeline
from workbench.core.models.setup import Setup
from workbench.core.optimizers.run import Outcome
from workbench.live.work.jobs import Job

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
    stopped: bool = False
    _skips_check: bool = False

    @property
    def running(self) -> Fit | None:
        """The latest result, if it is a run that has not ended."""
        return self.latest if isinstance(self.latest, Fit) and self.latest.outcome == "running" else None

    def stop(self) -> None:
        self.stopped, self._skips_check = True, isinstance(self.latest, Fit) and not self.running

    def abandoned(self) -> Fit | WorkbenchError | None:
        """Return what stands for the result of stopped work that has not come back, or None if it has."""
        if self.stopped and self.latest is None:
            return WorkbenchError("The fit was stopped before it had a result. Any edit starts it again.")
        if self.stopped and self.running:
            return with_outcome(self.running, "stopped")
        if self._skips_check and self.job and isinstance(self.latest, Fit):
            return replace(self.latest, diagnoses=(_UNCHECKED, *self.latest.diagnoses), checked=True)
        return None


def with_outcome(fit: Fit, outcome: Outcome) -> Fit:
    timeline = fit.need(Timeline)
    return fit.with_part(timeline, timeline.with_outcome(outcome))


def run(request: FitRequest, job: Job, others: tuple[Fit, ...] = ()) -> Fit:
    """Fit on a worker thread, and report the steps so far. `others` are fits that may save work."""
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
    return with_outcome(result, "running") if overtaken else result
