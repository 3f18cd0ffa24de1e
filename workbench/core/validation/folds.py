"""Cutting the training rows into folds, and predicting each from the others."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Self, TypeVar

import numpy as np

from workbench.core.arrays import Ints
from workbench.core.data.dataset import Dataset
from workbench.core.errors import WorkbenchError
from workbench.core.evaluation.scorecard import Scorecard, pooled
from workbench.core.evaluation.tally import tally_of
from workbench.core.models.fitting import Fit, refit
from workbench.core.models.parts.density_fit import DensityFit
from workbench.core.models.setup import Setup
from workbench.core.project.project import Validation
from workbench.core.settings import changed
from workbench.core.spreading import spread
from workbench.core.wording import count, listing

T = TypeVar("T")

MOST_FOLDS = 5_000


@dataclass(frozen=True, eq=False)
class Folds:
    rows: Dataset  # The training rows that every model can use. No held-out row is among them.
    held_out: Dataset
    table: Dataset  # To fit all those rows. Each has its own place in it, on which a forest's samples depend.
    numbers: Ints  # Each row's fold, from 0.
    count: int
    seed: int

    @classmethod
    def of(cls, dataset: Dataset, setups: Sequence[Setup], validation: Validation) -> Self:
        """Make folds: the rows are shuffled, sorted by any classes, and dealt out like cards."""
        by_setup = [setup.training(dataset).usable for setup in setups]
        usable = np.logical_and.reduce(by_setup)
        table = dataset if all(np.array_equal(own, usable) for own in by_setup) else dataset.take(usable)
        rows = dataset.take(usable & ~dataset.held_out)
        folds = validation.folds or len(rows)
        if len(rows) < max(folds, 2):
            have = count(len(rows), "training row")
            raise WorkbenchError(f"There cannot be {max(folds, 2):,} folds of {have}. Use fewer folds.")
        if folds > MOST_FOLDS:
            raise WorkbenchError(f"That makes {folds:,} folds; the limit is {MOST_FOLDS:,}. Use fewer folds.")
        numbers = np.arange(len(rows))
        if validation.folds:
            numbers[rows.labels.shuffled_by_class(validation.seed)] = numbers % folds
        return cls(rows, dataset.take(usable & dataset.held_out), table, numbers, folds, validation.seed)

    @property
    def notes(self) -> list[str]:
        """Sentences on what these folds cannot measure fairly."""
        labels = self.rows.labels
        names = [name for name, size in zip(labels.classes, labels.counts, strict=True) if size == 1]
        if not names or not self.rows.has_classes:
            return []
        subject = f"Class {names[0]} has" if len(names) == 1 else f"Classes {listing(names, 4)} each have"
        return [f"{subject} one training row, which cross-validation must get wrong."]

    def split(self, fold: int) -> tuple[Dataset, Dataset]:
        """Return the rows to fit, and those to predict."""
        inside = self.numbers == fold
        return self.rows.take(~inside), self.rows.take(inside)


def _without_empty_columns(setup: Setup, rows: Dataset) -> Setup:
    """Leave out the columns that these rows give nothing to fill from, and so nothing to learn from."""
    if not (setup.features.fill and rows.gappy_columns):
        return setup
    used = setup.features.used(rows)
    kept = tuple(rows.column_names[index] for index in used if np.isfinite(rows.values[:, index]).any())
    return changed(setup, {"features.columns": kept}) if 0 < len(kept) < len(used) else setup


def fit_fold(rows: Dataset, setup: Setup, fold: int, earlier: Fit | None = None) -> Fit:
    if setup.is_by_hand:
        raise WorkbenchError("Weights that are set by hand are not learned, so there is nothing to validate.")
    try:
        return refit(rows, _without_empty_columns(setup, rows), earlier)
    except WorkbenchError as error:
        absent = listing(
            name for name, size in zip(rows.classes, rows.labels.counts, strict=True) if not size
        )
        cause = f" No row of {absent} is left." if absent and np.count_nonzero(rows.labels.counts) < 2 else ""
        message = f"Without fold {fold + 1:,} there is no fit.{cause} {error}"
        raise WorkbenchError(message, error.remedy) from None


def is_unsettled(fit: Fit) -> bool:
    """Return whether the run ended short of an optimum, or on rows that it separates, where there is none."""
    if (descent := fit.descent) is None:
        return bool(fit.part(DensityFit)) and fit.outcome != "converged"
    objective = descent.objective
    is_endless = objective.loss.falls_for_ever and not objective.penalty and descent.run.last.value < 1e-8
    return is_endless or fit.outcome != "converged"


def _measure_fold(folds: Folds, setup: Setup, measure: Callable[[Fit, Dataset], T], fold: int) -> T:
    rows, unseen = folds.split(fold)
    return measure(fit_fold(rows, setup, fold), unseen)


def measure_folds(folds: Folds, setup: Setup, measure: Callable[[Fit, Dataset], T]) -> list[T]:
    """Return the measure of each fold's fit, which is also given the rows that the fit has not seen."""
    return spread(partial(_measure_fold, folds, setup, measure), range(folds.count))


def judged(fit: Fit, unseen: Dataset) -> tuple[Scorecard, bool]:
    """Return the errors on the unseen rows, and whether the fit is unsettled."""
    return tally_of(fit.predictor, unseen), is_unsettled(fit)


@dataclass(frozen=True, eq=False)
class CrossValidation:
    folds: Folds
    tallies: tuple[Scorecard, ...]  # Of each fold.
    unsettled: int  # Folds.

    @property
    def is_complete(self) -> bool:
        return True

    @cached_property
    def pooled(self) -> Scorecard:
        return pooled(self.tallies)


def cross_validate(folds: Folds, setup: Setup) -> CrossValidation:
    found = measure_folds(folds, setup, judged)
    return CrossValidation(folds, tuple(tally for tally, _ in found), sum(flag for _, flag in found))
