"""A lesson with one question of each kind, for the tests of answering."""

from dataclasses import replace

from workbench.core.data.generators import Generator
from workbench.core.models.setup import Setup
from workbench.core.project.project import Lesson, Project, Step
from workbench.core.project.question import Condition, Quantity
from workbench.core.project.view import View
from workbench.core.questions.kinds.choice import ChoiceQuestion
from workbench.core.questions.kinds.drawing import DrawingQuestion
from workbench.core.questions.kinds.goal import GoalQuestion
from workbench.core.questions.kinds.number import NumberQuestion

CHOICE, NUMBER, BOUNDARY, LANDING, GOAL, PLAIN = range(6)


def scene():
    generator = Generator(size=40, seed=3)
    setup = Setup(model={"kind": "logistic", "l2": 0.05, "optimizer": {"kind": "gd"}})
    return Project(generator.draw(), (setup,), generator=generator)


def lesson():
    project, text = scene(), r"Logistic regression scores a point by $f = b + w^\top x$, and descends on $J$."
    options = (
        "It stays where it is",
        r"It moves by $\frac{b}{\|w\|}$",
        "It turns",
        "It depends on the points",
    )
    why = r"The sign of $c\,f$ is that of $f$, so no point changes side."
    more = Condition(quantity=Quantity(name="added-points"), value=1)
    questions = (
        ChoiceQuestion(
            prompt="Double $w$ and $b$. What of the boundary?", options=options, correct=0, explanation=why
        ),
        NumberQuestion(
            prompt="What is $J$ at the start?", quantity=Quantity(step=0), tolerance=0.03, explanation=why
        ),
        DrawingQuestion(prompt="Where will the boundary go?", explanation=why),
        DrawingQuestion(
            prompt="Where will the next step land?", target="next-step", hides="next", explanation=why
        ),
        GoalQuestion(prompt="Add a point.", conditions=(more,), explanation=why),
        None,
    )
    steps = (
        Step(
            project,
            View(step=1 if place == LANDING else None),
            f"Step {place + 1}",
            text,
            "Move a point.",
            question=own,
        )
        for place, own in enumerate(questions)
    )
    return Lesson("Predict first", tuple(steps))


def holding(own):
    return replace(own.steps[0].project, lesson=own)
