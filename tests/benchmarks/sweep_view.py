"""The Sweep in the real window: how soon it follows an edit, and what it costs a drag."""

from statistics import median
from time import perf_counter

import numpy as np

from tests.benchmarks.figures import finish, options, spread, words
from tests.benchmarks.rig import project_for, running
from workbench.ui.views.validation.sweep import SweepPlot

SECONDS = 2


def first_curve(rig):
    document, times = rig.workspace.document, []
    document.look(tab="sweep")
    rig.settle()
    plot = rig.findChild(SweepPlot)

    def is_painted():
        drawn = plot.drawn_sweep
        is_fresh = drawn and np.array_equal(drawn.folds.rows.values, document.dataset.values)
        return is_fresh and plot.painted.get("sweep") == plot.layers.get("sweep")

    for turn in range(23):
        before, began = document.dataset, perf_counter()
        rig.take_hold()
        rig.drag_to(turn)
        rig.let_go()
        rig.until(lambda before=before: document.dataset is not before and is_painted())
        times.append(perf_counter() - began)
        rig.settle()
    times = spread(times[3:])
    finish(times["median"] * 60 / 1000, words(times), times=times)


def drag(rig):
    frames = {"loss": [], "sweep": []}
    for _ in range(5):
        for tab, counts in frames.items():
            rig.workspace.document.look(tab=tab)
            rig.settle()
            counts.append(len(rig.drag_for(SECONDS)) / SECONDS)
    usual, swept = map(median, frames.values())
    finish(100 * swept / usual, f"{swept:.0f} against {usual:.0f} frames a second")


def main(measure, scene, size):
    with running(project_for(scene, size)) as rig:
        {"first": first_curve, "drag": drag}[measure](rig)


main(**options())
