"""Going from point to point by keys. The current point is the selection, so the usual keys edit it."""

from functools import partial

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.errors import WorkbenchError
from workbench.live.state.document import NO_ROWS, Document
from workbench.live.work.derived import reading
from workbench.ui.canvas.keyboard import Anchor
from workbench.ui.controls.announcing import announce
from workbench.ui.views.data.plot import DataPlot
from workbench.ui.views.data.point_words import point_facts, point_in_words, scene_of

_MARGIN = 8  # Pixels. A point nearer the edge is half hidden.


def current_row(document: Document) -> int | None:
    """Return the row of the one selected point, or None."""
    rows = document.dataset.rows_of(document.selection) if len(document.selection) == 1 else NO_ROWS
    return int(rows[0]) if len(rows) else None


def bring_into_view(plot: DataPlot, place: Floats) -> None:
    frame = plot.frame
    if np.isfinite(place).all() and not plot.why_not and frame.place(place, -_MARGIN) is None:
        pixel, size = frame.pixels(place), np.array([frame.width, frame.height])
        is_out = (pixel < _MARGIN) | (pixel > size - _MARGIN)
        window = frame.panned(np.where(is_out, size / 2 - pixel, 0))
        # So far out that the plot's width is lost in rounding, there is nothing to show.
        if (np.ptp(np.reshape(window, (2, 2)), axis=1) > 1e-12 * np.abs(place)).all():
            plot.look_at(window)


def go_to(plot: DataPlot, row: int) -> None:
    """Select a point, show it, and put the crosshair on it for as long as it stays selected."""
    document = plot.workspace.document
    document.select(ids := document.dataset.ids[[row]])

    def find() -> tuple[Floats, str] | None:
        if document.selection.tolist() != ids.tolist() or (now := current_row(document)) is None:
            return None
        return plot.axes.positions(document.dataset, np.array([now]))[0], point_facts(plot, now)

    bring_into_view(plot, plot.axes.positions(document.dataset, np.array([row]))[0])
    plot.anchor_cursor(Anchor(find, partial(_delete, plot)))


def _delete(plot: DataPlot) -> None:
    """Delete the current point, and go on to the next as a list does."""
    document = plot.workspace.document
    if (row := current_row(document)) is None:
        return
    before = document.dataset
    document.edit_data("Remove a point", before.without(np.array([row])))
    if document.dataset is not before:  # A question may have locked the points.
        words = "No point is left"
        if len(document.dataset):
            go_to(plot, row := min(row, len(document.dataset) - 1))
            words = point_facts(plot, row)
        announce(plot, f"Deleted. {words}.")


def _following(document: Document, rows: Ints, way: int) -> int:
    """Return the place among the rows of the one after or before the current point, round the ends."""
    if (row := current_row(document)) is None:
        return min(way, 0) % len(rows)
    return int(np.searchsorted(rows, row, "right") if way > 0 else np.searchsorted(rows, row) - 1) % len(rows)


def _arrive(plot: DataPlot, row: int, lead: str = "") -> None:
    plot.setFocus()
    go_to(plot, row)
    announce(plot, lead + point_in_words(plot, row))


def step_to_point(plot: DataPlot, way: int) -> None:
    document = plot.workspace.document
    if not len(document.dataset):  # The key can come before the frame that would disable it.
        raise WorkbenchError("There are no points.")
    _arrive(plot, _following(document, np.arange(len(document.dataset)), way))


def step_to_mistake(plot: DataPlot) -> None:
    scene, document = scene_of(plot), plot.workspace.document
    if (fit := scene.fit) is None:
        raise WorkbenchError(scene.why_no_fit)
    with reading() as read:
        mistakes = plot.workspace.errors(scene, fit)
    if mistakes is None or not (read.is_current and scene.is_current(fit)):
        raise WorkbenchError("The predictions are not ready yet.")
    if not len(rows := document.dataset.rows_of(mistakes.ids)):
        plot.workspace.say("The model makes no mistake.")
        return
    at = _following(document, rows, 1)
    _arrive(plot, int(rows[at]), f"Mistake {at + 1:,} of {len(rows):,}. ")
