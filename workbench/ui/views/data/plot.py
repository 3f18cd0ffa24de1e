"""The main plot: the points, and what the model makes of their plane."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from workbench.core.geometry.axes import Axis
from workbench.core.models.fitting import Fit, Unfit
from workbench.live.scene import Scene
from workbench.live.workspace import Workspace
from workbench.ui.canvas.captions import Key, Legend, Note
from workbench.ui.canvas.marks import Mark
from workbench.ui.canvas.ticks import Scale
from workbench.ui.style.markers import Marker
from workbench.ui.views.base.plot import Plot
from workbench.ui.views.base.point_marks import class_keys
from workbench.ui.views.base.section_marks import height_scale
from workbench.ui.views.data.overlays.base import Notes
from workbench.ui.views.data.overlays.fold import Fold
from workbench.ui.views.data.overlays.gaussians import Gaussians
from workbench.ui.views.data.overlays.models import Models
from workbench.ui.views.data.overlays.normal import Normal
from workbench.ui.views.data.overlays.points import Points
from workbench.ui.views.data.overlays.probe import Probe
from workbench.ui.views.data.overlays.resampled import Fan, Imagined
from workbench.ui.views.data.overlays.rings import Rings
from workbench.ui.views.data.overlays.step import Pulls
from workbench.ui.views.data.overlays.truth import Truth

_ORDER = (
    "regions", "band", "threshold", "fan", "probability", "margins", "gaussians", "pulls", "batch", "voters",
    "imagined", "selection", "points", "lifted", "skipped", "support", "mistakes", "over a crowd", "truth",
    "fold", "others", "output", "boundary", "centres", "means", "section", "normal", "notes", "probe", "tool",
)  # fmt: skip


def _scale(axis: Axis) -> Scale:
    return Scale(axis.title, axis.log, axis.column.levels)


class DataPlot(Plot):
    title = "Data"
    about = "The points, the predicted regions and the boundary."

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.tool_marks: Sequence[Mark] = ()  # A brush or a box, set by the editor.
        self.setup_id: int | None = None  # The one setup that it shows, when plots stand side by side.
        self.models, self.normal, self.probe = Models(workspace), Normal(workspace), Probe(workspace)
        others = (Points, Gaussians, Rings, Pulls, Truth, Fan, Imagined, Fold)
        self._overlays = (*(kind(workspace) for kind in others), self.models, self.normal, self.probe)

    def shown_fits(self, scene: Scene) -> list[Fit]:
        return [fit for setup_id, fit in scene.fits.items() if self.setup_id in (None, setup_id)]

    def is_faded(self, layer: str, overdue: Iterable[int]) -> bool:
        chosen = self.workspace.document.setup.id if self.setup_id is None else self.setup_id
        return any(layer == "fan" or (layer == "others") != (setup_id == chosen) for setup_id in overdue)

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
        notes = Notes(model_only=(is_beside := self.setup_id not in (None, view.setup)))
        layers = {
            name: marks for one in self._overlays for name, marks in one.draw(scene, frame, notes).items()
        }
        if is_beside:
            layers |= {"probe": (), "voters": ()}
        captions: list[Mark] = [Note("\n".join(notes.lines))] if notes.lines else []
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
