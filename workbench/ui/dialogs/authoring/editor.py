"""The dock in which a lesson is written, beside the scene."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QButtonGroup,
    QMenu,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from workbench.core.project.lesson import MAX_TITLE
from workbench.core.project.project import Step
from workbench.core.project.question import Question
from workbench.core.questions.handed_out import HandedOut
from workbench.core.questions.kinds.registry import QUESTIONS
from workbench.live.workspace import Workspace
from workbench.ui.controls.actions import Actions
from workbench.ui.controls.numbers import finish_typing
from workbench.ui.controls.side_dock import SideDock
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
from workbench.ui.dialogs.authoring.draft import LessonDraft
from workbench.ui.dialogs.authoring.hall_preview import HallPreview
from workbench.ui.dialogs.authoring.keys import EditorKeys
from workbench.ui.dialogs.authoring.presenting_page import PresentingPage
from workbench.ui.dialogs.authoring.question_page import QuestionPage
from workbench.ui.dialogs.authoring.snapshots import Snapshots, StandIn
from workbench.ui.dialogs.authoring.step_list import StepList
from workbench.ui.dialogs.authoring.words_page import WordsPage
from workbench.ui.forms.limited_text import LimitedLine
from workbench.ui.style.theme import current_theme

if TYPE_CHECKING:
    from workbench.ui.dialogs.authoring.other_lessons import OtherLessons

_WIDTH = 394  # Pixels: three thumbnails.
_LEAST_HEIGHT = 270
_LOW = 560  # A lower window has no room for the preview.
_TALL = 1000  # In a lower window, a question's form takes the room of the second row of steps.


class LessonEditor(SideDock):
    def __init__(
        self,
        workspace: Workspace,
        actions: Actions,
        handed_out: HandedOut,
        make_stand_in: Callable[[], StandIn],
        parent: QWidget,
    ) -> None:
        super().__init__("Lesson editor", _WIDTH, parent)
        self._workspace, self._actions = workspace, actions
        self._shown: tuple[object, int, object] | None = None
        self._refusal = ""
        self.draft = draft = LessonDraft(workspace, handed_out, self)
        self.snapshots = Snapshots(workspace, make_stand_in, self)
        self.name = described(LimitedLine(MAX_TITLE), "Lesson title", "The title of the whole lesson.")
        self.steps, self.preview = StepList(self.snapshots.thumbnail), HallPreview()
        self.words, self.presenting = WordsPage(workspace, draft), PresentingPage(draft)
        self.question = QuestionPage(workspace)
        self.source: OtherLessons | None = None
        self.caution, self._caution_card = label(wrap=True), frame("card")
        self._caution_card.setProperty("warning", True)
        column(self.caution, on=self._caution_card, margins=(10, 5, 10, 5))
        self._add_buttons()
        self._add_tabs()
        self._arrange()
        self._show_page(None)
        self._connect()
        EditorKeys(self)

    def _add_buttons(self) -> None:
        draft, actions = self.draft, self._actions
        self.buttons: dict[str, QToolButton] = {}
        for text, about, role, run in (
            ("Add this scene", "Add what the window shows as a step.", "", actions["add step"].trigger),
            ("Add text", "Add a step of text alone, with no plots.", "", actions["add text"].trigger),
            (
                "Show its scene",
                "Put the step's scene in the window. Undo goes back.",
                "link",
                draft.show_scene,
            ),
            ("Use this scene", "Give the step what the window now shows.", "link", draft.use_scene),
            ("Run the lesson", "Rehearse from this step. F5 then presents it.", "remedy", self._run),
            ("Save…", "Save one file that students can open.", "", actions["save as"].trigger),
            ("Close", "Close the editor. The lesson stays in your project.", "link", self.hide),
        ):
            made = self.buttons[text] = button(text, about, role)
            made.clicked.connect(lambda *_, run=run: run())
        self.more = button("Steps", "Copy, move or remove steps.", menu=lazy_menu(self._fill_steps, self))
        self.assign = button("Assign…", actions["assign"].statusTip())
        self.reset_edits = button(
            "Reset the edits made while running it",
            "Some steps hold edits from running the lesson. Whoever opens the file would start from them.",
            "link",
        )

    def _add_tabs(self) -> None:
        self.add_question = button(
            "Add a question",
            "Ask the learner to predict something, or to reach a goal.",
            "link",
            menu=lazy_menu(self._fill_kinds, self),
        )
        self.add_question.setStyleSheet("QToolButton { padding-right: 17px; }")
        self.words_tab = button("Words", "The step's title, its text and something to try.", "tab")
        self.presenting_tab = button("Presenting", "Your notes, and the step's panes and controls.", "tab")
        self.question_tab = button("Question", "What the step asks, and its answer.", "tab")
        self._tabs = QButtonGroup(self)
        for tab in (self.words_tab, self.presenting_tab, self.question_tab):
            tab.setCheckable(True)
            self._tabs.addButton(tab)
        self.words_tab.setChecked(True)

    def _arrange(self) -> None:
        add, add_text, show, use, run, save, close = self.buttons.values()
        self._step_part, self._writing, card, body = QWidget(), QWidget(), frame("card"), QWidget()
        tabs = row(*self._tabs.buttons(), self.add_question, None, spacing=8)
        pages = [(page, 1) for page in (self.words, self.presenting, self.question)]
        column(tabs, *pages, self.preview, on=self._step_part, spacing=5)
        self.steps.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Maximum)
        column(
            row(label("Lesson", "heading"), self.name, close, spacing=6),
            self.steps,
            row(add, add_text, None, self.more),
            row(show, use, None, spacing=8),
            (self._step_part, 1000),
            None,
            self._caution_card,
            self.reset_edits,
            row(run, None, self.assign, save),
            on=self._writing,
            spacing=5,
        )
        self._column = column(self._writing, on=card, margins=(6, 6, 6, 6))
        column(card, on=body, margins=(6, 2, 0, 7))
        body.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        body.setMinimumSize(_WIDTH, _LEAST_HEIGHT)
        self.setWidget(body)

    def _connect(self) -> None:
        draft = self.draft
        for pushed in self.findChildren(QAbstractButton):
            pushed.pressed.connect(lambda: finish_typing(self.window()))
        self.name.textEdited.connect(
            lambda text: draft.type_in(self.name, partial(draft.change_lesson, title=text))
        )
        for part in (self.name, self.words, self.presenting.notes, self.presenting.summary):
            part.refused.connect(self._refuse)
        self.assign.clicked.connect(self._actions["assign"].trigger)
        self.reset_edits.clicked.connect(draft.reset_edits)
        self.question.edited.connect(self._take_question)
        self.question.solved.connect(draft.keep_solution)
        self.question.unsolved.connect(lambda: draft.change(solution=None))
        self.question.duplicated.connect(draft.duplicate)
        self.question.probe.placed.connect(draft.pin_probe)
        self.steps.currentRowChanged.connect(draft.choose)
        self.steps.itemDoubleClicked.connect(draft.show_scene)
        self.steps.moved.connect(draft.move_to)
        self.steps.removed.connect(draft.remove)
        self.steps.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.steps.customContextMenuRequested.connect(
            lambda point: self.more.menu().popup(self.steps.mapToGlobal(point))
        )
        draft.added.connect(self._begin_writing)
        self.snapshots.taken.connect(self._show_pictures)
        for signal in (self._tabs.buttonToggled, draft.changed, self._workspace.changed):
            signal.connect(self.refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._shown = None
        self.refresh()
        self._workspace.changed.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        self.snapshots.close()  # Its fits must not slow a lesson that is being shown.
        self._workspace.changed.emit()

    def refresh(self) -> None:
        if not self.isVisible() or self._workspace.document.in_gesture:
            return
        lesson, place, step = self.draft.lesson, self.draft.place, self.draft.step
        if lesson and lesson.homework:  # A students' copy has taken the window.
            self.hide()
            return
        self._show_page(step)
        before = self._shown
        if before and before[0] is lesson and before[1:] == (place, current_theme()):
            return
        self._shown, self._refusal = (lesson, place, current_theme()), ""
        self.snapshots.want(lesson, place)
        self.steps.show_steps(self.draft.steps, place)
        self._show_pictures()
        if self.name.text() != (title := lesson.title if lesson else ""):
            self.name.setText(title)
        if step:
            is_another = not before or before[1] != place
            self.words.show_step(step, is_another=is_another)
            self.presenting.show_step(step, is_another=is_another)
        set_shown(self.assign, bool(lesson and lesson.asking))
        set_shown(self.reset_edits, bool(lesson and lesson.has_work))
        for part in (self.name, self.buttons["Run the lesson"], self.buttons["Save…"]):
            part.setEnabled(bool(step))
        for name in ("Show its scene", "Use this scene"):
            self.buttons[name].setEnabled(bool(step and not step.text_alone))
        self._show_caution()

    def _show_pictures(self) -> None:
        self.preview.show_picture(*self.snapshots.whole())
        self.steps.viewport().update()

    def _show_page(self, step: Step | None) -> None:
        asks = bool(step and step.question)
        if step and self.question_tab.isChecked() and not asks:
            self.words_tab.setChecked(True)
        is_open = self.question_tab.isChecked()
        parts: dict[QWidget, bool] = {
            self._step_part: bool(step),
            self.question_tab: asks,
            self.add_question: bool(step and not asks),
            self.words: self.words_tab.isChecked(),
            self.presenting: self.presenting_tab.isChecked(),
            self.question: is_open,
            self.preview: not is_open and self.window().height() >= _LOW,
        }
        # What goes is hidden first, or the dock would grow to hold both pages.
        for part, shown in sorted(parts.items(), key=lambda pair: pair[1]):
            set_shown(part, shown)
        self.steps.keep_to_one_row(is_open and self.window().height() < _TALL)
        if step and is_open:
            self.question.show_step(step, self.draft.place)

    def _begin_writing(self) -> None:
        self.words_tab.setChecked(True)
        self.words.heading.selectAll()
        self.words.heading.setFocus()
        self.activateWindow()

    def _fill_steps(self, menu: QMenu) -> None:
        draft = self.draft
        menu.addAction(self._actions["copy steps"])
        menu.addSeparator()
        for text, run, applies in (
            ("Duplicate the step", draft.duplicate, draft.lesson),
            ("Move it earlier", partial(draft.move_by, -1), draft.place > 0),
            ("Move it later", partial(draft.move_by, 1), draft.place < len(draft.steps) - 1),
            ("Remove it", draft.remove, draft.lesson),
        ):
            add_entry(menu, text, run).setEnabled(bool(applies))

    def offer_other_lessons(self) -> None:
        from workbench.ui.dialogs.authoring.other_lessons import OtherLessons

        if self.source is None:
            self.source = OtherLessons(self._workspace)
            self.source.chosen.connect(self._copy_in)
            self._column.addWidget(self.source)
        self._writing.hide()
        self.source.show()
        self.source.lessons.setFocus()

    def show_steps(self) -> None:
        if self.source:
            self.source.hide()
        self._writing.show()

    def _copy_in(self, steps: Sequence[Step]) -> None:
        self.show_steps()
        if steps:
            self.draft.copy_in(steps)

    def _fill_kinds(self, menu: QMenu) -> None:
        has_scene = not (self.draft.step and self.draft.step.text_alone)
        for kind in QUESTIONS:
            if has_scene or not kind.needs_a_scene:
                add_entry(menu, kind.title, partial(self._ask, kind.kind), about=kind.about)

    def _ask(self, kind: str) -> None:
        if step := self.draft.step:
            self._take_question(replace(self.question.new(kind, step), id=self.draft.handed_out.new_draft()))
            self.question_tab.setChecked(True)
            self.question.prompt.setFocus()

    def _take_question(self, question: Question | None, typed_in: QWidget | None = None) -> None:
        """Store the step's question, and drop any trial answer, which was to the question as it stood."""
        if step := self.draft.step:
            change = partial(
                self.draft.change,
                question=question,
                edited=None if step.answer else step.edited,
                solution=step.solution if question and question.is_about_edits else None,
            )
            if typed_in:
                self.draft.type_in(typed_in, change)
            else:
                change()

    def _refuse(self, why: str) -> None:
        self._refusal = why
        self._show_caution()

    def _show_caution(self) -> None:
        draft = self.draft
        self.caution.setText(self._refusal or draft.handed_out.warning(draft.lesson, draft.place))
        set_shown(self._caution_card, bool(self.caution.text()))

    def _run(self) -> None:
        self._workspace.tutor.start_own(self.draft.place)
