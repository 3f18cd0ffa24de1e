"""How much a model owes to each column."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.core.arrays import Floats
from workbench.core.models.predictor import Part


@dataclass(frozen=True, eq=False)
class Importance(Part):
    absence = "does not rank its columns"
    names: Sequence[str]
    shares: Floats  # They sum to 1, or are all 0.
    title: str  # What they are shares of.
