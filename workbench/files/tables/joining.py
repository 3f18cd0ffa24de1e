"""Puts the labels from a second file beside a table's columns."""

from dataclasses import replace

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.core.wording import count, listing
from workbench.files.tables.cells import NO_WORD, Cells
from workbench.files.tables.kinds import Kind, guess_kind
from workbench.files.tables.limits import check_shape
from workbench.files.tables.matrices import is_one_hot
from workbench.files.tables.spelling import quoted
from workbench.files.tables.table import Table, default_name


def with_labels(table: Table, labels: Table) -> Table:
    """Row for row. Ids in the second file are no labels, but must agree with the first's."""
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
    own = {name: labels.column(name) for name in labels.declared.label or _beside_ids(table, labels)}
    if not labels.has_header:
        numbers = np.column_stack([cells.numbers for cells in own.values()])
        found = list(own.values())
        if is_one_hot(numbers):
            found = [Cells(numbers.argmax(axis=1) + 1.0, np.full(rows, NO_WORD, np.int16), ())]
            notes.append(f"“{labels.name}” is one-hot: the classes are its columns, from 1.")
        if not table.has_header:
            own = {default_name(width + index): cells for index, cells in enumerate(found)}
        else:
            own = {"label" if len(found) == 1 else f"label {k}": cells for k, cells in enumerate(found, 1)}
    check_shape(table.name, rows, width + len(own))
    if repeated := [quoted(name) for name in own if name in table.column_names]:
        raise WorkbenchError(
            f"Both “{table.name}” and “{labels.name}” have {listing(repeated)}; rename or remove one."
        )
    declared = table.declared
    return replace(
        table,
        column_names=(*table.column_names, *own),
        cells=(*table.cells, *own.values()),
        preview=tuple((*row, *(c.text(n) for c in own.values())) for n, row in enumerate(table.preview)),
        declared=replace(
            declared,
            label=tuple(own),
            ignored=(*declared.ignored, *declared.label),
            categorical=(*declared.categorical, *(n for n in labels.declared.categorical if n in own)),
        ),
        notes=(*table.notes, *notes),
    )


def _beside_ids(table: Table, labels: Table) -> tuple[str, ...]:
    first, *others = labels.column_names
    ids = labels.cells[0]
    distinct = ids.distinct == labels.row_count > 2
    if not others or not (distinct or guess_kind(labels, 0) in (Kind.ID, Kind.ROW_NUMBERS)):
        return labels.column_names
    if labels.has_header and (shared := table.named(first)):
        for row, (one, other) in enumerate(zip(table.column(shared).texts(), ids.texts(), strict=True)):
            if one != other:
                raise WorkbenchError(
                    f"Row {labels.row_numbers[row]:,} of “{labels.name}” is for {first} {quoted(other)}, but "
                    f"that of “{table.name}” is for {quoted(one)}. Sort both files in the same order."
                )
    return tuple(others)
