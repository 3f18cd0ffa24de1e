"""Names written on lines, so that nobody has to tell them apart by colour."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from PySide6.QtGui import QPainter

from workbench.core.arrays import Floats
from workbench.ui.canvas.captions import Label, tag
from workbench.ui.canvas.coverage import overlaps, rects_at
from workbench.ui.canvas.frame import Frame
from workbench.ui.canvas.marks import Lines, Mark

_PLACES = 48  # Tried along each line.
_SHARES = (np.arange(_PLACES) + 0.5) / _PLACES
_LONGEST = 24  # Letters.
_MOST_VERTICES = 400


@dataclass(frozen=True)
class LineNames:
    """Each name goes where it hides the fewest names, then points, then other lines."""

    named: Sequence[tuple[str, Lines]]
    clear_of: Sequence[Mark] = ()  # The labels among these.
    held: bool = False  # In a gesture each name keeps its share of the way, or it would hop about.
    memory: dict[int, int] = field(default_factory=dict, compare=False)

    def places(self, painter: QPainter, frame: Frame) -> list[tuple[str, str, Floats]]:
        """Each name that has a line in sight, with its colour and its rectangle."""
        font, stops = painter.font(), [_stops(lines, frame) for _, lines in self.named]
        labels = (mark.place(font, frame) for mark in self.clear_of if isinstance(mark, Label))
        taken = np.reshape([rect.getCoords() for rect in labels if rect], (-1, 4))
        found = []
        for index, ((name, lines), own) in enumerate(zip(self.named, stops, strict=True)):
            if not len(own):
                continue
            words = " ".join(name.split())
            words = words if len(words) <= _LONGEST else f"{words[:11]}…{words[-12:]}"
            made = tag(words, font.toString(), True, lines.colour, frame.theme.card)
            size = np.array([made.width, made.height])
            # On the line, or else just above or below it.
            corners = np.vstack([own - size * (0.5, down) for down in (0.5, 1.15, -0.15)])
            rects = rects_at(np.clip(corners, 1, (frame.width, frame.height) - size - 1), *size)
            if not (self.held and index in self.memory):
                others = np.vstack([np.empty((0, 2)), *stops[:index], *stops[index + 1 :]])
                gap = 6 * frame.scale
                crossed = overlaps(rects, np.hstack([others - gap, others + gap]))
                way = np.concatenate([abs(_SHARES - 0.2) + beside for beside in (0, 1.5, 1.5)])
                cost = 1e6 * overlaps(rects, taken) + 100 * frame.obstacles.under(rects) + crossed + way
                self.memory[index] = int(cost.argmin())
            rect = rects[self.memory[index]]
            taken = np.vstack([taken, rect])
            found.append((words, lines.colour, rect))
        return found

    def paint(self, painter: QPainter, frame: Frame) -> None:
        font = painter.font().toString()
        for words, colour, rect in self.places(painter, frame):
            tag(words, font, True, colour, frame.theme.card).paint(painter, frame, rect[0], rect[1])


def _stops(lines: Lines, frame: Frame) -> Floats:
    """Pixels at even distances along what is in sight of the lines, from the top."""
    pieces = [
        piece if piece[0, 1] <= piece[-1, 1] else piece[::-1]
        for line in lines.lines
        if len(line) > 1
        for piece in frame.clipped(frame.pixels(line[:: len(line) // _MOST_VERTICES + 1]))
    ]
    if not pieces:
        return np.empty((0, 2))
    starts, ends = (np.vstack([piece[part] for piece in pieces]) for part in (np.s_[:-1], np.s_[1:]))
    ways = ends - starts
    with np.errstate(all="ignore"):
        low, high = -starts / ways, ((frame.width, frame.height) - starts) / ways
        enter = np.maximum(np.minimum(low, high).max(axis=1), 0)
        seen = np.fmax(np.minimum(np.maximum(low, high).min(axis=1), 1) - enter, 0)
    lengths = np.nan_to_num(seen * np.hypot(*ways.T))
    if not (along := lengths.cumsum())[-1] > 0:
        return np.empty((0, 2))
    at = np.searchsorted(along, wanted := _SHARES * along[-1])
    shares = enter[at] + seen[at] * (1 - (along[at] - wanted) / lengths[at])
    return np.asarray(starts[at] + shares[:, None] * ways[at])
