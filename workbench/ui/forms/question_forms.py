"""The part of a question's form that belongs to its kind."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any, ClassVar, Generic, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from workbench.core.errors import WorkbenchError
from workbench.core.models.parts.timeline import Timeline
from workbench.core.project.lesson import MAX_OPTIONS, MAX_TEXT
from workbench.core.project.project import Step
from workbench.core.project.question import (
    MAX_CONDITIONS,
    Choice,
    Condition,
    Drawing,
    Goal,
    Number,
    Quantity,
    new_id,
)
from workbench.core.questions.drawings import USUAL_TOLERANCE
from workbench.core.questions.marking import LETTERS
from workbench.core.questions.quantities import RELATIONS, VOCABULARY
from workbench.ui.controls.numbers import parse_number, spell
from workbench.ui.controls.widgets import button, column, described, frame, label, row, set_shown
from workbench.ui.forms.limited_text import LimitedLine
from workbench.ui.forms.question_fields import DropDown, QuantityPicker, Subject, number_field

Q = TypeVar("Q", Choice, Number, Drawing, Goal)
T = TypeVar("T")

_USUAL_SHARE = 0.02  # Of a number that is not whole.
_SIGNS = {relation: relation.replace("<=", "≤").replace(">=", "≥") for relation in RELATIONS}


def _spliced(items: tuple[T, ...], place: int, *new: T) -> tuple[T, ...]:
    return (*items[:place], *new, *items[place + 1 :])


class KindForm(QWidget, Generic[Q]):
    edited = Signal(object, object)  # The new question, and the field if it is being typed in.
    refused = Signal(str)
    caption: ClassVar[str]
    question: Q

    @staticmethod
    def new(step: Step) -> Q:
        """A question of its kind to start from."""
        raise NotImplementedError

    def show_question(self, question: Q, subject: Subject) -> None:
        raise NotImplementedError

    def _change(self, typed_in: QWidget | None = None, **changes: Any) -> None:
        self.edited.emit(replace(self.question, **changes), typed_in)


class OptionRow(QWidget):
    def __init__(self, letter: str) -> None:
        super().__init__()
        self.right = described(QCheckBox(letter), f"{letter} is right", "Tick the right option.")
        self.right.setFixedWidth(self.fontMetrics().horizontalAdvance("W") + 28)
        self.text = described(LimitedLine(MAX_TEXT), f"Option {letter}", "LaTeX goes between dollar signs.")
        self.up = button("↑", "Move this option up.", "quiet")
        self.remove = button("×", "Remove this option.", "quiet")
        row(self.right, self.text, self.up, self.remove, on=self)


class ChoiceForm(KindForm[Choice]):
    caption = "Options"

    def __init__(self) -> None:
        super().__init__()
        self.rows = [OptionRow(letter) for letter in LETTERS[:MAX_OPTIONS]]
        self.add = button("Add an option", f"A choice can have {MAX_OPTIONS} options.", "link")
        column(*self.rows, row(self.add, None), on=self)
        self.add.clicked.connect(self._add)
        for place, own in enumerate(self.rows):
            own.right.clicked.connect(lambda *_, place=place: self._change(correct=place))
            own.text.textEdited.connect(partial(self._reword, place))
            own.text.refused.connect(self.refused)
            own.up.clicked.connect(lambda *_, place=place: self._move_up(place))
            own.remove.clicked.connect(lambda *_, place=place: self._remove(place))
        self.rows[0].up.setEnabled(False)

    @staticmethod
    def new(step: Step) -> Choice:
        return Choice().with_options({new_id(): "", new_id(): ""})

    def show_question(self, question: Choice, subject: Subject) -> None:
        self.question, options = question, question.options
        for place, own in enumerate(self.rows):
            set_shown(own, place < len(options))
            set_shown(own.remove, len(options) > 2)
            own.right.setChecked(place == question.correct)
            if place < len(options) and own.text.text() != options[place]:
                own.text.setText(options[place])
                own.text.setCursorPosition(0)
        set_shown(self.add, len(options) < MAX_OPTIONS)

    def _reword(self, place: int, text: str) -> None:
        self._change(self.rows[place].text, options=_spliced(self.question.options, place, text))

    def _add(self) -> None:
        self._offer([*self.question.offered.items(), (new_id(), "")])
        self.rows[len(self.question.options) - 1].text.setFocus()

    def _move_up(self, place: int) -> None:
        options = list(self.question.offered.items())
        options.insert(place - 1, options.pop(place))
        self._offer(options)

    def _remove(self, place: int) -> None:
        self._offer(_spliced(tuple(self.question.offered.items()), place))

    def _offer(self, options: Iterable[tuple[str, str]]) -> None:
        self.edited.emit(self.question.with_options(dict(options)), None)


def _is_whole(quantity: Quantity | None) -> bool:
    return bool(quantity and quantity.name in VOCABULARY and VOCABULARY[quantity.name].is_whole)


class NumberForm(KindForm[Number]):
    caption = "Quantity"

    def __init__(self) -> None:
        super().__init__()
        self.quantity = QuantityPicker(self.refused.emit, of_edits=False)
        self.tolerance = number_field(
            "Tolerance", "How far off an answer may be, either way.", self._tolerate, self.refused.emit
        )
        self.unit = DropDown("Unit of the tolerance", "A fixed amount, or a share of the answer.")
        self.unit.setMinimumContentsLength(16)
        within = row(label("Right within"), self.tolerance, self.unit, None, spacing=6)
        column(self.quantity, within, on=self)
        self.quantity.picked.connect(self._measure)
        self.unit.picked.connect(self._change_unit)

    @staticmethod
    def new(step: Step) -> Number:
        """The errors are a quantity that every model has."""
        has_steps = step.project.setup(step.view.setup).offers(Timeline)
        return Number(quantity=Quantity(name="errors", step=step.view.step if has_steps else None))

    @property
    def _shown_tolerance(self) -> float:
        return self.question.tolerance * (100 if self.question.relative else 1)

    def show_question(self, question: Number, subject: Subject) -> None:
        self.question = question
        self.quantity.show_quantity(question.quantity or Quantity(name=""), subject)
        self.tolerance.show_text(spell(self._shown_tolerance))
        self.unit.show_options({False: "either way", True: "% of the answer"}, question.relative)

    def _measure(self, quantity: Quantity) -> None:
        """A count starts out exact, and any other number with some slack."""
        if (is_whole := _is_whole(quantity)) == _is_whole(self.question.quantity):
            self._change(quantity=quantity)
        else:
            self._change(quantity=quantity, tolerance=0 if is_whole else _USUAL_SHARE, relative=not is_whole)

    def _tolerate(self, text: str) -> None:
        if not 0 <= (tolerance := parse_number(text)) <= 1e100:
            raise WorkbenchError("A tolerance lies between 0 and 10¹⁰⁰.")
        self._change(tolerance=tolerance / (100 if self.question.relative else 1))

    def _change_unit(self, relative: bool) -> None:
        self._change(relative=relative, tolerance=self._shown_tolerance / (100 if relative else 1))


class DrawingForm(KindForm[Drawing]):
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
    def new(step: Step) -> Drawing:
        return Drawing()

    def show_question(self, question: Drawing, subject: Subject) -> None:
        self.question, target = question, question.target
        self.target.show_options(
            {"boundary": "Where the boundary will go", "next-step": "Where the next step will land"}, target
        )
        self.tolerance.show_text(spell(100 * (question.tolerance or USUAL_TOLERANCE[target])))
        self.unit.setText("% of the plot’s side" if target == "boundary" else "% of the step’s length")

    def _aim(self, target: str) -> None:
        if target != self.question.target:
            self._change(target=target, tolerance=None, hides="models" if target == "boundary" else "next")

    def _tolerate(self, text: str) -> None:
        if not 0.001 <= (percent := parse_number(text)) <= 1000:
            raise WorkbenchError("A drawing’s tolerance lies between 0.001% and 1000%.")
        self._change(tolerance=percent / 100)


class ConditionRow(QWidget):
    edited = Signal(object)

    def __init__(self, refuse: Callable[[str], None]) -> None:
        super().__init__()
        self._condition = Condition()
        self.relation = DropDown("Relation", "How the quantity must compare with the number.")
        self.relation.setMinimumContentsLength(1)
        self.relation.setFixedWidth(46)
        self.value = number_field(
            "Bound",
            "The number to compare with.",
            lambda text: self._change(value=parse_number(text)),
            refuse,
        )
        self.compare = button("+", "Add a second quantity to the number, to compare the two.", "tab")
        self.compare.setCheckable(True)
        self.remove = button("×", "Remove this condition.", "quiet")
        bound = self.relation, self.value, self.compare, self.remove
        self.quantity = QuantityPicker(refuse, *bound, of_edits=True)
        self.plus, self._second = QuantityPicker(refuse, of_edits=True), QWidget()
        row(column(3, label("plus", "muted"), None), (self.plus, 1), on=self._second, spacing=6)
        column(self.quantity, self._second, 2, frame("rule"), on=self)
        self.quantity.picked.connect(lambda quantity: self._change(quantity=quantity))
        self.plus.picked.connect(lambda quantity: self._change(plus=quantity))
        self.relation.picked.connect(lambda relation: self._change(relation=relation))
        self.compare.clicked.connect(lambda on: self._change(plus=self._condition.quantity if on else None))

    def show_condition(self, condition: Condition, subject: Subject) -> None:
        self._condition = condition
        self.quantity.show_quantity(condition.quantity, subject)
        self.relation.show_options(_SIGNS, condition.relation)
        self.value.show_text(spell(condition.value))
        self.compare.setChecked(condition.plus is not None)
        set_shown(self._second, condition.plus is not None)
        if condition.plus:
            self.plus.show_quantity(condition.plus, subject)

    def _change(self, **changes: Any) -> None:
        self.edited.emit(replace(self._condition, **changes))


class GoalForm(KindForm[Goal]):
    caption = "All must hold"

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[ConditionRow] = []  # Made as they are needed: each has seven drop-downs.
        self.add = button("Add a condition", f"A goal can have {MAX_CONDITIONS} conditions.", "link")
        self._column = column(row(self.add, None), on=self, spacing=6)
        self.add.clicked.connect(self._add)

    def _make_row(self) -> None:
        place, own = len(self.rows), ConditionRow(self.refused.emit)
        own.edited.connect(partial(self._splice, place))
        own.remove.clicked.connect(lambda: self._splice(place))
        self.rows.append(own)
        self._column.insertWidget(place, own)
        parts = (one for one in own.findChildren(QWidget) if one.window() is self.window())
        stops = (one for one in parts if one.focusPolicy() & Qt.FocusPolicy.TabFocus)
        for first, second in pairwise([self.add, *stops, self.add]):  # Else Tab would reach it last of all.
            QWidget.setTabOrder(first, second)

    @staticmethod
    def new(step: Step) -> Goal:
        return Goal(conditions=(Condition(quantity=Quantity(name="errors"), relation="=", value=0),))

    def show_question(self, question: Goal, subject: Subject) -> None:
        self.question, conditions = question, question.conditions
        while len(self.rows) < len(conditions):
            self._make_row()
        for place, own in enumerate(self.rows):
            if place < len(conditions):
                own.show_condition(conditions[place], subject)
            set_shown(own, place < len(conditions))
            set_shown(own.remove, len(conditions) > 1)
        set_shown(self.add, len(conditions) < MAX_CONDITIONS)

    def _add(self) -> None:
        usual = Condition(quantity=Quantity(name="added-points"), relation="<=", value=1)
        self._splice(len(self.question.conditions), usual)

    def _splice(self, place: int, *new: Condition) -> None:
        self._change(conditions=_spliced(self.question.conditions, place, *new))


FORMS: dict[str, type[KindForm[Any]]] = {
    "choice": ChoiceForm,
    "number": NumberForm,
    "drawing": DrawingForm,
    "goal": GoalForm,
}
