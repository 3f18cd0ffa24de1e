"""Settings of the whole process."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication
from threadpoolctl import threadpool_limits

from workbench.files.shipped import resource
from workbench.ui.appearance import appearance

TITLE = "Classifier Workbench"


def prepare() -> QApplication:
    os.environ.setdefault("QT_NO_GUI_THREADPOOL", "1")  # Its helpers only get in the fit's way.
    app = QApplication.instance() or QApplication([TITLE])
    assert isinstance(app, QApplication)
    app.setWindowIcon(QIcon(str(resource("icons/app.svg"))))
    appearance()
    return app


@contextmanager
def responsive() -> Iterator[None]:
    """Settings of the whole process that keep frames coming while a thread computes."""
    interval, collecting = sys.getswitchinterval(), gc.isenabled()
    sys.setswitchinterval(0.001)
    gc.disable()  # It would crash if it freed a widget on a worker's thread.
    try:
        with threadpool_limits(1):
            yield
    finally:
        sys.setswitchinterval(interval)
        if collecting:
            gc.enable()


def collect_garbage() -> None:
    """On the GUI thread, by the collector's own thresholds."""
    counts, limits = gc.get_count(), gc.get_threshold()
    if counts[0] > limits[0]:
        gc.collect(2 if counts[2] > 10 * max(limits[2], 10) else 1 if counts[1] > limits[1] else 0)
