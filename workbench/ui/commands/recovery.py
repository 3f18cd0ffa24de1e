"""Further windows, and the work that a crash left behind."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QKeySequence

from workbench.core.project.project import Project
from workbench.core.project.view import View
from workbench.core.wording import count
from workbench.live.copies import DISCARDED_DAYS, Copy, abandoned_copies
from workbench.live.document import Work
from workbench.live.workspace import Notice, Workspace
from workbench.ui.commands.saving import Saver
from workbench.ui.controls.actions import Actions


class Recovery(QObject):
    window_wanted = Signal(object)  # With a Copy to restore there, or None.

    def __init__(self, workspace: Workspace, saver: Saver) -> None:
        super().__init__(saver)
        self._workspace, self._saver = workspace, saver
        self._left: list[Copy] = []
        self._discarded: list[Copy] = []

    def add_actions(self, actions: Actions) -> None:
        add, new = actions.add, QKeySequence.StandardKey.New
        add("new window", "New window", "Open another window", partial(self.window_wanted.emit, None), new)
        add(
            "restore",
            lambda: (
                "Restore discarded work" if self._discarded and not self._left else "Restore unsaved work"
            ),
            "Bring back what a crash left unsaved",
            self.restore_all,
            enabled=lambda: self._left or self._discarded,
        )
        add(
            "discard",
            "Discard unsaved work",
            f"Stop offering what a crash left unsaved. It can still be restored for {DISCARDED_DAYS} days",
            self._discard_all,
            enabled=lambda: self._left,
        )

    def _look(self) -> None:
        copies = abandoned_copies()
        self._left = [copy for copy in copies if not copy.is_discarded]
        self._discarded = [copy for copy in copies if copy.is_discarded]

    def offer(self) -> None:
        self._look()
        if self._left:
            text = f"The workbench ended with unsaved work in {count(len(self._left), 'window')}."
            self._workspace.noticed.emit(Notice(text, True, ("Restore", self.restore_all), lasting=True))

    def restore_all(self) -> None:
        """Each in a window of its own. This one serves, if nothing has been done in it."""
        self._look()
        copies, self._left, self._discarded = (
            self._left or self._discarded,
            [],
            self._discarded if self._left else [],
        )
        if copies and self._saver.is_untouched:
            self.restore(copies.pop(0))
        for copy in copies:
            self.window_wanted.emit(copy)

    def restore(self, copy: Copy) -> None:
        def show(scene: tuple[Project, View]) -> None:
            if copy.claim():
                self._saver.autosave.adopt(copy)
                lesson = scene[0].lesson
                self._saver.take_up(
                    Work.opened(*scene, *copy.origin, saved=False),
                    follow=bool(lesson and (lesson.has_work or lesson.homework)),
                )
                self._workspace.say("The unsaved work is restored.")

        self._saver.read(copy.path, lambda scene: self._saver.when_safe(partial(show, scene)))

    def _discard_all(self) -> None:
        for copy in self._left:
            copy.discard()
        self._look()
        text = f"The unsaved work is discarded. For {DISCARDED_DAYS} days the File menu can still restore it."
        self._workspace.say(text, ("Restore", self.restore_all))
