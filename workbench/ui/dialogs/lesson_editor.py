"""Writing a lesson. It is part of the project, so it is undone, autosaved and saved with it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractButton,
    QButtonGroup,
    QCheckBox,
    QDialog,
    QFormLayout,
    QListWidget,
    QMenu,
    QPushButton,
    QWidget,
)

from workbench.core.project.lesson import MAX_STEPS, MAX_TEXT, MAX_TITLE
from workbench.core.project.project import Lesson, Step
from workbench.core.project.question import Question
from workbench.core.questions.handed_out import HandedOut
from workbench.core.questions.identities import identified
from workbench.core.questions.kinds.registry import QUESTIONS
from workbench.live.workspace import Workspace
from workbench.ui.controls.actions import Actions
from workbench.ui.controls.numbers import Field
from workbench.ui.controls.scroller import Scroller
from workbench.ui.controls.widgets import (
    add_entry,
    button,
    column,
    described,
    frame,
    label,
    lazy_menu,
    row,
    set_shown,
)
from workbench.ui.dialogs.question_page import QuestionPage
from workbench.ui.forms.limited_text import LimitedLine, LimitedText
from workbench.ui.forms.prose import Prose
from workbench.ui.panels.setup_panel import entries_of

_ABOUT_FORMULAS = "Formulas go between dollar signs: $w^\\top x$"


def _listed(number: int, step: Step) -> str:
    asks = f"\nQuestion: {step.question.title.lower()}" if step.question else ""
    return f"{number}. {step.title}{asks}"


class LessonEditor(QDialog):
    def __init__(
        self, workspace: Workspace, actions: Actions, handed_out: HandedOut, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Write a lesson")
        self._workspace, self._document = workspace, workspace.document
        self._shown: object = ()
        self._typing_in: object = None
        self._refusal, self._handed_out = "", handed_out
        self.name = described(LimitedLine(MAX_TITLE), "Lesson title", "The title of the whole lesson.")
        self.steps = described(
            QListWidget(), "Steps", "The lesson's steps, in order. Double-click one to see its scene."
        )
        self.heading = described(LimitedLine(MAX_TITLE), "Step title", "A few words on what the step shows.")
        self.text = described(
            LimitedText(), "Text", "Two or three sentences. LaTeX goes between dollar signs."
        )
        self.task = described(LimitedLine(MAX_TEXT), "Something to try", "What the learner should do next.")
        self.plays = described(
            QCheckBox("Play the run on arrival"), "Play on arrival", "Start the playback when the step opens."
        )
        self.controls = button(
            "Controls when presenting",
            "The settings that presentation mode offers for this step.",
            menu=lazy_menu(self._fill_controls, self, stays_open=True),
        )
        self.preview, self.remark = Prose(workspace), label(_ABOUT_FORMULAS, "muted")
        self.caution, self._caution_card = label(wrap=True), frame("card")
        self._caution_card.setProperty("warning", True)
        column(self.caution, on=self._caution_card, margins=(10, 5, 10, 5))
        self.buttons: dict[str, QPushButton] = {}
        for text, about, run in (
            ("Add this scene", "Add what the window now shows as a step.", self.add_step),
            ("Up", "Move the step earlier.", partial(self._move, -1)),
            ("Down", "Move the step later.", partial(self._move, 1)),
            ("Remove", "Remove the step.", self._remove),
            (
                "Show its scene",
                "Put the step's scene in the window. Undo brings the present one back.",
                self._show_scene,
            ),
            (
                "Use this scene",
                "Give the step what the window now shows, and keep its words and its question.",
                self._use_scene,
            ),
            ("Run the lesson", "See the lesson as students will.", self._run),
            ("Save…", "Save one file that students can open.", actions["save as"].trigger),
        ):
            made = self.buttons[text] = described(QPushButton(text, autoDefault=False), text, about)
            made.clicked.connect(lambda *_, run=run: run())
        self.reset_edits = button(
            "Reset the edits made while running it",
            "Some steps hold edits from running the lesson. Whoever opens the file would start from them.",
            "link",
        )
        self.reset_edits.clicked.connect(self._reset_edits)
        self._add_questions(actions)
        self._arrange()
        for pushed in self.findChildren(QAbstractButton):
            pushed.pressed.connect(self._finish_typing)
        self.addActions([actions[name] for name in ("undo", "redo", "save")])
        self.name.textEdited.connect(
            lambda text: self._type(self.name, lambda: self._set(self._steps, title=text))
        )
        self.heading.textEdited.connect(
            lambda text: self._type(self.heading, partial(self._change, title=text))
        )
        self.task.textEdited.connect(lambda text: self._type(self.task, partial(self._change, task=text)))
        self.text.edited.connect(lambda text: self._type(self.text, partial(self._change, text=text)))
        for field in (self.name, self.heading, self.text, self.task):
            field.refused.connect(self._refuse)
        self.plays.clicked.connect(lambda: self._change(plays=self.plays.isChecked()))
        self.steps.currentRowChanged.connect(self.refresh)
        self.steps.itemDoubleClicked.connect(self._show_scene)
        workspace.changed.connect(self.refresh)

    def _add_questions(self, actions: Actions) -> None:
        self.words, self.question = QWidget(), QuestionPage(self._workspace)
        self.question.edited.connect(self._take_question)
        self.question.duplicated.connect(self._duplicate)
        self.add_question = button(
            "Add a question",
            "Ask the learner to predict something, or to reach a goal.",
            menu=lazy_menu(self._fill_kinds, self),
        )
        self.words_tab = button("Words", "The step's title, its text and something to try.", "tab")
        self.question_tab = button("Question", "What the step asks, and its answer.", "tab")
        tabs = QButtonGroup(self)
        for tab in (self.words_tab, self.question_tab):
            tab.setCheckable(True)
            tabs.addButton(tab)
        self.words_tab.setChecked(True)
        self.question_tab.toggled.connect(self.refresh)
        assign = actions["assign"]
        self.assign = described(
            QPushButton(assign.text(), autoDefault=False), assign.text(), assign.statusTip()
        )
        self.assign.clicked.connect(assign.trigger)
        duplicate = QAction("Duplicate the step", self.steps)
        duplicate.triggered.connect(self._duplicate)
        self.steps.addAction(duplicate)
        self.steps.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def _arrange(self) -> None:
        add, up, down, remove, show, use, run, save = self.buttons.values()
        form = QFormLayout()
        form.addRow("Title", self.heading)
        form.addRow("Text", self.text)
        form.addRow("", self.remark)
        form.addRow("Try", self.task)
        steps = column(self.steps, add, row(up, down, remove), self.assign)
        column(
            form,
            row(self.plays, None, self.controls, self.add_question),
            label("As it will read", "heading"),
            Scroller("As it will read", self.preview),
            on=self.words,
            spacing=8,
        )
        step = column(
            row(self.words_tab, self.question_tab, None, spacing=8),
            (self.words, 1),
            (self.question, 1),
            self._caution_card,
            self.reset_edits,
            row(show, use, None, run, save),
            spacing=8,
        )
        column(
            row(label("Lesson"), self.name, spacing=8),
            row(steps, (step, 1), spacing=14),
            on=self,
            margins=(12, 12, 12, 12),
            spacing=10,
        )
        self.steps.setMaximumWidth(230)
        self.steps.setWordWrap(True)
        self.resize(840, 600)

    @property
    def _steps(self) -> list[Step]:
        lesson = self._document.project.lesson
        return list(identified(lesson).steps) if lesson else []

    def refresh(self) -> None:
        if not self.isVisible():
            return
        lesson, steps = self._document.project.lesson, self._steps
        if lesson and lesson.homework:  # A students' copy has taken the window.
            self.hide()
            return
        place = min(max(self.steps.currentRow(), 0), len(steps) - 1)
        self._show_question(steps[place] if steps else None)
        self.preview.show_text(
            steps[place].text if steps else "Set up a scene in the window, and add it as the first step.",
            draft_of=(place, len(steps)),
        )
        if self._shown == (lesson, place):
            self._show_caution()
            return
        self._shown, self._refusal = (lesson, place), ""
        self.assign.setVisible(bool(lesson and lesson.asking))
        self.reset_edits.setVisible(bool(lesson and lesson.has_work))
        with QSignalBlocker(self.steps):
            self.steps.clear()
            self.steps.addItems([_listed(number, step) for number, step in enumerate(steps, 1)])
            self.steps.setCurrentRow(place)
            words = ("", "", "", "")
            if lesson:
                words = (lesson.title, steps[place].title, steps[place].task, steps[place].text)
            for field, text in zip((self.name, self.heading, self.task), words, strict=False):
                if field.text() != text:
                    field.setText(text)
            self.text.show_text(words[3])
        self._show_caution()
        self.plays.setChecked(bool(steps) and steps[place].plays)
        fields = (self.name, self.heading, self.text, self.task, self.plays, self.controls)
        for part in (*fields, self.add_question, *[*self.buttons.values()][1:]):
            part.setEnabled(bool(steps))

    def _show_question(self, step: Step | None) -> None:
        asks = bool(step and step.question)
        is_open = asks and self.question_tab.isChecked()
        parts: dict[QWidget, bool] = {
            self.words_tab: asks,
            self.question_tab: asks,
            self.add_question: not asks,
        }
        parts |= {self.words: not is_open, self.question: is_open}
        # What goes is hidden first, or the dialog would grow to hold both pages.
        for part, shown in sorted(parts.items(), key=lambda pair: pair[1]):
            set_shown(part, shown)
        if step and is_open:
            self.question.show_step(step)

    def _finish_typing(self) -> None:
        """Take in a number that is still being typed. A button takes no focus, so it would be left behind."""
        if isinstance(field := self.focusWidget(), Field):
            field.editingFinished.emit()

    def _fill_kinds(self, menu: QMenu) -> None:
        for kind in QUESTIONS:
            add_entry(menu, kind.title, partial(self._ask, kind.kind), about=kind.about)

    def _ask(self, kind: str) -> None:
        question = self.question.new(kind, self._steps[self.steps.currentRow()])
        self._take_question(replace(question, id=self._handed_out.new_draft()))
        self.question_tab.setChecked(True)
        self.question.prompt.setFocus()

    def _take_question(self, question: Question | None, typed_in: QWidget | None = None) -> None:
        """Store the step's question, and drop any trial answer, which was to the question as it stood."""
        step = self._steps[self.steps.currentRow()]
        change = partial(self._change, question=question, edited=None if step.answer else step.edited)
        if typed_in:
            self._type(typed_in, change)
        else:
            change()

    def _refuse(self, why: str) -> None:
        self._refusal = why
        self._show_caution()

    def _show_caution(self) -> None:
        lesson = self._document.project.lesson
        self.caution.setText(self._refusal or self._handed_out.warning(lesson, self.steps.currentRow()))
        set_shown(self._caution_card, bool(self.caution.text()))

    def _set(self, steps: list[Step], place: int | None = None, **changes: Any) -> None:
        project = self._document.project
        lesson = None
        if steps:
            lesson = replace(project.lesson or Lesson("My lesson", ()), steps=tuple(steps), **changes)
        self._document.edit("Edit the lesson", replace(project, lesson=lesson))
        self.refresh()
        if place is not None:
            self.steps.setCurrentRow(place)

    def _change(self, **changes: Any) -> None:
        if steps := self._steps:
            steps[self.steps.currentRow()] = replace(steps[self.steps.currentRow()], **changes)
            self._set(steps)

    def _type(self, field: QWidget, edit: Callable[[], None]) -> None:
        """Make an edit by typing. A stretch of typing in one field is one undo entry."""
        done = self._document.history.done
        goes_on = bool(done) and self._typing_in == (field, self.steps.currentRow(), id(done[-1]))
        entries = len(done)
        edit()
        if goes_on and len(done) > entries:
            self._document.history.merge_last_two()
        self._typing_in = (field, self.steps.currentRow(), id(done[-1])) if done else None

    def _scene(self) -> Step:
        return Step(replace(self._document.project, lesson=None, answer=None), self._document.view)

    def add_step(self, scene: Step | None = None) -> None:
        last = len(self._steps)
        self._insert(last, replace(scene or self._scene(), title=f"Step {last + 1}"))

    def _duplicate(self) -> None:
        if steps := self._steps:
            step = steps[self.steps.currentRow()]
            question = step.question and replace(step.question, id=self._handed_out.new_draft(), former=None)
            self._insert(self.steps.currentRow() + 1, replace(step, edited=None, question=question))

    def _insert(self, place: int, step: Step) -> None:
        if len(steps := self._steps) >= MAX_STEPS:
            self._workspace.warn(f"A lesson can have at most {MAX_STEPS} steps.")
            return
        self._set([*steps[:place], step, *steps[place:]], place)
        self.words_tab.setChecked(True)
        self.heading.selectAll()
        self.heading.setFocus()

    def _move(self, by: int) -> None:
        steps, place = self._steps, self.steps.currentRow()
        if 0 <= place + by < len(steps):
            steps.insert(place + by, steps.pop(place))
            self._set(steps, place + by)

    def _remove(self) -> None:
        self._set([step for place, step in enumerate(self._steps) if place != self.steps.currentRow()])

    def _show_scene(self) -> None:
        step = self._steps[self.steps.currentRow()]
        self._document.show_scene(
            "Show a step's scene", replace(step.project, lesson=self._document.project.lesson), step.view
        )

    def _use_scene(self) -> None:
        scene, controls = self._scene(), self._steps[self.steps.currentRow()].view.sliders
        self._change(project=scene.project, view=replace(scene.view, sliders=controls), edited=None)

    def _reset_edits(self) -> None:
        if lesson := (project := self._document.project).lesson:
            self._document.edit("Reset the lesson's edits", replace(project, lesson=lesson.as_written()))

    def _run(self) -> None:
        if self._document.project.lesson:
            self.hide()
            self._workspace.tutor.start_own(self.steps.currentRow())

    def _fill_controls(self, menu: QMenu) -> None:
        step = self._steps[self.steps.currentRow()]
        found = entries_of(step.project.setup(step.view.setup), step.project.dataset)
        usual = tuple(entry.path for entry in found if not entry.spec.rare)

        def toggle(path: str) -> None:
            view = self._steps[self.steps.currentRow()].view
            shown = set(usual if view.sliders is None else view.sliders) ^ {path}
            self._change(
                view=replace(view, sliders=tuple(entry.path for entry in found if entry.path in shown))
            )

        for entry in found:
            is_on = entry.path in (usual if step.view.sliders is None else step.view.sliders)
            add_entry(
                menu, entry.spec.title, partial(toggle, entry.path), about=entry.spec.help, checked=is_on
            )
