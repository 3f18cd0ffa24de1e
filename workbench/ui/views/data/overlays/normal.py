"""The w arrow and the bias's offset, which are also the handles for fitting by hand."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.geometry.hyperplane import Hyperplane
from workbench.core.wording import number
from workbench.live.state.scene import Scene
from workbench.ui.canvas.canvas import Layers
from workbench.ui.canvas.captions import Label
from workbench.ui.canvas.frame import Frame
from workbench.ui.canvas.marks import Arrow, Dots, Lines, Mark
from workbench.ui.style.markers import Marker
from workbench.ui.views.base.strata import Stratum
from workbench.ui.views.data.overlays.base import Overlay

_LENGTH = 62  # Pixels. The arrow shows only the direction.


class Normal(Overlay):
    layer, subject = "offset", "the offset"
    turn = 80
    strata: ClassVar = {"normal": Stratum(74, avoided=True)}

    def prepare(self) -> None:
        self.pivot: Floats | None = None  # Where the boundary was last held.
        # The line, and the arrow's foot and tip.
        self.handles: tuple[Hyperplane, Floats, Floats] | None = None

    def left_out(self, scene: Scene) -> Iterator[str]:
        yield from super().left_out(scene)
        if scene.setup.is_by_hand:
            yield "the boundary’s handles"

    def draw(self, scene: Scene, frame: Frame, notes: list[str]) -> Layers:
        fit, by_hand, self.handles = scene.fit, scene.setup.is_by_hand, None
        if fit is None or not (by_hand or scene.shows("normal") or scene.shows("offset")):
            return {}
        if (line := Hyperplane.of(scene.classifier(fit), scene.axes, fit.dataset)) is None:
            if by_hand and not (frame.standalone or scene.asking):
                where = "" if "upper" in scene.view.panes else ", under View ▸ Panes"
                notes.append(f"No single line to hold: drag the dot in Weights{where}")
            elif scene.shows("offset"):
                notes.append("The offset needs a straight boundary between two classes")
            return {}
        colour, marks = frame.theme.setups[fit.setup.id], list[Mark]()
        if scene.shows("offset"):
            marks += _offset_marks(line, frame)
        if (foot := self._foot(line, frame, by_hand)) is not None and (by_hand or scene.shows("normal")):
            # On unequal scales w would seem to lean, so a plain arrow marks the positive side instead.
            zoom = frame.pixels_per_unit
            on_screen, is_equal = line.direction / zoom, abs(zoom[0] / zoom[1] + 1) < 1e-5
            tip = _tip(line, foot, frame)
            words = "w" if is_equal else scene.dataset.classes[line.classifier.classes[1]]
            if is_equal or by_hand:
                away = tuple(on_screen / np.abs(on_screen).max())
                marks += [Arrow(foot, tip, colour, 2.2), Label(tip, words, colour, away, bold=True)]
            if by_hand and not frame.standalone:
                self.handles = line, foot, tip
                marks.append(
                    Dots(np.array([foot, tip]), Marker("circle", 13, "#44" + colour[1:], colour, 1.4))
                )
                shift = "the boundary to shift it, and " if line.classifier.transform.bias else ""
                notes.append(f"Drag {shift}the arrow to turn it")
        return {"normal": marks}

    def _foot(self, line: Hyperplane, frame: Frame, by_hand: bool) -> Floats | None:
        self.pivot = self.pivot if by_hand else None
        held = self.pivot if line.classifier.transform.bias else np.zeros(2)
        if held is not None and frame.inside(frame.pixels(line.nearest(held)), -10):
            return line.nearest(held)
        ends = line.ends(frame.window)
        if ends is None:
            return None
        feet: list[Floats] = [share * ends[0] + (1 - share) * ends[1] for share in (0.77, 0.5, 0.23)]
        # A handle outside the plot could not be held.
        held_feet = (
            foot for foot in feet if by_hand and frame.inside(frame.pixels(_tip(line, foot, frame)), -10)
        )
        return next(held_feet, feet[0])


def _tip(line: Hyperplane, foot: Floats, frame: Frame) -> Floats:
    on_screen = line.direction / frame.pixels_per_unit
    tip: Floats = foot + on_screen * _LENGTH * frame.scale / np.hypot(*on_screen) / frame.pixels_per_unit
    return tip


def _offset_marks(line: Hyperplane, frame: Frame) -> list[Mark]:
    theme, origin = frame.theme, np.zeros(2)
    foot, classifier = line.nearest(origin), line.classifier
    is_plain = line.score.cut == 0 and len(classifier.transform.inputs) == 2
    words = f"{'−b/‖w‖ =' if is_plain else 'offset'} {number(line.distance, 3)}"
    beside = (-1.0 if foot[0] > 0 else 1.0, 0.0)
    return [
        Lines([np.array([origin, foot])], theme.text, 2.0),
        Dots(origin, Marker("circle", 7, theme.card, theme.text, 1.5)),
        Label(origin, words, theme.text, beside, backed=True),
    ]
