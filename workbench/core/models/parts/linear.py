"""The parts of a model whose scores are linear in its features."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.data.features import Transform
from workbench.core.models.predictor import Part
from workbench.core.wording import number

_LETTERS = 36  # In a line of the readout.


@dataclass(frozen=True, eq=False)
class Coefficients(Part):
    """A weight for each feature and output."""

    absence = "has no weight for each feature"
    transform: Transform
    weights: Floats  # (bias + features, outputs), as the optimizer sees them.

    @property
    def in_file_units(self) -> Floats:
        """The weights (outputs, 1 + features) of the unstandardized features, intercept first."""
        return np.vstack(self.transform.in_file_units(self.weights)).T

    @property
    def penalised(self) -> Floats:
        """The weights that a penalty sees, output by output."""
        return self.weights[int(self.transform.bias) :].T.ravel()

    def penalised_names(self, outputs: Sequence[str]) -> list[str]:
        names = self.transform.names
        return [f"{name} [{output}]" for output in outputs for name in names] if len(outputs) > 1 else names

    def converted(self, other: Transform) -> Floats | None:
        """Return the flat weights that give the same scores after another transform, if there are any."""
        is_alike = (self.transform.names, self.transform.bias) == (other.names, other.bias)
        if not is_alike or other.expansion.landmarks is not None:  # Each sample has centres of its own.
            return None
        return other.from_file_units(*self.transform.in_file_units(self.weights)).T.ravel()


@dataclass(frozen=True, eq=False)
class LinearScore(Part):
    """One score f = intercept + coefficients · features, in the file's units. The boundary is at f = cut."""

    absence = "has no single linear score"
    intercept: float
    coefficients: Floats
    cut: float
    decides: bool = True  # False if the prediction also depends on more than f, as on a posterior's spread.
    is_difference: bool = False  # True if f is the second class's score less the first's.

    def of(self, scores: Floats) -> Floats:
        """Return f for each row, from the predictor's scores (outputs, rows)."""
        return np.asarray(scores[1] - scores[0] if self.is_difference else scores[0])

    def scores_at(self, values: Floats) -> Floats:
        """Return scores (outputs, rows) that have these values of f."""
        return np.vstack([np.zeros_like(values), values]) if self.is_difference else values[None]

    def lines(self, names: Sequence[str]) -> list[str]:
        """Return the formula's first terms, on two lines at most."""
        pairs = zip(self.coefficients[:40], names, strict=False)
        terms = [f" {'−' if weight < 0 else '+'} {number(abs(weight), 3)} {name}" for weight, name in pairs]
        # The names decide where lines break, so that the breaks do not move with the digits.
        lines, room = [f"f = {number(self.intercept, 3)}"], _LETTERS - 10
        for term, name in zip(terms, names, strict=False):
            if (room := room - len(name) - 9) < 0 and term is not terms[0]:
                if len(lines) == 2:
                    return [lines[0], lines[1] + " + …"]
                lines.append("  ")
                room = _LETTERS - len(name) - 9
            lines[-1] += term
        return lines
