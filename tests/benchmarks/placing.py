"""From a real click until the screen shows the point and its boundary, in turn with a notebook.

The window is another process, which is told nothing and reports no times.
"""

import json
import os
import subprocess
import sys
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

import numpy as np
from PySide6.QtWidgets import QApplication

from tests.benchmarks.figures import finish, options, spread, words
from tests.benchmarks.rig import project_for, running
from tests.benchmarks.screen import Screen

CLICKS, WARM_UP = 33, 3
WATCH_FOR = 0.25  # Seconds.
CLEAR = 16  # Pixels from a click to the nearest point, so that it takes hold of none.
WINDOW = "import sys; from tests.benchmarks.placing import serve; serve(sys.argv[1], int(sys.argv[2]))"


def serve(scene, size):
    """Says where there is room for points, and where the boundary is, on the screen."""
    with running(project_for(scene, size)) as rig:
        frame, random, clicks = rig.plot.frame, np.random.default_rng(0), []

        def on_screen(point):
            return rig.plot.viewport().mapToGlobal(rig.plot.position_of(point)).toPoint().toTuple()

        taken = frame.pixels(rig.workspace.document.dataset.values)
        while len(clicks) < CLICKS:
            pixel = random.uniform(40, (frame.width - 40, frame.height - 40))
            if np.hypot(*(taken - pixel).T).min() > CLEAR:
                taken = np.vstack([taken, pixel])
                clicks.append((on_screen(point := frame.points(pixel)), point.tolist()))
        boundary = max(rig.plot.layers["boundary"][-1].lines, key=len)
        middle = (
            np.linspace(boundary[0], boundary[1], 3)[1]
            if len(boundary) == 2
            else boundary[len(boundary) // 2]
        )
        print(json.dumps({"clicks": clicks, "boundary": on_screen(middle)}), flush=True)
        QApplication.exec()


def click(screen, place, boundary, way):
    """Seconds until both places look as they will stay. None if either has not changed."""

    def look():
        return [
            screen.pixels(x - half, y - half, 2 * half, 2 * half)
            for (x, y), half in ((place, 3), (boundary, 30))
        ]

    screen.point_at(*place)
    sleep(0.1)
    before, seen, began = look(), [], perf_counter()
    screen.button(True)
    if way == "tap":
        screen.button(False)
    while perf_counter() < began + WATCH_FOR:
        sleep(0.001)
        seen.append((look(), perf_counter() - began))
    if way == "press":
        screen.button(False)
    sleep(0.15)
    final = seen[-1][0]
    if any(old == new for old, new in zip(before, final, strict=True)):
        return None
    return next(when for pixels, when in seen if pixels == final)


def main(scene, size, way):
    from tests.benchmarks.notebook import Notebook  # The window's process must not load it.

    notebook, dataset, ours, theirs = Notebook(scene, size), project_for(scene, size).dataset, [], []
    values, codes = dataset.values, dataset.labels.codes
    command = [sys.executable, "-c", WINDOW, scene, str(size)]
    with (
        TemporaryDirectory() as home,  # Else later rows would be offered its unsaved work.
        subprocess.Popen(
            command, stdout=subprocess.PIPE, env=os.environ | {"WORKBENCH_HOME": home}
        ) as window,
    ):
        try:
            places, screen = json.loads(window.stdout.readline()), Screen()
            for place, point in places["clicks"]:
                ours.append(click(screen, place, places["boundary"], way))
                values, codes = np.vstack([values, point]), np.append(codes, 0)
                theirs.append(notebook.seconds_for(values, codes))
        finally:
            window.kill()
    ours = [seconds for seconds in ours[WARM_UP:] if seconds]
    assert len(ours) > CLICKS / 2, "Most clicks changed nothing on the screen."
    ours, theirs = spread(ours), spread(theirs[WARM_UP:])
    finish(
        theirs["median"] / ours["median"],
        f"{words(ours)} against {words(theirs)}",
        ours=ours,
        baseline=theirs,
    )


if __name__ == "__main__":
    main(**options())
