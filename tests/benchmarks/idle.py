"""The processor time that a window uses while nothing happens."""

from time import process_time

from PySide6.QtCore import QEventLoop, QTimer

from tests.benchmarks.figures import finish
from tests.benchmarks.rig import project_for, running

SECONDS = 5

with running(project_for("descent", 2_000)) as rig:
    rig.drag_for(0.5)
    rig.wait(3)  # For the autosave.
    loop, began = QEventLoop(), process_time()
    QTimer.singleShot(1000 * SECONDS, loop.quit)
    loop.exec()
    used = process_time() - began
    finish(100 * used / SECONDS, f"{1e3 * used:.1f} ms in {SECONDS} s")
