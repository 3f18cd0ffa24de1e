"""Frames a second in a drag, in turn with the ticks of an idle 60 Hz timer."""

from itertools import groupby
from statistics import median

import numpy as np

from tests.benchmarks.figures import finish, options, spread, words
from tests.benchmarks.rig import project_for, running

SECONDS = 2


def main(scene, size):
    shares, gaps, refits = [], [], []
    with running(project_for(scene, size)) as rig:
        for _ in range(3):
            # Qt's timers take whole milliseconds, so a count at 17 ms is scaled to 60 Hz.
            idle = len(rig.ticks(17, SECONDS)) * 60 * 0.017
            frames = rig.drag_for(SECONDS)
            shares.append(min(100, 100 * len(frames) / idle))
            gaps += np.diff([when for when, _ in frames]).tolist()
            refits.append(len(list(groupby(fitted for _, fitted in frames))) / SECONDS)
            rig.settle()
    gaps = spread(gaps)
    detail = f"{words(gaps)} between frames; {median(refits):.0f} refits a second"
    finish(median(shares), detail, gaps=gaps, refits=median(refits))


main(**options())
