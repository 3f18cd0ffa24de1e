"""A window in a process that it does not own, such as a notebook's kernel, whose event loop serves it."""

import atexit
from contextlib import ExitStack
from threading import Event

from PySide6.QtCore import QCoreApplication, QEvent, QTimer

from workbench.live.state.scene import Scene
from workbench.ui.app import WindowContent, open_window, windows
from workbench.ui.application.process import collect_garbage, prepare, responsive
from workbench.ui.application.waiting import on_interrupt, wait_while
from workbench.ui.window.main_window import MainWindow

_TIDY_EVERY = 250  # Milliseconds.


class _Stay:
    """Keeps the process tuned until the last window has gone, be that one that another has opened."""

    def __init__(self) -> None:
        self._tuning: ExitStack | None = None

    def begin(self) -> None:
        if self._tuning is None:
            self._tuning = tuning = ExitStack()
            tuning.enter_context(responsive(owns_process=False))
            timer = QTimer(prepare(), interval=_TIDY_EVERY)
            timer.timeout.connect(self.tidy)
            timer.start()
            tuning.callback(timer.deleteLater)
            tuning.callback(timer.stop)
            atexit.register(_end_work)
            tuning.callback(atexit.unregister, _end_work)

    def tidy(self) -> None:
        if windows:
            collect_garbage()  # The host makes garbage too, while the windows rest.
        elif self._tuning:
            tuning, self._tuning = self._tuning, None
            QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            tuning.close()


def _end_work() -> None:
    """Ends the windows' threads, or Qt would abort as Python exits. Autosaved work stays, to be restored."""
    for window in windows:
        window.clock.stop()
        window.workspace.close()


_stay = _Stay()


class GuestWindow:
    def __init__(self, content: WindowContent) -> None:
        _stay.begin()
        try:
            window = open_window(content)
        finally:
            _stay.tidy()
        self._window: MainWindow | None = window
        self._last = window.workspace.scene()
        self.first_table = self._last.table_number
        window.closed.connect(lambda: self._let_go())  # Unlike a method, a lambda keeps this object alive.

    @property
    def is_open(self) -> bool:
        return self._window is not None

    @property
    def scene(self) -> Scene:
        return self._window.workspace.scene() if self._window else self._last

    def wait(self) -> None:
        interrupted = Event()
        with on_interrupt(interrupted.set):
            wait_while(lambda: self.is_open and not interrupted.is_set())
        _stay.tidy()

    def close(self) -> None:
        if self._window:
            self._window.close_without_asking()
        _stay.tidy()

    def _let_go(self) -> None:
        self._last, self._window = self.scene, None
