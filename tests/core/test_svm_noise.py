"""A weight that is only rounding is 0, and one that is small because its column is large is not."""

import numpy as np
import pytest

from tests.core.support import fitted, table
from workbench.core.evaluation.report import report
from workbench.core.models.fitting import fit
from workbench.core.models.generative.kinds import Gaussian
from workbench.core.models.kernel.model import KernelSvm
from workbench.core.models.linear.kinds import LeastSquares, Logistic, Svm
from workbench.core.models.parts.linear import LinearScore
from workbench.files.lessons import shipped_lesson


@pytest.mark.parametrize("scale", [1, 1e15])
def test_the_widest_street_is_upright_until_a_point_moves(scale):
    project = shipped_lesson("perceptron").steps[5].project
    values, codes = project.dataset.values.copy(), project.dataset.labels.codes
    assert fit(project.dataset, project.setups[0]).classifier.readout() == ["f = −1 + 0.667 x₁ + 0 x₂"]
    values[1, 0] = 1
    found = fit(table(values * (1, scale), codes), project.setups[0]).classifier.part(LinearScore)
    assert np.abs(found.coefficients[1]) * scale > 0.01


def test_one_wild_cell_does_not_make_the_other_weights_count_as_rounding():
    project = shipped_lesson("perceptron").steps[5].project
    values, codes = np.vstack([project.dataset.values, (1e17, 0)]), [*project.dataset.labels.codes, 1]
    assert fit(table(values, codes), project.setups[0]).classifier.readout()[0].startswith("f = −1 + 0.667 ")


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("seed", range(10))
def test_an_svm_whose_best_weights_are_zero_ranks_nothing(seed, standardize):
    """The smaller class lies inside the larger, so no direction helps."""
    random = np.random.default_rng(seed)
    values = np.vstack(
        [random.normal(size=(150, 1 + seed % 3)), 0.3 * random.normal(size=(40, 1 + seed % 3))]
    )
    data = table(values * 7 + 20, [1] * 150 + [0] * 40)
    found = report(fitted(data, Svm(), standardize=standardize))
    assert (found["intercept"], np.any(found["coefficients"]), found["train"]["auc"]) == ([1], False, 0.5)
    if standardize:
        found = report(fitted(data, KernelSvm(kernel="polynomial", kernel_degree=1)))
        assert (found["train"]["errors"], found["train"]["auc"]) == (40, 0.5)


@pytest.mark.parametrize("model", [LeastSquares(), Logistic(), Svm(), Gaussian(covariance="shared")])
def test_symmetric_data_is_not_ranked_by_rounding(model):
    values = np.array([-0.7, 0.7, -0.1, 0.1, -0.3, 0.3, -0.2, 0.2, -0.9, 0.9]) + 0.37
    assert report(fitted(table(values, [0, 0, 0, 0, 1, 1, 1, 1, 1, 1]), model))["train"]["auc"] == 0.5


@pytest.mark.parametrize("model", [Logistic(l2=1e9), Svm(l2=1e9), KernelSvm(l2=1e9)])
def test_weights_that_a_large_penalty_makes_tiny_still_rank(model):
    assert report(fitted(table(range(6), [0, 0, 0, 1, 1, 1]), model))["train"]["auc"] == 1
