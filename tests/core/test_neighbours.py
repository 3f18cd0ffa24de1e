import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import scale

from tests.core.support import fitted, overlapping, predictions, probabilities, table
from tests.files.test_scripts import assert_reproduces, some_data, some_features
from workbench.core.errors import WorkbenchError
from workbench.core.models import neighbours
from workbench.core.models.neighbours import Neighbours


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("voters", [1, 4, 15, 90])
def test_the_votes_are_scikit_learns(classes, voters):
    values, codes = overlapping(classes, columns=3)
    result = fitted(table(values * (1, 1e3, 1e-3) + 50, codes), Neighbours(neighbours=voters))
    oracle = KNeighborsClassifier(voters).fit(scale(values), codes)
    assert_allclose(probabilities(result), oracle.predict_proba(scale(values)))
    assert classes == 2 or (predictions(result) == oracle.predict(scale(values))).all()


@pytest.mark.parametrize("seed", range(12))
def test_every_row_as_near_as_the_last_votes(seed):
    """On a lattice, whole numbers give the exact order. The columns are scaled alike, so ties stay."""
    random = np.random.default_rng(seed)
    first = random.integers(random.choice([2, 4, 9]), size=70)
    values, codes = np.c_[first, random.permutation(first)], np.arange(70) * 7 // 5 % 3
    voters, asked = int(random.integers(1, 30)), random.integers(-1, 9, size=(40, 2))
    distances = np.square(asked[:, None] - values).sum(axis=2)
    is_voting = distances <= np.sort(distances, axis=1)[:, [voters - 1]]
    shares = is_voting @ np.eye(3)[codes] / is_voting.sum(axis=1, keepdims=True)
    for order in (np.arange(70), random.permutation(70)):
        result = fitted(table(values[order] + 1000, codes[order]), Neighbours(neighbours=voters))
        assert_allclose(probabilities(result, asked + 1000), shares)
        assert (result.classifier.predict(asked + 1000.0).codes == shares.argmax(axis=1)).all()
        assert set(order[result.classifier.explain(asked[:1] + 1000.0).rows]) == set(
            is_voting[0].nonzero()[0]
        )


def test_with_more_voters_than_asked_for_the_threshold_is_still_a_share():
    data = table([0] * 100, [1] * 49 + [0] * 51)
    assert not predictions(fitted(data, Neighbours(neighbours=1))).any()
    assert predictions(fitted(data, Neighbours(neighbours=1, threshold=0.49))).all()


def test_a_tied_vote_goes_to_the_positive_class_of_two_and_the_first_of_more():
    assert list(predictions(fitted(table([0, 1], [0, 1]), Neighbours(neighbours=2)))) == [1, 1]
    assert list(predictions(fitted(table([0, 1, 9], [2, 1, 0]), Neighbours(neighbours=2)))) == [1, 1, 0]


def test_the_threshold_is_a_share_of_the_vote():
    data = table(range(10), [1, 1, 1, 0, 0, 0, 0, 0, 0, 0])
    assert predictions(fitted(data, Neighbours(neighbours=10, threshold=0.3))).all()
    assert not predictions(fitted(data, Neighbours(neighbours=10, threshold=0.31))).any()


def test_a_row_without_a_value_gets_no_vote():
    result = fitted(table([0, 1, np.nan, 3], [0, 0, 1, 1]), Neighbours(neighbours=1))
    assert list(predictions(result)) == [0, 0, -1, 1]
    assert list(result.classifier.explain(np.array([[2.9]])).rows) == [3]


def test_more_neighbours_than_rows_are_refused_with_a_remedy():
    with pytest.raises(WorkbenchError, match=r"9 neighbours .* only 4 training rows") as refusal:
        fitted(table([0, 1, 2, 3], [0, 0, 1, 1]), Neighbours(neighbours=9))
    assert refusal.value.remedy.changes == {"model.neighbours": 4}


def test_many_rows_of_many_features_are_refused():
    rows = neighbours.MAX_WIDE_ROWS + 1
    with pytest.raises(WorkbenchError, match="Use fewer columns"):
        fitted(table(np.ones((rows, 7)), np.arange(rows) % 2), Neighbours())


@pytest.mark.parametrize("seed", range(16))
def test_its_script_agrees_on_any_features(seed, tmp_path):
    random = np.random.default_rng(seed)
    data, model = some_data(random, multilabel=seed % 4 == 0), Neighbours(neighbours=1 + seed, threshold=0.4)
    assert "on a boundary" not in assert_reproduces(
        fitted(data, model, **some_features(random)), tmp_path / "k.py"
    )
