"""The gaps between frames at 60 Hz while a long SGD run computes, in turn with the same after Stop."""

from dataclasses import replace
from time import perf_counter

import numpy as np
from PySide6.QtCore import QEvent, QPointF

from tests.benchmarks.figures import finish, spread, words
from tests.benchmarks.rig import project_for, running


def gaps(rig):
    """A brush follows the pointer, which asks for a frame and leaves the run alone."""
    rig.frames.clear()
    rig.ticks(
        17, 3, lambda: rig.mouse(QEvent.Type.MouseMove, QPointF(300 + 100 * np.sin(3 * perf_counter()), 300))
    )
    return np.diff([when for when, _ in rig.frames]).tolist()


def main():
    busy, idle = [], []
    with running(project_for("sgd", 2_000), settle=False) as rig:
        document = rig.workspace.document
        rig.editor.choose_tool("spray")
        for seed in range(1, 4):
            document.edit_setup(
                "Seed", {"model.optimizer": replace(document.setup.model.optimizer, seed=seed)}
            )
            busy += gaps(rig)
            assert rig.workspace.scene().fit.outcome == "running"
            rig.workspace.fitter.stop()
            rig.settle()
            idle += gaps(rig)
    busy, idle = spread(busy), spread(idle)
    finish(busy["p99"] / idle["p99"], f"{words(busy)} against {words(idle)}", ours=busy, baseline=idle)


main()
