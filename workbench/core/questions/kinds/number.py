"""A question that is answered by typing the value of a quantity."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field

from workbench.core.errors import WorkbenchError
from workbench.core.project.project import Project, Step
from workbench.core.project.question import Answer, Quantity
from workbench.core.questions.marking import AnswerKey, AnswerMark, MarkableQuestion
from workbench.core.questions.quantities import kind_of, measure
from workbench.core.questions.step_scene import StepScene
from workbench.core.settings import settings
from workbench.core.wording import number


@settings
class NumberQuestion(MarkableQuestion):
    title: ClassVar[str] = "A number"
    about: ClassVar[str] = "The learner types a quantity of the scene, such as J or an error count."
    is_read_off_the_fit: ClassVar[bool] = True
    kind: Literal["number"] = "number"
    quantity: Quantity | None = None
    tolerance: Annotated[float, Field(ge=0)] = 0.0
    relative: bool = False  # The tolerance is a share of the answer.

    @property
    def has_key(self) -> bool:
        return self.quantity is not None

    @property
    def asked_quantity(self) -> Quantity | None:
        return self.quantity

    @property
    def is_about_the_end(self) -> bool:
        return any(one.step is None and kind_of(one).needs_an_optimum for one in self.quantities)

    def without_key(self) -> Self:
        return replace(super().without_key(), quantity=None)

    def _value_and_slack(self, written: StepScene) -> tuple[float, float]:
        (quantity,) = self.quantities
        value = written.cached(quantity, lambda: measure(quantity, written))
        return value, self.tolerance * (abs(value) if self.relative else 1)

    def key(self, written: StepScene) -> AnswerKey:
        value, slack = self._value_and_slack(written)
        return AnswerKey(value, f"{number(value, 5)} ± {number(slack, 2)}" if slack else number(value, 9))

    def mark(self, answer: Answer, written: StepScene, attempt: StepScene) -> AnswerMark:
        if answer.number is None:
            return AnswerMark(None)
        value, slack = self._value_and_slack(written)
        is_right = abs(answer.number - value) <= slack + 1e-8 * max(1, abs(value))
        return AnswerMark(is_right, number(answer.number, 9))

    def is_answered(self, answer: Answer, written: StepScene, project: Project) -> bool:
        return answer.number is not None

    def flaws(self, step: Step) -> Iterator[str]:
        if self.quantity is None:
            yield "Choose the quantity."

    def unfairness(self, written: StepScene) -> Iterator[str]:
        if self.quantity and not self.tolerance:
            with suppress(WorkbenchError):
                if abs((value := measure(self.quantity, written)) - round(value, 4)) > 1e-8:
                    yield "With no tolerance, an answer must be right to eight decimal places."

    def answer_counts(self, marked: Sequence[tuple[Answer, AnswerMark]]) -> None:
        return None
