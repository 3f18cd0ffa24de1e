"""The model's regions where its score is the horizontal axis."""

from workbench.core.geometry.grid import Grid
from workbench.core.geometry.projection import ProjectedAxes
from workbench.core.geometry.regions import Regions
from workbench.core.models.parts.margins import SupportVectors
from workbench.live.state.scene import Scene
from workbench.live.work.derived import Derived
from workbench.ui.canvas.canvas import Layers
from workbench.ui.canvas.frame import Frame
from workbench.ui.canvas.shading import ramp_marks, region_marks
from workbench.ui.views.data.overlays import model_marks
from workbench.ui.views.data.overlays.base import Overlay


class ScoreRegions(Overlay):
    projections = ("score",)
    turn = 40

    def prepare(self) -> None:
        self._layers: Derived[Layers] = self.workspace.derived()

    def draw(self, scene: Scene, frame: Frame, notes: list[str]) -> Layers:
        axes = scene.projected
        assert axes
        return self._layers.get((axes, frame, scene.view.layers), lambda: _layers(axes, scene, frame)) or {}


def _layers(axes: ProjectedAxes, scene: Scene, frame: Frame) -> Layers:
    """Return the layers of the classifier that placed the points, which may lag behind the scene's."""
    corners, fine = (
        Regions(grid, axes.predict_across(grid.points))
        for grid in (Grid(frame.window, 2, 2), Grid(frame.window, int(frame.width) + 2, 2))
    )
    colour = frame.theme.setups[scene.setup.id]
    layers = {
        "regions": (not frame.vector and ramp_marks(corners, frame)) or region_marks(fine, frame),
        "boundary": model_marks.boundary_marks(corners, colour, 2.6, frame.theme),
        "probability": model_marks.probability_marks(corners, colour, frame),
    }
    if axes.classifier.part(SupportVectors):
        layers["margins"] = model_marks.margin_marks(corners, colour, frame)
    return {name: marks for name, marks in layers.items() if scene.shows(name)}
