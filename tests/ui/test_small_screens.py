"""Every pane, control and dialog can be reached on a small screen."""

import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QDockWidget,
    QPushButton,
    QScrollArea,
    QWidget,
)

from workbench.files.lessons import catalogue, shipped_lesson
from workbench.ui.controls import on_screen
from workbench.ui.controls.button_strip import ButtonStrip
from workbench.ui.controls.control_row import ControlRow
from workbench.ui.controls.widgets import Popup, button

# 1366 × 768 at 200%, and 1024 × 600, each less a title bar and a task bar.
TINY, NETBOOK = (683, 312), (1024, 528)


def resized(user, size):
    user.window.resize(*size)
    for _ in range(6):  # Each nested layout takes a turn of the event loop.
        user.settle()
    return user


def squeezed(window):
    """What has less room than it needs, or is cut off by something that does not scroll."""
    found = (
        []
        if window.layout().minimumSize().boundedTo(window.size()) == window.layout().minimumSize()
        else [window]
    )
    for part in window.findChildren(QWidget):
        if not part.isVisible():
            continue
        if isinstance(part, QScrollArea) and part.widget().width() > part.viewport().width():
            found.append(part)
        if isinstance(part, QAbstractButton) and part.accessibleName():
            is_cut = not part.parentWidget().rect().contains(part.geometry())
            slack = 10 if part in window.classes.buttons else 2  # A long class name is shortened.
            found += [part] if is_cut or part.width() < part.minimumSizeHint().width() - slack else []
    return [f"{type(part).__name__} {part.accessibleName()}" for part in found]


@pytest.mark.sampled("hyperplane")
@pytest.mark.parametrize("name", [own.name for own in catalogue()])
def test_every_step_fits(user, name):
    window, arrangement = user.window, user.window.arrangement
    for place in range(len(shipped_lesson(name).steps)):
        window.teaching.follow(name, place)
        user.workspace.playback.pause()
        resized(user, NETBOOK)
        assert not arrangement.is_folded and not squeezed(window), place
        assert window.lesson_card.body.verticalScrollBar().maximum() == 0, place
        resized(user, TINY)
        assert window.lesson_card.body.height() > 5 * window.fontMetrics().height()
        for words in (window.lesson_card.text, window.lesson_card.task):
            assert words.height() >= words.heightForWidth(words.width()), place
        for tab, part in arrangement.parts.items():
            if arrangement.tabs.get(tab) in arrangement.strip.buttons:
                user.push(arrangement.tabs[tab]).settle()
                assert part.isVisible() and part.height() > 130 and not squeezed(window), (place, tab)
        assert window.size().toTuple() == TINY


def test_a_window_unfolds_as_it_was(user):
    window = user.window
    window.panes.setSizes([400, 630])
    places = [part.geometry() for part in user.settle().window.arrangement.parts.values() if part.isVisible()]
    resized(user, TINY)
    assert window.data.isVisible() and window.side.isVisible() and not window.details.isVisible()
    assert user.menu("tab:scores").window.details.isVisible() and window.details.current == "scores"
    resized(user, (1366, 768))
    assert [part.geometry() for part in window.arrangement.parts.values() if part.isVisible()] == places


@pytest.mark.sampled("200")
@pytest.mark.parametrize("width", [110, 200, 400, 3000])
def test_any_number_of_tabs_fit_any_width(user, qtbot, width):
    qtbot.addWidget(strip := ButtonStrip("tab"))
    tabs = [button(f"A long title {n}", "A tab.", "tab") for n in range(20)]
    tabs[17].setCheckable(True)
    tabs[17].setChecked(True)
    strip.set_buttons(tabs)
    strip.resize(width, 30)
    strip.show()
    shown = [one for one in strip.findChildren(QAbstractButton) if one.isVisible()]
    assert tabs[17] in shown and all(strip.rect().contains(one.geometry()) for one in shown)
    listed = []
    for more in (one for one in shown if one not in tabs):
        more.menu().aboutToShow.emit()
        listed += [action.text() for action in more.menu().actions()]
    assert listed == [one.text() for one in tabs if one not in shown]


def test_a_views_controls_go_under_a_button_and_come_back(user):
    window, picker = user.window, user.window.upper.view().surface_picker
    controls = window.upper.findChild(ControlRow)
    window.panes.setSizes([2000, 1])
    assert user.settle() and not picker.isVisible()
    user.push(controls.button).pick(picker, "0-1 loss")
    assert picker.isVisible() and user.document.view.surface == "errors"
    window.panes.setSizes([500, 500])
    assert user.settle() and picker.isVisible() and picker.window() is window and controls.button.isHidden()


@pytest.mark.sampled("export:picture-size0", "gallery-size0")
@pytest.mark.parametrize("size", [TINY, NETBOOK])
@pytest.mark.parametrize(
    "command", ["gallery", "manual", "add step", "export:picture", "data settings", "paste"]
)
def test_dialogs_fit_the_screen(user, monkeypatch, size, command):
    room = QRect(0, 0, size[0], size[1] + 32)
    monkeypatch.setattr(on_screen, "room_for", lambda window: room)
    QApplication.clipboard().setText("x,y,class\n1,2,a\n3,4,b\n5,1,a\n")
    window = resized(user, size).menu(command).window
    (dialog,) = (
        one
        for one in window.findChildren(QWidget)
        if isinstance(one, QDialog | QDockWidget | Popup) and one.isVisible()
    )
    assert room.contains(dialog.geometry())
    assert dialog.minimumSizeHint().boundedTo(dialog.size()) == dialog.minimumSizeHint()
    for one in dialog.findChildren(QPushButton):
        assert not one.isDefault() or dialog.rect().contains(
            one.mapTo(dialog, QPoint(one.width(), one.height()))
        )
    dialog.close()
