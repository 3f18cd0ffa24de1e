"""Which view each pane shows."""

from collections.abc import Sequence

from workbench.live.scene import Scene
from workbench.ui.views.base.plot import Plot
from workbench.ui.views.base.view import View
from workbench.ui.views.check import CheckPlot
from workbench.ui.views.data.plot import DataPlot
from workbench.ui.views.density import DensityPlot
from workbench.ui.views.loss import LossPlot
from workbench.ui.views.network.hidden import HiddenPlot
from workbench.ui.views.network.plot import NetworkPlot
from workbench.ui.views.parameters import ParametersPlot
from workbench.ui.views.scores.plot import ScoresPlot
from workbench.ui.views.section import SectionPlot
from workbench.ui.views.shapes import ShapesPlot
from workbench.ui.views.solid.lift import LiftPlot
from workbench.ui.views.solid.score import ScorePlot
from workbench.ui.views.solid.surface import SurfacePlot
from workbench.ui.views.step import StepPlot
from workbench.ui.views.table.view import TablePane
from workbench.ui.views.validation.comparison import ComparisonPlot
from workbench.ui.views.validation.folds import FoldsPlot
from workbench.ui.views.validation.learning import LearningPlot
from workbench.ui.views.validation.sweep import SweepPlot
from workbench.ui.views.weights.plot import WeightsPlot

TABS: dict[str, type[View]] = {
    "loss": LossPlot,
    "scores": ScoresPlot,
    "sweep": SweepPlot,
    "folds": FoldsPlot,
    "learning": LearningPlot,
    "comparison": ComparisonPlot,
    "network": NetworkPlot,
    "hidden": HiddenPlot,
    "surface-3d": SurfacePlot,
    "score-3d": ScorePlot,
    "lift-3d": LiftPlot,
    "section": SectionPlot,
    "step": StepPlot,
    "shapes": ShapesPlot,
    "parameters": ParametersPlot,
    "table": TablePane,
    "check": CheckPlot,
}
# How menus list them.
TOPICS = {
    "Training": ("loss", "step", "shapes", "check"),
    "The fit and the data": ("scores", "parameters", "section", "table"),
    "Validate": ("sweep", "folds", "learning", "comparison"),
    "Neurons": ("network", "hidden"),
    "3D": ("surface-3d", "score-3d", "lift-3d"),
}
VIEWS: dict[str, type[View]] = {"weights": WeightsPlot, "density": DensityPlot, **TABS}
PLOTS: dict[str, type[Plot]] = {"data": DataPlot} | {
    name: kind for name, kind in VIEWS.items() if issubclass(kind, Plot)
}


def upper_view(scene: Scene) -> tuple[Sequence[str], str]:
    return (), scene.setup.model.traits.main_view


def tab_views(scene: Scene) -> tuple[Sequence[str], str]:
    """Without steps there is no curve, and the parameters take its place."""
    names = [name for name in TABS if name not in PLOTS or PLOTS[name].applies(scene)]
    names = [name for name in names if name != upper_view(scene)[1]]
    if "loss" not in names:
        names.sort(key=lambda name: name != "parameters")
    usual = "network" if scene.setup.model.traits.hidden_layer else names[0]
    return names, scene.view.tab if scene.view.tab in names else usual
