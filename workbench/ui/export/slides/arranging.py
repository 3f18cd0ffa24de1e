"""Shares a slide between its words and its plots."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRect, QRectF

from workbench.ui.export.slides.words import Passage, PassageStack

PAGE = QRect(0, 0, 1280, 720)
TITLE, BODY, FOOT = QRectF(48, 26, 1184, 52), QRectF(48, 90, 1184, 588), QRectF(48, 686, 1184, 22)
LEAST_TYPE = 5
_GAP = 24
_ALONE, _LARGEST, _GOOD = 32, 22, 16  # Sizes of type.
_COLUMNS = (400, 470, 540, 620)  # Widths of the words beside the plots.
_BANDS = (150, 200, 250)  # Heights of the words over the plots.


class SlidePlan(NamedTuple):
    words: list[PassageStack]
    plots: list[QRect]


def slide_plan(passages: Sequence[Passage], plots: int) -> SlidePlan:
    """Put the words beside one plot and over several, and give them no more room than they need."""
    if not plots:
        return SlidePlan([PassageStack.filling(passages, BODY, _ALONE, LEAST_TYPE)], [])
    if not passages:
        return SlidePlan([], _row(BODY, plots) if plots < 3 else _grid(BODY, plots))
    if plots > 1 and not any(one.text.images for one in passages) and (plan := _over(passages, plots)):
        return plan
    for width in _COLUMNS:
        box = QRectF(BODY.left(), BODY.top(), width, BODY.height())
        stack = PassageStack.filling(passages, box, _LARGEST, LEAST_TYPE)
        if stack.size >= _GOOD + (3 if plots == 1 else 0):
            break
    return SlidePlan([stack], _grid(BODY.adjusted(width + _GAP, 0, 0, 0), plots))


def _over(passages: Sequence[Passage], plots: int) -> SlidePlan | None:
    """Return a plan with the words in a band of one or two columns, or None if they would be too small."""
    ways = [[passages], *([passages[:cut], passages[cut:]] for cut in range(1, len(passages)))]
    for height in _BANDS:
        for size in range(_LARGEST - 2, _GOOD - 1 if height == _BANDS[-1] else _GOOD + 1, -1):
            for way in ways:
                boxes = _row(QRectF(BODY.left(), BODY.top(), BODY.width(), height), len(way), _GAP)
                stacks = [PassageStack(part, size, QRectF(box)) for part, box in zip(way, boxes, strict=True)]
                if all(stack.fits for stack in stacks):
                    taken = max(stack.height for stack in stacks) + _GAP / 2
                    return SlidePlan(stacks, _row(BODY.adjusted(0, taken, 0, 0), plots))
    return None


def _row(room: QRectF, amount: int, gap: float = 0) -> list[QRect]:
    width = (room.width() + gap) / amount
    return [
        QRectF(room.left() + at * width, room.top(), width - gap, room.height()).toRect()
        for at in range(amount)
    ]


def _grid(room: QRectF, amount: int) -> list[QRect]:
    """Return the first plot's place, and those of any others in a row under it."""
    if amount == 1:
        return [room.toRect()]
    half = room.height() / 2
    return [room.adjusted(0, 0, 0, -half).toRect(), *_row(room.adjusted(0, half, 0, 0), amount - 1)]
