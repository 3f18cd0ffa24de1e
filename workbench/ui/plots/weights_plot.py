"""Weight space: the loss over a plane, with the path across it."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Qt

from workbench.core.arrays import Floats
from workbench.core.fitting import Fit
from workbench.core.geometry.axes import padded_range
from workbench.core.geometry.grid import Grid
from workbench.core.geometry.surface import Plane, loss_surface, weight_names
from workbench.core.view import Window
from workbench.core.wording import listing
from workbench.live.bench import Bench
from workbench.live.derived import Derived
from workbench.live.scene import Scene
from workbench.ui.plots.canvas import Pointer
from workbench.ui.plots.captions import Label, Note
from workbench.ui.plots.dragging import Drag, Dragging, as_one_edit, pan
from workbench.ui.plots.frame import Frame
from workbench.ui.plots.markers import Marker
from workbench.ui.plots.marks import Cached, Dots, Lines, Mark
from workbench.ui.plots.plot import NotApplicable, Plot, SteadyWindow
from workbench.ui.plots.shading import height_marks
from workbench.ui.plots.ticks import Scale
from workbench.ui.widgets import Picker

_EXACT_AT_ONCE = 400  # Scores for each point of the plane. Past this, a preview comes first.
_CONTOURS = 9
_GRIP = 12  # Pixels.


@dataclass(frozen=True, eq=False)
class _Surface:
    mark: Mark
    preview: bool


class WeightsPlot(Plot):
    title = "Weights"
    about = "The loss over a plane of two weights, with the optimizer's path."

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self._steady = SteadyWindow()
        self._rough: Derived[_Surface] = bench.derived()
        self._exact: Derived[_Surface] = bench.derived()
        self._shown: tuple[Fit, Plane, tuple[int, int]] | None = None
        self.pickers = [
            Picker(f"Weight {way}", f"The weight on the {way} axis.", 12)
            for way in ("horizontal", "vertical")
        ]
        for place, picker in enumerate(self.pickers):
            picker.picked.connect(lambda index, place=place: self._pick(place, index))
        self.controls = list(self.pickers)
        Dragging(self, self._start_drag)
        self.zoomed.connect(self._look_at)
        self.double_clicked.connect(lambda pointer: self._look_at(None))
        self.moved.connect(self._hover)

    def compose(self, scene: Scene) -> None:
        fit, self._shown = scene.fit, None
        if fit is None:
            raise NotApplicable(scene.why_no_fit)
        if fit.objective is None or fit.run is None:
            raise NotApplicable("A generative model has no weights to descend on.")
        names = weight_names(fit)
        if len(names) < 2:
            raise NotApplicable("This model has a single weight, so there is no plane of weights to show.")
        pair = _pair(scene, fit)
        for picker, index in zip(self.pickers, pair, strict=True):
            picker.offer(dict(enumerate(names)), index)
        plane = Plane.of_pair((fit.optimum or fit.run.last).weights, pair)
        self._shown = fit, plane, pair
        subject = (scene.table_number, pair, fit.setup.features, fit.setup.model.kind, len(names))
        window = self._steady.follow(_window(fit, plane), subject, settled=scene.is_settled, slack=0.12)
        window = scene.view.weights_window or window
        units = " (standardized)" if fit.setup.features.standardize else ""
        alike = 1 / 20 < (window[1] - window[0]) / (window[3] - window[2]) < 20
        self.set_axes(window, Scale(names[pair[0]] + units), Scale(names[pair[1]] + units), equal=alike)

        surface = self._surface(scene, fit, plane, subject)
        notes = [
            _slice_note(fit, names, pair),
            "preview of the surface" if surface and surface.preview else "",
        ]
        caption = " · ".join(filter(None, notes))
        self.draw(
            {
                "surface": [surface.mark] if surface else [],
                "path": self._path_marks(scene, fit, plane),
                "optimum": self._optimum_marks(fit, plane),
                "start": self._start_marks(fit, plane),
                "now": [Dots(plane.project(scene.waypoint(fit).weights), self._dot(fit, 11))],
                "notes": [Note(caption)] if caption else [],
            }
        )

    def _surface(self, scene: Scene, fit: Fit, plane: Plane, subject: object) -> _Surface | None:
        objective, frame, window = fit.objective, self.frame, self.frame.window
        assert objective
        size = objective.rows * objective.outputs

        def compute(nodes: int, preview: bool) -> _Surface:
            grid = Grid(window, nodes, nodes)
            return _Surface(
                _surface_mark(loss_surface(objective, plane, grid, preview=preview), grid, frame), preview
            )

        key, large = (objective, plane.anchor.tobytes(), window, frame.theme), size > _EXACT_AT_ONCE
        rough = self._rough.get(key, lambda: compute(36, large), work=np.inf, subject=subject)
        if scene.in_gesture or (not fit.checked and fit.outcome != "running"):
            self._exact.forget()
            return rough
        nodes = 80 if size <= 5_000 else 40
        exact = self._exact.get(key, lambda: compute(nodes, False), work=np.inf, subject=subject, patience=0)
        return exact if exact and self._exact.is_current else rough

    def _dot(self, fit: Fit, size: float) -> Marker:
        return Marker(
            "circle", size, self.theme.setups[fit.setup.id], self.theme.card if size > 6 else None, 1.5
        )

    def _path_marks(self, scene: Scene, fit: Fit, plane: Plane) -> list[Mark]:
        if not (fit.run and fit.has_path):
            return []
        points, now = plane.project(fit.run.weights), fit.run.index_at(scene.view.step)
        colour = self.theme.setups[fit.setup.id]
        marks: list[Mark] = [
            Lines([points[now:]], self.theme.faded(colour, 0.45), 1.0, jagged=True),
            Lines([points[: now + 1]], colour, 2.0, jagged=True),
        ]
        return [*marks, Dots(points[1 : now + 1], self._dot(fit, 4.5))] if len(points) <= 300 else marks

    def _optimum_marks(self, fit: Fit, plane: Plane) -> list[Mark]:
        if fit.optimum is None:
            return []
        point = plane.project(fit.optimum.weights)
        return [
            Dots(point, Marker("star", 15, self.theme.card, self.theme.text, 1.2)),
            Label(point, "optimum", self.theme.text, (0, -1.15)),
        ]

    def _start_marks(self, fit: Fit, plane: Plane) -> list[Mark]:
        if not fit.has_path:
            return []
        point = plane.project(self._start(fit))
        return [
            Dots(point, Marker("square", 12, self.theme.card, self.theme.text, 1.3)),
            Label(point, "start (drag)", self.theme.text, (0, 1)),
        ]

    def _start(self, fit: Fit) -> Floats:
        """The setting itself where it can be, so that the handle never lags behind the pointer."""
        assert fit.run
        start, fitted = getattr(self.bench.document.setup.model, "start", None), fit.run.path[0].weights
        return np.array(start) if start and len(start) == len(fitted) else fitted

    def _is_on_start(self, pointer: Pointer) -> bool:
        if not (self._shown and self._shown[0].has_path):
            return False
        fit, plane, _ = self._shown
        offset = self.frame.pixels(plane.project(self._start(fit))) - pointer.pixel
        return bool(np.abs(offset).max() <= _GRIP * self.frame.scale)

    def _hover(self, pointer: Pointer) -> None:
        shape = Qt.CursorShape.OpenHandCursor if self._is_on_start(pointer) else Qt.CursorShape.ArrowCursor
        self.viewport().setCursor(shape)

    def _start_drag(self, press: Pointer) -> Drag:
        if self._shown and press.button == Qt.MouseButton.LeftButton and self._is_on_start(press):
            return as_one_edit(self.bench.document, self._drag_start(*self._shown[:2], press))
        return pan(self, press, self._look_at)

    def _drag_start(self, fit: Fit, plane: Plane, press: Pointer) -> Drag:
        start = self._start(fit)
        while True:
            pointer = yield
            moved = plane.moved(start, plane.project(start) + pointer.point - press.point)
            self.bench.document.edit_setup("Move the start", {"model.start": tuple(moved.tolist())})

    def _look_at(self, window: Window | None) -> None:
        self.bench.document.look(weights_window=window)

    def _pick(self, place: int, index: int) -> None:
        if self._shown:
            pair = list(self._shown[2])
            if pair[1 - place] == index:
                pair[1 - place] = pair[place]
            pair[place] = index
            self.bench.document.look(plane=tuple(pair), weights_window=None)


def _pair(scene: Scene, fit: Fit) -> tuple[int, int]:
    assert fit.objective
    chosen = scene.view.plane
    if chosen and chosen[0] != chosen[1] and all(0 <= index < fit.objective.size for index in chosen):
        return chosen
    return (1, 2) if fit.objective.bias and len(fit.objective.design) > 2 else (0, 1)


def _window(fit: Fit, plane: Plane) -> Window:
    """Around the path and the optimum. A run that blows up is followed only for its first few swings."""
    assert fit.run
    sane = fit.run.values <= 30 * max(fit.run.values[0], 0.1)
    points = plane.project(
        np.vstack([fit.run.weights[sane], plane.anchor if fit.optimum else fit.run.weights[0]])
    )
    if not fit.has_path:
        points = np.vstack([points, 2 * points[-1] - points[0]])
    spans = np.ptp(points, axis=0)
    if spans.max() < 1e-12 * max(1.0, np.abs(points).max()) or not spans.any():
        points = np.vstack([points - 1, points + 1])
    elif fit.setup.features.standardize or spans.min() < 1e-12 * spans.max():  # Such weights share a scale.
        points = np.vstack([points, points.mean(axis=0) + spans.max() * np.array([[-0.15], [0.15]])])
    return (*padded_range(points[:, 0], 0.28), *padded_range(points[:, 1], 0.28))


def _slice_note(fit: Fit, names: list[str], pair: tuple[int, int]) -> str:
    others = [name for index, name in enumerate(names) if index not in pair]
    if not others:
        return ""
    what = listing(others) if len(others) <= 2 else f"{len(others)} other weights"
    return f"slice with {what} at the {'optimum' if fit.optimum else 'last step'}"


def _surface_mark(values: Floats, grid: Grid, frame: Frame) -> Mark:
    """Evenly spaced in the square root of the height, so that a bowl's contours are evenly spaced too."""
    values = np.nan_to_num(values, nan=0, posinf=1e300)
    shares = np.sqrt((values - values.min()) / (np.ptp(values) or 1))
    levels = (np.arange(1, _CONTOURS + 1) / (_CONTOURS + 0.6)) ** 2.6
    lines = [line for own in grid.contours(np.square(shares), *levels) for line in own]
    theme = frame.theme
    ink = theme.card if theme.name == "light" else theme.faded(theme.muted, 0.55)
    return Cached([*height_marks(0.12 + 0.88 * shares, grid, frame), Lines(lines, ink, 1.0)], opaque=True)
