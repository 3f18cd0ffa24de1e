"""Points are stepped through, added and moved without a mouse, and each is spoken."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.ui.quiz import CHOICE
from tests.ui.test_answering import built_in, following  # noqa: F401
from workbench.core.data.dataset import Column, Dataset, Labels, masks_of
from workbench.core.data.generators import Generator
from workbench.core.models.setup import Setup
from workbench.core.project.project import Project
from workbench.core.project.view import View
from workbench.core.wording import number
from workbench.ui.controls import announcing
from workbench.ui.panels.place_bar import PlaceBar

pytestmark = pytest.mark.slow


@pytest.fixture
def heard(monkeypatch):
    said, event = [], announcing.QAccessibleAnnouncementEvent
    monkeypatch.setattr(
        announcing,
        "QAccessibleAnnouncementEvent",
        lambda widget, text: said.append(text) or event(widget, text),
    )
    return said


def last(heard, start):
    return next(text for text in reversed(heard) if text.startswith(start))


def bar(user):
    return next((one for one in user.window.findChildren(PlaceBar) if one.isVisible()), None)


def place(user, what, *texts):
    """Returns what the bar answers."""
    own = bar(user) or bar(user.key("Shift+K"))
    user.choose(own.what, what)
    for field, text in zip(own.fields, texts, strict=False):
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)
    user.key("Return")
    return own.message.text()


def with_model(kind, **settings):
    return Project(Generator(size=40, seed=3).draw(), (Setup(model={"kind": kind, **settings}),))


def table(columns, values, labels, kind="logistic"):
    dataset = Dataset(tuple(columns), values, labels, np.zeros(len(values), bool), np.arange(len(values)))
    return Project(dataset, (Setup(model={"kind": kind}),))


def test_a_point_is_stepped_to_shown_spoken_relabelled_and_deleted(start, heard):
    user = start(with_model("logistic"), View(window=(50, 58, 50, 58)))
    before, (across, up) = user.dataset, user.dataset.column_names
    user.key(">").key(">")
    (x, y), code = before.values[1], int(before.labels.codes[1])
    predicted = before.classes[int(user.fit.classifier.predict(before.values[1:2]).masks[0]).bit_length() - 1]
    assert last(heard, "Point") == (
        f"Point 2 of 40, class {before.classes[code]}, {across} {number(x)}, {up} {number(y)}, "
        f"predicted {predicted}."
    )
    assert user.window.plot.hasFocus() and user.window.plot.frame.place(before.values[1])
    assert user.key(str(2 - code)).dataset.labels.codes[1] == 1 - code
    assert np.array_equal(user.key("Del").dataset.ids, np.delete(before.ids, 1))
    assert last(heard, "Deleted").startswith("Deleted. Point 2 of 39")
    assert user.key("<").key("<").document.selection.tolist() == [before.ids[-1]]
    count = len(heard)
    user.key("Shift+Left").until(lambda: any(text.startswith(across) for text in heard[count:]))


def test_the_mistakes_are_gone_through_in_turn(start, heard):
    user = start(with_model("logistic"))
    user.key(">").key(str(2 - user.dataset.labels.codes[0])).key("<").key(
        str(2 - user.dataset.labels.codes[-1])
    )
    wrong = np.flatnonzero(
        user.fit.classifier.predict(user.dataset.values).masks != user.dataset.labels.masks
    )
    user.key("Esc").key("Esc")
    reached = [int(user.key("Shift+M").document.selection[0]) for _ in range(len(wrong) + 1)]
    assert len(wrong) > 1 and reached == user.dataset.ids[[*wrong, wrong[0]]].tolist()
    assert last(heard, "Mistake").startswith(f"Mistake 1 of {len(wrong)}. Point {wrong[0] + 1} of 40")


def test_typed_coordinates_add_move_and_pin(start):
    user = start(with_model("logistic"))
    assert not bar(user) and QApplication.focusWidget() is not bar(user.key("Shift+K")).what
    assert [field.accessibleName() for field in bar(user).fields[:2]] == list(user.dataset.column_names)
    assert "needs a number" in place(user, "Add a point", "1", "two") and bar(user).fields[1].hasFocus()
    user.choose(bar(user).label_class, user.dataset.classes[1])
    assert place(user, "Add a point", "0,25", "-1.5").startswith("Added. Point 41 of 41")
    assert user.dataset.values[40].tolist() == [0.25, -1.5] and user.dataset.labels.codes[40] == 1
    assert place(user, "Move the point", "1/4 + 2").startswith("Moved.")
    assert user.dataset.values[40].tolist() == [2.25, -1.5] and len(user.document.history.done) == 2
    assert "predicted" in place(user, "Pin the probe", "1", "2") and user.document.view.probe == (1, 2)
    assert not bar(user.key("Esc")) and user.window.plot.hasFocus() and len(user.document.selection) == 1


def test_a_question_keeps_its_locks_and_its_secret(user, heard):
    written = following(user, CHOICE).document.project
    user.key(">").key("Del").key("Shift+M")
    assert "predicted" not in last(heard, "Point") and "idden until you answer" in user.strip
    for what in ("Add a point", "Move the point"):
        assert place(user, what, "1", "1") == "The points are locked until you answer."
    assert "predicted" not in place(user, "Pin the probe", "1", "1") and user.document.project is written


def test_whole_numbers_categories_and_projections(start):
    rows = np.arange(60)
    columns = (Column("age"), Column("town", ("Ayr", "Bath")), Column("mass"), Column("height"))
    values = np.column_stack([rows, rows % 2, np.sin(rows), np.cos(rows)])
    project = table(columns, values, Labels(("no", "yes"), masks_of(rows % 3 // 2)))
    user = start(project, View(shown=("age", "town"), projection="columns"))
    assert place(user, "Add a point", "7", "Cork") == "“town” is one of Ayr and Bath."
    said = place(user, "Add a point", "7.4", "bath")
    assert "age 7, town Bath" in said and "rounded" in said and "typical" in said
    user.document.look(projection="principal")
    assert "in a projection" in place(user.settle(), "Add a point") and len(user.dataset) == 61


def test_one_column_takes_the_chosen_class(start):
    values = np.linspace(0, 1, 10)[:, None]
    user = start(table([Column("dose")], values, Labels(("no", "yes"), masks_of(np.arange(10) % 2))))
    assert "class yes, dose 0.3." in place(user.key("2"), "Add a point", "0.3")


def test_a_number_to_predict_is_typed_and_spoken(start, heard):
    values = np.linspace(0, 1, 10)[:, None] * (1, 2)
    user = start(table([Column("x"), Column("y", is_target=True)], values, Labels.none(10), "least-squares"))
    assert place(user, "Pin the probe", "0.25") == "Pinned at x 0.25, predicted 0.5."
    assert place(user, "Add a point", "0.5", "3") == "Added. Point 11 of 11, x 0.5, y 3."


def test_a_centre_is_moved_among_points_with_no_labels(start):
    project = with_model("mixture")
    user = start(replace(project, dataset=replace(project.dataset, labels=Labels.none(40))))
    place(user, "Move centre 2", "1.5", "-0.5")
    assert user.window.plot.components.handles.places[1] == pytest.approx([1.5, -0.5])


def test_the_start_and_a_boundary_by_hand_are_typed(start):
    user = start(with_model("logistic", optimizer={"kind": "gd"}))
    (weights := user.window.upper.view()).setFocus()
    place(user, "Move the start", "1", "-2")
    assert user.fit.descent.run.weights[0][list(weights._choice.pair)] == pytest.approx([1, -2])
    user.key("Esc").key("Esc").menu("by hand")
    assert "runs through" in place(user, "Lay the boundary", "0", "1", "2", "0")
    line = user.window.plot.normal.handles[0]
    assert np.array([(0, 1), (2, 0)]) @ line.direction == pytest.approx([line.distance] * 2)


def test_the_arrows_and_the_menu_walk_a_tree(start, heard):
    user = start(with_model("tree"))
    user.window.upper.view().setFocus()
    paths = [user.key(key).document.view.node for key in ("Down", "Right", "Left", "Down", "Up")]
    assert paths == ["", "L", "", "L", ""] and "It splits on" in last(heard, "The root")
    assert user.menu("nodes:next").document.view.node == "L" and user.key("Del").document.view.node is None


def test_undo_in_the_bar_takes_back_the_typing_and_then_the_point(start):
    user = start(with_model("logistic"))
    place(user, "Add a point", "1", "2")
    QTest.keyClicks(field := bar(user).fields[0], "7")
    assert len(user.key("Ctrl+Z").dataset) == 41 and field.text() == "1"
    assert len(user.key("Ctrl+Z").dataset) == 40


def test_a_step_straight_after_the_last_point_has_gone_is_refused(user):
    for name in ("clear", "points:next"):
        user.window.commands[name].trigger()
    assert "There are no points." in user.settle().strip and not len(user.document.selection)
