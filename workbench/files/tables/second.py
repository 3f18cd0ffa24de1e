"""Reads a table to test on or to predict as the first was read, unless it plainly differs."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from workbench.core.data.dataset import Conventions, Dataset
from workbench.core.errors import WorkbenchError
from workbench.core.wording import listing
from workbench.files.tables.loading import load_messages, load_table
from workbench.files.tables.parts import held_out_parts
from workbench.files.tables.spelling import key_of, quoted
from workbench.files.tables.table import ReadOptions, Table
from workbench.files.tables.words import sources_of


def load_table_to_predict(
    path: str | os.PathLike[str], first: Table | None, told: ReadOptions, dataset: Dataset
) -> Table:
    """Reads rows to predict, from a file with a message on each line or else as a second table."""
    messages = load_messages(path, dataset, _following(dataset.conventions, told))
    return load_second_table(path, first, told, dataset, scoring=False) if messages is None else messages


def load_second_table(
    path: str | os.PathLike[str],
    first: Table | None,
    told: ReadOptions,
    dataset: Dataset | None = None,
    *,
    labels_from: str | None = None,
    scoring: bool = True,
) -> Table:
    """Reads a second table with the conventions of the `first`, or without that of its `dataset`.

    What the user has `told` holds for both tables. For `scoring`, the training sheet is avoided.
    """
    usual, names, words = _known(first, dataset)
    options = replace(_following(usual, told), labels_from=labels_from)

    def read(separator: str | None) -> Table:
        layout = replace(options, separator=separator)
        table = load_table(path, layout, testing=True)
        if (
            scoring
            and table.sheets[1:]
            and (part := _part_beside_training(path, table, layout, first, dataset))
        ):
            layout = replace(layout, sheet=part)
            table = load_table(path, layout, testing=True)
        top = [key_of(cell) for row in table.head(1) for cell in row if cell]
        if told.header is None and not table.has_header and 2 * sum(cell in names for cell in top) > len(top):
            return load_table(path, replace(layout, header=True), testing=True)
        return table

    # Where commas mark decimals, “1,9” can be one number even if commas also part the cells.
    separator = ";" if usual.separator == usual.decimal == "," else usual.separator
    if told.separator or not separator or not Path(path).is_file():  # A pipe can be read only once.
        return read(told.separator)
    try:
        guessed = read(None)
    except WorkbenchError:
        with suppress(WorkbenchError):
            if _familiarity(alike := read(separator), names, words)[1] > 0.5:
                return alike
        raise
    if guessed.layout.separator in (None, separator):
        return guessed
    try:
        alike = read(separator)
    except WorkbenchError:
        return guessed
    alike_score, guessed_score = _familiarity(alike, names, words), _familiarity(guessed, names, words)
    if alike_score != guessed_score:
        return alike if alike_score > guessed_score else guessed
    if usual.decimal and alike.conventions.decimal not in (None, usual.decimal):
        return replace(guessed, otherwise=alike)
    return replace(alike, otherwise=guessed)


def _part_beside_training(
    path: str | os.PathLike[str],
    table: Table,
    layout: ReadOptions,
    first: Table | None,
    dataset: Dataset | None,
) -> str | None:
    """The sheet to test on if the test file is the training file and has one with its columns, or None."""
    if not Path(path).is_file():
        return None

    def read(sheet: str | None, header: bool | None = layout.header) -> Table | None:
        with suppress(WorkbenchError):
            return load_table(path, replace(layout, sheet=sheet, header=header, labels_from=None))
        return None

    if first is not None:
        trained = read(first.layout.sheet, first.layout.header) if first.sheets == table.sheets else None
        if trained is None or not _has_same_cells(trained, first):
            return None
    elif dataset is None or dataset.name != table.name or (trained := read(None)) is None:
        return None
    others = [sheet for sheet in table.sheets if sheet != trained.layout.sheet]
    if table.layout.sheet in held_out_parts(others):
        if len(table.cells) >= len(trained.cells):
            return None
        # Test rows may come without labels, beside validation rows that have them.
        others = held_out_parts(others)
    columns = set(map(key_of, trained.column_names))
    alike = [
        sheet
        for sheet in others
        if (other := read(sheet)) is not None and columns <= set(map(key_of, other.column_names))
    ]
    # A saved project does not say which sheet it was read from, so there only a name can tell.
    parts = held_out_parts(alike)[:1] or (alike if first is not None else [])
    if len(parts) > 1:
        raise WorkbenchError(
            f"“{table.name}” is the training file too, and its test rows could be in any of "
            f"{listing(map(quoted, parts), 20)}. Name one of them “test”, or save it as a file of its own."
        )
    return parts[0] if parts else None


def _has_same_cells(table: Table, first: Table) -> bool:
    """True if the tables' cells are equal, ignoring the first's extra columns from a file of labels."""
    return all(
        np.array_equal(one.numbers, other.numbers, equal_nan=True) and np.array_equal(one.codes, other.codes)
        for one, other in zip(table.cells, first.cells, strict=False)
    )


def _following(usual: Conventions, told: ReadOptions) -> ReadOptions:
    encoding = told.encoding or usual.encoding or ""
    unicode = encoding.startswith("utf")
    return replace(
        told,
        sheet=None,
        encoding=told.encoding if unicode else None,  # A code page gives way to a file that is Unicode.
        missing=usual.missing if told.missing is None else told.missing,
        first=replace(usual, encoding=None if unicode else encoding or None),
    )


def _known(first: Table | None, dataset: Dataset | None) -> tuple[Conventions, set[str], set[str]]:
    """The first table's conventions, the names of its columns, and the words in them."""
    if first is not None:
        words = {key_of(word) for cells in first.cells for word in cells.words}
        return first.conventions, set(map(key_of, first.column_names)), words
    if dataset is None:
        return Conventions(), set(), set()
    levels = [level for column in dataset.columns for level in column.levels or ()]
    names = {*sources_of(dataset.columns), dataset.labels.name}
    return dataset.conventions, set(map(key_of, names)), set(map(key_of, [*levels, *dataset.classes]))


def _familiarity(table: Table, names: set[str], words: set[str]) -> tuple[int, float]:
    """The number of column names that the first table has too, and the share of familiar cells.

    A cell is familiar if it is a number or one of the first table's words.
    """
    familiar = sum(
        cells.number_count
        + sum(
            int(times)
            for word, times in zip(cells.words, cells.word_counts, strict=True)
            if key_of(word) in words
        )
        for cells in table.cells
    )
    named = sum(key_of(name) in names for name in table.column_names) if table.has_header else 0
    filled = sum(cells.filled for cells in table.cells)
    return named, familiar / filled if filled else 1.0
