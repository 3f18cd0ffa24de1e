"""Names the columns that separate the classes, and the features that follow from each other."""

from itertools import compress

import numpy as np

from workbench.core.arrays import Bools, Floats
from workbench.core.data.features import Transform
from workbench.core.data.training import Training
from workbench.core.objectives.linear import LinearObjective
from workbench.core.wording import listing

_INVOLVED = 1e-6  # A feature's least part in a direction that changes no score.


def dependence(objective: LinearObjective, transform: Transform) -> str:
    """Return a clause that names the features whose weights the data does not fix."""
    names = list(compress(transform.names, unfixed_weights(objective, transform)[1:]))
    if len(names) < 2:
        return f"as {names[0] if names else 'a feature'} is constant"
    return f"as {listing(names, 4)} are dependent"


def flat_directions(objective: LinearObjective) -> Floats:
    """Return the directions (weights of one output, count) along which no training row's score changes."""
    if robust := objective.robust:
        return np.asarray(robust.basis @ robust.levelled.basis[:, robust.levelled.rank :])
    return objective.preconditioner.basis[:, objective.preconditioner.rank :]


def unfixed_weights(objective: LinearObjective, transform: Transform) -> Bools:
    """Return which of an output's weights in the file's units, (1 + features,), the data leaves free."""
    flat, features = flat_directions(objective), objective.design[int(transform.bias) :]
    spreads = features.std(axis=1) if transform.bias else abs(features).max(axis=1)
    spreads[~(np.ptp(features, axis=1) if transform.bias else spreads).astype(bool)] = 1
    parts = abs(flat[int(transform.bias) :]) * spreads[:, None]  # In scores, so that units play no part.
    sizes = parts.max(axis=0, initial=0)
    cleaned = flat.copy()
    cleaned[int(transform.bias) :][parts <= _INVOLVED * sizes] = 0
    intercepts, coefficients = transform.in_file_units(cleaned)
    return np.append((abs(intercepts) > _INVOLVED * sizes).any(), coefficients.any(axis=1))


def separating_columns(training: Training, transform: Transform) -> str:
    """Return a sentence on the columns that separate the classes by themselves, or nothing if none does."""
    if not (transform.bias and transform.expansion.keeps_inputs):
        return ""
    columns, wholly, partly = training.dataset.columns, list[str](), list[str]()
    for index in training.used:
        parting = _levels_part if columns[index].categorical else _numbers_part
        found = [parting(training.values[:, index], members) for members in training.membership]
        if any(way is not None for way in found):
            (wholly if all(found) else partly).append(columns[index].name)
    if not (names := wholly or partly):
        return ""
    sentence = f"{listing(names, 3)} {'does' if len(names) == 1 else 'each do'} so alone"
    if not wholly:
        return f"{sentence}, for some of the rows."
    leak = ": leave out a column that gives the label away" if len(columns) > 2 else ""
    return f"{sentence}{leak}."


def _numbers_part(values: Floats, members: Bools) -> bool | None:
    """Return True if a cut parts a class from the rest, False if rows lie on it, and None without one."""
    if members.all() or not members.any() or values.min() == values.max():
        return None
    inside, outside = values[members], values[~members]
    gap = max(inside.min() - outside.max(), outside.min() - inside.max())
    return None if gap < 0 else bool(gap > 0)


def _levels_part(codes: Floats, members: Bools) -> bool | None:
    """Return True if every level is wholly inside or outside a class, False if some are, and else None."""
    levels = codes.astype(np.intp)
    sizes, inside = np.bincount(levels), np.bincount(levels, members)
    is_pure = ((inside == 0) | (inside == sizes))[sizes > 0]
    return bool(is_pure.all()) if is_pure.any() and members.any() and not members.all() else None
