"""Where a tree's nodes stand: as boxes from the root down, or as an outline with a line for each."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Self

import numpy as np

from workbench.core.arrays import Ints
from workbench.core.models.tree.tree import Tree

Contour = list[tuple[float, float]]  # The left and right ends of a branch at each depth, from its own middle.


def box_centres(tree: Tree, widths: Sequence[float], gap: float) -> tuple[list[float], float]:
    """Return the middle of each node's box and the width of the whole, with branches packed closely."""
    contours: dict[int, Contour] = {}
    shifts = [0.0] * tree.size
    for node in reversed(range(tree.size)):  # Children come before their parents.
        contours[node] = [(-widths[node] / 2, widths[node] / 2)]
        if children := tree.children(node):
            yes, no = (contours.pop(child) for child in children)
            half = (max(left[1] - right[0] for left, right in zip(yes, no, strict=False)) + gap) / 2
            shifts[children[0]], shifts[children[1]] = -half, half
            contours[node] += [
                (left[0] - half if left else right[0] + half, right[1] + half if right else left[1] - half)
                for left, right in zip_longest(yes, no)
            ]
    leftmost = min(left for left, _ in contours[0])
    centres = [-leftmost]
    for index, parent in enumerate(tree.splits.nodes[: tree.steps].tolist()):
        centres += [centres[parent] + shifts[2 * index + side] for side in (1, 2)]
    return centres, max(right for _, right in contours[0]) - leftmost


@dataclass(frozen=True, eq=False)
class Outline:
    """A tree's nodes in reading order: each before its children, and yes before no."""

    nodes: Ints  # By line.
    depths: Ints  # By node.

    @classmethod
    def of(cls, tree: Tree) -> Self:
        parents = tree.splits.nodes[: tree.steps].tolist()
        sizes, lines = [1] * tree.size, [0]
        for index in reversed(range(tree.steps)):
            sizes[parents[index]] += sizes[2 * index + 1] + sizes[2 * index + 2]
        for index, parent in enumerate(parents):
            lines += [lines[parent] + 1, lines[parent] + 1 + sizes[2 * index + 1]]
        return cls(np.argsort(lines), tree.depths)

    def up_to(self, size: int) -> "Outline":
        """Return the outline of the same tree when it had only so many nodes."""
        return Outline(self.nodes[self.nodes < size], self.depths[:size])

    def line_of(self, node: int) -> int:
        return int((self.nodes == node).argmax())
