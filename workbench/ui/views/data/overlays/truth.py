"""What the generator knows: the best possible boundary, and the true probability."""

from typing import ClassVar

import numpy as np

from workbench.core.data.distributions import Distribution
from workbench.core.geometry.regions import boundary_lines
from workbench.core.models.classifier import leads
from workbench.live.state.scene import Scene
from workbench.live.work.derived import Derived
from workbench.ui.canvas.canvas import Layers
from workbench.ui.canvas.frame import Frame
from workbench.ui.canvas.marks import Lines, Mark
from workbench.ui.views.base.section_marks import truth_curves
from workbench.ui.views.base.strata import Stratum
from workbench.ui.views.data.overlays import model_marks
from workbench.ui.views.data.overlays.base import SLICES, Overlay


class TrueBoundary(Overlay):
    layer, subject = "truth", "the truth"
    projections = SLICES
    turn = 22
    strata: ClassVar = {"truth": Stratum(50, fades_with=None, avoided=True)}

    def prepare(self) -> None:
        self._marks: Derived[list[Mark]] = self.workspace.derived()

    def draw(self, scene: Scene, frame: Frame, notes: list[str]) -> Layers:
        if not scene.shows("truth") or scene.axes.is_doubled:
            return {}
        generator, axes = scene.project.generator, scene.axes
        if generator is None:
            notes.append("The truth is known only for points drawn from the Data menu")
            return {}
        what = "true probability" if axes.is_line else "Bayes-optimal boundary"
        where = ", on this slice" if len(axes.shown) < len(scene.dataset.columns) else ""
        notes.append(f"Dashed: the generator’s {what}{where}")
        key = (generator.shape, generator.noise, generator.classes, frame, scene.shows("probability"))
        marks = self._marks.get(
            key,
            lambda: _marks(generator.distribution, scene, frame),
            work=np.inf,
            subject=(scene.table_number, axes),
        )
        return {"truth": marks or []}


def _marks(truth: Distribution, scene: Scene, frame: Frame) -> list[Mark]:
    grid = model_marks.grid_for(frame, scene.axes, 1)
    multilabel = scene.dataset.labels.multilabel
    ink = frame.theme.text
    logs = truth.log_posterior(scene.axes.rows(grid.points, scene.dataset))
    if scene.axes.is_line:
        return truth_curves(grid.xs, logs[:, : grid.across], multilabel, frame)
    outlines = boundary_lines(grid, logs - np.log(0.5) if multilabel else leads(logs), multilabel=multilabel)
    marks: list[Mark] = [Lines([line for lines in outlines for line in lines], ink, 2.0, dashed=True)]
    if len(logs) == 2 and scene.shows("probability"):
        contours = grid.contours(logs[1] - logs[0], -np.log(9), np.log(9))
        for level, lines in zip((0.1, 0.9), contours, strict=True):
            marks += model_marks.labelled_lines(
                lines, f"true {level}", frame.theme.muted, frame, along=0.8 + level / 12
            )
    return marks
