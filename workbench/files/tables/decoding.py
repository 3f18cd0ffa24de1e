"""Interprets a column's cells as numbers, categories or yes and no."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Bools, Floats, Ints
from workbench.core.data.dataset import sort_names
from workbench.core.errors import WorkbenchError
from workbench.core.wording import count, listing
from workbench.files.tables.limits import MAX_LEVELS
from workbench.files.tables.spelling import FLAGS, key_of, parse_number, quoted, spell_number
from workbench.files.tables.table import Table


class StrayWord(WorkbenchError):
    """A word in a column of numbers. `Choices.skip_stray` skips such rows."""

    def __init__(self, word: str, column: str, row: int, rows: int = 1, source: str = "") -> None:
        others = f", nor are the cells in {count(rows - 1, 'more row')}" if rows > 1 else ""
        place = f"row {row:,} of “{source}”" if source else f"row {row:,}"
        super().__init__(f"{quoted(word)} in column “{column}”, {place}, is not a number{others}.")
        self.word, self.column, self.row, self.rows = word, column, row, rows


def refuse_strays(table: Table, name: str, among: Bools) -> None:
    cells = table.column(name)
    rows = np.flatnonzero(cells.stray_rows() & among)
    if len(rows):
        raise StrayWord(cells.text(rows[0]), name, int(table.row_numbers[rows[0]]), len(rows), table.name)


def identity(name: str) -> str:
    """A key that is the same for all spellings of one class or level."""
    value = parse_number(name, ".")
    return key_of(name) if value is None else spell_number(value)


def have_twins(names: Sequence[str]) -> bool:
    """True if any two of the names differ only in spelling."""
    return len(set(map(identity, names))) < len(set(names))


def places_in(known: Sequence[str], names: Sequence[str], *, exact: bool = False) -> list[int]:
    """The index of each name among the known ones, or -1. True, yes and 1 match if all known are such."""
    written = {name: place for place, name in enumerate(known)}
    alike: dict[str | float, list[int]] = {}
    keys = list(map(identity, known))
    for place, key in enumerate(keys):
        alike.setdefault(key, []).append(place)
    if FLAGS.keys() >= set(keys):
        for place, key in enumerate(keys):
            alike.setdefault(FLAGS[key], []).append(place)

    def place_of(name: str) -> int:
        key = identity(name)
        if exact and key in alike:
            return -1
        found = alike.get(key) or alike.get(FLAGS.get(key, key), [])
        return found[0] if len(found) == 1 else -1

    return [written[name] if name in written else place_of(name) for name in names]


@dataclass(frozen=True, eq=False)
class Categories:
    names: tuple[str, ...]
    codes: Ints  # -1 where missing.
    merged: tuple[tuple[str, ...], ...] = ()  # Spellings that became one; the one kept is first.
    exact: bool = False  # Each spelling stands for itself.

    def recoded(self, known: Sequence[str], rows: Bools) -> tuple[tuple[str, ...], Ints]:
        """The `known` names followed by the new ones in sorted order, and the chosen rows' codes among them.

        `rows` is a mask of shape (rows,). The codes have shape (chosen rows,), with -1 for a missing value.
        """
        codes = self.codes[rows]
        places = dict(zip(self.names, places_in(known, self.names, exact=self.exact), strict=True))
        in_use = np.flatnonzero(np.bincount(codes + 1)[1:])
        new = sort_names(self.names[code] for code in in_use if places[self.names[code]] < 0)
        places |= {name: place for place, name in enumerate(new, len(known))}
        lookup = np.array([*(places[name] for name in self.names), -1], np.intp)
        return (*known, *new), lookup[codes]

    def notes(self, column: str) -> list[str]:
        return [
            f"In “{column}”, {listing(map(quoted, spellings))} are taken as one: {quoted(spellings[0])}."
            for spellings in self.merged
        ]


def categories(
    table: Table, name: str, *, coded: bool = False, exact: bool = False, known: Sequence[str] = ()
) -> Categories:
    """Reads a column as categories.

    With `coded`, the column is one of numbers, so words such as “none” and “-” are missing values.
    With `exact`, or where the `known` names need it, no spellings are merged.
    """
    cells = table.column(name)
    exact = exact or have_twins(known)
    strays = cells.stray_words
    gaps = {word for word in cells.words if word not in strays} if coded else set()
    if exact:
        written = cells.as_words()
        numerals = [word for word in known if parse_number(word, table.layout.decimal or ".") is not None]
        respelled = any(word != identity(word) for word in numerals)
        cells = written if written.distinct > cells.distinct or respelled else cells
    key = str if exact else key_of
    if cells.distinct > MAX_LEVELS:
        raise WorkbenchError(
            f"Column “{name}” has more than the limit of {MAX_LEVELS:,} different categories."
        )
    groups: dict[str, list[str]] = {}
    for code in np.argsort(-cells.word_counts, kind="stable"):  # The commonest spelling is kept.
        if cells.words[code] not in gaps:
            groups.setdefault(key(cells.words[code]), []).append(cells.words[code])
    numbers = cells.distinct_numbers
    places = {group: place for place, group in enumerate(groups, len(numbers))}
    word_codes = np.array([*(places.get(key(word), -1) for word in cells.words), -1], np.intp)
    codes = np.where(
        np.isnan(cells.numbers), word_codes[cells.codes], np.searchsorted(numbers, cells.numbers)
    )
    names = (*map(spell_number, numbers.tolist()), *(spellings[0] for spellings in groups.values()))
    return Categories(names, codes, tuple(tuple(group) for group in groups.values() if len(group) > 1), exact)


def flags(table: Table, name: str) -> Floats:
    """Reads one of several label columns as 0, 1 or NaN, in an array of shape (rows,)."""
    cells = table.column(name)
    by_word = np.array([*(FLAGS.get(key_of(word), np.nan) for word in cells.words), np.nan])
    values = np.where(np.isnan(cells.numbers), by_word[cells.codes], cells.numbers)
    wrong = np.flatnonzero(np.where(np.isnan(values), cells.stray_rows(), (values != 0) & (values != 1)))
    if len(wrong):
        raise WorkbenchError(
            f"With several label columns each must hold 0 or 1, but “{name}” has "
            f"{quoted(cells.text(wrong[0]))} in row {table.row_numbers[wrong[0]]:,}."
        )
    return values
