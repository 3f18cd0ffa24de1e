"""What an optimizer is: frozen settings with a generator of moves."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Any, ClassVar

from workbench.core.arrays import Floats, Ints
from workbench.core.objectives.linear import Objective
from workbench.core.objectives.losses import Loss
from workbench.core.settings import Kind, setting

MAX_STEPS = 10_000_000


@dataclass(frozen=True, eq=False, slots=True)
class Move:
    """One step, with what a view needs to explain it."""

    weights: Floats  # Where it lands.
    rate: float = 1.0
    gradient: Floats | None = None  # The one it used, if not the whole objective's.
    batch: Ints | None = None  # The training rows it looked at, if not all.
    carried: Floats | None = None  # The part of the step that is momentum.
    passes: float = 1.0  # Its cost, in passes over the data.
    seconds: float | None = None  # Its cost, if it was not computed on demand.


# The generator ends when it can do no more, and returns whether that is because it has converged.
Moves = Generator[Move, None, bool]


class Optimizer(Kind):
    short: ClassVar[str] = ""  # For a model's name, if the title is long.
    rule: ClassVar[str] = ""  # Its step, in LaTeX.
    tolerance: ClassVar[float] = 1e-7  # The loop stops at a gradient this small.

    @classmethod
    def objection(cls, loss: Loss) -> str | None:
        """Why this optimizer has no meaning on that loss, if so."""
        return None

    @property
    def step_limit(self) -> int:
        return int(getattr(self, "steps", 1))

    def moves(self, objective: Objective, start: Floats) -> Moves:
        raise NotImplementedError


def needs_curvature(name: str, loss: Loss) -> str | None:
    if loss.max_curvature is None:
        return f"{name} needs curvature, and the {loss.name} loss is straight but for a kink."
    return None


def steps_setting(default: int) -> Any:
    return setting(
        default,
        "Steps",
        "The most steps to take. The run ends sooner if it converges.",
        ge=0,
        le=MAX_STEPS,
        slider=(1, 10_000),
        log=True,
        flag="--steps",
    )


def rate_setting(default: float, slider: tuple[float, float] = (1e-3, 100), **options: Any) -> Any:
    return setting(
        default,
        "Rate η",
        "The learning rate: each step is η times the method's direction.",
        gt=0,
        slider=slider,
        log=True,
        flag="--learning-rate",
        **options,
    )


def seed_setting(**options: Any) -> Any:
    return setting(
        0, "Seed", "Fixes the order of the rows.", ge=0, le=2**32, flag="--seed", rare=True, **options
    )
