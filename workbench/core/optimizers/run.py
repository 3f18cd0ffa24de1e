"""An optimizer's steps, as they are recorded."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from workbench.core.arrays import Floats, Ints, frozen

Outcome = Literal["converged", "step-limit", "diverged", "no-optimum", "running", "stopped"]


class StepTerm(NamedTuple):
    """One term of a step, which is the sum of each term's factor times its vector (size,)."""

    factor: float
    vector: Floats
    name: str


class Move(NamedTuple):
    """One step, with what a view needs to explain it."""

    weights: Floats  # Where it lands.
    terms: tuple[StepTerm, ...] = ()
    batch: Ints | None = None  # The training rows it looked at, if not all.
    passes: float = 1.0  # Its cost, in passes over the data.
    seconds: float | None = None  # Its cost, if it was not computed on demand.
    carried: Floats | None = None  # The part of the step that is momentum.


class Waypoint(NamedTuple):
    step: int
    weights: Floats
    value: float
    gradient: Floats
    passes: float
    seconds: float
    leaving: Move | None = None  # The move made from here.

    @property
    def terms(self) -> tuple[StepTerm, ...]:
        """The terms of the move made from here. A method that names none shows its step whole."""
        assert self.leaving
        return self.leaving.terms or (StepTerm(1.0, self.leaving.weights - self.weights, "step"),)


@dataclass(frozen=True, eq=False)
class Run:
    """An optimizer's path. Every step up to 1,024 is kept, then 256 for each doubling, and the last."""

    path: tuple[Waypoint, ...]
    outcome: Outcome

    @property
    def last(self) -> Waypoint:
        return self.path[-1]

    def index_at(self, step: int | None) -> int:
        """Return the index of the last waypoint that is not after this step. None is the end."""
        if step is None:
            return len(self.path) - 1
        return max(0, bisect_right(self.path, step, key=lambda point: point.step) - 1)

    @cached_property
    def steps(self) -> Floats:
        return frozen(np.array([point.step for point in self.path], dtype=float))

    @cached_property
    def weights(self) -> Floats:
        return frozen(np.array([point.weights for point in self.path]))

    @cached_property
    def values(self) -> Floats:
        return frozen(np.array([point.value for point in self.path]))

    @property
    def late(self) -> tuple[Waypoint, ...]:
        """The second half of the steps, which in a thinned path is not that of the waypoints."""
        return self.path[self.index_at((self.last.step + 1) // 2) :]

    def ends_above(self, value: float) -> bool:
        return bool(np.median([point.value for point in self.late]) > value * (1 + 1e-9))

    def oscillates(self) -> bool:
        """Return whether the late steps get nowhere and do not shrink.

        J is no guide: it can be level round a cycle, and a thinned path may see one phase only.
        """
        late = self.late
        lengths = np.array([np.linalg.norm(p.leaving.weights - p.weights) for p in late if p.leaving])
        if len(lengths) < 4 or lengths.max() < 1e-9 * np.linalg.norm(self.last.weights):
            return False
        travelled = lengths.mean() * (late[-1].step - late[0].step)
        advanced = np.linalg.norm(late[-1].weights - late[0].weights)
        earlier, later = np.array_split(lengths, 2)
        return bool(advanced < 0.25 * travelled and later.mean() > 0.6 * earlier.mean())
