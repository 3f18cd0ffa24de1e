"""Publishes a lesson without a window."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.api.window import start_qt
from workbench.core.project.project import Lesson
from workbench.files.publishing import check_publishing

if TYPE_CHECKING:
    from workbench.live.work.task import Steps


def publish_lesson(
    lesson: Lesson, path: Path, *, answers: bool, show_progress: Callable[[float], object] | None = None
) -> None:
    check_publishing(lesson, path, answers=answers)
    start_qt()
    from PySide6.QtCore import QCoreApplication, QEvent

    from workbench.ui.application.process import collect_garbage, responsive
    from workbench.ui.export.headless import finish
    from workbench.ui.export.publishing import write_published

    def tidy_up() -> None:
        """Free the figures that are done with, as a window's event loop would."""
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        collect_garbage()

    def watched() -> "Steps[None]":
        with closing(write_published(lesson, path, answers=answers)) as steps:
            for share in steps:
                if share is not None:
                    tidy_up()
                    if show_progress:
                        show_progress(share)
                yield share

    with responsive(owns_process=False):
        try:
            finish(watched())
        finally:
            tidy_up()
