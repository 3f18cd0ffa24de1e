import numpy as np
from numpy.testing import assert_allclose
from scipy.special import softmax

from tests.core.support import file_weights, predictions, probabilities
from tests.lessons.support import errors, step

LESSON = "softmax"


def test_probabilities_are_the_softmax_of_a_score_for_each_class():
    own = step(LESSON, 1)
    rows = file_weights(own.fit)
    assert own.says(f"{rows.size} weights")
    assert_allclose(probabilities(own.fit), softmax(rows[:, 0] + own.dataset.values @ rows[:, 1:].T, axis=1))


def test_the_boundaries_meet_where_all_scores_tie():
    own = step(LESSON, 2)
    gaps = np.diff(file_weights(own.fit), axis=0)
    meeting = np.linalg.solve(gaps[:, 1:], -gaps[:, 0])
    assert abs(meeting).max() < 1
    assert_allclose(probabilities(own.fit, [meeting]), 1 / 3)


def test_adding_one_vector_to_every_class_changes_nothing():
    own = step(LESSON, 3)
    plain, shifted = own.fits
    assert_allclose(file_weights(shifted) - file_weights(plain), [[1, 2, -3]] * 3)
    assert_allclose(probabilities(shifted), probabilities(plain))
    assert own.says("(1, 2, {-3})", *(f"J = {one.descent.run.last.value:.3f}" for one in own.fits))
    for result in (plain, step(LESSON, 1).fit):
        assert_allclose(file_weights(result).sum(axis=0), 0, atol=1e-12)


def test_least_squares_masks_the_middle_class():
    own = step(LESSON, 4)
    likelihood, squares = own.fits
    assert errors(likelihood) == 0 and own.says(f"{errors(squares)} of {len(own.dataset)}")
    codes = own.dataset.labels.codes
    assert (predictions(squares)[codes == 1] != 1).mean() > 0.5
