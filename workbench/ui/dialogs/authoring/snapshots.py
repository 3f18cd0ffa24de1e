"""Pictures of steps as the hall will see them, taken from a window that presents them unseen."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QWidget

from workbench.core.project.project import Lesson, Step
from workbench.live.lessons.visit import Visit
from workbench.live.workspace import Workspace
from workbench.ui.dialogs.authoring.step_list import STEP_THUMBNAIL
from workbench.ui.style.theme import Theme, current_theme

_QUIET = 500  # Milliseconds without a change in the window, before any picture is begun.
_POLL = 40


class StandIn(NamedTuple):
    """A presenting window that is never on a screen."""

    window: QWidget
    workspace: Workspace
    is_idle: Callable[[], bool]


def _look_alike(one: Step, other: Step) -> bool:
    if one is other:
        return True
    return one.project is other.project and one == replace(other, edited=one.edited)


@dataclass(frozen=True, eq=False)
class _Pose:
    step: Step
    theme: Theme
    heading: tuple[str, int, int]  # The lesson's title, the step's place, and the number of steps.

    def shows(self, step: Step) -> bool:
        return self.theme is current_theme() and _look_alike(self.step, step)


class Snapshots(QObject):
    """Takes one picture at a time, the chosen step's first, and only while the user's window rests."""

    taken = Signal()

    def __init__(self, workspace: Workspace, make: Callable[[], StandIn], parent: QObject) -> None:
        super().__init__(parent)
        self._workspace, self._make = workspace, make
        self._stand_in: StandIn | None = None
        self._lesson: Lesson | None = None
        self._place = self._rests = 0
        self._posed: _Pose | None = None
        self._thumbnails: dict[_Pose, QPixmap] = {}
        self._whole: tuple[_Pose, QPixmap] | None = None  # Only one is kept at full size.
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._advance)

    def want(self, lesson: Lesson | None, place: int) -> None:
        is_turned = lesson is self._lesson and place != self._place
        self._lesson, self._place = lesson, place
        self._timer.start(_POLL if is_turned else _QUIET)

    def close(self) -> None:
        """Stop taking pictures until some are wanted again."""
        self._timer.stop()
        stand_in, self._stand_in, self._posed = self._stand_in, None, None
        if stand_in:
            stand_in.window.close()
            stand_in.window.deleteLater()

    def thumbnail(self, place: int) -> tuple[QPixmap | None, bool]:
        """Return a step's thumbnail, or else an earlier one of its scene, and whether it is up to date."""
        if not (self._lesson and place < len(self._lesson.steps)):
            return None, False
        step = self._lesson.steps[place]
        near = [shot for shot in self._thumbnails if shot.step.project is step.project]
        if exact := next((shot for shot in near if shot.shows(step)), None):
            return self._thumbnails[exact], True
        return next((self._thumbnails[shot] for shot in near if shot.heading[1] == place), None), False

    def whole(self) -> tuple[QPixmap | None, bool]:
        """Return the chosen step's picture, or else the nearest to it, and whether it is up to date."""
        if not (self._lesson and self._whole and self._whole[0].heading[1] == self._place):
            return self.thumbnail(self._place)[0], False
        return self._whole[1], self._is_of(self._whole[0], self._place)

    def _is_of(self, shot: _Pose, place: int) -> bool:
        assert self._lesson
        steps = self._lesson.steps
        return shot.heading == (self._lesson.title, place, len(steps)) and shot.shows(steps[place])

    def _due(self, lesson: Lesson) -> int | None:
        if not self.whole()[1]:
            return self._place
        nearest = sorted(range(len(lesson.steps)), key=lambda place: abs(place - self._place))
        return next((place for place in nearest if not self.thumbnail(place)[1]), None)

    def _advance(self) -> None:
        if not (lesson := self._lesson) or (place := self._due(lesson)) is None:
            return
        workspace = self._workspace
        if workspace.document.in_gesture or workspace.playback.playing:
            self._timer.start(_QUIET)
            return
        if self._stand_in is None:
            self._stand_in = self._make()
        elif not (self._posed and self._is_of(self._posed, place)):
            self._pose(self._stand_in, lesson, place)
        else:
            # A layout may follow a frame, and ask for another.
            self._rests = self._rests + 1 if self._stand_in.is_idle() else 0
            if self._rests > 1:
                self._take(self._posed, self._stand_in.window.grab(), lesson)
        self._timer.start(_POLL)

    def _pose(self, stand_in: StandIn, lesson: Lesson, place: int) -> None:
        steps = list(lesson.as_written().steps)
        if (step := steps[place]).plays:  # It is shown where its run ends, unless a question holds it back.
            view = step.view if step.question else replace(step.view, step=None)
            steps[place] = replace(step, plays=False, view=view)
        self._posed = _Pose(lesson.steps[place], current_theme(), (lesson.title, place, len(steps)))
        self._rests = 0
        stand_in.workspace.tutor.start(Visit(replace(lesson, steps=tuple(steps))), place)
        stand_in.window.show()

    def _take(self, shot: _Pose, picture: QPixmap, lesson: Lesson) -> None:
        if shot.heading[1] == self._place:
            self._whole = shot, picture
        size = STEP_THUMBNAIL * picture.devicePixelRatio()
        self._thumbnails = {
            old: small
            for old, small in self._thumbnails.items()
            if any(old.shows(step) for step in lesson.steps) and not old.shows(shot.step)
        }
        self._thumbnails[shot] = picture.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
        self.taken.emit()
