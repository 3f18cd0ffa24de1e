"""The main plot: the points, and what the model makes of their plane."""

from collections.abc import Callable, Sequence

import numpy as np

from workbench.core.arrays import Ints
from workbench.core.dataset import Dataset
from workbench.core.fitting import Fit, Unfit
from workbench.core.geometry import ellipses
from workbench.core.geometry.axes import Axis
from workbench.core.geometry.regions import Regions
from workbench.core.geometry.section import outputs
from workbench.core.models.generative import GenerativeClassifier
from workbench.core.models.linear import Svm
from workbench.core.report import support_vectors
from workbench.core.wording import count, listing, number
from workbench.live.bench import Bench, work_per_row
from workbench.live.derived import Derived
from workbench.live.scene import Scene
from workbench.ui.plots import model_marks, section_marks
from workbench.ui.plots.canvas import Layers
from workbench.ui.plots.captions import Key, Label, Note
from workbench.ui.plots.column_pickers import ColumnPickers
from workbench.ui.plots.markers import Marker
from workbench.ui.plots.marks import Cached, Dots, Mark
from workbench.ui.plots.plot import Plot
from workbench.ui.plots.point_marks import (
    CROWD,
    MOST_RINGS,
    class_keys,
    marks_at,
    point_marks,
    point_size,
    ring,
)
from workbench.ui.plots.shading import region_marks
from workbench.ui.plots.ticks import Scale
from workbench.ui.theme import Theme

_ORDER = (
    "regions", "band", "threshold", "output", "probability", "margins", "gaussians", "selection",
    "points", "lifted", "skipped", "support", "mistakes", "boundary", "centres", "means", "labels", "notes", "tool",
)  # fmt: skip


def _scale(axis: Axis) -> Scale:
    return Scale(axis.title, axis.log, axis.column.levels)


class DataPlot(Plot):
    title = "Data"
    about = "The points, the predicted regions and the boundary."

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self.tool_marks: Sequence[Mark] = ()  # A brush or a box, set by the editor.
        self.pickers = ColumnPickers(bench.document)
        self.controls = list(self.pickers.buttons)
        self._resting: Derived[tuple[Mark, int, int]] = bench.derived()
        self._model: Derived[Layers] = bench.derived()
        self._gaussians: Derived[Layers] = bench.derived()
        self._support: Derived[Ints] = bench.derived()

    def compose(self, scene: Scene) -> None:
        axes, view = scene.axes, scene.view
        assert view.window
        up = Scale("label and output") if axes.is_line else _scale(axes.shown[1])
        self.set_axes(
            view.window, _scale(axes.shown[0]), up, equal=bool(view.equal_aspect) and not axes.is_line
        )
        self.pickers.show_scene(scene)
        notes: list[str] = []
        layers = {**self._point_layers(scene, notes), **self._gaussian_layers(scene, notes)}
        if fit := scene.fit:
            layers |= self._ring_layers(scene, fit, notes)
            if not axes.is_doubled:
                layers |= self._model_layers(scene, fit)
                notes += _slice_note(scene, fit)
        captions: list[Mark] = [Note("\n".join(notes))] if notes else []
        if sentence := _sentence(scene):
            captions.append(Note(sentence, "top" if len(scene.dataset) else "middle", strong=True))
        labels = [mark for marks in layers.values() for mark in marks if isinstance(mark, Label)]
        layers = {name: [mark for mark in marks if mark not in labels] for name, marks in layers.items()}
        layers |= {"labels": labels, "notes": captions, "tool": self.tool_marks}
        self.draw({name: layers.get(name, ()) for name in _ORDER})

    def legend(self, scene: Scene) -> list[Key]:
        return [*class_keys(scene.dataset, self.theme), *_model_keys(scene, self.theme)]

    def _point_layers(self, scene: Scene, notes: list[str]) -> Layers:
        """Resting points are painted once, and those in motion over them."""
        dataset, resting, axes, frame = scene.dataset, scene.resting, scene.axes, self.frame
        lifted = np.empty(0, np.intp) if scene.lifted is None else scene.lifted
        moved = resting.rows_of(lifted)

        def paint_resting() -> tuple[Mark, int, int]:
            rows = np.delete(np.arange(len(resting)), moved) if len(moved) else slice(None)
            points = axes.positions(resting, rows)
            undrawn = int(np.count_nonzero(np.isnan(points[:, 0] + points[:, 1])))
            unseen = len(points) - undrawn - int(np.count_nonzero(frame.inside(frame.pixels(points), 1)))
            return Cached(marks_at(points, resting, rows, frame)), undrawn, unseen

        key = (resting, moved.tobytes(), frame)
        painted = self._resting.get(
            key, paint_resting, work=8 * len(resting), subject=(scene.table_number, axes)
        )
        if painted and painted[1]:
            notes.append(f"Not drawn: {count(painted[1], 'row')} with no place on these axes")
        if painted and painted[2]:
            notes.append(f"{count(painted[2], 'point')} out of view")
        if len(dataset) > CROWD:
            notes.append("Many points: drawn as dots, mixed where they overlap, held-out ones too")
        selected = dataset.rows_of(scene.selection)
        if len(selected):
            notes.append(f"{count(len(selected), 'point')} selected")
        selected = selected[:: len(selected) // MOST_RINGS + 1]
        glow = Marker(
            "circle", 2.4 * point_size(len(dataset)), "#55" + self.theme.accent[1:], self.theme.accent
        )
        halo = Dots(axes.positions(dataset, selected), glow)
        return {
            "points": [painted[0]] if painted else [],
            "lifted": point_marks(dataset, dataset.rows_of(lifted), axes, frame) if len(lifted) else [],
            "selection": [halo] if len(selected) else [],
        }

    def _ring_layers(self, scene: Scene, fit: Fit, notes: list[str]) -> Layers:
        def rings(ids: Ints, what: str, colour: str, extra: float) -> list[Mark]:
            if len(ids) > MOST_RINGS:
                notes.append(f"Too many {what} to ring")
                return []
            points = scene.axes.positions(scene.dataset, scene.dataset.rows_of(ids))
            return [ring(points, len(scene.dataset), colour, extra=extra + 6 * fit.dataset.labels.multilabel)]

        layers: dict[str, list[Mark]] = {}
        if fit.training.skipped and len(skipped := fit.dataset.ids[~fit.training.usable]) <= MOST_RINGS:
            points = scene.axes.positions(scene.dataset, scene.dataset.rows_of(skipped))
            if len(points := points[~np.isnan(points).any(axis=1)]):
                veil = Marker("circle", 1.4 * point_size(len(scene.dataset)), "#b8" + self.theme.card[1:])
                layers["skipped"] = [Dots(points, veil)]
                notes.append(f"Pale: {count(len(points), 'point')} that the model skips")
        if scene.shows("mistakes") and (errors := self.bench.errors(scene, fit)):
            layers["mistakes"] = rings(errors.ids, "mistakes", self.theme.text, 7)
        if scene.shows("margins") and isinstance(fit.setup.model, Svm):
            ids = self._support.get(
                scene.moment(fit),
                lambda: fit.dataset.ids[fit.training.rows[support_vectors(fit, scene.waypoint(fit).weights)]],
                work=len(fit.dataset) * work_per_row(fit),
                subject=scene.table_number,
            )
            if ids is not None:
                layers["support"] = rings(ids, "support vectors", self.theme.setups[scene.setup.id], 12)
                notes.append(f"{count(len(ids), 'support vector')}, in wide rings")
        return layers

    def _gaussian_layers(self, scene: Scene, notes: list[str]) -> Layers:
        axes, dataset, mass, theme = scene.axes, scene.dataset, scene.view.mass, self.theme
        if not (scene.shows("gaussians") and axes.is_numeric_plane and len(dataset)):
            return {}
        classifier = scene.fit.classifier if scene.fit else None
        own = ellipses.from_model(classifier, axes) if isinstance(classifier, GenerativeClassifier) else None
        if scene.fit and scene.fit.training.skipped and not scene.fit.training.usable.all():
            dataset, rows = scene.fit.dataset, scene.fit.training.usable
        else:
            rows = None

        def compute() -> Layers:
            gaussians = own or ellipses.from_points(dataset if rows is None else dataset.take(rows), axes)
            return model_marks.gaussian_marks(gaussians, mass, axes, theme)

        key = (classifier if own else dataset, mass, theme, scene.setup.features)
        layers = self._gaussians.get(
            key, compute, work=0 if own else 8 * len(dataset), subject=(scene.table_number, axes)
        )
        if layers and layers["gaussians"]:
            masses = f"{'50% and ' * (mass > 0.6)}{number(100 * mass, 4)}%"
            whose = "the model’s Gaussians" if own else "a Gaussian fitted to each class"
            notes.append(f"Ellipses: {masses} of {whose}")
        return layers or {}

    def _model_layers(self, scene: Scene, fit: Fit) -> Layers:
        axes, frame, theme = scene.axes, self.frame, self.theme
        colour = theme.setups[scene.setup.id]
        grid = model_marks.grid_for(frame, axes, work_per_row(fit))

        def compute() -> Layers:
            classifier = scene.classifier(fit)
            regions = Regions(grid, classifier.judge(axes.rows(grid.points, fit.dataset)))
            makers: dict[str, Callable[[], list[Mark]]] = {
                "regions": lambda: region_marks(regions, frame),
                "boundary": lambda: model_marks.boundary_marks(regions, colour, 2.6, theme),
                "probability": lambda: model_marks.probability_marks(regions, colour, frame),
                "centres": lambda: model_marks.centre_marks(classifier, axes, colour, theme),
            }
            if isinstance(fit.setup.model, Svm):
                makers["margins"] = lambda: model_marks.margin_marks(regions, colour, frame)
            if axes.is_line:
                del makers["probability"]
            layers = {name: make() for name, make in makers.items() if scene.shows(name)}
            if axes.is_line:
                shown = outputs(classifier.judge(axes.rows(grid.points[: grid.across], fit.dataset)))
                layers["band"] = section_marks.band_marks(frame)
                layers["threshold"] = section_marks.threshold_marks(shown, frame)
                layers["output"] = section_marks.output_marks(grid.xs, shown, colour, frame)
            return layers

        key = (scene.moment(fit), frame, scene.view.layers)
        work = len(grid.points) * work_per_row(fit)
        return self._model.get(key, compute, work=work, subject=(scene.table_number, axes)) or {}


def _model_keys(scene: Scene, theme: Theme) -> list[Key]:
    if (fit := scene.fit) is None:
        return []
    step = f", step {scene.waypoint(fit).step:,}" if fit.has_path else ""
    keys = [Key(scene.setup.title + step, theme.setups[scene.setup.id])] * scene.shows("boundary")
    return keys + [Key("misclassified", theme.text, Marker("circle", 12, None, theme.text))] * scene.shows(
        "mistakes"
    )


def _sentence(scene: Scene) -> str:
    if not len(scene.dataset):
        return "There are no points yet. Click to add some, or choose a data set from the Data menu."
    if scene.axes.is_doubled:
        return f"Both axes show {scene.axes.names[0]}, so there is no plane. Choose another column for one."
    result = scene.results.get(scene.setup.id)
    return result.reason.message if isinstance(result, Unfit) else ""


def _slice_note(scene: Scene, fit: Fit) -> list[str]:
    hidden = [index for index in fit.training.used if index not in scene.axes.columns]
    ignored = [axis.column.name for axis in scene.axes.shown if axis.index not in fit.training.used]
    notes = [f"The model does not use {listing(ignored)}"] if ignored else []
    if hidden:
        notes.append(f"A slice at {_typical(fit.dataset, hidden)}; mistakes are judged on all columns")
    return notes


def _typical(dataset: Dataset, hidden: list[int]) -> str:
    if len(hidden) > 2:
        kinds = (
            "means or commonest levels" if any(dataset.columns[i].categorical for i in hidden) else "means"
        )
        return f"the {kinds} of {len(hidden)} more columns"
    pairs = ((dataset.columns[index], dataset.typical_row[index]) for index in hidden)
    return listing(
        f"{c.name} = {c.levels[int(value)] if c.levels else number(value, 3)}" for c, value in pairs
    )
