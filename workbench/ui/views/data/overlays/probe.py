"""The model's arithmetic at one place, and the line of the cross-section."""

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.geometry.section import section_line
from workbench.core.models.fitting import Fit
from workbench.core.models.generative.kinds import GenerativeClassifier
from workbench.core.wording import number
from workbench.live.scene import Scene
from workbench.live.workspace import Workspace
from workbench.ui.canvas.canvas import Layers
from workbench.ui.canvas.frame import Frame
from workbench.ui.canvas.marks import Arrow, Dots, Mark
from workbench.ui.canvas.sheet import Card, Line
from workbench.ui.style.markers import Marker
from workbench.ui.views.base.point_marks import class_marker
from workbench.ui.views.data.overlays.base import Overlay

_MOST_CLASSES = 6


class Probe(Overlay):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.pointer: Floats | None = None  # While the probe tool is over the plot.

    def draw(self, scene: Scene, frame: Frame, notes: list[str]) -> Layers:
        fit, theme, layers = scene.fit, frame.theme, dict[str, list[Mark]]()
        if fit is None or scene.axes.is_doubled:
            return {}
        if scene.has_open("section") and (ends := section_line(fit, scene.axes, scene.view)) is not None:
            layers["section"] = [
                Arrow(ends[0], ends[1], theme.text, 1.4),
                Dots(ends[0], Marker("circle", 6, theme.text)),
            ]
        if (place := scene.view.probe if self.pointer is None else self.pointer) is not None:
            point = np.array(place, dtype=float)
            spot = Dots(point, Marker("circle", 9, theme.card, theme.text, 2))
            layers["probe"] = [Card(point, _lines(scene, fit, point, frame)), spot]
        return layers


def _exp(log: float) -> str:
    """Also where it would underflow."""
    if not np.isfinite(log) or abs(log) < 700:
        return number(float(np.exp(log)))
    power = int(np.floor(log / np.log(10)))
    return f"{number(10 ** (log / np.log(10) - power))}e{number(power, 12)}" if abs(power) < 1e9 else "≈ 0"


def _lines(scene: Scene, fit: Fit, point: Floats, frame: Frame) -> list[Line]:
    classifier, row, names = (
        scene.classifier(fit),
        scene.axes.rows(point[None], fit.dataset),
        scene.dataset.classes,
    )
    prediction, shown = (
        classifier.predict(row),
        ((axis.column, row[0, axis.index]) for axis in scene.axes.shown),
    )
    place = Line(
        [", ".join(f"{c.name} = {c.levels[int(v)] if c.levels else number(v)}" for c, v in shown)], muted=True
    )
    if not prediction.valid[0]:
        return [place, Line(["The model has no answer here."])]
    scores, logs, codes = prediction.scores[:, 0], prediction.log_probabilities, classifier.classes
    table: dict[str, list[str]] = {}
    lines, footer = [place], []
    if isinstance(classifier, GenerativeClassifier):
        table["prior"] = [number(prior) for prior in classifier.priors]
        table["× likelihood"] = [_exp(log) for log in classifier.log_likelihoods(row)[:, 0]]
        table["= joint"] = [_exp(log) for log in scores]
        footer = [
            Line(
                [f"posterior = joint ÷ their sum, {_exp(np.logaddexp.reduce(scores))}"],
                muted=True,
                ruled=True,
            )
        ]
    elif len(scores) == len(codes):
        table["score f"] = [number(score) for score in scores]
    else:
        lines.append(Line([f"score f = {number(scores[0])}"]))
    if logs is not None:
        table["posterior" if footer else "probability"] = [_exp(log) for log in logs[:, 0]]
    if scene.shows("truth") and scene.project.generator:
        truth = scene.project.generator.distribution.log_posterior(row)[:, 0]
        table["truth"] = [_exp(truth[code]) if code < len(truth) else "0" for code in codes]
    if table:
        lines.append(Line(["", *table], muted=True))
        best = np.sort(np.argsort(-prediction.evidence[:, 0])[:_MOST_CLASSES])
        lines += [
            Line(
                [names[codes[k]], *(c[k] for c in table.values())],
                class_marker(int(codes[k]), 9, frame.theme),
            )
            for k in best
        ]
        lines += [Line([f"and {len(codes) - len(best)} less likely"], muted=True)] * (len(best) < len(codes))
    predicted = ", ".join(name for code, name in enumerate(names) if int(prediction.masks[0]) >> code & 1)
    return [*lines, *footer, Line([f"predicted: {predicted or 'no label'}"], ruled=not footer)]
