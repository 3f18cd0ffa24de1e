"""A line across the data plot, and a classifier's output along it, on which labels stand from 0 to 1."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Bools, Floats, Ints
from workbench.core.data.filling import filled
from workbench.core.geometry.axes import Axes
from workbench.core.models.classifier import Classifier
from workbench.core.models.displays import Outputs
from workbench.core.models.estimates import WeightEstimates, estimates
from workbench.core.models.fitting import Fit
from workbench.core.models.parts.linear import LinearScore
from workbench.core.project.view import View

ALONG_THE_ARROW = "along the arrow, from 0 to 1"


@dataclass(frozen=True, eq=False)
class OutputBand:
    """How sure the fit is of its probabilities."""

    title: str
    limits: Callable[[Floats], Floats]  # (outputs, 2, places), at any places.


@dataclass(frozen=True, eq=False)
class CrossSection:
    title: str
    places: Floats  # Of the dataset's rows.
    must_show: tuple[float, ...]
    outputs: Callable[[Floats], Outputs]  # At any places.
    rows: Callable[[Floats], Floats] | None = None  # The rows there, if the section is a line in the plane.
    band: OutputBand | None = None


def band_along(fit: Fit, step: int | None, rows: Callable[[Floats], Floats]) -> OutputBand | None:
    """Return the band along a line that has these rows at its places, or None if the fit has none."""
    if not isinstance(found := estimates(fit, step), WeightEstimates):
        return None
    if found.uncertainty.flat is not None:  # The line may run where the data fixes no score.
        return None
    transform = found.transform
    return OutputBand(found.level, lambda at: found.band(transform(filled(rows(at), transform.fills))))


def _band_along_w(fit: Fit, step: int | None, cut: float, length: float) -> OutputBand | None:
    """Return the band along w, for the average point at each distance from the boundary."""
    if not isinstance(found := estimates(fit, step), WeightEstimates):
        return None
    limits = found.band_by_score(fit.training.values)
    return OutputBand(found.level, lambda at: limits(cut + length * at))


def section_line(fit: Fit, axes: Axes, view: View) -> Floats | None:
    """Return the ends (2, 2) of the user's line, or for a model with no single w, two groups' means."""
    score = fit.part(LinearScore) if fit.dataset.target is None else None
    if axes.is_line or axes.is_doubled or fit.dataset.target in axes.columns:
        return None
    # A line across two of many columns would miss most of what w does.
    if view.section is None and score and (score.decides or len(fit.training.used) > 2):
        return None
    if view.section:
        ends = np.reshape(view.section, (2, 2))
    elif not len(fit.training.values):
        return None
    else:
        rows = fit.training.rows[:: len(fit.training.rows) // 20_000 + 1]
        places = np.nan_to_num(axes.positions(fit.dataset, rows))
        ends = np.array([places[group].mean(axis=0) for group in _far_groups(fit, rows)])
    return ends if (ends[0] != ends[1]).any() else None


def _far_groups(fit: Fit, rows: Ints) -> tuple[Bools, Bools]:
    """Return which rows are in the first and last class, or the lowest and highest third of targets."""
    if fit.dataset.target is not None:
        targets = fit.dataset.targets[rows]
        low, high = np.quantile(targets, (1 / 3, 2 / 3), method="nearest")
        return targets <= low, targets >= high
    member = fit.dataset.labels.membership[rows]
    first, *_, last = [*(k for k in fit.classifier.classes if member[:, k].any())] * 2
    return member[:, first], member[:, last]


def along_line(ends: Floats, fit: Fit, axes: Axes, view: View) -> tuple[Floats, Callable[[Floats], Floats]]:
    """Return the table's rows' places along a line, and a function that gives the rows at any places."""
    assert view.window
    # Points drop onto the line at right angles as they are seen, whatever the columns' units.
    units = np.ones(2) if view.equal_aspect else np.ptp(np.reshape(view.window, (2, 2)), axis=1)
    way = (ends[1] - ends[0]) / units

    def rows(along: Floats) -> Floats:
        return axes.rows(ends[0] + along[:, None] * (ends[1] - ends[0]), fit.dataset)

    return (axes.positions(fit.dataset) - ends[0]) / units @ way / (way @ way), rows


def section(
    fit: Fit, classifier: Classifier, axes: Axes, view: View, step: int | None = None
) -> CrossSection | None:
    """Return the output along the section's line or along w. `step` is the classifier's place in the run."""
    if axes.is_line:
        return None
    if (ends := section_line(fit, axes, view)) is not None:
        places, rows = along_line(ends, fit, axes, view)
        return CrossSection(
            ALONG_THE_ARROW,
            places,
            (0, 1),
            lambda at: classifier.predict(rows(at)).outputs,
            rows,
            band_along(fit, step, rows),
        )
    if (score := classifier.part(LinearScore)) is None:
        return None
    if not 0 < (length := float(np.linalg.norm(score.coefficients))) < np.inf:
        return None
    title = "distance from the boundary along w" if classifier.is_binary else "f / ‖w‖"
    if not score.decides:
        title = "distance along w, by the mode alone"
    return CrossSection(
        title if classifier.transform.is_linear else f"{title}, in feature space",
        (score.of(classifier.predict(fit.dataset.values).scores) - score.cut) / length,
        (0,),
        lambda at: classifier.outputs(score.scores_at(score.cut + length * at)),
        band=_band_along_w(fit, step, score.cut, length),
    )
