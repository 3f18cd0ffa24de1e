"""Which view each pane shows."""

from collections.abc import Sequence

from workbench.core.models.linear import LinearModel
from workbench.live.scene import Scene
from workbench.ui.panels.pane import View
from workbench.ui.panels.table_pane import TablePane
from workbench.ui.plots.check_plot import CheckPlot
from workbench.ui.plots.data_plot import DataPlot
from workbench.ui.plots.density_plot import DensityPlot
from workbench.ui.plots.loss_plot import LossPlot
from workbench.ui.plots.parameters_plot import ParametersPlot
from workbench.ui.plots.plot import Plot
from workbench.ui.plots.scores_plot import ScoresPlot
from workbench.ui.plots.section_plot import SectionPlot
from workbench.ui.plots.shapes_plot import ShapesPlot
from workbench.ui.plots.step_plot import StepPlot
from workbench.ui.plots.weights_plot import WeightsPlot

UPPER: dict[str, type[View]] = {"weights": WeightsPlot, "density": DensityPlot}
TABS: dict[str, type[View]] = {
    "loss": LossPlot,
    "scores": ScoresPlot,
    "section": SectionPlot,
    "step": StepPlot,
    "shapes": ShapesPlot,
    "parameters": ParametersPlot,
    "table": TablePane,
    "check": CheckPlot,
}
PLOTS: dict[str, type[Plot]] = {"data": DataPlot} | {
    name: kind for name, kind in (UPPER | TABS).items() if issubclass(kind, Plot)
}


def upper_view(scene: Scene) -> tuple[Sequence[str], str]:
    return (), "weights" if isinstance(scene.setup.model, LinearModel) else "density"


def tab_views(scene: Scene) -> tuple[Sequence[str], str]:
    """Without steps there is no curve, and the parameters take its place."""
    names = list(TABS)
    if not any(setup.has_path for setup in scene.project.setups):
        names = ["parameters", *(name for name in names if name not in ("loss", "parameters"))]
    return names, scene.view.tab if scene.view.tab in names else names[0]
