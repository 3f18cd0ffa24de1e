import numpy as np
import pytest

from tests.lessons.support import step
from workbench.core.evaluation.metrics import wrong_labels
from workbench.core.models.fitting import fit

LESSON = "gaussians"
PLANE = np.mgrid[-5:5:101j, -5:5:101j].reshape(2, -1).T


def mistakes(result):
    return np.count_nonzero(wrong_labels(result.classifier, result.dataset))


def with_a_far_b(own, setup):
    row = np.flatnonzero(own.dataset.labels.codes == 1)[:1]
    return fit(own.dataset.with_values(row, [0, 1], np.array([[4.0, -2.0]])), setup).classifier


def curvature_of_the_log_odds(classifier):
    first, second = classifier.scores(np.array([[-1.0, -1.0], [0.0, 0.0], [1.0, 1.0]]))
    return np.diff(second - first, 2)[0]


@pytest.mark.parametrize("number", [1, 2, 3, 4, 5])
def test_no_step_has_a_warning(number):
    assert not any(own.diagnoses for own in step(LESSON, number).fits)


def test_each_class_is_described_alone():
    own = step(LESSON, 1)
    model, points = own.fit.classifier, own.dataset.values[own.dataset.labels.codes == 0]
    assert own.says(f"{len(points)} of {len(own.dataset)} for A")
    assert model.densities.priors[0] == len(points) / len(own.dataset)
    assert model.densities.means[0] == pytest.approx(points.mean(axis=0))
    assert model.densities.covariances[0] == pytest.approx(np.cov(points.T, bias=True))
    moved = with_a_far_b(own, own.fit.setup)
    assert (moved.densities.means[0] == model.densities.means[0]).all() and (
        moved.densities.covariances[0] == model.densities.covariances[0]
    ).all()
    assert moved.densities.means[1, 0] > model.densities.means[1, 0]
    assert np.trace(moved.densities.covariances[1]) > 2 * np.trace(model.densities.covariances[1])


def test_at_the_probe_the_prior_outweighs_the_likelihood():
    own = step(LESSON, 2)
    model, probe = own.fit.classifier, np.array([own.view.probe])
    likelihoods, prediction = np.exp(model.densities.log_likelihoods(probe))[:, 0], model.predict(probe)
    joints, posteriors = model.densities.priors * likelihoods, prediction.probabilities(2)[0]
    assert posteriors == pytest.approx(joints / joints.sum()) and prediction.codes[0] == 0
    assert own.says(
        f"{likelihoods[1] / likelihoods[0]:.1f} times A’s",
        f"{model.densities.priors[0] / model.densities.priors[1]:g} times B’s",
        f"posterior of {posteriors[0]:.2f}",
    )
    across = model.predict(np.linspace(probe[0], model.densities.means[1], 2000))
    assert across.probabilities(2)[across.codes.argmax()] == pytest.approx(0.5, abs=1e-3)


def test_priors_move_the_boundary_and_no_ellipse():
    own = step(LESSON, 3)
    low, high = (own.tried({"model.priors": (1 - prior, prior)}).classifier for prior in (0.01, 0.9))
    areas = [model.predict(PLANE).codes.sum() for model in (low, own.fit.classifier, high)]
    assert 0 == areas[0] < areas[1] < areas[2] / 1.5
    assert (low.densities.means == high.densities.means).all() and (
        low.densities.covariances == high.densities.covariances
    ).all()


def test_a_shared_covariance_leaves_a_line():
    own = step(LESSON, 4)
    full, shared = own.fits
    assert own.says(f"QDA makes {mistakes(full)} mistakes and LDA {mistakes(shared)}.")
    assert abs(curvature_of_the_log_odds(full.classifier)) > 1
    assert curvature_of_the_log_odds(shared.classifier) == pytest.approx(0, abs=1e-9)
    changes = [
        (with_a_far_b(own, one.setup).densities.covariances != one.classifier.densities.covariances)
        .any(axis=(1, 2))
        .tolist()
        for one in own.fits
    ]
    assert changes == [[False, True], [True, True]]


def test_diagonal_and_identity_miss_the_slant():
    own = step(LESSON, 5)
    diagonal, identity = own.fits
    assert own.says(f"make {mistakes(diagonal)} and {mistakes(identity)} mistakes")
    assert not diagonal.classifier.densities.covariances[:, 0, 1].any()
    nearest = np.linalg.norm(PLANE[:, None] - identity.classifier.densities.means, axis=2).argmin(axis=1)
    assert (identity.classifier.predict(PLANE).codes == nearest).all()
    for covariance in ("shared", "full"):
        tilted = own.tried({"model.covariance": covariance})
        assert (tilted.classifier.densities.covariances[:, 0, 1] > 0.5).all()
        assert mistakes(tilted) == 2


def test_the_smaller_class_has_the_higher_hill():
    classifier = step("gaussians", 6).fit.classifier
    peaks = classifier.scores(classifier.densities.means).diagonal()
    assert classifier.densities.priors[1] == 0.25 and peaks[1] > peaks[0]
