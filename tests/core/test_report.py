import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats
from sklearn import naive_bayes

from tests.core.support import fitted, said, table
from workbench.core.evaluation.report import report
from workbench.core.models.generative.kinds import NaiveBayes

RANDOM = np.random.default_rng(0)
CODES = RANDOM.integers(3, size=60)
NUMBERS, LEVELS = RANDOM.normal(CODES), RANDOM.integers(4, size=60)
MIXED = table(np.column_stack([NUMBERS, LEVELS]), CODES, {1: tuple("pqrs")})


@pytest.mark.parametrize(("one_hot", "all_levels"), [(False, False), (True, False), (True, True)])
def test_the_numbers_of_naive_bayes_reproduce_its_posteriors(one_hot, all_levels):
    told = report(fitted(MIXED, NaiveBayes(one_hot=one_hot), all_levels=all_levels), MIXED.values)
    posteriors = [row["probabilities"] for row in told["predictions"]]
    bells = stats.norm(np.ravel(told["means"]), np.sqrt(np.ravel(told["covariances"]))).pdf(NUMBERS[:, None])
    joint = told["priors"] * bells * np.transpose(told["tables"][0]["probabilities"])[LEVELS]
    assert_allclose(posteriors, joint / joint.sum(axis=1, keepdims=True))

    coded = np.eye(4)[LEVELS, 1 - all_levels :] if one_hot else LEVELS[:, None]
    categories = (naive_bayes.BernoulliNB if one_hot else naive_bayes.CategoricalNB)(fit_prior=False)
    numbers = naive_bayes.GaussianNB(var_smoothing=0).fit(NUMBERS[:, None], CODES)
    logs = numbers.predict_log_proba(NUMBERS[:, None]) + categories.fit(coded, CODES).predict_log_proba(coded)
    assert_allclose(posteriors, special.softmax(logs, axis=1))


def test_priors_that_do_not_sum_to_one_are_scaled_openly():
    result = fitted(MIXED, NaiveBayes(priors=(1, 1, 2)))
    assert (report(result)["priors"], said(result)) == ([0.25, 0.25, 0.5], ["priors-rescaled"])
