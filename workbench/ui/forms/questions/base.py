"""The two views that each kind of question has: the author's form and the learner's input."""

from dataclasses import replace
from typing import Any, ClassVar, Generic, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workbench.core.project.project import Step
from workbench.core.project.question import Question
from workbench.live.state.asking import Asking
from workbench.live.workspace import Workspace
from workbench.ui.forms.questions.fields import AskedStep

Q = TypeVar("Q", bound=Question)
T = TypeVar("T")


def spliced(items: tuple[T, ...], place: int, *new: T) -> tuple[T, ...]:
    return (*items[:place], *new, *items[place + 1 :])


class QuestionForm(QWidget, Generic[Q]):
    """The part of the lesson editor that belongs to one kind."""

    edited = Signal(object, object)  # The new question, and the field if it is being typed in.
    refused = Signal(str)
    caption: ClassVar[str]
    question: Q

    @staticmethod
    def new(step: Step) -> Q:
        """Return a question of its kind to start from."""
        raise NotImplementedError

    def show_question(self, question: Q, subject: AskedStep) -> None:
        raise NotImplementedError

    def _change(self, typed_in: QWidget | None = None, **changes: Any) -> None:
        self.edited.emit(replace(self.question, **changes), typed_in)


class AnswerInput(Generic[Q]):
    """The part of the learner's card that belongs to one kind. It drafts the answer through the `Quiz`."""

    block: QWidget | None = None  # A control that takes the card's width.
    inline: QWidget | None = None  # A control that stands before the status and the buttons.

    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.quiz = workspace, workspace.quiz

    def show_answer(self, question: Q, *, afresh: bool) -> None:
        """Fill the controls from the quiz. `afresh` is true for a question that has just come up."""

    @property
    def shown_controls(self) -> list[QWidget]:
        return [control for control in (self.block, self.inline) if control]

    def hint(self, asking: Asking) -> str:
        """Return what the card says until there is a verdict."""
        raise NotImplementedError
