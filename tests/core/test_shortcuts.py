"""Each quick route gives what the general one does."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from workbench.core import algebra
from workbench.core.data.dataset import Column, Dataset, Labels, masks_of
from workbench.core.data.scaling import Scaling
from workbench.core.models.covariance import plainly_regular
from workbench.core.objectives import losses
from workbench.core.objectives.linear import LinearObjective
from workbench.core.objectives.penalty import Penalty
from workbench.core.optimizers.loop import descend
from workbench.core.optimizers.registry import OPTIMIZERS
from workbench.core.sigmoids import sigmoid


@pytest.mark.parametrize("rows", [301, 20_001])
@pytest.mark.parametrize("features", [3, 9])
@pytest.mark.parametrize("scale", [0, 1, 30, 1e4])
@pytest.mark.parametrize("separable", [False, True])
def test_one_pass_gives_the_plain_formulas(rows, features, scale, separable):
    random = np.random.default_rng(0)
    design, direction = random.normal(size=(features, rows)), random.normal(size=features)
    signs = np.sign(direction @ design if separable else random.normal(size=rows))
    objective = LinearObjective(
        losses.LogLoss(), design, signs[None], Penalty.of(0, features, bias=False), False
    )
    margins = signs * (scale * direction @ design)
    wrong, right = sigmoid(-margins), sigmoid(margins)
    expanded, hessian = objective.expand(scale * direction)
    for _, value, gradient in (expanded, replace(objective).evaluate(scale * direction)):
        assert_allclose(value, np.logaddexp(0, -margins).mean(), rtol=1e-13)
        assert_allclose(gradient, -design @ (signs * wrong) / rows, rtol=1e-10)
    for found in (hessian, objective.hessian(scale * direction)):
        assert_allclose(found, design * (wrong * right) @ design.T / rows, rtol=1e-9)


@pytest.mark.parametrize("kind", [kind for kind in OPTIMIZERS if not kind.reuses_arrays])
def test_a_method_whose_moves_are_not_copied_never_changes_them(kind, monkeypatch):
    random = np.random.default_rng(0)
    design, signs = random.normal(size=(3, 40)), np.sign(random.normal(size=(1, 40)))
    objective = LinearObjective(losses.LogLoss(), design, signs, Penalty.of(0.1, 3, bias=False), False)

    def recorded():
        path = descend(objective, kind(steps=6), np.ones(3)).path
        return [(p.weights, p.gradient, p.leaving and (p.leaving.terms, p.leaving.carried)) for p in path]

    as_yielded = recorded()
    monkeypatch.setattr(kind, "reuses_arrays", True)
    np.testing.assert_equal(as_yielded, recorded())


@pytest.mark.parametrize("row", [0, 5_000, 9_999])
def test_a_columns_bound_sees_every_row(row):
    values = np.ones((10_000, 4))
    values[row] = [-1e6, np.nan, 1e200, 1]
    dataset = Dataset.of(map(Column, "abcd"), values, Labels(("A",), masks_of([0] * 10_000)))
    assert 1e6 <= dataset.bounds[0] < 2e6 and dataset.bounds[3] >= 1
    assert dataset.gappy_columns == {"b"}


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
