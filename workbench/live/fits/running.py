"""How a fit runs: where, what it shows on the way, and when it gives way to a newer one."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from time import perf_counter, thread_time

from workbench.core.data.dataset import Dataset
from workbench.core.interrupt import Cancelled
from workbench.core.models.fitting import Fit, fit_unchecked
from workbench.core.models.parts.timeline import Timeline
from workbench.core.models.setup import Setup
from workbench.core.optimizers.run import Outcome
from workbench.helper.hosting import CodeHost
from workbench.helper.job import Job
from workbench.helper.process import Helper, HelperError

# A run that is out of date gets this many seconds to finish. After that, what it has so far is shown.
_PATIENCE = 0.08
# In a race most of that goes on rivals, so a run also gets this much of the processor.
_OWN_SHARE = _PATIENCE / 3
# A run's first steps are far from its answer, and would make the boundary jump in a drag. They are
# shown only if they take long. Newton's method has usually finished by then.
_EARLY_STEPS, _EARLY_SECONDS = 20, 1.0
# A network's boundary keeps changing until late, so runs that were cut at different steps would flicker.
_NETWORK_PATIENCE = 0.3

# A run goes to the helper if it is still going after these steps and the time that crossing would take.
_MANY_STEPS, _CROSSING_SECONDS = 10, 0.002
# If its first steps took longer than this, it works on large arrays. Then numpy leaves the GIL free anyway,
# and copies of the arrays would cost time and memory.
_QUICK_STEPS_SECONDS = 0.03
_MOST_CELLS = 250_000


@dataclass(eq=False)
class Routing:
    """What has been learnt about a run, which holds for the next edit too."""

    is_long: bool = False


class _HandOver(Cancelled):
    pass


def run(helper: Helper, dataset: Dataset, setup: Setup, routing: Routing, job: Job) -> Fit:
    """Fit on the job's thread or, if the run proves long, in the helper. The numbers are the same."""
    if isinstance(host := setup.host, CodeHost):
        return host.perform(job, run_here, dataset, setup)
    if helper.is_ready and setup.is_portable and dataset.values.size <= _MOST_CELLS:
        if not routing.is_long:
            with suppress(_HandOver):
                return run_here(dataset, setup, job, may_hand_over=True)
            routing.is_long = True
        with suppress(HelperError):
            return helper.perform(job, run_here, dataset, setup)
        job.started = perf_counter()
    return run_here(dataset, setup, job)


def run_here(dataset: Dataset, setup: Setup, job: Job, *, may_hand_over: bool = False) -> Fit:
    """Fit in this process, and report the steps so far."""
    steps, overtaken, began = count(), False, thread_time()
    unseen_for = _NETWORK_PATIENCE if setup.model.abilities.settles_late else 0.0

    def watcher(so_far: Callable[[], Fit]) -> bool:
        nonlocal overtaken
        step, age = next(steps), job.age
        if (
            may_hand_over
            and step >= _MANY_STEPS
            and _CROSSING_SECONDS < thread_time() - began < _QUICK_STEPS_SECONDS
        ):
            raise _HandOver
        is_worth_showing = (step >= _EARLY_STEPS and age >= unseen_for) or (step and age > _EARLY_SECONDS)
        if is_worth_showing and setup.offers(Timeline):
            job.report(so_far)
            has_had_time = age > 4 * _PATIENCE or (age > _PATIENCE and thread_time() > began + _OWN_SHARE)
            overtaken = job.superseded and has_had_time
        return not (job.stopped or overtaken)

    result = fit_unchecked(dataset, setup, watcher)
    return with_outcome(result, "running") if overtaken else result


def with_outcome(fit: Fit, outcome: Outcome) -> Fit:
    timeline = fit.need(Timeline)
    return fit.with_part(timeline, timeline.with_outcome(outcome))
