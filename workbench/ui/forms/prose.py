"""A paragraph of plain words and formulas. Nothing else is markup, so it can load and run nothing."""

import re
from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from workbench.core.project.lesson import pieces
from workbench.live.derived import Derived
from workbench.live.workspace import Workspace
from workbench.ui.style.theme import current_theme
from workbench.ui.style.typeset import SIZE, Formula, typeset_or_none

Part = str | Formula
_LEADING = 1.22
_FORMULA_SIZE = 0.98  # Of the line's height, which makes its letters match the words'.


def _words(text: str) -> list[list[Part]]:
    """What a line may not be broken within, such as a formula and its comma."""
    words: list[list[Part]] = [[]]
    for piece, is_formula in pieces(text):
        if is_formula and (formula := typeset_or_none(piece)):
            words[-1].append(formula)
            continue
        first, *others = re.split(r"[ \t\r\n]+", f"${piece}$" if is_formula else piece)
        words[-1].append(first)
        words += ([word] for word in others)
    return [word for word in words if any(word)]


class Prose(QWidget):
    def __init__(self, workspace: Workspace, *, accented: bool = False) -> None:
        super().__init__()
        self._set: Derived[list[list[Part]]] = workspace.derived()
        self._accented = accented
        self.words: list[list[Part]] = []
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Minimum)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def show_text(self, text: str) -> None:
        words = self._set.get(text, lambda: _words(text), work=np.inf if "$" in text else 0)
        if words is not None and words is not self.words:
            self.words = words
            self.setAccessibleName(text)
            self.updateGeometry()
            self.update()

    def _placed(self, room: float) -> Iterator[tuple[Part, float, int]]:
        """Each part, with where it starts and its line."""
        metrics = QFontMetricsF(self.font())
        left, line, scale = 0.0, 0, _FORMULA_SIZE * metrics.height() / SIZE
        for word in self.words:
            widths = [metrics.horizontalAdvance(p) if isinstance(p, str) else p.width * scale for p in word]
            if left and left + sum(widths) > room:
                left, line = 0.0, line + 1
            for part, width in zip(word, widths, strict=True):
                yield part, left, line
                left += width
            left += metrics.horizontalAdvance(" ")

    def heightForWidth(self, width: int) -> int:
        lines = max((line + 1.1 for *_, line in self._placed(width)), default=0)
        return round(lines * _LEADING * QFontMetricsF(self.font()).height())

    def sizeHint(self) -> QSize:
        return QSize(self.width(), self.heightForWidth(self.width()))

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics, colour = (
            QFontMetricsF(self.font()),
            current_theme().accent if self._accented else current_theme().text,
        )
        size = _FORMULA_SIZE * metrics.height()
        with QPainter(self) as painter:
            painter.setPen(QColor(colour))
            for part, left, line in self._placed(self.width()):
                baseline = round(metrics.ascent() + (line * _LEADING + 0.15) * metrics.height())
                if isinstance(part, str):
                    painter.drawText(QPointF(left, baseline), part)
                else:
                    width, height, descent = (
                        side * size / SIZE for side in (part.width, part.height, part.descent)
                    )
                    part.paint(
                        painter,
                        QRectF(left, baseline + descent - height, width, min(height, self.height())),
                        colour,
                        size,
                    )
