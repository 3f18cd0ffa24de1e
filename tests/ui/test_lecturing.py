"""A lecturer's own lesson in the hall, with no tuning, and the tools that are used there."""

import json
import os
import subprocess
import sys
from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QCursor
from PySide6.QtTest import QTest

from tests.ui.user import LEFT, PLAIN, RIGHT
from workbench.core.project.editing import opening_project
from workbench.core.project.project import Lesson, Step
from workbench.core.project.view import View
from workbench.core.questions.kinds.drawing import DrawingQuestion
from workbench.live.lessons.visit import Visit
from workbench.ui.forms.rows import Row
from workbench.ui.window.hall.speaker import elapsed_words

ASKED, FITTED, SLIDE = range(3)
NOTES = "Wait for <b>two</b> answers."


def own_lesson():
    step = Step(opening_project(), View(), "The fit", "Watch the weights.")
    asked = replace(step, title="Who is admitted?", question=DrawingQuestion(prompt="Draw it."), notes=NOTES)
    others = (replace(step, title=f"Part {name}") for name in "defghijkl")
    return Lesson("Week 3", (asked, step, replace(step, title="Summary", text_alone=True), *others))


@pytest.fixture
def lecture(user, monkeypatch):
    """Presents that lesson from a given step, on a screen of 1366 × 768."""
    monkeypatch.setattr(user.window, "setWindowState", lambda state: None)
    monkeypatch.setattr(user.window.presentation, "_screen_height", lambda: 768)

    def begin(place):
        user.workspace.tutor.start(Visit(own_lesson()), place)
        return user.key("F5").settle()

    return begin


def offered(user):
    return [row.entry.path for row in user.window.findChildren(Row) if row.isVisible()]


def colour_at(window, point):
    return window.body.grab().toImage().pixelColor(point)


def scribble(user, start, end):
    """Drags with whatever lies under the mouse."""
    body = user.window.body
    under = body.childAt(start)
    QTest.mousePress(under, LEFT, PLAIN, under.mapFrom(body, start))
    QTest.mouseMove(under, under.mapFrom(body, end))
    QTest.mouseRelease(under, LEFT, PLAIN, under.mapFrom(body, end))
    return user.settle()


def test_a_question_has_the_room_of_empty_panes_and_locked_controls(lecture):
    window = (user := lecture(ASKED)).window
    assert window.data.width() * window.data.height() > 0.55 * 1366 * 768
    unwanted = (window.upper, window.details, window.playbar, window.side.readout)
    assert not any(part.isVisible() for part in unwanted) and not offered(user)
    assert user.strip == "Hidden until you answer." and "Hidden" not in user.words()
    corner, height = window.data.mapTo(window, QPoint()), window.data.height()
    user.key("PgDown").settle()
    assert all(part.isVisible() for part in unwanted) and len(offered(user)) == 2
    assert window.data.mapTo(window, QPoint()) == corner and window.data.height() > 0.9 * height


@pytest.mark.slow
def test_a_pane_that_comes_back_with_the_answer_has_the_room_that_it_was_written_for(lecture):
    window = (user := lecture(FITTED)).window
    window.teaching.follow("gradient-descent", 6)
    assert user.settle().settle() and window.data.width() > 1300 and not window.details.isVisible()
    assert user.key("PgDown").settle() and window.details.isVisible() and window.details.width() > 650
    assert window.lesson_card.y() == 0 and window.panes.x() == 0


@pytest.mark.slow
def test_a_step_has_a_few_controls_and_one_key_brings_them_all(lecture):
    few = offered(user := lecture(FITTED))
    width = user.window.data.width()
    assert len(few) == 2 and not user.window.commands["all controls"].isChecked()
    assert {"model", "features.basis", *few} < set(offered(user.key("W"))) and user.window.toolbar.isVisible()
    assert offered(user.type("model.threshold", "0.3").push("Controls")) == few
    assert user.settle().settle().window.data.width() == width


@pytest.mark.slow
def test_text_alone_has_the_window_and_gives_it_back(lecture):
    user = lecture(FITTED).key("Esc").settle()
    window = user.window
    parts = (window.data, window.upper, window.details, window.side, window.playbar, window.strip)
    desk = [part.geometry() for part in parts]
    for key in ("PgDown", "F5", "T"):
        assert not any(part.isVisible() for part in user.key(key).settle() and parts)
        assert window.lesson_card.width() > 1300 and window.lesson_card.height() > 600
    assert user.key("W").window.data.isVisible() and not user.key("W").window.data.isVisible()
    user.workspace.warn("The disk is full.")
    assert user.settle().window.strip.isVisible() and user.strip == "The disk is full."
    user.key("Esc").key("PgUp").settle()
    assert all(part.isVisible() for part in parts) and [part.geometry() for part in parts] == desk


@pytest.mark.slow
def test_the_list_jumps_to_a_typed_number_a_word_or_a_click(lecture):
    user = lecture(FITTED)
    tutor, hall = user.workspace.tutor, user.window.hall
    for typed, place in (("11", 10), ("1", ASKED), ("part F", 5), ("٢", FITTED)):
        field = user.key("J").window.hall.chooser.field
        field.insert(typed)
        QTest.keyClick(field, Qt.Key.Key_Return)
        assert user.until(user.window.isActiveWindow).settle() and tutor.place == place
    field = user.push("Steps").window.hall.chooser.field
    QTest.keyClicks(field, "99\r")
    assert hall.chooser.isVisible() and tutor.place == FITTED
    field.clear()
    QTest.keyClick(field, Qt.Key.Key_PageDown)
    steps = hall.chooser.list
    assert steps.currentRow() == SLIDE
    QTest.mouseClick(steps.viewport(), LEFT, PLAIN, steps.visualItemRect(steps.item(7)).center())
    assert tutor.place == 7 and user.settle().window.teaching.presenting


@pytest.mark.slow
def test_the_pen_draws_over_the_data_and_never_edits_it(lecture):
    user = lecture(FITTED)
    window, project, glass = user.window, user.document.project, user.window.hall.glass
    start, middle, end = QPoint(600, 200), QPoint(700, 200), QPoint(800, 200)
    plain = colour_at(window, middle)
    scribble(user.key("I"), start, end)
    assert colour_at(window, middle) == QColor("#e0103a") and user.document.project is project
    assert user.key("X") and colour_at(window, middle) == plain
    scribble(scribble(user, start, end), end, start)
    QTest.mouseClick(glass, RIGHT, PLAIN, middle)
    assert len(glass.strokes) == 1 and user.document.project is project
    assert window.body.childAt(window.presentation.links.geometry().center()) is not glass

    user.key("Esc")
    assert window.teaching.presenting and glass.strokes and window.body.childAt(middle) is not glass
    assert not user.key("PgUp").window.hall.glass.isVisible()
    assert not user.key("I").key("F5").window.hall.glass.isVisible()


@pytest.mark.slow
def test_the_spotlight_follows_the_pointer_and_lets_it_through(lecture):
    user = lecture(FITTED)
    window, here, there = user.window, QPoint(200, 300), QPoint(700, 300)
    plain = colour_at(window, here)
    QCursor.setPos(window.body.mapToGlobal(here))
    assert user.key("L") and colour_at(window, here) == plain
    QCursor.setPos(window.body.mapToGlobal(there))
    user.until(lambda: window.hall.glass.spot == there)
    assert colour_at(window, here).lightness() < plain.lightness() / 2
    assert window.plot.isAncestorOf(window.body.childAt(there))
    assert user.key("L") and colour_at(window, here) == plain


def test_a_clickers_keys_blank_the_screen_and_any_key_only_brings_it_back(lecture):
    user = lecture(FITTED)
    window, project = user.window, user.document.project
    for blanks, wakes in (("B", "B"), (".", "PgDown"), ("B", "Esc")):
        assert user.key(blanks) and colour_at(window, QPoint(1340, 745)) == QColor("black")
        assert not user.key(wakes).window.hall.glass.isVisible()
        assert user.document.project is project and window.teaching.presenting


@pytest.mark.slow
def test_fitting_by_hand_keeps_a_key(lecture):
    user = lecture(FITTED)
    assert user.key("Shift+B").document.setup.is_by_hand
    assert user.key("Ctrl+Z").key("Esc").key("B").document.setup.is_by_hand


@pytest.mark.slow
def test_on_one_screen_the_speakers_window_comes_only_when_asked_for(lecture):
    user = lecture(ASKED)
    podium, tutor = user.window.hall.podium, user.workspace.tutor
    assert podium.speaker is None
    speaker = user.key("Shift+S").window.hall.podium.speaker
    user.until(speaker.isActiveWindow).settle()
    assert speaker.notes.parts == [NOTES] and speaker.next_heading.text() == "Next: The fit"
    assert speaker.elapsed.text().startswith("0:") and not user.window.commands["hall:swap"].isEnabled()
    QTest.qWait(600)
    assert user.settle() and speaker.picture.image is None and "reveals" in speaker.status.text()
    user.key("PgDown").until(lambda: speaker.picture.image is not None)
    assert user.key("PgDown") and tutor.place == FITTED
    assert speaker.heading.text() == "2 of 12 · The fit" and not speaker.notes.parts
    assert user.key("B") and "blank" in speaker.status.text() and user.window.hall.glass.is_blank
    assert user.key("PgDown") and tutor.place == FITTED and not user.window.hall.glass.is_blank
    assert user.key("Esc") and podium.speaker is None and not user.window.teaching.presenting


@pytest.mark.parametrize(("seconds", "words"), [(0.9, "0:00"), (754, "12:34"), (3_605, "1:00:05")])
def test_the_elapsed_time(seconds, words):
    assert elapsed_words(seconds) == words


TWO_SCREENS = """
import os
from types import SimpleNamespace
from tests.ui.test_lecturing import own_lesson, opening_project, Visit
from tests.ui.user import User
from workbench.ui.application.process import prepare
from workbench.ui.window.hall import screens
from workbench.ui.window.main_window import MainWindow

qt = prepare()
laptop, beamer = qt.screens()  # The main one is first.
names = {laptop: "laptop", beamer: "beamer"}
user = User(window := MainWindow(opening_project()))
window.setGeometry(laptop.geometry().x() + 50, 50, 1000, 600)
window.show()
user.until(window.isActiveWindow).settle()

def tell():
    podium = user.settle().settle().window.hall.podium
    print(names[window.screen()], podium.is_open and names[podium.speaker.screen()], flush=True)

user.key("F5"); tell()
user.key("Esc").workspace.tutor.start(Visit(own_lesson()), 1)
user.key("F5"); tell()
user.key("Shift+X"); tell()
user.key("Shift+X"); tell()
screens.QGuiApplication = SimpleNamespace(screens=lambda: [beamer], primaryScreen=lambda: beamer)
qt.screenRemoved.emit(laptop); tell()
screens.QGuiApplication = type(qt)
qt.screenAdded.emit(laptop); tell()
user.key("Esc"); tell()
print(*window.size().toTuple(), flush=True)
window.close_without_asking()
"""


@pytest.mark.slow
def test_two_screens_are_shared_out_swapped_and_unplugged(tmp_path, pytestconfig):
    common = {"y": 0, "logicalDpi": 96, "logicalBaseDpi": 96, "dpr": 1}
    left = {"name": "left", "x": 0, "width": 1366, "height": 768}
    right = {"name": "right", "x": 1366, "width": 1920, "height": 1080}
    (tmp_path / "two.json").write_text(json.dumps({"screens": [left | common, right | common]}))
    place = {"QT_QPA_PLATFORM": "offscreen:configfile=two.json", "PYTHONPATH": str(pytestconfig.rootpath)}
    command = [sys.executable, "-c", TWO_SCREENS]
    done = subprocess.run(
        command,
        cwd=tmp_path,
        env=os.environ | place,
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert done.stdout.splitlines() == [
        "laptop False",  # Without a lesson there are no notes.
        "beamer laptop",
        "laptop beamer",
        "beamer laptop",
        "beamer False",
        "beamer laptop",
        "laptop False",
        "1000 600",
    ]
