"""Peak memory after many edits, each a gesture of its own that stays in the undo history."""

from time import perf_counter

from PySide6.QtCore import QEvent

from tests.benchmarks.figures import finish, options, peak_megabytes, spread, words
from tests.benchmarks.rig import project_for, running


def main(size, edits):
    times = []
    with running(project_for("newton", size)) as rig:
        for turn in range(edits):
            began = perf_counter()
            if turn % 2:
                rig.take_hold()
            else:  # Far from the others, so that the press adds a point.
                rig.mouse(QEvent.Type.MouseButtonPress, rig.plot.position_of(rig.plot.frame.points((12, 12))))
            rig.drag_to(turn)
            rig.let_go()
            times.append(perf_counter() - began)
            rig.settle() if turn % 50 == 0 else rig.wait(0.01)
        rig.settle()
        assert len(rig.workspace.document.history.done) == edits
        finish(
            peak_megabytes(rig.workspace.jobs.helper),
            f"{words(spread(times))} for a whole gesture's events",
            gestures=spread(times),
        )


main(**options())
