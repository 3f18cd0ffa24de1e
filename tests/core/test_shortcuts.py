"""Each quick route gives what the general one does."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from workbench.core import algebra
from workbench.core.data.scaling import Scaling
from workbench.core.models.covariance import plainly_regular
from workbench.core.objectives import losses
from workbench.core.objectives.linear import LinearObjective
from workbench.core.objectives.penalty import Penalty
from workbench.core.sigmoids import sigmoid


@pytest.mark.parametrize("features", [3, 9])
@pytest.mark.parametrize("scale", [0, 1, 30, 1e4])
@pytest.mark.parametrize("separable", [False, True])
def test_one_pass_gives_the_plain_formulas(features, scale, separable):
    random = np.random.default_rng(0)
    design, direction = random.normal(size=(features, 20_001)), random.normal(size=features)
    signs = np.sign(direction @ design if separable else random.normal(size=20_001))
    objective = LinearObjective(
        losses.LogLoss(), design, signs[None], Penalty.of(0, features, bias=False), False
    )
    margins = signs * (scale * direction @ design)
    wrong, right = sigmoid(-margins), sigmoid(margins)
    expanded, hessian = objective.expand(scale * direction)
    for _, value, gradient in (expanded, objective.evaluate(scale * direction)):
        assert_allclose(value, np.logaddexp(0, -margins).mean(), rtol=1e-13)
        assert_allclose(gradient, -design @ (signs * wrong) / 20_001, rtol=1e-10)
    for found in (hessian, objective.hessian(scale * direction)):
        assert_allclose(found, design * (wrong * right) @ design.T / 20_001, rtol=1e-9)


@pytest.mark.parametrize("seed", range(4))
def test_elimination_agrees_with_lapack(seed):
    points = np.random.default_rng(seed).normal(size=(3, 12))
    matrix, vector = algebra.gram(points), points[:, 0]
    assert_allclose(algebra.solve_if_easy(matrix, vector), np.linalg.solve(matrix, vector), rtol=1e-12)


@pytest.mark.parametrize("corner", [1.0, 1 + 1e-9, -1.0, np.nan])
def test_elimination_leaves_doubtful_matrices_alone(corner):
    matrix = np.array([[1, 1, 0], [1, corner, 0], [0, 0, 1]])
    assert algebra.solve_if_easy(matrix, np.ones(3)) is None
    assert algebra.solve_if_easy(matrix[::-1, ::-1], np.ones(3)) is None


def test_the_largest_magnitude_does_not_hide_a_nan():
    assert algebra.largest(np.array([[1.0, -3.0]])) == 3
    assert np.isnan(algebra.largest(np.array([1.0, np.nan, 2.0])))


@pytest.mark.parametrize("unit", [1e-200, 1, 1e200])
def test_scaling_holds_in_any_unit(unit):
    scaling = Scaling.of(unit * np.array([[1.0, 3.0], [2.0, 6.0]]))
    assert_allclose([scaling.mean, scaling.scale], unit * np.array([[2, 4], [1, 2]]))


def test_one_thin_covariance_is_enough_for_the_full_test():
    round_, thin = np.diag([1e-8, 1e8]), np.array([[1, -1.999], [-1.999, 4]])
    assert plainly_regular(np.array([round_, round_]))
    assert not plainly_regular(np.array([round_, thin]))
