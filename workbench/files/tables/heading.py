"""Finds where a table starts among its first rows: titles, then a header, perhaps units, then data."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from workbench.core.interrupt import checkpoint
from workbench.files.tables.spelling import is_missing_number, is_number, key_of
from workbench.files.tables.splitting import TextRow, is_remark, usual_length

_UNIT = re.compile(
    r"[(\[].*[)\]]|[-%$€£]|°\w?|[kcmµnd]?(m|g|s|l|Hz|V|W)[²³23]?(/\w+)?|h|min|years?|units?|USD|EUR"
)
_ROWS_TO_TYPE_FROM = 20


@dataclass(frozen=True)
class HeaderLayout:
    """Where a table's header and data begin, by row number in the file, and the header's names."""

    width: int
    names: TextRow | None
    first_row: int  # What lies above it is titles.
    data_start: int  # The data follows this row.
    units: int | None = None
    repeated: str = ""  # A name that is also a value in its column.


def trimmed(row: TextRow) -> TextRow:
    end = len(row)
    while end and not row[end - 1].strip():
        end -= 1
    return row[:end]


def find_heading(
    top: Sequence[tuple[int, TextRow]], header: bool | None, *, spaced: bool = False
) -> HeaderLayout:
    """Finds the header and the start of the data in `top`, the first numbered rows that are not blank."""
    rows = dict(top)
    profile = _DataProfile([row for row in rows.values() if not is_remark(row)] or list(rows.values()))
    names = {number: _uncommented(row, spaced) for number, row in top}
    wide = [
        number
        for number, row in top
        if profile.spans(names[number])
        and (not is_remark(row) or len(trimmed(names[number])) == profile.width)
    ] or list(rows)

    first = next((number for number in wide if profile.resembles(rows[number])), None)
    # Export details such as “Rows,150” can pass for data, but an empty row follows them.
    for number in wide[1:10]:
        if (
            first is not None
            and number > first
            and number - 1 not in rows
            and profile.is_named_by(rows[number])
        ):
            if names[number] != names[wide[0]]:
                first = next((n for n in wide if n > number and profile.resembles(rows[n])), None)
            break
    above = [number for number in wide if first is None or number < first]
    if first is None or not profile.numeric:
        above = [number for number in above if not is_remark(rows[number])][:1] or above[-1:]

    def rank(number: int) -> tuple[int, bool, int]:
        """Ranks a row as the header: by its different names, then by opening a block, then by lateness."""
        variety = min(profile.width, len({cell.strip() for cell in names[number]} - {""}))
        opens = (
            number - 1 not in above
            or is_remark(rows[number - 1])
            or len(rows[number - 1]) != len(rows[number])
        )
        return variety, opens and not (number - 1 in above and profile.is_units(rows[number])), number

    if above:
        start = max(above, key=rank)
    else:
        # A sparse row with a number in it is data with gaps, and no title.
        start = next(n for n, row in top if n == first or profile.is_sparse_data(row))
    if not (bool(above) if header is None else header):
        return HeaderLayout(profile.width, None, start, start - 1)
    width = max(profile.width, len(trimmed(names[start])))
    if start + 1 in rows and profile.is_units(rows[start + 1]):
        return HeaderLayout(width, names[start][:width], start, start + 1, start + 1)
    return HeaderLayout(width, names[start][:width], start, start, repeated=profile.repeated_in(rows[start]))


def _uncommented(row: TextRow, spaced: bool) -> TextRow:
    """Strips the comment mark that numpy writes before a header."""
    if spaced and row[0] == "#" and len(row) > 1:
        return row[1:]
    return [re.sub(r"^# +(?!of\b)", "", row[0]), *row[1:]]


def _counts_up(numbers: Sequence[str]) -> bool:
    """True for consecutive years, or the 0, 1, 2 that pandas gives to columns without names."""
    if not re.fullmatch(r"0|(19|20)\d\d", numbers[0]):
        return False
    return list(numbers) == [str(int(numbers[0]) + step) for step in range(len(numbers))]


class _DataProfile:
    """A profile of the rows of data, inferred from the last of the sampled rows."""

    def __init__(self, rows: Sequence[TextRow]) -> None:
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

    def spans(self, row: TextRow) -> bool:
        """True if the row is too full to be a title, allowing for an index column without a name."""
        filled = sum(bool(cell.strip()) for cell in row)
        unnamed_index = not row[0].strip() or len(row) == self.width - 1 > 1
        return 2 * (filled + unnamed_index) > self._in_use and len(row) >= self.width - unnamed_index

    def _numbers_and_words(self, row: TextRow) -> tuple[list[str], list[str]]:
        """The numbers, and the words, that a row has in the numeric columns."""
        cells = [row[i].strip() for i in sorted(self.numeric) if i < len(row)]
        return [c for c in cells if is_number(c)], [
            c for c in cells if not (is_number(c) or is_missing_number(c))
        ]

    def _recurs(self, row: TextRow, columns: Sequence[int]) -> bool:
        """True if another row has the same value in one of these columns."""
        copies = self._rows.count(row)
        if not self.numeric:
            # Among words alone, a row that comes twice is data and no repeated header.
            copies = min(copies, 1)
        for i in columns:
            if i not in self._tallies:
                self._tallies[i] = Counter(key_of(other[i]) for other in self._rows)
            if row[i].strip() and self._tallies[i][key_of(row[i])] > copies:
                return True
        return False

    def repeated_in(self, row: TextRow) -> str:
        return next((row[i] for i in self._worded if i < len(row) and self._recurs(row, [i])), "")

    def _names_a_class(self, row: TextRow) -> bool:
        """True for a header in which a column is named after one of its values, as “spam” can be."""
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

    def resembles(self, row: TextRow) -> bool:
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

    def is_named_by(self, row: TextRow) -> bool:
        return len(self._numbers_and_words(row)[1]) == len(self.numeric) > 0 and not self.resembles(row)

    def is_sparse_data(self, row: TextRow) -> bool:
        return self.resembles(row) and not self._numbers_and_words(row)[1]

    def is_units(self, row: TextRow) -> bool:
        written = [row[i].strip() for i in self.numeric if i < len(row) and row[i].strip()]
        return bool(written) and all(map(_UNIT.fullmatch, written)) and not self.resembles(row)
