from dataclasses import replace

import numpy as np
import pytest

from tests.lessons.support import step
from workbench.core.evaluation.resampling import refits, weights_of_refits
from workbench.core.geometry.credible import DRAWS, Ellipse, draws, exact_region, log_likelihood, log_prior
from workbench.core.models.estimates import estimates
from workbench.core.models.fitting import fit, fit_unchecked
from workbench.core.objectives.plane import Plane
from workbench.core.sigmoids import sigmoid

LESSON = "uncertainty"
TRUTH = np.array([[1.6, 1.0]])


def gaussian(result):
    return result.uncertainty()


def plane(result):
    return Plane.of_pair(result.descent.optimum.weights, result.descent.objective.usual_pair)


def ellipse(result):
    return Ellipse.marginal(gaussian(result), plane(result))


def held(result):
    return exact_region(result.descent.objective, plane(result), ellipse(result)).in_ellipse


def test_with_no_points_the_posterior_is_the_round_prior():
    own = step(LESSON, 1)
    assert not len(own.dataset) and own.says(r"\sigma = 2")
    assert not gaussian(own.fit).centre.any() and gaussian(own.fit).covariance == pytest.approx(4 * np.eye(2))


def test_the_likelihood_has_no_peak_and_its_product_with_the_prior_peaks_at_the_mode():
    result = step(LESSON, 2).fit
    outwards = np.outer(np.arange(1, 17) / 4, result.descent.optimum.weights)
    likelihood = log_likelihood(result.descent.objective, plane(result), outwards)
    prior = log_prior(result.descent.objective, outwards)
    assert len(result.dataset) == 6 and (np.diff(likelihood) > 0).all() and (np.diff(prior) < 0).all()
    assert (likelihood + prior).argmax() == 3


def test_the_lines_crowd_between_the_classes():
    own = step(LESSON, 3)
    b, w1, w2 = draws(gaussian(own.fit), own.view.resample).T
    left, middle, right = (np.std(-(b + w1 * x) / w2) for x in (-4, 0, 4))
    assert min(left, right) > 3 * middle and own.says(f"{len(own.dataset)} points", f"{DRAWS} draws")


def test_far_from_the_data_the_average_is_less_sure_than_the_mode():
    own = step(LESSON, 4)
    b, *w = own.fit.descent.optimum.weights

    def average(point):
        return np.exp(own.fit.classifier.predict(np.array([point], dtype=float)).log_probabilities[1, 0])

    probe = own.view.probe
    assert own.says(f"of {sigmoid(np.array([b + np.dot(w, probe)]))[0]:.3f},", f"gives {average(probe):.2f}.")
    # Along a contour of the mode, the average falls away on both sides.
    near, along = (2 - b) * np.array(w) / np.dot(w, w), np.array([w[1], -w[0]])
    assert average(near) > max(average(near + 3 * along), average(near - 3 * along)) + 0.1


def test_laplaces_ellipse_misses_much_of_a_lopsided_posterior():
    own = step(LESSON, 5)
    assert own.says(f"only {held(own.fit):.0%}")
    spilled = log_likelihood(own.fit.descent.objective, plane(own.fit), ellipse(own.fit).outline)
    assert spilled.min() < np.log(1e-6)
    assert held(own.tried({"model.prior_sd": 0.3})) == pytest.approx(0.95, abs=0.005)


def test_the_evidence_peaks_in_between_and_objects_more_to_a_wide_prior():
    own = step(LESSON, 6)
    sweep, trials = own.sweep, own.sweep.trials
    first, best, last = sweep.places[0], sweep.best_by_evidence, sweep.places[-1]
    assert first < best < last and own.says(rf"\sigma = {sweep.values(best)[0]:.2g}$")
    lost = trials[best].log_evidence - trials[last].log_evidence
    assert lost > 5 * abs(trials[last].validation.loss - trials[best].validation.loss)


def test_the_ellipse_covers_the_truth_in_most_samples_and_four_times_the_points_halve_the_error():
    own = step(LESSON, 7)
    found, generator = estimates(own.fit), own.project.generator
    assert own.says(f"w_1 = {found.weights[0, 1]:.2f}", f"error of {found.errors[0, 1]:.2f}", "(1.6, 1.0)")
    logs = generator.distribution.log_posterior(np.eye(2))
    assert logs[1] - logs[0] == pytest.approx(TRUTH[0])
    others = [ellipse(fit_unchecked(replace(generator, seed=s).draw(), own.fit.setup)) for s in range(300)]
    assert np.mean([other.count_inside(TRUTH) for other in others]) == pytest.approx(0.95, abs=0.03)
    larger = estimates(fit(replace(generator, size=800).draw(), own.fit.setup))
    assert 1.6 < found.errors[0, 1] / larger.errors[0, 1] < 2.6


def test_fresh_fits_fill_the_centred_ellipse_and_three_quarters_of_the_fits_own():
    own, solid, dashed = step(LESSON, 8), [], []
    for seed in range(40):
        generator = replace(own.project.generator, seed=seed)
        project = replace(own.project, generator=generator, dataset=generator.draw())
        result = fit_unchecked(project.dataset, own.fit.setup)
        classifiers, fresh = refits(project, result.setup, seed)
        dots = plane(result).project(weights_of_refits(result, classifiers))
        assert fresh
        solid.append(ellipse(result).count_inside(dots) / len(dots))
        dashed.append(ellipse(result).moved_to(np.median(dots, axis=0)).count_inside(dots) / len(dots))
    assert np.mean(solid) == pytest.approx(0.75, abs=0.06) and np.mean(dashed) == pytest.approx(
        0.95, abs=0.04
    )
    assert np.std(solid) > np.std(dashed)


def test_the_steps_own_ellipse_holds_about_half_of_the_fresh_fits():
    own, shares = step(LESSON, 8), []
    for seed in range(5):
        classifiers, _ = refits(own.project, own.fit.setup, seed)
        dots = plane(own.fit).project(weights_of_refits(own.fit, classifiers))
        shares.append(ellipse(own.fit).count_inside(dots) / len(dots))
    assert np.mean(shares) == pytest.approx(0.5, abs=0.1) and own.says("holds about half")
