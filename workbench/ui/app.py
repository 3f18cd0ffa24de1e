"""Starts the application and opens a window."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication
from threadpoolctl import threadpool_limits

from workbench.core.editing import empty_dataset, opening_project
from workbench.core.project import Project
from workbench.core.view import View
from workbench.files.shipped import resource
from workbench.ui.appearance import appearance
from workbench.ui.window import TITLE, MainWindow


def prepare() -> QApplication:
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


def open_window(source: str | Project | None = None) -> MainWindow:
    if source is None:
        window = MainWindow(opening_project(), View(step=0))
        window.bench.playback.play()
    elif isinstance(source, Project):
        window = MainWindow(source)
    else:
        window = MainWindow(Project(empty_dataset(), opening_project().setups))
        window.opener.open(source, preview=False)
    window.bench.changed.connect(collect_garbage)
    room = window.screen().availableGeometry()
    if room.width() <= window.width() + 40 or room.height() <= window.height() + 40:
        window.resize(room.size())
        window.showMaximized()
    else:
        window.show()
    return window


def run(source: str | Project | None = None) -> int:
    app = prepare()
    with responsive():
        window = open_window(source)
        app.exec()
        window.deleteLater()
    return 0
