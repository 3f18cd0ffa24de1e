import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import multivariate_normal

from workbench.core.data.distributions import Arc, Blob
from workbench.core.data.generators import SHAPES, Generator, class_name

every_shape = pytest.mark.parametrize("shape", SHAPES)


@every_shape
def test_the_seed_fixes_the_points(shape):
    first, again, other = (Generator(shape=shape, seed=seed).draw() for seed in (3, 3, 4))
    assert_array_equal(first.values, again.values)
    assert_array_equal(first.labels.masks, again.labels.masks)
    assert (first.values != other.values).any()


@every_shape
@pytest.mark.parametrize(("size", "noise", "classes"), [(2, 0.01, 12), (101, 100, 2)])
def test_the_ends_of_the_ranges_work(shape, size, noise, classes):
    generator = Generator(shape=shape, size=size, noise=noise, classes=classes)
    dataset = generator.draw()
    logs = generator.distribution.log_posterior(dataset.values)
    assert logs.shape == (len(dataset.classes), size)
    assert np.isfinite(logs).all()
    if not dataset.labels.multilabel:
        assert_allclose(np.exp(logs).sum(axis=0), 1)


@every_shape
def test_the_true_posterior_is_calibrated_on_its_own_samples(shape):
    generator = Generator(shape=shape, size=10_000, noise=2, classes=3)
    dataset = generator.draw()
    chances = np.exp(generator.distribution.log_posterior(dataset.values))
    for chance, member in zip(chances, dataset.labels.membership.T, strict=True):
        bins = (chance * 5).astype(int)
        surplus, variance = np.bincount(bins, member - chance), np.bincount(bins, chance * (1 - chance))
        assert (np.abs(surplus) < 4 * np.sqrt(np.abs(variance)) + 1).all()


def test_a_blob_is_the_gaussian_that_it_describes():
    blob, points = Blob((1, -2), 2, 0.5, 45), np.random.default_rng(0).normal(size=(9, 2))
    covariance = [[2.125, 1.875], [1.875, 2.125]]
    assert_allclose(blob.log_density(points), multivariate_normal([1, -2], covariance).logpdf(points))
    assert_allclose(np.cov(blob.sample(np.random.default_rng(0), 20_000).T), covariance, rtol=0.05)


def test_an_arcs_density_integrates_to_one():
    grid = np.mgrid[-4:4:0.1, -4:4:0.1].reshape(2, -1).T
    assert np.exp(Arc((0, 0), 2, 0, 180, 0.3).log_density(grid)).sum() * 0.01 == pytest.approx(1)


def test_class_names_go_on_past_z():
    assert [class_name(code) for code in (0, 25, 26, 27, 52)] == ["A", "Z", "AA", "AB", "BA"]
