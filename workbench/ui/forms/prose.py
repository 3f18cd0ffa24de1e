"""Plain words and formulas, laid out by Qt. Nothing else is markup, so it can load and run nothing."""

import math
import re
import unicodedata
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QPainter,
    QPaintEvent,
    QTextCharFormat,
    QTextLayout,
    QTextOption,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from workbench.core.interrupt import checkpoint
from workbench.core.project.lesson import pieces
from workbench.live.work.derived import Derived
from workbench.live.workspace import Workspace
from workbench.ui.controls.keys import with_local_keys
from workbench.ui.style.theme import current_theme
from workbench.ui.style.typeset import SIZE, Formula, typeset_or_none

ProsePiece = str | Formula
# These three are shares of the font's height.
_LEADING = 0.22
_BLANK_LINE = 0.5
_FORMULA_SIZE = 0.98  # Which makes its letters match the words'.
# An unseen character, widened to hold a formula's place. It wraps as a letter does, and has no direction.
_HOLDER = "*"
_UNSET = "…"  # It stands for a formula that is still being set.


@dataclass
class Paragraph:
    parts: list[ProsePiece]
    displayed: bool = False
    right_to_left: bool = False


def _paragraphs(text: str, lead: str) -> list[Paragraph]:
    found = [Paragraph([])]
    for piece, signs in pieces(re.sub(r"\r\n?", "\n", text).strip()):
        checkpoint()
        formula = typeset_or_none(piece, displayed=signs == 2) if signs else None
        if formula and signs == 2:
            if not _has_ink(found[-1]):
                found.pop()
            found.append(Paragraph([formula], displayed=True))
            continue
        words = "" if formula else "$" * signs + piece + "$" * signs
        if found[-1].displayed:  # Its full stop stays with it, and it ends its own line.
            stop, words = re.split(r"\A([.,;:!?。，]*)[ \t]*\n?", words)[1:]
            found[-1].parts.append(stop)
            found.append(Paragraph([]))
        first, *others = re.split(r" ?\n ?", re.sub(r"\n{3,}", "\n\n", re.sub(r"[ \t]+", " ", words)))
        found[-1].parts.append(formula or first)
        found += (Paragraph([line]) for line in others)
    if not _has_ink(found[-1]):
        found.pop()
    for paragraph in found:
        letters = "".join(part for part in paragraph.parts if isinstance(part, str))
        strong = (kind for kind in map(unicodedata.bidirectional, letters) if kind in ("L", "R", "AL"))
        paragraph.right_to_left = next(strong, "L") != "L"
    if found and lead:
        found[0].parts.insert(0, lead)
    return found


def _has_ink(paragraph: Paragraph) -> bool:
    return any(isinstance(part, Formula) or part.strip() for part in paragraph.parts)


class ProseLayout:
    """Paragraphs at one width. Qt breaks and orders the lines, and each is as tall as its formulas need."""

    def __init__(self, paragraphs: list[Paragraph], font: QFont, width: int) -> None:
        self._font, self._metrics, self._width = font, QFontMetricsF(font), max(width, 20)
        self.size = _FORMULA_SIZE * self._metrics.height()
        self.layouts: list[QTextLayout] = []
        self.formulas: list[tuple[Formula, QRectF]] = []
        self.height = 0.0
        for paragraph in paragraphs:
            if _has_ink(paragraph):
                self._add(paragraph)
            else:
                self.height += _BLANK_LINE * self._metrics.height()

    def _scale(self, formula: Formula) -> float:
        """Return the factor that fits a formula into the page's width, since it cannot be broken."""
        return min(self.size / SIZE, (self._width - self._metrics.averageCharWidth()) / formula.width)

    def _holder(self, formula: Formula, index: int) -> QTextLayout.FormatRange:
        style, span = QTextCharFormat(), QTextLayout.FormatRange()
        style.setForeground(QColor(Qt.GlobalColor.transparent))
        style.setFontKerning(False)
        style.setFontLetterSpacingType(QFont.SpacingType.AbsoluteSpacing)
        style.setFontLetterSpacing(
            formula.width * self._scale(formula) - self._metrics.horizontalAdvance(_HOLDER)
        )
        span.start, span.length, span.format = index, 1, style
        return span

    def _add(self, paragraph: Paragraph) -> None:
        text, held = "", {}
        for part in paragraph.parts:
            if isinstance(part, Formula):
                held[len(text.encode("utf-16-le")) // 2] = part  # As Qt counts.
            text += _HOLDER if isinstance(part, Formula) else re.sub("[\ud800-\udfff]", "\ufffd", part)
        side, direction = (
            (Qt.AlignmentFlag.AlignRight, Qt.LayoutDirection.RightToLeft)
            if paragraph.right_to_left
            else (Qt.AlignmentFlag.AlignLeft, Qt.LayoutDirection.LeftToRight)
        )
        option = QTextOption(Qt.AlignmentFlag.AlignHCenter if paragraph.displayed else side)
        option.setTextDirection(direction)
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout = QTextLayout(text, self._font)
        layout.setTextOption(option)
        layout.setCacheEnabled(True)
        layout.setFormats([self._holder(formula, index) for index, formula in held.items()])
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(self._width)
        layout.endLayout()
        gap = _LEADING * self._metrics.height() / 2
        for line in map(layout.lineAt, range(layout.lineCount())):
            in_line = {i: f for i, f in held.items() if 0 <= i - line.textStart() < line.textLength()}
            clear = 2 * gap if paragraph.displayed else 0
            above = [(f.height - f.descent) * self._scale(f) + clear for f in in_line.values()]
            below = [f.descent * self._scale(f) + clear for f in in_line.values()]
            baseline = math.ceil(self.height + max([line.ascent() + gap, *above]))
            self.height = math.floor(baseline + max([line.descent() + gap, *(one + 1 for one in below)]))
            line.setPosition(QPointF(0, baseline - line.ascent()))
            for index, formula in in_line.items():
                left, scale = line.glyphRuns(index, 1)[0].positions()[0].x(), self._scale(formula)
                top = baseline - (formula.height - formula.descent) * scale
                self.formulas.append(
                    (formula, QRectF(left, top, formula.width * scale, formula.height * scale))
                )
        self.layouts.append(layout)

    def paint(self, painter: QPainter, colour: str) -> None:
        painter.setPen(QColor(colour))
        for layout in self.layouts:
            layout.draw(painter, QPointF())
        for formula, place in self.formulas:
            formula.paint(painter, place, colour, self.size)


def rough_height(text: str, font: QFont, width: int) -> int:
    """Estimate a text's height without setting its formulas. Each of their commands counts as a letter."""
    plain = re.sub(r"[${}^_]", "", re.sub(r"\\[a-zA-Z]+ ?", "x", text))
    return math.ceil(ProseLayout([Paragraph([line]) for line in plain.splitlines()], font, width).height)


class Prose(QWidget):
    def __init__(self, workspace: Workspace, *, accented: bool = False, lead: str = "") -> None:
        # `lead` comes before any text, and has no say in its direction.
        super().__init__()
        self._set: Derived[list[Paragraph]] = workspace.derived()
        self._accented, self._lead = accented, lead
        self._paragraphs: list[Paragraph] = []
        self._text = ""
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Minimum)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    @property
    def parts(self) -> list[ProsePiece]:
        return [part for paragraph in self._paragraphs for part in paragraph.parts]

    def show_text(self, text: str, *, draft_of: object = None) -> None:
        """Show a text with formulas.

        Until its formulas are set, the words stand alone, or else an earlier draft of the same thing.
        """
        text = with_local_keys(text)
        found = self._set.get(
            text,
            lambda: _paragraphs(text, self._lead),
            work=np.inf if "$" in text else 0,
            subject=text if draft_of is None else draft_of,
        )
        if found is None and text != self._text:
            words = (_UNSET if signs else piece for piece, signs in pieces(text))
            found = _paragraphs("".join(words).replace("$", r"\$"), self._lead)
        if found is not None and found is not self._paragraphs:
            self._paragraphs, self._text = found, text
            self.setAccessibleName(text and self._lead + text)
            self.updateGeometry()
            self.update()

    def page(self, width: int) -> ProseLayout:
        return ProseLayout(self._paragraphs, self.font(), width)

    def heightForWidth(self, width: int) -> int:
        return math.ceil(self.page(width).height)

    def sizeHint(self) -> QSize:
        return QSize(0, 0)  # A layout would take any more as the least height, at every width.

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = current_theme()
        with QPainter(self) as painter:
            self.page(self.width()).paint(painter, theme.accent if self._accented else theme.text)
