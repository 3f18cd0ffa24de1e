"""What is kept from a learner until they answer. The fitter applies it, so no view ever holds the outcome."""

from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from workbench.core.data.dataset import Dataset
from workbench.core.errors import Diagnosis
from workbench.core.models.fitting import Fit, fit_unchecked
from workbench.core.models.setup import Setup
from workbench.core.optimizers.run import Run

_OF_THE_END = ("fan", "ellipse", "draws", "step")  # Layers that tell where a run is going.


@dataclass(frozen=True, eq=False, kw_only=True)
class CutFit(Fit):
    """A run that is shown only so far."""

    reach: float  # A round length that is more than the next step's, so that a plot can leave room for it.


@dataclass(frozen=True)
class Veil:
    message: str
    shown: frozenset[int] = frozenset()  # The ids of the setups that it leaves whole.
    cuts: bool = False  # Runs are shown up to `step`, and not hidden.
    step: int | None = None

    @property
    def reason(self) -> Diagnosis:
        return Diagnosis("hidden", self.message)

    def hides(self, setup: Setup) -> bool:
        """An exact solution has no steps to cut: it is itself where a run would end."""
        return not (setup.has_path or setup.is_by_hand) if self.cuts else setup.id not in self.shown

    def hides_layer(self, layer: str) -> bool:
        return layer == "truth" or (self.cuts and layer in _OF_THE_END)

    def cut_fit(self, dataset: Dataset, setup: Setup) -> CutFit:
        steps = count()
        fit = fit_unchecked(dataset, setup, lambda _: self.step is None or next(steps) <= self.step + 1)
        assert fit.run
        last = fit.waypoint(self.step)
        length = np.abs(last.leaving.weights - last.weights).max() if last.leaving else 0.0
        path = (*fit.run.path[: fit.run.index_at(last.step)], last._replace(leaving=None))
        cut = replace(
            fit,
            classifier=fit.at(self.step),
            run=Run(path, "stopped"),
            optimum=None,
            diagnoses=(self.reason,),
            checked=True,
        )
        reach = 2 ** np.ceil(np.log2(1.1 * length)) if 0 < length < 1e100 else 0.0
        return CutFit(**vars(cut), reach=float(reach))
