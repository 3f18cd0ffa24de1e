"""Hands a lesson out, in the form that the file's ending names."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from workbench.core.project.project import Lesson
from workbench.files.atomic import replacing
from workbench.files.publishing import PUBLISHED_FORMS, check_publishing
from workbench.live.work.task import Steps


def write_published(lesson: Lesson, path: Path, *, answers: bool) -> Steps[None]:
    check_publishing(lesson, path, answers=answers)
    module, function = PUBLISHED_FORMS[path.suffix.lower()].writer.split(":")
    writer: Callable[[Lesson, bool], Steps[bytes]] = getattr(
        import_module(f"workbench.ui.export.{module}"), function
    )
    content = yield from writer(lesson.as_written(), answers)
    with replacing(path) as temporary:
        temporary.write_bytes(content)
