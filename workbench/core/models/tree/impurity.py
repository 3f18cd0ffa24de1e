"""The measures of impurity, and what every possible split of some nodes would gain by them.

A node's cost is its number of rows times its impurity. A split's gain is its node's cost less its children's.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from workbench.core.arrays import Floats, Ints

Codes = NDArray[np.int8]  # Each row's place among the fitted classes.


class Frontier:
    """The rows of several nodes, laid end to end. A split after a place sends it and those before it left."""

    def __init__(self, counts: Ints) -> None:
        self.counts = counts  # (nodes, classes)
        self.sizes: Ints = counts.sum(axis=1)
        self.starts: Ints = self.sizes.cumsum() - self.sizes
        self.node_at: Ints = np.arange(len(counts)).repeat(self.sizes)
        self.left_sizes: Ints = np.arange(1, len(self.node_at) + 1) - self.spread(self.starts)
        self.right_sizes: Ints = self.spread(self.sizes) - self.left_sizes

    def spread(self, by_node: NDArray[np.generic]) -> NDArray:  # type: ignore[type-arg]
        """Return each node's value at each of its places."""
        return by_node.repeat(self.sizes)

    @cached_property
    def gini_factors(self) -> Floats:
        return np.asarray(self.spread(self.sizes) / (self.left_sizes * np.maximum(self.right_sizes, 1)))

    def left_counts(self, codes: Codes) -> Iterator[tuple[Ints, Ints]]:
        """Yield for each class its rows left of each split (columns, places), and in that split's node."""
        for code, totals in enumerate(self.counts.T):
            running = (codes == code).cumsum(axis=1)
            running -= self.spread(totals.cumsum() - totals)
            yield running, self.spread(totals)


class Criterion:
    title: str
    latex: str  # The impurity of a node with the class shares pₖ.
    script: str  # The same in Python, for shares `p` along the last axis.
    class_weights: Floats | None = None

    def impurity(self, shares: Floats) -> Floats:
        """Return the impurity of each node from its class shares (nodes, classes)."""
        raise NotImplementedError

    def gains(self, codes: Codes, frontier: Frontier) -> Floats:
        """Return the gains (columns, places), given the classes of the rows in each column's order."""
        raise NotImplementedError

    def mixed_weight(self, by_class: Iterable[Floats]) -> Floats:
        """Return the cost of some sets of rows, given each class's weight in them in turn."""
        raise NotImplementedError

    def weighed(self, counts: Ints) -> Floats | Ints:
        """Return the weight of each class's rows (nodes, classes), or without weights their number."""
        return counts if self.class_weights is None else counts * self.class_weights

    def impurities(self, counts: Ints) -> Floats:
        weighed = self.weighed(counts)
        return self.impurity(weighed / weighed.sum(axis=1, keepdims=True))

    def costs(self, counts: Ints) -> Floats:
        return np.asarray(self.weighed(counts).sum(axis=1) * self.impurities(counts))


class Gini(Criterion):
    title = "Gini"
    latex = r"\sum_k p_k (1 - p_k)"
    script = "(p * (1 - p)).sum(axis=-1)"

    def impurity(self, shares: Floats) -> Floats:
        return np.asarray((shares * (1 - shares)).sum(axis=1))

    def gains(self, codes: Codes, frontier: Frontier) -> Floats:
        """The gain is n/(n_left·n_right) times the squared surplus of each class on the left, summed."""
        gains, shares = np.zeros(codes.shape), frontier.counts / frontier.sizes[:, None]
        for (left, _), share in zip(frontier.left_counts(codes), shares.T, strict=True):
            surplus = left - frontier.left_sizes * frontier.spread(share)
            surplus *= surplus
            if len(shares.T) == 2:  # One class's surplus is the other's shortfall.
                return np.asarray(surplus * (2 * frontier.gini_factors))
            gains += surplus
        return gains * frontier.gini_factors

    def mixed_weight(self, by_class: Iterable[Floats]) -> Floats:
        total = pairs = np.zeros(1)
        for weight in by_class:
            pairs, total = pairs + total * weight, total + weight
        return 2 * pairs / np.where(total > 0, total, 1)


class Entropy(Criterion):
    title = "Entropy"
    latex = r"-\sum_k p_k \log_2 p_k"
    script = "-(p * np.log2(np.where(p > 0, p, 1))).sum(axis=-1)"

    def impurity(self, shares: Floats) -> Floats:
        return np.asarray(-_x_log_x(shares).sum(axis=1) + 0.0)

    def gains(self, codes: Codes, frontier: Frontier) -> Floats:
        """A node's cost is n·log n less the sum of c·log c over its classes' counts c."""
        table = _x_log_x(np.arange(frontier.sizes.max() + 1.0))
        gains = np.empty(codes.shape)
        gains[:] = frontier.spread(self.costs(frontier.counts))
        gains -= table[frontier.left_sizes] + table[frontier.right_sizes]
        for left, total in frontier.left_counts(codes):
            gains += table[left]
            gains += table[total - left]
        return gains

    def mixed_weight(self, by_class: Iterable[Floats]) -> Floats:
        total = terms = np.zeros(1)
        for weight in by_class:
            terms, total = terms + _x_log_x(weight), total + weight
        return _x_log_x(total) - terms


class ErrorRate(Criterion):
    title = "Error rate"
    latex = r"1 - \max_k p_k"
    script = "1 - p.max(axis=-1)"

    def impurity(self, shares: Floats) -> Floats:
        return np.asarray(1 - shares.max(axis=1))

    def gains(self, codes: Codes, frontier: Frontier) -> Floats:
        most_left, most_right = np.zeros((2, *codes.shape))
        for left, total in frontier.left_counts(codes):
            np.maximum(most_left, left, out=most_left)
            np.maximum(most_right, total - left, out=most_right)
        return np.asarray(most_left + most_right - frontier.spread(frontier.counts.max(axis=1)))

    def mixed_weight(self, by_class: Iterable[Floats]) -> Floats:
        total = most = np.zeros(1)
        for weight in by_class:
            most, total = np.maximum(most, weight), total + weight
        return total - most


class WeightedCriterion(Criterion):
    """Another criterion, for which each row counts by the weight of its class."""

    class_weights: Floats

    def __init__(self, plain: Criterion, class_weights: Floats) -> None:
        self._plain, self.class_weights = plain, class_weights
        self.title, self.latex, self.script = plain.title, plain.latex, plain.script

    def impurity(self, shares: Floats) -> Floats:
        return self._plain.impurity(shares)

    def gains(self, codes: Codes, frontier: Frontier) -> Floats:
        def side(is_left: bool) -> Iterator[Floats]:
            for (left, total), weight in zip(frontier.left_counts(codes), self.class_weights, strict=True):
                yield (left if is_left else total - left) * weight

        children = self._plain.mixed_weight(side(True)) + self._plain.mixed_weight(side(False))
        return np.asarray(frontier.spread(self.costs(frontier.counts)) - children)


def _x_log_x(values: Floats) -> Floats:
    return values * np.log2(np.where(values > 0, values, 1))


CRITERIA: dict[str, Criterion] = {"gini": Gini(), "entropy": Entropy(), "error": ErrorRate()}
