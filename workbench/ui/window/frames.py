"""Decides when the window draws: at most at the display's rate, and only when something has changed."""

from collections.abc import Callable
from time import perf_counter
from typing import TypeVar

import numpy as np
from PySide6.QtCore import QObject, Qt, QTimer

from workbench.live.state.scene import Scene
from workbench.live.workspace import Workspace

T = TypeVar("T")

_SHORTEST_GAP = 0.0155  # Seconds between frames.
_WAIT_FOR_FIT = 0.008  # A quick fit is worth waiting for, so that a point and its boundary move together.
# After a pause there is no rate to keep up. A frame without the fit would only hold up the one with it.
_PAUSE, _WAIT_AFTER_PAUSE = 0.05, 0.03
_HURRIED_WAIT = 0.003  # Enough for the threads to pass runs to the helper, and to unpack its results.
_AFFORDABLE = 0.009  # A frame that takes no longer leaves time for the fit.
_CONTROLS_EVERY = 0.1  # In playback.


class FrameClock(QObject):
    def __init__(self, workspace: Workspace, draw: Callable[[], None]) -> None:
        super().__init__(workspace)
        self._workspace, self._draw = workspace, draw
        self._last = 0.0
        self._asked: float | None = None
        self._awaited_since: float | None = None
        self._fit_takes = 0.0  # Until the latest had a result, with any frame that held it up.
        self._changed = True
        # An edit was waiting when the last frame ended, and its runs go on in the helper during the next.
        self._is_hurried = False
        self._standing: object = None
        self._seen: object = None
        self._played: tuple[int | None, object] = None, None
        self._controls_due = 0.0
        self._turn = self._owed = 0  # Owed are the views that have not seen the latest change.
        self._is_whole, self._whole_takes = True, 0.0
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.draw_now)
        self._running, self._has_begun = True, False
        workspace.changed.connect(self.request)
        workspace.pointed.connect(self._schedule)

    @property
    def pending(self) -> bool:
        return self._asked is not None

    def request(self) -> None:
        self._changed = True
        self._schedule()

    def _schedule(self) -> None:
        if self._running:
            now = perf_counter()
            self._asked = self._asked or now
            due = self._last + _SHORTEST_GAP
            if self._workspace.fitter.is_awaited:
                self._awaited_since = self._awaited_since or now
                is_patient = self._asked > self._last + _PAUSE and self._fit_takes < 2 * _WAIT_AFTER_PAUSE
                wait = _WAIT_AFTER_PAUSE if is_patient else _WAIT_FOR_FIT
                due = max(due, self._asked + (_HURRIED_WAIT if self._is_hurried else wait))
            elif self._awaited_since:
                self._fit_takes, self._awaited_since = now - self._awaited_since, None
            self._timer.start(max(0, round(1000 * (due - now))))

    def due(self, views: list[T], scene: Scene) -> list[T]:
        """Chooses which of the views beside the data are drawn in this frame.

        While points are dragged or a run streams in, they may take turns.
        """
        owed, self._changed = len(views) if self._changed else min(self._owed, len(views)), False
        is_busy = scene.lifted is not None or (scene.leader is not None and scene.leader.outcome == "running")
        if not self._has_begun:  # The data plot need not wait for their controls to be made.
            self._has_begun, self._is_whole, self._owed = True, False, max(owed, 1)
            return []
        standing = scene.overdue, [scene.subject(fit) for fit in scene.fits.values()]
        if standing != self._standing:  # No view waits for its turn to say that a result is old or gone.
            self._standing, owed, is_busy = standing, len(views), False
        self._is_whole = bool(owed) and not (is_busy and self._whole_takes > _AFFORDABLE)
        if self._is_whole or not owed:
            self._owed = 0
            return views if self._is_whole else []
        self._turn, self._owed = self._turn + 1, owed - 1
        return [views[self._turn % len(views)]]

    def spares_controls(self, scene: Scene) -> bool:
        """True if playback has only moved the playhead, so that the toolbar and the commands can wait."""
        project, now = (id(scene.project) if self._workspace.playback.playing else None), perf_counter()
        (step, before), self._played = self._played, (scene.view.step, project)
        if project and project == before and step != scene.view.step and now < self._controls_due:
            return True
        self._controls_due = now + _CONTROLS_EVERY
        return False

    def puts_data_first(self, scene: Scene) -> bool:
        """True if the data plot is to be painted before the other panes are drawn.

        Edited points do not wait for the other panes. A new scene or layout appears all at once, and so does
        a hurried frame, which has no time to paint twice.
        """
        drawn, seen, self._seen = self._workspace.drawn_project, self._seen, (scene.table_number, scene.view)
        is_edited = drawn is not None and drawn.dataset is not scene.dataset and seen == self._seen
        return is_edited and not self._is_hurried

    def draw_now(self) -> None:
        self._timer.stop()
        self._last, self._asked, project = perf_counter(), None, self._workspace.document.project
        with np.errstate(all="ignore"):
            self._draw()
        self._note_frame()
        self._workspace.drawn_project = project
        self._workspace.drawn.emit()  # This sets off a drag's next edit.
        is_edited = self._workspace.document.project is not project
        self._is_hurried = is_edited and self._workspace.fitter.uses_helper
        if self._is_hurried:
            self._schedule()

    def _note_frame(self) -> None:
        """Note what the frame took, and ask for another if a view is owed one."""
        if self._is_whole:
            self._whole_takes += 0.3 * (perf_counter() - self._last - self._whole_takes)
        if self._owed:
            self._last = perf_counter() if self._workspace.drawn_project is None else self._last
            self._schedule()

    def stop(self) -> None:
        self._running = False
        self._timer.stop()
