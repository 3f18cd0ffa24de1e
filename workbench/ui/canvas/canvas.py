"""A pyqtgraph view with two axes, on which named layers of marks are painted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QSize, Qt, Signal, SignalInstance
from PySide6.QtGui import (
    QFont,
    QFontMetricsF,
    QHelpEvent,
    QInputDevice,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QStyleOptionGraphicsItem, QToolTip

from workbench.core.arrays import Floats
from workbench.core.project.view import Limits
from workbench.ui.canvas.axis_items import AxisItems
from workbench.ui.canvas.captions import Label, Legend, Note
from workbench.ui.canvas.frame import Frame, with_equal_aspect
from workbench.ui.canvas.ink import Ink
from workbench.ui.canvas.margin import Margin, notes_in
from workbench.ui.canvas.marks import Lines, Mark
from workbench.ui.canvas.note_line import NoteLine
from workbench.ui.canvas.ticks import Scale
from workbench.ui.controls.widgets import tip
from workbench.ui.style.theme import LIGHT, Theme

Layers = Mapping[str, Sequence[Mark]]  # Painted in order.
_FINGER = 8  # Pixels by which a finger misses what it aims at.


@dataclass(frozen=True)
class Look:
    theme: Theme = LIGHT
    scale: float = 1.0  # Of lines and markers.
    font_size: float = 12  # In pixels.
    density: float | None = None  # None is the screen's.
    vector: bool = False
    bare: bool = False  # Without axes or words, for a thumbnail.
    standalone: bool = False  # An exported plot must itself say what the window's controls say.
    notes: bool = True

    def shown(self, marks: Sequence[Mark]) -> list[Mark]:
        """Return the marks without the words that this look leaves out."""
        if self.bare:
            return [mark for mark in marks if not isinstance(mark, Label | Note | Legend)]
        return list(marks) if self.notes else [m for m in marks if not (isinstance(m, Note) and m.is_aside)]


@dataclass(frozen=True, eq=False)
class Pointer:
    pixel: Floats  # Within the plotting area.
    point: Floats
    button: Qt.MouseButton
    modifiers: Qt.KeyboardModifier
    slack: float = 0  # How much further than a mouse it reaches, in pixels.


class Canvas(pg.GraphicsView):
    pressed = Signal(object)  # These four carry a Pointer.
    moved = Signal(object)
    released = Signal(object)
    double_clicked = Signal(object)
    left = Signal()
    zoomed = Signal(object)  # These two carry the window that a wheel or a trackpad asks for.
    panned = Signal(object)
    resized = Signal()

    def __init__(self) -> None:
        self._laid_out: object = None
        self._asked: Limits | None = None  # And not yet drawn.
        super().__init__()
        self.look = Look()
        self.axis_titles = ("", "")  # Across and up.
        self.scales: tuple[Scale | None, Scale | None] = (None, None)
        self._ink, self._axes = Ink(), AxisItems()
        for item in self._axes.items:
            self.scene().addItem(item)
        self.scene().addItem(self._ink)
        self.margin = Margin(NoteLine(self))
        self.margin_height: int | None = None  # Kept for it above the data, and then at least a line.
        self.scene().addItem(self.margin)
        self.is_dragged = False  # Also by a drag that edits nothing, such as a pan.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAcceptDrops(False)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(120, 70)

    def sizeHint(self) -> QSize:
        return QSize(300, 200)

    @property
    def frame(self) -> Frame:
        return self._ink.frame

    @property
    def layers(self) -> Layers:
        return self._ink.layers

    @property
    def type(self) -> QFont:
        """The font of its words."""
        return self._ink.font

    @property
    def notes(self) -> list[str]:
        """The notes that go in the margin."""
        return notes_in(mark for marks in self.layers.values() for mark in marks)

    @property
    def painted(self) -> Layers:
        """The layers that last reached the screen."""
        return self._ink.painted

    def set_cursor(self, shape: Qt.CursorShape) -> None:
        if self.viewport().cursor().shape() != shape:
            self.viewport().setCursor(shape)

    def position_of(self, point: Floats) -> QPointF:
        """Return where a point of the plot is in the widget."""
        position: QPointF = self._ink.pos() + QPointF(*self.frame.pixels(point))
        return position

    def draw(self, layers: Layers) -> None:
        """Show these layers. They are painted again only if a mark has changed, by identity or by value."""
        layers = {name: self.look.shown(marks) if marks else [] for name, marks in layers.items()}
        # The window paints before the scene looks for changes, and then the scene forgets where a note was.
        changed = self.margin.hold(layers, self.frame, self._ink.font, round(self._ink.x()))
        self.viewport().update(changed.toAlignedRect())
        if layers != self._ink.layers:
            self._ink.layers = layers
            self._repaint_ink()

    def _repaint_ink(self) -> None:
        """Ask the widget itself to repaint. Through the scene it would wait for a turn of the event loop."""
        self.viewport().update(self._ink.sceneBoundingRect().toRect())

    def paintEvent(self, event: QPaintEvent) -> None:
        """Paint the marks alone if nothing else has changed. The scene would fetch both axes as well."""
        area = self._ink.sceneBoundingRect().toRect()
        # At a fractional density, the pixels of the edge are shared with the axes.
        is_under_notes = self.margin.sceneBoundingRect().intersects(area)
        is_apart = self.devicePixelRatioF().is_integer() and not is_under_notes
        if not (is_apart and area.contains(event.rect())):
            super().paintEvent(event)
            return
        with QPainter(self.viewport()) as painter:
            if not self._ink.is_opaque:
                painter.fillRect(area, self.backgroundBrush())
            painter.translate(area.topLeft())
            self._ink.paint(painter)

    def draw_cursor(self, mark: Mark | None) -> None:
        self._ink.key_cursor = mark
        self._repaint_ink()

    def set_axes(
        self, window: Limits, x: Scale | None = None, y: Scale | None = None, *, equal: bool = False
    ) -> Frame:
        """Lay the axes out, and return their frame. Without scales, the whole widget is a blank sheet."""
        self._asked = None
        room = (self.width(), self.height(), self.margin_height, self.devicePixelRatioF())
        wanted = (window, x, y, equal, self.look, room)
        if wanted != self._laid_out:
            self._laid_out, self.scales = wanted, (x, y)
            self.axis_titles = (x.title if x else "", y.title if y else "")
            self._lay_out(window, (None, None) if self.look.bare else (x, y), equal)
        return self.frame

    def grid_lines(self) -> Lines:
        left, right, bottom, top = self.frame.window
        xs, ys = self._axes.tick_positions
        lines = [np.array([(x, bottom), (x, top)]) for x in xs]
        lines += [np.array([(left, y), (right, y)]) for y in ys]
        return Lines(lines, self.look.theme.grid)

    def paint_onto(self, painter: QPainter) -> None:
        """Paint a canvas that is not on the screen."""
        for item in (*self._axes.items, self._ink, self.margin):
            if item.isVisible():
                painter.save()
                painter.setClipRect(self.rect())  # Else Qt's SVG writer keeps the last item's clip.
                painter.setTransform(item.sceneTransform(), combine=True)
                item.paint(painter, QStyleOptionGraphicsItem(), self)
                painter.restore()

    def _lay_out(self, window: Limits, scales: tuple[Scale | None, Scale | None], equal: bool) -> None:
        theme, font = self.look.theme, QFont(self.font())
        font.setPixelSize(round(self.look.font_size))
        metrics = QFontMetricsF(font)
        line = round(metrics.height())
        x, y = scales
        below = (line + 7 + (line if x.title else 0)) if x else 0
        top, right = (line // 2, line) if x else (0, 0)
        if x and self.margin_height is not None:
            top = max(line, min(self.margin_height, self.height() // 2)) + 2
        height = max(self.height() - below - top, 10)

        def ticks_for(left: int) -> tuple[Limits, list[list[tuple[float, str]]]]:
            width = max(self.width() - left - right, 10)
            shown = with_equal_aspect(window, width, height) if equal else window
            across = x.ticks(*shown[:2], max(2, width / line / 4)) if x else []
            longest = max((metrics.horizontalAdvance(text) for _, text in across), default=0)
            if x and (longest + line) * len(across) > width:
                across = x.ticks(*shown[:2], max(1.5, width / (longest + line) / (1.5 if x.names else 1)))
            return shown, [across, y.ticks(*shown[2:], max(2.5, height / line / 2.4)) if y else []]

        # The margin depends on the labels, and at equal aspect the labels depend a little on the margin.
        widest = max((metrics.horizontalAdvance(text) for _, text in ticks_for(3 * line)[1][1]), default=0)
        widest = max(widest, metrics.horizontalAdvance("−0.0"))
        left = round(widest + 10 + (line + 2 if y.title else 0)) if y else right
        shown, ticks = ticks_for(left)
        width = max(self.width() - left - right, 10)

        self.setBackground(theme.card)
        self._ink.prepareGeometryChange()
        density = self.look.density or self.devicePixelRatioF()
        self._ink.frame = Frame(
            shown, width, height, theme, self.look.scale, density, self.look.vector, self.look.standalone
        )
        self._ink.font, self._ink.bordered = font, x is not None
        self._ink.setPos(left, top)
        self.viewport().update()
        self._axes.place(self._ink.frame, QPointF(left, top), scales, ticks, font, self.height())

    def _pixel(self, place: QPointF) -> Floats:
        offset = place - self._ink.pos()
        return np.array([offset.x(), offset.y()])

    def _pointer(self, event: QMouseEvent) -> Pointer:
        """Return where a mouse event points. Qt makes these of a touch or a pen too."""
        pixel = self._pixel(event.position())
        slack = _FINGER if event.deviceType() == QInputDevice.DeviceType.TouchScreen else 0
        return Pointer(pixel, self.frame.points(pixel), event.button(), event.modifiers(), slack)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.frame.inside((pointer := self._pointer(event)).pixel):
            self.pressed.emit(pointer)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Report a double click, and a press too, since two quick clicks are also two presses."""
        self.mousePressEvent(event)
        self.double_clicked.emit(self._pointer(event))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.moved.emit(self._pointer(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.released.emit(self._pointer(event))

    def leaveEvent(self, event: QEvent) -> None:
        self.left.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Pan for fingers, which alone scroll in phases, or else zoom. A Mac gives pixels for a wheel too."""
        by_fingers = event.phase() != Qt.ScrollPhase.NoScrollPhase
        if by_fingers and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            if not (by := event.pixelDelta()).isNull():
                self._ask(self.panned, self._coming_frame.panned(np.array([by.x(), by.y()])))
        elif turn := event.angleDelta().y():
            self._zoom(event.position(), 0.85 ** (turn / 120))

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent):
            if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
                # Qt leaves a gesture's own position relative to the window.
                place = self.viewport().mapFromGlobal(event.globalPosition())
                self._zoom(place, 1 / max(1 + event.value(), 0.1))
            event.accept()
            return True
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent) and self._name_whole(event):
            return True
        return bool(super().viewportEvent(event))

    def _name_whole(self, event: QHelpEvent) -> bool:
        """Show the whole of a shortened name under the pointer, and return whether there is one."""
        from workbench.ui.canvas.whole_names import whole_name_at

        place, marks = QPointF(*self._pixel(QPointF(event.pos()))), chain.from_iterable(self.layers.values())
        on_axis = self._axes.whole_name_at(QPointF(event.pos()))
        if whole := on_axis or whole_name_at(place, marks, self.type, self.frame):
            QToolTip.showText(event.globalPos(), tip(whole), self)
        return bool(whole)

    @property
    def _coming_frame(self) -> Frame:
        """The frame that was last asked for. A trackpad reports faster than the screen draws."""
        return replace(self.frame, window=self._asked) if self._asked else self.frame

    def _ask(self, signal: SignalInstance, window: Limits) -> None:
        self._asked = window
        signal.emit(window)

    def _zoom(self, place: QPointF, factor: float) -> None:
        """Ask to zoom about a place. Over an axis, only that axis zooms."""
        frame, pixel = self._coming_frame, self._pixel(place)
        factors = (factor if pixel[0] >= 0 else 1, factor if pixel[1] <= frame.height else 1)
        self._ask(self.zoomed, frame.zoomed(frame.points(pixel), factors))

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self._laid_out is not None:
            self.resized.emit()
