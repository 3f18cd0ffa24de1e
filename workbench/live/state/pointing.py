"""What the pointer is over in one view, for the others to show. It is never saved or exported."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from workbench.core.arrays import Floats
from workbench.core.data.filling import filled
from workbench.core.models.fitting import Fit
from workbench.live.state.scene import Scene


class Pointing(QObject):
    moved = Signal()
    lit = Signal()  # Another draw is pointed at.

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.unit: int | None = None  # A hidden unit of the chosen model.
        self.draw: int | None = None  # One of the draws from the chosen model's posterior.
        self._row: Floats | None = None

    def at_draw(self, draw: int | None) -> None:
        if draw != self.draw:
            self.draw = draw
            self.lit.emit()

    def at_unit(self, unit: int | None) -> None:
        if unit != self.unit:
            self.unit = unit
            self.moved.emit()

    def at_row(self, row: Floats | None) -> None:
        if row is None or self._row is None:
            is_same = row is self._row
        else:
            is_same = np.array_equal(row, self._row, equal_nan=True)
        if not is_same:
            self._row = row
            self.moved.emit()

    def probed(self, scene: Scene, fit: Fit) -> Floats | None:
        """The row (1, columns) under the probe, or else where it is pinned."""
        if self._row is not None and self._row.shape[1] == len(fit.dataset.columns):
            return self._row
        if scene.view.probe is None or scene.projection != "columns" or scene.axes.is_doubled:
            return None
        return filled(scene.axes.rows(np.array([scene.view.probe]), fit.dataset), fit.training.fills)
