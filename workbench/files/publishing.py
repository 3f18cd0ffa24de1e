"""The forms in which a lesson is handed out, and what is refused before anything is drawn."""

import os
from pathlib import Path
from typing import NamedTuple

from workbench.core.errors import UsageError, WorkbenchError
from workbench.core.project.project import Lesson
from workbench.core.wording import listing


class PublishedForm(NamedTuple):
    title: str
    about: str
    writer: str  # In `ui/export`, as "module:function". It is `(lesson, answers) -> Steps[bytes]`.


PUBLISHED_FORMS = {
    ".html": PublishedForm("Web page", "one web page that needs no other file", "web.page:lesson_page"),
    ".pdf": PublishedForm("PDF slides", "slides, a page for each step", "slides.deck:lesson_slides"),
}


def check_ending(path: Path) -> None:
    if path.suffix.lower() not in PUBLISHED_FORMS:
        raise UsageError(f"“{path}” must end in {' or '.join(PUBLISHED_FORMS)}, which says what to write.")


def check_publishing(lesson: Lesson, path: Path, *, answers: bool) -> None:
    from workbench.files.projects import is_project  # The menu needs the forms, and must not wait for this.

    check_ending(path)
    if answers and lesson.homework:
        raise WorkbenchError(
            "This is a students’ copy, which holds no answers. Publish it without them, or use the "
            "lecturer’s own lesson."
        )
    # A project opens whatever its name ends in, so this may be the lesson's own file, or a link to it.
    if os.path.isfile(path) and is_project(path):  # noqa: PTH113  (Path raises for a name that is too long.)
        raise UsageError(f"“{path.name}” holds a project, which would be lost. Choose another name.")
    if not os.path.isdir(path.parent):  # noqa: PTH112
        raise WorkbenchError(f"“{path}” cannot be written: its folder does not exist.")


def giveaways(lesson: Lesson) -> list[str]:
    """Return a warning for each question whose hidden fit another published step shows."""
    from workbench.core.questions.review import places_showing

    warnings = []
    for place in lesson.asking:
        others = [other for other in places_showing(lesson, place) if not lesson.steps[other].text_alone]
        if others:
            numbers = listing(str(other + 1) for other in others)
            noun = "steps" if others[1:] else "step"
            warnings.append(f"The fit that step {place + 1} hides is shown in {noun} {numbers}.")
    return warnings
