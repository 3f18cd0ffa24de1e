"""A lesson: a few scenes, each with something to read and something to try."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from workbench.core.project.view import View

if TYPE_CHECKING:
    from workbench.core.project.project import Project

MAX_STEPS = 100
MAX_TITLE = 120  # Characters.
MAX_TEXT = 1_000

# As in Pandoc, no space may stand just inside the dollar signs, so prices stay text.
_FORMULA = re.compile(r"(?<!\\)\$(?=\S)([^$]{1,300})(?<=[^\s\\])\$(?!\d)")


@dataclass(frozen=True)
class Step:
    project: "Project"  # With no lesson of its own.
    view: View
    title: str = ""
    text: str = ""
    task: str = ""  # Something to try.
    plays: bool = False  # The playback starts by itself.


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: tuple[Step, ...]  # At least one.
    summary: str = ""


def pieces(text: str) -> list[tuple[str, bool]]:
    """Plain text, and LaTeX between dollar signs, each with whether it is a formula."""
    parts = enumerate(_FORMULA.split(text))
    return [(part, True) if place % 2 else (part.replace("\\$", "$"), False) for place, part in parts if part]
