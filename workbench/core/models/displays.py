"""What a classifier hands to the views: plain values, which they only lay out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from workbench.core.arrays import Floats, Ints
from workbench.core.objectives.activations import Activation
from workbench.core.wording import number

_LETTERS = 36  # In a line of the readout.


@dataclass(frozen=True, eq=False)
class Outputs:
    """A classifier's output at some places, on a scale where the labels stand from 0 to 1."""

    title: str
    curves: Floats  # (curves, places)
    codes: Ints | None  # The class of each curve, or None for a single one.
    thresholds: tuple[float, ...]
    is_probability: bool = False


class ParameterRow(NamedTuple):
    """The first row of a table holds its headings."""

    words: Sequence[str]
    numbers: Sequence[str] = ()
    code: int | None = None  # The class whose marker it carries.
    ruled: bool = False


class Parts(NamedTuple):
    """A score as bias + Σ weight × likeness, over some rows. The largest part comes first."""

    weights: Floats
    likeness: Floats
    bias: float
    code: int | None  # The class whose score it is, if there are several.


@dataclass(frozen=True, eq=False)
class Explanation:
    """How a prediction for one row comes about."""

    columns: dict[str, list[str]] = field(default_factory=dict)  # By heading, a cell for each fitted class.
    before: str = ""
    after: str = ""
    probability: str = "probability"  # What the model calls it.
    rows: Ints | None = None  # Of the dataset, that decide it.
    parts: Parts | None = None  # One for each of those rows.


@dataclass(frozen=True, eq=False)
class Layers:
    """A network's weights, on the features as the optimizer sees them."""

    hidden_weights: Floats  # (units, features)
    hidden_biases: Floats  # (units,)
    activation: Activation
    output_weights: Floats  # (outputs, units)
    output_biases: Floats  # (outputs,)

    def hidden(self, features: Floats) -> Floats:
        """The activations (units, rows), for features (features, rows) without a bias row."""
        return self.activation(self.hidden_weights @ features + self.hidden_biases[:, None])


class Neurons(NamedTuple):
    """A layer of outputs: each squashes its bias plus a weighted sum. As the optimizer sees them."""

    weights: Floats  # (outputs, inputs)
    biases: Floats
    squashing: Literal["sigmoid", "softmax", "step", "largest", "none"]


class LinearScore(NamedTuple):
    """f = intercept + coefficients · features, in the file's units. The boundary is at f = cut."""

    intercept: float
    coefficients: Floats
    cut: float

    def lines(self, names: Sequence[str]) -> list[str]:
        """Its first terms, on two lines at most."""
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
