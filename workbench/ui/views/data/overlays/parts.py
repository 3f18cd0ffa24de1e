"""For the probe: each support vector's part in a score."""

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.models.displays import Parts
from workbench.core.models.fitting import Fit
from workbench.core.wording import number
from workbench.live.state.scene import Scene
from workbench.ui.canvas.frame import Frame
from workbench.ui.canvas.marks import Lines, Mark
from workbench.ui.canvas.sheet import Line
from workbench.ui.views.base.point_marks import class_marker

_MOST_LINES, _LISTED = 100, 4
_FAINTEST = 0.02  # Of the largest part.
_WIDTHS = 8


def part_marks(
    scene: Scene, fit: Fit, point: Floats, rows: Ints, parts: Parts, frame: Frame, notes: list[str]
) -> tuple[list[Mark], Floats]:
    """Return lines as wide as the parts are large, and where the listed rows are."""
    amounts, theme = parts.weights * parts.likeness, frame.theme
    amounts = amounts[abs(amounts) > _FAINTEST * abs(amounts).max(initial=0)][:_MOST_LINES]
    if not len(amounts):
        return [], point[None]
    if len(amounts) < len(rows):
        notes.append(f"Lines to the {len(amounts)} largest of {len(rows):,} parts in the score")
    places = scene.axes.positions(fit.dataset, rows[: len(amounts)])
    # A part has the colour of the class that it speaks for.
    if parts.code is None:
        against, towards = (theme.class_colour(code) for code in fit.classifier.classes)
    else:
        against, towards = theme.muted, theme.class_colour(parts.code)
    grades = np.sign(amounts) * np.ceil(_WIDTHS * abs(amounts / amounts[0]))
    marks: list[Mark] = [
        Lines(
            [np.array([point, place]) for place in places[grades == grade]],
            towards if grade > 0 else against,
            0.3 + 3 * abs(grade) / _WIDTHS,
        )
        for grade in sorted(set(grades.tolist()), key=abs)
    ]
    return marks, places[:_LISTED]


def part_lines(fit: Fit, rows: Ints, parts: Parts, frame: Frame) -> list[Line]:
    """Return the card's lines for the parts, which add up to the score."""
    amounts, labels = parts.weights * parts.likeness, fit.dataset.labels
    title = "parts of f" if parts.code is None else f"parts of f for {labels.classes[parts.code]}"
    lines = [Line([title, "α·z × k"], muted=True, ruled=True)]
    for row, weight, likeness in zip(rows[:_LISTED], parts.weights, parts.likeness, strict=False):
        marker = None if labels.multilabel else class_marker(int(labels.codes[row]), 9, frame.theme)
        product = f"{number(weight, 3)} × {number(likeness, 3)} = {number(weight * likeness, 3)}"
        lines.append(Line([f"row {row + 1:,}", product], marker))
    if len(rows) > _LISTED:
        lines.append(Line([f"{len(rows) - _LISTED:,} more", number(amounts[_LISTED:].sum(), 3)]))
    return [*lines, Line(["bias b", number(parts.bias, 3)])]
