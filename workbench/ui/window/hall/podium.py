"""Puts the presented window and the speaker's on their screens, and follows as screens come and go."""

from time import monotonic
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QRect, Qt
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

from workbench.live.workspace import Workspace
from workbench.ui.controls.actions import Actions
from workbench.ui.window.hall.screens import fill_screen, remember_hall, seating

if TYPE_CHECKING:
    from workbench.ui.window.hall.speaker import SpeakerWindow

_REHEARSED = 0.6  # Of the screen's width and height.


class Podium(QObject):
    def __init__(self, window: QWidget, workspace: Workspace, actions: Actions, keys: QObject) -> None:
        super().__init__(window)
        self._window, self._workspace, self._actions, self._keys = window, workspace, actions, keys
        self.speaker: SpeakerWindow | None = None
        self._is_presenting = self._is_wanted = self._is_rehearsed = False
        self._started = 0.0
        self._home: QRect | None = None  # Where the window was, if it has been moved to the hall's screen.
        if isinstance(application := QGuiApplication.instance(), QGuiApplication):
            application.screenAdded.connect(self._watch)
            application.screenRemoved.connect(self._rearrange)
        for screen in QGuiApplication.screens():
            screen.geometryChanged.connect(self._rearrange)

    @property
    def is_open(self) -> bool:
        return bool(self.speaker and self.speaker.isVisible())

    @property
    def can_swap(self) -> bool:
        return self.is_open and not self._is_rehearsed

    def begin(self) -> None:
        self._is_presenting, self._started = True, monotonic()
        self._is_wanted, self._is_rehearsed = self._workspace.tutor.lesson is not None, False
        self._place()

    def end(self) -> None:
        self._is_presenting = self._is_wanted = False
        speaker, self.speaker = self.speaker, None
        if speaker:
            speaker.hide()
            speaker.deleteLater()

    def go_home(self) -> None:
        """Takes the window back from the hall's screen, if the one that it came from is still there."""
        home, self._home, window = self._home, None, self._window
        if home:
            screen = QGuiApplication.screenAt(home.center()) or QGuiApplication.primaryScreen()
            state = window.windowState()
            window.hide()
            window.setWindowState(Qt.WindowState.WindowNoState)
            window.setScreen(screen)
            window.setGeometry(home.intersected(room := screen.availableGeometry()) or room)
            window.setWindowState(state)
            window.show()
            window.activateWindow()

    def toggle(self) -> None:
        self._is_wanted = not self.is_open
        self._is_rehearsed = self._is_wanted and seating(self._window) is None
        self._place()

    def swap(self) -> None:
        if seats := seating(self._window):
            remember_hall(seats.speaker)
            self._place()

    def refresh(self, *, is_blank: bool) -> None:
        if self.speaker and self.is_open:
            if self._workspace.tutor.lesson:
                self.speaker.refresh(is_blank=is_blank)
            else:
                self.toggle()

    def _watch(self, screen: QScreen) -> None:
        screen.geometryChanged.connect(self._rearrange)
        self._rearrange()

    def _rearrange(self) -> None:
        """Follows a change of screens. A rehearsal ends, since a projector may now mirror its screen."""
        if self._is_presenting:
            self._is_rehearsed = False
            self._place()
            if not self.is_open and self._window.screen() not in QGuiApplication.screens():
                fill_screen(self._window, QGuiApplication.primaryScreen())

    def _place(self) -> None:
        if self.speaker:
            self.speaker.hide()  # First, so that the hall never has a glimpse of the notes.
        window = self._window
        if self._is_wanted and (seats := seating(window)):
            if window.screen() is not seats.hall:
                self._home = self._home or window.normalGeometry()
                fill_screen(window, seats.hall)
            fill_screen(speaker := self._speaker_window(), seats.speaker)
            speaker.activateWindow()
        elif self._is_wanted and self._is_rehearsed:
            speaker, room = self._speaker_window(), window.screen().availableGeometry()
            place = QRect(room.topLeft(), room.size() * _REHEARSED)
            place.moveCenter(room.center())
            speaker.setWindowState(Qt.WindowState.WindowNoState)
            speaker.setGeometry(place)
            speaker.show()
            speaker.activateWindow()
        elif self.speaker:
            window.activateWindow()
        self._workspace.changed.emit()

    def _speaker_window(self) -> "SpeakerWindow":
        if self.speaker is None:
            from workbench.ui.window.hall.speaker import SpeakerWindow

            self.speaker = SpeakerWindow(self._workspace, self._actions, self._started)
            self.speaker.installEventFilter(self._keys)
            self.speaker.dismissed.connect(self._dismiss)
        return self.speaker

    def _dismiss(self) -> None:
        self._is_wanted = False
        self._workspace.changed.emit()
