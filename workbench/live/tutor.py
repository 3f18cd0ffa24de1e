"""Follows a lesson. The user's own work waits meanwhile, with its undo history."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from workbench.core.project.project import Lesson, Step
from workbench.live.document import Document
from workbench.live.playback import Playback


class Tutor(QObject):
    changed = Signal()

    def __init__(self, document: Document, playback: Playback, parent: QObject) -> None:
        super().__init__(parent)
        self._document, self._playback = document, playback
        self.lesson: Lesson | None = None
        self.origin: str | Path | None = None  # A shipped lesson's name, or the file that it came from.
        self.place = 0

    @property
    def step(self) -> Step | None:
        return self.lesson.steps[self.place] if self.lesson else None

    def start(self, lesson: Lesson, origin: str | Path | None = None, place: int = 0) -> None:
        self.lesson, self.origin, self.place = lesson, origin, place
        self._document.set_aside(lesson.steps[place].project, lesson.steps[place].view)
        self._begin()

    def go_to(self, place: int) -> None:
        """It is an edit, so Undo brings back what was tried on the step before."""
        if self.lesson and 0 <= place < len(self.lesson.steps):
            text, self.place = "Reset the step" if place == self.place else "Go to another step", place
            self._document.show_scene(text, self.lesson.steps[place].project, self.lesson.steps[place].view)
            self._begin()

    def leave(self) -> None:
        if self.lesson:
            self.lesson = None
            self._playback.pause()
            self._document.take_up_again()
            self.changed.emit()

    def _begin(self) -> None:
        self._playback.pause()
        if self.step and self.step.plays:
            self._playback.replay()
        self.changed.emit()
