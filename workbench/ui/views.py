"""Which view each pane shows."""

from collections.abc import Sequence

from workbench.core.models.linear import LinearModel
from workbench.live.scene import Scene
from workbench.ui.panels.pane import View
from workbench.ui.plots.density_plot import DensityPlot
from workbench.ui.plots.loss_plot import LossPlot
from workbench.ui.plots.parameters_plot import ParametersPlot
from workbench.ui.plots.weights_plot import WeightsPlot

UPPER: dict[str, type[View]] = {"weights": WeightsPlot, "density": DensityPlot}
TABS: dict[str, type[View]] = {"loss": LossPlot, "parameters": ParametersPlot}


def upper_view(scene: Scene) -> tuple[Sequence[str], str]:
    return (), "weights" if isinstance(scene.setup.model, LinearModel) else "density"


def tab_views(scene: Scene) -> tuple[Sequence[str], str]:
    """Without steps there is no curve, and the parameters take its place."""
    names = [name for name in TABS if name != "loss" or scene.setup.has_path]
    return names, scene.view.tab if scene.view.tab in names else "parameters"
