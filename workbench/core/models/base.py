"""What a kind of model is: frozen settings that fit a classifier, and answer for themselves."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

from workbench.core.arrays import Bools
from workbench.core.data.dataset import Dataset
from workbench.core.data.features import Features
from workbench.core.data.training import Training
from workbench.core.errors import Diagnosis, WorkbenchError
from workbench.core.models.classifier import Classifier
from workbench.core.models.uncertainty import Uncertainty
from workbench.core.objectives.base import Objective
from workbench.core.objectives.losses import Loss
from workbench.core.optimizers.base import Optimizer
from workbench.core.optimizers.run import Outcome, Run, Waypoint
from workbench.core.script import Script
from workbench.core.settings import Kind, Situation, Traits, changed, setting, specs

C = TypeVar("C", bound=Classifier, covariant=True)


@dataclass(frozen=True, eq=False)
class Fitted(Generic[C]):
    training: Training
    classifier: C  # At the end of the run.
    diagnoses: tuple[Diagnosis, ...] = ()
    objective: Objective | None = None  # These three belong to models that have an optimizer.
    run: Run | None = None
    optimum: Waypoint | None = None  # None if there is none, or none was found.
    is_warm: bool = False  # A `refit` that began at the earlier fit's optimum.

    @property
    def dataset(self) -> Dataset:
        return self.training.dataset

    @property
    def outcome(self) -> Outcome:
        return self.run.outcome if self.run else "converged"

    def but(self, **changes: Any) -> Self:
        """What `replace` gives, in a third of the time."""
        return type(self)(**vars(self) | changes)


F = TypeVar("F", bound=Fitted[Any])
# Called between steps with a way to get the fit so far. Returning False stops the run.
FitWatcher = Callable[[Callable[[], F]], bool]


class Inputs(NamedTuple):
    model: "Model"
    features: Features
    dataset: Dataset


class Model(Kind):
    """A kind needs `fit` and `formula`. What else it does not provide is absent, or refused by name."""

    traits: ClassVar[Traits]
    formula_help: ClassVar[str]
    base_loss: ClassVar[Loss | None] = None  # For two classes.
    # A kind that has one of these declares it as a setting.
    optimizer: Optimizer | None = None
    start: tuple[float, ...] | None = None
    start_seed: int | None = None
    threshold: float | None = None
    top: int | None = None
    l1: float = 0.0

    def fit(self, training: Training, features: Features, watcher: FitWatcher[Any] | None) -> Fitted[Any]:
        """Quick enough for a drag. Raises a `WorkbenchError` if there can be no result."""
        raise NotImplementedError

    def fit_beside(
        self, rival: Fitted[Any], features: Features, watcher: FitWatcher[Any] | None
    ) -> Fitted[Any]:
        """Exactly what `fit` gives. `rival` has the same rows, features and J, which may save work."""
        return self.fit(rival.training, features, watcher)

    def refit(self, training: Training, features: Features, earlier: Fitted[Any] | None) -> Fitted[Any]:
        """For validation, where only the classifier and the run's end count.

        `earlier` is a fit of this kind to the same rows and features, which may save work.
        """
        return self.fit(training, features, None)

    def formula(self, situation: Situation) -> str:
        """In LaTeX."""
        raise NotImplementedError

    @property
    def name(self) -> str:
        """Short, for a list of models."""
        return self.title

    def checked(self, fitted: F) -> F:
        """With the diagnoses that are too slow for a drag."""
        return fitted

    def report(self, fitted: Fitted[Any]) -> dict[str, Any]:
        """Its own keys of the report."""
        return {}

    def uncertainty(self, fitted: Fitted[Any]) -> Uncertainty | str | None:
        """Of the weights; or a sentence on why this fit has none; or None if the kind never has."""
        return None

    def log_evidence(self, fitted: Fitted[Any]) -> float | None:
        """The log probability of the training labels, over the prior. Only with a posterior."""
        return None

    def describe_fit(self, points: str) -> str:
        """How a fit without an optimizer came about."""
        return f"Fitted to {points}."

    def solver_line(self, fitted: Fitted[Any]) -> Callable[[], str] | None:
        """Makes a further line for the side panel. That may be slow."""
        return None

    def support_vectors(self, fitted: Fitted[Any], classifier: Any) -> Bools:
        """Of the training rows, for the classifier at some step. Only with the trait."""
        raise NotImplementedError

    def write_script(self, script: Script, fitted: Fitted[Any], features: Features) -> str:
        """Lines that fit the rows X[train]. Returns those that leave `chosen`, each row's class or labels."""
        raise WorkbenchError(f"{self.title} cannot be written as a script.")

    def script_caveats(self, fitted: Fitted[Any]) -> Iterator[str]:
        """Why the script's numbers may not be quite the workbench's."""
        yield from ()

    def objection(self, optimizer: Optimizer | type[Optimizer]) -> str | None:
        """Why that optimizer cannot fit this model, if so."""
        return f"{self.title} has no optimizer."

    @property
    def objective_key(self) -> Hashable:
        """Equal for two models that descend the same J on the same features. None if there is no J."""
        return None

    @property
    def first_weights(self) -> tuple[float, ...] | None:
        """The start, times the scale of a fit by hand."""
        if self.start is None or self.optimizer is None:
            return None
        return tuple(self.optimizer.start_scale * weight for weight in self.start)

    def weights_layout(self, features: Features, dataset: Dataset) -> Hashable:
        """While this stays the same, a start keeps its meaning."""
        return None

    def reconciled(self, before: Inputs | None, after: Inputs) -> Self:
        """Without settings that an edit has made meaningless."""
        if before and self.start and self.start == before.model.start:
            layouts = {
                model.weights_layout(features, dataset) for model, features, dataset in (before, after)
            }
            if len(layouts) > 1:
                return changed(self, {"start": None})
        return self

    def inheriting(self, other: "Model") -> Self:
        """With those of another kind's settings that still make sense."""
        shared = dict(specs(self)).keys() & dict(specs(other)).keys()
        return changed(self, {name: getattr(other, name) for name in shared})

    def does_anyway(self, option: str, value: object) -> bool:
        """Whether an option that this model has no use for could not have changed the result."""
        return False

    def refuse_ignored(self, training: Training, features: Features) -> None:
        """Raises a `WorkbenchError` if this data leaves a choice of features without effect."""


def threshold_setting(*, rare: bool = False) -> Any:
    return setting(
        0.5,
        "Threshold",
        "The probability, share of the vote or least-squares output from which a point goes to the "
        "positive (second) class.",
        gt=0,
        lt=1,
        slider=(0.01, 0.99),
        flag="--threshold",
        rare=rare,
        when=lambda own, at: own.top is None if at.multilabel else at.classes <= 2,
    )
