"""Several setups on the same rows and the same folds."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from time import perf_counter

import numpy as np

from workbench.core.arrays import Bools, Floats
from workbench.core.data.dataset import Dataset
from workbench.core.errors import WorkbenchError
from workbench.core.evaluation.ranking import Roc, roc
from workbench.core.evaluation.scorecard import Scorecard, pooled
from workbench.core.evaluation.tally import tally_of
from workbench.core.interrupt import as_part
from workbench.core.models.fitting import Fit, refit
from workbench.core.models.setup import Setup
from workbench.core.project.comparing import titles
from workbench.core.project.project import Project
from workbench.core.validation.folds import Folds, is_unsettled, judged, measure_folds

_QUICK = 0.03  # Seconds. A quicker fit is timed three times, since a frame may have held it up.


@dataclass(frozen=True, eq=False)
class ComparisonRow:
    columns: tuple[str, ...]
    train: Scorecard
    validation: Scorecard
    held_out: Scorecard | None
    roc: Roc | None  # Of the out-of-fold scores, for two classes.
    seconds: float  # To fit all the training rows.
    unsettled: int


@dataclass(frozen=True, eq=False)
class Comparison:
    folds: Folds
    left_out: int  # Rows that some model cannot use.
    titles: dict[int, str]
    results: dict[int, ComparisonRow | WorkbenchError]  # So far, by setup id.

    @property
    def is_complete(self) -> bool:
        return len(self.results) == len(self.titles)


def _ranked(
    is_binary: bool, fit: Fit, unseen: Dataset
) -> tuple[Scorecard, bool, Floats | None, Bools | None]:
    """Return a fold's judgement and, of two classes, the unseen rows' scores and which are positive."""
    if not is_binary:
        return *judged(fit, unseen), None, None
    classifier = fit.classifier
    scores = classifier.ranking_scores(classifier.predict(unseen.values).scores)[0]
    return *judged(fit, unseen), scores, unseen.labels.membership[:, classifier.classes[1]]


def _comparison_row(folds: Folds, setup: Setup) -> ComparisonRow:
    times: list[float] = []
    while len(times) < 3 and min(times, default=0) < _QUICK:
        began = perf_counter()
        with as_part(0, np.inf):
            whole = refit(folds.table, setup)
        times.append(perf_counter() - began)
    is_binary = folds.rows.target is None and whole.classifier.is_binary
    tallies, unsettled, scores, positive = zip(
        *measure_folds(folds, setup, partial(_ranked, is_binary)), strict=True
    )
    return ComparisonRow(
        tuple(folds.rows.columns[index].name for index in whole.training.used),
        tally_of(whole.predictor, folds.rows),
        pooled(tallies),
        tally_of(whole.predictor, folds.held_out) if len(folds.held_out) else None,
        roc(np.concatenate(scores), np.concatenate(positive)) if is_binary else None,
        min(times),
        sum(unsettled) + is_unsettled(whole),
    )


def compare_gradually(project: Project) -> Iterator[Comparison]:
    """Yield the comparison after each model. One that cannot be fitted takes no rows from the others."""
    results: dict[int, ComparisonRow | WorkbenchError] = {}
    for setup in project.setups:
        try:
            setup.training(project.dataset)
        except WorkbenchError as error:
            results[setup.id] = error.with_traceback(None)
    setups = [setup for setup in project.setups if setup.id not in results]
    folds = Folds.of(project.dataset, setups or project.setups, project.validation)
    left_out = len(project.dataset) - len(folds.rows) - len(folds.held_out)
    comparison = Comparison(folds, left_out, titles(project.setups), {})
    for done, setup in enumerate(setups):
        try:
            with as_part(done, len(setups)):
                results[setup.id] = _comparison_row(folds, setup)
        except WorkbenchError as error:
            results[setup.id] = error.with_traceback(None)
        yield replace(comparison, results=dict(results))
