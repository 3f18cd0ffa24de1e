"""Draws the panes of one step, each as a picture of its own, so that a phone can stack them."""

import re
from collections.abc import Sequence
from functools import partial
from io import BytesIO
from typing import NamedTuple

from PIL import Image
from PySide6.QtGui import QImage

from workbench.core.errors import WorkbenchError
from workbench.files.templates import data_address
from workbench.live.work.jobs import JobPool, UnexpectedError
from workbench.live.work.task import Steps
from workbench.ui.export.figure import Figure, Layout
from workbench.ui.export.published import PublishedScene
from workbench.ui.export.web.background import begun
from workbench.ui.export.web.rows import FirstRows, first_rows
from workbench.ui.panels.readout import Readout
from workbench.ui.views import registry as views

# Small, so that their type can be read at a phone's width.
_ALONE, _AMONG_OTHERS, _SIDE_BY_SIDE = (560, 420, 2.25), (490, 390, 2.0), (760, 400, 1.8)
_SHRINK = 0.55  # Of the sides of a frame in motion. Most of the file is such frames.
_SECOND_ROW = 240  # Pixels, for more than three plots side by side.
_USUAL_KEYS = 8
_ROOM_FOR_A_KEY = 22  # Pixels. Two keys share a line, and a legend may take half of the height.


class Exposure(NamedTuple):
    """The panes at one moment."""

    pictures: list[Steps[str]]  # Each waits for its picture's address.
    descriptions: list[str]
    readout: str


def _packed(image: QImage, is_still: bool) -> str:
    size = image.width(), image.height()
    picture = Image.frombytes("RGB", size, bytes(image.constBits()), "raw", "BGRX", image.bytesPerLine())
    if not is_still:
        picture = picture.resize(
            (round(_SHRINK * size[0]), round(_SHRINK * size[1])), Image.Resampling.HAMMING
        )
    picture.save(file := BytesIO(), "WEBP", quality=80 if is_still else 62, method=3)
    return data_address(file.getvalue(), "image/webp")


def _discard(figure: Figure) -> None:
    """Free a figure's plots, and leave the scene that it shares."""
    for plot, _ in figure.plots:
        plot.deleteLater()


class Easel:
    def __init__(self, published: PublishedScene, panes: Sequence[str], packing: JobPool) -> None:
        self._published, self._packing = published, packing
        self._first = Figure(
            published.project, published.view, Layout(), {}, vector=False, asking=published.asking
        )
        self.workspace = self._first.workspace
        self._readout = Readout(self.workspace)
        self._panes = panes
        self.figures: list[Figure] = []
        self.table: FirstRows | None = None
        self.remarks: list[str] = []  # On what is left out.

    def set_up(self) -> Steps[None]:
        """Make a figure for each pane that has something to show."""
        while self.workspace.jobs.busy:
            yield None
        scene = self.workspace.scene()
        named = {"data": "data", "upper": views.upper_view(scene)[1], "details": views.open_tab(scene)}
        names = [named[pane] for pane in self._panes]
        for name in names:
            if name == "table":
                self.table = first_rows(scene.dataset)
            elif name not in views.PLOTS:
                self.remarks.append(f"This step’s {views.VIEWS[name].title} view is only in the workbench.")
        names = [name for name in names if name in views.PLOTS] or ([] if self.table else ["data"])
        yield from self._make_figures(names)
        empty = {one.layout.plot: one.plots[0][0] for one in self.figures if one.plots[0][0].why_not}
        if empty and (others := [name for name in names if name not in empty]):
            self.remarks += [f"{plot.title}: {plot.why_not}" for plot in empty.values() if not scene.veil]
            yield from self._make_figures(others)

    def _make_figures(self, names: Sequence[str]) -> Steps[None]:
        self._drop_figures()
        scene = self.workspace.scene()
        for name in names:
            width, height, scale = _ALONE if len(names) == 1 else _AMONG_OTHERS
            if name == "data" and len(scene.panels) > 1:
                width, height, scale = _SIDE_BY_SIDE
                height += _SECOND_ROW * (len(scene.panels) > 3)
            figure = self._figure(Layout(name, width, height, scale))
            keys = {key for plot, _ in figure.plots for key in plot.legend(scene)}
            if len(keys) > _USUAL_KEYS:  # A long legend must not take the plot's room.
                _discard(figure)
                height += _ROOM_FOR_A_KEY * (len(keys) - _USUAL_KEYS)
                figure = self._figure(Layout(name, width, height, scale))
            self.figures.append(figure)
        yield from self._settle()

    def _figure(self, layout: Layout) -> Figure:
        project, view, _ = self._published
        return Figure(project, view, layout, {}, vector=False, beside=self._first)

    def _settle(self) -> Steps[list[str]]:
        """Yield until every pane is final, and return the reasons why any part is missing."""
        missing = []
        for figure in self.figures:
            try:
                yield from figure.settle()
            except WorkbenchError as error:
                plots = [plot for plot, _ in figure.plots]
                if any(plot.failure is error for plot in plots) and not isinstance(error, UnexpectedError):
                    missing.append(str(error))
                elif str(error) != plots[0].why_not:  # That one is written in the picture.
                    raise
        while True:
            self._readout.show_scene(self.workspace.scene())
            if not self.workspace.jobs.busy:
                return missing
            yield None

    def expose(self, *, is_still: bool = False) -> Steps[Exposure]:
        missing = yield from self._settle()
        pictures, descriptions = [], []
        for figure in self.figures:
            pictures.append(begun(self._packing, partial(_packed, figure.image(), is_still)))
            descriptions.append(figure.describe())
            yield None
        scene = self.workspace.scene()
        lines = self._readout.text().splitlines()[1:]
        whose = f"{scene.titles[scene.setup.id]}: " if lines else ""
        # A long sum takes several lines.
        readout = re.sub(r"; \s*(?=[+−] )", " ", "; ".join([*lines, *missing]))
        return Exposure(pictures, descriptions, whose + re.sub(r"\s{2,}", "; ", readout))

    def _drop_figures(self) -> None:
        for figure in self.figures:
            _discard(figure)
        self.figures = []

    def close(self) -> None:
        self._drop_figures()
        self._readout.deleteLater()
        self._first.close()
