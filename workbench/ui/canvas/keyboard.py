"""A cursor that the keyboard moves over a plot. It sends the same signals as the mouse."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QPainter, QPen
from PySide6.QtWidgets import QWidget

from workbench.ui.canvas.canvas import Canvas, Pointer
from workbench.ui.canvas.captions import Note
from workbench.ui.canvas.frame import Frame

KeyCode = Qt.Key
Button = Qt.MouseButton
Modifier = Qt.KeyboardModifier
_WAYS: dict[int, tuple[int, int]] = {
    KeyCode.Key_Left: (-1, 0),
    KeyCode.Key_Right: (1, 0),
    KeyCode.Key_Up: (0, -1),
    KeyCode.Key_Down: (0, 1),
}
_CLICKS: dict[int, Button] = {
    KeyCode.Key_Return: Button.LeftButton,
    KeyCode.Key_Enter: Button.LeftButton,
    KeyCode.Key_Delete: Button.RightButton,
    KeyCode.Key_Backspace: Button.RightButton,
}
KEYS = {*_WAYS, *_CLICKS, KeyCode.Key_Space, KeyCode.Key_Escape}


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


class KeyboardCanvas(Canvas):
    _cursor_share, _is_key_held = np.array([0.5, 0.5]), False

    def _key_pointer(self, button: Button = Button.LeftButton) -> Pointer:
        pixel = self._cursor_share * (self.frame.width, self.frame.height)
        return Pointer(pixel, self.frame.points(pixel), button, Modifier.NoModifier)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.draw_cursor(Crosshair(tuple(self._cursor_share), self._is_key_held))

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if self._is_key_held:
            self._is_key_held = False
            self.released.emit(self._key_pointer())
        self.draw_cursor(None)
        self.left.emit()

    def focusNextPrevChild(self, forward: bool) -> bool:
        return QWidget.focusNextPrevChild(self, forward)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, modifiers = event.key(), event.modifiers()
        event.setAccepted(key in KEYS)
        if key == KeyCode.Key_Escape:
            self.clearFocus()
        if key == KeyCode.Key_Escape or key not in KEYS:
            return
        if key in _WAYS:
            stride = (
                40 if modifiers & Modifier.ShiftModifier else 1 if modifiers & Modifier.ControlModifier else 6
            )
            step = stride * np.array(_WAYS[key]) / (self.frame.width, self.frame.height)
            self._cursor_share = np.clip(self._cursor_share + step, 0, 1)
            self.moved.emit(self._key_pointer())
        elif key == KeyCode.Key_Space or self._is_key_held:
            self._is_key_held = not self._is_key_held
            (self.pressed if self._is_key_held else self.released).emit(self._key_pointer())
        else:
            for signal in (self.pressed, self.released):
                signal.emit(self._key_pointer(_CLICKS[key]))
        self.draw_cursor(Crosshair(tuple(self._cursor_share), self._is_key_held))
