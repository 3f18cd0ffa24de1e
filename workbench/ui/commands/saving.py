"""The window's files: saving and opening, and the questions that keep work from being lost."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMessageBox, QWidget

from workbench.core.errors import WorkbenchError
from workbench.core.project.project import Lesson, Project
from workbench.core.project.view import View
from workbench.files.atomic import stamp_of
from workbench.live.keeping.autosave import Autosave
from workbench.live.keeping.copies import DISCARDED_DAYS, keep_discarded
from workbench.live.keeping.storage import remember_file
from workbench.live.lessons.visit import Visit
from workbench.live.state.document import Work
from workbench.live.workspace import Workspace
from workbench.ui.controls.actions import Actions
from workbench.ui.dialogs.files import ask_to_save

Button, Standard = QMessageBox.StandardButton, QKeySequence.StandardKey
Then = Callable[[], object]


def _name_of(path: Path | None, lesson: Lesson | None) -> str:
    if path:
        from workbench.files.recognition import project_title

        return project_title(path)
    return " ".join(re.sub(r'[/\\:*?"<>|]', " ", lesson.title if lesson else "").split()) or "Untitled"


def _project_in(path: Path) -> Project | None:
    from workbench.files.projects import load_project

    with suppress(WorkbenchError):
        return load_project(path)[0]
    return None


class Saver(QObject):
    def __init__(self, workspace: Workspace, window: QWidget) -> None:
        super().__init__(window)
        self._workspace, self._document, self._window = workspace, workspace.document, window
        self._tutor = workspace.tutor
        self.autosave = Autosave(workspace)

    @property
    def name(self) -> str:
        visit = self._tutor.visit
        return _name_of(self._tutor.path, visit.lesson if visit else self._document.project.lesson)

    @property
    def is_untouched(self) -> bool:
        work = self._tutor.own_work
        return not (work.modified or work.path)

    def add_actions(self, actions: Actions) -> None:
        actions.add(
            "save", "Save", "Save the data, the models, the view and any lesson", self.save, Standard.Save
        )
        actions.add(
            "save as", "Save as…", "Save the project under another name", self.save_as, "Ctrl+Shift+S"
        )

    def save(self, then: Then | None = None) -> None:
        """Save the project. One that a browser has renamed or zipped is first given a proper name."""
        from workbench.files.projects import has_project_ending

        self._document.end()
        work = self._tutor.shown_work
        if (path := work.path) is None or not has_project_ending(path):
            self.save_as(then)
        elif work.stamp and stamp_of(path) not in ("", work.stamp):
            self._confirm(f"“{path.name}” has changed on disk since it was opened or saved here.", path, then)
        elif work.would_replace_data(partial(_project_in, path)):
            self._confirm(f"Saving would replace the data in “{path.name}” by other data.", path, then)
        else:
            self._save_over(path, then)

    def save_as(self, then: Then | None = None) -> None:
        ask_to_save(
            self._window, "Save the project", f"{self.name}.workbench", partial(self._save_over, then=then)
        )

    def _save_over(self, path: Path, then: Then | None) -> None:
        from workbench.files.projects import holds_lesson

        work = self._tutor.shown_work
        if (work.project.lesson is None or path != work.path) and holds_lesson(path):
            self._confirm(f"“{path.name}” holds a lesson, which saving would replace.", path, then)
        else:
            self.save_to(path, then)

    def save_to(self, path: Path, then: Then | None = None) -> None:
        from workbench.files.projects import save_project

        self._document.end()
        work = self._tutor.shown_work
        try:
            save_project(path, work.project, work.view)
        except WorkbenchError as error:
            self._workspace.warn(str(error))
            return
        self._tutor.mark_saved(path, stamp_of(path))
        self.autosave.save_now()
        remember_file(path)
        has_work = work.project.lesson and work.project.lesson.has_work
        self._workspace.say(f"Saved {path.name}{', with its lesson and your edits' if has_work else ''}.")
        if then:
            then()

    def _confirm(self, danger: str, path: Path, then: Then | None) -> None:
        box = self._question(danger, Button.Cancel)
        elsewhere = box.addButton("Save as…", QMessageBox.ButtonRole.AcceptRole)
        elsewhere.clicked.connect(lambda: self.save_as(then))
        box.addButton("Replace it", QMessageBox.ButtonRole.DestructiveRole).clicked.connect(
            lambda: self.save_to(path, then)
        )
        box.setDefaultButton(elsewhere)
        box.open()

    def _question(self, text: str, buttons: QMessageBox.StandardButton) -> QMessageBox:
        box = QMessageBox(QMessageBox.Icon.NoIcon, "Save", "", buttons, self._window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(text)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        return box

    def _ask_about_changes(self, then: Then, discard: Then) -> None:
        box = self._question(
            f"Save the changes to “{self.name}”?", Button.Save | Button.Discard | Button.Cancel
        )
        if not self.autosave.is_failing:
            box.setInformativeText(
                f"If you discard them, File ▸ Restore discarded work has them for {DISCARDED_DAYS} days."
            )
        answers: dict[int, Then] = {Button.Save: partial(self.save, then), Button.Discard: discard}
        box.finished.connect(lambda answer: answers.get(answer, lambda: None)())
        box.open()

    def when_safe(self, then: Then) -> None:
        """Go on, outside any lesson, once the window's project is saved or the user has let it go."""

        def go_on() -> None:
            self._tutor.leave()
            then()

        def discard() -> None:
            self._keep_discarded(self._tutor.own_work)
            go_on()

        if not self._tutor.own_work.modified:
            go_on()
            return
        if self._tutor.visit and not self._tutor.visit.is_own:
            self._tutor.leave()
        self._ask_about_changes(go_on, discard)

    def _keep_discarded(self, work: Work) -> None:
        name, table = _name_of(work.path, work.project.lesson), work.project.dataset.name
        with suppress(OSError, WorkbenchError):  # The user has let it go, and must be able to leave.
            keep_discarded(work, f"{name} ({table})" if name == "Untitled" and table else name)

    def when_all_safe(self, then: Then, let_go: tuple[Visit, ...] = ()) -> None:
        """Go on once the project and the lessons are safe. Nothing is dropped until every answer is in."""

        def go_on() -> None:
            for discarded in let_go:
                self._keep_discarded(discarded.as_project())
            then()

        if visit := next((one for one in self._tutor.unsaved_visits if one not in let_go), None):
            self._tutor.start(visit)
            self._ask_about_changes(
                partial(self.when_all_safe, then, let_go), partial(self.when_all_safe, then, (*let_go, visit))
            )
        else:
            self.when_safe(go_on)

    def open(self, path: Path, place: int | None = None) -> None:
        """Open a project. It is read first, so that a damaged file leaves the open work alone."""
        path = path.absolute()
        stamp = stamp_of(path)

        def arrived(scene: tuple[Project, View]) -> None:
            if place is not None and (stored := scene[0].lesson):
                at_place = replace(stored, place=min(place, len(stored.steps) - 1))
                scene = replace(scene[0], lesson=at_place), scene[1]
            work, lesson, present = Work.opened(*scene, path, stamp), scene[0].lesson, self._tutor.own_work
            remember_file(path)
            earlier = next((v for v in self._tutor.visits if v.file and v.file.path == path), None)
            if lesson and earlier and earlier.modified:
                self._tutor.start(earlier)
            elif lesson and (present.path, present.stamp) == (path, stamp) and present.project.lesson:
                self._tutor.start_own()
            elif lesson is None or self.is_untouched or present.path == path:
                self.when_safe(partial(self.take_up, work, follow=True))
            else:
                self._tutor.start(Visit(lesson, file=work, place=lesson.place))
            if earlier and not earlier.modified:
                self._tutor.forget(earlier)

        self.read(path, arrived)

    def take_up(self, work: Work, *, follow: bool = False) -> None:
        self._document.take_up(work)
        if follow:
            self._tutor.start_own()

    def read(self, path: Path, then: Callable[[tuple[Project, View]], None]) -> None:
        from workbench.files.projects import load_project

        self._workspace.playback.pause()
        self._workspace.task.start("Opening the project…", partial(load_project, path), then)
