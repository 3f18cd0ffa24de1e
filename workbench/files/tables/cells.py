"""One column's cells, stored compactly and not yet interpreted."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from workbench.core.arrays import Bools, Floats, Ints, frozen
from workbench.files.tables.spelling import (
    MISSING,
    has_thousands_mark,
    is_missing_number,
    key_of,
    parse_number,
    spell_number,
    tidy,
)

MAX_WORDS = 5_000  # A column with more different words can be no category, so the rest get no code.
_UNKEPT = "…"
NO_WORD = -1


@dataclass(frozen=True, eq=False)
class Cells:
    """Each cell is a number, a word, or missing."""

    numbers: Floats  # NaN where there is none.
    codes: NDArray[np.int16]  # Indices into `words`, or NO_WORD.
    words: tuple[str, ...]
    unkept: tuple[str, ...] = ()  # The cells past MAX_WORDS, as runs of lines, for `texts`.

    @property
    def overflowed(self) -> bool:
        return len(self.words) > MAX_WORDS

    @cached_property
    def number_count(self) -> int:
        return int(np.count_nonzero(~np.isnan(self.numbers)))

    @cached_property
    def distinct_numbers(self) -> Floats:
        ordered = np.sort(self.numbers[~np.isnan(self.numbers)])  # Unlike np.unique, this frees the GIL.
        return frozen(np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]]))

    @cached_property
    def whole(self) -> bool:
        return bool(np.all(self.distinct_numbers == np.floor(self.distinct_numbers)))

    @cached_property
    def word_counts(self) -> Ints:
        return frozen(np.bincount(self.codes[self.codes != NO_WORD], minlength=len(self.words)))

    @property
    def filled(self) -> int:
        return self.number_count + int(self.word_counts.sum())

    @property
    def distinct(self) -> int:
        return len(self.distinct_numbers) + len(self.words)

    @cached_property
    def distinct_ignoring_case(self) -> int:
        return (
            self.distinct
            if self.overflowed
            else len(self.distinct_numbers) + len(set(map(key_of, self.words)))
        )

    @cached_property
    def stray_words(self) -> dict[str, int]:
        """The words that have no place among numbers, in order of appearance, with their counts."""
        pairs = zip(self.words, self.word_counts.tolist(), strict=True)
        return {word: times for word, times in pairs if not is_missing_number(word)}

    def stray_rows(self) -> Bools:
        return np.array([*(word in self.stray_words for word in self.words), False])[self.codes]

    def text(self, row: int) -> str:
        if self.codes[row] != NO_WORD:
            return self.words[int(self.codes[row])]
        value = float(self.numbers[row])
        return "" if math.isnan(value) else spell_number(value)

    def texts(self) -> Iterator[str]:
        """Every cell in full, however many different ones there are."""
        unkept = (line for run in self.unkept for line in run.split("\n"))
        for row in range(len(self.codes)):
            text = self.text(row)
            yield next(unkept, text) if text == _UNKEPT else text


class CellsBuilder:
    """Collects a column, some rows at a time."""

    def __init__(self, missing: frozenset[str] = MISSING) -> None:
        self._missing = missing
        self._numbers: list[Floats] = [np.empty(0)]
        self._codes: list[NDArray[np.int16]] = [np.empty(0, np.int16)]
        self._words: dict[str, int] = {}
        self._unkept: list[str] = []
        self.grouped: tuple[str, float] | None = None  # The first number with a mark between thousands.

    def add(self, cells: Sequence[str], decimal: str) -> None:
        numbers = _plain_numbers(cells, decimal) if self._missing >= MISSING else None
        if numbers is not None:
            self._numbers.append(numbers)
            self._codes.append(np.full(len(cells), NO_WORD, np.int16))
            return
        places = {cell: place for place, cell in enumerate(dict.fromkeys(cells))}
        values, codes = zip(*(self._read(cell, decimal) for cell in places), strict=True)
        rows = np.fromiter(map(places.__getitem__, cells), np.intp, len(cells))
        self._numbers.append(np.array(values)[rows])
        self._codes.append(np.array(codes, np.int16)[rows])
        if _UNKEPT in self._words and len(past := np.flatnonzero(self._codes[-1] == self._words[_UNKEPT])):
            self._unkept.append("\n".join(tidy(cells[row]) for row in past.tolist()))

    def _read(self, cell: str, decimal: str) -> tuple[float, int]:
        value = parse_number(cell, decimal)
        if value is not None:
            if self.grouped is None and has_thousands_mark(cell, decimal):
                self.grouped = cell.strip(), value
            return value, NO_WORD
        word = tidy(cell)
        if word in self._missing:
            return math.nan, NO_WORD
        if len(self._words) >= MAX_WORDS and word not in self._words:
            word = _UNKEPT
        return math.nan, self._words.setdefault(word, len(self._words))

    def finish(self) -> Cells:
        numbers, codes = np.concatenate(self._numbers), np.concatenate(self._codes)
        del self._numbers[1:], self._codes[1:]
        return Cells(frozen(numbers), frozen(codes), tuple(self._words), tuple(self._unkept))


def _plain_numbers(cells: Sequence[str], decimal: str) -> Floats | None:
    """The quick way, for cells that are all plain numbers or missing."""
    joined = "".join(cells)
    if "_" in joined or has_thousands_mark(joined, decimal):
        return None
    if decimal == ",":
        cells = [cell.replace(",", ".") for cell in cells]
    try:
        numbers = np.fromiter(map(float, map(_AS_NAN.get, cells, cells)), np.float64, len(cells))
    except ValueError:
        return None
    odd = np.flatnonzero(~np.isfinite(numbers)).tolist()
    return numbers if all(cells[row] in MISSING for row in odd) else None


_AS_NAN = dict.fromkeys(MISSING, "nan")
