"""Finds X and y among a file's arrays. Each matrix that could be the data is a sheet."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.core.errors import WorkbenchError
from workbench.core.interrupt import checkpoint
from workbench.core.wording import listing
from workbench.files.tables.cells import Cells, CellsBuilder
from workbench.files.tables.limits import check_shape
from workbench.files.tables.pairing import (
    column_names_of,
    dense,
    is_one_hot,
    is_vector,
    named_as_labels,
    pairs_among,
)
from workbench.files.tables.parts import held_out_parts
from workbench.files.tables.spelling import quoted
from workbench.files.tables.table import (
    Declared,
    ReadOptions,
    Table,
    default_name,
    other_sheets,
    unique_names,
)
from workbench.files.tables.variables import Variables
from workbench.files.tables.workbook import SheetError, sheet_named


def read_matrices(
    variables: Variables, notes: list[str], name: str, options: ReadOptions, *, testing: bool
) -> Table:
    """Makes a table of one matrix and its labels. With `testing`, test or validation data is preferred."""
    unread = [key for key, array in variables.items() if array is None]
    arrays = {
        key: array for key, array in variables.items() if key not in unread and math.prod(array.shape) > 1
    }
    pairs = pairs_among(arrays)
    if not pairs:
        raise WorkbenchError(" ".join([f"“{name}” holds no matrix.", *notes]))
    sheets = tuple(pairs)
    tests = held_out_parts(sheets)
    if (sheet := options.sheet) is None:
        sheet = tests[0] if testing and tests else sheets[0]
    sheet = sheet_named(sheets, sheet, name)
    label = pairs[sheet]
    heading = None if label else column_names_of(sheet, arrays)
    try:
        table = _table(arrays, sheet, label, name, options.missing)
    except WorkbenchError as error:
        raise SheetError(" ".join([str(error), *notes]), sheets, sheet) from error
    said = [other_sheets(sheets, sheet).strip()] if len(sheets) > 1 else []
    if heading:
        names = unique_names(map(cell_text, arrays[heading].ravel().tolist()))
        table = replace(table, column_names=names, layout=replace(table.layout, header=None))
        said.append(f"The columns of {quoted(sheet)} are named by {quoted(heading)}.")
    if tests and sheet not in tests and not testing:
        said.append(f"To score on {quoted(tests[0])}, give this same file as the test table.")
    if unused := [quoted(key) for key in arrays if key not in {*pairs, *pairs.values(), heading}]:
        said.append(f"Arrays that are not used: {listing(unused)}.")
    return replace(
        table,
        sheets=sheets,
        notes=(*table.notes, *said, *notes),
        unread="".join(f" {note}" for note in notes),
        declared=replace(table.declared, unread_label=not label and bool(named_as_labels(sheet, unread))),
    )


def _table(
    arrays: Variables, key: str, label: str | None, name: str, missing: tuple[str, ...] | None
) -> Table:
    x, notes = arrays[key], []
    y = None if label is None else arrays[label]
    if y is not None:
        lengths = [max(y.shape)] if is_vector(y) else [y.shape[0], y.shape[-1]]
        fitting = [length for length in lengths if length in (x.shape[0], x.shape[-1])]
        if not fitting or (len(y.shape) > 2 and not is_vector(y)):
            sizes = [" × ".join(map(str, array.shape)) for array in (x, y)]
            raise WorkbenchError(
                f"In “{name}”, {quoted(key)} is {sizes[0]} and {quoted(label or '')} is {sizes[1]}, "
                "so there is not one label for each row."
            )
        rows = max(fitting)
        notes.append(f"The features are {quoted(key)}, and the labels are {quoted(label or '')}.")
        if x.shape[0] != rows:
            x = x.T if len(x.shape) == 2 else np.moveaxis(x, -1, 0)
            notes.append(f"{quoted(key)} has a column for each label, so it is transposed.")
        y = y if is_vector(y) or y.shape[0] == rows else y.T
    else:
        rows = x.shape[0]
    if len(x.shape) > 2:
        notes.append(f"Each {' × '.join(map(str, x.shape[1:]))} block of {quoted(key)} is one row.")
    fields = x.dtype.names
    check_shape(name, rows, math.prod(x.shape[1:]) * len(fields or [0]))
    columns = [x[field] for field in fields] if fields else list(_dense(x, rows).T)
    if any(column.ndim != 1 or column.dtype.kind in "cV" for column in columns):
        raise WorkbenchError(f"{quoted(key)} in “{name}” holds neither real numbers nor text.")
    if y is None:
        names = fields or tuple(map(default_name, range(len(columns))))
        labels: tuple[str, ...] = ()
    else:
        check_shape(name, rows, len(columns) + math.prod(y.shape) // rows)
        y = _dense(y, rows)
        if is_one_hot(y):
            notes.append(f"{quoted(label or '')} is one-hot: the classes are its columns, from 1.")
            y = y.argmax(axis=1)[:, None] + 1
        # Not the arrays' own names, so that Xtest and ytest match Xtrain and ytrain.
        labels = ("y",) if y.shape[1] == 1 else tuple(f"y{k + 1}" for k in range(y.shape[1]))
        names = (*(f"x{index + 1}" for index in range(len(columns))), *labels)
        columns += list(y.T)
    # Without a header, a second table is matched by position.
    layout = ReadOptions(header=None if fields or labels else False, sheet=key)
    cells = tuple(_cells(column, missing) for column in columns)
    table = Table(
        name, names, cells, np.arange(1, rows + 1), layout, (), Declared(labels), notes=tuple(notes)
    )
    return table.with_missing(missing)


def _dense(array: Any, rows: int) -> NDArray[Any]:
    """Flattens a dense or sparse array to a dense one of shape (rows, columns)."""
    return dense(array).reshape(rows, -1)


def cell_text(value: object) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def _cells(column: NDArray[Any], missing: tuple[str, ...] | None) -> Cells:
    checkpoint()
    if column.dtype.kind in "biuf" and not np.isinf(column).any():
        return Cells.of_numbers(column.astype(np.float64))
    builder = CellsBuilder() if missing is None else CellsBuilder(frozenset({""}))
    texts = list(map(cell_text, column.tolist()))
    builder.add(texts, ".")
    return builder.finish()
