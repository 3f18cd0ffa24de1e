"""The cross-validated error at each step of a timeline, from one fit to each fold."""

import numpy as np

from workbench.core.evaluation.curves import ErrorCurve, errors_along, judged_indices
from workbench.core.models.fitting import Fit
from workbench.core.models.parts.timeline import Timeline
from workbench.core.project.project import Validation
from workbench.core.validation.folds import Folds, fold_fits


def validation_curve(fit: Fit, validation: Validation) -> ErrorCurve:
    """Return the percentage wrong at the fit's own steps. A fold that ends sooner stays at its end."""
    timeline, folds = fit.need(Timeline), Folds.of(fit.dataset, [fit.setup], validation)
    indices = judged_indices(timeline, len(fit.dataset))
    errors = np.zeros(len(indices))
    for fold_fit, unseen in fold_fits(folds, fit.setup):
        of_fold = fold_fit.need(Timeline)
        reached = np.searchsorted(of_fold.steps, timeline.steps[indices], side="right") - 1
        distinct, places = np.unique(reached, return_inverse=True)
        errors += errors_along(of_fold, distinct, unseen)[places]
    return ErrorCurve(indices, 100 * errors / len(folds.rows))
