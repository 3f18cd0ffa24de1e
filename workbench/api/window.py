"""Starts Qt, and opens the window. Qt is loaded only then."""

import builtins
import gc
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import TYPE_CHECKING, Any

from workbench.core.errors import WorkbenchError

if TYPE_CHECKING:
    from pathlib import Path

    from workbench.core.project.project import Project
    from workbench.core.project.view import View

_DISPLAYS = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
_PLATFORMS = {"wayland": "WAYLAND_DISPLAY", "xcb": "DISPLAY"}
_OTHER_BINDINGS = ("PyQt5", "PyQt6", "PySide2")


def has_display() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, _DISPLAYS))


@contextmanager
def _plain_imports() -> Iterator[None]:
    """Suspends PySide's import hook, which slows the start.

    PySide reads the source of each module imported after it, for its unused `__feature__` switches.
    """
    plain = builtins.__import__
    import_module("PySide6.QtCore")
    hooked, builtins.__import__ = builtins.__import__, plain
    try:
        yield
    finally:
        builtins.__import__ = hooked


def _application(binding: str = "PySide6") -> Any:
    core = sys.modules.get(f"{binding}.QtCore")
    return core and core.QCoreApplication.instance()


def _check_qt(*, for_window: bool) -> None:
    """Refuses where Qt would abort the process, or open a window that nobody can see."""
    for binding in _OTHER_BINDINGS:
        if _application(binding):
            raise WorkbenchError(
                f"{binding} is running here, and the workbench needs PySide6. "
                "Restart Python, and run `import PySide6.QtWidgets` before `%gui qt`."
            )
    if threading.current_thread() is not threading.main_thread():
        raise WorkbenchError("Windows and plots can be made only on Python's main thread.")
    app = _application()
    has_fallen_back = app and app.platformName() == "offscreen" and not os.environ.get("QT_QPA_PLATFORM")
    if for_window and (has_fallen_back or not has_display()):
        raise WorkbenchError(
            "There is no display to open the window on. "
            "Fits and pictures need none, by `workbench fit` or in Python."
        )


def start_qt(*, for_window: bool = False) -> None:
    """Starts Qt on the display if there is one that works, since a process cannot change its mind later."""
    _check_qt(for_window=for_window)
    platforms = ""
    if sys.platform == "linux" and not os.environ.get("QT_QPA_PLATFORM"):
        usable = (name for name, variable in _PLATFORMS.items() if os.environ.get(variable))
        platforms = ";".join([*usable, "offscreen"])
    with _plain_imports():
        from workbench.ui.application.process import prepare

        prepare(platforms)
    _check_qt(for_window=for_window)


def has_event_loop() -> bool:
    """Whether something will serve a window once the caller returns. Qt must have been started."""
    from workbench.ui.application.process import Application

    if (ipython := sys.modules.get("IPython")) and (shell := ipython.get_ipython()):
        return str(getattr(shell, "active_eventloop", "")).startswith("qt")
    app = _application()
    # A program that has made an application of its own will run it.
    return not isinstance(app, Application) or app.thread().loopLevel() > 0


def open_window(
    source: "str | tuple[Project, View] | tuple[str | Path, int] | None", code: str | None = None
) -> int:
    # Unlike Path.exists, this does not raise for a name that is too long.
    for name in (source, code):
        if isinstance(name, str) and not os.path.exists(name):  # noqa: PTH110
            raise WorkbenchError(f"There is no file “{name}”.")
    _check_qt(for_window=True)
    collecting = gc.isenabled()
    gc.disable()  # Else a tenth of the start goes on searching freshly imported modules for garbage.
    try:
        with _plain_imports():
            from workbench.ui.app import run

            return run(source, code)
    finally:
        if collecting:
            gc.enable()
