import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import spatial, stats

from tests.core.support import fitted, overlapping, probabilities, table
from workbench.core.data.bases import Polynomial
from workbench.core.data.features import Features
from workbench.core.data.generators import Generator
from workbench.core.geometry import ellipses
from workbench.core.geometry.axes import Axes, padded_range
from workbench.core.geometry.grid import Grid
from workbench.core.geometry.regions import Regions
from workbench.core.models.generative.kinds import Gaussian
from workbench.core.models.linear.kinds import LeastSquares, Logistic, Svm
from workbench.core.project.project import ValidationSplit
from workbench.core.project.view import View


def axes_of(dataset, log=(), **view):
    return Axes.of(dataset, View(**view), Features(log=log))


def inside(outline, points):
    """By the even-odd rule."""
    (x, y), crossings = points.T, 0
    for (x0, y0), (x1, y1) in zip(outline, np.roll(outline, 1, axis=0), strict=True):
        if y0 != y1:
            crossings = crossings + (((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) / (y1 - y0) * (x1 - x0)))
    return crossings % 2 == 1


@pytest.mark.parametrize("mass", [0.5, 0.9])
@pytest.mark.parametrize("units", [(1, 1, 1), (1e9, 1, 1e-9)])
@pytest.mark.parametrize(("log", "log_axes"), [((), False), (("x0",), False), (("x0",), True)])
def test_an_ellipse_encloses_its_stated_mass(mass, units, log, log_axes):
    values, codes = overlapping(rows=40_000, columns=3)
    if log:
        values[:, 0] = np.exp(values[:, 0])
    dataset = table(values * units, codes)
    axes = axes_of(dataset, log, shown=("x2", "x0"), log_axes=log_axes)
    found = ellipses.from_model(fitted(dataset, Gaussian(), log=log).classifier, axes)
    if log_axes or not log:
        found += ellipses.from_points(dataset, axes)
    for gaussian in found:
        points = axes.positions(dataset)[codes == gaussian.code]
        assert inside(gaussian.outline(mass, axes), points).mean() == pytest.approx(mass, abs=0.01)


def test_the_points_gaussians_leave_out_held_out_rows_and_survive_a_lone_point():
    values, codes = overlapping()
    codes[0] = 3
    dataset = ValidationSplit(fraction=0.3).apply(table(values, codes))
    axes = axes_of(dataset)
    first, _, lone = ellipses.from_points(dataset, axes)
    points = values[(codes == 0) & ~dataset.held_out]
    assert_allclose(first.centre(axes), [points.mean(axis=0)])
    density = stats.multivariate_normal(points.mean(axis=0), np.cov(points.T, ddof=0))
    assert_allclose(density.pdf(first.outline(0.9, axes)), 0.1 * density.pdf(density.mean))
    assert lone.code == 3 and (lone.outline(0.9, axes) == values[0]).all()
    assert ellipses.from_model(fitted(dataset, Gaussian(), columns=("x0",)).classifier, axes) is None


def test_the_points_gaussians_are_the_same_in_blocks(monkeypatch):
    values, codes = overlapping()
    dataset = table(values + 1e6, codes)
    whole = ellipses.from_points(dataset, axes_of(dataset))
    monkeypatch.setattr(ellipses, "_AT_ONCE", 7)
    for one, other in zip(whole, ellipses.from_points(dataset, axes_of(dataset)), strict=True):
        assert one.code == other.code
        assert_allclose(one.mean, other.mean, rtol=1e-13)
        assert_allclose(one.covariance, other.covariance, atol=1e-8)


def regions_of(result):
    grid = Grid(axes_of(result.dataset).fitting_window(result.dataset), 150, 110)
    return Regions(grid, result.classifier.predict(grid.points))


def assert_lines_part_the_predictions(result):
    """Every change of prediction has a vertex beside it, and every vertex a change of prediction."""
    regions = regions_of(result)
    grid = regions.grid
    cell = np.array([grid.xs[1] - grid.xs[0], grid.ys[1] - grid.ys[0]])
    vertices = np.vstack([line for lines in regions.boundaries for line in lines])
    masks, nodes = regions.prediction.masks.reshape(110, 150), grid.points.reshape(110, 150, 2)
    changes = np.vstack([nodes[1:][masks[1:] != masks[:-1]], nodes[:, 1:][masks[:, 1:] != masks[:, :-1]]])
    assert spatial.KDTree(vertices / cell).query(changes / cell)[0].max() < 1.001
    for reach, share in [(1, 1), (0.05, 0.95)]:  # Only where three regions meet is a line a cell out.
        steps = reach * cell * np.array([[1, 0], [-1, 0], [0, 1], [0, -1]])
        around = np.array([result.classifier.predict(vertices + step).masks for step in steps])
        assert (around != around[0]).any(axis=0).mean() >= share


@pytest.mark.parametrize("classes", [2, 5])
@pytest.mark.parametrize(
    "model",
    [
        Logistic(l2=0.01, threshold=0.2),
        LeastSquares(threshold=0.4),
        LeastSquares(coding="codes"),
        Svm(),
        Gaussian(threshold=0.8),
    ],
    ids=lambda model: model.kind,
)
def test_boundaries_lie_where_predictions_change(model, classes):
    assert_lines_part_the_predictions(fitted(Generator(classes=classes, size=150).draw(), model))


@pytest.mark.parametrize("top", [None, 1, 2])
def test_each_label_has_a_boundary(top):
    result = fitted(Generator(shape="multilabel").draw(), Logistic(l2=0.1, top=top), basis=Polynomial())
    assert_lines_part_the_predictions(result)
    assert [bool(lines) for lines in regions_of(result).boundaries] == [True] * 3


@pytest.mark.parametrize(("classes", "levels"), [(2, [0.1, 0.9]), (5, [0.9])])
def test_probability_contours_have_their_probability(classes, levels):
    result = fitted(Generator(classes=classes, size=150).draw(), Gaussian(threshold=0.3))
    contours = regions_of(result).probability_contours()
    assert list(contours) == levels
    for level, lines in contours.items():
        chances = probabilities(result, np.vstack(lines))
        assert_allclose(chances[:, 1] if classes == 2 else chances.max(axis=1), level, atol=0.003)
    assert regions_of(fitted(result.dataset, Svm())).probability_contours() == {}


def test_there_is_no_boundary_where_a_log_does_not_exist_or_a_class_cannot_win():
    values, codes = overlapping()
    dataset = table(np.exp(values), codes)
    regions = regions_of(fitted(dataset, Logistic(), log=("x0", "x1")))
    assert not regions.prediction.valid.all() and np.isfinite(regions.confidence(regions.lead)).all()
    assert (np.vstack(regions.boundaries[0]) > 0).all()
    assert regions_of(fitted(dataset, Gaussian(priors=(0, 1)))).boundaries == [[]]


def test_positions_lead_back_to_their_rows():
    values, codes = overlapping()
    dataset = table(np.column_stack([np.arange(90) % 3, np.exp(values)]), codes, {0: ("p", "q", "r")})
    axes = axes_of(dataset, ("x2",), shown=("x2", "x0"), log_axes=True)
    positions = axes.positions(dataset)
    assert_allclose(positions[:, 0], values[:, 1] / np.log(10))
    assert len(np.unique(positions[:, 1])) == 90
    rows = axes.rows(positions, dataset)
    assert_allclose(rows[:, [0, 2]], dataset.values[:, [0, 2]])
    assert_allclose(rows[:, 1], dataset.values[:, 1].mean())
    assert axes_of(dataset, shown=("gone", "x0")).names == ("x1", "x2")


@pytest.mark.parametrize("values", [[0], [5, 5], [1e-300], [1e9, 1e9 + 1e-6], [-1e150, 1e150], [np.nan, -2]])
def test_a_range_has_room_around_any_values(values):
    low, high = padded_range(np.array(values, dtype=float))
    assert -np.inf < low < np.nanmin(values) <= np.nanmax(values) < high < np.inf


def test_a_contour_between_categories_lies_on_their_edge():
    grid = Grid((-0.43, 2.61, -0.37, 1.9), 31, 23, bands=(0, 2))
    x, y = grid.points.T
    (line,) = grid.contours(x - np.where(y > 0.5, 2.0, 0.25), 0)[0]
    on_edge = np.isclose(line[:, 1], 0.5, rtol=0, atol=1e-12)
    assert_allclose([line[on_edge, 0].min(), line[on_edge, 0].max()], [0.25, 2])
    assert_allclose(line[~on_edge, 0], np.where(line[~on_edge, 1] > 0.5, 2, 0.25))
