"""wᵀx at the probe, as the length of x's shadow on w times the length of w."""

from typing import ClassVar

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.geometry.hyperplane import Hyperplane, Shadow
from workbench.core.wording import number
from workbench.live.state.scene import Scene
from workbench.ui.canvas.canvas import Layers
from workbench.ui.canvas.captions import Label, Note
from workbench.ui.canvas.frame import Frame
from workbench.ui.canvas.marks import Arrow, Lines, Mark
from workbench.ui.views.base.strata import Stratum
from workbench.ui.views.data.overlays.base import Overlay
from workbench.ui.views.data.overlays.probe import Probe

_ARC = 30  # Pixels from the origin.


class DotProduct(Overlay):
    layer, subject = "dot", "wᵀx as a projection"
    turn = 70
    strata: ClassVar = {"dot": Stratum(32), "arithmetic": Stratum(91)}

    def draw(self, scene: Scene, frame: Frame, notes: list[str]) -> Layers:
        if not scene.shows("dot") or (fit := scene.fit) is None:
            return {}
        if (line := Hyperplane.of(scene.classifier(fit), scene.axes, fit.dataset)) is None:
            notes.append("wᵀx as a projection needs a straight boundary between two classes")
            return {}
        if (place := self.siblings[Probe].place(scene)) is None:
            notes.append("Point with the Probe tool to see wᵀx as a projection")
            return {}
        if len(line.classifier.transform.inputs) > 2:
            notes.append("w and x are their parts in these two columns; b takes in the others")
        if abs(np.divide(*frame.pixels_per_unit) + 1) > 1e-5:
            notes.append("Angles look true only at equal aspect")
        if not frame.place(np.zeros(2)):
            notes.append("w and x start at the origin, which is out of sight")
        point = np.array(place, dtype=float)
        marks = _marks(line, point, frame, frame.theme.setups[fit.setup.id])
        return {"dot": marks, "arithmetic": [Note(_words(line, line.shadow(point)), "top left", strong=True)]}


def _words(line: Hyperplane, shadow: Shadow) -> str:
    lengths = f"{number(shadow.w_length)} × {number(shadow.x_length)}"
    angle = f" × cos {number(abs(np.degrees(shadow.angle)))}°" if shadow.x_length else ""
    bias, product = line.offset + line.score.cut, shadow.w_length * shadow.length
    return (
        f"wᵀx = ‖w‖ ‖x‖ cos θ = {lengths}{angle} = {number(product)}\n"
        f"f = b + wᵀx = {number(bias)} {'−' if product < 0 else '+'} {number(abs(product))}"
        f" = {number(bias + product)}"
    )


def _marks(line: Hyperplane, point: Floats, frame: Frame, colour: str) -> list[Mark]:
    theme, origin, shadow = frame.theme, np.zeros(2), line.shadow(point)
    foot, along = shadow.length * line.direction, complex(*line.direction)
    pixel = frame.scale / float(np.abs(frame.pixels_per_unit).max())
    reach = np.hypot(*np.abs(np.reshape(frame.window, (2, 2))).max(axis=1))
    side = 1 if shadow.angle >= 0 else -1

    def at(offsets: np.ndarray) -> Floats:
        """Return complex offsets as points (offsets, 2), with w along the real axis."""
        return np.column_stack([(offsets * along).real, (offsets * along).imag])

    away = (side * line.direction[1], side * line.direction[0])  # From x, on the screen.
    arc = at(_ARC * pixel * np.exp(1j * np.linspace(0, shadow.angle, 24)))
    back = -np.sign(shadow.length)
    square = foot + at(8 * pixel * np.array([1j * side, 1j * side + back, back]))
    words = f"‖x‖ cos θ = {number(shadow.length)}"
    return [
        Lines([np.array([-reach * line.direction, reach * line.direction])], theme.faded(colour, 0.4)),
        Lines([np.array([origin, foot])], theme.faded(theme.accent, 0.45), 8),
        Lines([np.array([point, foot])], theme.muted, 1.3, dashed=True),
        Lines([arc, square], theme.text, 1.1),
        Arrow(origin, point, theme.text, 2),
        Arrow(origin, line.normal, colour, 2.4),
        Label(line.normal, "w", colour, away, bold=True),
        Label(0.6 * point, "x", theme.text, (-away[0], -away[1]), bold=True),
        Label(1.35 * arc[len(arc) // 2], "θ", theme.text),
        Label(foot, words, theme.accent, (float(np.sign(away[0])), away[1]), backed=True),
    ]
