"""The part of a model whose prediction changes only across lines that run along the axes."""

from dataclasses import dataclass

from workbench.core.arrays import Floats, Ints
from workbench.core.models.predictor import Part


@dataclass(frozen=True, eq=False)
class Cuts(Part):
    """The values at which a prediction can change, which make exact regions. Categories need none."""

    absence = "does not cut along the axes"
    columns: Ints  # Of the dataset.
    values: Floats  # In those columns' own units.

    def along(self, column: int) -> Floats:
        return self.values.compress(self.columns == column)
