"""Work that a page needs, done away from the GUI thread."""

from collections.abc import Callable
from typing import TypeVar, cast

from workbench.helper.job import Job
from workbench.live.work.jobs import JobPool
from workbench.live.work.task import Steps

T = TypeVar("T")


def begun(jobs: JobPool, work: Callable[[], T]) -> Steps[T]:
    """Start work now, and return the steps that wait for its result."""
    outcome: list[object] = []
    jobs.queue().submit(Job(lambda job: work(), outcome.append))

    def waiting() -> Steps[T]:
        while not outcome:
            yield None
        if isinstance(outcome[0], Exception):
            raise outcome[0]
        return cast(T, outcome[0])

    return waiting()
