"""Long work that a view shows stage by stage, from coarse to fine."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Protocol, TypeVar

from workbench.core.errors import WorkbenchError
from workbench.live.work.derived import Derived, weakened
from workbench.live.work.jobs import JobPool, Stopped


class Refinement(Protocol):
    @property
    def is_complete(self) -> bool: ...


S = TypeVar("S", bound=Refinement)


class Gradual(Derived[S]):
    """A stage is begun only when the view asks again, so a hidden view costs nothing."""

    def __init__(self, jobs: JobPool, ready: Callable[[], None]) -> None:
        super().__init__(jobs, ready, "background")
        self._problem: object = None
        self._stages: Iterator[S] = iter(())
        self._number = 0

    @property
    def is_stopped(self) -> bool:
        return isinstance(self.error, Stopped)

    @property
    def _lags(self) -> bool:
        return super()._lags and not self._number

    def follow(
        self, problem: object, stages: Callable[[], Iterator[S]], *, subject: object, throttle: float
    ) -> S | None:
        """Return the latest stage. `stages` must be lazy. With `throttle`, only the first stage is made."""
        if subject != self._subject:
            self.forget()
        if (problem := weakened(problem)) != self._problem:
            self._problem, self._stages, self._number = problem, stages(), 0
        elif self.is_current and self._value and not (self._value.is_complete or throttle):
            self._number += 1
        self._subject = subject
        advance = partial(next, self._stages)
        return self.get(
            (self._stages, self._number),
            advance,
            work=math.inf,
            subject=subject,
            patience=0,
            throttle=throttle,
        )

    def abandon(self) -> None:
        """Forget the work, unless it is finished."""
        if not (self.is_current and self._value and self._value.is_complete):
            self.forget()

    def forget(self) -> None:
        super().forget()
        self._problem = None

    def _keep(self, key: object, outcome: S | WorkbenchError) -> None:
        so_far = self._value
        super()._keep(key, outcome)
        if self.is_stopped and self._number:
            self._value = so_far
