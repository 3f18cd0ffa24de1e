"""Which screen is the hall's, and which the speaker's."""

from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

from workbench.live.keeping.storage import preferences

_KEY = "presenting/hall"


class Seating(NamedTuple):
    hall: QScreen
    speaker: QScreen


def seating(window: QWidget) -> Seating | None:
    """Returns the two screens, or None if there is only one, or the others mirror it.

    The main screen is usually the laptop's, so the hall has another, unless they were swapped last time.
    """
    screens, main = QGuiApplication.screens(), QGuiApplication.primaryScreen()
    remembered = preferences().value(_KEY, "")
    halls = sorted(
        screens, key=lambda one: (one.name() != remembered, one is main, one is not window.screen())
    )
    for hall in halls:
        if apart := [one for one in screens if not one.geometry().intersects(hall.geometry())]:
            return Seating(hall, main if main in apart else apart[0])
    return None


def remember_hall(screen: QScreen) -> None:
    preferences().setValue(_KEY, screen.name())


def fill_screen(window: QWidget, screen: QScreen) -> None:
    if window.isVisible() and window.isFullScreen() and window.geometry() == screen.geometry():
        return
    window.hide()  # A window manager will not move a window that fills another screen.
    window.setWindowState(Qt.WindowState.WindowNoState)
    window.setScreen(screen)
    window.setGeometry(screen.geometry())
    window.showFullScreen()
