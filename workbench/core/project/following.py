"""Keeps a prepared table true to its formulas while its points are edited."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from workbench.core.data.dataset import Dataset
from workbench.core.data.deriving import variables_of, with_label_values
from workbench.core.errors import WorkbenchError
from workbench.core.formulas.evaluating import evaluate, rows_meeting
from workbench.core.project.project import Project
from workbench.core.project.whole_table import with_column


def followed(before: Project, after: Project) -> Project:
    """Return the edited project with its formulas worked out again. Their statistics stay as they were."""
    old, dataset, aside = before.dataset.labels, after.dataset, after.set_aside
    if old.name in dataset.preparation.derived_names:  # Its classes are the formula's values.
        masks = np.where(dataset.labels.masks >> np.uint64(len(old.classes)), 1, dataset.labels.masks)
        dataset = replace(dataset, labels=replace(old, masks=masks))
    elif aside is not None and len(old.classes) == len(dataset.classes):
        names = {was: now for was, now in zip(old.classes, dataset.classes, strict=True) if was != now}
        aside = _renamed(aside, old.names, names) if set(old.classes) != set(dataset.classes) else aside
    return replace(after, dataset=worked_out(dataset), set_aside=aside)


def worked_out(dataset: Dataset) -> Dataset:
    """Return the dataset with its derived columns, its derived label and its held-out rows up to date."""
    steps = dataset.preparation
    # A formula that names a class which has since been renamed leaves its values as they are.
    for name, formula in steps.derived:
        with suppress(WorkbenchError):
            values = evaluate(formula.text, variables_of(dataset), dict(formula.constants), strict=False)
            if name == dataset.labels.name:
                dataset = replace(dataset, labels=with_label_values(dataset.labels, values))
            elif not np.array_equal(values, dataset.values[:, (index := dataset.index_of(name))], True):
                dataset = with_column(dataset, dataset.columns[index], values)
    if rule := steps.holdout_where:
        with suppress(WorkbenchError):
            held_out = rows_meeting(rule.text, variables_of(dataset), dict(rule.constants), strict=False)
            dataset = replace(dataset, held_out=held_out)
    return dataset


def set_back(before: Dataset, edited: Dataset, result: Dataset, shown: tuple[str, ...]) -> list[str]:
    """Return the derived columns, or the label, that the user set by hand and their formulas set back."""
    old, asked, got = (variables_of(one) for one in (before, edited, result))
    found = []
    for name in result.preparation.derived_names:
        if name not in asked.values or asked.levels[name] != got.levels[name]:
            found.append(name)
        elif not np.array_equal(asked.values[name], got.values[name], equal_nan=True):
            is_placed = asked.rows > old.rows and name in (*shown, result.labels.name)
            is_set = asked.rows == old.rows and not np.array_equal(old.values[name], asked.values[name], True)
            found += [name] if is_placed or is_set else []
    return found


def _renamed(aside: Dataset, label: tuple[str, ...], names: dict[str, str]) -> Dataset:
    """Rename classes in the rows set aside, which hold a label as levels, or several as columns."""
    columns = []
    for column in aside.columns:
        if column.name in label and column.levels is None:
            column = replace(column, name=names.get(column.name, column.name))
        elif column.name in label and column.levels and not set(names.values()) & set(column.levels):
            column = replace(column, levels=tuple(names.get(level, level) for level in column.levels))
        columns.append(column)
    return replace(aside, columns=tuple(columns))
