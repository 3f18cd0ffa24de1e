"""A bounded group of QThreads, and how to leave behind one that will not end."""

import atexit
import ctypes
import sys
import threading
from collections.abc import Callable
from time import perf_counter
from typing import Generic, TypeVar

from PySide6.QtCore import QCoreApplication, QObject, QThread

from workbench.helper.job import STACK_BYTES

T = TypeVar("T")

_abandoned: list[QThread] = []  # Qt aborts the process if a running thread is destroyed.


class _Thread(QThread):
    def __init__(self, serve: Callable[[], bool], parent: QObject) -> None:
        super().__init__(parent)
        self._serve = serve
        self.setStackSize(STACK_BYTES)

    def run(self) -> None:
        while self._serve():
            pass


class ThreadGroup(Generic[T]):
    """Performs items in turn, on threads that start on demand. Those of one key never overlap."""

    def __init__(self, most: int, perform: Callable[[T], None], parent: QObject) -> None:
        self._most, self._perform, self._parent = most, perform, parent
        self._threads: list[QThread] = []
        self._wake = threading.Condition()
        self._waiting: dict[object, T] = {}
        self._running: dict[object, T] = {}
        self._closed = False

    @property
    def running(self) -> list[T]:
        with self._wake:
            return list(self._running.values())

    def put(self, key: object, item: T) -> T | None:
        """Queue an item, and return the one that was waiting under this key, whose place it takes."""
        with self._wake:
            replaced, self._waiting[key] = self._waiting.get(key), item
            wanted = len(self._waiting.keys() | self._running.keys())
            self._wake.notify()
        if len(self._threads) < min(wanted, self._most):
            self._threads.append(thread := _Thread(self._serve, self._parent))
            thread.start()
        return replaced

    def withdraw(self, key: object) -> T | None:
        with self._wake:
            return self._waiting.pop(key, None)

    def _ready(self) -> list[object]:
        return [key for key in self._waiting if key not in self._running]

    def _serve(self) -> bool:
        with self._wake:
            self._wake.wait_for(lambda: self._closed or self._ready())
            if self._closed:
                return False
            key = self._ready()[0]
            item = self._running[key] = self._waiting.pop(key)
        self._perform(item)
        with self._wake:
            del self._running[key]
        return True

    def close(self) -> None:
        with self._wake:
            self._closed = True
            self._wake.notify_all()

    def join(self, deadline: float) -> None:
        """Wait for the threads. One that outlasts the deadline is left to finish by itself."""
        _abandoned[:] = [thread for thread in _abandoned if thread.isRunning()]
        while self._threads:
            thread = self._threads.pop()
            if not thread.wait(max(1, round(1000 * (deadline - perf_counter())))):
                thread.setParent(None)
                _abandoned.append(thread)


def has_abandoned_threads() -> bool:
    return any(thread.isRunning() for thread in _abandoned)


@atexit.register  # Later than PySide's own handler, and so run before it.
def _exit_despite_abandoned_threads() -> None:
    if not has_abandoned_threads():
        return
    for thread in _abandoned:
        # PySide destroys every object that Python owns. This hands it to Qt, and calls off the deletion.
        thread.deleteLater()
        QCoreApplication.removePostedEvents(thread)
    # OpenBLAS hangs or crashes if it is unloaded in the middle of a call. So once Python has shut down as
    # usual, skip the C libraries' destructors. Unlike os._exit here, this keeps a script's exit status.
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "on_exit"):
        libc.on_exit(libc._exit, None)
