"""The three charts of the Scores tab. Each gives a chart, or a line on why there is none."""

from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Bools, Floats
from workbench.core.evaluation import ranking
from workbench.core.evaluation.tally import Tally
from workbench.core.models.classifier import Classifier, Prediction
from workbench.core.models.fitting import Fit
from workbench.core.wording import number
from workbench.ui.canvas.canvas import Layers
from workbench.ui.canvas.captions import Key, Label, Legend, Note
from workbench.ui.canvas.marks import Dots, Lines, Mark
from workbench.ui.canvas.matrix import Matrix
from workbench.ui.canvas.sheet import Line, Sheet
from workbench.ui.canvas.ticks import Scale
from workbench.ui.style.markers import Marker
from workbench.ui.style.theme import Theme
from workbench.ui.views.base.point_marks import class_marker

_DIAGONAL = [np.array([(0.0, 0.0), (1.0, 1.0)])]
_MOST_KEYS = 6


@dataclass(frozen=True, eq=False)
class Chart:
    layers: Layers
    scales: tuple[Scale, Scale] | None = None
    # Where the threshold can go: a point, and the interval of thresholds that give it.
    stops: Floats | None = None


def _groups(fit: Fit) -> dict[str, Bools]:
    groups = {"train": fit.training.mask, "held out": fit.training.usable & fit.dataset.held_out}
    return {name: rows for name, rows in groups.items() if rows.any()}


def _predicted(fit: Fit, classifier: Classifier, rows: Bools) -> tuple[Prediction, Bools]:
    """Return the prediction, and the membership (classes, rows). Of two classes, only the positive counts."""
    member = fit.dataset.labels.membership[rows].T[classifier.classes]
    return classifier.predict(fit.dataset.values[rows]), member[1:] if classifier.is_binary else member


def _summary(name: str, scores: Tally) -> list[str]:
    loss = "no log-loss" if scores.log_loss is None else f"log-loss {number(scores.log_loss.mean)}"
    if scores.hamming_loss is not None:
        return [
            f"{name}: {scores.accuracy:.1%} exact",
            f"Hamming loss {number(scores.hamming_loss, 3)}",
            loss,
        ]
    return [f"{name}: {scores.accuracy:.1%} right", loss]


def confusion(fit: Fit, classifier: Classifier, theme: Theme) -> Chart | str:
    groups, marks, names = _groups(fit), list[Mark](), fit.dataset.classes
    markers = [class_marker(code, 9, theme) for code in range(len(names))]
    for place, (name, rows) in enumerate(groups.items()):
        scores = Tally.of(classifier, fit.dataset.take(rows))
        span = (place / len(groups), (place + 1) / len(groups))
        if scores.confusion is not None:
            marks.append(Matrix(_summary(name, scores), scores.confusion, names, markers, span))
            continue
        prediction, member = _predicted(fit, classifier, rows)
        said = classifier.chosen_labels(prediction.scores)
        counts = np.sum([said & member, ~said & member, said & ~member], axis=2).T
        lines = [Line([words]) for words in _summary(name, scores)]
        lines.append(Line(["", "hit", "miss", "false"], muted=True))
        lines += [
            Line([names[k], *map("{:,}".format, row)], markers[k])
            for k, row in zip(classifier.classes, counts, strict=True)
        ]
        marks.append(Sheet(lines, place=(span[0], 0, span[1])))
    return Chart({"confusion": marks})


def roc(fit: Fit, classifier: Classifier, theme: Theme) -> Chart | str:
    curves, dots, keys, stops = list[Mark](), list[Mark](), [], None
    for name, rows in _groups(fit).items():
        prediction, member = _predicted(fit, classifier, rows)
        codes, dashed = classifier.classes[-len(member) :], name != "train"
        for code, scores, positive in zip(
            codes, classifier.ranking_scores(prediction.scores), member, strict=True
        ):
            if (found := ranking.roc(scores, positive)) is None:
                continue
            colour = theme.class_colour(code) if len(codes) > 1 else theme.setups[fit.setup.id]
            whose = f"{fit.dataset.classes[code]}, {name}" if len(codes) > 1 else name
            curves.append(
                Lines([found.points[:: len(found.points) // 4000 + 1]], colour, 1.4 if dashed else 2, dashed)
            )
            keys.append(Key(f"{whose}: area {found.area:.4f}", colour, dashed=dashed))
            said = (prediction.masks >> np.uint64(code)) & np.uint64(1)
            point = np.array([said[~positive].mean(), said[positive].mean()])
            hollow = Marker("circle", 10, theme.card, colour, 2)
            solid = Marker("circle", 11, colour, theme.card)
            dots.append(Dots(point, hollow if dashed else solid))
            if len(member) == 1 and not dashed and classifier.has_threshold and fit.setup.model.threshold:
                edges = np.clip([1, *classifier.as_threshold(found.cuts), 0], 0, 1)
                stops = np.column_stack([found.points, edges[1:], edges[:-1]])[edges[:-1] - edges[1:] > 1e-12]
                dots.append(
                    Label(point, f"threshold {number(classifier.threshold, 3)}", colour, (1, 1), backed=True)
                )
    if not curves:
        return "A ROC curve needs points both in and out of a class."
    keys = keys if len(keys) <= _MOST_KEYS else [key for key in keys if key.dashed] or keys
    captions: list[Mark] = [
        Legend(keys, "bottom right", 0.8) if len(keys) <= _MOST_KEYS else Note("each class against the rest")
    ]
    layers: Layers = {
        "chance": [Lines(_DIAGONAL, theme.border)],
        "curves": curves,
        "notes": captions,
        "operating": dots,
    }
    return Chart(layers, (Scale("false positive rate"), Scale("true positive rate")), stops)


def calibration(fit: Fit, classifier: Classifier, theme: Theme) -> Chart | str:
    marks, keys, colour = list[Mark](), [], theme.setups[fit.setup.id]
    for name, rows in _groups(fit).items():
        prediction, member = _predicted(fit, classifier, rows)
        if prediction.log_probabilities is None:
            return "This model gives no probabilities, so it has no calibration."
        chances = np.nan_to_num(np.exp(prediction.log_probabilities[-len(member) :]))
        (points, sizes), dashed = ranking.calibration(chances, member), name != "train"
        marks.append(Lines([points], colour, 1.3, dashed))
        for point, size in zip(points, np.round(4 + 9 * np.sqrt(sizes / sizes.max())), strict=True):
            marks.append(Dots(point, Marker("circle", size, theme.card if dashed else colour, colour, 1.3)))
        keys.append(Key(name, colour, dashed=dashed))
    note = Note(f"{ranking.BINS} bins, sized by count{', classes pooled' if len(member) > 1 else ''}")
    layers: Layers = {
        "ideal": [Lines(_DIAGONAL, theme.border)],
        "notes": [Legend(keys, "top left"), note],
        "bins": marks,
    }
    return Chart(layers, (Scale("predicted probability"), Scale("observed share")))
