"""Frames a second while the mouse turns a 3D view, in turn with the ticks of an idle 60 Hz timer."""

from statistics import median
from time import perf_counter, process_time

import numpy as np
from PySide6.QtCore import QEvent, QPointF

from tests.benchmarks.figures import finish, options
from tests.benchmarks.rig import project_for, running

SECONDS = 2


def main(tab, scene, size):
    shares, costs = [], []
    with running(project_for(scene, size)) as rig:
        rig.workspace.document.look(tab=tab)
        rig.settle()
        plot, painted = rig.details.view(), []
        middle = QPointF(plot.rect().center())

        def note():
            if not painted or painted[-1] is not plot.painted:
                painted.append(plot.painted)
                del painted[:-1]
                frames.append(perf_counter())

        def turn():
            angle = 2 * perf_counter()
            rig.mouse(QEvent.Type.MouseMove, middle + QPointF(200 * np.cos(angle), 30 * np.sin(angle)), plot)

        frames = []
        rig.workspace.drawn.connect(note)
        for _ in range(3):
            idle = len(rig.ticks(17, SECONDS)) * 60 * 0.017
            rig.mouse(QEvent.Type.MouseButtonPress, middle, plot)
            frames.clear()
            began = process_time()
            rig.ticks(8, SECONDS, turn)
            shares.append(min(100, 100 * len(frames) / idle))
            costs.append((process_time() - began) / len(frames))
            rig.mouse(QEvent.Type.MouseButtonRelease, middle, plot)
            rig.settle()
    finish(median(shares), f"{1e3 * median(costs):.1f} ms of processor time a frame")


main(**options())
