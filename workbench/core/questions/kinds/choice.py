"""A question that is answered by picking one option."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import field, replace
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, NonNegativeInt

from workbench.core.project.lesson import MAX_OPTIONS, Name, Words
from workbench.core.project.project import Project, Step
from workbench.core.project.question import Answer
from workbench.core.questions.marking import AnswerCount, AnswerKey, AnswerMark, MarkableQuestion
from workbench.core.questions.step_scene import StepScene
from workbench.core.settings import settings

LETTERS = "ABCDEFGH"


@settings
class ChoiceQuestion(MarkableQuestion):
    title: ClassVar[str] = "A choice"
    about: ClassVar[str] = "The learner picks one of a few options."
    kind: Literal["choice"] = "choice"
    personal: bool = False
    options: Annotated[tuple[Words, ...], Field(max_length=MAX_OPTIONS)] = ()
    option_ids: Annotated[tuple[Name, ...], Field(max_length=MAX_OPTIONS)] = field(default=(), compare=False)
    correct: NonNegativeInt | None = None  # From 0.

    @property
    def has_key(self) -> bool:
        return bool(self.right_options)

    @property
    def texts(self) -> tuple[str, ...]:
        return self.prompt, *self.options, self.explanation

    @property
    def rests_on(self) -> tuple[str, ...]:
        return "setup", "probe", "axes", "step"

    @property
    def offered(self) -> dict[str, str]:
        return dict(zip(self.with_option_ids().option_ids, self.options, strict=True))

    @property
    def right_options(self) -> tuple[int, ...]:
        return (self.correct,) if self.correct is not None and self.correct < len(self.options) else ()

    def with_option_ids(self) -> Self:
        """Return the question with an id for each option. Options that lack ids get their present places."""
        if len(self.options) == len(self.option_ids) == len(set(self.option_ids)):
            return self
        return replace(self, option_ids=tuple(map(str, range(len(self.options)))))

    def with_options(self, options: Mapping[str, str]) -> Self:
        """Return the question with other options, given as in `offered`. The tick stays with its option."""
        ids, earlier = tuple(options), list(self.offered)
        right = (ids.index(earlier[at]) for at in self.right_options if earlier[at] in ids)
        return replace(self, options=tuple(options.values()), option_ids=ids, correct=next(right, None))

    def without_key(self) -> Self:
        return replace(super().without_key(), correct=None)

    def key(self, written: StepScene) -> AnswerKey:
        (right,) = self.right_options
        return AnswerKey(self.options[right], f"{LETTERS[right]}: {self.options[right]}")

    def mark(self, answer: Answer, written: StepScene, attempt: StepScene) -> AnswerMark:
        if answer.choice is None or answer.choice >= len(self.options):
            return AnswerMark(None)
        return AnswerMark(answer.choice == self.correct, LETTERS[answer.choice])

    def is_answered(self, answer: Answer, written: StepScene, project: Project) -> bool:
        return answer.choice is not None

    def feedback(self, key: AnswerKey, mark: AnswerMark, *, to_lecturer: bool) -> str:
        chose = f"{'The student' if to_lecturer else 'You'} chose {mark.given}. "
        truth = f"The answer is {LETTERS[self.correct or 0]}."
        return f"{mark.lead} {chose if mark.is_right is False else ''}{truth}".strip()

    def flaws(self, step: Step) -> Iterator[str]:
        options = [option.strip() for option in self.options]
        if len(options) < 2 or not all(options):
            yield "Write two options or more, and leave none empty."
        elif len(set(options)) < len(options):
            yield "Two options are the same."
        if not self.has_key:
            yield "Mark the right option."
        if self.personal:
            yield "The right option is the same for all, so it must hold for every student’s data."

    def answer_counts(self, marked: Sequence[tuple[Answer, AnswerMark]]) -> list[AnswerCount]:
        picked = Counter(answer.choice for answer, _ in marked)
        return [
            AnswerCount(f"{LETTERS[at]}: {text}", picked[at], at == self.correct)
            for at, text in enumerate(self.options)
        ]
