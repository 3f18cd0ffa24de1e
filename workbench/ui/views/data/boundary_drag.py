"""The drag that moves or turns a boundary that is fitted by hand."""

import numpy as np

from workbench.core.project.editing import with_weights
from workbench.ui.canvas.canvas import Pointer
from workbench.ui.views.base.dragging import Drag
from workbench.ui.views.data.hit_testing import handle_at
from workbench.ui.views.data.plot import DataPlot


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
