"""A file's cells, before anything is decided about what they mean."""

import codecs
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from workbench.core.arrays import Ints, frozen
from workbench.core.data.dataset import Conventions
from workbench.core.errors import WorkbenchError
from workbench.core.interrupt import checkpoint
from workbench.core.wording import listing
from workbench.files.tables.cells import Cells, CellsBuilder
from workbench.files.tables.limits import check_shape
from workbench.files.tables.spelling import MISSING, guess_decimal, key_of, quoted, spell_number, tidy

PREVIEW_ROWS = 200
CELLS_AT_A_TIME = 8_000
_CELLS_TO_GUESS_FROM = 3_000


@dataclass(frozen=True)
class ReadOptions:
    """How a file is laid out. None means guess or, in `Table.layout`, that the format has no such choice."""

    separator: str | None = None  # One character; " " stands for any run of spaces and tabs.
    decimal: str | None = None
    header: bool | None = None
    sheet: str | None = None  # A name, or else a number from 1.
    encoding: str | None = None
    missing: tuple[str, ...] | None = None  # Words and numbers, in place of the usual words.
    labels_from: str | None = None  # The path of a file with a label for each row.
    first: Conventions | None = field(default=None, compare=False)  # For a second table: what settles doubt.

    def __post_init__(self) -> None:
        if self.encoding is not None:
            try:
                "a".encode(self.encoding)  # Unlike a look-up, this refuses codecs that are not for text.
            except (LookupError, ValueError, TypeError):
                raise WorkbenchError(
                    f"There is no encoding {quoted(str(self.encoding))}. "
                    "Some are utf-8, cp1250 (Central European), cp1251 (Cyrillic) and cp1252 (Western)."
                ) from None
            object.__setattr__(self, "encoding", codecs.lookup(self.encoding).name)
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n\0'):
            raise WorkbenchError("The separator must be one character, and no quotation mark or line end.")
        if self.decimal not in (None, ".", ","):
            raise WorkbenchError("The decimal mark must be a point or a comma.")


@dataclass(frozen=True)
class Declared:
    """What a file says about its own columns, by name. Delimited text says nothing."""

    label: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()
    numeric: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()
    dates: tuple[str, ...] = ()
    spelled: tuple[str, ...] = ()  # With declared levels that differ only in spelling.
    zero_if_absent: str = ""  # A pattern for the names of columns that a sparse file need not mention.
    unread_label: bool = False  # The file has labels, in a form that is not read.


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    column_names: tuple[str, ...]  # Unique and not empty.
    cells: tuple[Cells, ...]
    row_numbers: Ints  # Where each row stands in the file, from 1, as a spreadsheet would number it.
    layout: ReadOptions  # The one really used.
    preview: tuple[tuple[str, ...], ...] = ()  # The first rows, as written.
    declared: Declared = Declared()
    titles: tuple[str, ...] = ()  # The lines above the table.
    notes: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()  # All those of a workbook; `layout.sheet` is the one read.
    shows_decimal: bool = False  # Whether `layout.decimal` was told or seen, and is no mere default.
    otherwise: "Table | None" = None  # An equally good reading of a second table, as “4,5” has.
    unread: str = ""  # Sentences to follow a refusal, on what else the file holds that could not be read.

    @property
    def has_header(self) -> bool:
        """True if the file names the columns, as it always does in formats with no choice of header."""
        return self.layout.header is not False

    @property
    def row_count(self) -> int:
        return len(self.row_numbers)

    def __len__(self) -> int:
        return self.row_count

    @property
    def conventions(self) -> Conventions:
        layout = self.layout
        decimal = layout.decimal if self.shows_decimal else None
        return Conventions(layout.separator, decimal, layout.encoding, layout.missing, self.declared.spelled)

    def with_missing(self, missing: tuple[str, ...] | None) -> "Table":
        """Returns a copy in which the user's words and numbers are the missing values."""
        if missing is None:
            return self
        cells = tuple(column.without(missing, self.layout.decimal or ".") for column in self.cells)
        return replace(self, cells=cells, layout=replace(self.layout, missing=missing))

    def column(self, name: str) -> Cells:
        return self.cells[self.column_names.index(name)]

    def head(self, n: int) -> tuple[tuple[str, ...], ...]:
        later = range(len(self.preview), min(n, self.row_count))
        return self.preview[:n] + tuple(tuple(cells.text(row) for cells in self.cells) for row in later)

    def named(self, word: str) -> str | None:
        """The column that has this name, or None. Case and spaces are forgiven where only one column fits."""
        if word in self.column_names:
            return word
        for simplify in (tidy, key_of):
            alike = [name for name in self.column_names if simplify(name) == simplify(word)]
            if len(alike) == 1:
                return alike[0]
        return None

    def resolve(self, words: Iterable[str | int]) -> tuple[str, ...]:
        """The names of the columns that are given by name, or else by number from 1."""
        return tuple(self._resolve(str(word)) for word in words)

    def find(self, word: str) -> str | None:
        """The name of the column that has this name, or else this number from 1. None if there is none."""
        if name := self.named(word):
            return name
        digits = word.strip()
        if digits.isdecimal() and len(digits) < 9 and 1 <= int(digits) <= len(self.column_names):
            return self.column_names[int(digits) - 1]
        return None

    def _resolve(self, word: str) -> str:
        if name := self.find(word):
            return name
        raise WorkbenchError(
            f"There is no column {quoted(word)} in “{self.name}”. "
            f"The columns are {listing(self.column_names, 40)}."
        )


def default_name(index: int) -> str:
    return f"column {index + 1}"


def other_sheets(sheets: Sequence[str], sheet: str | None) -> str:
    """A sentence that names the sheet and the workbook's other sheets, or "" if it has no others."""
    others = [quoted(other) for other in sheets if other != sheet]
    return (
        f" The sheet is {quoted(sheet)}; the workbook also has {listing(others, 20)}."
        if sheet and others
        else ""
    )


class TableBuilder:
    """Builds a table from the rows of text that a format's reader feeds it, all as long as `names`.

    With `fixed_decimal`, the format's numbers always have a point. `missing` gives each column's spellings of
    a missing value, where the format has its own.
    """

    def __init__(
        self,
        name: str,
        names: Sequence[str],
        layout: ReadOptions,
        *,
        fixed_decimal: bool = False,
        missing: Sequence[frozenset[str]] = (),
    ) -> None:
        check_shape(name, 0, len(names))
        self.names = unique_names(names)
        self._name, self._layout, self._fixed_decimal = name, layout, fixed_decimal
        self._decimal = "." if fixed_decimal else layout.decimal
        if layout.missing is not None:
            missing = [frozenset({"", *map(tidy, layout.missing)})] * len(names)
        self._columns = [CellsBuilder(spellings) for spellings in missing or [MISSING] * len(names)]
        self._row_numbers: list[Ints] = [np.empty(0, np.intp)]
        self._row_count = 0
        self._preview: list[Sequence[str]] = []

    def add(self, rows: Sequence[Sequence[str]], row_numbers: Sequence[int]) -> None:
        if not rows:
            return
        self._row_count += len(rows)
        check_shape(self._name, self._row_count, len(self.names))
        if self._decimal is None:
            marked = [cell for row in rows for cell in row if "." in cell or "," in cell]
            self._decimal = guess_decimal(
                marked[:_CELLS_TO_GUESS_FROM], self._layout.separator, self._layout.first
            )
        for builder, cells in zip(self._columns, zip(*rows, strict=True), strict=True):
            builder.add(cells, self._decimal or ".")
        self._row_numbers.append(np.array(row_numbers, np.intp))
        self._preview += rows[: PREVIEW_ROWS - len(self._preview)]

    def add_all(self, rows: Iterator[tuple[int, Sequence[str]]]) -> None:
        """Add numbered rows, a batch at a time."""
        while batch := list(islice(rows, max(20, CELLS_AT_A_TIME // len(self.names)))):
            self.add([row for _, row in batch], [number for number, _ in batch])

    def finish(
        self, *, declared: Declared | None = None, titles: Iterable[str] = (), notes: Iterable[str] = ()
    ) -> Table:
        columns = []
        for builder in self._columns:
            checkpoint(1.0)
            columns.append(builder.finish())
        grouped = next((builder.grouped for builder in self._columns if builder.grouped), None)
        if grouped:
            notes = [*notes, f"Numbers such as {quoted(grouped[0])} are read as {spell_number(grouped[1])}."]
        return Table(
            self._name,
            self.names,
            tuple(columns),
            frozen(np.concatenate(self._row_numbers)),
            replace(self._layout, decimal=None if self._fixed_decimal else self._decimal or "."),
            tuple(tuple(cell.strip() for cell in row) for row in self._preview),
            declared or Declared(),
            tuple(titles),
            tuple(notes),
            shows_decimal=not self._fixed_decimal and self._decimal is not None,
        ).with_missing(self._layout.missing)


def unique_names(header: Iterable[str]) -> tuple[str, ...]:
    written = list(map(tidy, header))
    names: dict[str, None] = {}
    reserved = set(written)
    for index, word in enumerate(written):
        name = base = word or default_name(index)
        copy = 1
        while name in names or (name != word and name in reserved):
            copy += 1
            name = f"{base} ({copy})"
        names[name] = None
    return tuple(names)
