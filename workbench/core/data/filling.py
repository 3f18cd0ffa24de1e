"""Missing values, filled from the training rows."""

import numpy as np

from workbench.core.arrays import Bools, Floats
from workbench.core.data.dataset import Dataset
from workbench.core.errors import Diagnosis, Remedy, WorkbenchError
from workbench.core.script import Script
from workbench.core.wording import count, listing, number

FILL = Remedy("Fill missing values", {"features.fill": True})


def learn_fills(dataset: Dataset, used: list[int], values: Floats) -> Floats:
    """Return each column's mean or commonest level over these rows, or NaN if it is not in use."""
    fills = np.full(len(dataset.columns), np.nan)
    for index in used:
        column, known = dataset.columns[index], values[np.isfinite(values[:, index]), index]
        if not len(known):
            rest = tuple(dataset.columns[other].name for other in used if other != index)
            remedy = Remedy("Leave it out", {"features.columns": rest}) if rest else None
            raise WorkbenchError(f"“{column.name}” has no value in any training row to fill from.", remedy)
        fills[index] = np.bincount(known.astype(np.intp)).argmax() if column.categorical else known.mean()
    return fills


def filled(values: Floats, fills: Floats | None) -> Floats:
    return values if fills is None else np.asfortranarray(np.where(np.isfinite(values), values, fills))


def filling_remark(dataset: Dataset, fills: Floats, usable: Bools) -> list[Diagnosis]:
    gaps = (~np.isfinite(dataset.values[usable]) & ~np.isnan(fills)).sum(axis=0)
    parts = [
        f"{amount:,} in {column.name} with {column.levels[int(fill)] if column.levels else number(fill)}"
        for column, fill, amount in zip(dataset.columns, fills, gaps, strict=True)
        if amount
    ]
    message = f"Filled {count(int(gaps.sum()), 'missing value')} from the training rows: {listing(parts, 3)}."
    return [Diagnosis("filled-values", message, is_routine=True)] if parts else []


def add_filling(script: Script, has_levels: bool) -> None:
    mean = "known.mean()"
    script.add(
        "# A missing value becomes the training rows' mean, or their commonest level.",
        "for j, column in enumerate(X.T):",
        "    known = column[train & ~np.isnan(column)]",
        f"    fill = np.bincount(known.astype(int)).argmax() if j in LEVELS else {mean}"
        if has_levels
        else f"    fill = {mean}",
        "    column[np.isnan(column)] = fill",
    )
