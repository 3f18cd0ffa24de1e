"""One frozen snapshot of all that the views draw."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from workbench.core.arrays import Ints
from workbench.core.dataset import Dataset
from workbench.core.fitting import Fit, Unfit
from workbench.core.geometry.axes import Axes
from workbench.core.models.classifier import Classifier
from workbench.core.optimizers.loop import Waypoint
from workbench.core.project import Project, Setup
from workbench.core.view import View


@dataclass(frozen=True, eq=False)
class Scene:
    project: Project
    view: View
    results: Mapping[int, Fit | Unfit]  # By setup id.
    selection: Ints
    table_number: int
    in_gesture: bool
    lifted: Ints | None  # Ids of rows in motion. All others are as in `resting`.
    resting: Dataset

    @property
    def dataset(self) -> Dataset:
        return self.project.dataset

    @cached_property
    def setup(self) -> Setup:
        return self.project.setup(self.view.setup)

    @cached_property
    def axes(self) -> Axes:
        return Axes.of(self.dataset, self.view, self.setup.features)

    @cached_property
    def fits(self) -> dict[int, Fit]:
        """Those that are about this table, in the project's order."""
        found = ((setup.id, self.results.get(setup.id)) for setup in self.project.setups)
        return {
            setup_id: result
            for setup_id, result in found
            if isinstance(result, Fit)
            and result.dataset.columns == self.dataset.columns
            and len(result.dataset.classes) <= len(self.dataset.classes)
            and result.dataset.labels.multilabel == self.dataset.labels.multilabel
        }

    @property
    def fit(self) -> Fit | None:
        return self.fits.get(self.setup.id)

    @property
    def why_no_fit(self) -> str:
        result = self.results.get(self.setup.id)
        return result.reason.message if isinstance(result, Unfit) else "Fitting…"

    @property
    def is_settled(self) -> bool:
        """Whether this is a moment at which axes may move."""
        return not self.in_gesture and all(
            fit.checked or fit.outcome == "running" for fit in self.fits.values()
        )

    def waypoint(self, fit: Fit) -> Waypoint:
        return fit.waypoint(self.view.step)

    def classifier(self, fit: Fit) -> Classifier:
        return fit.at(self.view.step)

    def moment(self, fit: Fit) -> tuple[Classifier, int]:
        """Equal for two scenes exactly when `classifier` gives the same."""
        return fit.classifier, self.waypoint(fit).step if fit.run else 0

    def shows(self, layer: str) -> bool:
        return layer in self.view.layers
