"""Where the slope that a student derived is not that of their loss."""

from collections.abc import Sequence

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.objectives.base import Objective
from workbench.core.objectives.linear import LinearObjective
from workbench.core.objectives.own import OwnLoss
from workbench.core.wording import listing, number

_NUDGES = (1e-3, 1e-5)  # A slope is right if either bears it out: one errs by rounding, one by curvature.
_SCORES = np.tile(np.linspace(-4, 4, 33), 2)  # Tried with each label, wherever the rows are.
_LABELS = np.repeat([0.0, 1.0], 33)


@np.errstate(all="ignore")
def _errors(loss: OwnLoss, f: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Return the slopes, and how far each is off. At a kink, any between the two one-sided ones is right."""
    slopes, values, wrong = loss.raw("slope", f, y), loss.raw("value", f, y), np.ones(len(f), dtype=bool)
    for nudge in _NUDGES:
        by = nudge * np.maximum(1, np.abs(f))
        left = (values - loss.raw("value", f - by, y)) / by
        right = (loss.raw("value", f + by, y) - values) / by
        slack = 1e-5 * (np.abs(left) + np.abs(right)) + 1e-14 * (1 + np.abs(values)) / by
        wrong &= (slopes < np.minimum(left, right) - slack) | (slopes > np.maximum(left, right) + slack)
    return slopes, np.where(wrong, slopes - (left + right) / 2, 0.0)


def wrong_slope(objective: Objective, weights: Floats, names: Sequence[str]) -> str | None:
    """Return sentences on where a student's slope is wrong and which weights that spoils, or None."""
    if not (isinstance(objective, LinearObjective) and isinstance(loss := objective.loss, OwnLoss)):
        return None
    f, y = np.append(_SCORES, objective.scores(weights)), np.append(_LABELS, objective.targets)
    slopes, errors = _errors(loss, f, y)
    if not (wrong := errors != 0).any():
        return None
    by_row = errors[len(_SCORES) :].reshape(objective.outputs, -1)
    off = np.abs(by_row @ objective.design.T).ravel()
    spoiled = np.flatnonzero(off > 1e-6 * (np.abs(by_row) @ np.abs(objective.design).T).ravel())
    # The example is one that is easy to work by hand.
    shown = np.flatnonzero(wrong[: len(_SCORES)] if wrong[: len(_SCORES)].any() else wrong)
    at = shown[np.argmin(np.abs(f[shown]) + (f[shown] % 1 != 0))]
    labels = " and ".join(number(label) for label in np.unique(y[wrong]))
    low, high = number(f[wrong].min(), 2), number(f[wrong].max(), 2)
    effect = (
        f"∇J is wrong for {listing([names[index] for index in spoiled.tolist()], 5)}"
        if len(spoiled)
        else "∇J happens to be right at these weights"
    )
    return (
        f"The slope of {loss.name} is wrong for y = {labels}, "
        f"{f'at f = {low}' if low == high else f'between f = {low} and {high}'}. "
        f"At f = {number(f[at])}, y = {number(y[at])} it is {number(slopes[at], 5)}, "
        f"but its value has the slope {number(round(slopes[at] - errors[at], 9), 5)}. {effect}."
    )
