"""Finds where a table starts among its first rows: titles, then a header, perhaps units, then data."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from workbench.core.interrupt import checkpoint
from workbench.files.tables.spelling import is_missing_number, is_number, key_of
from workbench.files.tables.splitting import Row, is_remark, usual_length

_UNIT = re.compile(
    r"[(\[].*[)\]]|[-%$€£]|°\w?|[kcmµnd]?(m|g|s|l|Hz|V|W)[²³23]?(/\w+)?|h|min|years?|units?|USD|EUR"
)
_ROWS_TO_TYPE_FROM = 20


@dataclass(frozen=True)
class Heading:
    """Rows are given by their number in the file."""

    width: int
    names: Row | None
    first_row: int  # What lies above it is titles.
    data_start: int  # The data follows this row.
    units: int | None = None
    repeated: str = ""  # A name that is also a value in its column.


def trimmed(row: Row) -> Row:
    end = len(row)
    while end and not row[end - 1].strip():
        end -= 1
    return row[:end]


def find_heading(top: Sequence[tuple[int, Row]], header: bool | None, *, spaced: bool = False) -> Heading:
    """`top` is the first rows that are not blank, with their numbers."""
    rows = dict(top)
    body = _Body([row for row in rows.values() if not is_remark(row)] or list(rows.values()))
    names = {number: _uncommented(row, spaced) for number, row in top}
    wide = [
        number
        for number, row in top
        if body.spans(names[number]) and (not is_remark(row) or len(trimmed(names[number])) == body.width)
    ] or list(rows)

    first = next((number for number in wide if body.resembles(rows[number])), None)
    # Export details such as “Rows,150” can pass for data, but an empty row follows them.
    for number in wide[1:10]:
        if first is not None and number > first and number - 1 not in rows and body.is_named_by(rows[number]):
            if names[number] != names[wide[0]]:
                first = next((n for n in wide if n > number and body.resembles(rows[n])), None)
            break
    above = [number for number in wide if first is None or number < first]
    if first is None or not body.numeric:
        above = [number for number in above if not is_remark(rows[number])][:1] or above[-1:]

    def merit(number: int) -> tuple[int, bool, int]:
        """The header has the most different names; of equals, it is the last to open a block of rows."""
        variety = min(body.width, len({cell.strip() for cell in names[number]} - {""}))
        opens = (
            number - 1 not in above
            or is_remark(rows[number - 1])
            or len(rows[number - 1]) != len(rows[number])
        )
        return variety, opens and not (number - 1 in above and body.is_units(rows[number])), number

    if above:
        start = max(above, key=merit)
    else:
        # A sparse row with a number in it is data with gaps, and no title.
        start = next(n for n, row in top if n == first or body.is_sparse_data(row))
    if not (bool(above) if header is None else header):
        return Heading(body.width, None, start, start - 1)
    width = max(body.width, len(trimmed(names[start])))
    if start + 1 in rows and body.is_units(rows[start + 1]):
        return Heading(width, names[start][:width], start, start + 1, start + 1)
    return Heading(width, names[start][:width], start, start, repeated=body.repeated_in(rows[start]))


def _uncommented(row: Row, spaced: bool) -> Row:
    """numpy writes its header as a comment."""
    if spaced and row[0] == "#" and len(row) > 1:
        return row[1:]
    return [re.sub(r"^# +(?!of\b)", "", row[0]), *row[1:]]


def _counts_up(numbers: Sequence[str]) -> bool:
    """Years, or the 0, 1, 2 that pandas gives to columns without names."""
    if not re.fullmatch(r"0|(19|20)\d\d", numbers[0]):
        return False
    return list(numbers) == [str(int(numbers[0]) + step) for step in range(len(numbers))]


class _Body:
    """What the rows of data look like, going by the last of those at hand."""

    def __init__(self, rows: Sequence[Row]) -> None:
        length = usual_length(rows)
        self._rows = [row for row in rows if len(row) == length]
        self.width = max(len(trimmed(row)) for row in self._rows)
        late = self._rows[len(self._rows) // 2 :][-_ROWS_TO_TYPE_FROM:]
        filled = [
            [row[i] for row in late if not is_missing_number(row[i].strip())] for i in range(self.width)
        ]
        self._in_use = max(1, sum(map(bool, filled)))
        self.numeric = {
            i for i, cells in enumerate(filled) if cells and 2 * sum(map(is_number, cells)) >= len(cells)
        }
        self._worded = [i for i in range(self.width) if i not in self.numeric]
        self._fractional = any(not cell.strip().isdecimal() for i in self.numeric for cell in filled[i])
        self._tallies: dict[int, Counter[str]] = {}

    def spans(self, row: Row) -> bool:
        """Whether a row is too full to be a title. A saved index has no name."""
        filled = sum(bool(cell.strip()) for cell in row)
        unnamed_index = not row[0].strip() or len(row) == self.width - 1 > 1
        return 2 * (filled + unnamed_index) > self._in_use and len(row) >= self.width - unnamed_index

    def _numbers_and_words(self, row: Row) -> tuple[list[str], list[str]]:
        """What a row has in the columns of numbers."""
        cells = [row[i].strip() for i in sorted(self.numeric) if i < len(row)]
        return [c for c in cells if is_number(c)], [
            c for c in cells if not (is_number(c) or is_missing_number(c))
        ]

    def _recurs(self, row: Row, columns: Sequence[int]) -> bool:
        """Whether another row has the same value in one of these columns."""
        own = self._rows.count(row)
        if not self.numeric:
            own = min(own, 1)  # Among words alone, a row that comes twice is data and no repeated header.
        for i in columns:
            if i not in self._tallies:
                self._tallies[i] = Counter(key_of(other[i]) for other in self._rows)
            if row[i].strip() and self._tallies[i][key_of(row[i])] > own:
                return True
        return False

    def repeated_in(self, row: Row) -> str:
        return next((row[i] for i in self._worded if i < len(row) and self._recurs(row, [i])), "")

    def _names_a_class(self, row: Row) -> bool:
        """Whether a row is a header in which a column is named after one of its values, as “spam” can be."""
        again = [i for i in self._worded if self._recurs(row, [i])]
        if self.numeric:
            numbers, words = self._numbers_and_words(row)
            named = all(word[0].isalpha() and key_of(word) not in ("inf", "infinity") for word in words)
            return len(again) == 1 and not numbers and len(words) == len(self.numeric) and named
        # A word that comes once stands out only in a column whose other words come again.
        new = [
            i
            for i in self._worded
            if i not in again
            and not is_missing_number(row[i].strip())
            and 5 * (list(self._tallies[i].values()).count(1) - 1) < len(self._rows) - 1
        ]
        return len(self._rows) > 4 and len(new) >= len(again) > 0 and len(again) <= 2

    def resembles(self, row: Row) -> bool:
        checkpoint(0.0)
        if is_remark(row) or len(row) < self.width:
            return False
        if self._names_a_class(row):
            return False
        if not self.numeric:
            filled = [cell for cell in row if cell.strip()]
            return self._recurs(row, self._worded) or len(set(filled)) < len(filled)
        numbers, words = self._numbers_and_words(row)
        numbered = self._fractional and len(numbers) + bool(self._worded) > 2 and _counts_up(numbers)
        if not words and not numbered:
            return bool(numbers) or self._recurs(row, self._worded)
        # A stray word in the first row of data, or numbers as names? A label that comes again tells.
        return self._recurs(row, self._worded or [self.width - 1]) and (bool(numbers) or len(words) == 1)

    def is_named_by(self, row: Row) -> bool:
        return len(self._numbers_and_words(row)[1]) == len(self.numeric) > 0 and not self.resembles(row)

    def is_sparse_data(self, row: Row) -> bool:
        return self.resembles(row) and not self._numbers_and_words(row)[1]

    def is_units(self, row: Row) -> bool:
        written = [row[i].strip() for i in self.numeric if i < len(row) and row[i].strip()]
        return bool(written) and all(map(_UNIT.fullmatch, written)) and not self.resembles(row)
