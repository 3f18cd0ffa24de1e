import numpy as np
import pytest
from scipy.stats import chi2

from workbench.core.data.bases import Polynomial, Rbf
from workbench.core.data.features import Features
from workbench.core.data.generators import Generator
from workbench.core.evaluation.resampling import refits, weights_of_refits
from workbench.core.geometry.credible import Ellipse, draws, exact_region, prior_sd
from workbench.core.models.bayesian.model import BayesianLogistic
from workbench.core.models.fitting import fit
from workbench.core.models.parts.uncertainty import Uncertainty
from workbench.core.models.setup import Setup
from workbench.core.objectives.plane import Plane
from workbench.core.project.project import Project

COVARIANCE = np.array([[4.0, 1.5, -1.0], [1.5, 1.0, 0.1], [-1.0, 0.1, 2.0]])
GAUSSIAN = Uncertainty(np.array([1.0, -2.0, 3.0]), np.linalg.cholesky(COVARIANCE), is_posterior=True)


def test_the_marginal_ellipse_holds_its_mass_of_the_shadows():
    plane = Plane.of_pair(GAUSSIAN.centre, (2, 1))
    ellipse = Ellipse.marginal(GAUSSIAN, plane)
    sample = np.random.default_rng(0).multivariate_normal(GAUSSIAN.centre, COVARIANCE, 40_000)
    assert ellipse.count_inside(plane.project(sample)) / 40_000 == pytest.approx(0.95, abs=0.004)
    offsets = ellipse.outline - (3, -2)
    squares = (offsets @ np.linalg.inv([[2, 0.1], [0.1, 1]]) * offsets).sum(axis=1)
    assert squares == pytest.approx(chi2.ppf(0.95, 2))


def test_draws_have_the_covariance_and_move_little_when_it_does():
    sample = np.vstack([draws(GAUSSIAN, seed) for seed in range(1000)])
    assert np.cov(sample.T) == pytest.approx(COVARIANCE, abs=0.1)
    assert sample.mean(axis=0) == pytest.approx(GAUSSIAN.centre, abs=0.05)
    # Near a round Gaussian, the principal axes can swing anywhere.
    one, other = (Uncertainty(np.zeros(2), np.linalg.cholesky([[1, r], [r, 1]]), True) for r in (-1e-3, 1e-3))
    assert np.abs(draws(one, 0) - draws(other, 0)).max() < 0.01


@pytest.mark.sampled("blobs-3-0.1-0.6", "separable-6-8-40")
@pytest.mark.parametrize(
    ("shape", "size", "sd", "reach"),
    [("separable", 6, 8, 40), ("separable", 20, 100, 500), ("logistic", 60, 2, 7), ("blobs", 3, 0.1, 0.6)],
)
def test_the_exact_region_agrees_with_a_sum_over_a_fine_grid(shape, size, sd, reach):
    dataset = Generator(shape=shape, size=size, seed=1).draw()
    model = BayesianLogistic(prior_sd=sd)
    result = fit(dataset, Setup(model=model, features=Features(standardize=False, bias=False)))
    plane = Plane.of_pair(result.descent.optimum.weights, (0, 1))
    ellipse = Ellipse.marginal(result.uncertainty(), plane)
    region = exact_region(result.descent.objective, plane, ellipse)
    signed = dataset.values.T * (2.0 * dataset.labels.codes - 1)

    def log_density(weights):
        return -np.logaddexp(0, -weights @ signed).sum(axis=1) - np.square(weights / sd).sum(axis=1) / 2

    nodes = np.linspace(-reach, reach, 501)
    grid = np.stack(np.meshgrid(nodes, nodes), axis=-1).reshape(-1, 2)
    logs = log_density(grid)
    mass = np.exp(logs) / np.exp(logs).sum()
    offsets = grid - ellipse.centre
    inside = (offsets @ np.linalg.inv(ellipse.covariance) * offsets).sum(axis=1) < chi2.ppf(0.95, 2)
    assert prior_sd(result.descent.objective) == pytest.approx(sd)
    assert region.in_ellipse == pytest.approx(mass[inside].sum(), abs=0.004)
    edge = log_density(region.outline)
    assert np.ptp(edge) < 0.15
    assert mass[logs > np.median(edge)].sum() == pytest.approx(0.95, abs=0.002)


@pytest.mark.parametrize("bias", [True, False])
def test_a_refits_weights_give_its_own_scores_in_the_shown_fits_units(bias):
    dataset = Generator(shape="logistic", size=150).draw()
    setup = Setup(features=Features(basis=Polynomial(), bias=bias))
    shown, (others, _) = fit(dataset, setup), refits(Project(dataset), setup, 0)
    converted = weights_of_refits(shown, others)
    for weights, other in zip(converted, others, strict=True):
        scores = shown.classifier.with_weights(weights).scores(dataset.values)
        assert scores == pytest.approx(other.scores(dataset.values))
        assert not np.allclose(weights, other.weights.ravel())


def test_refits_with_centres_of_their_own_have_no_weights_to_compare():
    dataset, setup = Generator().draw(), Setup(features=Features(basis=Rbf(count=3)))
    assert weights_of_refits(fit(dataset, setup), refits(Project(dataset), setup, 0)[0]).shape == (0, 4)
