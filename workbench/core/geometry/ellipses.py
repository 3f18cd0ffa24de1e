"""Each class's Gaussian, as it appears on the data plot."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Floats, unit_circle
from workbench.core.blocks import spans_of
from workbench.core.data.dataset import Dataset
from workbench.core.geometry.axes import Axes
from workbench.core.models.classifier import Classifier
from workbench.core.models.covariance import mass_radius, mean_and_scatter, square_root
from workbench.core.models.parts.densities import Densities

_CIRCLE = unit_circle(64)
_AT_ONCE = 65_536  # Rows. A large table is not copied whole.


@dataclass(frozen=True, eq=False)
class ClassGaussian:
    """One class's Gaussian over the shown columns, or over their natural logs where `logged`."""

    code: int
    mean: Floats
    covariance: Floats
    logged: tuple[bool, ...]

    def _place(self, points: Floats, axes: Axes) -> Floats:
        """Return the positions (n, 2) of the Gaussian's points. One of logs is no ellipse on raw axes."""
        if not any(self.logged) and not any(axis.log for axis in axes.shown):
            return points
        columns = zip(points.T, axes.shown, self.logged, strict=True)
        return np.column_stack(
            [axis.position(np.exp(values) if log else values) for values, axis, log in columns]
        )

    def centre(self, axes: Axes) -> Floats:
        return self._place(self.mean[None], axes)

    @cached_property
    def _unit_outline(self) -> Floats:
        return np.asarray(_CIRCLE @ square_root(self.covariance))

    def outline(self, mass: float, axes: Axes) -> Floats:
        return self._place(self.mean + mass_radius(mass) * self._unit_outline, axes)


def from_model(classifier: Classifier, axes: Axes) -> list[ClassGaussian] | None:
    """Return the model's Gaussians, marginal over the shown columns, or None unless it models both."""
    if (densities := classifier.part(Densities)) is None:
        return None
    found = [classifier.transform.feature_of(column) for column in axes.columns]
    features = [feature for feature in found if feature is not None]
    if len(features) < len(found):
        return None
    logged = tuple(classifier.transform.inputs[feature].log for feature in features)
    return [
        ClassGaussian(int(code), mean[features], covariance[features][:, features], logged)
        for code, mean, covariance in zip(
            classifier.classes, densities.means, densities.covariances, strict=True
        )
    ]


def from_points(dataset: Dataset, axes: Axes) -> list[ClassGaussian]:
    """Return the training points' mean and covariance (divisor Nₖ), in the plot's coordinates."""
    logged = tuple(axis.log for axis in axes.shown)
    blocks: dict[int, list[_Moments]] = defaultdict(list)
    for rows in spans_of(len(dataset), _AT_ONCE):
        places = axes.positions(dataset, rows).T[: len(logged)]
        if any(logged):
            places = places * np.where(logged, np.log(10), 1)[:, None]
        drawn = np.isfinite(places).all(axis=0) & ~dataset.held_out[rows]
        for code, members in enumerate(dataset.labels.membership[rows].T):
            if (points := places.compress(members & drawn, axis=1)).size:
                blocks[code].append(_Moments(points.shape[1], *mean_and_scatter(points)))
    whole = {code: reduce(_pooled, blocks[code]) for code in sorted(blocks)}
    return [
        ClassGaussian(code, mean, scatter / rows, logged)
        for code, (rows, mean, scatter) in whole.items()
        if np.isfinite(scatter).all()
    ]


class _Moments(NamedTuple):
    rows: int
    mean: Floats
    scatter: Floats


def _pooled(one: _Moments, other: _Moments) -> _Moments:
    rows, gap = one.rows + other.rows, other.mean - one.mean
    between = np.outer(gap, gap) * (one.rows * other.rows / rows)
    return _Moments(rows, one.mean + gap * (other.rows / rows), one.scatter + other.scatter + between)
