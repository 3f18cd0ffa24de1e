"""The notes of plots that stand side by side, said once above them all."""

from collections.abc import Sequence

from PySide6.QtGui import QFont, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from workbench.live.state.scene import Scene
from workbench.ui.canvas.margin import notes_height, paint_notes, said_once
from workbench.ui.controls.widgets import set_shown
from workbench.ui.style.theme import LIGHT
from workbench.ui.views.data.plot import DataPlot

_INSET = 6


def shared_notes(plots: Sequence[DataPlot], scene: Scene) -> str:
    return said_once([(scene.short_titles[p.setup_id], p.notes) for p in plots if p.setup_id is not None])


class SharedNotes(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.text, self._font, self._theme = "", QFont(), LIGHT
        self.hide()

    def say(self, text: str, like: DataPlot, width: int) -> int:
        """Show the text in that plot's font, and return the height that it takes."""
        if (text, like.type, like.theme) != (self.text, self._font, self._theme):
            self.text, self._font, self._theme = text, like.type, like.theme
            self.setAccessibleName(text)
            self.update()
        height = notes_height(text, self._font, width - 2 * _INSET)
        self.setGeometry(_INSET, 0, width - 2 * _INSET, height)
        set_shown(self, bool(text))
        return height

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_notes(painter, self.text, self._font, self._theme, 0, self.width())
