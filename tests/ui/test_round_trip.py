"""Homework from end to end, through real events: author, assign, answer as three students, hand in, mark."""

import csv

import numpy as np
import pytest
from PySide6.QtTest import QTest

from tests.ui.test_marking import cells, click_cell, mark, name_a_file

CHOICE, NUMBER, BOUNDARY, LANDING, GOAL = range(5)


def write_the_lesson(user):
    def asking(kind):
        editor = user.menu("add step").window.teaching.editor
        user.pick(editor.add_question, kind)
        QTest.keyClicks(editor.question.prompt, f"{kind}?")
        return editor.question.forms[kind.removeprefix("A ")]

    user.menu("last")
    form = asking("A choice")
    for own, text in zip(form.rows, ("Falls", "Rises"), strict=False):
        QTest.keyClicks(own.text, text)
    user.push(form.rows[1].right)
    user.choose(asking("A number").quantity.name, "J")
    asking("A drawing")
    user.menu("first")
    user.choose(asking("A drawing").target, "Where the next step will land")
    user.menu("last")
    condition = asking("A goal").rows[0]
    user.choose(condition.quantity.name, "Points added or moved").choose(condition.relation, "=")
    return user.type(condition.value, "1")


def by_hand(dataset):
    """The opening scene's descent, written out: J at its end, the first step's landing, and the boundary."""
    mean, spread, labels = dataset.values.mean(0), dataset.values.std(0), dataset.labels.codes
    X, path = np.c_[np.ones(len(labels)), (dataset.values - mean) / spread], [np.array([0, -1, 1.5])]
    for _ in range(80):
        w = path[-1]
        path.append(w - 0.8 * (X.T @ (1 / (1 + np.exp(-X @ w)) - labels) / len(X) + 0.01 * w * [0, 1, 1]))
    w = path[-1]
    J = np.logaddexp(0, (1 - 2 * labels) * (X @ w)).mean() + 0.005 * w[1:] @ w[1:]
    ends = [mean + spread * (-(w[0] + w[2] * up) / w[1], up) for up in (1.6, -1.6)]
    return J, path[1][1:], ends


def sit(start, copy, student):
    user = name_a_file(start().menu("open"), copy)
    return user.type(user.window.lesson_card.homework.student, student), user.window.lesson_card


@pytest.mark.slow
def test_from_writing_a_lesson_to_the_table_of_marks(user, start, tmp_path):
    own, copy, folder = tmp_path / "week.workbench", tmp_path / "copy.workbench", tmp_path / "in"
    folder.mkdir()
    name_a_file(write_the_lesson(user).menu("save"), own)
    name_a_file(user.menu("assign"), copy)
    user.window.close()

    ann, card = sit(start, copy, "ann")
    ann.push("Option B").menu("next step")
    J, landing, ends = by_hand(ann.dataset)
    QTest.keyClicks(card.question.words, "=I ran it by hand")
    ann.type(card.question.input.field, f"{J:.4f}").menu("next step").drag(*ends).menu("next step")
    ann.click(landing, ann.window.upper.view()).menu("next step").click((2.8, -3))
    assert "every question answered" in name_a_file(ann.push(card.homework.hand_in), folder / "a").strip
    her_data = ann.dataset.values

    bob, card = sit(start, copy, "007")
    bob.push("Option A").menu("next step")
    assert by_hand(bob.dataset)[0] != pytest.approx(J, rel=0.03)
    bob.type(card.question.input.field, f"{J:.4f}").menu("next step").drag(
        (-2, -2), (2, 2)
    )  # Copied from Ann.
    bob.menu("next step").menu("next step").click((2.8, -3)).click((-2.8, 2.8))
    name_a_file(bob.push(card.homework.hand_in), folder / "b")

    cy, card = sit(start, copy, "cy")
    cy.push("Option A").push("Option B").menu("save")
    (folder / "c.workbench").write_bytes(copy.read_bytes())  # The homework itself, in place of a hand-in.

    lecturer = name_a_file(start().menu("open"), own)
    assert cells(mark(lecturer, folder)) == [
        ["007", "marked", "0", *"✗✗✗–✗"],
        ["ann", "marked", "5", *"✓✓✓✓✓"],
        ["cy", "marked", "1", *"✓––––"],
    ]
    name_a_file(lecturer.push("Export as CSV…"), tmp_path / "marks.csv")
    rows = csv.DictReader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines())
    assert [(row["student"], row["total"], row["their words"]) for row in rows] == [
        ("ann", "5", "step 2: =I ran it by hand"),
        ("'007", "0", ""),
        ("cy", "1", ""),
    ]

    click_cell(lecturer, "ann", CHOICE).push("Open the hand-in")
    question = lecturer.window.lesson_card.question
    for place in range(5):
        assert question.status.text().startswith("✓") and lecturer.fit
        assert question.words.isVisible() == (place == NUMBER)
        if place < GOAL:
            lecturer.menu("next step")
    assert np.array_equal(lecturer.dataset.values, her_data) and not lecturer.workspace.tutor.has_unsaved_work
    click_cell(lecturer.menu("mark"), "007", NUMBER).push("Open the hand-in")
    assert question.status.text().startswith("✗")
