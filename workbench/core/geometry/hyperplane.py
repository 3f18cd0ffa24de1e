"""A straight boundary on the data's plane, and the weights that would put it elsewhere."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.data.dataset import Dataset
from workbench.core.geometry.axes import Axes
from workbench.core.models.classifier import Classifier
from workbench.core.models.parts.linear import LinearScore
from workbench.core.project.view import Limits


class Shadow(NamedTuple):
    """A point x, projected onto w."""

    w_length: float
    x_length: float
    angle: float  # From w to x, anticlockwise, in radians.
    length: float  # ‖x‖ cos θ


@dataclass(frozen=True, eq=False)
class Hyperplane:
    """The points x with normal · x + offset = 0, in the units of the shown columns."""

    normal: Floats
    offset: float
    classifier: Classifier
    score: LinearScore
    features: tuple[int, ...]  # Of the shown columns.

    @classmethod
    def of(cls, classifier: Classifier, axes: Axes, dataset: Dataset) -> Self | None:
        """Return the boundary if there are two classes and the score is linear in both shown columns."""
        if not ((score := classifier.part(LinearScore)) and classifier.is_binary and axes.is_numeric_plane):
            return None
        if score.cut and not score.decides:  # Doubt bends every level but ½.
            return None
        transform = classifier.transform
        features = tuple(f for column in axes.columns if (f := transform.feature_of(column)) is not None)
        if len(features) < 2 or not transform.is_linear or any(axis.log for axis in axes.shown):
            return None
        if axes.bends(transform):
            return None
        normal = score.coefficients[list(features)]
        offset = float(score.of(classifier.scores(axes.rows(np.zeros((1, 2)), dataset)))[0]) - score.cut
        return cls(normal, offset, classifier, score, features) if 0 < np.hypot(*normal) < np.inf else None

    @property
    def direction(self) -> Floats:
        return np.asarray(self.normal / np.hypot(*self.normal))

    @property
    def distance(self) -> float:
        """The boundary's signed distance from the origin, along the normal."""
        return float(-self.offset / np.hypot(*self.normal))

    def nearest(self, point: Floats) -> Floats:
        return np.asarray(point + (self.distance - point @ self.direction) * self.direction)

    def shadow(self, point: Floats) -> Shadow:
        along, across = float(point @ self.direction), float(point @ (self.direction[::-1] * (-1, 1)))
        return Shadow(np.hypot(*self.normal), np.hypot(*point), np.arctan2(across, along), along)

    def ends(self, window: Limits) -> Floats | None:
        """Return where the line enters and leaves these limits, as (2, 2) with the lower end first."""
        ranges = np.reshape(window, (2, 2))
        through, along = self.nearest(ranges.mean(axis=1)), self.direction[::-1] * (-1, 1)
        with np.errstate(all="ignore"):
            reach = np.sort((ranges - through[:, None]) / along[:, None], axis=1)
        if not (enter := reach[:, 0].max()) < (leave := reach[:, 1].min()):
            return None
        ends = through + np.array([[enter], [leave]]) * along
        return np.asarray(ends[np.argsort(ends[:, 1])])

    def weights_for(self, direction: Floats, through: Floats, zoom: Floats) -> Floats:
        """Return the optimizer's weights for another line. ‖w‖ is kept, with each column times its `zoom`."""
        transform = self.classifier.transform
        normal = direction * np.hypot(*(self.normal / zoom)) / np.hypot(*(direction / zoom))
        coefficients = self.score.coefficients.copy()
        coefficients[list(self.features)] = normal
        intercept = np.array([self.score.intercept - normal @ through - self.offset])
        return transform.from_file_units(intercept, coefficients[:, None]).ravel()
