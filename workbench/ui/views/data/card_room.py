"""Room for the probe's card where it hides no point: made smaller, or else outside the plot."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from workbench.ui.canvas.canvas import Canvas
from workbench.ui.canvas.placement import Placement, overlaps, rects_at
from workbench.ui.canvas.sheet import Card

_SHARES = (None, 1.0, 0.85, 0.72)  # Of the plot's type, set tight. None is the roomy card.
_LEGIBLE = 3  # So many of them are tried before a card that can leave the plot does.
_SMALLEST = 11  # Pixels of type.
_ANYWHERE = np.mgrid[0:1:40j, 0:1:24j].reshape(2, -1).T


class CardRoom:
    def __init__(self, plot: Canvas) -> None:
        self._plot = plot
        self._least = 0  # While the pointer stays on the plot the card never grows back, or it would flicker.
        self._share: float | None = None
        self.outside: _Outside | None = None

    def fit(self, card: Card, *, hovering: bool, held: bool, opacity: float = 1) -> Card:
        """Return the card at a size that has room. Only one that follows the pointer may leave the plot."""
        font, frame = self._plot.type, self._plot.frame
        shares = [one for one in _SHARES if one is None or one * font.pixelSize() >= _SMALLEST]
        if not hovering:
            self.put_away()
            if not held:
                self._share = min(shares, key=lambda one: replace(card, tight=one).hides(font, frame))
            return replace(card, tight=self._share)
        for share in shares[self._least : _LEGIBLE]:
            if not (made := replace(card, tight=share)).hides(font, frame):
                return made
            self._least += 1
        self.outside = self.outside or _Outside(self._plot)
        self.outside.show_card(card := replace(card, tight=1.0, is_outside=True), opacity)
        return card

    def put_away(self) -> None:
        self._least = 0
        if self.outside:
            self.outside.hide()


class _Outside(QWidget):
    """The card over the rest of the window, as near as it can be to its plot without lying on any."""

    def __init__(self, plot: Canvas) -> None:
        super().__init__(plot.window())
        self._plot, self._opacity = plot, 1.0
        self.card: Card | None = None
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def show_card(self, card: Card, opacity: float) -> None:
        self.card, self._opacity = card, opacity
        width, height = map(int, np.ceil(card.size(self._plot.type, self._plot.frame)))
        if self.isHidden() or width > self.width() or height != self.height():  # Else it keeps still.
            self.setGeometry(self._place(width + self._plot.type.pixelSize(), height))
            self.raise_()
            self.show()
        self.update()

    def _place(self, width: int, height: int) -> QRect:
        window, home = self.window(), self._area(self._plot)
        last = np.maximum((window.width() - width, window.height() - height), 0)
        rects = rects_at(np.rint(_ANYWHERE * last), width, height)
        plots = np.array([home, *(self._area(one) for one in window.findChildren(Canvas) if one.isVisible())])
        middle = (home[:2] + home[2:]) / 2
        dislikes = np.hypot(*((rects[:, :2] + rects[:, 2:]) / 2 - middle).T) + 1e4 * overlaps(rects, plots)
        left, top = map(int, Placement(None, taken=home[None]).best(rects, dislikes)[:2])
        return QRect(left, top, width, height)

    def _area(self, plot: Canvas) -> np.ndarray:
        """Return the rectangle of a plot's data and notes, in the window's pixels."""
        frame = plot.frame
        corner, inset = plot.mapTo(self.window(), QPoint()), plot.position_of(frame.points(np.zeros(2)))
        left = corner.x() + inset.x()
        return np.array([left, corner.y(), left + frame.width, corner.y() + inset.y() + frame.height])

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.card:
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setFont(self._plot.type)
                painter.setOpacity(self._opacity)
                self.card.paint_in(painter, self._plot.frame, QRectF(self.rect()).adjusted(1, 1, -1, -1))
