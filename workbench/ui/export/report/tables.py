"""A view's table of numbers, rounded and cut to the width of a sheet of paper."""

from collections.abc import Iterable, Iterator
from numbers import Real
from typing import NamedTuple

from workbench.files.number_tables import NumberTable
from workbench.ui.views.base.describing import cell_in_words

_MOST_ROWS, _MOST_PARTS = 200, 12
_LETTERS, _GAP = 116, 2  # Across a sheet, and between two columns.
_LONGEST = 20  # A longer cell wraps.


class PrintedTable(NamedTuple):
    title: str
    headings: list[str]
    rows: list[list[str]]
    is_number: list[bool]  # Of each column.
    note: str


def printed(tables: Iterable[NumberTable]) -> list[PrintedTable]:
    return [part for table in tables if len(table.rows) for part in _parts(table)]


def _parts(table: NumberTable) -> Iterator[PrintedTable]:
    """Yield a table without its empty columns. A wide one comes in parts, each led by the first column."""
    size = max(len(table.headings), *map(len, table.rows))
    headings = [*table.headings, *[""] * (size - len(table.headings))]
    rows = [[*row, *[None] * (size - len(row))] for row in table.rows[:_MOST_ROWS]]
    cells = [[cell_in_words(cell, 5) for cell in row] for row in rows]

    def width(column: int) -> int:
        words = [*headings[column].split(), *(row[column] for row in cells)]
        return min(max(map(len, words)), _LONGEST) + _GAP

    parts = [[0]]
    for column in range(1, size):
        if any(row[column] for row in cells):
            if sum(map(width, parts[-1])) + width(column) > _LETTERS:
                parts.append([0])
            parts[-1].append(column)
    notes = [table.note]
    if len(table.rows) > _MOST_ROWS:
        notes.append(f"These are the first {_MOST_ROWS} of {len(table.rows):,} rows.")
    if left_out := sum(len(part) - 1 for part in parts[_MOST_PARTS:]):
        notes.append(f"The last {left_out:,} of {size:,} columns are left out.")
    parts = parts[:_MOST_PARTS]
    for part in parts:
        yield PrintedTable(
            table.title if part is parts[0] else f"{table.title or 'The same table'}, continued",
            [headings[column] for column in part],
            [
                [row[column] for column in part]
                for row in cells
                if part is parts[0] or any(row[at] for at in part[1:])
            ],
            [column > 0 and any(isinstance(row[column], Real) for row in rows) for column in part],
            " ".join(filter(None, notes)) if part is parts[-1] else "",
        )
