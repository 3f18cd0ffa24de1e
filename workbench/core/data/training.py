"""Which rows, columns and classes a setup learns from."""

import math
from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Bools, Floats, Ints
from workbench.core.data.dataset import Dataset
from workbench.core.data.extremes import extreme_rows
from workbench.core.data.features import Features
from workbench.core.errors import Diagnosis, Remedy, WorkbenchError
from workbench.core.wording import count, listing, number


@dataclass(frozen=True, eq=False)
class Training:
    dataset: Dataset
    used: list[int]  # Columns.
    usable: Bools  # Rows, held-out ones too, that have what the model needs.
    mask: Bools  # The usable rows that are not held out.
    values: Floats  # Of those rows.
    classes: Ints  # The classes that they hold.
    membership: Bools  # (those classes, those rows)
    skipped: tuple[tuple[int, str], ...]  # Counts with their causes.
    logged: tuple[str, ...] = ()
    extremes: tuple[tuple[int, Ints], ...] = ()  # Columns, with the places in `values` of their wild cells.

    @property
    def rows(self) -> Ints:
        return np.flatnonzero(self.mask)

    @property
    def skipped_count(self) -> int:
        return sum(amount for amount, _ in self.skipped)


def select(dataset: Dataset, features: Features) -> Training:
    """Raises a `WorkbenchError` if nothing can be learned."""
    used = features.used(dataset)
    if not used:
        raise WorkbenchError("The model uses no columns. Choose at least one.")
    if not len(dataset):
        raise WorkbenchError("There are no points yet.")
    usable, skipped = _usable(dataset, features, used)
    mask = usable & ~dataset.held_out
    if not (kept := np.count_nonzero(mask)):
        raise WorkbenchError(
            "No rows are left to learn from: each is held out or lacks a value that the model uses."
        )
    values, membership = dataset.values, dataset.labels.membership.T
    if kept < len(mask):
        values, membership = values.T.compress(mask, axis=1).T, membership.compress(mask, axis=1)
    classes = np.flatnonzero(membership.any(axis=1))
    if dataset.labels.multilabel:
        if not len(classes):
            raise WorkbenchError("No training point has a label.")
    elif len(classes) < 2:
        raise WorkbenchError(
            f"All training points are in class {dataset.classes[classes[0]]}. A second class is needed."
        )
    if len(classes) < len(membership):
        membership = membership[classes]
    extremes = tuple(
        (index, rows)
        for index in used
        if (column := dataset.columns[index]).levels is None
        and column.name not in features.log
        and len(rows := extreme_rows(values[:, index]))
    )
    causes = (*dataset.skipped, *skipped)
    return Training(dataset, used, usable, mask, values, classes, membership, causes, features.log, extremes)


def _usable(dataset: Dataset, features: Features, used: list[int]) -> tuple[Bools, list[tuple[int, str]]]:
    usable, skipped, gappy = np.ones(len(dataset), dtype=bool), [], []
    for index in used:
        column = dataset.values[:, index]
        if math.isfinite(np.vdot(column, column)):  # One quick pass shows that nothing is missing.
            continue
        known = np.isfinite(column)
        if not known.all():
            usable &= known
            gappy.append(dataset.columns[index].name)
    if gappy:
        skipped.append((int((~usable).sum()), f"with a missing value in {listing(gappy)}"))
    for name in features.log:
        index = dataset.index_of(name)
        if index not in used:
            continue
        if dataset.columns[index].categorical:
            raise WorkbenchError(f"“{name}” holds categories, which have no log.")
        if amount := int((unloggable := usable & (dataset.values[:, index] <= 0)).sum()):
            if not features.skip_nonpositive:
                logged = [i for i in used if dataset.columns[i].name in features.log]
                total = int((usable & (dataset.values[:, logged] <= 0).any(axis=1)).sum())
                others = (
                    f" With the other logged columns, that makes {total:,} rows." if total > amount else ""
                )
                raise WorkbenchError(
                    f"“{name}” has no log in {count(amount, 'row')}, where it is zero or negative.{others}",
                    Remedy("Skip those rows", {"features.skip_nonpositive": True}),
                )
            usable &= ~unloggable
            skipped.append((amount, f"where {name} has no log"))
    return usable, skipped


def _is_constant(column: Floats) -> bool:
    return bool(column[0] == column[-1] and np.ptp(column) == 0)


def _extreme_value(training: Training) -> Diagnosis:
    dataset, cells = training.dataset, []
    for index, rows in training.extremes:
        value, row = number(training.values[rows[0], index], 10), training.rows[rows[0]] + 1
        more = f" (and {count(len(rows) - 1, 'more such cell')})" if len(rows) > 1 else ""
        cells.append(f"{dataset.columns[index].name} is {value} in row {row:,}{more}")
    message = (
        f"{listing(cells, 3)}, far beyond the other rows. One such value can decide the fit. "
        "If it is a slip, or a code for “unknown”, correct it or delete the row."
    )
    indices = [index for index, _ in training.extremes]
    names = [dataset.columns[index].name for index in indices]
    rest = tuple(dataset.columns[i].name for i in training.used if i not in indices)
    remedy = None
    if (dataset.values[training.usable][:, indices] > 0).all():
        remedy = Remedy("Take the log", {"features.log": (*training.logged, *names)})
    elif rest and len(dataset.columns) > 2:
        remedy = Remedy(f"Leave out {listing(names, 2)}", {"features.columns": rest})
    return Diagnosis("extreme-value", message, remedy)


def remarks(training: Training) -> list[Diagnosis]:
    """What the user should know about the data in use."""
    dataset, found = training.dataset, []
    if training.extremes:
        found.append(_extreme_value(training))
    if training.skipped:
        causes = "; ".join(f"{count(amount, 'row')} {cause}" for amount, cause in training.skipped)
        found.append(Diagnosis("skipped-rows", f"Skipped {causes}."))
    present = training.classes.tolist()
    if empty := [name for code, name in enumerate(dataset.classes) if code not in present]:
        subject = f"Class {empty[0]} has" if len(empty) == 1 else f"Classes {listing(empty)} have"
        found.append(Diagnosis("empty-class", f"{subject} no training points, and cannot be predicted."))
    if constant := [dataset.columns[i].name for i in training.used if _is_constant(training.values[:, i])]:
        rest = tuple(name for i in training.used if (name := dataset.columns[i].name) not in constant)
        verb = "has" if len(constant) == 1 else "each have"
        message = f"{listing(constant, 4)} {verb} one value in every training row, which tells nothing."
        # With two columns the plane is all that there is, and the next point placed will cure it.
        remedy = (
            Remedy("Leave out", {"features.columns": rest}) if rest and len(dataset.columns) > 2 else None
        )
        found.append(Diagnosis("constant-feature", message, remedy))
    for index in training.used:
        if (levels := dataset.columns[index].levels) is not None and dataset.held_out.any():
            unseen = np.setdiff1d(
                dataset.values[training.usable & dataset.held_out, index], training.values[:, index]
            )
            if len(unseen):
                names = listing((levels[int(i)] for i in unseen), 3)
                message = (
                    f"Only held-out rows have {dataset.columns[index].name} = {names}. "
                    "One-hot coding gives them all zeros, and naive Bayes ignores the column for them."
                )
                found.append(Diagnosis("unseen-level", message))
    return found
