"""Small lessons, and their publishing, for the tests of web pages."""

from dataclasses import replace

from workbench.api.publishing import publish_lesson
from workbench.core.models.linear.kinds import Logistic
from workbench.core.models.setup import Setup
from workbench.core.project.editing import opening_project
from workbench.core.project.view import View

ONLY_DATA = View(panes=("data",), sliders=())


def scene_with(**settings):
    return replace(opening_project(), setups=(Setup(model=Logistic(**settings)),))


def published(lesson, folder, *, answers=False):
    publish_lesson(lesson, path := folder / "lesson.html", answers=answers)
    return path
