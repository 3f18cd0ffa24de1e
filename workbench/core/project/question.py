"""What a step can ask, and what a learner answers. All of it is plain data: a lesson never holds code."""

import os
from collections.abc import Mapping
from dataclasses import field, replace
from typing import Annotated, ClassVar, Literal, Self, TypeAlias

from pydantic import Discriminator, Field, NonNegativeInt

from workbench.core.project.lesson import MAX_OPTIONS, Name, Words
from workbench.core.project.stamp import Stamp
from workbench.core.settings import Kind, settings

MAX_CONDITIONS, MAX_VERTICES, MAX_STROKES = 6, 2_000, 20

Stroke = tuple[tuple[float, float], ...]
# Until the learner commits: every model's result; the one that is asked about; all after the playhead.
Hidden = Literal["models", "model", "next", "nothing"]
Lock = Literal["data", "settings"]
Relation = Literal["=", "<", "<=", ">", ">="]
_ABOUT_THE_RUN = ("converged", "diverged", "diagnosis", "safe-rate", "weights")  # Clear however it ends.


def new_id() -> str:
    """An id is random, so it tells nothing of the order in which options were written."""
    return os.urandom(6).hex()


@settings
class Quantity:
    """A number of the scene. `core/questions/quantities.py` has the names, and the fields of each."""

    name: Name = "objective"
    setup: NonNegativeInt | None = None  # The model's id. None is the one that the step has chosen.
    step: NonNegativeInt | None = None  # Of the run. None is the end.
    index: NonNegativeInt = 0  # Of a weight or a class.
    word: Name = ""  # A setting's keyword, or a diagnosis's code.


@settings
class Condition:
    quantity: Quantity = field(default_factory=Quantity)
    relation: Relation = ">="
    value: float = 0.0
    plus: Quantity | None = None  # Added to `value`, to compare two quantities.


@settings
class Asked(Kind):
    """What all kinds of question have."""

    is_about_edits: ClassVar[bool] = False  # The learner's own scene is the answer.
    id: Name = field(default="", compare=False)  # It lasts through every edit. A hand-in names it.
    former: Stamp | None = field(default=None, compare=False)  # How it stood before it had an id.
    prompt: Words = ""
    explanation: Words = ""
    hides: Hidden = "models"
    locks: tuple[Lock, ...] = ("data", "settings")
    personal: bool = True  # In homework, the student's id seeds the data.

    @property
    def has_key(self) -> bool:
        raise NotImplementedError

    @property
    def texts(self) -> tuple[str, ...]:
        return self.prompt, self.explanation

    @property
    def quantities(self) -> list[Quantity]:
        return []

    @property
    def is_about_the_end(self) -> bool:
        """Whether the answer is read off the weights at which a run ends."""
        return False

    @property
    def takes(self) -> str:
        """Two questions can take the same answer only if this name is the same for both."""
        return self.kind

    @property
    def rests_on(self) -> tuple[str, ...]:
        """The answer can depend on these parts of the view, which are named as in a `Stamp`."""
        return "setup", "probe"

    @property
    def offered(self) -> dict[str, str]:
        """Maps the id of each option, in order, to its words."""
        return {}

    @property
    def right_options(self) -> tuple[int, ...]:
        return ()

    def with_option_ids(self) -> Self:
        return self

    def without_key(self) -> Self:
        return replace(self, explanation="", former=None)


@settings
class Choice(Asked):
    title: ClassVar[str] = "A choice"
    about: ClassVar[str] = "The learner picks one of a few options."
    kind: Literal["choice"] = "choice"
    personal: bool = False
    options: Annotated[tuple[Words, ...], Field(max_length=MAX_OPTIONS)] = ()
    option_ids: Annotated[tuple[Name, ...], Field(max_length=MAX_OPTIONS)] = field(default=(), compare=False)
    correct: NonNegativeInt | None = None  # From 0.

    @property
    def has_key(self) -> bool:
        return self.correct is not None and self.correct < len(self.options)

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
        return (self.correct,) if self.correct is not None and self.has_key else ()

    def with_option_ids(self) -> Self:
        """Options that lack ids are known by the places that they have now."""
        if len(self.options) == len(self.option_ids) == len(set(self.option_ids)):
            return self
        return replace(self, option_ids=tuple(map(str, range(len(self.options)))))

    def with_options(self, options: Mapping[str, str]) -> Self:
        """The options are given as in `offered`. The tick stays with its option."""
        ids, earlier = tuple(options), list(self.offered)
        right = (ids.index(earlier[at]) for at in self.right_options if earlier[at] in ids)
        return replace(self, options=tuple(options.values()), option_ids=ids, correct=next(right, None))

    def without_key(self) -> Self:
        return replace(Asked.without_key(self), correct=None)


@settings
class Number(Asked):
    title: ClassVar[str] = "A number"
    about: ClassVar[str] = "The learner types a quantity of the scene, such as J or an error count."
    kind: Literal["number"] = "number"
    quantity: Quantity | None = None
    tolerance: Annotated[float, Field(ge=0)] = 0.0
    relative: bool = False  # The tolerance is a share of the answer.

    @property
    def has_key(self) -> bool:
        return self.quantity is not None

    @property
    def quantities(self) -> list[Quantity]:
        return [self.quantity] if self.quantity else []

    @property
    def is_about_the_end(self) -> bool:
        return any(one.step is None and one.name not in _ABOUT_THE_RUN for one in self.quantities)

    def without_key(self) -> Self:
        return replace(Asked.without_key(self), quantity=None)


@settings
class Drawing(Asked):
    title: ClassVar[str] = "A drawing"
    about: ClassVar[str] = "The learner draws the boundary, or clicks where the next step will land."
    kind: Literal["drawing"] = "drawing"
    target: Literal["boundary", "next-step"] = "boundary"
    tolerance: Annotated[float, Field(gt=0)] | None = (
        None  # Of the plot's side, or of the step. None is usual.
    )

    @property
    def has_key(self) -> bool:
        return True  # The scene itself is the key.

    @property
    def is_about_the_end(self) -> bool:
        return self.target == "boundary"

    @property
    def takes(self) -> str:
        return self.target

    @property
    def rests_on(self) -> tuple[str, ...]:
        return ("setup", "axes", "window") if self.target == "boundary" else ("setup", "step", "plane")


@settings
class Goal(Asked):
    title: ClassVar[str] = "A goal"
    about: ClassVar[str] = "The learner changes the points or the settings until some conditions hold."
    is_about_edits: ClassVar[bool] = True
    kind: Literal["goal"] = "goal"
    hides: Hidden = "nothing"
    locks: tuple[Lock, ...] = ("settings",)
    conditions: Annotated[tuple[Condition, ...], Field(max_length=MAX_CONDITIONS)] = ()

    @property
    def has_key(self) -> bool:
        return bool(self.conditions)

    @property
    def quantities(self) -> list[Quantity]:
        return [part for one in self.conditions for part in (one.quantity, one.plus) if part]

    def without_key(self) -> Self:
        return replace(Asked.without_key(self), conditions=())


QUESTIONS = (Choice, Number, Drawing, Goal)
Question: TypeAlias = Annotated[Choice | Number | Drawing | Goal, Discriminator("kind")]


@settings
class Answer:
    """A goal's answer is the scene that holds this."""

    choice: NonNegativeInt | None = None
    number: float | None = None
    typed: Name = ""  # The number as it was typed, which is kept even if it cannot be read.
    strokes: Annotated[
        tuple[Annotated[Stroke, Field(max_length=MAX_VERTICES)], ...], Field(max_length=MAX_STROKES)
    ] = ()
    words: Words = ""  # The learner's own few sentences.
    committed: bool = False  # The outcome is shown from then on, except in homework.


@settings
class Homework:
    """What marks a lesson as the students' copy."""

    student: Name = ""
