"""Recall, specificity, precision and F1: how one class is told from the rest."""

import math
from typing import Literal, NamedTuple

import numpy as np

from workbench.core.arrays import Bools

Rate = Literal["recall", "specificity", "precision", "f1"]
RATES: dict[Rate, str] = {
    "recall": "recall (sensitivity)",
    "specificity": "specificity",
    "precision": "precision",
    "f1": "F1",
}


class ClassCounts(NamedTuple):
    """The rows of a class and the others, by whether they were predicted to be in it."""

    true_positives: int
    false_negatives: int
    false_positives: int
    true_negatives: int

    @classmethod
    def of(cls, member: Bools, said: Bools) -> "ClassCounts":
        """Count the rows, given which are in the class and which are predicted to be."""
        found, rows, called = (int(np.count_nonzero(flags)) for flags in (member & said, member, said))
        return cls(found, rows - found, called - found, len(member) - rows - called + found)

    @property
    def rows(self) -> int:
        """The number of rows that are truly in the class."""
        return self.true_positives + self.false_negatives

    def fraction(self, rate: Rate) -> tuple[int, int]:
        """Return the rate's numerator and denominator."""
        found, missed, alarms, cleared = self
        match rate:
            case "recall":
                return found, found + missed
            case "specificity":
                return cleared, cleared + alarms
            case "precision":
                return found, found + alarms
            case "f1":
                return 2 * found, 2 * found + missed + alarms

    def rate(self, rate: Rate) -> float | None:
        """Return the rate, or None if it is 0/0."""
        part, whole = self.fraction(rate)
        return part / whole if whole else None

    def standard_error(self, rate: Rate) -> float:
        """Return the binomial standard error of a rate, or 0 if there is no rate."""
        part, whole = self.fraction(rate)
        if rate == "f1":  # It is 2J/(1 + J) for the share J of true positives among all but true negatives.
            part, whole = part // 2, whole - part // 2
        if not whole:
            return 0.0
        share = part / whole
        return math.sqrt(share * (1 - share) / whole) * (2 / (1 + share) ** 2 if rate == "f1" else 1)
