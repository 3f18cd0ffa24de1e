"""The points themselves, and the selection."""

import numpy as np

from workbench.core.wording import count
from workbench.live.derived import Derived
from workbench.live.scene import Scene
from workbench.live.workspace import Workspace
from workbench.ui.canvas.canvas import Layers
from workbench.ui.canvas.frame import Frame
from workbench.ui.canvas.marks import Cached, Dots, Mark
from workbench.ui.style.markers import Marker
from workbench.ui.views.base.point_marks import (
    CROWD,
    MOST_RINGS,
    marks_at,
    point_marks,
    point_size,
)
from workbench.ui.views.data.overlays.base import Notes, Overlay


class Points(Overlay):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._resting: Derived[tuple[Mark, int, int]] = workspace.derived()

    def draw(self, scene: Scene, frame: Frame, notes: Notes) -> Layers:
        """Resting points are painted once, and those in motion over them."""
        dataset, resting, axes = scene.dataset, scene.resting, scene.axes
        lifted = np.empty(0, np.intp) if scene.lifted is None else scene.lifted
        moved = resting.rows_of(lifted)

        def paint_resting() -> tuple[Mark, int, int]:
            points = axes.positions(resting)
            undrawn = int(np.count_nonzero(np.isnan(points[:, 0] + points[:, 1])))
            (left, right, bottom, top), (x, y) = frame.window, points.T
            unseen = int(np.count_nonzero((x < left) | (x > right) | (y < bottom) | (y > top)))
            if len(moved):
                points = points.copy(order="F")
                points[moved] = np.nan
            return Cached(marks_at(points, resting, slice(None), frame)), undrawn, unseen

        key = (resting, moved.tobytes(), frame, axes)
        painted = self._resting.get(
            key, paint_resting, work=8 * len(resting), subject=(scene.table_number, axes.subject)
        )
        if painted and painted[1]:
            logs = scene.setup.features.log if scene.projected else any(axis.log for axis in axes.shown)
            cause = "a missing value or no log" if logs else "a missing value"
            notes.add(f"Not drawn: {count(painted[1], 'row')} with {cause} on these axes")
        if painted and painted[2]:
            notes.add(f"{count(painted[2], 'point')} out of view")
        if len(dataset) > CROWD:
            notes.add("Many points: drawn as dots, mixed where they overlap, held-out ones too")
        selected = dataset.rows_of(scene.selection)
        if len(selected):
            notes.add(f"{count(len(selected), 'point')} selected")
        selected = selected[:: len(selected) // MOST_RINGS + 1]
        glow = Marker(
            "circle", 2.4 * point_size(len(dataset)), "#55" + frame.theme.accent[1:], frame.theme.accent
        )
        halo = Dots(axes.positions(dataset, selected), glow)
        return {
            "points": [painted[0]] if painted else [],
            "lifted": point_marks(dataset, dataset.rows_of(lifted), axes, frame) if len(lifted) else [],
            "selection": [halo] if len(selected) else [],
        }
