"""A picture without a window, for the command line."""

import os
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QCoreApplication

from workbench.core.project.project import Project
from workbench.core.project.view import View
from workbench.live.work.task import Steps
from workbench.ui.application.process import prepare, responsive
from workbench.ui.export.figure import usual_layout
from workbench.ui.export.pictures import write_picture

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
