"""Points lifted to the height x₁² + x₂², and a plane that parts two classes there."""

from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.data.dataset import Column, Dataset, Labels, masks_of
from workbench.core.models.fitting import fit_unchecked
from workbench.core.models.linear.kinds import Svm
from workbench.core.models.parts.linear import LinearScore
from workbench.core.models.setup import Setup

PENALTY = 0.001


def lifted(points: Floats) -> Floats:
    return np.column_stack([points, np.square(points).sum(axis=1)])


@dataclass(frozen=True, eq=False)
class CuttingPlane:
    """The plane intercept + normal · (x₁, x₂, height) = 0."""

    intercept: float
    normal: Floats
    mistakes: int

    def side(self, points: Floats) -> Floats:
        return np.asarray(self.intercept + points @ self.normal)


def cutting_plane(points: Floats, codes: Ints) -> CuttingPlane:
    """Fit a linear SVM to the standardized lifted points (rows, 2), whose codes are 0 and 1."""
    columns, values = [Column(name) for name in "xyz"], lifted(points)
    dataset = Dataset.of(columns, values, Labels(("0", "1"), masks_of(codes)))
    classifier = fit_unchecked(dataset, Setup(model=Svm(l2=PENALTY))).classifier
    score = classifier.part(LinearScore)
    assert score
    normal = np.zeros(3)
    normal[[one.column for one in classifier.transform.inputs]] = score.coefficients
    return CuttingPlane(
        score.intercept, normal, int(np.count_nonzero(classifier.predict(values).codes != codes))
    )
