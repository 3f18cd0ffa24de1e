"""The loss as a landscape over the Weights plot's plane, with the runs going down it."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.geometry.grid import Grid
from workbench.core.geometry.solid import TALL, Box, Facets, Terrain, joined
from workbench.core.models.fitting import Fit
from workbench.core.objectives.plane import Plane
from workbench.core.project.view import Window
from workbench.core.wording import count, number
from workbench.live.derived import Derived
from workbench.live.scene import Scene
from workbench.live.workspace import Workspace
from workbench.ui.canvas.captions import Key, Legend
from workbench.ui.canvas.marks import Dots, Mark
from workbench.ui.canvas.ticks import Scale
from workbench.ui.style.markers import Marker
from workbench.ui.style.theme import Theme, rgb
from workbench.ui.views.base.path_marks import dot
from workbench.ui.views.base.plot import NotApplicable, SteadyWindow
from workbench.ui.views.solid.base import Faint, SolidPlot
from workbench.ui.views.solid.sheet import COARSE_NODES, NODES, Sheet, Stroke
from workbench.ui.views.solid.stage import Stage
from workbench.ui.views.weights.choice import PlaneChoice, racers_of, window_around

_RAMPS = {"light": ("#fdf3d0", "#bfe3dc", "#8fb4e3"), "dark": ("#232c44", "#2f5470", "#5f8fa3")}  # Low first.
_VERTICES = 300  # A path is bent over the surface at about so many places.
_MOST_STEPS = 600
_EXACT_UP_TO = 20_000  # Scores for each point of the plane.


@dataclass(frozen=True, eq=False)
class _Landscape:
    box: Box
    sheet: Sheet
    notes: list[str]


class SurfacePlot(SolidPlot):
    title = "Loss in 3D"
    about = "The loss as a landscape over the Weights plot's plane, with the paths running down it."

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._choice, self._steady = PlaneChoice(workspace), SteadyWindow()
        self._landscape: Derived[_Landscape] = workspace.derived()
        self.controls = [*self._choice.pickers, self.reset]

    @staticmethod
    def applies(scene: Scene) -> bool:
        return scene.setup.model.optimizer is not None

    def legend(self, scene: Scene) -> list[Key]:
        return self.setup_keys(scene, racers_of(scene))

    def shown_fits(self, scene: Scene) -> list[Fit]:
        return racers_of(scene)

    def compose(self, scene: Scene) -> None:
        fit, plane, titles, notes, subject = self._choice.follow(scene)
        racers, theme = racers_of(scene), self.theme
        assert fit.objective
        wanted = window_around(racers, fit, plane, None)
        window = self._steady.follow(wanted, subject, settled=scene.is_settled, slack=0.12)
        window = scene.view.weights_window or window
        if elsewhere := sum(other.objective is not None for other in scene.fits.values()) - len(racers):
            notes.append(f"not shown: {count(elsewhere, 'model')} with another J")
        starts = tuple(float(racer.run.values[0]) for racer in racers if racer.run and racer.has_path)
        rough = scene.in_gesture
        land = self._landscape.get(
            (fit.objective, plane.anchor.tobytes(), plane.directions.tobytes(), window, starts, theme, rough),
            partial(_landscape, fit, plane, window, starts, theme, rough),
            work=np.inf,
            subject=subject,
            rest=scene.rest,
        )
        if land is None:
            raise NotApplicable(self._landscape.why_none())
        notes += land.notes
        runs = [racer.run for racer in racers if racer.run and racer.has_path]
        if not all(_lies_in(plane, run.weights) for run in runs):
            notes.append("paths leave this plane: these are their shadows on it, not their own J")
        if any(len(run.path) > _MOST_STEPS for run in runs):
            notes.append("long paths are thinned")
        if any(
            np.isnan(land.sheet.terrain.draped(land.box.floor(plane.project(run.weights)))).any()
            for run in runs
        ):
            notes.append("steps outside the box are not drawn")
        notes += ["faint: behind the surface"] * bool(runs)
        sheet = land.sheet.coarse if self.is_turning else land.sheet
        stage = self.stage(scene, notes)
        scales = [*map(Scale, titles), Scale("J")]
        surface, words = self.backdrop(stage, land.box, scales, sheet, partial(sheet.marks, stage))
        paths, heads = list[Mark](), list[Mark]()
        if fit.optimum:
            star = Marker("star", 15, theme.card, theme.text, 1.2)
            paths += _dots(stage, sheet, land.box.floor(plane.project(fit.optimum.weights[None])), star)
        for racer in racers:
            assert racer.run
            places, now = land.box.floor(plane.project(racer.run.weights)), scene.index(racer)
            paths += _trail(stage, sheet, places[: now + 1], racer.setup.id) if racer.has_path else []
            if racer.has_path or not fit.optimum or racer.setup.is_by_hand:
                heads += _dots(stage, sheet, places[[now]], dot(racer.setup.id, 13, stage.frame))
        keys = [Key(scene.short_titles[one.setup.id], theme.setups[one.setup.id]) for one in racers]
        legend = [Legend(keys, "top right", 0.3)] * (len(keys) > 1 and not self.look.standalone)
        layers = {"surface": surface, "path": paths, "now": heads, "axes": words}
        self.finish({**layers, "legend": [] if self.is_turning else legend}, notes, coarse=self.is_turning)


def _lies_in(plane: Plane, weights: Floats) -> bool:
    offsets = weights - plane.anchor
    off = offsets - plane.project(offsets) @ plane.directions
    return bool(np.abs(off).max() <= 1e-6 * np.abs(offsets).max())


def _landscape(
    fit: Fit, plane: Plane, window: Window, starts: tuple[float, ...], theme: Theme, rough: bool
) -> _Landscape:
    """Cut off somewhat above the highest start, or the far corners would flatten all that matters."""
    objective, nodes = fit.objective, COARSE_NODES if rough else NODES
    assert objective and fit.run
    preview = objective.rows * objective.outputs > (400 if rough else _EXACT_UP_TO)
    values = objective.on_plane(plane, Grid(window, nodes, nodes).points, preview=preview)
    values = np.nan_to_num(values, nan=1e300, posinf=1e300).reshape(nodes, nodes)
    low, highest = float(values.min()), float(values.max())
    wanted = max(low + 1.3 * (max(starts, default=low) - low), float(np.quantile(values, 0.6)))
    high = max(min(highest, wanted), low + 1e-9 * (abs(low) or 1))
    box = Box(window, low - 0.04 * (high - low), high)
    notes = ["approximate surface"] * (preview or rough) + [f"cut off above J = {number(high, 3)}"] * (
        highest > high
    )
    sheet = Sheet(Terrain(box.height(values)), partial(_colours, theme), partial(_contours, theme))
    return _Landscape(box, sheet, notes)


def _colours(theme: Theme, facets: Facets) -> Floats:
    shares = np.sqrt(np.clip(facets.corners[:, :4, 2].mean(axis=1) / TALL, 0, 1))
    stops = np.array([rgb(colour) for colour in _RAMPS[theme.name]])
    return np.column_stack([np.interp(shares, (0.2, 0.6, 1), channel) for channel in stops.T])


def _contours(theme: Theme, terrain: Terrain) -> list[Stroke]:
    levels = TALL * np.array([0.08, 0.2, 0.4, 0.6, 0.8, 1.0])
    lines = [
        np.column_stack([line, np.full(len(line), level)])
        for level, own in zip(levels, terrain.grid.contours(terrain.heights, *levels), strict=True)
        for line in own
    ]
    return [(joined(lines, 3), "#55" + theme.text[1:], 1.0)]


def _dots(stage: Stage, sheet: Sheet, places: Floats, marker: Marker) -> list[Mark]:
    points = sheet.terrain.draped(places)
    hidden, flat = sheet.terrain.hides(points, stage.camera), stage.flat(points)
    return [Faint([Dots(flat[hidden], marker)]), Dots(flat[~hidden], marker)]


def _trail(stage: Stage, sheet: Sheet, places: Floats, setup_id: int) -> list[Mark]:
    """Each step is straight in the weights, so it is bent to follow the ground."""
    steps = np.unique(np.linspace(0, len(places) - 1, min(len(places), _MOST_STEPS)).round()).astype(np.intp)
    places = np.clip(np.nan_to_num(places[steps], nan=9), -1e6, 1e6)
    lengths = np.minimum(np.hypot(*np.diff(places, axis=0).T), 6)
    travelled = np.append(0, np.cumsum(lengths))
    extra = np.linspace(0, travelled[-1], int(min(30 * travelled[-1], _VERTICES)))
    at = np.union1d(travelled, extra)
    line = sheet.terrain.draped(np.column_stack([np.interp(at, travelled, own) for own in places.T]))
    hidden, colour = sheet.terrain.hides(line, stage.camera), stage.frame.theme.setups[setup_id]
    return [
        Faint([stage.lines(line, colour, 1.0, hidden)]),
        stage.lines(line, colour, 2.4, ~hidden),
        *(_dots(stage, sheet, places, dot(setup_id, 5.5, stage.frame)) if len(places) <= 100 else ()),
    ]
