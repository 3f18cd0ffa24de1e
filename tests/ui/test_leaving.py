"""Esc leaves a control, the ring shows where a student is, and no stray key spoils an answer unseen."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.ui import quiz
from tests.ui.test_keyboard import at_step, lesson
from tests.ui.typist import focus_name, focused, tab_to, write
from workbench.files.homework import write_students_copy
from workbench.files.projects import load_project, save_project
from workbench.live.lessons.visit import Visit
from workbench.ui.commands.questions import hand_in
from workbench.ui.window.keyboard.ring import FocusRing

pytestmark = pytest.mark.slow


def is_ringed(user):
    return any(ring.isVisible() for ring in user.window.findChildren(FocusRing))


def with_homework(user, folder):
    write_students_copy(lesson(), copy := folder / "homework.workbench")
    user.window.opener.open(copy)
    assert user.settle() and focus_name() == "Student id" and is_ringed(user)
    return write(user, "ada").key("Return").settle()


def search(user, words):
    field = user.key("Ctrl+F") and QApplication.activePopupWidget().field
    QTest.keyClicks(field, words)
    QTest.keyClick(field, Qt.Key.Key_Return)
    return user.settle()


def test_esc_leaves_an_answers_box_and_keeps_the_answer(user, tmp_path):
    card = with_homework(user, tmp_path).window.lesson_card
    assert focused() is card.text and is_ringed(user)
    user.key("PgDown")
    for name, text, turns in (
        ("Your answer", "90", 0),
        ("Your reasoning", "So.", 1),
        ("Your drawing", "(1", 0),
    ):
        box = write(tab_to(user, name), text) and focused()
        answer = user.workspace.quiz.answer
        assert user.key("Esc") and focused() is None
        assert user.key("K").window.plot.hasFocus() and user.workspace.quiz.answer == answer
        assert (box.toPlainText() if name == "Your reasoning" else box.text()) == text
        if turns:
            user.key("PgDown")
    user.key("Esc").key("Tab")
    assert is_ringed(user) and not card.isAncestorOf(focused()) and not user.window.plot.hasFocus()
    user.menu("close lesson").menu("resume").settle()
    assert card.isAncestorOf(focused()) and is_ringed(user)


def test_esc_leaves_a_drop_down_and_a_table_before_it_does_anything_else(user):
    model = user.document.setup.model
    user.key("Ctrl+A")
    assert tab_to(user, "Kind").key("Esc") and focused() is None and len(user.document.selection)
    assert not len(user.key("Esc").document.selection)
    assert user.key("Shift+K").document.setup.model == model
    user.key("Esc").menu("tab:scores").key("Ctrl+T")
    assert user.window.details.numbers.grid.hasFocus() and user.key("Esc") and focused() is None
    assert tab_to(user.key("F5"), "Kind").key("Esc").window.teaching.presenting
    assert not user.key("Esc").window.teaching.presenting


def test_a_letter_changes_an_answer_only_when_it_is_meant_to(start):
    user = at_step(start, quiz.CHOICE).key("A").key("B")
    asked = user.workspace.quiz
    for between in (["K", "Esc"], ["S"], ["Ctrl+0"]):
        for key in between:
            user.key(key)
        assert user.key("A").window.commands["tool:add"].isChecked() and asked.answer.choice == 1
        tab_to(user, "Option").key("C").key("B").key("Esc")
    assert user.key("PgDown").key("PgUp").key("A") and asked.answer.choice == 1


def test_the_bar_says_when_the_answers_differ_from_the_hand_in(user, tmp_path):
    progress = with_homework(user, tmp_path).key("B").window.lesson_card.homework.progress

    def send():
        hand_in(user.workspace, lambda title, name, write: write(tmp_path / name))
        assert user.settle() and "hand-in written" in progress.text()

    assert "hand" not in progress.text().lower()
    send()
    assert tab_to(user, "Option").key("A") and "Hand in again" in progress.text()
    assert user.key("B") and "Hand in again" not in progress.text()
    user.workspace.tutor.go_to(quiz.GOAL)
    user.settle().key("K").key("A").key("Shift+Up").key("Return")
    assert user.document.project.dataset is not user.workspace.tutor.step.project.dataset
    assert "Hand in again" in progress.text()
    send()


def test_the_view_last_chosen_or_focused_becomes_the_table(user):
    upper, details = user.window.upper, user.window.details
    search(user, "kernel svm")
    while not details.isAncestorOf(focused()):
        user.key("F6")
    assert search(user, "scores") and upper.view().hasFocus() and is_ringed(user)
    assert user.key("Ctrl+T") and upper.numbers and not details.numbers
    assert user.key("Esc").key("Ctrl+T") and not upper.numbers and not details.numbers
    assert search(user.key("Esc"), "parameters") and details.view().hasFocus()
    assert user.key("Esc").key("Ctrl+T") and details.numbers and not upper.numbers
    assert search(user, "table") and details.view().grid.hasFocus()
    assert user.key("Ctrl+T") and not upper.numbers and not details.numbers


def test_a_half_typed_drawing_outlasts_a_page_turn_and_the_file(user, tmp_path):
    text = " ".join(f"({n / 10}, 1.25)" for n in range(15)) + " and (2"
    write(tab_to(with_homework(user, tmp_path).key("PgDown").key("PgDown"), "Your drawing"), text)
    card = user.key("PgUp").key("PgDown").window.lesson_card
    assert card.question.input.field.text() == text and "no answer yet" in card.question.status.text()
    saved = load_project(user.key("Ctrl+S").settle() and tmp_path / "homework.workbench")[0]
    assert saved.lesson.steps[quiz.BOUNDARY].edited.project.answer.typed == text
    user.key("Esc").key("K").key("Space").key("Shift+Right").key("Shift+Up")
    answer = user.key("Space").workspace.quiz.answer
    assert answer.strokes and not answer.typed and card.question.input.field.text() != text


def type_penalty(user, text):
    (field := user.row("model.l2").field).setFocus()
    field.selectAll()
    return write(user, text)


def test_a_setting_typed_without_enter_outlasts_a_page_turn(user):
    user.workspace.tutor.start(Visit(quiz.lesson()), quiz.PLAIN)
    type_penalty(user.settle(), "0.37")
    assert user.key("PgUp").key("PgDown").document.setup.model.l2 == 0.37


def test_a_setting_typed_without_enter_is_saved_and_asked_about(user, tmp_path):
    save_project(path := tmp_path / "own.workbench", user.document.project, user.document.view)
    user.window.opener.open(path)
    type_penalty(user.settle(), "0.37").key("Ctrl+S").settle()
    assert load_project(path)[0].setups[0].model.l2 == 0.37
    assert not type_penalty(user, "5").window.close() and user.workspace.tutor.has_unsaved_work
