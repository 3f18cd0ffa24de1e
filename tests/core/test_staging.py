"""Which panes and controls a step puts before an audience."""

from dataclasses import replace

import pytest

from workbench.core.data.bases import Polynomial
from workbench.core.models.registry import MODELS
from workbench.core.models.setup import Setup
from workbench.core.project.editing import opening_project
from workbench.core.project.project import Step
from workbench.core.project.view import View
from workbench.core.questions.kinds.choice import ChoiceQuestion
from workbench.core.questions.kinds.drawing import DrawingQuestion
from workbench.core.questions.kinds.goal import GoalQuestion
from workbench.core.questions.staging import staging
from workbench.core.settings import changed, value_at

ALL = ("data", "upper", "details")


def step_of(setup=None, question=None, **view):
    return Step(opening_project().with_setup(setup or Setup()), View(**view), question=question)


@pytest.mark.parametrize(
    ("question", "view", "panes"),
    [
        (ChoiceQuestion(), {}, ("data",)),
        (ChoiceQuestion(), {"tab": "table"}, ("data", "details")),
        (ChoiceQuestion(), {"panes": ("upper",)}, ("data",)),
        (ChoiceQuestion(hides="next"), {}, ALL),
        (GoalQuestion(), {}, ALL),
        (DrawingQuestion(), {"tab": "table"}, ("data",)),
        (DrawingQuestion(target="next-step"), {}, ("upper",)),
    ],
)
def test_an_open_question_leaves_only_the_panes_with_something_to_show(question, view, panes):
    step = step_of(question=question, **view)
    assert staging(step, is_open=True).panes == panes
    assert staging(step).panes == step.view.panes


def test_locked_settings_are_not_offered():
    step = step_of(question=ChoiceQuestion(), sliders=("model", "model.threshold"))
    assert staging(step, is_open=True)[1:] == ((), None)
    assert staging(step).controls == step.view.sliders and staging(step).main.name == "threshold"


def test_text_alone_has_nothing_else():
    assert staging(replace(step_of(), text_alone=True)) == ((), (), None)


@pytest.mark.parametrize("kind", MODELS, ids=lambda kind: kind.title)
def test_every_model_has_a_few_controls_and_a_main_one(kind):
    setup = Setup(model=kind())
    _, controls, main = staging(step_of(setup))
    assert 1 <= len(controls) <= 2 and main.path == controls[0]
    assert main.value(setup) == value_at(setup, main.path)


@pytest.mark.parametrize(
    ("changes", "view", "name"),
    [
        ({}, {}, "l2"),
        ({}, {"tab": "scores"}, "threshold"),
        ({"model.optimizer.learning_rate": 0.123}, {}, "learning_rate"),
        ({"features.basis": Polynomial()}, {}, "degree"),
    ],
)
def test_the_main_setting_is_what_the_author_attended_to(changes, view, name):
    assert staging(step_of(changed(Setup(), changes), **view)).main.name == name
