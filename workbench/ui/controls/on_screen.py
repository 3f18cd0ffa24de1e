"""Keeps dialogs and popups within a small screen. What cannot shrink enough scrolls."""

from PySide6.QtCore import QEvent, QMargins, QObject, QRect
from PySide6.QtWidgets import QBoxLayout, QPushButton, QScrollArea, QVBoxLayout, QWidget

_FRAME = QMargins(4, 32, 4, 4)  # Room for a title bar, whose size is unknown until the window shows.
_UNBOUNDED = 16_777_215


def room_for(window: QWidget) -> QRect:
    return window.screen().availableGeometry()


def keep_within(window: QWidget, room: QRect) -> None:
    least = window.minimumSizeHint()
    if least.boundedTo(room.size()) != least:
        _let_scroll(window)
    window.resize(window.size().boundedTo(room.size()))
    place = window.geometry()
    if not room.contains(place):
        place.moveLeft(max(room.left(), min(place.left(), room.right() + 1 - place.width())))
        place.moveTop(max(room.top(), min(place.top(), room.bottom() + 1 - place.height())))
        window.setGeometry(place)


def _let_scroll(window: QWidget) -> None:
    """Moves the window's contents into a scroll area, except a last row that has the default button."""
    layout, focus, size = window.layout(), window.focusWidget(), window.size()
    if layout is None or window.property("scrolls"):
        return
    window.setProperty("scrolls", True)
    last = layout.itemAt(layout.count() - 1)
    foot = last.layout() if last else None
    parts = [item.widget() for n in range(foot.count()) if (item := foot.itemAt(n))] if foot else []
    body, area = QWidget(), QScrollArea(widgetResizable=True)
    body.setLayout(layout)
    area.setWidget(body)
    outer = QVBoxLayout(window)
    outer.setContentsMargins(0, 0, 0, 0)
    outer.setSpacing(0)
    outer.addWidget(area)
    if isinstance(foot, QBoxLayout) and any(isinstance(p, QPushButton) and p.isDefault() for p in parts):
        layout.removeItem(foot)
        foot.setContentsMargins(12, 4, 12, 6)
        outer.addLayout(foot)
    area.show()
    window.setMinimumSize(0, 0)
    window.setMaximumSize(_UNBOUNDED, _UNBOUNDED)
    window.resize(size.expandedTo(body.minimumSizeHint().grownBy(QMargins(0, 0, 20, 0))))
    if focus:
        focus.setFocus()


class DialogFitter(QObject):
    """An event filter that keeps a dialog on the screen, both when it opens and when it grows."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Show, QEvent.Type.LayoutRequest) and isinstance(watched, QWidget):
            room, least = room_for(watched).marginsRemoved(_FRAME), watched.minimumSizeHint()
            wanted = least.expandedTo(watched.size()) if event.type() == QEvent.Type.Show else least
            if wanted.boundedTo(room.size()) != wanted:
                keep_within(watched, room)
        return False
