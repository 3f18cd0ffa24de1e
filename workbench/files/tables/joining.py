"""Puts the labels from a second file beside a table's columns."""

from dataclasses import replace

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.core.wording import count, listing
from workbench.files.tables.cells import Cells
from workbench.files.tables.kinds import ColumnKind, guess_kind
from workbench.files.tables.limits import check_shape
from workbench.files.tables.pairing import is_one_hot
from workbench.files.tables.spelling import quoted
from workbench.files.tables.table import Table, default_name


def with_labels(table: Table, labels: Table) -> Table:
    """Appends a second file's label columns, row for row. Its ids must agree with the table's."""
    rows, width = table.row_count, len(table.cells)
    notes = [
        f"The labels are from “{labels.name}”, row for row.",
        *(f"{labels.name}: {note}" for note in labels.notes),
    ]
    if labels.row_count == 1 < rows == len(labels.cells):
        raise WorkbenchError(f"“{labels.name}” has its labels in one row; put each on a line of its own.")
    if labels.row_count != rows:
        header = ", below its header" if labels.layout.header else ""
        raise WorkbenchError(
            f"“{table.name}” has {count(rows, 'row')}, but “{labels.name}” has "
            f"{count(labels.row_count, 'label')}{header}. There must be one for each row."
        )
    taken = {name: labels.column(name) for name in labels.declared.label or _beside_ids(table, labels)}
    if not labels.has_header:
        numbers = np.column_stack([cells.numbers for cells in taken.values()])
        found = list(taken.values())
        if is_one_hot(numbers):
            found = [Cells.of_numbers(numbers.argmax(axis=1) + 1.0)]
            notes.append(f"“{labels.name}” is one-hot: the classes are its columns, from 1.")
        if not table.has_header:
            taken = {default_name(width + index): cells for index, cells in enumerate(found)}
        else:
            taken = {"label" if len(found) == 1 else f"label {k}": cells for k, cells in enumerate(found, 1)}
    check_shape(table.name, rows, width + len(taken))
    if repeated := [quoted(name) for name in taken if name in table.column_names]:
        raise WorkbenchError(
            f"Both “{table.name}” and “{labels.name}” have {listing(repeated)}; rename or remove one."
        )
    declared = table.declared
    return replace(
        table,
        column_names=(*table.column_names, *taken),
        cells=(*table.cells, *taken.values()),
        preview=tuple((*row, *(c.text(n) for c in taken.values())) for n, row in enumerate(table.preview)),
        declared=replace(
            declared,
            label=tuple(taken),
            ignored=(*declared.ignored, *declared.label),
            categorical=(*declared.categorical, *(n for n in labels.declared.categorical if n in taken)),
        ),
        notes=(*table.notes, *notes),
    )


def _beside_ids(table: Table, labels: Table) -> tuple[str, ...]:
    """The names of the label file's columns other than ids. Checks those ids against the table's."""
    ids = [name for index, name in enumerate(labels.column_names) if _holds_ids(labels, index)]
    if len(ids) == len(labels.column_names):
        ids.pop()
    for name in ids:
        _check_order(table, labels, name)
    return tuple(name for name in labels.column_names if name not in ids)


def _holds_ids(table: Table, index: int) -> bool:
    cells = table.cells[index]
    never_repeats = cells.distinct == table.row_count > 2 or cells.overflowed
    return never_repeats or guess_kind(table, index) in (ColumnKind.ID, ColumnKind.ROW_NUMBERS)


def _check_order(table: Table, labels: Table, name: str) -> None:
    """Refuses a label file whose ids are in another order than the table's.

    The table's ids are in the column of the same name, or else in one that has the same values.
    """
    ids = list(labels.column(name).texts())
    namesake = table.named(name) if table.has_header and labels.has_header else None
    names = [
        other
        for index, other in enumerate(table.column_names)
        if index == 0 or (table.cells[index].whole and _holds_ids(table, index))
    ]
    columns = [list(table.column(n).texts()) for n in ([namesake] if namesake else names)]
    if ids in columns:
        return
    known = set(ids)
    for column in columns:
        # Row numbers from 0 and from 1 overlap too, so numbers must all be the same.
        enough = len(known) / 2 if labels.column(name).words else len(known)
        if namesake or len(known.intersection(column)) >= enough:
            row = next(row for row, (one, other) in enumerate(zip(column, ids, strict=True)) if one != other)
            raise WorkbenchError(
                f"Row {labels.row_numbers[row]:,} of “{labels.name}” is for {quoted(ids[row])}, but that of "
                f"“{table.name}” is for {quoted(column[row])}. Sort both files in the same order."
            )
