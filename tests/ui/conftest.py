import gc
from itertools import count

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QThread
from shiboken6 import isValid

from tests.ui.user import User
from workbench.core.project.editing import opening_project
from workbench.ui import app
from workbench.ui.application.appearance import appearance
from workbench.ui.application.process import prepare, responsive
from workbench.ui.window.main_window import MainWindow

_STARTS = count(1)


@pytest.fixture
def start(qtbot):
    """Opens real windows, and fails the test if one leaves a thread running."""
    prepare()
    if next(_STARTS) % 8 == 0:
        gc.collect()  # Else `responsive` would freeze the earlier tests' windows, at 20 MB each.
    windows = []

    def opened(project=None, view=None):
        window = (
            project if isinstance(project, MainWindow) else MainWindow(project or opening_project(), view)
        )
        windows.append(window)
        window.resize(1366, 768)
        window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        return User(window).settle()

    with responsive():
        yield opened
        for window in {*windows, *app.windows}:
            if isValid(window):
                window.close_without_asking()
                assert not any(thread.isRunning() for thread in window.findChildren(QThread))
                window.deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        appearance().choose("system")
        gc.collect()


@pytest.fixture
def user(start):
    return start()
