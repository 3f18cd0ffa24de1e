"""LDA's w and b."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import softmax
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from tests.core.support import fitted, overlapping, probabilities, table
from workbench.api.summary import summary
from workbench.core.evaluation.report import report
from workbench.core.models.generative.kinds import Gaussian, NaiveBayes


@pytest.mark.parametrize("classes", [2, 3])
def test_the_weights_are_scikit_learns_in_the_form_of_logistic_regression(classes):
    values, codes = overlapping(classes, rows=91)
    result = fitted(table(values + 20, codes), Gaussian(covariance="shared"))
    found, oracle = report(result), LinearDiscriminantAnalysis("lsqr").fit(values + 20, codes)
    theirs = np.c_[oracle.intercept_, oracle.coef_]
    assert_allclose(
        np.c_[found["intercept"], found["coefficients"]], theirs - (classes > 2) * theirs.mean(axis=0)
    )
    assert "Weights, in the file's units" in summary(result, found)
    rows = result.classifier.parameters(result.dataset, (0, 1))
    assert sum(row.words == ["b"] for row in rows) == len(theirs)


@pytest.mark.parametrize("covariance", ["shared", "identity"])
@pytest.mark.parametrize("priors", [(0.2, 0.3, 0.5), (0, 0.5, 0.5)])
def test_the_weights_give_the_posteriors(covariance, priors):
    values, codes = overlapping(3)
    result = fitted(table(values, codes), Gaussian(covariance=covariance, priors=priors, shrinkage=0.3))
    rows = result.classifier.discriminants
    assert_allclose(softmax(rows[:, 0] + values @ rows[:, 1:].T, axis=1), probabilities(result), atol=1e-12)


@pytest.mark.parametrize("model", [Gaussian(), NaiveBayes()])
def test_a_curved_boundary_has_no_weights(model):
    assert report(fitted(table(*overlapping()), model))["coefficients"] is None
