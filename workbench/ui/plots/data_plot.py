"""The main plot: the points, and what the model makes of their plane."""

from collections.abc import Sequence
from dataclasses import replace

from workbench.core.fitting import Unfit
from workbench.core.geometry.axes import Axis
from workbench.live.bench import Bench
from workbench.live.scene import Scene
from workbench.ui.overlays.gaussians import Gaussians
from workbench.ui.overlays.models import Models
from workbench.ui.overlays.normal import Normal
from workbench.ui.overlays.points import Points
from workbench.ui.overlays.probe import Probe
from workbench.ui.overlays.resampled import Fan, Imagined
from workbench.ui.overlays.rings import Rings
from workbench.ui.overlays.step import Pulls
from workbench.ui.overlays.truth import Truth
from workbench.ui.plots.captions import Key, Legend, Note
from workbench.ui.plots.markers import Marker
from workbench.ui.plots.marks import Mark
from workbench.ui.plots.plot import Plot
from workbench.ui.plots.point_marks import class_keys
from workbench.ui.plots.section_marks import height_scale
from workbench.ui.plots.ticks import Scale

_ORDER = (
    "regions", "band", "threshold", "fan", "probability", "margins", "gaussians", "pulls", "batch",
    "imagined", "selection", "points", "lifted", "skipped", "support", "mistakes", "over a crowd", "truth",
    "others", "output", "boundary", "centres", "means", "section", "normal", "notes", "probe", "tool",
)  # fmt: skip


_ABOUT_THE_MODEL = ("A slice", "The model", "Pale")


def _scale(axis: Axis) -> Scale:
    return Scale(axis.title, axis.log, axis.column.levels)


class DataPlot(Plot):
    title = "Data"
    about = "The points, the predicted regions and the boundary."

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self.tool_marks: Sequence[Mark] = ()  # A brush or a box, set by the editor.
        self.setup_id: int | None = None  # The one setup that it shows, when plots stand side by side.
        self.models, self.normal, self.probe = Models(bench), Normal(bench), Probe(bench)
        others = (Points, Gaussians, Rings, Pulls, Truth, Fan, Imagined)
        self._overlays = (*(kind(bench) for kind in others), self.models, self.normal, self.probe)

    def compose(self, scene: Scene) -> None:
        if self.setup_id not in scene.panels:  # A resize can come before the pane has caught up.
            self.setup_id = scene.panels[0]
        scene = scene if self.setup_id is None else replace(scene, alone=self.setup_id)
        axes, view = scene.axes, scene.view
        assert view.window
        up = height_scale(len(scene.dataset.classes)) if axes.is_line else _scale(axes.shown[1])
        frame = self.set_axes(
            view.window, _scale(axes.shown[0]), up, equal=bool(view.equal_aspect) and not axes.is_line
        )
        notes: list[str] = []
        layers = {
            name: marks for one in self._overlays for name, marks in one.draw(scene, frame, notes).items()
        }
        if self.setup_id not in (None, view.setup):  # Side by side, there is room to say things only once.
            notes = [note for note in notes if note.startswith(_ABOUT_THE_MODEL)]
            layers.pop("probe", None)
        captions: list[Mark] = [Note("\n".join(notes))] if notes else []
        if sentence := _sentence(scene):
            captions.append(Note(sentence, "top" if len(scene.dataset) else "middle", strong=True))
        elif self.setup_id is not None:
            captions.append(
                Legend([Key(scene.titles[self.setup_id], self.theme.setups[self.setup_id])], "top left", 0.85)
            )
        layers |= {"notes": captions, "tool": self.tool_marks}
        self.draw_with_labels_on_top({name: layers.get(name, ()) for name in _ORDER})

    def legend(self, scene: Scene) -> list[Key]:
        keys = class_keys(scene.dataset, self.theme) + self.setup_keys(scene, scene.fits.values())
        ring = Key("misclassified", self.theme.text, Marker("circle", 12, None, self.theme.text))
        return [*keys, ring] if scene.fit and scene.shows("mistakes") else keys


def _sentence(scene: Scene) -> str:
    if not len(scene.dataset):
        return "There are no points yet. Click to add some, or choose a data set from the Data menu."
    if scene.axes.is_doubled:
        return f"Both axes show {scene.axes.names[0]}, so there is no plane. Choose another column for one."
    result = scene.results.get(scene.setup.id)
    return result.reason.message if isinstance(result, Unfit) else ""
