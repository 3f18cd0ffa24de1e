"""Walks through long text a piece at a time, with progress."""

import io
import re
from collections.abc import Iterator

from workbench.core.errors import WorkbenchError
from workbench.core.interrupt import checkpoint
from workbench.files.tables.limits import MAX_LINE, check_shape

PIECE = 65_536
_LINE_END = re.compile(r"\r\n?|\n")
_ROOM_FOR_HEADING = 5_000


def count_lines(text: str, name: str) -> int:
    """Counts the lines, and refuses too long a file or line before the slow work begins."""
    lines = 0
    for start in range(0, len(text), MAX_LINE):
        checkpoint(0.0)
        piece = text[start : start + MAX_LINE]
        ends = piece.count("\n") or piece.count("\r")
        if not ends and len(piece) == MAX_LINE:
            raise WorkbenchError(f"“{name}” has a line longer than the limit of {MAX_LINE:,} characters.")
        lines += ends
    check_shape(name, lines - _ROOM_FOR_HEADING, 1)
    return lines


def pieces(text: str, progress: tuple[float, float]) -> Iterator[str]:
    """Yields the text in runs of whole lines, reporting progress from the first share to the second."""
    first, last = progress
    start = 0
    while start < len(text):
        checkpoint(first + (last - first) * start / len(text))
        line_end = _LINE_END.search(text, start + PIECE)
        end = line_end.end() if line_end else len(text)
        yield text[start:end]
        start = end


def numbered_lines(text: str, comment: str, progress: tuple[float, float]) -> Iterator[tuple[int, str]]:
    """Yields each line that is neither blank nor a comment, stripped, with its number from 1."""
    lines = (line.strip() for piece in pieces(text, progress) for line in io.StringIO(piece, newline=""))
    return ((number, line) for number, line in enumerate(lines, 1) if line and line[0] != comment)
