"""From launching the process to the first fitted frame, in turn with a bare PySide6 and pyqtgraph window."""

import compileall
import subprocess
import sys
from time import perf_counter

from tests.benchmarks.figures import finish, options, spread, words

BARE = """
import os
import pyqtgraph as pg
from PySide6.QtCore import QTimer
class Window(pg.PlotWidget):
    def paintEvent(self, event):
        super().paintEvent(event)
        QTimer.singleShot(0, lambda: (print(flush=True), os._exit(0)))
app = pg.mkQApp()
window = Window()
window.resize(1366, 768)
window.show()
app.exec()
"""

# The real command, which is asked each few milliseconds whether a boundary has been painted.
OURS = """
import os, sys, threading, time
def watch():
    while (windows := getattr(sys.modules.get("workbench.ui.app"), "windows", None)) is None:
        time.sleep(0.05)  # Each look takes the GIL from the imports, which the bare window is spared.
    while not (windows and windows[0].plot.painted.get("boundary")):
        time.sleep(0.005)
    if sys.argv[1] == "memory":
        time.sleep(10)
        from tests.benchmarks.figures import peak_megabytes
        print(peak_megabytes(windows[0].workspace.jobs.helper), end="")
    print(flush=True)
    os._exit(0)
threading.Thread(target=watch).start()
from workbench.cli import main
main([])
"""


def launch(code, measure):
    began = perf_counter()
    with subprocess.Popen([sys.executable, "-c", code, measure], stdout=subprocess.PIPE) as child:
        line, seconds = child.stdout.readline(), perf_counter() - began
        child.stdout.read()
    assert line and child.returncode == 0
    return seconds, line


def main(measure):
    compileall.compile_dir("workbench", quiet=1)  # As pip does for what it installs, the baseline included.
    if measure == "memory":
        finish(float(launch(OURS, measure)[1]), "through the opening playback")
        return
    times = [[launch(code, measure)[0] for code in (OURS, BARE)] for _ in range(12)]
    ours, bare = (spread(list(column)) for column in zip(*times[1:], strict=True))
    finish(ours["median"] / bare["median"], f"{words(ours)} against {words(bare)}", ours=ours, baseline=bare)


main(**options())
