"""The words of a lesson, and their limits."""

import re
from dataclasses import dataclass, field
from itertools import cycle
from typing import Annotated

from pydantic import Field

MAX_STEPS = 100
MAX_TITLE = 120  # Characters.
MAX_TEXT = 5_000
MAX_OPTIONS = 8
MAX_PICTURES = 8  # In a step.
MAX_DESCRIPTION = 1_000

Words = Annotated[str, Field(max_length=MAX_TEXT)]
Name = Annotated[str, Field(max_length=MAX_TITLE)]

# As in Pandoc, no space may stand just inside single dollar signs, so prices stay text.
_FORMULA = re.compile(
    r"(?<!\\)\$\$(?=\s*[^\s$])([^$]{1,300})(?<!\\)\$\$"
    r"|(?<!\\)\$(?=\S)([^$]{1,300})(?<=[^\s\\])\$(?!\d)"
)


@dataclass(frozen=True)
class StepPicture:
    """A picture in a step's text. `files.step_pictures.read_picture` makes one."""

    content: bytes = field(repr=False)  # A PNG or JPEG file.
    width: int  # Pixels.
    height: int
    description: str = ""

    @property
    def media_type(self) -> str:
        return "image/png" if self.content.startswith(b"\x89PNG") else "image/jpeg"


def pieces(text: str) -> list[tuple[str, int]]:
    """Split a text into plain parts and LaTeX, each with its dollar signs a side: 0, 1, or 2 if displayed."""
    parts = zip(_FORMULA.split(text), cycle((0, 2, 1)))
    return [(part if signs else part.replace("\\$", "$"), signs) for part, signs in parts if part]
