"""Whole runs a second that reach the screen in a drag, for the entrant of a race that gets fewest."""

from collections import defaultdict
from statistics import median

from tests.benchmarks.figures import finish, options
from tests.benchmarks.rig import project_for, running

SECONDS = 2


def main(size):
    with running(project_for("race", size)) as rig:
        workspace, drawn, fewest, most = rig.workspace, defaultdict(set), [], []

        def note():
            for setup_id, fit in workspace.fitter.results.items():
                if fit.outcome != "running":
                    drawn[setup_id].add(fit.dataset.values[0].tobytes())  # The point that is dragged.

        workspace.drawn.connect(note)
        for _ in range(5):
            drawn.clear()
            rig.drag_for(SECONDS)
            # The first result of each is from before the drag.
            rates = [max(len(drawn[setup_id]) - 1, 0) / SECONDS for setup_id in workspace.fitter.results]
            fewest.append(min(rates))
            most.append(max(rates))
            rig.settle()
    finish(median(fewest), f"{median(most):.0f} for the quickest of the four", quickest=median(most))


main(**options())
