"""The words of a lesson, and their limits."""

import re

MAX_STEPS = 100
MAX_TITLE = 120  # Characters.
MAX_TEXT = 1_000

# As in Pandoc, no space may stand just inside the dollar signs, so prices stay text.
_FORMULA = re.compile(r"(?<!\\)\$(?=\S)([^$]{1,300})(?<=[^\s\\])\$(?!\d)")


def pieces(text: str) -> list[tuple[str, bool]]:
    """Plain text, and LaTeX between dollar signs, each with whether it is a formula."""
    parts = enumerate(_FORMULA.split(text))
    return [(part, True) if place % 2 else (part.replace("\\$", "$"), False) for place, part in parts if part]
