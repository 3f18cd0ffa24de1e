"""A classifier's output along a line, on a scale where the labels stand from 0 to 1."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.geometry.axes import Axes
from workbench.core.models.classifier import Classifier, Prediction
from workbench.core.models.fitting import Fit
from workbench.core.models.generative.kinds import GenerativeClassifier
from workbench.core.models.linear.kinds import LinearClassifier
from workbench.core.objectives.losses import sigmoid
from workbench.core.project.view import View


@dataclass(frozen=True, eq=False)
class Outputs:
    title: str
    curves: Floats  # (curves, places)
    codes: Ints | None  # The class of each curve, or None for a single one.
    thresholds: tuple[float, ...]
    is_probability: bool = False


def outputs(prediction: Prediction) -> Outputs:
    classifier, scores = prediction.classifier, prediction.scores
    assert isinstance(classifier, LinearClassifier | GenerativeClassifier)
    binary = len(classifier.classes) == 2 and not classifier.multilabel
    model = classifier.model if isinstance(classifier, LinearClassifier) else None
    has_threshold = binary or (classifier.multilabel and model is not None and model.top is None)
    thresholds = (getattr(model or classifier, "threshold", 0.5),) if has_threshold else ()
    codes = None if binary else classifier.classes
    if prediction.log_probabilities is not None:
        return Outputs(
            "probability", np.exp(prediction.log_probabilities[int(binary) :]), codes, thresholds, True
        )
    assert model
    if model.kind == "sigmoid-squares":
        return Outputs("σ(f)", sigmoid(scores), codes, thresholds, True)
    if model.base_loss.signed:
        return Outputs("(f + 1) / 2", (scores + 1) / 2, codes, thresholds)
    if len(scores) == 1 and not (binary or classifier.multilabel):
        gaps = len(classifier.classes) - 1
        return Outputs(f"(f − 1) / {gaps}", (scores - 1) / gaps, None, tuple((np.arange(gaps) + 0.5) / gaps))
    return Outputs("output f", scores, codes, thresholds)


@dataclass(frozen=True, eq=False)
class Section:
    title: str
    places: Floats  # Of the dataset's rows.
    must_show: tuple[float, ...]
    outputs: Callable[[Floats], Outputs]  # At any places.
    rows: Callable[[Floats], Floats] | None = None  # The rows there, if the section is a line in the plane.


def _has_one_score(fit: Fit) -> bool:
    return fit.objective is not None and fit.objective.outputs == 1


def section_line(fit: Fit, axes: Axes, view: View) -> Floats | None:
    """The user's line. Without one, a model that has no single w is cut through two classes' means."""
    if axes.is_line or axes.is_doubled or (view.section is None and _has_one_score(fit)):
        return None
    if view.section:
        ends = np.reshape(view.section, (2, 2))
    else:
        rows = fit.training.rows[:: len(fit.training.rows) // 20_000 + 1]
        places, member = np.nan_to_num(axes.positions(fit.dataset, rows)), fit.dataset.labels.membership[rows]
        first, *_, last = [*(k for k in fit.classifier.classes if member[:, k].any())] * 2
        ends = np.array([places[member[:, code]].mean(axis=0) for code in (first, last)])
    return ends if (ends[0] != ends[1]).any() else None


def section(fit: Fit, classifier: Classifier, axes: Axes, view: View) -> Section | None:
    if axes.is_line:
        return None
    if (ends := section_line(fit, axes, view)) is not None:
        assert view.window
        # Points drop onto the line at right angles as they are seen, whatever the columns' units.
        units = np.ones(2) if view.equal_aspect else np.ptp(np.reshape(view.window, (2, 2)), axis=1)
        way = (ends[1] - ends[0]) / units

        def rows(along: Floats) -> Floats:
            return axes.rows(ends[0] + along[:, None] * (ends[1] - ends[0]), fit.dataset)

        places = (axes.positions(fit.dataset) - ends[0]) / units @ way / (way @ way)
        return Section(
            "along the arrow, from 0 to 1",
            places,
            (0, 1),
            lambda at: outputs(classifier.predict(rows(at))),
            rows,
        )
    if not (isinstance(classifier, LinearClassifier) and _has_one_score(fit)):
        return None
    if (
        not 0
        < (length := float(np.linalg.norm(classifier.transform.in_file_units(classifier.weights)[1])))
        < np.inf
    ):
        return None
    cut = classifier.model.cut if classifier.is_binary else 0.0
    title = "distance from the boundary along w" if classifier.is_binary else "f / ‖w‖"
    return Section(
        title + ", in feature space" * (not classifier.transform.is_linear),
        (classifier.predict(fit.dataset.values).scores[0] - cut) / length,
        (0,),
        lambda at: outputs(Prediction(classifier, cut + length * at[None])),
    )
