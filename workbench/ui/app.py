"""Opens windows, and runs until the last has closed."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from PySide6.QtCore import QByteArray, QCoreApplication, QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication

from workbench.core.project.editing import empty_dataset, opening_project
from workbench.core.project.project import Project
from workbench.core.project.view import View
from workbench.live.keeping.copies import Copy
from workbench.live.keeping.storage import preferences
from workbench.ui.application.appearance import appearance
from workbench.ui.application.exception_log import reported
from workbench.ui.application.process import Application, collect_garbage, prepare, responsive
from workbench.ui.application.waiting import on_interrupt, wait_while
from workbench.ui.window.main_window import MainWindow

# A path, a project, one with its view, a lesson's name or file with a step from 0, or unsaved work.
WindowContent = str | Project | tuple[Project, View] | tuple[str | Path, int] | Copy | None

windows: list[MainWindow] = []
_LAUNCH_LASTS = 5_000  # Milliseconds.


def _window_on(content: WindowContent) -> MainWindow:
    if content is None:
        window = MainWindow(opening_project(), View(step=0))
        window.workspace.playback.play()
        return window
    match content:
        case Project():
            return MainWindow(content)
        case (Project() as project, View() as view):
            return MainWindow(project, view)
        case (str(name), int(place)):
            window = MainWindow(opening_project())
            window.teaching.follow(name, place)
            return window
    window = MainWindow(Project(empty_dataset(), opening_project().setups))
    if isinstance(content, Copy):
        window.recovery.restore(content)
    elif isinstance(content, str):
        window.opener.open(Path(content), preview=False)
    elif isinstance(content, tuple) and isinstance(content[0], Path):
        window.saver.open(*content)
    return window


def open_window(content: WindowContent = None) -> MainWindow:
    with nullcontext() if windows else appearance().unstyled():
        windows.append(window := _window_on(content))
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    window.workspace.changed.connect(collect_garbage)
    window.workspace.drawn.connect(window.workspace.start_helper, Qt.ConnectionType.SingleShotConnection)
    window.recovery.window_wanted.connect(open_window)
    window.closed.connect(lambda: _forget(window))
    _restore_layout(window)
    if not isinstance(content, Copy):
        window.recovery.offer()
    return window


def _restore_layout(window: MainWindow) -> None:
    stored, room = preferences(), window.screen().availableGeometry()
    for name, splitter in window.arrangement.splitters.items():
        if isinstance(state := stored.value(f"layout/{name}"), QByteArray):
            splitter.restoreState(state)
    geometry = stored.value("layout/window")
    if isinstance(geometry, QByteArray) and window.restoreGeometry(geometry):
        window.setWindowState(window.windowState() & ~Qt.WindowState.WindowFullScreen)
    elif room.width() <= window.width() + 40 or room.height() <= window.height() + 40:
        window.resize(room.size())
        window.setWindowState(Qt.WindowState.WindowMaximized)
    window.show()


def _forget(window: MainWindow) -> None:
    stored = preferences()
    if not window.teaching.presenting:
        stored.setValue("layout/window", window.saveGeometry())
        for name, state in window.arrangement.states().items():
            stored.setValue(f"layout/{name}", state)
    windows.remove(window)


def _tell(sentence: str) -> None:
    for window in windows:
        window.saver.autosave.save_now()
        if window.isActiveWindow() or not any(other.isActiveWindow() for other in windows):
            window.workspace.warn(sentence, lasting=True)


def _open_in_front(path: Path) -> None:
    front = next((window for window in windows if window.isActiveWindow()), windows[-1] if windows else None)
    if front:
        front.opener.open(path, preview=False)


@contextmanager
def _taking_opened_files(app: QApplication) -> Iterator[None]:
    """Opens the files that macOS sends as events, except its echoes of the command line.

    At launch macOS also sends each path on Python's command line, the script's own among them. Qt drops
    those among its own arguments, but it is not given them, as it would take some for its options.
    """
    echoes = {os.path.realpath(word) for word in (*sys.orig_argv, *sys.argv)}
    QTimer.singleShot(_LAUNCH_LASTS, lambda: echoes.clear())

    def take(path: Path) -> None:
        if os.path.realpath(path) not in echoes:
            _open_in_front(path)

    link = app.file_opened.connect(take) if isinstance(app, Application) else None
    try:
        yield
    finally:
        if link:  # A script may show one window after another.
            QObject.disconnect(link)


def run(content: WindowContent = None, code: str | None = None) -> int:
    app, earlier = prepare(), list(windows)

    def opened() -> list[MainWindow]:
        return [window for window in windows if window not in earlier]

    def close() -> None:
        for window in opened():
            window.close()

    with responsive(), reported(_tell), on_interrupt(close):
        window = open_window(content)
        if code is not None:
            window.workspace.code.pick(Path(code))
        del window  # It must be free to go when it is closed.
        with _taking_opened_files(app):
            # A host's application, such as a notebook's, and its windows go on afterwards.
            if earlier or not isinstance(app, Application):
                wait_while(opened)
            else:
                app.exec()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return 0
