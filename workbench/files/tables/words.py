"""Turns free text into yes/no columns, one for each of its commonest words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from workbench.core.arrays import Ints
from workbench.core.data.dataset import Column
from workbench.core.errors import WorkbenchError
from workbench.core.interrupt import checkpoint
from workbench.core.mentions import Mention
from workbench.core.wording import count, listing
from workbench.files.tables.cells import Cells
from workbench.files.tables.limits import MAX_COLUMNS, check_shape
from workbench.files.tables.spelling import quoted
from workbench.files.tables.table import Table

MAX_WORD_COUNT = MAX_COLUMNS - 1  # The label is a column too.
_LEVELS = ("no", "yes")
# An apostrophe, the non-joiner and joiner of Persian and Indic scripts, Catalan's dot, and Hebrew's marks.
_INSIDE_WORDS = "'\u200c\u200d\u00b7\u05f3\u05f4"
_WORD = re.compile(f"[^ {_INSIDE_WORDS}]+(?:(?:[{_INSIDE_WORDS}]|[\u200c\u200d]+)[^ {_INSIDE_WORDS}]+)*")


class _Letters(dict[int, str]):
    """A table for `str.translate` that turns all but words into spaces.

    A pattern's \\w would cut Hindi or Tamil words at their vowel signs.
    """

    def __missing__(self, code: int) -> str:
        letter = chr(code)
        name = unicodedata.name(letter, "")
        if letter in f"{_INSIDE_WORDS}’":
            letter = letter.replace("’", "'")
        elif unicodedata.category(letter) == "Cf" and name != "ZERO WIDTH SPACE":
            letter = ""  # A soft hyphen or a mark of direction is not seen, and cuts no word.
        elif name.startswith("CJK"):
            letter = f" {letter} "  # Chinese is written without spaces.
        elif unicodedata.category(letter)[0] not in "LMN" or name.startswith("VARIATION"):
            letter = " "
        self[code] = letter
        return letter


_LETTERS = _Letters()


def words_of(text: str) -> set[str]:
    return set(_WORD.findall(unicodedata.normalize("NFKC", text).lower().translate(_LETTERS)))


def _rows_of_words(cells: Cells) -> Iterable[tuple[int, set[str]]]:
    for row, text in enumerate(cells.texts()):
        if not row % 500:
            checkpoint()
        yield row, words_of(text)


def word_columns(table: Table, sources: Sequence[str], most: int, counts: Ints | None) -> list[Column]:
    """A yes/no column for each of the `most` commonest words of each source. Ties go alphabetically.

    `counts`, of shape (rows,), says how often each row counts.
    """
    taken, columns = set(table.column_names), []
    for source in sources:
        tally: Counter[str] = Counter()
        for row, words in _rows_of_words(table.column(source)):
            if counts is None:
                tally.update(words)
            elif counts[row]:
                tally.update(dict.fromkeys(words, int(counts[row])))
        if not tally:
            raise WorkbenchError(f"Column “{source}” has no words.")
        for word in sorted(tally, key=lambda word: (-tally[word], word))[:most]:
            name = word if len(sources) == 1 else f"{word} in {source}"
            while name in taken:
                name += " (word)"
            taken.add(name)
            columns.append(Column(name, _LEVELS, (source, word)))
    return columns


def named_words(table: Table, names: Sequence[str], columns: Iterable[Column]) -> dict[str, Column]:
    """The word columns among `names`. There are none if the table has every name, since “2” can be either."""
    if all(map(table.find, names)):
        return {}
    return {column.name: column for column in columns if column.word_in and column.name in names}


def with_words(
    table: Table, columns: Sequence[Column], names: Mapping[str, str]
) -> tuple[Table, dict[str, Column]]:
    """The table with the word columns worked out, and each of `columns` under its name there.

    `names` gives the table's name for each `Column.source`.
    """
    worded = [column for column in columns if column.word_in]
    if worded:
        check_shape(table.name, table.row_count, len(columns))
    made: dict[str, Cells] = {}
    keys: dict[Column, str] = {}
    no_numbers = np.full(table.row_count, np.nan)
    for source in sources_of(worded):
        by_word = {c.word_in[1]: c for c in worded if c.word_in and c.source == source}
        places = {word: place for place, word in enumerate(by_word)}
        present = np.zeros((len(by_word), table.row_count), np.int16)
        for row, words in _rows_of_words(table.column(names[source])):
            present[[places[word] for word in words if word in places], row] = 1
        for column, codes in zip(by_word.values(), present, strict=True):
            key = column.name
            while key in table.column_names or key in made:
                key += " (word)"
            keys[column], made[key] = key, Cells(no_numbers, codes, _LEVELS)
    whole = replace(table, column_names=(*table.column_names, *made), cells=(*table.cells, *made.values()))
    return whole, {keys[column] if column.word_in else names[column.name]: column for column in columns}


def sources_of(columns: Iterable[Column]) -> tuple[str, ...]:
    """The names of the table's columns that these dataset columns are made from."""
    return tuple(dict.fromkeys(column.source for column in columns))


def words_note(columns: Sequence[Column]) -> str:
    return (
        f"The commonest words of {listing(map(quoted, sources_of(columns)))} make "
        f"{count(len(columns), 'yes/no column')}. The words were chosen on all rows of this table, "
        "any that are held out too, without their labels."
    )


def words_advice(free_text: Sequence[str]) -> str:
    """A sentence on how to use the first of these left-out columns of free text, or "" if there are none."""
    if not free_text:
        return ""
    return f" To use the words of “{free_text[0]}”, take that column as words {Mention.WORDS}."
