"""No field throws text away, and no words stand under another step's title."""

from dataclasses import replace

import pytest
from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from tests.ui import quiz
from workbench.core.project.lesson import MAX_TEXT, MAX_TITLE
from workbench.core.project.view import View
from workbench.core.questions.homework import students_copy
from workbench.live.lessons.visit import Visit
from workbench.live.state.document import Work


def text_of(field):
    return field.text() if isinstance(field, QLineEdit) else field.toPlainText()


def paste(field, text):
    QApplication.clipboard().setText(text)
    QTest.keySequence(field, "Ctrl+V")


def fill_past_the_limit(user, field, limit):
    """Returns what the field must hold by then."""
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, "Mine")
    paste(field, "x" * limit)
    assert text_of(field) == "Mine"
    paste(field, "x" * (limit - 7))
    QTest.keyClicks(field, "end!")
    field.selectAll()
    paste(field, "y" * (limit + 1))
    user.settle()
    assert text_of(field) == "Mine" + "x" * (limit - 7) + "end"
    return text_of(field)


@pytest.fixture
def student(user):
    user.workspace.tutor.start(
        Visit(students_copy(quiz.lesson()), file=Work.opened(quiz.scene(), View())), quiz.NUMBER
    )
    return user.settle()


def test_a_students_fields_keep_their_text(student):
    bar, card = student.window.lesson_card.homework, student.window.lesson_card.question
    signed = fill_past_the_limit(student, bar.student, MAX_TITLE)
    assert "limit of 120 characters" in student.strip
    QTest.keyClick(bar.student, "\r")
    assert student.settle().workspace.tutor.visit.student == signed
    reasoning = fill_past_the_limit(student, card.words, MAX_TEXT)
    assert "limit of 5,000 characters" in student.strip
    card.words.moveCursor(QTextCursor.MoveOperation.Start)
    QTest.keyClicks(card.words, "?")
    assert card.words.textCursor().position() == 0
    student.type(card.input.field, "about a half").menu("next step").menu("previous step")
    assert (card.input.field.text(), card.words.toPlainText()) == ("about a half", reasoning)


def test_a_typed_id_loses_what_cannot_be_seen_and_gets_the_same_data(student):
    field = student.window.lesson_card.homework.student
    plain = student.type(field, "s27").dataset.values.tolist()
    field.selectAll()
    paste(field, "s\u200b٢٧")
    QTest.keyClick(field, "\r")
    assert student.settle().dataset.values.tolist() == plain and field.text() == "s27"


def test_an_authors_fields_keep_their_text(user):
    editor = user.menu("add step").window.teaching.editor
    words = editor.words
    fields = {editor.name: MAX_TITLE, words.heading: MAX_TITLE, words.text: MAX_TEXT, words.task: MAX_TEXT}
    typed = []
    for field, limit in fields.items():
        typed.append(fill_past_the_limit(user, field, limit))
        assert f"limit of {limit:,}" in editor.caution.text() and editor.caution.isVisible()
    page = user.pick(editor.add_question, "A choice").window.teaching.editor.question
    for field in (page.prompt, page.forms["choice"].rows[0].text, page.explanation):
        typed.append(fill_past_the_limit(user, field, MAX_TEXT))
        assert "limit of 5,000" in page.warnings.text()
    lesson = user.document.project.lesson
    step, question = lesson.steps[0], lesson.steps[0].question
    kept = (lesson.title, step.title, step.text, step.task, question.prompt, question.options[0])
    assert [*kept, question.explanation] == typed


@pytest.mark.slow
def test_a_page_turn_shows_none_of_the_last_steps_words_while_formulas_are_set(user):
    first = quiz.lesson().steps[quiz.CHOICE]
    question = replace(first.question, prompt="New $p$?", options=("New $a$", "New $b$"))
    second = replace(first, title="Second", text="New $t$ for \\$5.", question=question)
    user.workspace.tutor.start(
        Visit(replace(quiz.lesson(), steps=(first, second)), file=Work.opened(quiz.scene(), View()))
    )
    card = user.settle().window.lesson_card
    proses = (card.text, card.question.prompt, card.question.input.options.buttons[1].words)
    QTest.keySequence(user.window, "PgDown")
    card.show_scene(user.workspace.scene())  # This is the first frame, before any thread can report.
    assert card.title.text() == "Second"
    assert ["".join(prose.parts) for prose in proses] == ["New … for $5.", "Question: New …?", "New …"]
    assert not all(isinstance(part, str) for part in user.settle().window.lesson_card.text.parts)
