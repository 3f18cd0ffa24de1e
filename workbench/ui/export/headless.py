"""A picture without a window, for the command line and the API."""

import os
import time
from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QEvent

from workbench.core.models.fitting import Fit
from workbench.core.project.project import Project
from workbench.core.project.view import View
from workbench.live.work.task import Steps
from workbench.ui.application.process import prepare, responsive
from workbench.ui.export.figure import usual_layout
from workbench.ui.export.pictures import picture_bytes, write_picture

T = TypeVar("T")


def finish(steps: Steps[T]) -> T:
    with closing(steps):
        try:
            while True:
                if next(steps) is None:
                    time.sleep(0.001)
                QCoreApplication.processEvents()
        except StopIteration as end:
            return end.value  # type: ignore[no-any-return]


def finish_as_guest(steps: Steps[T]) -> T:
    """Take the steps in a process that goes on afterwards, and leave it as it was."""
    with responsive(owns_process=False):
        try:
            return finish(steps)
        finally:
            QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def drawn_picture(
    project: Project, view: View, known: Mapping[int, Fit], looks: Mapping[str, Any], suffix: str
) -> tuple[bytes, int, int]:
    """Return a picture's file, width and height, and leave the process as it was."""
    layout = replace(usual_layout(looks["plot"], suffix), **looks)
    return finish_as_guest(picture_bytes(project, view, layout, known, suffix)), layout.width, layout.height


def export_picture(
    project: Project,
    view: View,
    path: str | os.PathLike[str],
    *,
    plot: str = "data",
    width: int | None = None,
    height: int | None = None,
    scale: float | None = None,
    dark: bool = False,
    notes: bool = True,
) -> None:
    sizes = {"width": width, "height": height, "scale": scale}
    given = {name: value for name, value in sizes.items() if value is not None}
    layout = replace(usual_layout(plot, Path(path).suffix), dark=dark, notes=notes, **given)  # type: ignore[arg-type]
    prepare()
    with responsive():
        finish(write_picture(project, view, layout, {}, Path(path)))
