"""Opens windows, and runs until the last has closed."""

import signal
from pathlib import Path

from PySide6.QtCore import QByteArray, Qt

from workbench.core.editing import empty_dataset, opening_project
from workbench.core.project import Project
from workbench.core.view import View
from workbench.live.autosave import Copy
from workbench.live.storage import preferences
from workbench.ui.mishaps import reported
from workbench.ui.process import collect_garbage, prepare, responsive
from workbench.ui.window import MainWindow

Source = str | Project | tuple[Project, View] | Copy | None

windows: list[MainWindow] = []


def _window_on(source: Source) -> MainWindow:
    if source is None:
        window = MainWindow(opening_project(), View(step=0))
        window.bench.playback.play()
        return window
    if isinstance(source, Project | tuple):
        return MainWindow(*source) if isinstance(source, tuple) else MainWindow(source)
    window = MainWindow(Project(empty_dataset(), opening_project().setups))
    if isinstance(source, Copy):
        window.saver.restore(source)
    else:
        window.opener.open(Path(source), preview=False)
    return window


def open_window(source: Source = None) -> MainWindow:
    windows.append(window := _window_on(source))
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    window.bench.changed.connect(collect_garbage)
    window.saver.window_wanted.connect(open_window)
    window.closed.connect(lambda: _forget(window))
    _restore_layout(window)
    if not isinstance(source, Copy):
        window.saver.offer_recovery()
    return window


def _restore_layout(window: MainWindow) -> None:
    stored, room = preferences(), window.screen().availableGeometry()
    for name, splitter in (("panes", window.panes), ("middle", window.middle)):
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
    stored.setValue("layout/window", window.saveGeometry())
    stored.setValue("layout/panes", window.panes.saveState())
    stored.setValue("layout/middle", window.middle.saveState())
    windows.remove(window)


def _tell(sentence: str) -> None:
    for window in windows:
        window.saver.autosave.save_now()
        if window.isActiveWindow() or not any(other.isActiveWindow() for other in windows):
            window.bench.warn(sentence, lasting=True)


def run(source: Source = None) -> int:
    app = prepare()
    usual = signal.signal(
        signal.SIGINT, signal.SIG_DFL
    )  # Python's own handler would wait for the next event.
    try:
        with responsive(), reported(_tell):
            open_window(source)
            app.exec()
    finally:
        signal.signal(signal.SIGINT, usual)
    return 0
