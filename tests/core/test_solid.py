"""Three dimensions, against brute force."""

import numpy as np
import pytest

from workbench.core.data.generators import Generator
from workbench.core.geometry.grid import Grid
from workbench.core.geometry.lift import cutting_plane, lifted
from workbench.core.geometry.solid import FLOOR, TALL, Terrain, basis, clipped, is_inside
from workbench.core.project.view import Camera

seeds = pytest.mark.parametrize("seed", range(8))


def scene(seed, nodes):
    random = np.random.default_rng(seed)
    camera = Camera(azimuth=random.uniform(-180, 180), elevation=random.uniform(3, 60))
    waves = np.sin(Grid(FLOOR, nodes, nodes).points @ random.normal(0, 2.5, (2, 3)) + random.random(3) * 6)
    return random, camera, (0.6 + 0.19 * waves).T.reshape(3, nodes, nodes), waves.sum(axis=1)


def triangles(corners):
    fans = [corners[:, [0, i, i + 1]] for i in range(1, corners.shape[1] - 1)]
    return np.stack(fans, axis=1)


def hits(point, sight, corners):
    """How far along a line it meets each facet, or NaN."""
    a, b, c = np.moveaxis(triangles(corners), 2, 0)
    normal = np.cross(b - a, c - a)
    with np.errstate(all="ignore"):
        far = ((a - point) * normal).sum(-1) / (normal @ sight)
        at = point + far[..., None] * sight
        sides = [(np.cross(q - p, at - p) * normal).sum(-1) > 0 for p, q in ((a, b), (b, c), (c, a))]
    return np.fmax.reduce(np.where(np.all(sides, axis=0), far, np.nan), axis=1)


def area(polygons):
    x, y = polygons[..., 0], polygons[..., 1]
    return np.abs((x * np.roll(y, -1, 1) - y * np.roll(x, -1, 1)).sum(axis=1)).sum() / 2


@seeds
def test_the_camera_is_a_rotation_that_keeps_up_up(seed):
    rows = basis(scene(seed, 3)[1])
    assert np.allclose(rows @ rows.T, np.eye(3)) and np.linalg.det(rows) > 0
    assert rows[0, 2] == 0 and rows[1, 2] > 0


@seeds
def test_a_point_is_hidden_when_its_line_of_sight_meets_a_facet(seed):
    random, camera, _, waves = scene(seed, 33)
    terrain = Terrain(0.6 + 0.25 * waves.reshape(33, 33))  # It passes the lid and the floor in places.
    points, corners = random.uniform((-1, -1, 0), (1, 1, TALL), (120, 3)), terrain.facets().corners
    truth = np.array([(hits(point, basis(camera)[2], corners) > 0).any() for point in points])
    assert 0 < truth.sum() < len(truth)
    assert (terrain.hides(points, camera, 0) != truth).sum() <= 2  # Lines that only graze it.
    assert not (terrain.hides(points, camera) & ~truth).any()


@seeds
def test_the_facet_painted_last_is_the_nearest(seed):
    random, camera, ranks, waves = scene(seed, 17)
    facets = Terrain(0.6 + 0.25 * waves.reshape(17, 17), ranks).facets()
    order, met = facets.far_to_near(camera), 0
    for point in random.uniform((-1, -1, 0), (1, 1, TALL), (60, 3)):
        far = hits(point, basis(camera)[2], facets.corners[order])
        if len(found := np.flatnonzero(np.isfinite(far))):
            met += 1
            assert np.array_equal(facets.cells[order[found[-1]]], facets.cells[order[np.nanargmax(far)]])
    assert met > 10 and is_inside(facets.corners * (1, 1, 1 - 1e-6) + (0, 0, 1e-7)).all()


@seeds
def test_crossing_planes_share_the_floor_and_each_part_belongs_to_the_highest(seed):
    slopes = np.random.default_rng(seed).normal(size=(2, 3))
    ranks = (Grid(FLOOR, 16, 16).points @ slopes).T.reshape(3, 16, 16)
    facets = Terrain(np.full((16, 16), 0.5), ranks).facets()
    assert area(facets.corners) == pytest.approx(4, abs=0.02)
    assert ((facets.corners[..., :2].mean(axis=1) @ slopes).argmax(axis=1) == facets.regions).mean() > 0.98


@seeds
def test_the_two_sides_of_a_cut_make_the_whole(seed):
    random = np.random.default_rng(seed)
    shapes, way = random.normal(size=(50, 3, 2)), random.normal(size=2)
    one, other = (clipped(shapes, sign * shapes @ way)[0] for sign in (1, -1))
    assert area(one) + area(other) == pytest.approx(area(shapes)) and (one @ way > -1e-12).all()


def test_a_plane_parts_lifted_rings_and_counts_its_mistakes_on_xor():
    for shape, is_parted in (("rings", True), ("xor", False)):
        dataset = Generator(shape=shape, size=150, seed=1).draw()
        cut = cutting_plane(dataset.values, dataset.labels.codes)
        wrong = (cut.side(lifted(dataset.values)) >= 0) != dataset.labels.codes
        assert cut.mistakes == wrong.sum() and (cut.mistakes == 0) == is_parted
