import numpy as np

from tests.lessons.support import step
from workbench.core.evaluation.metrics import wrong_labels
from workbench.core.models.fitting import fit

MIDDLE = np.array([[6.7, 6.7]])


def label_counts(fitted, points):
    return np.bitwise_count(fitted.classifier.predict(points).masks)


def test_films_carry_several_labels():
    own = step("multilabel", 1)
    labels = own.dataset.labels
    assert labels.multilabel and [False, True, True] in labels.membership.tolist()
    several = (labels.membership.sum(axis=1) > 1).sum()
    assert own.says(f"these {len(own.dataset)} made-up films, {several} carry")
    assert own.says(f"Press {labels.classes.index('comedy') + 1} to choose comedy")


def test_labels_do_not_compete():
    own = step("multilabel", 2)
    action, comedy, romance = own.fit.classifier.predict(np.array([own.view.probe])).probabilities(3)[0]
    assert action < 0.5 and min(comedy, romance) > 0.9 and own.says("above 0.9")

    only_action = np.flatnonzero(own.dataset.labels.masks == 1)
    without_action = own.dataset.with_masks(only_action, np.zeros(3, dtype=np.uint64))
    before, after = own.fit.classifier.weights, fit(without_action, own.fit.setup).classifier.weights
    assert not np.allclose(before[:, 0], after[:, 0]) and np.allclose(before[:, 1:], after[:, 1:])


def test_a_higher_threshold_only_takes_labels_away():
    own = step("multilabel", 3)
    strict = own.tried({"model.threshold": 0.9})
    assert own.says(f"t = {own.fit.setup.model.threshold}", "Threshold to 0.9")
    assert label_counts(own.fit, MIDDLE) == 3 and label_counts(strict, MIDDLE) == 0
    usual, fewer = (one.classifier.predict(own.dataset.values).masks for one in (own.fit, strict))
    assert not (fewer & ~usual).any()
    assert not wrong_labels(own.fit.classifier, own.dataset).any()
    assert wrong_labels(strict.classifier, own.dataset).any()


def test_top_c_is_wrong_just_where_a_film_has_another_count():
    own = step("multilabel", 4)
    carried = own.dataset.labels.membership.sum(axis=1)
    for top, fitted in ((2, own.fit), (1, own.tried({"model.top": 1}))):
        assert (label_counts(fitted, own.dataset.values) == top).all()
        assert np.array_equal(wrong_labels(fitted.classifier, own.dataset) > 0, carried != top)
    assert set(carried) == {1, 2, 3} and own.says(f"the {(carried != 2).sum()} ringed")
