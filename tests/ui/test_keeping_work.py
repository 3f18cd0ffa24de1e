"""Nothing that was edited or saved is lost."""

import os
import subprocess
import sys
from dataclasses import replace

import pytest
from PySide6.QtWidgets import QMessageBox

from tests.core.support import contents
from tests.ui.test_saving import Button, answer, name_file, saved_as
from tests.ui.user import User
from workbench.core.project.editing import opening_project
from workbench.core.project.view import View
from workbench.files.lessons import shipped_lesson
from workbench.files.projects import load_project, save_project
from workbench.ui import app

FREE = (-2.5, 2.5)
LESSON = shipped_lesson("separable")


@pytest.fixture
def lesson_file(tmp_path):
    save_project(path := tmp_path / "week.workbench", replace(opening_project(), lesson=LESSON), View())
    return path


def opened(user, path):
    user.window.opener.open(path, preview=False)
    return user.settle()


def penalised(user, l2):
    user.document.edit_setup("Change λ", {"model.l2": l2})
    return user.settle()


def question(user):
    return next((box for box in user.settle().window.findChildren(QMessageBox) if box.isVisible()), None)


def reply(user, text):
    next(button for button in question(user).buttons() if button.text() == text).click()
    return user.settle()


def edits_in(path):
    steps = load_project(path)[0].lesson.steps
    assert [contents(step.project) for step in steps] == [contents(step.project) for step in LESSON.steps]
    return {
        n: step.edited.project.setup(step.edited.view.setup).model.l2
        for n, step in enumerate(steps)
        if step.edited
    }


@pytest.mark.sampled("False")
@pytest.mark.parametrize("with_own_work", [False, True])
def test_a_save_keeps_the_files_lesson_and_each_steps_edits(user, start, lesson_file, with_own_work):
    opened(user.click(FREE) if with_own_work else user, lesson_file)
    penalised(penalised(user, 0.5).key("PgDown").key("PgDown"), 0.25).key("PgUp").key("PgUp")
    assert user.document.setup.model.l2 == 0.5 and user.window.isWindowModified()
    assert "with its lesson" in user.key("PgDown").key("PgDown").key("Ctrl+S").strip
    assert edits_in(lesson_file) == {0: 0.5, 2: 0.25} and user.window.isWindowModified() == with_own_work
    assert len(user.menu("close lesson").dataset) == 80 + with_own_work
    other = opened(start(), lesson_file)
    assert (other.workspace.tutor.place, other.document.setup.model.l2) == (2, 0.25)
    assert "edited" in other.window.lesson_card.position.text()
    assert other.push("Reset").window.isWindowModified()
    other.key("Ctrl+S")
    assert edits_in(lesson_file) == {0: 0.5}


def test_undo_stays_with_its_step(user):
    user.window.teaching.follow("separable", 1)
    penalised(user, 0.5).key("PgDown").key("Ctrl+Z")
    assert user.document.project is LESSON.steps[2].project and user.workspace.tutor.place == 2
    assert contents(user.key("PgUp").key("Ctrl+Z").document.project) == contents(LESSON.steps[1].project)
    assert not user.workspace.tutor.is_step_edited


@pytest.mark.slow
def test_closing_asks_about_a_lesson_file_that_was_left_and_then_about_the_project(user, lesson_file):
    penalised(opened(user.click(FREE), lesson_file), 0.5).menu("close lesson").window.close()
    assert "week" in question(user).text()
    answer(user, Button.Discard)
    assert "Untitled" in question(user).text()
    answer(user, Button.Cancel)
    user.window.close()
    answer(user, Button.Save)
    assert edits_in(lesson_file) == {0: 0.5} and "Untitled" in question(user).text()
    answer(user, Button.Discard)
    assert not user.window.isVisible()


@pytest.mark.slow
def test_a_built_in_lesson_closes_quietly_and_offers_its_edits_next_time(start):
    first = penalised(start(app.open_window(("separable", 1))), 0.5)
    assert not first.window.isWindowModified() and first.window.close()
    second = start(app.open_window(("separable", 0)))
    assert (
        "edited 1 step" in second.strip and second.key("PgDown").document.project is LESSON.steps[1].project
    )
    assert penalised(second.key("PgUp"), 0.25).window.close()
    third = start(app.open_window(("separable", 0))).push("Bring back my edits")
    assert (third.document.setup.model.l2, third.key("PgDown").document.setup.model.l2) == (0.25, 0.5)
    assert third.key("Ctrl+Z").document.project is LESSON.steps[1].project


def test_a_built_in_lesson_is_saved_whole_with_its_edits(user, tmp_path):
    user.window.teaching.follow("separable", 1)
    name_file(penalised(user, 0.5).key("Ctrl+S"), tmp_path / "mine")
    assert (
        edits_in(tmp_path / "mine.workbench") == {1: 0.5} and penalised(user, 0.1).window.isWindowModified()
    )


KILLED_IN_A_LESSON = """
import os, pathlib, sys
from tests.ui.user import User
from workbench.live.keeping.storage import home
from workbench.ui import app
from workbench.ui.application.process import prepare
prepare()
user = User(app.open_window()).settle().click((-2.5, 2.5))
user.window.opener.open(pathlib.Path(sys.argv[1]))
user.settle().menu("next step").document.edit_setup("Edit", {"model.l2": 0.5})
user.until(lambda: len(list(home().glob("unsaved/*.workbench"))) == 2)
os._exit(0)
"""


@pytest.mark.slow
def test_edits_in_a_lesson_come_back_after_a_crash_even_if_discarded(start, lesson_file, pytestconfig):
    subprocess.run(
        [sys.executable, "-c", KILLED_IN_A_LESSON, lesson_file], cwd=pytestconfig.rootpath, check=True
    )
    assert start(app.open_window()).menu("discard").window.close()
    user = start(app.open_window())
    assert not user.banner("recovery")
    for _ in range(2):
        user.submenu("Restore discarded work")[0].trigger()
        users = [User(window).settle() for window in app.windows]
    (learner,) = (one for one in users if one.workspace.tutor.lesson)
    assert learner.document.setup.model.l2 == 0.5 and 81 in [len(one.dataset) for one in users]
    learner.menu("save")
    assert edits_in(lesson_file) == {1: 0.5}


def test_a_file_that_changed_on_disk_is_not_overwritten_unasked(user, start, tmp_path):
    user.window.saver.save_to(path := tmp_path / "both.workbench")
    other = opened(start(), path)
    user.click(FREE).menu("save")
    assert question(user) is None and "changed on disk" in question(penalised(other, 0.5).menu("save")).text()
    name_file(reply(other, "Save as…"), tmp_path / "second")
    assert len(load_project(path)[0].dataset) == 81 and not other.window.isWindowModified()
    os.utime(path, (0, 0))
    assert not reply(user.click((2.5, -2)).menu("save"), "Replace it").window.isWindowModified()


def test_another_table_does_not_replace_a_projects_data_unasked(user, tmp_path):
    user.window.saver.save_to(path := tmp_path / "mine.workbench")
    assert question(user.menu("draw again").menu("save")) is None
    assert "replace the data" in question(user.menu("sample:iris").menu("save")).text()
    answer(user, Button.Cancel)
    assert len(load_project(path)[0].dataset) == 80 and question(user.menu("undo").menu("save")) is None


@pytest.mark.slow
def test_another_table_does_not_replace_the_data_after_undoing_past_a_save_as(user, tmp_path):
    user.menu("sample:iris").menu("sample:wine")
    saved_as(user, path := tmp_path / "wine.workbench")
    penalised(user.key("Ctrl+Z"), 0.5).key("Ctrl+S")
    assert "replace the data" in question(user).text() and len(load_project(path)[0].dataset) == 178


@pytest.mark.slow
def test_an_edit_is_saved_unasked_after_undoing_past_a_save_as(user, tmp_path):
    saved_as(user.menu("sample:iris").type("model.l2", "2"), tmp_path / "iris")
    assert question(user.key("Ctrl+Z").type("model.l2", "3").key("Ctrl+S")) is None
    assert load_project(tmp_path / "iris.workbench")[0].setups[0].model.l2 == 3


def test_drawing_again_does_not_replace_points_placed_by_hand_unasked(user, tmp_path):
    name_file(user.click(FREE).key("Ctrl+S"), tmp_path / "mine")
    assert "replace the data" in question(user.menu("draw again").menu("save")).text()


def test_a_project_does_not_replace_a_lesson_unasked(user, lesson_file):
    user.window.saver._save_over(lesson_file, None)
    assert "holds a lesson" in question(user).text() and edits_in(lesson_file) == {}


def test_an_author_can_reset_what_was_tried_before_handing_out(user, lesson_file):
    editor = penalised(opened(user, lesson_file), 0.5).menu("write lesson").window.teaching.editor
    assert user.document.project.lesson.has_work
    user.push(editor.reset_edits).menu("save")
    assert edits_in(lesson_file) == {} and not editor.reset_edits.isVisible()
