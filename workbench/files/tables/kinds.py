"""Guesses what one column holds, from its name and its cells."""

import re
from enum import StrEnum

import numpy as np

from workbench.core.data.dataset import MAX_CLASSES
from workbench.files.tables.cells import Cells
from workbench.files.tables.table import Table, default_name


class ColumnKind(StrEnum):
    """What a column holds. Past the first two, the value is the reason for leaving the column out."""

    NUMBER = "number"
    CATEGORY = "category"
    ROW_NUMBERS = "row numbers"
    ID = "id"
    FREE_TEXT = "free text"
    DATES = "dates"
    SIDE_NOTES = "notes beside the table"
    EMPTY = "empty"


_MOST_LEVELS_UNASKED = 100
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf"(\d{{1,4}}([-/.])\d\d?\2\d{{1,4}}|(19|20)\d\d-[01]\d|\d\d?[- ]{_MONTH}[- ,]+\d{{2,4}}"
    rf"|{_MONTH} \d\d?,? \d{{4}})([T ,].*)?|\d\d?:\d\d(:[\d.]+)?( ?[ap]m)?",
    re.IGNORECASE,
)
_DRESSED_NUMBER = re.compile(r"[-+(<>~$€£¥ ]*\d[\d., ]*[^\d\s]{0,6}")  # “$5”, “12 kg”, “(3.5)”
_COUNTERS = frozenset({"", "index", "idx", "row", "rows", "row names", "rownames", "row number", "unnamed 0"})
_COUNTERS_IF_CONSECUTIVE = frozenset(
    {"no", "nr", "n", "number", "obs", "case", "sample", "subject", "serial no"}
)


def words_in(name: str) -> list[str]:
    """Splits a name into lower-case words: “PassengerId” and “passenger_id” both give passenger and id."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def holds_numbers(cells: Cells) -> bool:
    """True if the column is numeric, so that any words in it are slips rather than categories."""
    strays = cells.stray_words
    words = sum(strays.values())
    if not cells.number_count or not words:
        return cells.number_count > 0
    few_codes = cells.whole and len(cells.distinct_numbers) <= 10
    if few_codes and words >= 2 * len(strays) and words >= 0.05 * cells.filled:
        return False  # 0, 1, 2, 3+
    if not cells.whole:
        return 4 * cells.number_count >= words
    return cells.number_count >= words and (len(strays) <= 20 or words <= 0.1 * cells.filled)


def is_side_notes(table: Table, index: int) -> bool:
    """True if the column has no name in the header and is less than half full."""
    unnamed = table.has_header and table.column_names[index] == default_name(index)
    return unnamed and 2 * table.cells[index].filled < table.row_count


def guess_kind(table: Table, index: int) -> ColumnKind:
    cells = table.cells[index]
    name = table.column_names[index]
    words = [] if name == default_name(index) else words_in(name)
    if not cells.filled:
        return ColumnKind.EMPTY
    if is_side_notes(table, index):
        return ColumnKind.SIDE_NOTES
    varied = cells.distinct > min(MAX_CLASSES, cells.filled / 2)
    if varied and cells.whole and {"id", "uuid", "identifier"} & {*words[:1], *words[-1:]}:
        return ColumnKind.ID
    if holds_numbers(cells):
        return _kind_of_numbers(table, index, " ".join(words))
    return _kind_of_words(cells)


def _kind_of_numbers(table: Table, index: int, name: str) -> ColumnKind:
    cells, rows = table.cells[index], table.row_count
    distinct = cells.distinct_numbers
    if not cells.whole or cells.number_count < rows or rows < 2 or distinct[0] < 0:
        return ColumnKind.NUMBER
    if len(distinct) == rows:
        if table.has_header and name in _COUNTERS and (name or index == 0):
            return ColumnKind.ROW_NUMBERS
        consecutive = distinct[0] <= 1 and bool(np.all(np.diff(cells.numbers) == 1))
        # In a short table, or beside nothing but the label, 1, 2, 3… is likelier a measurement.
        leading = index == 0 and rows >= 30 and len(table.cells) > 2
        if consecutive and (leading or name in _COUNTERS_IF_CONSECUTIVE):
            return ColumnKind.ROW_NUMBERS
    serial = rows >= 30 and len(distinct) > 0.9 * rows and distinct[len(distinct) // 2] >= 500_000
    if serial and index == 0 and not table.has_header and len(table.cells) > 3:
        return ColumnKind.ID
    return ColumnKind.NUMBER


def _kind_of_words(cells: Cells) -> ColumnKind:
    sample = cells.words[:50]

    def mostly(pattern: re.Pattern[str]) -> bool:
        return sum(bool(pattern.fullmatch(word[:80])) for word in sample) >= 0.8 * len(sample)

    if mostly(_DATE):
        return ColumnKind.DATES
    distinct = cells.distinct_ignoring_case
    seldom_repeats = distinct == cells.filled >= 5 or distinct > max(12, cells.filled / 2)
    if mostly(_DRESSED_NUMBER) and (seldom_repeats or distinct > 12 or distinct == cells.filled > 2):
        return ColumnKind.NUMBER  # So that its words are named, and not quietly made categories.
    if seldom_repeats or distinct > _MOST_LEVELS_UNASKED:
        codes = distinct == cells.filled or cells.overflowed
        spaced = 2 * sum(" " in word for word in sample) >= len(sample)
        return ColumnKind.ID if codes and not spaced else ColumnKind.FREE_TEXT
    return ColumnKind.CATEGORY
