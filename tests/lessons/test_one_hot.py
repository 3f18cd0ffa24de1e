import numpy as np
import pytest
from scipy.optimize import linprog

from tests.lessons.support import errors, step
from workbench.core.data.bases import Polynomial
from workbench.core.evaluation.tally import Tally

A, B, C = range(3)


def mean_of(scene, code):
    return scene.dataset.values[scene.dataset.labels.codes == code].mean(axis=0)


def neighbours(fitted):
    """The pairs of classes that share a boundary."""
    across = np.linspace(-3, 3, 100)
    places = np.stack(np.meshgrid(across, across), axis=-1).reshape(-1, 2)
    codes = fitted.classifier.predict(places).codes.reshape(100, 100)
    sides = np.sort(np.column_stack([codes[1:].ravel(), codes[:-1].ravel()]))
    return {(low, high) for low, high in sides.tolist() if low != high}


def test_codes_put_the_second_class_between_the_others():
    scene = step("one-hot", 1)
    assert neighbours(scene.fit) == {(A, B), (B, C)}
    assert scene.says(f"{errors(scene.fit)} of the {len(scene.dataset)} points")
    midway = (mean_of(scene, A) + mean_of(scene, C)) / 2
    assert scene.fit.classifier.predict(midway[None]).codes == [B]
    assert np.linalg.norm(scene.dataset.values[scene.dataset.labels.codes == B] - midway, axis=1).min() > 1.5


def test_one_hot_outputs_have_no_order():
    scene = step("one-hot", 2)
    assert (np.eye(3)[scene.dataset.labels.codes] == scene.fit.descent.objective.targets.T).all()
    assert neighbours(scene.fit) == {(A, B), (B, C), (A, C)}
    assert errors(scene.fit) == 0 and scene.says(f"all {len(scene.dataset)} points")
    assert (A, C) not in neighbours(scene.tried({"model.coding": "codes"}))


def test_a_middle_class_is_masked_until_its_output_can_bend():
    scene = step("one-hot", 3)
    means = np.array([mean_of(scene, code) for code in (A, B, C)])
    assert scene.fit.classifier.scores(means)[B] == pytest.approx(1 / 3, abs=0.03)
    confusion = Tally.of(scene.fit.classifier, scene.dataset.take(scene.fit.training.mask)).confusion
    assert confusion[B, B] == 0 and scene.says(f"all {confusion[B].sum()} of its points")
    bent = scene.tried({"features.basis": Polynomial()})
    left, middle, right = bent.classifier.scores(means)[B]
    assert middle > max(left, right) + 0.5 and errors(bent) == 0


def test_a_numbered_input_forces_the_bus_midway():
    scene = step("one-hot", 4)
    assert (scene.dataset.values[:, 0] == scene.dataset.values[:, 2] + 1).all()
    bike, bus, train = scene.fit.classifier.scores(np.array([[k + 1.0, 6, k] for k in range(3)]))[0]
    assert bus == pytest.approx((bike + train) / 2)
    late = scene.dataset.values[scene.dataset.labels.codes == 1]
    by_bus = late[:, 2] == scene.dataset.columns[2].levels.index("bus")
    assert late[by_bus, 1].min() < late[~by_bus, 1].min() - 4
    assert scene.says(f"{errors(scene.fit)} of the {len(scene.dataset)} journeys")
    signed = (scene.fit.descent.objective.design * (2 * scene.fit.descent.objective.targets - 1)).T
    separating = linprog(np.zeros(3), A_ub=-signed, b_ub=-np.ones(len(signed)), bounds=(None, None))
    assert separating.status == 2  # Infeasible.


def test_one_hot_inputs_free_each_level():
    scene = step("one-hot", 5)
    transform, values = scene.fit.classifier.transform, scene.dataset.values
    assert transform.names == ["transport=bus", "transport=train", "distance"]
    bus, train, distance = transform.in_file_units(scene.fit.classifier.weights)[1][:, 0]
    assert bus / distance > 3 and abs(train / distance) < 0.5
    assert errors(scene.fit) == 0 and scene.says(f"all {len(scene.dataset)} journeys")
    every = scene.tried({"features.all_levels": True})
    assert every.classifier.scores(values) == pytest.approx(scene.fit.classifier.scores(values))
    assert [found.code for found in every.diagnoses] == ["rank-deficient"]
