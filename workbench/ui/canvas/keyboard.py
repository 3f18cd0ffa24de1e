"""A cursor that the keyboard moves over a plot. It sends the same signals as the mouse."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPen

from workbench.core.arrays import Floats
from workbench.ui.canvas.canvas import Canvas, Pointer
from workbench.ui.canvas.captions import Note
from workbench.ui.canvas.frame import Frame

Key = Qt.Key
Button = Qt.MouseButton
Modifier = Qt.KeyboardModifier
_WAYS: dict[int, tuple[int, int]] = {
    Key.Key_Left: (-1, 0),
    Key.Key_Right: (1, 0),
    Key.Key_Up: (0, -1),
    Key.Key_Down: (0, 1),
}
_CLICKS: dict[int, Button] = {
    Key.Key_Return: Button.LeftButton,
    Key.Key_Enter: Button.LeftButton,
    Key.Key_Delete: Button.RightButton,
    Key.Key_Backspace: Button.RightButton,
}
KEYS = {*_WAYS, *_CLICKS, Key.Key_Space, Key.Key_Escape}


@dataclass(frozen=True)
class Crosshair:
    share: tuple[float, float]  # Of the plot's width and height.
    held: bool

    def paint(self, painter: QPainter, frame: Frame) -> None:
        middle, arm = QPointF(self.share[0] * frame.width, self.share[1] * frame.height), 13 * frame.scale
        painter.setPen(QPen(QColor(frame.theme.accent), 3 if self.held else 1.6))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(QRectF(1, 1, frame.width - 2, frame.height - 2))
        for way in _WAYS.values():
            painter.drawLine(QLineF(middle + QPointF(*way) * arm / 3, middle + QPointF(*way) * arm))
        Note(
            "Space lets go" if self.held else "Arrows move · Enter clicks · Space holds · Esc leaves", "top"
        ).paint(painter, frame)


class KeyboardCursor:
    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self._share, self._held = np.array([0.5, 0.5]), False

    def _pointer(self, button: Button = Button.LeftButton) -> Pointer:
        return Pointer(
            pixel := self._share * self._size, self._canvas.frame.points(pixel), button, Modifier.NoModifier
        )

    @property
    def _size(self) -> Floats:
        return np.array([self._canvas.frame.width, self._canvas.frame.height])

    def show(self) -> None:
        self._canvas.draw_cursor(Crosshair(tuple(self._share), self._held))

    def hide(self) -> None:
        if self._held:
            self._held = False
            self._canvas.released.emit(self._pointer())
        self._canvas.draw_cursor(None)
        self._canvas.left.emit()

    def press(self, event: QKeyEvent) -> None:
        canvas, key, modifiers = self._canvas, event.key(), event.modifiers()
        if key == Key.Key_Escape:
            canvas.clearFocus()
            return
        if key in _WAYS:
            stride = (
                40 if modifiers & Modifier.ShiftModifier else 1 if modifiers & Modifier.ControlModifier else 6
            )
            self._share = np.clip(self._share + stride * np.array(_WAYS[key]) / self._size, 0, 1)
            canvas.moved.emit(self._pointer())
        elif key == Key.Key_Space or self._held:
            self._held = not self._held
            (canvas.pressed if self._held else canvas.released).emit(self._pointer())
        else:
            for signal in (canvas.pressed, canvas.released):
                signal.emit(self._pointer(_CLICKS[key]))
        self.show()
