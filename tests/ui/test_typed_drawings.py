"""A drawing is answered by typing its points in the question's card."""

import numpy as np
import pytest

from tests.ui.quiz import BOUNDARY, LANDING
from tests.ui.test_answering import built_in, card, following  # noqa: F401
from workbench.core.data.dataset import Column
from workbench.core.errors import WorkbenchError
from workbench.core.geometry.axes import Axis
from workbench.core.questions.drawings import next_step, true_boundary
from workbench.core.questions.step_scene import StepScene
from workbench.core.questions.typed_places import read_strokes, spelled_strokes

AXES, WINDOW = (Axis(0, Column("a")), Axis(1, Column("b"))), (-4, 4, -4, 4)


@pytest.mark.parametrize(
    "text",
    [
        "(0.5, -1) (2, 3)",
        "(0.5,−1),(2,3)",
        "(0,5; -1) to (2;3)",
        "0,5 -1 2 3",
        "0.5, -1; 2, 3",
        "(1/2 -1)(2 3)",
    ],
)
def test_points_are_read_in_the_usual_spellings(text):
    assert read_strokes(text, AXES, WINDOW) == (((0.5, -1), (2, 3)),)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("(1, 2)", "two points or more"),
        ("(1, 2) (3", "pair of brackets"),
        ("1 2 3", r"two numbers: \(a, b\)"),
        ("(1, 2) (3, four)", "“b” needs a number"),
        ("(1, 2) (1.001, 2)", "too close"),
        ("(1, 2) (900, 2)", "a from −4 to 4"),
    ],
)
def test_what_is_no_line_is_refused(text, reason):
    with pytest.raises(WorkbenchError, match=reason):
        read_strokes(text, AXES, WINDOW)


def test_strokes_on_a_log_axis_are_typed_in_the_datas_units():
    axes, text = (Axis(0, Column("a"), log=True), AXES[1]), "(1, 0) (100, 2) and (10, 1) (10, 3)"
    strokes = read_strokes(text, axes, WINDOW)
    assert strokes == (((0, 0), (2, 2)), ((1, 1), (1, 3))) and spelled_strokes(strokes, axes) == text


@pytest.mark.slow
def test_a_typed_boundary_is_drawn_read_back_undone_and_marked(user):
    field = card(following(user, BOUNDARY)).input.field
    assert "no answer yet" in card(user.type(field, "(1, 2)")).status.text()
    assert not user.document.asking.is_answered(user.document.project)
    ends = true_boundary(StepScene.as_written(user.document.asking.step))[0][[0, -1]].round(2)
    user.type(field, " ".join(f"({a}, {b})" for a, b in ends))
    assert (
        np.array_equal(user.document.project.answer.strokes, [ends]) and user.window.plot.layers["prediction"]
    )
    assert card(user).status.text().startswith("Read as a line from x₁ ") and user.fit is None
    assert not user.menu("undo").document.project.answer and not field.text()
    assert user.menu("redo").document.project.answer and field.text().startswith("(")
    assert card(user.menu("commit")).status.text().startswith("✓ Right.") and field.isReadOnly()


@pytest.mark.slow
def test_a_typed_landing_names_the_weights_and_is_marked(user):
    field = card(following(user, LANDING)).input.field
    across, up = next_step(StepScene.as_written(user.document.asking.step))[1].round(4)
    user.type(field, f"{across}; {up}".replace(".", ","))
    assert user.document.project.answer.strokes == (((across, up),),)
    assert all(name.split()[0] in card(user).status.text() for name in user.window.upper.view().axis_titles)
    assert card(user.menu("commit")).status.text().startswith("✓ Right.")
