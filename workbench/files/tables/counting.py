"""Handles a column that says how many rows each row stands for."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from workbench.core.arrays import Ints
from workbench.core.errors import WorkbenchError
from workbench.files.tables.limits import MAX_ROWS, check_shape
from workbench.files.tables.spelling import quoted
from workbench.files.tables.table import Table


def counts_problem(table: Table, name: str) -> str:
    cells = table.column(name)
    numbers = cells.numbers
    if len(wrong := np.flatnonzero(~((numbers >= 0) & (numbers == np.floor(numbers))))):
        text = cells.text(wrong[0])
        return (
            f"Counts must be whole numbers from 0, but “{name}” has {quoted(text) if text else 'no value'} "
            f"in row {table.row_numbers[wrong[0]]:,} of “{table.name}”."
        )
    if np.minimum(numbers, MAX_ROWS + 1).sum() > MAX_ROWS:
        return f"The counts in “{name}” add up to more than the limit of {MAX_ROWS:,} rows."
    return "" if numbers.any() else f"Every count in “{name}” of “{table.name}” is 0."


def counts_in(table: Table, name: str) -> Ints:
    """Each row's count, of shape (rows,). Raises an error if the column cannot be counts."""
    if problem := counts_problem(table, name):
        raise WorkbenchError(problem)
    return table.column(name).numbers.astype(np.intp)


def repeated(table: Table, counts: Ints, wanted: Collection[str]) -> Table:
    """A table of the wanted columns, with each row repeated by its count, of shape (rows,)."""
    names = tuple(name for name in table.column_names if name in wanted)
    check_shape(table.name, int(counts.sum()), len(names))
    cells = tuple(table.column(name).repeated(counts) for name in names)
    return replace(
        table, column_names=names, cells=cells, row_numbers=table.row_numbers.repeat(counts), preview=()
    )


def counts_note(name: str, counts: Ints) -> str:
    return f"By the counts in “{name}”, the table’s {len(counts):,} rows stand for {counts.sum():,}."
