"""How one named group of a plot's marks behaves among the others."""

from typing import Literal, NamedTuple


class Stratum(NamedTuple):
    """The data plot has its regions at depth 0, points at 40, boundary at 60 and notes at 90."""

    depth: float = 0  # Higher is painted later.
    # It fades while the results of these setups are out of date.
    fades_with: Literal["chosen", "others", "any"] | None = "chosen"
    avoided: bool = False  # Text keeps off its lines and dots.
