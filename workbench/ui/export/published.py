"""A step's scene as it may be handed out."""

from dataclasses import replace
from typing import NamedTuple

from workbench.core.project.project import Lesson, Project
from workbench.core.project.question import Answer
from workbench.core.project.view import View
from workbench.live.state.asking import Asking
from workbench.live.state.veil import Veil


class PublishedScene(NamedTuple):
    """What a `Figure` needs. It must be given the `asking` too, which brings the veil."""

    project: Project
    view: View
    asking: Asking | None

    @property
    def is_open(self) -> bool:
        """True if it has a question that is still to be answered."""
        return bool(self.asking and self.asking.is_open(self.project))

    @property
    def veil(self) -> Veil | None:
        return self.asking.veil if self.asking and self.is_open else None


def published_scene(lesson: Lesson, place: int, *, answers: bool) -> PublishedScene:
    """Return a step as its author wrote it: veiled, or with `answers` as Reveal leaves it."""
    step = replace(lesson.steps[place], edited=None)
    project, view = replace(step.project, answer=None), step.view
    if step.question is None:
        return PublishedScene(project, view, None)
    asking = Asking(step, step.question, lesson.homework)
    if not answers or lesson.homework:
        return PublishedScene(project, view, asking)
    veil, quantity = asking.veil, step.question.asked_quantity
    if veil and step.plays and not asking.target:
        view = replace(view, step=None)
    elif veil and quantity:
        if veil.cuts or quantity.step is not None:
            view = replace(view, step=quantity.step)
    elif veil and veil.step is not None:
        view = replace(view, step=veil.step + 1)
    return PublishedScene(replace(project, answer=Answer(committed=True)), view, asking)
