"""A small histogram by class, on a plot whose units are pixels."""

import numpy as np

from workbench.core.data.summary import ColumnSummary
from workbench.ui.canvas.marks import Fill, Lines, Mark, box
from workbench.ui.canvas.words import Box
from workbench.ui.style.theme import Theme

_THINNEST_BAR = 3  # Pixels.


def histogram_marks(summary: ColumnSummary, room: Box, theme: Theme) -> list[Mark]:
    """Return the share of each class's rows in each bin, so that a rare class shows as well as any.

    The label's own bars are its counts, since each of its shares would be 1.
    """
    (left, top, width, height), counts = room, summary.class_counts
    floor, (classes, bins) = top + height, counts.shape
    marks: list[Mark] = [Lines([np.array([(left, floor), (left + width, floor)])], theme.border)]
    if not counts.any():
        return marks
    is_label = summary.kind.endswith("label")
    shares = counts if is_label else counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    tops, edges = floor - height * shares / shares.max(), np.linspace(left, left + width, bins + 1)
    is_one_a_bin = is_label and np.count_nonzero(counts, axis=0).max() == 1
    bar = 0.8 * width / bins / (1 if is_one_a_bin else classes)
    for code in np.flatnonzero(counts.any(axis=1)).tolist():
        colour, filled = theme.class_colour(code), counts[code] > 0
        if is_one_a_bin or (summary.column.categorical and bar >= _THINNEST_BAR):
            starts = edges[:-1] + 0.1 * width / bins + (0 if is_one_a_bin else code * bar)
            bars = zip(starts[filled], np.minimum(tops[code, filled], floor - 1), strict=True)
            marks.append(Fill([box(start, start + bar, floor, end) for start, end in bars], colour, 0.9))
        else:
            steps = np.column_stack([edges.repeat(2), [floor, *tops[code].repeat(2), floor]])
            marks += [Fill([steps], colour, min(0.3, 1 / classes)), Lines([steps], colour, 1.1)]
    return marks
