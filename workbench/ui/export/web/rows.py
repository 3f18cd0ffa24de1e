"""The data's first rows on a page, in place of the window's Table, which is no plot."""

from typing import NamedTuple

from workbench.core.data.dataset import Dataset
from workbench.core.data.deriving import label_columns
from workbench.core.wording import count
from workbench.ui.views.base.describing import value_in_words

_MOST_ROWS, _MOST_COLUMNS = 40, 16


class FirstRows(NamedTuple):
    headings: list[str]
    rows: list[tuple[str, ...]]
    caption: str


def first_rows(dataset: Dataset) -> FirstRows:
    every = [*zip(dataset.columns, dataset.values.T, strict=True), *label_columns(dataset.labels).items()]
    columns = every if len(every) <= _MOST_COLUMNS else [*every[: _MOST_COLUMNS - 1], every[-1]]
    cells = [
        [value_in_words(column, value) for value in values[:_MOST_ROWS].tolist()]
        for column, values in columns
    ]
    caption = count(len(dataset), "row")
    if len(dataset) > _MOST_ROWS:
        caption = f"The first {_MOST_ROWS} of {caption}"
    if len(columns) < len(every):
        caption += f", in {len(columns)} of {len(every):,} columns"
    return FirstRows([column.name for column, _ in columns], list(zip(*cells, strict=True)), caption)
