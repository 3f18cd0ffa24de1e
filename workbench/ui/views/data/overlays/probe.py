"""The model's arithmetic at one place, and the line of the cross-section."""

from collections.abc import Iterator
from itertools import compress
from typing import ClassVar

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.data.filling import filled
from workbench.core.geometry.section import section_line
from workbench.core.models.classifier import Prediction
from workbench.core.models.displays import Explanation
from workbench.core.models.fitting import Fit
from workbench.core.models.mixture.components import Components
from workbench.core.wording import exponential, number
from workbench.live.state.scene import Scene
from workbench.ui.canvas.canvas import Layers
from workbench.ui.canvas.captions import Label
from workbench.ui.canvas.frame import Frame
from workbench.ui.canvas.marks import Arrow, Dots, Lines, Mark
from workbench.ui.canvas.sheet import Card, Line
from workbench.ui.style.markers import Marker
from workbench.ui.views.base.point_marks import class_marker
from workbench.ui.views.base.strata import Stratum
from workbench.ui.views.data.overlays.base import ALL_AXES, Overlay
from workbench.ui.views.data.overlays.number_card import number_card
from workbench.ui.views.data.overlays.parts import part_lines, part_marks

_MOST_CLASSES = 6
_MOST_VOTERS = 300
_REACH = 16  # Pixels within which a row is probed.


class Probe(Overlay):
    projections = ALL_AXES
    target = None
    turn = 90
    strata: ClassVar = {
        "voters": Stratum(22),
        "section": Stratum(73),
        "case": Stratum(74, avoided=True),
        "probe": Stratum(92),
    }

    def prepare(self) -> None:
        self.pointer: Floats | None = None  # While the probe tool is over the plot.

    def place(self, scene: Scene) -> Floats | tuple[float, float] | None:
        """Return where the probe is: under the pointer, or else where it is pinned."""
        return scene.view.probe if self.pointer is None else self.pointer

    def left_out(self, scene: Scene) -> Iterator[str]:
        fit = scene.fit
        if fit and _has_section(scene) and section_line(fit, scene.axes, scene.view) is not None:
            yield "the cross-section’s arrow"
        if scene.view.probe is not None:
            yield "the pinned probe"

    def draw(self, scene: Scene, frame: Frame, notes: list[str]) -> Layers:
        if self.pointer is None and not _is_chosen(scene):
            return {}
        layers = dict(self._probe(scene, frame, notes))
        if scene.has_open("case") and _is_chosen(scene) and scene.fit and not scene.axes.is_doubled:
            from workbench.ui.views.data.case_marks import case_marks

            layers["case"] = case_marks(scene, scene.fit, frame, notes)
        return layers

    def _probe(self, scene: Scene, frame: Frame, notes: list[str]) -> Layers:
        fit, theme, layers = scene.fit, frame.theme, dict[str, list[Mark]]()
        if fit is None and scene.veil and scene.view.probe and not (scene.projected or scene.axes.is_doubled):
            pin = np.array(scene.view.probe)  # A question may be about this place.
            words = Label(pin, "probe", theme.text, (0, -1.3), backed=True)
            return {"probe": [Dots(pin, Marker("circle", 9, theme.card, theme.text, 2)), words]}
        if fit is None or scene.axes.is_doubled:
            return {}
        if scene.projected:
            return self._at_nearest_row(scene, fit, frame, notes)
        is_cut = _has_section(scene) and _is_chosen(scene) and not scene.axes.has_target_up
        if is_cut and (ends := section_line(fit, scene.axes, scene.view)) is not None:
            layers["section"] = [
                Arrow(ends[0], ends[1], theme.text, 1.4),
                Dots(ends[0], Marker("circle", 6, theme.text)),
            ]
        if (place := self.place(scene)) is not None:
            point = np.array(place, dtype=float)
            row = scene.axes.rows(point[None], fit.dataset)
            if self.pointer is not None:
                self.workspace.pointing.at_row(row)
            shown = (
                (axis.column, row[0, axis.index]) for axis in scene.axes.shown if not axis.column.is_target
            )
            where = ", ".join(f"{c.name} = {c.levels[int(v)] if c.levels else number(v)}" for c, v in shown)
            layers |= _card(scene, fit, point, row, where, frame, notes)
        return layers

    def _at_nearest_row(self, scene: Scene, fit: Fit, frame: Frame, notes: list[str]) -> Layers:
        """Probe the nearest real row, since a place in a projection stands for many."""
        if self.pointer is None:
            return {}
        places = scene.axes.positions(fit.dataset)
        gaps = np.square((places - self.pointer) * frame.pixels_per_unit).sum(axis=1)
        if not len(near := np.flatnonzero(gaps <= (_REACH * frame.scale) ** 2)):
            self.workspace.pointing.at_row(None)
            return {}
        at = near[gaps[near].argmin()]
        labels = ", ".join(compress(fit.dataset.classes, fit.dataset.labels.membership[at]))
        if (target := fit.dataset.target) is not None:
            labels = f"{fit.dataset.column_names[target]} = {number(fit.dataset.targets[at])}"
        row = filled(fit.dataset.values[at : at + 1], fit.training.fills)
        self.workspace.pointing.at_row(row)
        return _card(scene, fit, places[at], row, f"row {at + 1:,}: {labels or 'no label'}", frame, notes)


def _has_section(scene: Scene) -> bool:
    return scene.has_open("section") and not scene.dataset.is_unlabelled


def _is_chosen(scene: Scene) -> bool:
    """Return whether this is the chosen model's plot, which alone has the pin and the other panes' marks."""
    return scene.alone in (None, scene.view.setup)


def _card(
    scene: Scene, fit: Fit, point: Floats, row: Floats, where: str, frame: Frame, notes: list[str]
) -> dict[str, list[Mark]]:
    if fit.dataset.target is not None:
        return number_card(scene, fit, point, row, where, frame, notes)
    theme, layers = frame.theme, dict[str, list[Mark]]()
    spot = Dots(point, Marker("circle", 11, None, theme.text, 2))
    prediction = scene.classifier(fit).predict(row)
    why = prediction.classifier.explain(row) if prediction.valid[0] else None
    places, lines = None, [Line([where], muted=True)]
    lines += explanation_lines(scene, fit, row, prediction, why, frame)
    if why and (components := prediction.classifier.part(Components)):
        from workbench.ui.views.mixture.card import responsibility_lines

        others = max(2, *(len(line.cells) for line in lines)) - 2
        shared = responsibility_lines(components, row, fit.dataset.classes, others, theme)
        has_classes = len(components.classes) > 1
        lines = [*lines, *shared] if has_classes else [lines[0], Line([why.before]), *shared]
    if why and why.rows is not None and why.parts:
        layers["voters"], places = part_marks(scene, fit, point, why.rows, why.parts, frame, notes)
    elif why and why.rows is not None:
        if len(rows := why.rows[:_MOST_VOTERS]) < len(why.rows):
            notes.append(f"Lines to only {len(rows)} of the {len(why.rows):,} voters")
        places = scene.axes.positions(fit.dataset, rows)
        layers["voters"] = [Lines([np.array([point, place]) for place in places], theme.text, 1.2)]
    return layers | {"probe": [Card(point, lines, places), spot]}


def explanation_lines(
    scene: Scene, fit: Fit, row: Floats, prediction: Prediction, why: Explanation | None, frame: Frame
) -> list[Line]:
    """Return how the prediction for one row comes about. The last line is the prediction itself."""
    names = scene.dataset.classes
    if why is None:
        return [Line(["The model has no answer here."])]
    logs, codes, table = prediction.log_probabilities, prediction.classifier.classes, dict(why.columns)
    lines = [Line([why.before])] if why.before else []
    footer = [Line([why.after], muted=True, ruled=True)] if why.after else []
    if logs is not None:
        table[why.probability] = [exponential(log) for log in logs[:, 0]]
    if scene.shows("truth") and scene.project.generator:
        truth = scene.project.generator.distribution.log_posterior(row)[:, 0]
        table["truth"] = [exponential(truth[code]) if code < len(truth) else "0" for code in codes]
    if table:
        lines.append(Line(["", *table], muted=True))
        best = np.sort(np.argsort(-prediction.decision_scores[:, 0])[:_MOST_CLASSES])
        for k in best:
            marker = class_marker(int(codes[k]), 9, frame.theme)
            lines.append(Line([names[codes[k]], *(cells[k] for cells in table.values())], marker))
        if len(best) < len(codes):
            lines.append(Line([f"and {len(codes) - len(best)} less likely"], muted=True))
    parts = part_lines(fit, why.rows, why.parts, frame) if why.rows is not None and why.parts else []
    verdict = Line([f"predicted: {predicted_words(scene, prediction)}"], ruled=not footer)
    return [*lines, *footer, *parts, verdict]


def predicted_words(scene: Scene, prediction: Prediction) -> str:
    """Return the class, or the labels, of a prediction for one row."""
    mask = int(prediction.masks[0])
    return (
        ", ".join(name for code, name in enumerate(scene.dataset.classes) if mask >> code & 1) or "no label"
    )
