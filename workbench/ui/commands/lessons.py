"""The Lessons menu: following lessons, writing them, and presenting."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from workbench.core.errors import WorkbenchError
from workbench.core.project.lesson import MAX_STEPS
from workbench.core.project.project import Step
from workbench.core.wording import count
from workbench.live.keeping.progress import built_in_visit, lesson_progress
from workbench.live.lessons.visit import Visit
from workbench.live.state.document import Work
from workbench.live.workspace import Workspace
from workbench.ui.commands.assigning import Assigner
from workbench.ui.commands.publishing import Publisher
from workbench.ui.commands.saving import Saver
from workbench.ui.controls.actions import Actions
from workbench.ui.panels.strip import Strip
from workbench.ui.views.data.editor import Editor

if TYPE_CHECKING:
    from workbench.ui.dialogs.gallery import Gallery
    from workbench.ui.dialogs.lesson_editor import LessonEditor


class Teaching(QObject):
    presenting_changed = Signal(bool)

    def __init__(
        self,
        workspace: Workspace,
        window: QWidget,
        actions: Actions,
        data_editor: Editor,
        strip: Strip,
        saver: Saver,
    ) -> None:
        super().__init__(window)
        self._workspace, self._tutor, self._document = workspace, workspace.tutor, workspace.document
        self._window, self._actions = window, actions
        self._data_editor, self._strip, self._saver = data_editor, strip, saver
        self.gallery: Gallery | None = None
        self.editor: LessonEditor | None = None
        self.assigner = Assigner(workspace, window, saver)
        self.publisher = Publisher(workspace, window, saver)
        self.presenting = False
        self._tutor.changed.connect(self._arrive)

    def add_actions(self) -> None:
        add, tutor = self._actions.add, self._tutor

        def is_following() -> bool:
            return tutor.lesson is not None

        add(
            "gallery", "Gallery…", "Choose a lesson. Your own work waits for you", self.show_gallery, "Ctrl+L"
        )
        add(
            "next step",
            "Next step",
            "Go to the lesson's next step, or the next lesson",
            partial(self.turn, 1),
            "PgDown",
            icon="forward",
            enabled=lambda: tutor.can_click(1) or self._reveals_first or self._beyond(1),
        )
        add(
            "previous step",
            "Previous step",
            "Go back a step in the lesson",
            partial(self.turn, -1),
            "PgUp",
            icon="back",
            enabled=lambda: tutor.can_click(-1) or self._beyond(-1),
        )
        add(
            "reset step",
            "Reset the step",
            "Put the step back as it was written. Undo brings your edits back",
            tutor.reset,
            "Ctrl+Shift+R",
            enabled=is_following,
        )
        add(
            "earlier edits",
            "Bring back earlier edits",
            "Show this built-in lesson as you left it last time",
            tutor.bring_back_earlier,
            enabled=lambda: tutor.visit and tutor.visit.earlier,
        )
        add("close lesson", "Close the lesson", "Go back to your own work", tutor.leave, enabled=is_following)
        add(
            "add step",
            "Add this scene as a step",
            "Add what the window shows to a lesson of your own",
            self.add_step,
            "Ctrl+Shift+L",
            enabled=lambda: not self._shows_homework,
        )
        add(
            "write lesson",
            lambda: "Edit this lesson…" if tutor.lesson else "Write a lesson…",
            "Write, reorder and save the steps of a lesson",
            self.edit,
            enabled=lambda: not self._shows_homework,
        )
        self.assigner.add_action(self._actions)
        self.publisher.add_actions(self._actions)
        add(
            "present",
            "Present",
            "Full screen, with large type. Escape leaves it",
            lambda: self.present(not self.presenting),
            "F5",
            icon="present",
            checked=lambda: self.presenting,
        )
        add(
            "stop presenting",
            "Stop presenting",
            "Leave the full screen",
            partial(self.present, False),
            "Esc",
            enabled=lambda: self.presenting,
        )
        for name, text in (("reset step", "Reset"), ("close lesson", "Close")):
            self._actions[name].setIconText(text)

    def show_gallery(self) -> None:
        from workbench.ui.dialogs.gallery import Gallery

        if self.gallery is None:
            self.gallery = Gallery(self._workspace, self._window)
            self.gallery.chosen.connect(self.follow)
        current = self._tutor.visit.name if self._tutor.visit else None
        self.gallery.start(current, lambda name: lesson_progress(name, self._tutor.visits)[0])

    def close(self) -> None:
        if self.gallery:
            self.gallery.drawing.cancel()

    def follow(self, name: str, place: int = 0) -> None:
        known = next((visit for visit in self._tutor.visits if visit.name == name), None)
        visit = known or built_in_visit(name)
        self._tutor.start(visit, place % len(visit.lesson.steps))
        if visit.earlier and not known:
            text = (
                f"This lesson is as it was written. Last time you edited {count(len(visit.earlier), 'step')}."
            )
            self._workspace.say(text, ("Bring back my edits", self._tutor.bring_back_earlier))

    def _beyond(self, by: int) -> int | str | None:
        """Return the step that lies that way, or past the end of a shipped lesson, its neighbour's name."""
        tutor = self._tutor
        if tutor.lesson and 0 <= tutor.place + by < len(tutor.lesson.steps):
            return tutor.place + by + 1
        if not (tutor.visit and tutor.visit.name):
            return None
        from workbench.files.lessons import catalogue

        names = [None, *(listed.name for listed in catalogue()), None]
        return names[names.index(tutor.visit.name) + by]

    @property
    def _reveals_first(self) -> bool:
        """True if going on reveals the outcome first, since a clicker has only one button for both."""
        return self.presenting and self._workspace.quiz.can_reveal

    def turn(self, by: int) -> None:
        if self._tutor.can_click(by):
            self._tutor.click(by)
        elif by > 0 and self._reveals_first:
            self._workspace.quiz.commit()
        elif isinstance(beyond := self._beyond(by), str):
            self.follow(beyond, min(by, 0))
        elif beyond:
            self._tutor.go_to(beyond - 1)
            if by < 0:
                self._tutor.show_all_items()

    def _arrive(self) -> None:
        if self._tutor.lesson:
            self._data_editor.choose_tool("add")
            self._data_editor.choose_class(0)
            self._strip.forget_notice()
            if self.editor:
                self.editor.hide()

    @property
    def _shows_homework(self) -> bool:
        lesson = self._tutor.lesson or self._document.project.lesson
        return bool(lesson and lesson.homework)

    def _show_editor(self) -> "LessonEditor":
        from workbench.ui.dialogs.lesson_editor import LessonEditor

        if (users_lesson := self._tutor.own_work.project.lesson) and users_lesson.homework:
            raise WorkbenchError("This window’s project is homework. Write your lesson in a new window.")
        self._tutor.leave()
        self.editor = self.editor or LessonEditor(
            self._workspace, self._actions, self.assigner.handed_out, self._window
        )
        self.editor.show()
        self.editor.raise_()
        self.editor.refresh()
        return self.editor

    def add_step(self) -> None:
        scene = Step(replace(self._document.project, lesson=None, answer=None), self._document.view)
        self._show_editor().add_step(scene)

    def edit(self) -> None:
        """Open the lesson editor.

        A lesson being followed becomes the user's own: a shipped one as a copy, a file as itself.
        """
        visit = self._tutor.visit
        if visit and visit.file:
            self._saver.when_safe(partial(self._edit_file, visit))
            return
        self._show_editor()
        if visit and visit.name:
            lesson, present = visit.lesson, self._document.project.lesson
            joined = replace(present, steps=present.steps + lesson.steps) if present else lesson
            if len(joined.steps) > MAX_STEPS:
                raise WorkbenchError(f"With your own steps, that would pass the limit of {MAX_STEPS}.")
            self._document.edit("Copy a lesson", replace(self._document.project, lesson=joined))

    def _edit_file(self, visit: Visit) -> None:
        self._tutor.forget(visit)
        work = visit.as_project()
        self._saver.take_up(
            Work.opened(work.project, work.view, work.path, work.stamp, saved=not work.modified)
        )
        self._show_editor()

    def present(self, on: bool) -> None:
        if on != self.presenting:
            self.presenting = self._tutor.is_presented = on
            self.presenting_changed.emit(on)
