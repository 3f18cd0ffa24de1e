"""Frames a second while the mouse turns a 3D view, in turn with the ticks of an idle 60 Hz timer."""

from statistics import median
from time import perf_counter, process_time

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF

from tests.benchmarks.figures import finish, options
from tests.benchmarks.rig import project_for, running

SECONDS = 2


class Paints(QObject):
    def __init__(self, plot):
        super().__init__(plot)
        self.count, self._layers = 0, None
        plot.viewport().installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint and self.parent().layers is not self._layers:
            self.count, self._layers = self.count + 1, self.parent().layers
        return False


def main(tab, scene, size):
    shares, costs = [], []
    with running(project_for(scene, size)) as rig:
        rig.workspace.document.look(tab=tab)
        rig.settle()
        plot = rig.details.view()
        paints, middle = Paints(plot), QPointF(plot.rect().center())

        def turn():
            angle = 2 * perf_counter()
            rig.mouse(QEvent.Type.MouseMove, middle + QPointF(200 * np.cos(angle), 30 * np.sin(angle)), plot)

        for _ in range(3):
            idle = len(rig.ticks(17, SECONDS)) * 60 * 0.017
            rig.mouse(QEvent.Type.MouseButtonPress, middle, plot)
            paints.count, began = 0, process_time()
            rig.ticks(8, SECONDS, turn)
            shares.append(min(100, 100 * paints.count / idle))
            costs.append((process_time() - began) / paints.count)
            rig.mouse(QEvent.Type.MouseButtonRelease, middle, plot)
            rig.settle()
    finish(median(shares), f"{1e3 * median(costs):.1f} ms of processor time a frame")


main(**options())
