import numpy as np

from tests.lessons.support import step
from workbench.core.data.dataset import masks_of
from workbench.core.evaluation.curves import curve
from workbench.core.evaluation.metrics import wrong_labels
from workbench.core.models.fitting import fit

LESSON = "separable"


def norms(result):
    return curve(result, "norm").values


def codes(result):
    return [diagnosis.code for diagnosis in result.diagnoses]


def test_scaling_keeps_the_boundary_and_lowers_the_loss():
    own = step(LESSON, 1)
    scaled = [own.tried({"model.optimizer.scale": scale}) for scale in (1, 2, 10, 50)]
    values = [one.descent.run.last.value for one in scaled]
    assert (np.diff(values) < 0).all() and own.says(f"from {values[0]:.3f} to {values[2]:.3f}")
    plane = np.random.default_rng(0).uniform(-3, 3, (500, 2))
    for one in scaled:
        assert not wrong_labels(one.classifier, own.dataset).any()
        assert (one.classifier.predict(plane).codes == own.fit.classifier.predict(plane).codes).all()
    assert codes(own.fit) == ["separable"]


def test_descent_grows_the_weights_ever_more_slowly():
    own = step(LESSON, 2)
    assert own.fit.outcome == "no-optimum" and codes(own.fit) == ["separable"]
    assert own.fit.descent.objective.size == 2 and not wrong_labels(own.fit.at(1), own.dataset).any()
    growth = np.diff(norms(own.fit))
    assert (growth > 0).all() and (np.diff(growth) < 0).all()
    assert own.says(f"from {own.fit.descent.run.last.step} to 2000")
    longer = norms(own.tried({"model.optimizer.steps": 2000}))
    assert (np.diff(longer) > 0).all() and longer[-1] > 1.5 * norms(own.fit)[-1]


def test_newtons_gradient_vanishes_while_the_weights_grow():
    own = step(LESSON, 3)
    last = own.fit.descent.run.last
    assert own.says(f"After {last.step} steps", "10^{-7}") and np.linalg.norm(last.gradient) < 1e-7
    assert own.fit.outcome == "no-optimum" and codes(own.fit) == ["separable"]
    growth = np.diff(norms(own.fit))[-10:]
    assert 1 < growth.min() <= growth.max() < 1.2 * growth.min()
    unseen = np.array([[1.5, -1.5]])
    assert np.linalg.norm(own.dataset.values - unseen, axis=1).min() > 1
    assert own.fit.classifier.predict(unseen).probabilities(2).max() > 0.9999


def test_one_wrong_point_gives_a_minimum():
    own = step(LESSON, 3)
    midst = own.dataset.values[own.dataset.labels.codes == 1].mean(axis=0, keepdims=True)
    spoilt = fit(own.dataset.with_rows(midst, masks_of([0])), own.fit.setup)
    assert spoilt.outcome == "converged" and not spoilt.diagnoses


def test_a_penalty_brings_the_weights_to_rest():
    own = step(LESSON, 4)
    penalised, free = own.fits
    rest = np.linalg.norm(penalised.descent.optimum.weights)
    assert own.says(rf"\lambda = {penalised.setup.model.l2}", f"= {rest:.1f}$")
    assert abs(norms(penalised)[-1] - rest) < 1e-3 and norms(free)[-1] > 2 * rest
    assert not penalised.diagnoses and not wrong_labels(penalised.classifier, own.dataset).any()
    assert penalised.classifier.predict(own.dataset.values).probabilities(2).max(axis=1).min() < 0.8
    runs = [norms(own.tried({"model.l2": l2})) for l2 in (0.005, 0.02, 0.2)]
    assert own.says("down to 0.005") and runs[0][-1] - runs[0][-50] < 0.05
    assert (np.diff([np.argmax(run > 0.95 * run[-1]) for run in runs]) < 0).all()
