"""A record of how a question was put. It holds only what a student sees, so it tells no key."""

from typing import Annotated

from pydantic import Field

from workbench.core.data.generators import Generator
from workbench.core.models.setup import MAX_SETUPS, Setup
from workbench.core.project.lesson import MAX_OPTIONS, Name
from workbench.core.project.view import Limits
from workbench.core.settings import settings


@settings
class Offered:
    """One option of a choice."""

    id: Name
    words: Name  # A digest.


@settings
class Deal:
    """All that decides a student's own data, beside the rows and the student's id."""

    generator: Generator | None
    held_out: float
    split_seed: int


@settings
class Stamp:
    """How a question was put. Settings are whole, not a digest, so that a later version can add one."""

    question: Name  # Its id.
    prompt: Name  # A digest.
    takes: Name  # The form of its answer.
    options: Annotated[tuple[Offered, ...], Field(max_length=MAX_OPTIONS)] = ()
    locks: Annotated[tuple[Name, ...], Field(fail_fast=True)] = ()
    rows: Name  # A digest of the table as it was written.
    deal: Deal | None = None  # None if all students have the same data.
    setups: Annotated[tuple[Setup, ...], Field(fail_fast=True, max_length=MAX_SETUPS)]
    folds: tuple[int | None, int]  # Their number and their seed.
    # The rest is of the view.
    setup: int
    axes: Annotated[tuple[tuple[str, bool], ...], Field(max_length=2)]  # A column, and whether it is logged.
    probe: tuple[float, float] | None = None
    window: Limits | None = None
    step: int | None = None
    plane: tuple[int, int] | None = None
