"""Frames a second while a network plays with its diagram showing, in turn with an idle 60 Hz timer."""

from statistics import median

import numpy as np

from tests.benchmarks.figures import finish, options, spread, words
from tests.benchmarks.rig import running
from workbench.core.data.generators import Generator
from workbench.core.models.network.model import Network
from workbench.core.models.setup import Setup
from workbench.core.project.project import Project

SECONDS = 2


def main(units):
    generator, shares, gaps = Generator(shape="spirals", size=200), [], []
    with running(
        Project(generator.draw(), (Setup(model=Network(hidden=units)),), generator=generator)
    ) as rig:
        diagram, frames, maps = rig.details.view(), [], [None]
        assert diagram.title == "Network"

        def count():
            """Only a frame in which both the diagram's maps and the boundary have moved."""
            now = diagram.painted.get("maps"), rig.plot.painted.get("boundary")
            if maps[0] is None or (now[0] != maps[0][0] and now[1] != maps[0][1]):
                maps[0] = now
                frames.append(rig.frames[-1][0])

        rig.workspace.drawn.connect(count)
        for _ in range(3):
            # Qt's timers take whole milliseconds, so a count at 17 ms is scaled to 60 Hz.
            idle = len(rig.ticks(17, SECONDS)) * 60 * 0.017
            frames.clear()
            rig.workspace.playback.replay()
            rig.wait(SECONDS)
            shares.append(min(100, 100 * len(frames) / idle))
            gaps += np.diff(frames).tolist()
            rig.workspace.playback.to_end()
            rig.settle()
    gaps = spread(gaps)
    finish(median(shares), f"{words(gaps)} between frames", gaps=gaps)


main(**options())
