"""The terms that add up to a linear model's curve, and the centres of its bumps."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import ClassVar

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.geometry.tracing import Abscissae
from workbench.core.models.parts.linear import Coefficients
from workbench.core.wording import number
from workbench.live.state.scene import Scene
from workbench.live.work.derived import Derived
from workbench.ui.canvas.canvas import Layers
from workbench.ui.canvas.captions import Key, Label
from workbench.ui.canvas.frame import Frame
from workbench.ui.canvas.marks import Dots, Lines, Mark
from workbench.ui.style.markers import Marker
from workbench.ui.style.theme import Theme
from workbench.ui.views.base.strata import Stratum
from workbench.ui.views.data.overlays.base import Overlay

_SPACING = 5  # Pixels between samples.
_MOST_TERMS, _MOST_NAMED = 60, 12
_INSET = 14  # Pixels that a name keeps from the edges.


@np.errstate(all="ignore")
def _terms(part: Coefficients, scene: Scene, frame: Frame) -> tuple[list[Mark], str]:
    """Return the marks and their note. Whatever is level across the plot makes one constant."""
    places = Abscissae.across(scene.axes, scene.dataset, frame.window, int(frame.width / _SPACING))
    features = replace(part.transform, scaling=None, bias=False)(places.rows)
    places = places.where(is_known := np.asarray(np.isfinite(features).all(axis=0)))
    if not is_known.any():
        return [], ""
    weights, features, theme = part.in_file_units[0], features[:, is_known], frame.theme
    terms, varies = weights[1:, None] * features, np.ptp(features, axis=1) > 0
    constant = weights[0] + terms[~varies, 0].sum()
    shown = np.flatnonzero(varies)
    note = "Coloured lines: each feature times its weight. With the constant they add up to the curve"
    if len(shown) > _MOST_TERMS:
        note = f"Coloured lines: the {_MOST_TERMS} largest of the curve’s {len(shown):,} terms"
        shown = np.sort(shown[np.argsort(-np.abs(terms[shown]).max(axis=1))[:_MOST_TERMS]])
    level = places.stretches(np.full(len(places.xs), constant))
    marks: list[Mark] = [Lines(level, theme.muted, 1.2, dashed=True)]
    marks += _name(level, f"constant {number(constant, 3)}", theme.muted, frame, at_peak=False)
    for place, term in enumerate(shown):
        lines = places.stretches(terms[term])
        colour = theme.classes[1 + place % 5]  # The points have the first.
        marks.append(Lines(lines, colour, 1.5))
        if len(shown) <= _MOST_NAMED:
            marks += _name(
                lines, f"{number(weights[1 + term], 3)} {part.transform.names[term]}", colour, frame
            )
    return marks, note


def _name(lines: list[Floats], text: str, colour: str, frame: Frame, *, at_peak: bool = True) -> list[Mark]:
    line = np.concatenate([np.empty((0, 2)), *lines])
    if not len(seen := line[frame.inside(frame.pixels(line), -_INSET)]):
        return []
    best = seen[np.argsort(-np.abs(seen[:, 1]))] if at_peak else seen
    way = (0, -1 if best[0, 1] >= 0 else 1)
    return [Label(best[0], text, colour, way, backed=True, elsewhere=best[1 :: len(best) // 16 + 1])]


class BasisTerms(Overlay):
    layer, target = "basis", "number"
    turn = 46
    strata: ClassVar = {"basis": Stratum(31), "bump centres": Stratum(71)}

    def prepare(self) -> None:
        self._terms: Derived[tuple[list[Mark], str]] = self.workspace.derived()

    def draw(self, scene: Scene, frame: Frame, notes: list[str]) -> Layers:
        if not ((fit := scene.fit) and scene.axes.has_target_up):
            return {}
        layers = {"bump centres": _centres(scene, frame, notes) if scene.shows("centres") else []}
        if not scene.shows("basis"):
            return layers
        if (part := scene.predictor(fit).part(Coefficients)) is None:
            notes.append(f"No basis functions: {fit.title} {Coefficients.absence}")
            return layers
        found = self._terms.get(
            (scene.moment(fit), frame),
            partial(_terms, part, scene, frame),
            work=frame.width / _SPACING * fit.predictor.work_per_row,
            subject=(scene.subject(fit), scene.axes),
        )
        marks, note = found or ([], "")
        notes += [note] if note else []
        return layers | {"basis": marks}

    def keys(self, scene: Scene, theme: Theme) -> Iterator[Key]:
        if scene.axes.has_target_up and self.is_on(scene):
            yield Key("feature × weight", theme.classes[1])


def _centres(scene: Scene, frame: Frame, notes: list[str]) -> list[Mark]:
    assert scene.fit
    transform, across = scene.fit.predictor.transform, scene.axes.shown[0]
    inputs = [i for i, one in enumerate(transform.inputs) if one.column == across.index and one.level is None]
    if (centres := transform.expansion.landmarks) is None or not inputs:
        return []
    values = centres[:, inputs[0]]
    xs = across.position(np.exp(values) if transform.inputs[inputs[0]].log else values)
    notes.append("Triangles: the bumps’ centres")
    marker = Marker("triangle", 9, frame.theme.setups[scene.setup.id], frame.theme.card, 0.8)
    return [Dots(np.column_stack([xs, np.full(len(xs), frame.window[2])]), marker, (0, -6))]
