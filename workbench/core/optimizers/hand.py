"""No optimizer at all."""

from typing import ClassVar, Literal

from workbench.core.arrays import Floats
from workbench.core.models.objective import Objective
from workbench.core.optimizers.base import Moves, Optimizer
from workbench.core.settings import settings


@settings
class ByHand(Optimizer):
    title: ClassVar[str] = "By hand"
    short: ClassVar[str] = "by hand"
    about: ClassVar[str] = "The weights stay where you put them. Choose another method to go on from there."
    kind: Literal["hand"] = "hand"

    @property
    def step_limit(self) -> int:
        return 0

    def moves(self, objective: Objective, start: Floats) -> Moves:
        yield from ()
        return False
