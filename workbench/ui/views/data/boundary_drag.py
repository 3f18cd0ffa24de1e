"""Drags on the data plot that move something other than points: the boundary, and the probe's line."""

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.project.editing import with_weights
from workbench.core.project.view import Segment
from workbench.ui.canvas.canvas import Pointer
from workbench.ui.views.base.dragging import Drag
from workbench.ui.views.data.plot import DataPlot

_GRIP = 9  # Pixels.
_SHORTEST_LINE = 12


def handle_at(plot: DataPlot, pixel: Floats) -> str:
    """Which part of a boundary that is fitted by hand is at a pixel: "arrow", "line", or none."""
    if plot.normal.handles is None:
        return ""
    (line, foot, tip), frame = plot.normal.handles, plot.frame
    start, end = frame.pixels(foot), frame.pixels(tip)
    along = np.clip((pixel - start) @ (end - start) / np.square(end - start).sum(), 0.4, 1)
    if np.hypot(*(start + along * (end - start) - pixel)) <= 1.3 * _GRIP * frame.scale:
        return "arrow"
    gap = abs(line.direction @ frame.points(pixel) - line.distance) / np.hypot(
        *(line.direction / frame.pixels_per_unit)
    )
    return "line" if gap <= _GRIP * frame.scale else ""


def move_boundary(plot: DataPlot, press: Pointer) -> Drag:
    assert plot.normal.handles
    (line, foot, _), document = plot.normal.handles, plot.workspace.document
    setup = document.setup if plot.setup_id is None else document.project.setup(plot.setup_id)
    by_arrow = handle_at(plot, press.pixel) == "arrow"
    zoom = plot.frame.pixels_per_unit
    while True:
        pointer = yield
        direction, through = line.direction, foot
        if by_arrow:
            direction = (pointer.point - foot) * (zoom / zoom[0]) ** 2
        elif line.classifier.transform.bias:
            through = foot + pointer.point - press.point
        else:  # It cannot leave the origin, so it swings round.
            across = (pointer.point - foot)[::-1] * (-1, 1)
            direction = across * np.sign((press.point - foot)[::-1] * (-1, 1) @ line.direction)
        if direction.any():
            plot.normal.pivot = through
            moved = with_weights(document.project, setup, line.weights_for(direction, through, zoom))
            document.edit("Turn the boundary" if by_arrow else "Move the boundary", moved)


def probe(plot: DataPlot, press: Pointer) -> Drag:
    """A click pins the probe, or frees it. A drag draws the cross-section's line."""
    document, dragged = plot.workspace.document, False
    pinned = document.view.probe
    try:
        while True:
            pointer = yield
            if np.hypot(*(pointer.pixel - press.pixel)) > _SHORTEST_LINE:
                dragged = True
                document.look(section=Segment(*press.point.tolist(), *pointer.point.tolist()), tab="section")
    finally:
        if not dragged:
            on_pin = pinned and np.hypot(*(plot.frame.pixels(np.array(pinned)) - press.pixel)) <= _GRIP
            document.look(probe=None if on_pin else tuple(press.point.tolist()))
