"""Opens the window. Qt is loaded only then."""

import builtins
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import TYPE_CHECKING

from workbench.core.errors import WorkbenchError

if TYPE_CHECKING:
    from workbench.core.project.project import Project
    from workbench.core.project.view import View

_DISPLAYS = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")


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


def open_window(
    source: "str | tuple[Project, View] | tuple[str, int] | None", code: str | None = None
) -> int:
    # Unlike Path.exists, this does not raise for a name that is too long.
    for name in (source, code):
        if isinstance(name, str) and not os.path.exists(name):  # noqa: PTH110
            raise WorkbenchError(f"There is no file “{name}”.")
    # Qt would abort the process.
    if not has_display():
        raise WorkbenchError("There is no display to open the window on. `workbench fit TABLE` needs none.")
    collecting = gc.isenabled()
    gc.disable()  # Else a tenth of the start goes on searching freshly imported modules for garbage.
    try:
        with _plain_imports():
            from workbench.ui.app import run

            return run(source, code)
    finally:
        if collecting:
            gc.enable()
