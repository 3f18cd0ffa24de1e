"""What a drawn boundary's strokes stand for."""

from dataclasses import replace

import numpy as np
import pytest

from workbench.core.project.editing import opening_project
from workbench.core.project.project import Step
from workbench.core.project.question import Answer
from workbench.core.project.view import View
from workbench.core.questions.kinds.drawing import DrawingQuestion
from workbench.core.questions.marking import key_of, mark_of
from workbench.core.questions.step_scene import StepScene
from workbench.core.questions.strokes import judged_lines

WINDOW = (0, 10, 0, 10)
WRITTEN = StepScene.as_written(Step(opening_project(), View(), question=DrawingQuestion()))


def is_right(*strokes):
    answer = Answer(strokes=tuple(tuple(map(tuple, stroke)) for stroke in strokes))
    return mark_of(WRITTEN, StepScene(WRITTEN.step, replace(WRITTEN.project, answer=answer))).is_right


def along(low, high, vertices=2):
    start, *_, end = np.array(key_of(WRITTEN).value[0])
    return start + np.outer(np.linspace(low, high, vertices), end - start)


def test_a_short_straight_stroke_is_judged_as_its_line():
    wobble = np.random.default_rng(0).uniform(-0.025, 0.025, (40, 2))
    assert (
        is_right(along(0.35, 0.65))
        and is_right(along(0.1, 0.15))
        and is_right(along(0.35, 0.65, 40) + wobble)
    )
    assert is_right(along(0.2, 0.3), along(0.7, 0.6))
    assert is_right(along(0.45, 0.55) + np.array([(0.15, 0.15), (-0.15, -0.15)])) is False
    assert is_right(along(0.35, 0.65) + 0.6) is False


def test_a_dot_is_no_answer_and_spoils_none():
    assert is_right(along(0.5, 0.5, 1)) is None and is_right(along(0.5, 0.505, 5)) is None
    assert is_right(along(0.35, 0.65), [(3.0, 3.0)])


@pytest.mark.parametrize(
    ("strokes", "expected"),
    [
        ([[(4, 4), (6, 6)]], [[(0, 0), (10, 10)]]),
        ([[(3, 4), (3, 6)], [(7, 6), (7, 4)]], [[(3, 0), (3, 10)], [(7, 10), (7, 0)]]),
        ([[(5, 5), (5, 7)], [(5, 5), (7, 5)]], [[(5, 5), (5, 10)], [(5, 5), (10, 5)]]),
        ([[(5, 2), (5, 8)], [(7, 5), (8, 5)]], [[(5, 0), (5, 10)], [(5, 5), (10, 5)]]),
        ([[(4, 4), (5, 6), (6, 4)]], [[(4, 4), (5, 6), (6, 4)]]),
        ([[(12, 4), (12, 6)]], [[(12, 4), (12, 6)]]),
    ],
    ids=["one", "parallel", "corner", "junction", "bent", "outside"],
)
def test_straight_strokes_run_on_to_the_edge_or_to_each_other(strokes, expected):
    assert np.array(judged_lines(strokes, WINDOW)) == pytest.approx(np.array(expected, float), abs=1e-6)
