"""What a drawing is held against, and how far it is off."""

from collections.abc import Sequence

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.errors import WorkbenchError
from workbench.core.geometry.grid import Grid
from workbench.core.geometry.regions import Regions
from workbench.core.models.parts.descent import Descent, Trajectory
from workbench.core.questions.step_scene import StepScene
from workbench.core.questions.strokes import evenly_along, gaps, in_square

_NODES = 97
_NEAR_THE_POINTS = 0.15  # Of the plot's side. Farther out, nobody can tell where a boundary goes.


def true_boundary(scene: StepScene) -> list[Floats]:
    """Return the model's boundary as lines (vertices, 2) on the data plot, within the author's window."""
    return scene.cached("boundary", lambda: _traced(scene))


def _traced(scene: StepScene) -> list[Floats]:
    if not scene.axes.is_numeric_plane:
        raise WorkbenchError("A boundary can be drawn only between two columns of numbers.")
    grid, classifier = Grid(scene.window, _NODES, _NODES), scene.fit().classifier
    with np.errstate(all="ignore"):
        regions = Regions(grid, classifier.predict(scene.axes.rows(grid.points, scene.project.dataset)))
        lines = [line for boundary in regions.boundaries for line in boundary]
    if not lines:
        raise WorkbenchError("No boundary crosses the plot.")
    return lines


def step_pair(scene: StepScene) -> list[int]:
    """Return the indices of the two weights on the Weights plot's axes."""
    objective, plane = scene.fit().need(Descent).objective, scene.step.view.plane
    return list(plane if plane and max(plane) < objective.size else objective.usual_pair)


def next_step(scene: StepScene) -> Floats:
    """Return where the run stands at the playhead and where it lands, as (2, 2) on the Weights plot."""
    fit, view = scene.fit(), scene.step.view
    if (trajectory := fit.part(Trajectory)) is None or trajectory.objective.size < 2:
        raise WorkbenchError("The next step needs a model with two weights or more, and steps to take.")
    if (point := trajectory.waypoint(view.step)).leaving is None or view.step is None:
        raise WorkbenchError("The playhead is at the end of the run, so there is no next step.")
    ends = np.array([point.weights, point.leaving.weights])[:, step_pair(scene)]
    if not 1e-9 < np.hypot(*(ends[1] - ends[0])) < np.inf:
        raise WorkbenchError("The next step does not move these two weights.")
    return ends


def boundary_miss(strokes: Sequence[Floats], scene: StepScene) -> float:
    """Return the mean distance from the drawing to the boundary, or back if that is more.

    It is a share of the plot's side. Only the stretches near the points count, if each has some.
    """
    window, dataset = scene.window, scene.project.dataset
    drawn, true = (
        evenly_along([in_square(line, window) for line in lines]) for lines in (strokes, true_boundary(scene))
    )
    points = scene.axes.positions(dataset)[:: len(dataset) // 500 + 1]
    points = in_square(points[np.isfinite(points).all(axis=1)], window)
    misses = []
    for line, other in (drawn, true), (true, drawn):
        near = gaps(line, points) < _NEAR_THE_POINTS
        misses.append(gaps(line[near] if near.any() else line, other).mean())
    return float(max(misses))


def landing_miss(click: Floats, scene: StepScene) -> float:
    """Return the distance from a click to where the step lands, as a share of the step's length."""
    start, end = next_step(scene)
    return float(np.hypot(*(click - end)) / np.hypot(*(end - start)))
