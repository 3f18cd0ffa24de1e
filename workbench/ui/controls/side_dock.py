"""A dock at the window's side, which floats while the window is too narrow for it."""

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QDockWidget, QWidget

from workbench.ui.controls import on_screen


class SideDock(QDockWidget):
    def __init__(self, title: str, width: int, window: QWidget) -> None:
        super().__init__(title, window)
        self._window, self._needed, self._no_title = window, width, QWidget(self)
        self.setFeatures(QDockWidget.DockWidgetFeature.DockWidgetClosable)
        self.toggleViewAction().setVisible(False)
        self.setTitleBarWidget(self._no_title)
        window.installEventFilter(self)

    @property
    def taken_width(self) -> int:
        return self.width() if self.isVisible() and not self.isFloating() else 0

    def find_room(self) -> None:
        if (floats := self._window.width() < self._window.minimumWidth() + self._needed) != self.isFloating():
            self.setTitleBarWidget(None if floats else self._no_title)  # type: ignore[arg-type]
            self.setFloating(floats)
            if floats:
                room = on_screen.room_for(self._window)
                self.setGeometry(room.left(), room.top() + 30, self._needed, min(room.height() - 40, 720))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            QTimer.singleShot(0, self, self.find_room)  # Not while the window is being laid out.
        return False
