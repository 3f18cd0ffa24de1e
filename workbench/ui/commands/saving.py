"""The window's project file: saving, opening, the modified mark, and work that a crash left behind."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMessageBox, QWidget

from workbench.core.errors import WorkbenchError
from workbench.core.project.project import Project
from workbench.core.project.view import View
from workbench.core.wording import count
from workbench.live.autosave import Autosave, Copy, abandoned_copies
from workbench.live.storage import remember_file
from workbench.live.workspace import Notice, Workspace
from workbench.ui.controls.actions import Actions
from workbench.ui.dialogs.files import ask_to_save

Button, Standard = QMessageBox.StandardButton, QKeySequence.StandardKey


class Saver(QObject):
    window_wanted = Signal(object)  # With a Copy to restore there, or None.

    def __init__(self, workspace: Workspace, window: QWidget) -> None:
        super().__init__(window)
        self._workspace, self._document, self._window = workspace, workspace.document, window
        self.autosave = Autosave(workspace)
        self._abandoned: list[Copy] = []

    @property
    def name(self) -> str:
        if self._document.path:
            return self._document.path.stem
        lesson = self._workspace.tutor.lesson or self._document.project.lesson
        return " ".join(re.sub(r'[/\\:*?"<>|]', " ", lesson.title if lesson else "").split()) or "Untitled"

    @property
    def _is_untouched(self) -> bool:
        work = self._document.own_work
        return not (work.modified or work.path)

    def add_actions(self, actions: Actions) -> None:
        add = actions.add
        add(
            "new window",
            "New window",
            "Open another window",
            partial(self.window_wanted.emit, None),
            Standard.New,
        )
        add("save", "Save", "Save the data, the models and the view", self.save, Standard.Save)
        add("save as", "Save as…", "Save the project under another name", self.save_as, "Ctrl+Shift+S")
        add(
            "restore",
            "Restore unsaved work",
            "Bring back what a crash left unsaved",
            self.restore_all,
            enabled=lambda: self._abandoned,
        )
        add(
            "discard",
            "Discard unsaved work",
            "Delete what a crash left unsaved",
            self._discard_all,
            enabled=lambda: self._abandoned,
        )

    def save(self, then: Callable[[], object] | None = None) -> None:
        if self._document.path and not self._workspace.tutor.lesson:
            self.save_to(self._document.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        ask_to_save(
            self._window, "Save the project", f"{self.name}.workbench", partial(self.save_to, then=then)
        )

    def save_to(self, path: Path, then: Callable[[], object] | None = None) -> None:
        from workbench.files.projects import save_project

        self._document.end()
        try:
            save_project(path, self._document.project, self._document.view)
        except WorkbenchError as error:
            self._workspace.warn(str(error))
            return
        if not self._workspace.tutor.lesson:  # Else it was a copy of the lesson's scene.
            self._document.mark_saved(path)
        self.autosave.save_now()
        remember_file(path)
        self._workspace.say(f"Saved {path.name}.")
        if then:
            then()

    def when_safe(self, then: Callable[[], object]) -> None:
        """Go on once the present work is saved, or the user has let it go."""
        self._workspace.tutor.leave()
        if not self._document.modified:
            then()
            return
        buttons = Button.Save | Button.Discard | Button.Cancel
        box = QMessageBox(QMessageBox.Icon.NoIcon, "Unsaved changes", "", buttons, self._window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(f"Save the changes to “{self.name}”?")
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        answers: dict[int, Callable[[], object]] = {
            Button.Save: partial(self.save, then),
            Button.Discard: then,
        }
        box.finished.connect(lambda answer: answers.get(answer, lambda: None)())
        box.open()

    def open(self, path: Path) -> None:
        """The file is read first, so that a damaged one leaves the open work alone. So does a lesson."""

        def arrived(scene: tuple[Project, View]) -> None:
            lesson = scene[0].lesson
            if lesson is None or self._is_untouched:
                self.when_safe(partial(self._show, scene, path))
            if lesson:
                remember_file(path)
                self._workspace.tutor.start(lesson, None if self._document.own_work.path == path else path)

        self._read(path, arrived)

    def open_as_work(self, path: Path, then: Callable[[], object]) -> None:
        self._read(path, lambda scene: self.when_safe(partial(self._show, scene, path, then)))

    def _show(
        self, scene: tuple[Project, View], path: Path, then: Callable[[], object] | None = None
    ) -> None:
        self._document.load(*scene, path)
        remember_file(path)
        if then:
            then()

    def _read(self, path: Path, then: Callable[[tuple[Project, View]], None]) -> None:
        from workbench.files.projects import load_project

        self._workspace.playback.pause()
        self._workspace.task.start("Opening the project…", partial(load_project, path), then)

    def offer_recovery(self) -> None:
        self._abandoned = abandoned_copies()
        if self._abandoned:
            text = f"The workbench ended with unsaved work in {count(len(self._abandoned), 'window')}."
            self._workspace.noticed.emit(Notice(text, True, ("Restore", self.restore_all), lasting=True))

    def restore_all(self) -> None:
        """Each in a window of its own. This one serves, if nothing has been done in it."""
        copies, self._abandoned = abandoned_copies(), []
        if copies and self._is_untouched:
            self.restore(copies.pop(0))
        for copy in copies:
            self.window_wanted.emit(copy)

    def restore(self, copy: Copy) -> None:
        def show(scene: tuple[Project, View]) -> None:
            if copy.claim():
                self.autosave.adopt(copy)
                self._document.load(*scene, copy.origin, saved=False)
                self._workspace.say("The unsaved work is restored.")

        self._read(copy.path, lambda scene: self.when_safe(partial(show, scene)))

    def _discard_all(self) -> None:
        for copy in self._abandoned:
            if copy.claim():
                copy.remove()
                copy.release()
        self._abandoned = []
        self._workspace.say("The unsaved work is discarded.")
