"""The kernel SVM in the window."""

import numpy as np

from workbench.core.models.fitting import fit


def test_it_follows_a_drag_rings_by_weight_and_takes_a_score_apart(user):
    user.choose("model", "Kernel SVM")
    before = user.vertices("boundary")
    user.key("A").press((-2, 1.5)).move((1.5, -1.5))
    assert not np.array_equal(user.vertices("boundary"), before) and len(user.vertices("margins"))
    user.release((1.5, -1.5))
    fresh = fit(user.dataset, user.document.setup).classifier
    assert np.array_equal(user.fit.classifier.weights, fresh.weights)

    weights = dict(zip(map(tuple, user.dataset.values[fresh.rows]), abs(fresh.weights[0]), strict=True))
    rings = user.window.plot.layers["support"]
    sizes = sorted((weights[tuple(point)], mark.marker.size) for mark in rings for point in mark.points)
    assert len(sizes) == len(weights) and np.diff(np.array(sizes)[:, 1]).min() >= 0 and len(rings) > 2

    user.key("P").move((0.5, 0.5))
    widest = max(user.window.plot.layers["voters"], key=lambda mark: mark.width)
    largest = fresh.explain(widest.lines[0][:1]).rows[0]
    assert np.array_equal(widest.lines[0][1], user.dataset.values[largest])
    assert f"row {largest + 1}" in user.words() and "bias b" in user.words()
