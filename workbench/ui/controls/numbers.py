"""Sliders, and fields for typed numbers and names."""

import math
from dataclasses import dataclass

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QHideEvent, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QLineEdit, QSlider, QStyle, QWidget

from workbench.core.errors import WorkbenchError
from workbench.core.wording import number
from workbench.ui.controls.widgets import Popup, described, label, row

_NOTCHES = 240
_HANDLE = 14  # Pixels across, as in the style sheet.


def parse_number(text: str) -> float:
    """Parses a typed number. A comma is a decimal mark, unless it could as well separate thousands."""
    plain = text.strip().replace("−", "-").replace(" ", "")
    whole, comma, rest = plain.lstrip("+-").partition(",")
    if comma and len(rest) == 3 and rest.isdigit() and whole.lstrip("0"):
        raise WorkbenchError(f"The comma in “{text.strip()}” is ambiguous. Leave it out, or use a point.")
    try:
        if math.isfinite(value := float(plain.replace(",", "."))):
            return value
    except ValueError:
        pass
    raise WorkbenchError(f"“{text.strip()}” is not a number.")


def spell(value: float) -> str:
    return str(value) if isinstance(value, int) else number(value, 12)


@dataclass(frozen=True)
class Track:
    """The round values that a slider stops at."""

    values: tuple[float | None, ...]

    @classmethod
    def of(
        cls, low: float, high: float, *, log: bool, whole: bool, first: tuple[float | None, ...] = ()
    ) -> "Track":
        """Makes a track from `low` to `high`, after the values `first`: a log scale's zero, or a None."""
        shares = [notch / _NOTCHES for notch in range(_NOTCHES + 1)]
        if log:
            values = [float(f"{low * (high / low) ** share:.2g}") for share in shares]
        else:
            decimals = 2 - round(math.log10(high - low))
            values = [round(low + (high - low) * share, decimals) for share in shares]
        if whole:
            values = [round(value) for value in values]
        return cls((*first * 6, *values) if log else (*first, *dict.fromkeys(values)))

    def notch(self, value: float | None) -> int:
        if value in self.values:
            return self.values.index(value)
        known = [
            (abs(stop - (value or 0)), notch) for notch, stop in enumerate(self.values) if stop is not None
        ]
        return min(known)[1]


class Slider(QSlider):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setMinimumWidth(50)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """The handle jumps to the click on every system, and the jump belongs to the drag."""
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            span = self.width() - _HANDLE
            handle = QStyle.sliderPositionFromValue(0, self.maximum(), self.value(), span) + _HANDLE / 2
            if abs(event.position().x() - handle) > _HANDLE / 2:
                self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            along = round(event.position().x() - _HANDLE / 2)
            self.setValue(QStyle.sliderValueFromPosition(0, self.maximum(), along, self.width() - _HANDLE))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def hideEvent(self, event: QHideEvent) -> None:
        self.setSliderDown(False)  # No release will reach it now.

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling a panel must not change a setting.

    def show_position(self, position: int) -> None:
        if not self.isSliderDown() and position != self.value():
            self.blockSignals(True)
            self.setValue(position)
            self.blockSignals(False)


class Field(QLineEdit):
    """A text field that gives up the focus on Enter or Escape, so that single-key shortcuts work again."""

    typed = Signal(str)
    left = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._shown, self._is_first_click = "", False
        self.editingFinished.connect(self._finish)

    def show_text(self, text: str) -> None:
        if text != self._shown or not self.isModified():
            self._shown = text
            if text != self.text():
                self.setText(text)
                self.setCursorPosition(0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setText(self._shown)
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
            return
        self._finish()
        self.clearFocus()
        self.left.emit()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._is_first_click = event.reason() == Qt.FocusReason.MouseFocusReason

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """Select the value at the first click, so that typing replaces it."""
        super().mouseReleaseEvent(event)
        if self._is_first_click and not self.hasSelectedText():
            self.selectAll()
        self._is_first_click = False

    def hideEvent(self, event: QHideEvent) -> None:
        if self.hasFocus() and not event.spontaneous():  # Else the next control would get the keyboard.
            self.clearFocus()

    def _finish(self) -> None:
        if (text := self.text()) != self._shown:
            self.setText(self._shown)  # What is accepted comes back through `show_text`.
            self.typed.emit(text)


def finish_typing(window: QWidget) -> None:
    """Take in a value that is still being typed. A command takes no focus, so it would be left behind."""
    if isinstance(field := window.focusWidget(), Field):
        field.editingFinished.emit()


class NamePopup(Popup):
    def __init__(self, parent: QWidget, about: str) -> None:
        super().__init__(parent)
        self.field = described(Field(), "Name", about)
        self.field.setMinimumWidth(200)
        self.field.left.connect(self.hide)
        row(label("Name"), self.field, on=self, margins=(8, 6, 6, 6), spacing=8)

    def ask(self, name: str, anchor: QWidget) -> None:
        self.field.show_text(name)
        self.show_below(anchor)
        self.field.selectAll()
        self.field.setFocus()
