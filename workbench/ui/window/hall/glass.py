"""A sheet of glass over the presented window. It takes ink, shades all but a spot, or turns black."""

from itertools import pairwise

from PySide6.QtCore import QEvent, QLineF, QObject, QPoint, QPointF, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QCursor, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen, QRegion
from PySide6.QtWidgets import QWidget

from workbench.ui.style.theme import current_theme

_INK = {"light": "#e0103a", "dark": "#ff6b8b"}
_SHADE = QColor(0, 0, 0, 150)
_PEN, _SPOT = 1 / 190, 1 / 7  # The pen's width and the spot's radius, as shares of the height.


class Glass(QWidget):
    """It is hidden while it has nothing to show, so that it costs a frame nothing."""

    woken = Signal()  # The blank screen was clicked.

    def __init__(self, over: QWidget, keeps_clear: QWidget) -> None:
        super().__init__(over)
        self.setAccessibleName("Pen and spotlight")
        self._over, self._buttons = over, keeps_clear
        self.strokes: list[list[QPointF]] = []
        self.has_pen = self.is_blank = self._is_drawing = False
        self.spot: QPoint | None = None
        # The spotlight lets the mouse through to the plots, so it gets no events of its own.
        self._follower = QTimer(self, interval=16)
        self._follower.timeout.connect(self._follow_pointer)
        over.installEventFilter(self)
        self.hide()

    def take_pen(self, on: bool) -> None:
        self.has_pen, self._is_drawing = on, False
        self._refresh()

    def light(self, on: bool) -> None:
        self.spot = self._over.mapFromGlobal(QCursor.pos()) if on else None
        if self.spot is not None and not self._over.rect().contains(self.spot):
            self.spot = self._over.rect().center()
        (self._follower.start if on else self._follower.stop)()
        self._refresh()

    def blank(self, on: bool) -> None:
        self.is_blank, self._is_drawing = on, False
        self._refresh()

    def wipe(self) -> None:
        self.strokes, self._is_drawing = [], False
        self._refresh()

    def _refresh(self) -> None:
        takes_mouse = self.has_pen or self.is_blank
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not takes_mouse)
        self.setCursor(Qt.CursorShape.BlankCursor if self.is_blank else Qt.CursorShape.CrossCursor)
        self.setGeometry(self._over.rect())
        self.setVisible(takes_mouse or bool(self.strokes) or self.spot is not None)
        self.raise_()
        if not self.is_blank:
            self._buttons.raise_()  # Else the mouse could not put the pen away.
        self.update()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.wipe()  # What the ink pointed at has moved.
        return False

    def _spot_box(self, centre: QPoint) -> QRect:
        radius = round(_SPOT * self.height())
        return QRect(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius)

    def _follow_pointer(self) -> None:
        place = self.mapFromGlobal(QCursor.pos())
        if self.spot is not None and place != self.spot and self.rect().contains(place):
            self.update((self._spot_box(self.spot) | self._spot_box(place)).adjusted(-4, -4, 4, 4))
            self.spot = place

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.is_blank:
            self.woken.emit()
        elif event.button() == Qt.MouseButton.LeftButton:
            self._is_drawing = True
            self.strokes.append([event.position()])
            self.mouseMoveEvent(event)
        elif event.button() == Qt.MouseButton.RightButton and self.strokes and not self._is_drawing:
            self.strokes.pop()
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._is_drawing:
            (stroke := self.strokes[-1]).append(event.position())
            reach = round(_PEN * self.height()) + 2
            box = QRect.span(stroke[-2].toPoint(), stroke[-1].toPoint())
            self.update(box.adjusted(-reach, -reach, reach, reach))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._is_drawing = False

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.is_blank:
                painter.fillRect(self.rect(), Qt.GlobalColor.black)
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.spot is not None:
                self._shade(painter, self._spot_box(self.spot))
            pen = QPen(QColor(_INK[current_theme().name]), max(2, _PEN * self.height()))
            pen.setCapStyle(Qt.PenCapStyle.RoundCap)
            painter.setPen(pen)
            for stroke in self.strokes:
                painter.drawPoint(stroke[0])
                # Segments are far quicker to draw than one wide line.
                painter.drawLines([QLineF(*ends) for ends in pairwise(stroke)])

    def _shade(self, painter: QPainter, spot: QRect) -> None:
        painter.setClipRegion(QRegion(self.rect()).subtracted(QRegion(spot)))
        painter.fillRect(self.rect(), _SHADE)
        painter.setClipping(False)
        corners = QPainterPath()
        corners.addRect(spot)
        corners.addEllipse(spot)
        painter.fillPath(corners, _SHADE)
