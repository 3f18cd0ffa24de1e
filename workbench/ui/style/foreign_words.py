"""Words in a formula that its font lacks, such as Hebrew, Arabic or Chinese. Qt shapes them into outlines."""

import unicodedata
from itertools import groupby, pairwise
from typing import Any
from xml.etree.ElementTree import Element, SubElement

from PySide6.QtGui import QFont, QFontMetricsF, QGuiApplication, QPainterPath
from ziafont.fonttypes import BBox
from ziamath.mathfont import MathFont
from ziamath.nodes.mnode import Mnode

from workbench.ui.style.font import FAMILY

_TAG = "mwords"
_SHAPED_AT = 100  # Pixels. Large, so that no rounding shows.
_SIZE = 0.88  # Of the formula's type, whose letters are smaller than the window's.
_ROWS = {"math", "mrow", "mtd", "msqrt", "menclose", "mpadded", "mphantom"}
_SCRIPTED = {"msub", "msup", "msubsup"}


class ForeignWords(Mnode, tag=_TAG):
    """A node of ziamath's, which finds it by its tag."""

    def __init__(self, element: Element, parent: Mnode, **options: Any) -> None:
        super().__init__(element, parent, **options)
        font, words = QFont(FAMILY), element.text or ""
        font.setPixelSize(_SHAPED_AT)
        font.setBold(self.style.mathvariant.bold)
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        self._outline, self._is_unseen = QPainterPath(), options.get("phantom", False)
        self._outline.addText(0, 0, font, words)
        self._scale, ink = _SIZE * self.glyphsize / _SHAPED_AT, self._outline.boundingRect()
        right = max(ink.right(), QFontMetricsF(font).horizontalAdvance(words))
        self.bbox = BBox(*(self._scale * edge for edge in (0, right, -ink.bottom(), -ink.top())))

    def draw(self, x: float, y: float, svg: Element) -> tuple[float, float]:
        letters = {"MoveToElement": "M", "LineToElement": "L", "CurveToElement": "C"}
        points: Any = map(self._outline.elementAt, range(self._outline.elementCount()))
        path = " ".join(
            f"{letters.get(one.type.name, '')}{x + self._scale * one.x:.2f} {y + self._scale * one.y:.2f}"
            for one in points
        )
        if path and not self._is_unseen:
            SubElement(svg, "path", d=path, fill=str(self.style.mathcolor or "black"))
        return x + self.bbox.xmax, y


def mark_foreign_words(mathml: Element, font: MathFont) -> bool:
    """Give such words their own node, and return whether there are any."""
    if QGuiApplication.instance() is None:  # Qt has no fonts without one.
        return False

    def is_foreign(letter: str) -> bool:
        is_reversed = unicodedata.bidirectional(letter) in ("R", "AL")
        return is_reversed or (letter.isprintable() and not letter.isspace() and not font.glyphindex(letter))

    found = [one for one in mathml.iter() if not len(one) and any(map(is_foreign, one.text or ""))]
    loose = {one for one in found if one.tag != "mtext"}
    for element in found:
        element.tag = _TAG
    for row in [one for one in mathml.iter() if one.tag in _ROWS]:
        _join_letters(row, loose)
    return bool(found)


def _join_letters(row: Element, loose: set[Element]) -> None:
    """Join the letters that LaTeX took one by one, since they are shaped and ordered as a word."""

    def letter(child: Element) -> Element:  # A subscript takes only a word's last letter as its base.
        return child[0] if child.tag in _SCRIPTED and len(child) else child

    for are_letters, run in groupby([*row], lambda child: letter(child) in loose):
        for before, child in pairwise(run if are_letters else ()):
            if before in loose:
                letter(child).text = f"{before.text}{letter(child).text}"
                row.remove(before)
