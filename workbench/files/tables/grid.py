"""Finds the table in rows of cells, from delimited text or from a sheet."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from workbench.core.errors import WorkbenchError
from workbench.core.mentions import Mention
from workbench.core.wording import count
from workbench.files.tables import orange
from workbench.files.tables.heading import HeaderLayout, find_heading, trimmed
from workbench.files.tables.limits import check_shape
from workbench.files.tables.quoting import without_single_quotes
from workbench.files.tables.spelling import is_number, key_of, quoted, tidy
from workbench.files.tables.splitting import SPACES, NumberedRow, TextRow, is_blank, is_remark
from workbench.files.tables.table import CELLS_AT_A_TIME, ReadOptions, Table, TableBuilder

_FIRST_ROWS = 100
_TOTALS = frozenset({"total", "totals", "total:", "grand total", "sum", "mean", "average"})


def read_grid(rows: Iterator[NumberedRow], lines: int, name: str, options: ReadOptions) -> Table:
    """Builds a table from `rows`, the numbered rows that are not blank in a file of so many `lines`.

    `options` has a separator or a sheet.
    """
    top = list(islice(rows, _FIRST_ROWS))
    if not top:
        raise WorkbenchError(f"“{name}” is empty.")
    check_shape(name, 0, max(len(trimmed(row)) for _, row in top))
    top, rows = without_single_quotes(top, rows)
    three_rows = None if options.header is False else orange.three_row_header(top, name)
    heading, columns = three_rows or (_heading(top, options), [])
    check_shape(name, lines - heading.data_start, heading.width)

    above = [row for number, row in top if number < heading.first_row]
    titles = [tidy(" ".join(row)) for row in above if not row[0].startswith("```")]
    notes = []
    if titles:
        notes.append(f"{count(len(titles), 'line')} above the table left out, starting {quoted(titles[0])}.")
    if heading.names and options.header is None and any(map(is_number, heading.names)):
        notes.append(f"Row {heading.first_row} is taken as the header, although it has numbers in it.")
    elif heading.repeated and options.header is None:
        notes.append(
            f"Row {heading.first_row} is taken as the header, although {quoted(heading.repeated)} comes "
            f"again below it. If it is data, say that there is no header {Mention.NO_HEADER}."
        )
    if heading.units:
        notes.append(f"Row {heading.units} holds units and is left out.")

    data = [(number, row) for number, row in top if number > heading.data_start]
    names = _names(heading.names, heading.width, data, name)
    columns = columns or orange.from_prefixes(names)
    builder = TableBuilder(
        name,
        [column.name for column in columns] or names,
        replace(options, header=None if three_rows else heading.names is not None),
        fixed_decimal=options.sheet is not None and options.decimal is None,
        missing=[column.missing for column in columns],
    )
    aligner = _RowAligner(name, heading.width, options.separator, heading.names, pads=bool(columns))
    rows = chain(data, rows)
    batch = list(islice(rows, max(_FIRST_ROWS, CELLS_AT_A_TIME // heading.width)))
    while batch:
        following = list(islice(rows, max(20, CELLS_AT_A_TIME // heading.width)))
        if len(following) < 20:  # What ends the file must be in one batch.
            batch, following = batch + following, []
            notes += aligner.drop_footer(batch)
        builder.add(*aligner.align(batch))
        batch = following
    notes += aligner.notes() + orange.notes(columns)
    return builder.finish(declared=orange.declared(columns, builder.names), titles=titles, notes=notes)


def _heading(top: list[NumberedRow], options: ReadOptions) -> HeaderLayout:
    """Finds the header, with the user's words for a missing value masked, lest data look like names."""
    gaps = {word for word in options.missing or () if not is_number(word)}
    masked = [(number, ["?" if cell.strip() in gaps else cell for cell in row]) for number, row in top]
    spaced = options.separator == SPACES
    heading = find_heading(masked, options.header, spaced=spaced)
    if (
        heading.names
        and "?" in heading.names
        and len(row := dict(top)[heading.first_row]) == len(heading.names)
    ):
        return replace(heading, names=row)
    return heading


def _names(header: TextRow | None, width: int, data: list[NumberedRow], name: str) -> TextRow:
    if header is None:
        return [""] * width
    if len(header) >= width:
        return (header + [""] * width)[:width]
    firsts = [row[0] for _, row in data]
    worded = not any(map(is_number, firsts))
    if (
        len(header) == width - 1
        and len(set(firsts)) == len(firsts)
        and (worded or all(map(str.isdecimal, firsts)))
    ):
        return ["", *header]  # R leaves its row names without a heading.
    raise WorkbenchError(
        f"The header of “{name}” has {count(len(header), 'name')}, but its rows have {width} values: "
        "a name is missing, or a decimal comma was taken for a separator."
    )


class _RowAligner:
    """Brings rows to the table's width, where that can be done without guessing."""

    def __init__(
        self, name: str, width: int, separator: str | None, header: TextRow | None, *, pads: bool
    ) -> None:
        self._pads = pads  # Orange lets a row omit its last cells.
        self._name, self._width, self._separator, self._header = name, width, separator, header
        self._comments = self._repeats = 0

    def align(self, batch: list[NumberedRow]) -> tuple[list[TextRow], list[int]]:
        rows, numbers = [], []
        for number, row in batch:
            if row == self._header:
                self._repeats += 1
            elif len(row) != self._width and is_remark(row):
                self._comments += not row[0].startswith("```")
            else:
                rows.append(row if len(row) == self._width else self._fitted(number, row))
                numbers.append(number)
        return rows, numbers

    def _fitted(self, number: int, row: TextRow) -> TextRow:
        filled = [cell for cell in row if cell.strip()]
        if self._separator == "\t" and len(filled) == self._width:
            return filled  # Tabs doubled to line the columns up.
        if len(row) > self._width and is_blank(row[self._width :]):
            return row[: self._width]
        if self._pads and len(row) < self._width:
            return row + [""] * (self._width - len(row))
        row = row if self._separator else trimmed(row)  # A sheet pads its rows.
        written = tidy((self._separator or " ").join(row))
        raise WorkbenchError(
            f"Row {number:,} of “{self._name}” has {count(len(row), 'value')}, "
            f"but the table has {count(self._width, 'column')}: {quoted(written)}."
        )

    def drop_footer(self, batch: list[NumberedRow]) -> list[str]:
        """Removes totals and lines of prose from the end of the batch, and returns a note on each."""
        notes: list[str] = []
        while len(batch) > 1 and self._width > 1 and len(notes) < 10:
            number, row = batch[-1]
            alone = len(trimmed(row)) == 1 and not is_number(row[0])
            prose = alone and (len(row) == 1 or " " in row[0].strip())
            if not (prose or key_of(row[0]) in _TOTALS) or any(other[0] == row[0] for _, other in batch[:-1]):
                break
            batch.pop()
            if not row[0].startswith("```"):
                notes.append(f"Row {number:,}, {quoted(tidy(row[0]))}, is taken for a footer and left out.")
        return notes[::-1]

    def notes(self) -> list[str]:
        found = [(self._comments, "comment line"), (self._repeats, "repeated header")]
        return [f"{count(times, noun)} left out." for times, noun in found if times]
