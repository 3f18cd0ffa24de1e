"""The window's layout for a projector: the full screen, large type, and no menus or tools."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontInfo
from PySide6.QtWidgets import QApplication, QMainWindow, QSplitter, QWidget

from workbench.ui.panels.side import SidePanel
from workbench.ui.style.theme import sizes_sheet

_LINES_A_SCREEN = 48  # Sets the size of type.


class Presentation:
    def __init__(self, window: QMainWindow, toolbar: QWidget, side: SidePanel, splitter: QSplitter) -> None:
        self._window, self._toolbar, self._side, self._splitter = window, toolbar, side, splitter
        self._before: tuple[Qt.WindowState, list[int]] = (Qt.WindowState.WindowNoState, [])

    def switch(self, on: bool) -> None:
        window, body = self._window, self._window.centralWidget()
        assert body is not None
        screen, usual = window.screen().geometry(), QFontInfo(QApplication.font()).pixelSize()
        size = max(usual + 2, round(screen.height() / _LINES_A_SCREEN))
        if on:
            self._before = window.windowState(), self._splitter.sizes()
        for part in (window.menuBar(), self._toolbar):
            part.setVisible(not on)
        body.setStyleSheet(sizes_sheet(size) if on else "")
        self._side.present(size / usual if on else None)
        window.setWindowState(Qt.WindowState.WindowFullScreen if on else self._before[0])
        self._splitter.setSizes([screen.width(), 1] if on else self._before[1])
        body.setFocus()
