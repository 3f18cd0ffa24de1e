"""The loss as a landscape over the Weights plot's plane, with the runs going down it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from workbench.core.arrays import Bools, Floats
from workbench.core.geometry.grid import Grid
from workbench.core.geometry.solid import TALL, Box, Facets, Terrain, joined
from workbench.core.models.fitting import Fit
from workbench.core.models.parts.descent import Descent, Trajectory
from workbench.core.objectives.plane import Plane
from workbench.core.project.view import Limits
from workbench.core.wording import number
from workbench.live.state.scene import Scene
from workbench.live.work.derived import Derived
from workbench.live.workspace import Workspace
from workbench.ui.canvas.captions import Key, Legend
from workbench.ui.canvas.marks import Dots, Mark
from workbench.ui.canvas.ticks import Scale
from workbench.ui.style.markers import Marker
from workbench.ui.style.theme import Theme, rgb
from workbench.ui.views.base.describing import path_taken
from workbench.ui.views.base.path_marks import dot
from workbench.ui.views.base.plot import NotApplicable
from workbench.ui.views.base.steady_window import SteadyWindow
from workbench.ui.views.solid.base import Faint, SolidPlot
from workbench.ui.views.solid.sheet import COARSE_NODES, NODES, SheetLine, SolidSheet
from workbench.ui.views.weights.choice import PlaneChoice, other_objectives_note, racers_of, window_around

_RAMPS = {"light": ("#fdf3d0", "#bfe3dc", "#8fb4e3"), "dark": ("#232c44", "#2f5470", "#5f8fa3")}  # Low first.
_VERTICES = 600  # A path is bent over the surface at about so many places.
_MOST_STEPS = 600
_THINNEST, _WIDEST = 0.7, 2.4  # A path's line.
_EXACT_UP_TO = 20_000  # Scores for each point of the plane.


@dataclass(frozen=True, eq=False)
class _Landscape:
    box: Box
    sheet: SolidSheet
    notes: list[str]


@dataclass(frozen=True, eq=False)
class _Trail:
    """A run up to the playhead, laid on the surface."""

    setup_id: int
    line: Floats
    steps: Floats  # Those that get a dot. The last is the playhead's.
    width: float


class SurfacePlot(SolidPlot):
    title = "Loss in 3D"
    about = "The loss as a landscape over the Weights plot's plane, with the paths running down it."
    needs = Descent

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._choice, self._steady = PlaneChoice(workspace), SteadyWindow()
        self._landscape: Derived[_Landscape] = workspace.derived()
        self._trails: Derived[tuple[list[_Trail], list[str]]] = workspace.derived()
        self.controls = [*self._choice.pickers, self.reset]

    def legend(self, scene: Scene) -> list[Key]:
        return self.setup_keys(scene, racers_of(scene))

    def shown_fits(self, scene: Scene) -> list[Fit]:
        return racers_of(scene)

    def sentences(self, scene: Scene) -> Iterator[str]:
        plane, (across, up), *_ = self._choice.follow(scene, self.fit_of(scene))
        yield f"A landscape whose height is J, over {across} and {up}."
        for racer in racers_of(scene):
            yield from path_taken(scene, racer, plane)

    def compose(self, scene: Scene) -> None:
        plane, titles, notes, subject = self._choice.follow(scene, fit := self.fit_of(scene))
        racers, theme = racers_of(scene), self.theme
        descent = fit.need(Descent)
        wanted = window_around(racers, fit, plane, None)
        window = self._steady.follow(wanted, subject, settled=scene.is_settled, slack=0.12)
        window = scene.view.weights_window or window
        notes += other_objectives_note(scene, racers)
        starts = tuple(float(one.run.values[0]) for racer in racers if (one := racer.part(Trajectory)))
        rough = scene.in_gesture
        where = (plane.anchor.tobytes(), plane.directions.tobytes())
        land = self._landscape.get(
            (descent.objective, where, window, starts, theme, rough),
            partial(_landscape, fit, plane, window, starts, theme, rough),
            work=np.inf,
            subject=subject,
            throttle=scene.throttle,
        )
        if land is None:
            raise NotApplicable(self._landscape.why_none())
        sheet = land.sheet.coarse if self.is_turning else land.sheet
        key = (land, plane.directions.tobytes(), *((racer, scene.index(racer)) for racer in racers))
        trails, remarks = self._trails.get(key, partial(_trails, scene, racers, plane, land)) or ([], [])
        notes += land.notes + remarks
        stage, scales = self.stage(scene, notes), [*map(Scale, titles), Scale("J")]
        surface, words = self.backdrop(stage, land.box, scales, sheet, partial(sheet.marks, stage))
        paths, heads = list[Mark](), list[Mark]()
        if descent.optimum:
            best = land.sheet.terrain.draped(land.box.floor(plane.project(descent.optimum.weights[None])))
            star = Marker("star", 15, theme.card, theme.text, 1.2)
            paths += _dots(stage.flat(best), sheet.terrain.hides(best, stage.camera), star)
        for trail in trails:
            hidden = sheet.terrain.hides(np.vstack([trail.line, trail.steps]), stage.camera)
            (behind, covered), steps = np.split(hidden, [len(trail.line)]), stage.flat(trail.steps)
            colour = theme.setups[trail.setup_id]
            paths += [
                Faint([stage.lines(trail.line, colour, min(trail.width, 1), behind)]),
                stage.lines(trail.line, colour, trail.width, ~behind, jagged=True),
                *_dots(steps[:-1], covered[:-1], dot(trail.setup_id, 2.5 + 1.25 * trail.width, stage.frame)),
            ]
            heads += _dots(steps[-1:], covered[-1:], dot(trail.setup_id, 13, stage.frame))
        keys = [Key(scene.short_titles[one.setup.id], theme.setups[one.setup.id]) for one in racers]
        legend = [Legend(keys, "top right", 0.3)] * (len(keys) > 1 and not self.look.standalone)
        layers = {"surface": surface, "path": paths, "now": heads, "axes": words}
        self.finish({**layers, "legend": [] if self.is_turning else legend}, notes, coarse=self.is_turning)


def _lies_in(plane: Plane, weights: Floats) -> bool:
    offsets = weights - plane.anchor
    off = offsets - plane.project(offsets) @ plane.directions
    return bool(np.abs(off).max() <= 1e-6 * np.abs(offsets).max())


def _landscape(
    fit: Fit, plane: Plane, window: Limits, starts: tuple[float, ...], theme: Theme, rough: bool
) -> _Landscape:
    """Return J's surface, cut off somewhat above the highest start. Far corners would flatten the rest."""
    objective, nodes = fit.need(Descent).objective, COARSE_NODES if rough else NODES
    preview = objective.rows * objective.outputs > (400 if rough else _EXACT_UP_TO)
    values = objective.on_plane(plane, Grid(window, nodes, nodes).points, preview=preview)
    values = np.nan_to_num(values, nan=1e300, posinf=1e300).reshape(nodes, nodes)
    low, highest = float(values.min()), float(values.max())
    wanted = max(low + 1.3 * (max(starts, default=low) - low), float(np.quantile(values, 0.6)))
    high = max(min(highest, wanted), low + 1e-9 * (abs(low) or 1))
    box = Box(window, low - 0.04 * (high - low), high)
    notes = ["approximate surface"] if preview or rough else []
    notes += [f"cut off above J = {number(high, 3)}"] if highest > high else []
    sheet = SolidSheet(Terrain(box.height(values)), partial(_colours, theme), partial(_contours, theme))
    return _Landscape(box, sheet, notes)


def _colours(theme: Theme, facets: Facets) -> Floats:
    shares = np.sqrt(np.clip(facets.corners[:, :4, 2].mean(axis=1) / TALL, 0, 1))
    stops = np.array([rgb(colour) for colour in _RAMPS[theme.name]])
    return np.column_stack([np.interp(shares, (0.2, 0.6, 1), channel) for channel in stops.T])


def _contours(theme: Theme, terrain: Terrain) -> list[SheetLine]:
    levels = TALL * np.array([0.08, 0.2, 0.4, 0.6, 0.8, 1.0])
    lines = [
        np.column_stack([line, np.full(len(line), level)])
        for level, contour in zip(levels, terrain.grid.contours(terrain.heights, *levels), strict=True)
        for line in contour
    ]
    return [(joined(lines, 3), "#55" + theme.text[1:], 1.0)]


def _dots(points: Floats, hidden: Bools, marker: Marker) -> list[Mark]:
    faint: list[Mark] = [Faint([Dots(points[hidden], marker)])] if hidden.any() else []
    return faint if hidden.all() else [*faint, Dots(points[~hidden], marker)]


def _trails(
    scene: Scene, racers: list[Fit], plane: Plane, land: _Landscape
) -> tuple[list[_Trail], list[str]]:
    """Return the runs' trails, and notes. Those are about whole runs, so that they hold still in playback."""
    trails, notes, terrain = [], list[str](), land.sheet.terrain
    for racer in racers:
        weights = racer.need(Descent).visited
        places = land.box.floor(plane.project(weights))
        trails.append(_trail(terrain, places[: scene.index(racer) + 1], racer.setup.id, _width(places)))
        is_off = not _lies_in(plane, weights)
        applies = {
            "paths leave this plane: these are their shadows on it, not their own J": is_off,
            "long paths are thinned": len(places) > _MOST_STEPS,
            "steps outside the box are not drawn": np.isnan(terrain.draped(places)).any(),
            "faint: behind the surface": True,
        }
        notes += [note for note, is_so in applies.items() if is_so and racer.timeline and note not in notes]
    return trails, notes


def _width(places: Floats) -> float:
    """Return a path's width, which is less for a run that goes to and fro, or its strokes would merge."""
    seen = places[(np.abs(places) <= 1).all(axis=1)]
    if len(seen) < 3 or not (reach := np.hypot(*np.ptp(seen, axis=0))):
        return _WIDEST
    crossings = np.hypot(*np.diff(seen, axis=0).T).sum() / reach
    return float(np.clip(3 * _WIDEST / crossings, _THINNEST, _WIDEST))


def _trail(terrain: Terrain, places: Floats, setup_id: int, width: float) -> _Trail:
    """Return a run laid on the surface. Each step is straight in the weights, and bent to the ground."""
    steps = np.linspace(0, len(places) - 1, min(len(places), _MOST_STEPS)).round().astype(np.intp)
    places = np.clip(np.nan_to_num(places[steps], nan=9), -1e6, 1e6)
    travelled = np.append(0, np.cumsum(np.minimum(np.hypot(*np.diff(places, axis=0).T), 6)))
    at = np.union1d(travelled, np.linspace(0, travelled[-1], int(min(30 * travelled[-1], _VERTICES))))
    line = np.column_stack([np.interp(at, travelled, coordinate) for coordinate in places.T])
    return _Trail(
        setup_id, terrain.draped(line), terrain.draped(places if len(places) <= 100 else places[-1:]), width
    )
