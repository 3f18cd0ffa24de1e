"""What the tools show under the pointer."""

import numpy as np

from workbench.core.arrays import Floats
from workbench.live.workspace import LARGE
from workbench.ui.canvas.canvas import Pointer
from workbench.ui.canvas.marks import Dots, Lines, Mark
from workbench.ui.style.markers import Marker
from workbench.ui.views.data.plot import DataPlot
from workbench.ui.views.data.tool_options import ToolOptions


def show_marks(plot: DataPlot, marks: list[Mark]) -> None:
    if marks or plot.tool_marks:
        plot.tool_marks = marks
        plot.workspace.pointed.emit()


def clear(plot: DataPlot) -> None:
    show_marks(plot, [])
    _probe_at(plot, None)


def spray(plot: DataPlot, pointer: Pointer, options: ToolOptions, dragging: bool) -> None:
    colour = plot.frame.theme.class_colour(options.active_class)
    show_marks(plot, [Lines([_circle(plot, pointer, options.brush)], colour, 1.3)])


def eraser(plot: DataPlot, pointer: Pointer, options: ToolOptions, dragging: bool) -> None:
    show_marks(
        plot, [Lines([_circle(plot, pointer, options.brush)], plot.frame.theme.muted, 1.3, dashed=True)]
    )


def held_point(plot: DataPlot, pointer: Pointer, options: ToolOptions, dragging: bool) -> None:
    """Show a marker under the pointer in a large table, whose point moves only as fast as it is fitted."""
    document, theme = plot.workspace.document, plot.frame.theme
    if dragging and document.lifted is not None and len(document.dataset) > LARGE:
        show_marks(plot, [Dots(pointer.point, Marker("circle", 12, theme.card, theme.text, 2))])


def probe(plot: DataPlot, pointer: Pointer, options: ToolOptions, dragging: bool) -> None:
    _probe_at(plot, pointer.point if plot.frame.inside(pointer.pixel) and not dragging else None)


def _circle(plot: DataPlot, pointer: Pointer, radius: float) -> Floats:
    circle = radius * np.exp(2j * np.pi * np.linspace(0, 1, 41))
    return plot.frame.points(pointer.pixel + np.column_stack([circle.real, circle.imag]))


def _probe_at(plot: DataPlot, point: Floats | None) -> None:
    if point is not None or plot.probe.pointer is not None:
        plot.probe.pointer = point
        if point is None:
            plot.workspace.pointing.at_row(None)
        plot.workspace.pointed.emit()
