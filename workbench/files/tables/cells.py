"""One column's cells, stored compactly and not yet interpreted."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from workbench.core.arrays import Bools, Floats, Ints, frozen
from workbench.files.tables.limits import MAX_LEVELS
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
    """The cells of one column, each a number, a word or missing. `numbers` and `codes` have shape (rows,)."""

    numbers: Floats  # NaN where there is none.
    codes: NDArray[np.int16]  # Indices into `words`, or NO_WORD.
    words: tuple[str, ...]
    unkept: tuple[str, ...] = ()  # The cells past MAX_WORDS, as runs of lines, for `texts`.
    missing_told: bool = False  # The user said what is missing, so no word is taken for that.
    written: "Cells | None" = None  # All as words, where a column of few values has numbers such as “1.10”.

    @classmethod
    def of_numbers(cls, numbers: Floats) -> "Cells":
        """Makes a column without words from numbers of shape (rows,)."""
        return cls(numbers, np.full(len(numbers), NO_WORD, np.int16), ())

    @property
    def overflowed(self) -> bool:
        return len(self.words) > MAX_WORDS

    @cached_property
    def number_count(self) -> int:
        return int(np.count_nonzero(~np.isnan(self.numbers)))

    @cached_property
    def distinct_numbers(self) -> Floats:
        """The column's different numbers, sorted, in an array of shape (distinct numbers,)."""
        ordered = np.sort(self.numbers[~np.isnan(self.numbers)])  # Unlike np.unique, this frees the GIL.
        return frozen(np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]]))

    @cached_property
    def whole(self) -> bool:
        return bool(np.all(self.distinct_numbers == np.floor(self.distinct_numbers)))

    @cached_property
    def word_counts(self) -> Ints:
        """How often each word occurs, in an array of shape (words,)."""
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
        return {word: times for word, times in pairs if self.missing_told or not is_missing_number(word)}

    def stray_rows(self) -> Bools:
        """A mask of shape (rows,) of the cells that hold one of the `stray_words`."""
        return np.array([*(word in self.stray_words for word in self.words), False])[self.codes]

    def without(self, missing: Iterable[str], decimal: str = ".") -> "Cells":
        """Returns a copy in which these words and numbers are missing values."""
        words = {tidy(word) for word in missing}
        read = [(parse_number(word, decimal), parse_number(word, ".")) for word in words]
        codes = [plain if local is None else local for local, plain in read]
        gone = np.isin(self.numbers, [code for code in codes if code is not None])
        cells = self.with_numbers(dict.fromkeys(words, math.nan))
        return replace(cells, numbers=frozen(np.where(gone, np.nan, cells.numbers)), missing_told=True)

    def with_numbers(self, meanings: Mapping[str, float]) -> "Cells":
        """Returns a copy in which each word of `meanings` is replaced by its number."""
        kept = {word: code for code, word in enumerate(w for w in self.words if w not in meanings)}
        values = np.array([*(meanings.get(word, math.nan) for word in self.words), math.nan])
        codes = np.array([*(kept.get(word, NO_WORD) for word in self.words), NO_WORD], np.int16)
        numbers = np.where(self.codes == NO_WORD, self.numbers, values[self.codes])
        return replace(self, numbers=frozen(numbers), codes=frozen(codes[self.codes]), words=tuple(kept))

    def as_words(self) -> "Cells":
        """Returns a copy in which each number is the word that it was written as, if that is known."""
        if self.written is None:
            return self
        present = (self.codes != NO_WORD) | ~np.isnan(self.numbers)
        used = np.unique(self.written.codes[present])
        codes = np.where(present, np.searchsorted(used, self.written.codes), NO_WORD).astype(np.int16)
        words = tuple(self.written.words[code] for code in used)
        return Cells(np.full(len(codes), np.nan), codes, words, missing_told=self.missing_told)

    def repeated(self, counts: Ints) -> "Cells":
        """Returns a copy with each row repeated by its count, of shape (rows,). Free text is not kept."""
        written = self.written and replace(self.written, codes=self.written.codes.repeat(counts))
        numbers, codes = self.numbers.repeat(counts), self.codes.repeat(counts)
        return replace(self, numbers=numbers, codes=codes, unkept=(), written=written)

    def text(self, row: int) -> str:
        if self.codes[row] != NO_WORD:
            return self.words[int(self.codes[row])]
        value = float(self.numbers[row])
        return "" if math.isnan(value) else spell_number(value)

    def texts(self) -> Iterator[str]:
        """Yields the full text of every cell, including the words past MAX_WORDS."""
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
        self._spellings: dict[str, int] = {}
        self._spelling_codes: list[NDArray[np.int16]] | None = []  # None once there are too many.
        self._respelled = False

    def add(self, cells: Sequence[str], decimal: str) -> None:
        self._keep_spellings(cells, decimal)
        numbers = _plain_numbers(cells, decimal, self._missing)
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

    def _keep_spellings(self, cells: Sequence[str], decimal: str) -> None:
        if self._spelling_codes is None:
            return
        distinct = dict.fromkeys(cells)
        if len(self._spellings) + len(distinct.keys() - self._spellings.keys()) > MAX_LEVELS:
            self._spellings, self._spelling_codes = {}, None
            return
        for cell in distinct:
            if cell not in self._spellings:
                self._spellings[cell] = len(self._spellings)
                if not self._respelled and (value := parse_number(cell, decimal)) is not None:
                    self._respelled = spell_number(value) != cell.strip()
        self._spelling_codes.append(
            np.fromiter(map(self._spellings.__getitem__, cells), np.int16, len(cells))
        )

    def _written(self) -> Cells | None:
        if not (self._respelled and self._spelling_codes):
            return None
        words: dict[str, int] = {}
        lookup = np.array([words.setdefault(tidy(cell), len(words)) for cell in self._spellings], np.int16)
        return Cells(np.empty(0), lookup[np.concatenate(self._spelling_codes)], tuple(words))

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
        return Cells(
            frozen(numbers), frozen(codes), tuple(self._words), tuple(self._unkept), written=self._written()
        )


def _plain_numbers(cells: Sequence[str], decimal: str, missing: frozenset[str]) -> Floats | None:
    """Quickly parses cells that are all plain numbers or missing, to shape (rows,). Else returns None."""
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
    return numbers if all(cells[row] in missing for row in odd) else None


_AS_NAN = dict.fromkeys(MISSING, "nan")
