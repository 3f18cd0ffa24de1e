"""Reads a table to test on or to predict as the first was read, unless it plainly differs."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from workbench.core.data.dataset import Conventions, Dataset
from workbench.core.errors import WorkbenchError
from workbench.files.tables.loading import load_messages, load_table
from workbench.files.tables.spelling import key_of
from workbench.files.tables.table import ReadOptions, Table
from workbench.files.tables.words import sources_of


def load_table_to_predict(
    path: str | os.PathLike[str], first: Table | None, told: ReadOptions, dataset: Dataset
) -> Table:
    """A second table, or else a message on each line."""
    messages = load_messages(path, dataset, _following(dataset.conventions, told))
    return load_second_table(path, first, told, dataset) if messages is None else messages


def load_second_table(
    path: str | os.PathLike[str],
    first: Table | None,
    told: ReadOptions,
    dataset: Dataset | None = None,
    *,
    labels_from: str | None = None,
) -> Table:
    """What the user has `told` holds for both tables. Without the `first`, its `dataset` stands in for it."""
    usual, names, words = _known(first, dataset)
    options = replace(_following(usual, told), labels_from=labels_from)

    def read(separator: str | None) -> Table:
        table = load_table(path, replace(options, separator=separator), testing=True)
        top = [key_of(cell) for row in table.head(1) for cell in row if cell]
        if told.header is None and not table.has_header and 2 * sum(cell in names for cell in top) > len(top):
            return load_table(path, replace(options, separator=separator, header=True), testing=True)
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
    own, other = _familiarity(alike, names, words), _familiarity(guessed, names, words)
    if own != other:
        return alike if own > other else guessed
    if usual.decimal and alike.conventions.decimal not in (None, usual.decimal):
        return replace(guessed, otherwise=alike)
    return replace(alike, otherwise=guessed)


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
    """How many names the first table has too, and the share of cells that are numbers or its words."""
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
