"""One setup at many values of one setting, or of two."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import product

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.errors import WorkbenchError
from workbench.core.evaluation.rates import RATES
from workbench.core.evaluation.scorecard import Scorecard
from workbench.core.evaluation.tally import Tally, tally_of
from workbench.core.interrupt import as_part
from workbench.core.models.fitting import Fit, refit
from workbench.core.models.linear.deviance import Criteria, Likelihood
from workbench.core.models.parts.density_fit import DensityFit
from workbench.core.models.parts.linear import Coefficients
from workbench.core.models.parts.uncertainty import Evidence
from workbench.core.models.setup import Setup
from workbench.core.models.thresholds import MistakeCosts
from workbench.core.optimizers.run import Outcome
from workbench.core.project.view import CriterionName
from workbench.core.spreading import spread
from workbench.core.validation.criteria import CRITERIA
from workbench.core.validation.folds import Folds, fit_fold, is_unsettled, judged
from workbench.core.validation.ranges import SweepRange
from workbench.core.validation.series import FitSeries
from workbench.core.validation.truth import KnownTruth, Risk

Place = tuple[int, ...]  # An index into each range.
FoldResult = tuple[Scorecard, bool] | WorkbenchError  # As `judged` gives it.
_COARSE = 5  # Values along each range, at first.


@dataclass(frozen=True, eq=False)
class Trial:
    """What came of one setup. All but `validation` are of its fit to all the training rows."""

    train: Scorecard
    validation: Scorecard  # Empty if there were no folds to fit.
    held_out: Scorecard | None
    true: Risk | None
    outcome: Outcome
    steps: int
    is_warm: bool  # It began at a neighbour's optimum, so its steps are not those of a fit of its own.
    rings: bool  # J still rose in the second half of the run. Nearly any momentum lifts it at first.
    weights: Floats | None  # As the penalty sees them, without the biases.
    names: Sequence[str]  # Of those weights.
    unsettled: int  # Fits that reached no optimum.
    log_evidence: float | None
    aic: float | None
    density: DensityFit | None = None


def _trial(fit: Fit, folds: Folds, truth: KnownTruth | None) -> Trial:
    predictor, descent = fit.predictor, fit.descent
    run = descent.run if descent else None
    coefficients, evidence = fit.part(Coefficients), fit.part(Evidence)
    # A fit for validation leaves out the parts that only its views need, so the setup is asked.
    information = Likelihood().criteria(descent) if descent and fit.setup.offers(Likelihood) else None
    late = run.values[run.index_at(run.last.step // 2) :] if run else np.zeros(1)
    return Trial(
        tally_of(predictor, folds.rows),
        Tally(),
        tally_of(predictor, folds.held_out) if len(folds.held_out) else None,
        truth.risk(predictor) if truth else None,
        fit.outcome,
        fit.recorded_step(None),
        bool(descent and descent.is_warm),
        bool((np.diff(late) > 1e-12 * late[:-1]).any()),
        coefficients.penalised if coefficients else None,
        coefficients.penalised_names(fit.output_names) if coefficients else (),
        is_unsettled(fit),
        evidence.log_evidence if evidence else None,
        information.aic if isinstance(information, Criteria) else None,
        fit.part(DensityFit),
    )


def try_setups(
    folds: Folds, setups: Sequence[Setup], truth: KnownTruth | None, *, validates: bool = True
) -> list[Trial | WorkbenchError]:
    """Return each setup's trial. Each fit starts from the one before it, so neighbours should be alike.

    Without validation it is the runs that are compared, so each is made from its own start.
    """
    if not validates:
        return [trial for (trial,) in spread(partial(_try_all_rows, folds, truth), [[one] for one in setups])]
    with as_part(0, 1 + folds.count):
        trials = _try_all_rows(folds, truth, setups)
    fitted = [index for index, trial in enumerate(trials) if isinstance(trial, Trial)]
    with as_part(1 / folds.count, 1 + 1 / folds.count):
        by_fold = spread(partial(_try_fold, folds, [setups[index] for index in fitted]), range(folds.count))
    for results in by_fold:
        for index, result in zip(fitted, results, strict=True):
            trials[index] = _with_fold(trials[index], result)
    return trials


def _try_all_rows(
    folds: Folds, truth: KnownTruth | None, setups: Sequence[Setup]
) -> list[Trial | WorkbenchError]:
    trials: list[Trial | WorkbenchError] = []
    series = FitSeries(setups, partial(refit, folds.table))
    for setup in setups:
        try:
            trials.append(_trial(series.fit(setup), folds, truth))
        except WorkbenchError as error:
            trials.append(error.with_traceback(None))
    return trials


def _try_fold(folds: Folds, setups: Sequence[Setup], fold: int) -> list[FoldResult]:
    results: list[FoldResult] = []
    rows, unseen = folds.split(fold)
    series = FitSeries(setups, lambda setup, earlier: fit_fold(rows, setup, fold, earlier))
    for setup in setups:
        try:
            results.append(judged(series.fit(setup), unseen))
        except WorkbenchError as error:
            results.append(error.with_traceback(None))
    return results


def _with_fold(trial: Trial | WorkbenchError, result: FoldResult) -> Trial | WorkbenchError:
    """Return the trial with one more fold pooled into it, or the first failure."""
    if isinstance(trial, WorkbenchError):
        return trial
    if isinstance(result, WorkbenchError):
        return result
    tally, unsettled = result
    so_far = trial.validation + tally if trial.validation.rows else tally
    return replace(trial, validation=so_far, unsettled=trial.unsettled + unsettled)


@dataclass(frozen=True, eq=False)
class Sweep:
    setup: Setup
    ranges: tuple[SweepRange, ...]
    folds: Folds
    bayes: Risk | None
    results: Mapping[Place, Trial | WorkbenchError]  # So far.
    wanted: CriterionName | None = None
    costs: MistakeCosts = None

    @property
    def places(self) -> list[Place]:
        return list(product(*(range(len(one.values)) for one in self.ranges)))

    @property
    def is_complete(self) -> bool:
        return len(self.results) == len(self.places)

    @cached_property
    def trials(self) -> dict[Place, Trial]:
        return {place: one for place, one in sorted(self.results.items()) if isinstance(one, Trial)}

    @property
    def failures(self) -> list[str]:
        return [
            f"At {self.label(place)}: {one}"
            for place, one in sorted(self.results.items())
            if isinstance(one, WorkbenchError)
        ]

    def values(self, place: Place) -> tuple[float, ...]:
        return tuple(one.values[index] for one, index in zip(self.ranges, place, strict=True))

    def label(self, place: Place) -> str:
        return ", ".join(
            one.setting.label(value) for one, value in zip(self.ranges, self.values(place), strict=True)
        )

    def setup_at(self, place: Place) -> Setup:
        setup = self.setup
        for one, value in zip(self.ranges, self.values(place), strict=True):
            setup = one.setting.set(setup, value)
        return setup

    def complexity(self, place: Place) -> tuple[float, ...]:
        pairs = zip(self.ranges, self.values(place), strict=True)
        return tuple(-value if one.setting.spec.smooths else value for one, value in pairs)

    def chosen_by(self, wanted: CriterionName | None, costs: MistakeCosts) -> "Sweep":
        return replace(self, wanted=wanted, costs=costs)

    def scores(self, name: CriterionName) -> dict[Place, float]:
        """Return a criterion's score at each place that has one. All but AIC and BIC are cross-validated."""
        return dict(self._scored(name))

    def _scored(self, name: CriterionName) -> Iterator[tuple[Place, float]]:
        for place, one in self.trials.items():
            if name == "aic" and one.aic is not None:
                yield place, one.aic
            elif name == "bic" and one.density:
                yield place, one.density.bic
            elif one.validation.rows and (score := one.validation.score(name, self.costs)):
                yield place, score.mean

    @cached_property
    def criteria(self) -> list[CriterionName]:
        """Those that can choose here. They need a finite score, and one that the swept settings affect."""
        moves_only_the_decision = any(one.setting.name in ("threshold", "top") for one in self.ranges)
        return [
            name
            for name in CRITERIA
            if not (moves_only_the_decision and name in ("log-loss", "aic", "bic"))
            if any(math.isfinite(score) for _, score in self._scored(name))
        ]

    @property
    def criterion(self) -> CriterionName:
        """What picks the best: the wanted one if it can, else a likelihood's log loss, else the errors."""
        if self.wanted and self.wanted in self.criteria:
            return self.wanted
        if self.folds.rows.target is not None:
            return "mse"
        if self.folds.rows.is_unlabelled:
            return "bic"
        return (
            "log-loss" if self.setup.model.abilities.likelihood and "log-loss" in self.criteria else "errors"
        )

    @cached_property
    def best(self) -> Place | None:
        """The place with the best score. A tie goes to the simpler model."""
        sign = -1 if self.criterion in (*RATES, "likelihood") else 1
        return self._cheapest({place: sign * score for place, score in self.scores(self.criterion).items()})

    @property
    def best_by_evidence(self) -> Place | None:
        trials = self.trials.items()
        return self._cheapest({at: -one.log_evidence for at, one in trials if one.log_evidence is not None})

    def _cheapest(self, costs: Mapping[Place, float]) -> Place | None:
        least = min(costs.values(), default=0)
        least += 1e-9 * abs(least)
        return min(
            (place for place, cost in costs.items() if cost <= least), key=self.complexity, default=None
        )


def sweep_gradually(
    setup: Setup,
    ranges: Sequence[SweepRange],
    folds: Folds,
    truth: KnownTruth | None = None,
    *,
    validates: bool = True,
    at_once: bool = False,
) -> Iterator[Sweep]:
    """Yield the sweep at ever finer strides, from a coarse one to the whole."""
    sweep = Sweep(setup, tuple(ranges), folds, truth.bayes if truth else None, {})
    # All the values of a setting that counts steps come from one fit, so it is never coarse.
    coarse = [one for one in ranges if not one.setting.spec.counts_steps]
    gaps = max([1, *(len(one.values) - 1 for one in coarse)])
    stride = 1 if at_once else 2 ** max(0, math.ceil(math.log2(gaps / (_COARSE - 1))))
    while stride:
        marked = [
            {*range(0, len(one.values), stride if one in coarse else 1), len(one.values) - 1}
            for one in ranges
        ]
        places = sorted(set(product(*marked)) - sweep.results.keys(), key=sweep.complexity)
        with as_part(len(sweep.results) / len(places), len(sweep.places) / len(places)):
            found = try_setups(folds, [sweep.setup_at(place) for place in places], truth, validates=validates)
        sweep = replace(sweep, results={**sweep.results, **dict(zip(places, found, strict=True))})
        yield sweep
        stride = 0 if sweep.is_complete else stride // 2
