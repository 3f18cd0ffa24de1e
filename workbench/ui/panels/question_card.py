"""A step's question under its text: the prompt, the answer, and then the verdict and the explanation."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from workbench.core.errors import WorkbenchError
from workbench.core.project.lesson import MAX_TEXT, MAX_TITLE
from workbench.core.project.library import own_names
from workbench.core.project.question import Answer, Choice, Drawing, Number, Question
from workbench.core.questions.marking import LETTERS
from workbench.core.questions.typed import typed_number
from workbench.core.wording import number
from workbench.live.lessons.quiz import Verdict
from workbench.live.state.asking import Asking
from workbench.live.state.scene import Scene
from workbench.live.workspace import Workspace
from workbench.ui.controls.actions import Actions
from workbench.ui.controls.widgets import action_button, column, described, frame, label, row, set_shown
from workbench.ui.forms.limited_text import LimitedLine, LimitedText
from workbench.ui.forms.prose import Prose, rough_height
from workbench.ui.panels.options import Options, verdict_colour

_HOW = {
    "boundary": "Drag on the data plot to draw your boundary. A straight stroke counts as its whole line.",
    "next-step": "Click in the Weights plot where the next step will land.",
}
_NEARLY_ALL = 200  # A stretch, against the spring's 1.
_EXAMPLES = "such as 4.2, −1/3 or 2e-3"


def _told(question: Question, verdict: Verdict, is_students: bool) -> str:
    who, whose = ("The student", "The student’s") if is_students else ("You", "Your")
    key, (is_right, given) = verdict
    if question.is_about_edits:
        if is_right is None:
            return "The goal is still to be reached."
        return "✓ The goal is reached." if is_right else f"✗ {given[:1].upper()}{given[1:].rstrip('.')}."
    lead = {True: "✓ Right.", False: "✗ Not quite.", None: ""}[is_right]
    if isinstance(question, Choice):
        truth = f"The answer is {LETTERS[question.correct or 0]}."
        return f"{lead} {f'{who} chose {given}. ' if is_right is False else ''}{truth}".strip()
    yours = f"{whose} prediction is {given}." if given and not isinstance(question, Number) else ""
    is_drawn = isinstance(question, Drawing) and question.target == "boundary"  # The plot tells the answer.
    return " ".join(filter(None, (lead, yours, "" if yours and is_drawn else f"The answer is {key.words}.")))


def _as_typed(answer: Answer) -> str:
    if typed_number(answer.typed) == answer.number:
        return answer.typed
    return "" if answer.number is None else repr(answer.number).removesuffix(".0")


class QuestionCard(QWidget):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        super().__init__()
        self._workspace, self._quiz = workspace, workspace.quiz
        self._asking: Asking | None = None
        self._room = 0
        self.prompt, self.explanation = Prose(workspace, lead="Question: "), Prose(workspace)
        self.options = Options(workspace)
        self.options.chosen.connect(lambda place: self._quiz.draft("Choose an answer", choice=place))
        self.field = described(
            LimitedLine(MAX_TITLE, "Your answer"), "Your answer", f"A number, {_EXAMPLES}."
        )
        self.field.textEdited.connect(
            lambda text: self._quiz.type_in("Type an answer", number=typed_number(text), typed=text)
        )
        self.field.textEdited.connect(workspace.changed)
        self.field.returnPressed.connect(self._enter)
        self.status = label(wrap=True)
        self.status.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.status.setWordWrap(True)  # This also restores the policy's height for width.
        self.clear, self.reveal = (
            action_button(actions[name], "link") for name in ("clear drawing", "reveal")
        )
        self.commit, self.again = (
            action_button(actions["commit"], "remedy"),
            action_button(actions["try again"], "link"),
        )
        self.words = described(
            LimitedText("Your reasoning, in a few sentences (optional)"),
            "Your reasoning",
            f"It is handed in with your answer. At most {MAX_TEXT:,} characters.",
            "answer",
        )
        self.words.edited.connect(lambda text: self._quiz.type_in("Type your reasoning", words=text))
        self.words.refused.connect(workspace.warn)
        self.field.refused.connect(workspace.warn)
        self._line = QWidget()
        self._row = row(
            self.field,
            (self.status, _NEARLY_ALL),
            None,
            self.clear,
            self.reveal,
            self.commit,
            self.again,
            on=self._line,
            spacing=8,
        )
        parts = (frame("rule"), self.prompt, self.options, self._line, self.words, self.explanation)
        self._column = column(*parts, on=self, margins=(0, 3, 0, 1), spacing=3)

    def set_room(self, width: int) -> None:
        """Its own width would not do: a scroll bar changes that, and could then come and go without end."""
        self._room = width
        self._place_status()

    def height_to_come(self, width: int) -> int:
        """About how much the verdict, the explanation and the step's task will add at that width."""
        if not (asking := self._asking) or asking.homework or self._quiz.is_revealed:
            return 0
        texts = (asking.question.explanation, asking.step.task and f"Try: {asking.step.task}")
        return sum(rough_height(text, self.font(), width) for text in texts if text)

    def _place_status(self) -> None:
        """In a narrow card the status has a line of its own, unless only “Try again” stands beside it."""
        is_alone = self._quiz.is_revealed and self.field.isHidden()
        is_narrow = self._room < (20 if is_alone else 32) * self.fontMetrics().height()
        if is_narrow and self._row.indexOf(self.status) >= 0:
            self._column.insertWidget(self._column.indexOf(self._line) + 1, self.status)
        elif not is_narrow and self._row.indexOf(self.status) < 0:
            self._row.insertWidget(1, self.status, _NEARLY_ALL)

    def _enter(self) -> None:
        if typed_number(self.field.text()) is not None:
            self.field.clearFocus()
            self._quiz.commit()

    def show_scene(self, scene: Scene) -> None:
        if (asking := scene.asking) is None:
            return
        quiz, question, is_new = self._quiz, asking.question, asking is not self._asking
        self._asking, answer, is_revealed = asking, quiz.answer, quiz.is_revealed
        self.prompt.show_text(question.prompt)
        self.explanation.show_text(question.explanation if is_revealed else "")
        if isinstance(question, Choice):
            self.options.show_options(
                question.options, answer.choice, question.correct if is_revealed else None
            )
        if is_new or self.field.text() != _as_typed(answer):
            self.field.setText(_as_typed(answer))
        self.words.show_text(answer.words, afresh=is_new)
        line = self.fontMetrics().height()
        self.field.setFixedWidth(7 * line)
        self.field.setReadOnly(not quiz.takes_answer)
        self.words.setReadOnly(not asking.homework)  # A lecturer reads them in an opened hand-in.
        self.words.setFixedHeight(2 * line + 14)
        for part in (self.options, self.field, self.words):
            part.setEnabled(not asking.needs_id)
        self.options.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, is_revealed)
        if not scene.in_gesture:  # The plots must hold still under the pointer.
            self._show_status(asking)
            for own, shown in (
                (self.options, isinstance(question, Choice)),
                (self.field, isinstance(question, Number) and not (is_revealed and answer.number is None)),
                (self.clear, bool(quiz.target)),
                (self.reveal, quiz.can_reveal),
                (self.commit, quiz.can_reveal),
                (self.again, is_revealed),
                (self._line, not (asking.homework and isinstance(question, Choice))),
                (self.words, bool(asking.homework or answer.words)),
                (self.explanation, is_revealed),
            ):
                set_shown(own, shown)
            self._place_status()

    def _show_status(self, asking: Asking) -> None:
        verdict, is_right = self._quiz.verdict(), None
        if isinstance(verdict, WorkbenchError):
            text = f"This cannot be checked. {verdict}"
        elif verdict and (self._quiz.is_revealed or verdict.mark.is_right is not None):
            is_students = asking.is_students(self._workspace.document.project)
            text, is_right = _told(asking.question, verdict, is_students), verdict.mark.is_right
        elif self._quiz.is_revealed:
            text = "Checking…"
        else:
            text = self._how(asking)
        self.status.setText(text)
        theme_colour = "palette(placeholder-text)" if is_right is None else verdict_colour(is_right)
        is_told = isinstance(verdict, Verdict) and (self._quiz.is_revealed or is_right is not None)
        sheet = f"QLabel {{ color: {theme_colour}; font-weight: {'bold' if is_told else 'normal'}; }}"
        if sheet != self.status.styleSheet():
            self.status.setStyleSheet(sheet)

    def _how(self, asking: Asking) -> str:
        question, typed, value = asking.question, self.field.text().strip(), self._quiz.answer.number
        if asking.needs_id:
            return "Type your student id first."
        if isinstance(question, Number):
            if value is None:
                return (
                    f"That is not a number yet. Type one {_EXAMPLES}." if typed else f"A number, {_EXAMPLES}."
                )
            return "" if typed.replace("-", "−") == number(value, 9) else f"Read as {number(value, 9)}."
        if question.is_about_edits:
            if asking.homework and (own := own_names(self._workspace.document.project)):
                return f"A hand-in holds no code, so {own} cannot be marked. Choose a built-in one."
            if self._quiz.can_commit and not self._workspace.document.veil:
                return "Checking…"
            names = {"data": "the points", "settings": "the settings"}
            free = " or ".join(words for lock, words in names.items() if lock not in question.locks)
            return f"Change {free or 'the scene'}. The scene as you leave it is your answer."
        return _HOW.get(asking.target, "" if asking.homework else "Choose one, and commit to it.")
