"""What an objective is: J as a function of a flat vector of weights."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from workbench.core.arrays import Floats, Ints
from workbench.core.objectives.losses import Loss
from workbench.core.objectives.penalty import Penalty
from workbench.core.objectives.plane import Plane
from workbench.core.script import Script


class Evaluation(NamedTuple):
    weights: Floats
    value: float
    gradient: Floats  # With an L1 penalty, the shortest subgradient.


class Objective(Protocol):
    """All that the loop and the first-order methods may ask. A method that needs more says so."""

    @property
    def loss(self) -> Loss: ...

    @property
    def penalty(self) -> Penalty: ...

    @property
    def rows(self) -> int: ...

    @property
    def outputs(self) -> int: ...

    @property
    def size(self) -> int: ...

    @property
    def usual_pair(self) -> tuple[int, int]:
        """The two weights to show at first."""

    @property
    def standardized(self) -> bool: ...

    @property
    def reach(self) -> float:
        """The mean squared length of a row's features: how far a step of 1 moves a typical score."""

    def with_penalty(self, penalty: Penalty) -> "Objective": ...

    def evaluate(self, weights: Floats) -> Evaluation: ...

    def gradient(self, weights: Floats, batch: Ints | None = None) -> Floats:
        """Of the mean loss over the batch, or over all rows, plus the penalty's smooth part."""

    def stationarity(self, gradient: Floats) -> float:
        """The size of a gradient, measured so that it does not depend on the data's units."""

    def lipschitz(self, *, of_any_row: bool = False) -> float | None:
        """L, a bound on J's curvature, or on that of any one row's. None if there is no bound."""

    def valley_condition(self) -> float | None:
        """The condition number of the valley that a descent meets, if it is known."""

    def weight_norms(self, weights: Floats) -> Floats:
        """‖w‖ without the biases, for each of some weights (points, size)."""

    def pulls(self, weights: Floats) -> Floats:
        """(rows, weights): each training row's part of the gradient. They sum to that of the mean loss."""

    def scorer(self, plane: Plane, rows: slice) -> Callable[[Floats], Floats]:
        """Takes points (n, 2) of a plane to the scores (outputs, n, rows) of some training rows."""

    def on_plane(self, plane: Plane, points: Floats, *, preview: bool = False) -> Floats:
        """J at points (n, 2) of a plane."""

    def add_value(self, script: Script) -> None:
        """Defines J(W)."""

    def add_gradient(self, script: Script, *, batched: bool = False) -> None:
        """Defines gradient(W), or gradient(W, batch)."""
