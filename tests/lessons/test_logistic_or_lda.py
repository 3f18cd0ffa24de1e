from dataclasses import replace

import numpy as np
from numpy.testing import assert_allclose

from tests.lessons.support import errors, step
from workbench.core.models.fitting import fit, fit_unchecked
from workbench.core.models.parts.linear import LinearScore
from workbench.core.validation.truth import truth_of

LESSON = "logistic-or-lda"


def slope(result):
    return result.classifier.part(LinearScore).coefficients


def test_both_routes_give_nearly_the_same_line():
    own = step(LESSON, 1)
    assert own.says(*("({:.2f}, {:.2f})".format(*slope(result)) for result in own.fits))
    densities = own.fits[1].classifier.densities
    assert_allclose(densities.covariances[0] @ slope(own.fits[1]), densities.means[1] - densities.means[0])


def test_lda_has_the_lower_true_error_on_few_points():
    own = step(LESSON, 2)
    truth, setups = truth_of(own.project), own.project.setups
    samples = [replace(own.project.generator, seed=seed).draw() for seed in range(100)]
    fits = [[fit_unchecked(sample, setup) for setup in setups] for sample in samples]
    logistic, lda = np.array([[truth.risk(one.classifier).error for one in pair] for pair in fits]).T
    assert own.says(
        f"averages {lda.mean():.1%}", f"against {logistic.mean():.1%}", f"is {truth.bayes.error:.1%}"
    )
    assert own.says(f"of {len(own.dataset)} points") and 0.5 < (lda < logistic).mean() < 1


def test_far_points_move_only_lda():
    own = step(LESSON, 3)
    logistic, lda = own.fits
    near = own.dataset.take(np.arange(len(own.dataset) - 8))
    before = [fit(near, setup) for setup in own.project.setups]
    assert_allclose(slope(logistic), slope(before[0]), rtol=1e-6)
    assert errors(logistic) == errors(before[0]) and own.says(f"makes {errors(logistic)} errors")
    assert own.says(f"from {errors(before[1])} to {errors(lda)}")
    assert abs(np.arctan2(*slope(lda)) - np.arctan2(*slope(before[1]))) > 0.5
