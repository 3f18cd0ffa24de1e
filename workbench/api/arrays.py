"""Arrays and data frames as a source. They become a table, so that they mean what the same file would."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.core.data.dataset import Conventions, Dataset, Labels, masks_of
from workbench.core.errors import WorkbenchError
from workbench.core.wording import count, listing
from workbench.files.tables import Declared, ReadOptions, Table
from workbench.files.tables.cells import NO_WORD, Cells, CellsBuilder
from workbench.files.tables.decoding import identity
from workbench.files.tables.limits import check_shape
from workbench.files.tables.matrices import cell_text
from workbench.files.tables.spelling import MISSING, guess_decimal, is_number
from workbench.files.tables.table import CELLS_AT_A_TIME, unique_names

_ROWS_TO_GUESS_FROM = 1_000


@dataclass(frozen=True)
class _Block:
    """An array's columns."""

    columns: list[NDArray[Any]]
    names: list[str] | None = None
    categorical: tuple[int, ...] = ()  # By a data frame's own word.


def labelled_table(
    X: Any,
    y: Any,
    layout: ReadOptions,
    columns: Sequence[str] | None = None,
    like: Table | None = None,
) -> Table:
    """The columns of X, then those of y, declared as the label. Test rows are `like` a first table."""
    features, labels = _block(X, "X"), _block(y, "y")
    width, outputs = len(features.columns), len(labels.columns)
    if len(features.columns[0]) != len(labels.columns[0]):
        raise WorkbenchError(
            f"X has {count(len(features.columns[0]), 'row')}, but y has {len(labels.columns[0]):,}."
        )
    _check_index(X, y)
    names = features.names if columns is None else [str(name) for name in columns]
    spare = "y" if "class" in (names or ()) else "class"
    label = labels.names or ([spare] if outputs == 1 else [f"y{k + 1}" for k in range(outputs)])
    if like is not None:
        if outputs != len(like.declared.label):
            raise WorkbenchError(
                f"The test y has {count(outputs, 'column')}, not {len(like.declared.label)}."
            )
        names = names or list(like.column_names[:-outputs])
        label = labels.names if labels.names and outputs > 1 else list(like.declared.label)
    names = [f"x{index + 1}" for index in range(width)] if names is None else names
    if len(names) != width:
        raise WorkbenchError(
            f"X has {count(width, 'column')}, but there are {count(len(names), 'name')} for them."
        )
    table = _table(
        "the arrays" if like is None else "the test arrays",
        names + label,
        features.columns + labels.columns,
        layout if like is None else replace(layout, first=like.conventions),
    )
    names, label = list(table.column_names[:width]), list(table.column_names[width:])
    # Words are left to the guesses that a file gets, by which names and other free text are no categories.
    categorical = [names[index] for index in features.categorical if table.cells[index].number_count]
    categorical += [name for name in label if table.column(name).words or labels.categorical]
    return replace(table, declared=Declared(label=tuple(label), categorical=tuple(categorical)))


def unlabelled_table(X: Any, order: Sequence[str], first: Conventions) -> Table:
    """Rows to predict, whose columns are in `order` if unnamed. A flat list is one row, or one column."""
    block = _block(X, "X")
    if len(order) > 1 and len(block.columns) == 1 and np.ndim(X) == 1:
        block = _block([list(X)], "X")
    if block.names is None and len(block.columns) != len(order):
        raise WorkbenchError(
            f"The rows to predict have {count(len(block.columns), 'column')}; "
            f"they need {len(order)}: {listing(order, 40)}."
        )
    layout = ReadOptions(missing=first.missing, first=first)
    return _table("the rows to predict", block.names or list(order), block.columns, layout)


def in_order_of_y(dataset: Dataset, table: Table) -> Dataset:
    """A file's several labels are sorted, but a predicted matrix must line up with `y`."""
    labels = dataset.labels
    if not labels.multilabel:
        return dataset
    classes = tuple(name for name in table.declared.label if name in labels.classes)
    member = labels.membership[:, [labels.classes.index(name) for name in classes]]
    masks = (member * masks_of(range(len(classes)))).sum(axis=1, dtype=np.uint64)
    return replace(dataset, labels=replace(labels, classes=classes, masks=masks))


def own_labels(labels: Labels, targets: Sequence[Any]) -> NDArray[Any]:
    """The classes as the values that they have in `y`, so that predictions can be compared with it."""
    if labels.multilabel:
        return np.array(labels.classes)
    seen = dict.fromkeys(value for y in targets for value in _block(y, "y").columns[0].tolist())
    seen.pop(None, None)
    exact, alike = {_text(value): value for value in seen}, {identity(_text(value)): value for value in seen}
    values = [exact[name] if name in exact else alike[identity(name)] for name in labels.classes]
    return np.array(values, dtype=None if len(set(map(type, values))) == 1 else object)


def _check_index(X: Any, y: Any) -> None:
    """Rows are paired by position, which is wrong if their ids in pandas are in another order."""
    rows, labels = _index_of(X), _index_of(y)
    if rows != labels and Counter(rows) == Counter(labels):
        raise WorkbenchError(
            "X and y have the same index in another order. Give y.loc[X.index] to pair the rows by their "
            "index, or y.to_numpy() to pair them as they stand."
        )


def _index_of(values: Any) -> list[Any]:
    index: Any = getattr(values, "index", None)  # Of a list, this is a method.
    return list(index.tolist()) if hasattr(index, "tolist") else []


def _block(values: Any, title: str) -> _Block:
    if hasattr(values, "columns"):
        if len(set(values.columns)) < len(values.columns):
            raise WorkbenchError(f"Two columns of {title} have the same name.")
        series, names = [values[name] for name in values.columns], list(values.columns)
    elif fields := getattr(getattr(values, "dtype", None), "names", None):  # A structured array.
        series, names = [values[name] for name in fields], list(fields)
    elif hasattr(values, "name") and hasattr(values, "dtype"):
        series, names = [values], [values.name]
    else:
        array = values.toarray() if hasattr(values, "toarray") else values
        # As objects, numbers in a list stay numbers beside strings.
        if not np.ma.isMaskedArray(array):
            array = np.asarray(array, dtype=None if hasattr(array, "dtype") else object)
        if array.ndim not in (1, 2) or (array.size and np.ndim(array.flat[0])):
            raise WorkbenchError(f"{title} must be a list, or a matrix whose rows are equally long.")
        series, names = list(array.T) if array.ndim == 2 else [array], [None]
    if not series or not len(series[0]):
        raise WorkbenchError(f"{title} is empty.")
    return _Block(
        list(map(_plain_column, series)),
        list(map(str, names)) if any(isinstance(name, str) for name in names) else None,
        tuple(
            index for index, column in enumerate(series) if str(column.dtype).lower().startswith("categor")
        ),
    )


def _plain_column(column: Any) -> NDArray[Any]:
    """A masked cell becomes None, and a time becomes an object that is written as a file has it."""
    if np.ma.isMaskedArray(column):
        return np.array(column.tolist(), dtype=object)
    array = np.asarray(column)
    return array.astype(f"{array.dtype.kind}8[us]").astype(object) if array.dtype.kind in "mM" else array


def _table(title: str, names: list[str], columns: list[NDArray[Any]], layout: ReadOptions) -> Table:
    rows = len(columns[0])
    check_shape(title, rows, len(columns))
    if repeated := [name for name in names if names.count(name) > 1]:
        raise WorkbenchError(
            f"Two columns are named “{repeated[0]}”; each column of X and y needs its own name."
        )
    decimal = layout.decimal or _decimal_mark(columns, layout.first)
    cells = tuple(_cells(column, layout.missing is not None, decimal or ".") for column in columns)
    used = ReadOptions(header=True, decimal=decimal)
    table = Table(
        title, unique_names(names), cells, np.arange(1, rows + 1), used, shows_decimal=bool(decimal)
    )
    return table.with_missing(layout.missing)


def _decimal_mark(columns: list[NDArray[Any]], first: Conventions | None) -> str | None:
    """As in a workbook, there is a decimal mark only if numbers are stored as text."""
    worded = [column[:_ROWS_TO_GUESS_FROM].tolist() for column in columns if column.dtype.kind in "OUT"]
    marked = [v for values in worded for v in values if isinstance(v, str) and ("," in v or "." in v)]
    return guess_decimal(filter(is_number, marked[:CELLS_AT_A_TIME]), None, first)


def _cells(column: NDArray[Any], missing_told: bool, decimal: str) -> Cells:
    if column.dtype.kind in "iuf" and not np.isinf(column).any():
        return Cells(column.astype(np.float64), np.full(len(column), NO_WORD, np.int16), ())
    builder = CellsBuilder(frozenset({""}) if missing_told else MISSING)
    builder.add([_text(value, decimal) for value in column.tolist()], decimal)
    return builder.finish()


def _text(value: object, decimal: str = ".") -> str:
    """None, NaN and pandas' NA and NaT are empty cells, whichever words mean missing."""
    if isinstance(value, str | bytes):
        return cell_text(value)
    if value is None or str(value) in ("nan", "<NA>", "NaT"):
        return ""
    return str(value).replace(".", decimal) if isinstance(value, Number) else str(value)
