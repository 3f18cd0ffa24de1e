"""Formulas, from LaTeX to outlines."""

import re
import threading
from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgRenderer

SIZE = 16.0  # The type size, in pixels, at which formulas are set.
_one_at_a_time = threading.Lock()  # ziamath keeps state between calls.


@dataclass(frozen=True)
class Formula:
    svg: str
    width: float
    height: float
    descent: float  # How far it reaches below the baseline.

    def paint(self, painter: QPainter, room: QRectF, colour: str, size: float) -> None:
        """In the middle of the room, and smaller than `size` only if it must be."""
        scale = min(size / SIZE, room.width() / self.width, room.height() / self.height)
        place = QRectF(0, 0, self.width * scale, self.height * scale)
        place.moveCenter(room.center())
        QSvgRenderer(self.svg.replace("black", colour).encode()).render(painter, place)


@lru_cache(maxsize=512)
def typeset(latex: str) -> Formula:
    """The first call takes a fifth of a second, so the window makes it on a worker."""
    with _one_at_a_time:
        import ziamath

        ziamath.config.svg2 = False  # Qt cannot draw its default.
        ziamath.config.precision = 2
        made = ziamath.Latex(latex, size=SIZE, inline=True, color="black")
        _, top, width, height = map(float, made.svgxml().attrib["viewBox"].split())
        return Formula(made.svg(), width, height, height + top)


def typeset_or_none(latex: str) -> Formula | None:
    """For what users write. Definitions are refused, since they could expand without end."""
    if re.search(r"\\(def|let|(re)?new|Declare)", latex):
        return None
    try:
        return typeset(latex)
    except Exception:  # The converter has no common type for what it cannot parse.
        return None
