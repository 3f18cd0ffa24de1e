"""How well the classifier does, on the training rows beside the held-out ones."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent

from workbench.core.arrays import Floats, Ints
from workbench.core.models.classifier import Classifier
from workbench.core.models.fitting import Fit
from workbench.core.models.predictor import PredictsClasses
from workbench.core.project.view import ScoreChart
from workbench.core.wording import count, number
from workbench.files.number_tables import NumberTable
from workbench.live.state.scene import Scene
from workbench.live.work.derived import Derived
from workbench.live.workspace import Workspace
from workbench.ui.canvas.canvas import Pointer
from workbench.ui.canvas.matrix import Matrix
from workbench.ui.canvas.sheet import Sheet, scrolled
from workbench.ui.controls.whole_words import ControlHint
from workbench.ui.controls.widgets import set_shown
from workbench.ui.style.theme import Theme
from workbench.ui.views.base.copying import Tabulation
from workbench.ui.views.base.describing import mistakes_made
from workbench.ui.views.base.dragging import Drag, Dragging, as_one_edit
from workbench.ui.views.base.plot import NotApplicable, Plot
from workbench.ui.views.scores import calibration, confusion, description, threshold_curves
from workbench.ui.views.scores.charts import Chart, Stops
from workbench.ui.views.scores.confusion import Cell, Confusions
from workbench.ui.views.scores.threshold_curves import PRECISION_RECALL, ROC

Cursor = Qt.CursorShape


class ChartKind(NamedTuple):
    title: str
    make: Callable[[Fit, Classifier, Theme], Chart | Confusions | str]  # Or a line on why there is none.
    tables: Callable[[Fit, Classifier], list[NumberTable]]
    sentences: Callable[[Fit, Classifier], Iterator[str]]


def _confusions(fit: Fit, classifier: Classifier, theme: Theme) -> Confusions:
    return Confusions.of(fit, classifier)


CHARTS: dict[ScoreChart, ChartKind] = {
    "confusion": ChartKind("Confusion matrix", _confusions, confusion.matrix_tables, description.of_matrices),
    "rates": ChartKind("Rates by class", _confusions, confusion.rate_tables, description.of_rates),
    "roc": ChartKind(
        "ROC curve", partial(threshold_curves.chart, ROC), threshold_curves.tables, threshold_curves.sentences
    ),
    "precision-recall": ChartKind(
        "Precision-recall curve",
        partial(threshold_curves.chart, PRECISION_RECALL),
        threshold_curves.tables,
        threshold_curves.sentences,
    ),
    "curves": ChartKind(
        "Both curves", threshold_curves.both, threshold_curves.tables, threshold_curves.sentences
    ),
    "calibration": ChartKind(
        "Calibration", calibration.chart, calibration.tables, description.of_calibration
    ),
}
_TITLES = {name: kind.title for name, kind in CHARTS.items()}


class ScoresPlot(Plot):
    title = "Scores"
    about = (
        "The confusion matrix with sensitivity, specificity, precision and F1, the ROC and precision-recall "
        "curves, and the calibration, for training and held-out points."
    )
    needs = PredictsClasses

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._made: Derived[Chart | Confusions | str] = workspace.derived()
        self._stops: tuple[Stops, ...] = ()
        self._clickable: Confusions | None = None  # While their matrices are on show.
        self._pointed: Cell | None = None
        self._chosen: tuple[Confusions, Ints, set[Cell]] | None = None
        self._first_line = 0.0
        self.picker = self.picker_of("chart", "Chart", "Which scores to show.", 24)
        self._hint = ControlHint()
        self.controls = [self.picker, self._hint]
        self.keeps_controls = True
        Dragging(self, self._press)
        self.moved.connect(lambda pointer: self._point_at(self._cell_at(pointer)))
        self.left.connect(lambda: self._point_at(None))

    def is_all_words(self, scene: Scene) -> bool:
        return scene.view.chart in ("confusion", "rates")

    def _scored_fit(self, scene: Scene) -> Fit:
        if not (fit := self.fit_of(scene)).training.usable.any():  # A prior needs none.
            raise NotApplicable("There are no points to score yet.")
        return fit

    def tabulate(self, scene: Scene) -> Tabulation:
        fit = self._scored_fit(scene)
        return partial(CHARTS[scene.view.chart].tables, fit, scene.classifier(fit))

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._first_line = max(0, self._first_line - event.angleDelta().y() / 60)
        self.workspace.changed.emit()

    def sentences(self, scene: Scene) -> Iterator[str]:
        fit, chart = self._scored_fit(scene), CHARTS[scene.view.chart]
        yield f"{chart.title}."
        yield mistakes_made(scene, fit, self.workspace)
        yield from chart.sentences(fit, scene.classifier(fit))

    def compose(self, scene: Scene) -> None:
        self.picker.offer(_TITLES, name := scene.view.chart)
        self._stops, self._clickable = (), None
        try:
            self._draw_chart(scene, name)
        finally:
            self._show_what_can_be_done()

    def _draw_chart(self, scene: Scene, name: ScoreChart) -> None:
        fit = self._scored_fit(scene)
        make = partial(CHARTS[name].make, fit, scene.classifier(fit), self.theme)
        work = 4 * len(fit.dataset) * fit.predictor.work_per_row
        made = self._made.get(
            (scene.moment(fit), self.theme), make, work=work, subject=(scene.subject(fit), name)
        )
        if made is None or isinstance(made, str):
            raise NotApplicable(made or self._made.why_none())
        if isinstance(made, Chart) and made.scales:
            self._stops = made.stops
            self.set_axes((-0.03, 1.03, -0.05, 1.05), *made.scales)
            self.draw_with_labels_on_top({"grid": [self.grid_lines()], **made.layers})
            return
        frame, letter = self.set_axes((0, 1, 0, 1)), self.look.font_size
        if isinstance(made, Chart):
            self._stops = made.stops
            self.draw(made.layers)
        elif name == "rates":
            lines, self._first_line = scrolled(
                confusion.rate_lines(made, self.theme), self._first_line, frame, letter
            )
            self.draw({"rates": [Sheet(lines)]})
        else:
            self._clickable = made if len(made.ids) else None
            chosen = self._chosen_cells(made, scene.selection)
            self.draw(confusion.matrix_layers(made, frame, letter, chosen, self._pointed))

    def _chosen_cells(self, found: Confusions, selection: Ints) -> set[Cell]:
        if self._chosen is None or self._chosen[0] is not found or self._chosen[1] is not selection:
            self._chosen = found, selection, found.cells_that_make(selection)
        return self._chosen[2]

    def _show_what_can_be_done(self) -> None:
        hint, cursor = "", Cursor.ArrowCursor
        if self._stops:
            hint, cursor = "drag to set the threshold", Cursor.OpenHandCursor
        elif self._clickable:
            hint, cursor = (
                "click a cell to select its rows",
                Cursor.PointingHandCursor if self._pointed else cursor,
            )
        if hint and hint != self._hint.text():
            self._hint.setText(hint)
        set_shown(self._hint, bool(hint) and not self.isHidden())  # A table may stand in its place.
        self.set_cursor(cursor)

    def _cell_at(self, pointer: Pointer) -> Cell | None:
        for group, matrix in enumerate(self._matrices if self._clickable else ()):
            if place := matrix.cell_at(pointer.pixel, self.type, self.frame):
                return Cell(group, *place)
        return None

    @property
    def _matrices(self) -> list[Matrix]:
        return [mark for mark in self.layers.get("confusion", ()) if isinstance(mark, Matrix)]

    def _point_at(self, cell: Cell | None) -> None:
        if cell != self._pointed:
            self._pointed = cell
            self._redraw()

    def _press(self, pointer: Pointer) -> Drag:
        if self._stops:
            yield from as_one_edit(self.workspace.document, self._drag_threshold(pointer))
        elif self._clickable and (cell := self._cell_at(pointer)):
            self._select(
                self._clickable, cell, adds=bool(pointer.modifiers & Qt.KeyboardModifier.ShiftModifier)
            )

    def _select(self, found: Confusions, cell: Cell, *, adds: bool) -> None:
        """Select a cell's rows. A click on a cell that is chosen lets them go."""
        document, ids = self.workspace.document, found.ids_in(cell)
        chosen = found.cells_that_make(document.selection)
        if cell in chosen and (adds or len(chosen) == 1):
            document.select(np.setdiff1d(document.selection, ids))
            self.workspace.say(f"Let go of {found.describe(cell)}.")
            return
        # The matrix can lag behind the table, which may have lost some of its rows.
        wanted = np.union1d(document.selection, ids) if adds else ids
        document.select(np.intersect1d(wanted, document.dataset.ids, assume_unique=True))
        total = (
            f" That makes {count(len(document.selection), 'row')}." if adds else " Shift-click adds a cell."
        )
        self.workspace.say(f"Selected {found.describe(cell)}.{total}")

    def _drag_threshold(self, pointer: Pointer) -> Drag:
        if self.workspace.document.setup.model.threshold is None:  # The chart can lag behind the model.
            return
        stops = self._stops[int(len(self._stops) * np.clip(pointer.pixel[0] / self.frame.width, 0, 0.99))]
        inset = stops.inset
        pixels = (
            inset.pixels(stops.points, self.type, self.frame) if inset else self.frame.pixels(stops.points)
        )
        while True:
            nearest = np.hypot(*(pixels - pointer.pixel).T).argmin()
            self.workspace.document.edit_setup(
                "Move the threshold", {"model.threshold": _roundest(stops.thresholds[nearest])}
            )
            pointer = yield


def _roundest(between: Floats) -> float:
    """Return the number with the fewest digits that lies inside an interval."""
    low, high = between
    rounded = (float(number((low + high) / 2, digits).replace("−", "-")) for digits in range(1, 18))
    return next((value for value in rounded if low < value < high), float((low + high) / 2))
