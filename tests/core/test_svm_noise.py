"""A weight that is only rounding is 0, and one that is small because its column is large is not."""

import numpy as np
import pytest

from tests.core.support import table
from workbench.core.models.fitting import fit
from workbench.files.lessons import shipped_lesson


@pytest.mark.parametrize("scale", [1, 1e15])
def test_the_widest_street_is_upright_until_a_point_moves(scale):
    project = shipped_lesson("perceptron").steps[5].project
    values, codes = project.dataset.values.copy(), project.dataset.labels.codes
    assert fit(project.dataset, project.setups[0]).classifier.readout() == ["f = −1 + 0.667 x₁ + 0 x₂"]
    values[1, 0] = 1
    found = fit(table(values * (1, scale), codes), project.setups[0]).classifier.linear_score
    assert np.abs(found.coefficients[1]) * scale > 0.01


def test_one_wild_cell_does_not_make_the_other_weights_count_as_rounding():
    project = shipped_lesson("perceptron").steps[5].project
    values, codes = np.vstack([project.dataset.values, (1e17, 0)]), [*project.dataset.labels.codes, 1]
    assert fit(table(values, codes), project.setups[0]).classifier.readout()[0].startswith("f = −1 + 0.667 ")
