"""One fold of the cross-validation: the rows that are left out, and the boundary that the others give."""

from functools import partial
from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Ints
from workbench.core.geometry.regions import Regions
from workbench.live.derived import Derived
from workbench.live.scene import Scene
from workbench.live.workspace import Workspace
from workbench.ui.canvas.canvas import Layers
from workbench.ui.canvas.frame import Frame
from workbench.ui.canvas.marks import Dots, Lines
from workbench.ui.style.markers import Marker
from workbench.ui.views.base.point_marks import MOST_RINGS, point_size
from workbench.ui.views.data.overlays import model_marks
from workbench.ui.views.data.overlays.base import Notes, Overlay


class _Shown(NamedTuple):
    ids: Ints
    boundary: Lines
    note: str


def _shown(scene: Scene, frame: Frame) -> _Shown:
    # Late, so that the start does not wait for them.
    from workbench.core.validation.folds import fit_fold
    from workbench.core.validation.studies import folds_of
    from workbench.core.validation.tally import Tally

    folds = folds_of(scene.project, scene.setup)
    rows, unseen = folds.split(fold := scene.view.fold % folds.count)
    classifier = fit_fold(rows, scene.setup, fold).classifier
    left_out = "boxed" if len(unseen) <= MOST_RINGS else "left-out"
    wrong = f"{Tally.of(classifier, unseen).errors:,} of the {len(unseen):,} {left_out} points wrong"
    if scene.projection == "score":  # That fit has a score of its own.
        return _Shown(
            unseen.ids, Lines([], frame.theme.text), f"The fit without fold {fold + 1:,} gets {wrong}"
        )
    grid = model_marks.boundary_grid(frame, scene.axes, classifier, classifier.work_per_row)
    regions = Regions(grid, classifier.predict(scene.axes.rows(grid.points, scene.dataset)))
    boundary = Lines([line for own in regions.boundaries for line in own], frame.theme.text, 2, dashed=True)
    return _Shown(unseen.ids, boundary, f"Dashed: the fit without fold {fold + 1:,}, with {wrong}")


class Fold(Overlay):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._shown: Derived[_Shown] = workspace.derived("background", explained=True)

    def draw(self, scene: Scene, frame: Frame, notes: Notes) -> Layers:
        if (
            scene.veil
            or not scene.has_open("folds")
            or scene.axes.is_doubled
            or scene.setup.id != scene.view.setup
        ):
            self._shown.forget()
            return {}
        shown = self._shown.get(
            (scene.dataset, scene.setup, scene.project.validation, scene.view.fold, frame),
            partial(_shown, scene, frame),
            work=np.inf,
            subject=(
                scene.table_number,
                scene.setup.id,
                "score" if scene.projection == "score" else scene.axes,
            ),
            patience=0.2,
            rest=scene.rest,
        )
        if shown is None or self._shown.is_overdue:
            return {}
        notes.add(shown.note)
        points = scene.axes.positions(scene.dataset, scene.dataset.rows_of(shown.ids))
        square = Marker(
            "square", 2.1 * point_size(len(scene.dataset)), None, frame.theme.setups[scene.setup.id], 1.4
        )
        return {"fold": [shown.boundary, Dots(points if len(points) <= MOST_RINGS else points[:0], square)]}
