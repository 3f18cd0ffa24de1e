"""What a step can ask, and what a learner answers. All of it is plain data: a lesson never holds code."""

import os
from dataclasses import field, replace
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, NonNegativeInt

from workbench.core.project.lesson import MAX_OPTIONS, MAX_STEPS, Name, Words
from workbench.core.project.stamp import Stamp
from workbench.core.settings import Kind, settings
from workbench.core.wording import number

MAX_VERTICES, MAX_STROKES = 2_000, 20
MAX_TYPED = 2_000  # Characters.
MAX_MARKS, MAX_LOCKED_SETTINGS = 1_000, 200

Draws = tuple[tuple[int, NonNegativeInt], ...]  # Each after the place of its step.
Stroke = tuple[tuple[float, float], ...]
# Until the learner commits: every model's result; the one that is asked about; all after the playhead.
Hidden = Literal["models", "model", "next", "nothing"]
Lock = Literal["data", "settings"]
OptionPlaces = Annotated[tuple[NonNegativeInt, ...], Field(max_length=MAX_OPTIONS)]
Relation = Literal["=", "<", "<=", ">", ">="]


def new_id() -> str:
    """Return a random id, which tells nothing of the order in which options were written."""
    return os.urandom(6).hex()


@settings
class Quantity:
    """A number of the scene. `core/questions/quantities.py` has the names, and the fields of each."""

    name: Name = "objective"
    setup: NonNegativeInt | None = None  # The model's id. None is the one that the step has chosen.
    step: NonNegativeInt | None = None  # Of the timeline. None is the end.
    index: NonNegativeInt = 0  # Of a weight, a class, or a tree's split or node.
    word: Name = ""  # A setting's keyword, or a diagnosis's code.


@settings
class Condition:
    quantity: Quantity = field(default_factory=Quantity)
    relation: Relation = ">="
    value: float = 0.0
    plus: Quantity | None = None  # Added to `value`, to compare two quantities.


@settings
class Question(Kind):
    """What a project knows of any question. The kinds are in `core/questions/kinds`."""

    is_about_edits: ClassVar[bool] = False  # The learner's own scene is the answer.
    is_marked_by_hand: ClassVar[bool] = False  # The answer is `Answer.words`, which a person must judge.
    needs_a_scene: ClassVar[bool] = True  # So a step of text alone cannot ask it.
    id: Name = field(default="", compare=False)  # It lasts through every edit. A hand-in names it.
    former: Stamp | None = field(default=None, compare=False)  # How it stood before it had an id.
    prompt: Words = ""
    explanation: Words = ""
    hides: Hidden = "models"
    locks: tuple[Lock, ...] = ("data", "settings")
    locked_settings: Annotated[tuple[Name, ...], Field(max_length=MAX_LOCKED_SETTINGS)] = ()  # By path.
    personal: bool = True  # In homework, the student's id seeds the data.
    marks: Annotated[float, Field(ge=0, le=MAX_MARKS)] = 1.0  # What a right answer is worth.

    @property
    def has_key(self) -> bool:
        return True

    @property
    def allows_own_data(self) -> bool:
        return True

    @property
    def single_locks(self) -> tuple[str, ...]:
        """The paths of the settings that are locked while the others are free."""
        return () if "settings" in self.locks else self.locked_settings

    @property
    def worth(self) -> str:
        return f"{number(self.marks, 6)} {'mark' if self.marks == 1 else 'marks'}"

    @property
    def instruction(self) -> str:
        """What the learner must know about how to answer, if the prompt alone would mislead."""
        return ""

    def as_put(self, *, for_marks: bool = False) -> str:
        """Return the prompt as a learner reads it. Outside homework, the usual single mark goes unsaid."""
        worth = f"({self.worth})" if for_marks or self.marks != 1 else ""
        return " ".join(filter(None, (self.prompt, self.instruction, worth)))

    @property
    def texts(self) -> tuple[str, ...]:
        return self.prompt, self.explanation

    @property
    def asked_quantity(self) -> Quantity | None:
        """The quantity whose value is the answer, or None if the answer is something else."""
        return None

    @property
    def drawing_target(self) -> str:
        """What the learner draws on a plot, or "" if nothing is drawn."""
        return ""

    @property
    def takes(self) -> str:
        """The form of its answer. Two questions can take the same answer only if this is the same."""
        return self.drawing_target or self.kind

    @property
    def rests_on(self) -> tuple[str, ...]:
        """The parts of the view that the answer can depend on, named as in a `Stamp`."""
        return "setup", "probe"

    @property
    def offered(self) -> dict[str, str]:
        """The words of each option, in order, by its id."""
        return {}

    @property
    def right_options(self) -> tuple[int, ...]:
        return ()

    def with_option_ids(self) -> Self:
        return self

    def without_key(self) -> Self:
        return replace(self, explanation="", former=None)


@settings
class Answer:
    """What a learner has entered. For a goal, the answer is the scene that holds this."""

    choice: NonNegativeInt | None = None
    choices: OptionPlaces = ()  # In place of `choice`, where all that apply are ticked.
    number: float | None = None
    # The number as it was typed, even if it cannot be read; or the text of a drawing while it cannot be.
    typed: Annotated[str, Field(max_length=MAX_TYPED)] = ""
    strokes: Annotated[
        tuple[Annotated[Stroke, Field(max_length=MAX_VERTICES)], ...], Field(max_length=MAX_STROKES)
    ] = ()
    words: Words = ""  # The learner's own few sentences.
    committed: bool = False  # The outcome is shown from then on, except in homework.


@settings
class Dealing:
    """How a students' copy finds fair data for one question. It tells nothing of the key."""

    step: NonNegativeInt  # From 0.
    settling: Annotated[tuple[int, ...], Field(max_length=64)] = ()  # Setups that must have an optimum.
    pool: Annotated[tuple[NonNegativeInt, ...], Field(max_length=1000)] = ()  # Draws checked with the key.


@settings
class Homework:
    """A lesson that has this is the students' copy."""

    student: Name = ""
    dealings: Annotated[tuple[Dealing, ...], Field(max_length=MAX_STEPS)] = ()
    draws: Annotated[Draws, Field(max_length=MAX_STEPS)] | None = None  # None until they have been checked.

    def draw_at(self, place: int) -> int:
        return dict(self.draws or ()).get(place, 0)
