"""Puts a lesson's web page together."""

from workbench.core.project.project import Lesson
from workbench.files.templates import render_page
from workbench.live.work.task import Steps


def lesson_page(lesson: Lesson, answers: bool) -> Steps[bytes]:
    yield None
    return render_page("lesson.html", title=lesson.title, lesson=lesson)
