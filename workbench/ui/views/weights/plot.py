"""Weight space: the loss over a plane, with the paths of every setup that has this objective."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt

from workbench.core.arrays import Floats
from workbench.core.geometry.axes import padded_range
from workbench.core.models.fitting import Fit
from workbench.core.objectives.plane import Plane, plane_of_paths, share_held
from workbench.core.project.comparing import objective_of
from workbench.core.project.editing import with_weights
from workbench.core.project.view import Window
from workbench.core.wording import count, listing, number
from workbench.live.derived import weakened
from workbench.live.scene import Scene
from workbench.live.workspace import Workspace
from workbench.ui.canvas.canvas import Pointer
from workbench.ui.canvas.captions import Key, Label, Note
from workbench.ui.canvas.marks import Dots, Lines, Mark
from workbench.ui.canvas.ticks import Scale
from workbench.ui.controls.widgets import Picker, set_shown
from workbench.ui.style.markers import Marker
from workbench.ui.views.base.dragging import Drag, Dragging, as_one_edit, pan
from workbench.ui.views.base.path_marks import LagNote, StepArrows, cut_short_marks, dot, trail
from workbench.ui.views.base.plot import NotApplicable, Plot, SteadyWindow
from workbench.ui.views.weights.surface_layer import SurfaceLayer, surface_shown

_GRIP = 12  # Pixels.
_PATH_PLANE = -1


class WeightsPlot(Plot):
    title = "Weights"
    about = "The loss over a plane of two weights, with the optimizer's path."

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._steady, self._surface, self._arrows = (
            SteadyWindow(),
            SurfaceLayer(workspace),
            StepArrows(workspace),
        )
        self._shown: tuple[Fit, Plane] | None = None
        self._pair, self._lag = (0, 1), LagNote()
        self._path_plane: tuple[object, Floats] | None = None
        self._planed_paths: object = None
        self.pickers = [
            Picker(f"Weight {way}", f"The weight on the {way} axis.", 13)
            for way in ("horizontal", "vertical")
        ]
        for place, picker in enumerate(self.pickers):
            picker.picked.connect(partial(self._pick, place))
        self.surface_picker = Picker(
            "Surface",
            "What the shading shows: the objective, the loss without the penalty, or the share of mistakes.",
        )
        self.surface_picker.picked.connect(lambda name: workspace.document.look(surface=name))
        self.controls = [*self.pickers, self.surface_picker]
        Dragging(self, self._start_drag)
        self.zoomed.connect(self._look_at)
        self.panned.connect(self._look_at)
        self.double_clicked.connect(lambda pointer: self._look_at(None))
        self.moved.connect(self._hover)

    def legend(self, scene: Scene) -> list[Key]:
        return self.setup_keys(scene, _racers(scene))

    def shown_fits(self, scene: Scene) -> list[Fit]:
        return _racers(scene)

    def compose(self, scene: Scene) -> None:
        fit, self._shown = scene.fit, None
        if fit is None:
            raise NotApplicable(scene.why_no_fit)
        if fit.objective is None:
            raise NotApplicable(f"{fit.setup.model.title} has no weights to descend on.")
        if fit.objective.size < 2:
            raise NotApplicable("This model has a single weight, so there is no plane of weights to show.")
        racers, view = _racers(scene), scene.view
        subject = (
            scene.table_number,
            view.plane,
            view.path_plane,
            fit.setup.features,
            fit.setup.model.kind,
            fit.objective.size,
        )
        plane, titles, notes = self._plane(scene, fit, racers, subject)
        self._shown = fit, plane
        shown = surface_shown(scene, fit)
        ball = self._ball(fit, plane, shown)
        window = self._steady.follow(
            _window(racers, fit, plane, ball), subject, settled=scene.is_settled, slack=0.12
        )
        window = view.weights_window or window
        units = " (standardized)" if fit.setup.features.standardize else ""
        alike = 1 / 20 < (window[1] - window[0]) / (window[3] - window[2]) < 20
        frame = self.set_axes(window, *(Scale(title + units) for title in titles), equal=alike)
        alone = {"loss": "loss alone"} if fit.objective.penalty else {}
        self.surface_picker.offer({"objective": "J", **alone, "errors": "0-1 loss"}, shown)

        surface = self._surface.draw(scene, fit, plane, frame, subject, notes)
        arrows = self._arrows.draw(scene, fit, plane, frame, notes) if scene.opens_step else []
        if elsewhere := sum(other.objective is not None for other in scene.fits.values()) - len(racers):
            notes.append(f"not shown: {count(elsewhere, 'model')} with another J")
        notes += self._lag.lines(scene, racers)
        paths = [
            trail(plane.project(r.run.weights), scene.index(r), r.setup.id, frame, dotted=True)
            + cut_short_marks(scene, r, plane.project(r.run.last.weights), frame)
            for r in racers
            if r.run and r.has_path
        ]
        path = [mark for marks in paths for mark in marks]
        penalty = self._ball_marks(fit, ball)
        self.draw_with_labels_on_top(
            {
                "surface": surface,
                "penalty": penalty,
                "path": path,
                "optimum": self._optimum_marks(fit, plane, shown, [*arrows, *path, *penalty]),
                "step": arrows,
                "start": self._start_marks(fit, plane),
                "now": [
                    Dots(plane.project(scene.waypoint(r).weights), dot(r.setup.id, 11, frame)) for r in racers
                ],
                "notes": [Note(" · ".join(notes))] if notes else [],
            }
        )

    def _plane(
        self, scene: Scene, fit: Fit, racers: list[Fit], subject: object
    ) -> tuple[Plane, list[str], list[str]]:
        """With its axes' titles, and a note on where it lies."""
        assert fit.run and fit.objective
        names, size, chosen = fit.weight_names, fit.objective.size, scene.view.plane
        by_hand = fit.setup.is_by_hand
        anchor = (fit.run.last if by_hand else fit.optimum or fit.run.last).weights
        where = "as set" if by_hand else "at the optimum" if fit.optimum else "at the last step"
        is_valid = chosen and chosen[0] != chosen[1] and all(0 <= index < size for index in chosen)
        self._pair = chosen if chosen and is_valid else fit.objective.usual_pair
        can_follow = size > 2 and fit.has_path
        # No two of a network's weights tell much, so there a pair has to be asked for.
        is_usual = fit.setup.model.traits.hidden_layer and not is_valid
        follows = can_follow and (scene.view.path_plane or is_usual)
        options = {_PATH_PLANE: "path’s plane"} if can_follow else {}
        for picker, index in zip(self.pickers, self._pair, strict=True):
            picker.offer(options | dict(enumerate(names)), _PATH_PLANE if follows else index)
        set_shown(self.pickers[1], not follows)
        if follows:
            weights = np.vstack([_sane_weights(racer) for racer in racers if racer.has_path])
            paths = weakened((fit, *racers))  # Playback changes none, and the plane is dear to find.
            is_stale = scene.is_settled and paths != self._planed_paths
            if self._path_plane is None or self._path_plane[0] != subject or is_stale:
                self._path_plane = subject, plane_of_paths(anchor, weights).directions
                self._planed_paths = paths
            plane = Plane(anchor, self._path_plane[1])
            held = share_held(plane, weights)
            off = f"; {1 - held:.1%} lies off it" if held < 0.9995 else ""
            note = f"plane {where}, holding {held:.1%} of the path{off}"
            return plane, ["1st direction", "2nd direction"], [note]
        others = [name for index, name in enumerate(names) if index not in self._pair]
        what = listing(others) if len(others) <= 2 else f"{len(others)} other weights"
        return (
            Plane.of_pair(anchor, self._pair),
            [names[i] for i in self._pair],
            [f"slice with {what} {where}"] if others else [],
        )

    def _ball(self, fit: Fit, plane: Plane, shown: str) -> Floats | None:
        """The penalty's contour through the optimum. A circle comes only with the loss that it holds back."""
        assert fit.objective
        penalty, is_pair = fit.objective.penalty, (plane.directions[[0, 1], self._pair] == 1).all()
        if fit.optimum and is_pair and (penalty.l1 or shown == "loss"):
            return penalty.level_curve(fit.optimum.weights, self._pair)
        return None

    def _ball_marks(self, fit: Fit, ball: Floats | None) -> list[Mark]:
        if ball is None:
            return []
        assert fit.objective and fit.optimum
        penalty, colour = fit.objective.penalty, self.theme.accent
        words = "equal penalty"
        if not (penalty.l1 and penalty.l2):
            norm = "‖w‖₁" if penalty.l1 else "‖w‖"
            is_whole = fit.objective.outputs * len(penalty.selector) == 2
            words = f"{norm} = {number(ball[0, 0], 3)}" if is_whole else f"equal {norm}"
        side = -1.0 if fit.optimum.weights[self._pair[1]] >= 0 else 1.0  # Away from the optimum.
        corner = ball[(side * ball[:, 1]).argmax()]
        return [Lines([ball], colour, 1.8), Label(corner, words, colour, (0, -side), backed=True)]

    def _optimum_marks(self, fit: Fit, plane: Plane, shown: str, others: list[Mark]) -> list[Mark]:
        if fit.optimum is None:
            return []
        point, ink = plane.project(fit.optimum.weights), self.theme.text
        checked = self.workspace.fitter.checked.get(fit.setup.id)
        is_one_of_many = isinstance(checked, Fit) and any(
            d.code == "rank-deficient" for d in checked.diagnoses
        )
        words = "optimum" if shown == "objective" else "optimum of J"
        words = "one optimum of many" if is_one_of_many else words
        return [
            Label(
                point,
                words,
                ink,
                (0, -1.25),
                backed=True,
                clear_of=[mark for mark in others if isinstance(mark, Label)],
            ),
            Dots(point, Marker("star", 15, self.theme.card, ink, 1.2)),
        ]

    def _start_marks(self, fit: Fit, plane: Plane) -> list[Mark]:
        point, ink = plane.project(self._start(fit)), self.theme.text
        if fit.setup.is_by_hand and not self.look.standalone:
            return [
                Dots(point, Marker("circle", 21, None, ink, 1.3)),
                Label(point, "drag", ink, (0, 1.3), backed=True),
            ]
        words = "start" if self.look.standalone else "start (drag)"
        marks = [
            Label(point, words, ink, (0, 1.1), backed=True),
            Dots(point, Marker("square", 12, self.theme.card, ink, 1.3)),
        ]
        return marks if fit.has_path else []  # type: ignore[return-value]

    def _start(self, fit: Fit) -> Floats:
        """The setting itself where it can be, so that the handle never lags behind the pointer."""
        assert fit.run
        start, fitted = (
            self.workspace.document.setup.model.first_weights,
            fit.run.path[0].weights,
        )
        return np.array(start) if start and len(start) == len(fitted) else fitted

    def _is_on_start(self, pointer: Pointer) -> bool:
        if not (self._shown and (self._shown[0].has_path or self._shown[0].setup.is_by_hand)):
            return False
        fit, plane = self._shown
        offset = self.frame.pixels(plane.project(self._start(fit))) - pointer.pixel
        return bool(np.abs(offset).max() <= _GRIP * self.frame.scale)

    def _hover(self, pointer: Pointer) -> None:
        self.set_cursor(
            Qt.CursorShape.OpenHandCursor if self._is_on_start(pointer) else Qt.CursorShape.ArrowCursor
        )

    def _start_drag(self, press: Pointer) -> Drag:
        if self._shown and press.button == Qt.MouseButton.LeftButton and self._is_on_start(press):
            return as_one_edit(self.workspace.document, self._drag_start(*self._shown, press))
        return pan(self, press, self._look_at)

    def _drag_start(self, fit: Fit, plane: Plane, press: Pointer) -> Drag:
        document, start = self.workspace.document, self._start(fit)
        setup = document.setup
        while True:
            pointer = yield
            moved = plane.moved(start, plane.project(start) + pointer.point - press.point)
            document.edit(
                "Move the weights" if setup.is_by_hand else "Move the start",
                with_weights(document.project, setup, moved),
            )

    def _look_at(self, window: Window | None) -> None:
        self.workspace.document.look(weights_window=window)

    def _pick(self, place: int, index: int) -> None:
        pair = list(self._pair)
        if index != _PATH_PLANE:
            pair[1 - place] = pair[place] if pair[1 - place] == index else pair[1 - place]
            pair[place] = index
        self.workspace.document.look(plane=tuple(pair), path_plane=index == _PATH_PLANE, weights_window=None)


def _racers(scene: Scene) -> list[Fit]:
    """The fits on the chosen one's objective, which comes last so as to be drawn on top."""
    if (fit := scene.fit) is None or fit.objective is None:
        return []
    same = (other for other in scene.fits.values() if objective_of(other.setup) == objective_of(fit.setup))
    return [
        *(o for o in same if o is not fit and o.objective and o.objective.size == fit.objective.size),
        fit,
    ]


def _sane_weights(fit: Fit) -> Floats:
    """A run that blows up is followed only for its first few swings."""
    assert fit.run
    return np.asarray(fit.run.weights[fit.run.values <= 30 * max(fit.run.values[0], 0.1)])


def _window(racers: list[Fit], fit: Fit, plane: Plane, ball: Floats | None) -> Window:
    """Around the paths, the optimum and the penalty's contour."""
    points = plane.project(
        np.vstack([*map(_sane_weights, racers), *([fit.optimum.weights] if fit.optimum else [])])
    )
    if not any(racer.has_path for racer in racers):
        points = np.vstack([points, np.zeros(2), (1.5 if fit.setup.is_by_hand else 2) * points[-1]])
    points = points if ball is None else np.vstack([points, ball])
    spans = np.ptp(points, axis=0)
    if spans.max() < 1e-12 * max(1.0, np.abs(points).max()) or not spans.any():
        points = np.vstack([points - 1, points + 1])
    elif fit.setup.features.standardize or spans.min() < 1e-12 * spans.max():  # Such weights share a scale.
        points = np.vstack([points, points.mean(axis=0) + spans.max() * np.array([[-0.15], [0.15]])])
    bottom, top = padded_range(points[:, 1], 0.28)
    return (*padded_range(points[:, 0], 0.28), bottom - 0.14 * (top - bottom), top)  # Room for the note.
