"""The views of a drawing. Its strokes are made on the plots, or typed."""

from typing import Literal

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from workbench.core.data.dataset import Column
from workbench.core.errors import WorkbenchError
from workbench.core.geometry.axes import Axis
from workbench.core.project.project import Step
from workbench.core.project.question import MAX_TYPED, Stroke
from workbench.core.questions.kinds.drawing import DrawingQuestion
from workbench.live.state.asking import Asking
from workbench.live.workspace import Workspace
from workbench.ui.controls.announcing import announce
from workbench.ui.controls.numbers import parse_number, spell
from workbench.ui.controls.widgets import column, described, label, row
from workbench.ui.forms.limited_text import LimitedLine
from workbench.ui.forms.questions.base import AnswerInput, QuestionForm
from workbench.ui.forms.questions.fields import AskedStep, DropDown, number_field
from workbench.ui.style.shortening import first_fitting

_MOST_SPELLED = 40  # Points. A drawing with more was made by hand, and its text would help nobody.
_FIRST_CLAIM = 255  # The greatest stretch: the field has its full width unless the card is too narrow.
_UNNAMED = (Axis(0, Column("across")), Axis(1, Column("up")))  # Until the weights' names are known.
_HINTS = {
    "boundary": "Drag on the data plot to draw your boundary. A straight stroke counts as its whole line.",
    "curve": "Drag on the data plot to draw your curve. One straight stroke counts as its whole line.",
    "next-step": "Click in the Weights plot where the next step will land.",
}
_TITLES = {
    "boundary": "Where the boundary will go",
    "curve": "Where the curve will go",
    "next-step": "Where the next step will land",
}


def _line_of(step: Step) -> Literal["boundary", "curve"]:
    return "boundary" if step.project.dataset.target is None else "curve"


class DrawingForm(QuestionForm[DrawingQuestion]):
    caption = "They draw"

    def __init__(self) -> None:
        super().__init__()
        self.target = DropDown("What is drawn", "A line on the data plot, or a click on the Weights plot.")
        self.tolerance = number_field(
            "Tolerance", "How far off a drawing may be.", self._tolerate, self.refused.emit
        )
        self.unit = label()
        column(self.target, row(label("Right within"), self.tolerance, self.unit, None, spacing=6), on=self)
        self.target.picked.connect(self._aim)

    @staticmethod
    def new(step: Step) -> DrawingQuestion:
        return DrawingQuestion(target=_line_of(step))

    def show_question(self, question: DrawingQuestion, subject: AskedStep) -> None:
        self.question, target = question, question.target
        self.target.show_options(
            {one: _TITLES[one] for one in (_line_of(subject.step), "next-step", target)}, target
        )
        self.tolerance.show_text(spell(100 * question.allowed_miss))
        self.unit.setText("% of the step’s length" if target == "next-step" else "% of the plot’s side")

    def _aim(self, target: str) -> None:
        if target != self.question.target:
            self._change(target=target, tolerance=None, hides="next" if target == "next-step" else "models")

    def _tolerate(self, text: str) -> None:
        if not 0.001 <= (percent := parse_number(text)) <= 1000:
            raise WorkbenchError("A drawing’s tolerance lies between 0.001% and 1000%.")
        self._change(tolerance=percent / 100)


class _PointsField(LimitedLine):
    """A field whose hint is the fullest example that fits."""

    def __init__(self) -> None:
        super().__init__(MAX_TYPED)
        self._examples = [""]

    def show_examples(self, examples: list[str]) -> None:
        self._examples, metrics = examples, self.fontMetrics()
        self.setPlaceholderText(first_fitting(metrics, examples, self.width() - 1.2 * metrics.height()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.show_examples(self._examples)


class DrawingInput(AnswerInput[DrawingQuestion]):
    """A field whose text is the whole drawing, for those who do not draw it on the plot."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.inline = self.field = _PointsField()
        self.field.setAccessibleName("Your drawing, as typed points")
        policy = self.field.sizePolicy()
        policy.setHorizontalStretch(_FIRST_CLAIM)
        self.field.setSizePolicy(policy)
        self._shown: tuple[tuple[Stroke, ...], str] | None = None  # The strokes, or the unread text.
        self._reading = ""  # How the text was read, or why it was not.
        self.field.textEdited.connect(self._type)
        self.field.returnPressed.connect(self._enter)
        self.field.refused.connect(workspace.warn)

    def _axes(self, asking: Asking) -> tuple[Axis, ...]:
        """Return the two axes that the question is about."""
        if asking.target != "next-step":
            return _UNNAMED if asking.axes.is_line else asking.axes.shown
        fit = self.workspace.scene().fits.get(asking.step.project.setup(asking.step.view.setup).id)
        if not (fit and fit.descent and fit.descent.objective.size > 1):
            return _UNNAMED
        return tuple(Axis(index, Column(fit.weight_names[index])) for index in asking.weight_pair(fit))

    def _read(self, text: str, asking: Asking) -> tuple[tuple[Stroke, ...], str]:
        """Return the strokes that a text stands for, and how it was read or why it was not."""
        from workbench.core.questions.typed_places import read_landing, read_strokes, strokes_in_words

        if not text.strip():
            return (), ""
        axes, is_landing = self._axes(asking), asking.target == "next-step"
        try:
            strokes = read_landing(text, axes) if is_landing else read_strokes(text, axes, asking.window)
        except WorkbenchError as error:
            return (), f"That is no answer yet. {error}"
        return strokes, f"Read as {strokes_in_words(strokes, axes)}."

    def _type(self, text: str) -> None:
        if not (asking := self.workspace.document.asking):
            return
        strokes, self._reading = self._read(text, asking)
        self._shown = strokes, (unread := "" if strokes else text.strip())
        if self._shown != (self.quiz.answer.strokes, self.quiz.answer.typed):
            self.quiz.type_in("Type a prediction", strokes=strokes, typed=unread)
        self.workspace.changed.emit()

    def _enter(self) -> None:
        announce(self.field, self._reading or self.field.accessibleDescription())

    def show_answer(self, question: DrawingQuestion, *, afresh: bool) -> None:
        from workbench.core.questions.typed_places import extent_in_words, spelled_strokes, strokes_in_words

        document, field, strokes = self.workspace.document, self.field, self.quiz.answer.strokes
        if not (asking := document.asking) or (document.in_gesture and not afresh):
            return
        axes, unread = self._axes(asking), self.quiz.answer.typed
        if afresh or (strokes, unread) != self._shown:
            self._shown, self._reading = (strokes, unread), self._read(unread, asking)[1]
            is_short = sum(map(len, strokes)) <= _MOST_SPELLED
            field.setText(unread or (spelled_strokes(strokes, axes) if is_short else ""))
            field.setCursorPosition(0)
        point = f"({axes[0].column.name}, {axes[1].column.name})"
        if asking.target == "next-step":
            examples = [f"Type {point}", point, "Type (x, y)", "(x, y)"]
            about = f"Type where the step lands, as {point}, in the Weights plot’s units."
        else:
            examples = [
                f"Type {point} {point}",
                f"{point} {point}",
                "Type (x, y) (x, y)",
                "(x, y) (x, y)",
                "Points",
            ]
            about = (
                f"Type points of your {asking.target} in order, each as {point}. Two make a straight line, "
            )
            about += f"and “and” starts another stroke. {extent_in_words(axes, asking.window)}"
        if drawn := strokes_in_words(strokes, axes):
            about = f"Your answer is {drawn}. {about}"
        if about != field.accessibleDescription():
            described(field, field.accessibleName(), about)
        field.show_examples(examples)
        field.setMaximumWidth(12 * field.fontMetrics().height())
        field.setReadOnly(not self.quiz.takes_answer)

    @property
    def shown_controls(self) -> list[QWidget]:
        return [] if self.quiz.is_revealed and not self.field.text() else [self.field]

    def hint(self, asking: Asking) -> str:
        return self._reading or _HINTS[asking.target]
