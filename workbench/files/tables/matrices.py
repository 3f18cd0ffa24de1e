"""Finds X and y among a file's arrays. Each matrix that could be the data is a sheet."""

import math
import re
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.core.errors import WorkbenchError
from workbench.core.interrupt import checkpoint
from workbench.core.wording import listing
from workbench.files.tables.cells import NO_WORD, Cells, CellsBuilder
from workbench.files.tables.limits import check_shape
from workbench.files.tables.spelling import quoted
from workbench.files.tables.table import Declared, ReadOptions, Table, default_name, other_sheets
from workbench.files.tables.variables import Variables
from workbench.files.tables.workbook import SheetError, sheet_named

_FEATURES = re.compile(r"features?|inputs?|images?|samples|patterns|data|meas|fea|x")
_LABELS = re.compile(r"labels?|targets?|class(?:es)?|outputs?|species|groups?|gnd|y|t")
_TEST = re.compile(r"test|tst|(?<![a-z])[xyt]?te?$", re.IGNORECASE)
_VALIDATION = re.compile(r"val|dev", re.IGNORECASE)


def read_matrices(
    variables: Variables, notes: list[str], name: str, options: ReadOptions, *, testing: bool
) -> Table:
    """With `testing`, a matrix named as test data comes before the others."""
    arrays = {key: array for key, array in variables.items() if math.prod(array.shape) > 1}
    pairs = _pairs(arrays)
    if not pairs:
        raise WorkbenchError(" ".join([f"“{name}” holds no matrix.", *notes]))
    sheets = tuple(pairs)
    tests = [key for key in sheets if _TEST.search(key) and key.lower() != "t"]
    if (sheet := options.sheet) is None:
        sheet = tests[0] if testing and tests else sheets[0]
    sheet = sheet_named(sheets, sheet, name)
    label = pairs[sheet]
    try:
        table = _table(arrays, sheet, label, name, options.missing)
    except WorkbenchError as error:
        raise SheetError(str(error), sheets, sheet) from error
    said = [other_sheets(sheets, sheet).strip()] if len(sheets) > 1 else []
    if tests and sheet not in tests and not testing:
        said.append(f"To score on {quoted(tests[0])}, give this same file as the test table.")
    if unused := [quoted(key) for key in arrays if key not in {*pairs, *pairs.values()}]:
        said.append(f"Arrays that are not used: {listing(unused)}.")
    return replace(table, sheets=sheets, notes=(*table.notes, *said, *notes))


def _is_vector(array: Any) -> bool:
    return bool(max(array.shape) == math.prod(array.shape)) and not array.dtype.names


def _endings(key: str, pattern: re.Pattern[str]) -> set[str]:
    """What a name could be without its word for X or y: “train” for “Xtrain” and for “train_labels”."""
    plain = re.sub(r"[\W_]", "", key.lower())
    found = (pattern.match(plain, at) for at in range(len(plain)))
    return {plain[: match.start()] + plain[match.end() :] for match in found if match}


def _pairs(arrays: Variables) -> dict[str, str | None]:
    """Each matrix with its labels, if it has any. The likeliest training data comes first."""
    pairs: dict[str, str | None] = {}
    for key, array in arrays.items():
        endings = _endings(key, _FEATURES) | {re.sub(r"[\W_]", "", key.lower())}  # “train”, “train_labels”
        named = [other for other in arrays if other != key and endings & _endings(other, _LABELS)]
        if named and (_endings(key, _FEATURES) or not _is_vector(array)):
            pairs[key] = max(named, key=lambda other: max(arrays[other].shape) in array.shape)
    free = [key for key in arrays if key not in {*pairs, *pairs.values()}]
    vectors = [key for key in free if _is_vector(arrays[key])]
    for key in free:
        if key not in vectors:
            shape = arrays[key].shape
            fitting = [other for other in vectors if max(arrays[other].shape) in (shape[0], shape[-1])]
            fitting = [other for other in fitting if "name" not in other.lower()]
            pairs[key] = fitting[0] if len(fitting) == 1 else None
    pairs = pairs or dict.fromkeys(vectors)

    def rank(key: str) -> tuple[bool, bool, bool]:
        return bool(_TEST.search(key) or _VALIDATION.search(key)), pairs[key] is None, key in free

    return {key: pairs[key] for key in sorted(pairs, key=rank)}


def _table(
    arrays: Variables, key: str, label: str | None, name: str, missing: tuple[str, ...] | None
) -> Table:
    x, notes = arrays[key], []
    y = None if label is None else arrays[label]
    if y is not None:
        lengths = [max(y.shape)] if _is_vector(y) else [y.shape[0], y.shape[-1]]
        fitting = [length for length in lengths if length in (x.shape[0], x.shape[-1])]
        if not fitting or (len(y.shape) > 2 and not _is_vector(y)):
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
        y = y if _is_vector(y) or y.shape[0] == rows else y.T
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


def is_one_hot(y: NDArray[Any]) -> bool:
    """One 1 in each row, among 0s or among −1s."""
    if y.shape[1] < 2 or y.dtype.kind not in "biuf":
        return False
    return bool(((y == 1).sum(axis=1) == 1).all() and np.isin(y, (-1, 0, 1)).all())


def _dense(array: Any, rows: int) -> NDArray[Any]:
    return np.asarray(array.toarray() if hasattr(array, "toarray") else array).reshape(rows, -1)


def _cells(column: NDArray[Any], missing: tuple[str, ...] | None) -> Cells:
    checkpoint()
    if column.dtype.kind in "biuf" and not np.isinf(column).any():
        return Cells(column.astype(np.float64), np.full(len(column), NO_WORD, np.int16), ())
    builder = CellsBuilder() if missing is None else CellsBuilder(frozenset({""}))
    texts = [v.decode(errors="replace") if isinstance(v, bytes) else str(v) for v in column.tolist()]
    builder.add(texts, ".")
    return builder.finish()
