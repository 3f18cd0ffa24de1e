"""The gestures that change only the view, and so stay outside undo: panning and probing."""

import numpy as np

from workbench.core.project.view import Segment
from workbench.ui.canvas.canvas import Pointer
from workbench.ui.views.base.dragging import Drag, pan
from workbench.ui.views.data.hit_testing import GRIP
from workbench.ui.views.data.plot import DataPlot
from workbench.ui.views.data.tool_options import ToolOptions

_SHORTEST_LINE = 12  # Pixels.
NO_PIN = "Point at a row to probe it. A pin or a cross-section needs columns for axes."


def pan_view(plot: DataPlot, press: Pointer, options: ToolOptions) -> Drag:
    return pan(plot, press, plot.look_at)


def refuse(plot: DataPlot, why: str) -> Drag:
    """Say why these axes cannot do this, and ignore the rest of the drag."""
    workspace = plot.workspace
    workspace.document.end()  # Now, since the end of a gesture clears what has been said.
    workspace.say(why, offer=("Show columns", lambda: workspace.document.look(projection="columns")))
    while True:
        yield


def probe(plot: DataPlot, press: Pointer, options: ToolOptions) -> Drag:
    """Pin or free the probe with a click, or draw the cross-section's line with a drag."""
    if plot.is_projected:
        yield from refuse(plot, NO_PIN)
    document, dragged = plot.workspace.document, False
    pinned = document.view.probe
    can_cut = not (plot.axes.has_target_up or document.project.dataset.is_unlabelled)
    try:
        while True:
            pointer = yield
            if can_cut and np.hypot(*(pointer.pixel - press.pixel)) > _SHORTEST_LINE:
                dragged = True
                document.look(section=Segment(*press.point.tolist(), *pointer.point.tolist()), tab="section")
    finally:
        if not dragged:
            on_pin = pinned and np.hypot(*(plot.frame.pixels(np.array(pinned)) - press.pixel)) <= GRIP
            document.look(probe=None if on_pin else tuple(press.point.tolist()))
