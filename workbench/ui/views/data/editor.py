"""The mouse on the data plot. Each gesture is a generator that is sent the pointer until the release."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import partial
from time import perf_counter

import numpy as np
from PySide6.QtCore import QObject, Qt, Signal

from workbench.core.arrays import Floats, Ints, Masks
from workbench.core.data.dataset import masks_of
from workbench.core.geometry.axes import Axes
from workbench.live.document import NO_ROWS
from workbench.live.workspace import LARGE
from workbench.ui.canvas.canvas import Pointer
from workbench.ui.canvas.marks import Area, Dots, Lines, Mark, box
from workbench.ui.style.markers import Marker
from workbench.ui.views.base.dragging import Drag, Dragging, as_one_edit, pan
from workbench.ui.views.base.point_marks import CROWD, point_size
from workbench.ui.views.data import boundary_drag
from workbench.ui.views.data.plot import DataPlot

_LEFT, _RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
_SHAKE = 3  # Pixels that a click may wander.
_SPRAYS_A_SECOND = 40


@dataclass(frozen=True)
class Tool:
    title: str
    key: str
    hint: str
    cursor: Qt.CursorShape = Qt.CursorShape.CrossCursor


TOOLS = {
    "add": Tool("Add", "A", "click to add · drag to move · right-click to remove"),
    "spray": Tool("Spray", "S", "drag to spray points · [ and ] size the brush"),
    "select": Tool(
        "Select", "V", "drag a box · then move, press a class key, or Delete", Qt.CursorShape.ArrowCursor
    ),
    "erase": Tool("Erase", "E", "drag to erase points · [ and ] size the brush"),
    "probe": Tool("Probe", "P", "point to probe · click pins, Esc frees · drag a cross-section"),
    "pan": Tool("Pan", "H", "drag to pan · scroll to zoom", Qt.CursorShape.OpenHandCursor),
}


class Editor(QObject):
    changed = Signal()

    def __init__(self, plot: DataPlot) -> None:
        super().__init__(plot)
        self._plot, self._workspace, self._document = plot, plot.workspace, plot.workspace.document
        self.tool, self.brush = "add", 28.0
        self._class = 0
        self._random = np.random.default_rng(0)
        self._draggings: dict[DataPlot, Dragging] = {}
        self.attach(plot)

    def attach(self, plot: DataPlot) -> None:
        """Of plots side by side, the editor works on the one that the pointer is in."""
        for signal in (plot.pressed, plot.moved, plot.zoomed):
            signal.connect(partial(self._turn_to, plot))
        self._draggings[plot] = Dragging(plot, self._start)
        plot.moved.connect(self._hover)
        plot.released.connect(lambda pointer: self._show([]))
        plot.left.connect(self._leave)
        plot.zoomed.connect(self._zoom)

    @property
    def dragging(self) -> Dragging:
        return self._draggings[self._plot]

    def _turn_to(self, plot: DataPlot, *_: object) -> None:
        if plot is not self._plot:
            self.dragging.finish()
            self._leave()
            self._plot = plot

    def _leave(self) -> None:
        self._show([])
        self._probe_at(None)

    def _probe_at(self, point: Floats | None) -> None:
        if point is not None or self._plot.probe.pointer is not None:
            self._plot.probe.pointer = point
            self._workspace.pointed.emit()

    @property
    def active_class(self) -> int:
        return min(self._class, len(self._document.dataset.classes) - 1)

    @property
    def _axes(self) -> Axes:
        return Axes.of(self._document.dataset, self._document.view, self._document.setup.features)

    def choose_tool(self, tool: str) -> None:
        self.dragging.finish()
        self.tool = tool
        self._document.select(NO_ROWS)
        self._plot.set_cursor(TOOLS[tool].cursor)
        self._leave()
        self.changed.emit()

    def choose_class(self, code: int) -> None:
        """Selected points take the class too. With several labels they gain it, or lose it if all had it."""
        dataset = self._document.dataset
        if code >= len(dataset.classes):
            return
        self._class = code
        if len(rows := dataset.rows_of(self._document.selection)):
            self._relabel(rows)
        self.changed.emit()

    def resize_brush(self, factor: float) -> None:
        self.brush = float(np.clip(self.brush * factor, 6, 200))

    def select_all(self) -> None:
        self.choose_tool("select")
        self._document.select(self._document.dataset.ids)

    def zoom_by(self, factor: float) -> None:
        frame = self._plot.frame
        self._zoom(frame.zoomed(np.reshape(frame.window, (2, 2)).mean(axis=1), (factor, factor)))

    def delete_selected(self) -> None:
        dataset = self._document.dataset
        if len(rows := dataset.rows_of(self._document.selection)):
            self.dragging.finish()
            self._document.select(NO_ROWS)
            self._document.edit_data("Delete points", dataset.without(rows))

    def _zoom(self, window: tuple[float, float, float, float]) -> None:
        old = self._plot.frame.window
        one_way = window[:2] == old[:2] or window[2:] == old[2:]
        if window != old:
            self._document.look(window=window, equal_aspect=self._document.view.equal_aspect and not one_way)

    def _relabel(self, rows: Ints) -> None:
        dataset, bit = self._document.dataset, masks_of([self.active_class])
        masks: Masks = bit
        if dataset.labels.multilabel:
            own = dataset.labels.masks[rows]
            masks = own & ~bit if (own & bit).all() else own | bit
        self._document.edit_data("Relabel points", dataset.with_masks(rows, masks))

    def _row_at(self, pixel: Floats) -> Ints:
        """The nearest point within reach: one row or none."""
        reach = (point_size(len(self._document.dataset)) / 2 + 3.5) * self._plot.frame.scale
        rows, offsets = self._rows_around(pixel, reach)
        return rows[np.argsort(np.hypot(*offsets.T))[:1]]

    def _rows_around(self, pixel: Floats, reach: float) -> tuple[Ints, Floats]:
        """Those in a square about a pixel, and their offsets from it. One column rules out most."""
        frame, axes, dataset = self._plot.frame, self._axes, self._document.dataset
        low, high = axes.shown[0].value(frame.points(pixel + np.array([(-reach, 0), (reach, 0)]))[:, 0])
        across = dataset.values[:, axes.columns[0]]
        rows = np.flatnonzero((across >= low) & (across <= high))
        offsets = frame.pixels(axes.positions(dataset, rows)) - pixel
        near = (np.abs(offsets) <= reach).all(axis=1)
        return rows[near], offsets[near]

    def _show(self, marks: list[Mark]) -> None:
        if marks or self._plot.tool_marks:
            self._plot.tool_marks = marks
            self._workspace.pointed.emit()

    def _hover(self, pointer: Pointer) -> None:
        frame = self._plot.frame
        if self.tool in ("spray", "erase"):
            circle = self.brush * np.exp(2j * np.pi * np.linspace(0, 1, 41))
            outline = frame.points(pointer.pixel + np.column_stack([circle.real, circle.imag]))
            colour = (
                frame.theme.class_colour(self.active_class) if self.tool == "spray" else frame.theme.muted
            )
            self._show([Lines([outline], colour, 1.3, dashed=self.tool == "erase")])
        elif (
            self.dragging.active and self._document.lifted is not None and len(self._document.dataset) > LARGE
        ):
            # The point itself moves only as fast as it is fitted.
            self._show([Dots(pointer.point, Marker("circle", 12, frame.theme.card, frame.theme.text, 2))])
        elif self.tool == "probe":
            self._probe_at(
                pointer.point if frame.inside(pointer.pixel) and not self.dragging.active else None
            )
        if not self.dragging.active:
            can_hold = self.tool in ("add", "select") and self._is_sparse and len(self._row_at(pointer.pixel))
            over = can_hold or self._is_on_handle(pointer)
            self._plot.set_cursor(Qt.CursorShape.OpenHandCursor if over else TOOLS[self.tool].cursor)

    def _is_on_handle(self, pointer: Pointer) -> bool:
        return self.tool in ("add", "select") and bool(boundary_drag.handle_at(self._plot, pointer.pixel))

    @property
    def _is_sparse(self) -> bool:
        return len(self._document.dataset) <= CROWD

    def _start(self, press: Pointer) -> Drag:
        if press.button == _RIGHT:
            return self._remove_or_pan(press)
        if press.button != _LEFT or self.tool == "pan":
            return pan(self._plot, press, lambda window: self._document.look(window=window))
        if self.tool == "probe":
            return boundary_drag.probe(self._plot, press)
        if self._is_on_handle(press):
            return as_one_edit(self._document, boundary_drag.move_boundary(self._plot, press))
        gestures: dict[str, Callable[[Pointer], Drag]] = {
            "add": self._add_or_move,
            "spray": self._spray,
            "select": self._select_or_move,
            "erase": self._erase,
        }
        return as_one_edit(self._document, gestures[self.tool](press))

    @staticmethod
    def _until_moved(press: Pointer) -> Generator[None, Pointer, Pointer]:
        while np.abs((pointer := (yield)).pixel - press.pixel).max() <= _SHAKE:
            pass
        return pointer

    def _remove_or_pan(self, press: Pointer) -> Drag:
        if len(rows := self._row_at(press.pixel)):
            self._document.edit_data("Remove a point", self._document.dataset.without(rows))
        else:
            yield from pan(self._plot, press, lambda window: self._document.look(window=window))

    def _add(self, points: Floats, text: str) -> None:
        document, axes = self._document, self._axes
        dataset, codes = document.dataset, np.full(len(points), self.active_class)
        if axes.is_line and not dataset.labels.multilabel:  # Here the height is the label.
            last = len(dataset.classes) - 1
            codes = np.clip(np.round(points[:, 1] * last), 0, last).astype(np.intp)
        grown = dataset.with_rows(axes.rows(points, dataset), masks_of(codes))
        earlier = NO_ROWS if document.lifted is None else document.lifted
        document.edit_data(text, grown, np.concatenate([earlier, grown.ids[len(dataset) :]]))

    def _add_or_move(self, press: Pointer) -> Drag:
        rows = self._row_at(press.pixel)
        if not len(rows):
            self._add(press.point[None], "Add a point")
            yield from self._move(np.array([len(self._document.dataset) - 1]), press, "Add a point")
            return
        before = self._document.dataset
        try:
            yield from self._move(rows, press, "Move a point")
        finally:
            if self._document.dataset is before and before.labels.multilabel:
                self._relabel(rows)

    def _move(self, rows: Ints, press: Pointer, text: str) -> Drag:
        document, axes, dataset = self._document, self._axes, self._document.dataset
        origins = axes.positions(dataset, rows)
        pointer = yield from self._until_moved(press)
        while True:
            frame = self._plot.frame
            point = frame.points(np.clip(pointer.pixel, 0, (frame.width, frame.height)))
            values = axes.values(origins + (point - press.point))
            document.edit_data(text, dataset.with_values(rows, axes.columns, values), dataset.ids[rows])
            pointer = yield

    def _spray(self, press: Pointer) -> Drag:
        pointer, due = press, 0.0
        while True:
            if perf_counter() >= due:
                due = perf_counter() + 1 / _SPRAYS_A_SECOND
                amount = 5 if pointer is press else 1 + int(self.brush // 40)
                pixels = pointer.pixel + self._random.standard_normal((amount, 2)) * self.brush / 2
                if len(pixels := pixels[self._plot.frame.inside(pixels)]):
                    self._add(self._plot.frame.points(pixels), "Spray points")
            pointer = yield

    def _erase(self, press: Pointer) -> Drag:
        last = pointer = press
        while True:
            # The whole stretch since the last event is swept, so that a quick stroke leaves no gaps.
            stroke = pointer.pixel - last.pixel
            rows, offsets = self._rows_around(last.pixel, self.brush + np.abs(stroke).max())
            with np.errstate(all="ignore"):
                along = np.clip(offsets @ stroke / max(float(stroke @ stroke), 1e-9), 0, 1)
                rows = rows[np.hypot(*(offsets - along[:, None] * stroke).T) <= self.brush]
            if len(rows):
                self._document.edit_data("Erase points", self._document.dataset.without(rows))
            last, pointer = pointer, (yield)

    def _select_or_move(self, press: Pointer) -> Drag:
        document, dataset = self._document, self._document.dataset
        kept = document.selection if press.modifiers & Qt.KeyboardModifier.ShiftModifier else NO_ROWS
        if len(rows := self._row_at(press.pixel)):
            if dataset.ids[rows[0]] not in document.selection:
                document.select(np.union1d(kept, dataset.ids[rows]))
            yield from self._move(dataset.rows_of(document.selection), press, "Move points")
        document.select(kept)
        points, accent = self._axes.positions(dataset), self._plot.theme.accent
        try:
            while True:
                pointer = yield
                low, high = np.minimum(press.point, pointer.point), np.maximum(press.point, pointer.point)
                outline = box(low[0], high[0], low[1], high[1])
                self._show([Area(outline, accent, 0.1), Lines([outline], accent)])
                inside = dataset.ids[((points >= low) & (points <= high)).all(axis=1)]
                document.select(np.union1d(kept, inside) if len(kept) else inside)
        finally:
            self._show([])
