"""Why a script's numbers may not be quite the workbench's."""

from collections.abc import Iterator

import numpy as np

from workbench.core.interrupt import checkpoint
from workbench.core.models.fitting import Fit
from workbench.core.models.generative.kinds import GenerativeClassifier
from workbench.core.models.linear.kinds import Svm
from workbench.core.optimizers.loop import Run
from workbench.files.scripts import generative, solvers
from workbench.files.scripts.linear import suits_scikit_learn

_CHUNK = 32_768


def caveats(fit: Fit) -> Iterator[str]:
    if isinstance(fit.classifier, GenerativeClassifier):
        if generative.condition(fit.classifier) > 1e8:
            yield "A covariance is all but singular, so rounding can change the probabilities."
    else:
        yield from _of_linear(fit)
    if _has_ties(fit):
        yield "Some rows lie on a boundary, where rounding can decide their class."


def _of_linear(fit: Fit) -> Iterator[str]:
    assert fit.objective and fit.run
    kind, objective = vars(fit.setup.model)["optimizer"].kind, fit.objective
    if isinstance(fit.setup.model, Svm) and kind == "exact":
        if suits_scikit_learn(fit):
            yield "SVC multiplies rows in single precision, so its weights agree to about four digits."
        else:
            yield "The solver stops just short of the optimum, so the weights agree to about four digits."
    if not fit.run.last.step:
        return
    if kind == "lbfgs" and fit.outcome != "converged":
        yield "L-BFGS magnifies rounding, and this run ended at no optimum, so the weights can differ."
    elif kind == "lbfgs" and fit.run.last.step > 100:
        yield "A long run of L-BFGS magnifies rounding, so the weights agree to about four digits."
    elif fit.outcome == "diverged" or any(found.code == "step-too-large" for found in fit.diagnoses):
        yield "The steps are too large. They magnify rounding, so the path can part from the workbench's."
    elif kind == "newton" and fit.outcome != "converged" and objective.loss.falls_for_ever:
        yield "This run ended at no optimum. Where J is all but flat, rounding steers Newton's steps."
    elif kind == "adam" and _meets_no_slope(fit.run):
        yield "Adam magnifies rounding where a slope is all but zero, as one is here, so the paths can part."
    elif fit.has_path and objective.loss.max_curvature is None:
        yield "If a row falls exactly on the loss's kink, rounding decides that step, and the paths can part."
    if kind in ("exact", "newton", "lbfgs") and solvers.condition(objective) > 1e5:
        yield "The features are ill-conditioned, so rounding can change the weights."


def _meets_no_slope(run: Run) -> bool:
    used = (point.leaving.gradient for point in run.path if point.leaving)
    return any(gradient is not None and (np.abs(gradient) < 1e-5).any() for gradient in used)


def _has_ties(fit: Fit) -> bool:
    for first in range(0, len(fit.dataset), _CHUNK):
        checkpoint()
        prediction = fit.classifier.predict(fit.dataset.values[first : first + _CHUNK])
        evidence = prediction.evidence[:, prediction.valid]
        with np.errstate(all="ignore"):
            leads = evidence if fit.classifier.multilabel else np.diff(np.sort(evidence, axis=0)[-2:], axis=0)
        if (np.abs(leads) < 1e-7).any():
            return True
    return False
