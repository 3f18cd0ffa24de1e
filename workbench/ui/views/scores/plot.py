"""How well the classifier does, on the training rows beside the held-out ones."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt

from workbench.core.arrays import Floats
from workbench.core.wording import number
from workbench.live.state.scene import Scene
from workbench.live.work.derived import Derived
from workbench.live.workspace import Workspace
from workbench.ui.canvas.canvas import Pointer
from workbench.ui.controls.widgets import label, set_shown
from workbench.ui.views.base.dragging import Drag, Dragging, as_one_edit
from workbench.ui.views.base.plot import NotApplicable, Plot
from workbench.ui.views.scores import charts
from workbench.ui.views.scores.charts import Chart

CHARTS = {"confusion": "Confusion matrix", "roc": "ROC curve", "calibration": "Calibration"}


class ScoresPlot(Plot):
    title = "Scores"
    about = "The confusion matrix, the ROC curve and the calibration, for training and held-out points."

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._made: Derived[Chart | str] = workspace.derived()
        self._chart: Chart | None = None
        self.picker = self.picker_of("chart", "Chart", "Which scores to show.", 20)
        self._hint = label("drag the dot to set the threshold", "muted")
        self.controls = [self.picker, self._hint]
        self.keeps_controls = True
        Dragging(self, lambda press: as_one_edit(workspace.document, self._drag_threshold(press)))

    def is_all_words(self, scene: Scene) -> bool:
        return scene.view.chart == "confusion"

    def compose(self, scene: Scene) -> None:
        self.picker.offer(CHARTS, name := scene.view.chart)
        self._chart = None
        fit = self.fit_of(scene)
        make = partial(getattr(charts, name), fit, scene.classifier(fit), self.theme)
        work = 4 * len(fit.dataset) * fit.classifier.work_per_row
        chart = self._made.get(
            (scene.moment(fit), self.theme), make, work=work, subject=(scene.subject(fit), name)
        )
        if not isinstance(chart, Chart):
            raise NotApplicable(chart or self._made.why_none())
        self._chart = chart
        set_shown(self._hint, chart.stops is not None)
        self.set_cursor(Qt.CursorShape.ArrowCursor if chart.stops is None else Qt.CursorShape.OpenHandCursor)
        if chart.scales:
            self.set_axes((-0.03, 1.03, -0.05, 1.05), *chart.scales)
            self.draw({"grid": [self.grid_lines()], **chart.layers})
        else:
            self.set_axes((0, 1, 0, 1))
            self.draw(chart.layers)

    def _drag_threshold(self, pointer: Pointer) -> Drag:
        if self._chart is None or self._chart.stops is None or not len(self._chart.stops):
            return
        if self.workspace.document.setup.model.threshold is None:  # The chart can lag behind the model.
            return
        stops = self._chart.stops
        while True:
            nearest = np.hypot(*(self.frame.pixels(stops[:, :2]) - pointer.pixel).T).argmin()
            self.workspace.document.edit_setup(
                "Move the threshold", {"model.threshold": _roundest(stops[nearest, 2:])}
            )
            pointer = yield


def _roundest(between: Floats) -> float:
    """Return the number with the fewest digits that lies inside an interval."""
    low, high = between
    rounded = (float(number((low + high) / 2, digits).replace("−", "-")) for digits in range(1, 18))
    return next((value for value in rounded if low < value < high), float((low + high) / 2))
