"""The choice of tool and class. It hands the mouse on the data plots to the chosen tool."""

from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Qt, Signal

from workbench.core.data.generators import SHAPES
from workbench.core.data.true_curves import TRUE_CURVES
from workbench.core.project.view import Limits
from workbench.core.wording import count
from workbench.live.state.document import NO_ROWS
from workbench.ui.canvas.canvas import Pointer
from workbench.ui.views.base.dragging import Drag, Dragging
from workbench.ui.views.base.prediction import draw_boundary
from workbench.ui.views.data import hover
from workbench.ui.views.data.plot import DataPlot
from workbench.ui.views.data.point_drags import relabel, remove_or_pan
from workbench.ui.views.data.tool_options import ToolOptions
from workbench.ui.views.data.tools import TOOLS


def _under_the_crosshair(plot: DataPlot, pointer: Pointer) -> str:
    from workbench.ui.views.data.point_words import under_the_crosshair

    return under_the_crosshair(plot, pointer)


class Editor(QObject):
    changed = Signal()

    def __init__(self, plot: DataPlot) -> None:
        super().__init__(plot)
        self._plot, self._document = plot, plot.workspace.document
        self.tool, self.options = "add", ToolOptions(self._document)
        self._draggings: dict[DataPlot, Dragging] = {}
        self._guarded: object = None
        self._own_tool = ""  # The user's, while another was chosen for the table's sake.
        self.attach(plot)
        self._document.edited.connect(self._guard_real_data)
        plot.workspace.tutor.changed.connect(self._guard_real_data)
        self._guard_real_data()

    def attach(self, plot: DataPlot) -> None:
        """Listen to a plot. Of plots side by side, the editor works on the one that the pointer is in."""
        for signal in (plot.pressed, plot.moved, plot.zoomed, plot.panned):
            signal.connect(partial(self._turn_to, plot))
        self._draggings[plot] = Dragging(plot, self._start)
        plot.place_teller = partial(_under_the_crosshair, plot)
        plot.moved.connect(self._hover)
        plot.released.connect(lambda pointer: hover.show_marks(self._plot, []))
        plot.left.connect(self._leave)
        plot.zoomed.connect(self._zoom)
        plot.panned.connect(plot.look_at)

    @property
    def dragging(self) -> Dragging:
        return self._draggings[self._plot]

    @property
    def is_projected(self) -> bool:
        return self._plot.is_projected

    @property
    def _draws(self) -> bool:
        """True if the Add tool is a pen, as it is while a question asks for a boundary."""
        return self.tool == "add" and self._plot.workspace.quiz.target in ("boundary", "curve")

    @property
    def hint(self) -> str:
        tool, asking = TOOLS[self.tool], self._document.open_question
        if self._draws:
            return "drag to draw your prediction"
        if asking and tool.edits and "data" in asking.locks:
            return "the points are locked"
        hint = (self.is_projected and tool.projected_hint) or tool.hint
        if self._document.dataset.is_unlabelled:
            return hint.removesuffix(" · drag a cross-section")
        if self._document.dataset.target is None:
            return hint
        if self.is_projected:
            return hint.replace("press a class key, or ", "")
        return tool.number_hints[not self._plot.axes.has_target_up] or hint

    @property
    def active_class(self) -> int:
        return self.options.active_class

    def choose_tool(self, tool: str) -> None:
        self.dragging.finish()
        self.tool, self._own_tool = tool, ""
        self._document.select(NO_ROWS)
        self._plot.set_cursor(TOOLS[tool].cursor)
        hover.clear(self._plot)
        self.changed.emit()

    def choose_class(self, code: int) -> None:
        """Choose the class to place, and give it to the selected points."""
        dataset = self._document.dataset
        if code >= len(dataset.classes) or dataset.target is not None:
            return
        self.options.chosen_class = code
        if len(rows := dataset.rows_of(self._document.selection)):
            relabel(self._document, rows, code)
            if self._document.dataset is not dataset:
                said = f"{count(len(rows), 'selected point')} relabelled."
                self._plot.workspace.say(said, ("Undo", self._document.undo))
        self.changed.emit()

    def select_all(self) -> None:
        self.choose_tool("select")
        self._document.select(self._document.dataset.ids)

    def delete_selected(self) -> None:
        dataset = self._document.dataset
        if len(rows := dataset.rows_of(self._document.selection)):
            self.dragging.finish()
            self._document.select(NO_ROWS)
            self._document.edit_data("Delete points", dataset.without(rows))

    def zoom_by(self, factor: float) -> None:
        frame = self._plot.frame
        self._zoom(frame.zoomed(np.reshape(frame.window, (2, 2)).mean(axis=1), (factor, factor)))

    def _guard_real_data(self) -> None:
        """Choose the probe for a table read outside a lesson, or a stray click would invent a row."""
        document, in_lesson = self._document, self._plot.workspace.tutor.visit is not None
        if self._guarded != (document.table_number, in_lesson):
            self._guarded, tool = (document.table_number, in_lesson), self.tool
            # Drawn points lose their generator when they are prepared, but keep its name.
            drawn = ("", *(shape.title for shapes in (SHAPES, TRUE_CURVES) for shape in shapes.values()))
            was_read = document.project.generator is None and document.dataset.name not in drawn
            is_real = was_read and len(document.dataset) > 0 and not in_lesson
            if is_real and TOOLS[tool].edits:
                self.choose_tool("probe")
                self._own_tool = tool
            elif self._own_tool and not is_real:
                self.choose_tool(self._own_tool)

    def _zoom(self, window: Limits) -> None:
        old = self._plot.frame.window
        one_way = window[:2] == old[:2] or window[2:] == old[2:]
        if self._plot.is_projected:
            self._plot.look_at(window)
        elif window != old:
            self._document.look(window=window, equal_aspect=self._document.view.equal_aspect and not one_way)

    def _turn_to(self, plot: DataPlot, *_: object) -> None:
        if plot is not self._plot:
            self.dragging.finish()
            hover.clear(self._plot)
            self._plot = plot

    def _start(self, press: Pointer) -> Drag:
        if press.button == Qt.MouseButton.RightButton:
            return remove_or_pan(self._plot, press, self.options)
        if self._draws and press.button == Qt.MouseButton.LeftButton:
            return draw_boundary(self._plot, press, None if self.is_projected else self._plot.axes)
        tool = self.tool if press.button == Qt.MouseButton.LeftButton else "pan"
        return TOOLS[tool].start(self._plot, press, self.options)

    def _hover(self, pointer: Pointer) -> None:
        if self._draws:
            self._plot.set_cursor(Qt.CursorShape.CrossCursor)
        else:
            TOOLS[self.tool].hover(self._plot, pointer, self.options, self.dragging.active)

    def _leave(self) -> None:
        hover.clear(self._plot)
