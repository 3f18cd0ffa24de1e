import numpy as np
import pytest

from tests.lessons.support import step
from workbench.core.evaluation.resampling import refits
from workbench.core.models.fitting import fit
from workbench.core.sigmoids import sigmoid

LESSON = "likelihood-or-squares"
PLACES = np.linspace(-3, 3, 61)[:, None]


def chances(classifier, places=PLACES):
    return classifier.predict(places).probabilities(2)[:, 1]


def truth(own):
    return np.exp(own.project.generator.distribution.log_posterior(PLACES)[1])


def normal(classifier):
    return classifier.transform.in_file_units(classifier.weights)[1][:, 0]


def angle(result):
    return np.degrees(np.arctan2(*normal(result.classifier)[::-1]))


def shares_of_the_strongest_pull(result):
    strengths = np.linalg.norm(result.descent.objective.pulls(result.descent.run.last.weights), axis=1)
    return strengths / strengths.max()


@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_both_models_converge_without_a_warning(number):
    assert [(own.outcome, own.diagnoses) for own in step(LESSON, number).fits] == [("converged", ())] * 2


def test_the_fits_nearly_agree_though_only_one_loss_is_bounded():
    own = step(LESSON, 1)
    likelihood, squares = own.fits
    assert truth(own) == pytest.approx(sigmoid(2 * PLACES[:, 0]))
    assert chances(likelihood.classifier) == pytest.approx(chances(squares.classifier), abs=0.05)
    mistakes, label = np.array([-50.0, -500.0]), np.ones(1)
    assert likelihood.descent.objective.loss.values(mistakes, label) == pytest.approx(-mistakes)
    assert squares.descent.objective.loss.values(mistakes, label) == pytest.approx(0.5)


def test_likelihood_usually_has_the_tighter_fan():
    own = step(LESSON, 2)
    assert own.says(f"{len(own.dataset)} fresh points")
    assert truth(own) == pytest.approx(sigmoid(2 * PLACES[:, 0]))

    def fan(setup, presses):
        classifiers, fresh = refits(own.project, setup, own.view.resample + presses)
        assert fresh
        scatter = np.sqrt(np.mean([(chances(one) - truth(own)) ** 2 for one in classifiers]))
        return scatter, max(normal(one)[0] for one in classifiers)

    fans = np.array([[fan(setup, presses) for setup in own.project.setups] for presses in range(4)])
    scatter, steepest = fans[..., 0], fans[..., 1]
    assert scatter[0, 1] > 1.3 * scatter[0, 0]
    assert steepest[0, 0] < 10 < steepest[0, 1]
    assert (scatter[:, 0] < scatter[:, 1]).sum() >= 3


def test_the_outlier_turns_only_the_likelihoods_boundary():
    own = step(LESSON, 3)
    outlier = own.dataset.values[-1:]
    assert outlier[0, 0] == own.dataset.values[:, 0].max() and own.dataset.labels.codes[-1] == 0
    clean = [fit(own.dataset.without([-1]), setup) for setup in own.project.setups]
    turns = [abs(angle(after) - angle(before)) for after, before in zip(own.fits, clean, strict=True)]
    assert own.says(f"by {turns[0]:.0f}°", "less than 1°") and turns[1] < 1
    assert abs(angle(clean[0]) - angle(clean[1])) < 1
    assert chances(own.fits[0].classifier, outlier) < 0.9 < 0.999 < chances(clean[0].classifier, outlier)
    assert chances(own.fits[1].classifier, outlier) > 0.999


def test_the_outlier_pulls_on_squares_only_near_the_boundary():
    own = step(LESSON, 4)
    likelihood, squares = own.fits
    assert shares_of_the_strongest_pull(likelihood)[-1] == 1
    assert shares_of_the_strongest_pull(squares)[-1] < 1e-3
    near = own.dataset.with_values(np.array([-1]), [0], np.array([[1.0]]))
    assert shares_of_the_strongest_pull(fit(near, squares.setup))[-1] > 0.3


def test_squares_multiply_the_pull_by_the_sigmoids_slope():
    likelihood, squares = step(LESSON, 4).fits
    weights, objective = squares.descent.run.last.weights, squares.descent.objective
    chance = sigmoid(objective.scores(weights)).T
    plain = (chance - squares.dataset.labels.codes[:, None]) * objective.design.T / objective.rows
    assert likelihood.descent.objective.pulls(weights) == pytest.approx(plain)
    assert objective.pulls(weights) == pytest.approx(plain * chance * (1 - chance))
