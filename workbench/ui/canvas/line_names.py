"""Names written on lines, so that nobody has to tell them apart by colour."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF
from PySide6.QtGui import QColor, QFont, QPainter, QPen

from workbench.core.arrays import Floats
from workbench.ui.canvas.captions import Label, tag
from workbench.ui.canvas.coverage import leaders_of, overlaps, rects_at
from workbench.ui.canvas.frame import Frame
from workbench.ui.canvas.marks import Lines

_PLACES = 60  # That stand for each line.
_SKIP = 3  # A name is tried at every third of them.
# Pixels from the line to its name, at the end of a leader.
_WAYS = np.array(
    [(14, 0), (-14, 0), (10, -10), (-10, -10), (10, 10), (-10, 10), (40, 0), (-40, 0), (14, -34), (-14, 34)]
)
_SHARES = (np.arange(_PLACES) + 0.5) / _PLACES
_LONGEST = 24  # Letters.
_MOST_VERTICES = 400


class Name(NamedTuple):
    words: str
    colour: str
    rect: Floats
    anchor: Floats  # The pixel of its line that it points to.


@dataclass
class Placings:
    """What one plot's names keep from frame to frame."""

    chosen: dict[int, int] = field(default_factory=dict)  # For each line, which of the places tried.
    painted: list[Name] = field(default_factory=list)
    size: tuple[float, float] = (0, 0)  # Of the plot that they were painted on.


@dataclass(frozen=True)
class LineNames:
    """Each name goes where it hides the fewest names, then points, then other lines."""

    named: Sequence[tuple[str, Lines]]
    clear_of: Sequence[Label] = ()
    held: bool = False  # In the playback a name keeps its share of the way, or it would hop.
    still: bool = False  # In a drag it stays put, with no leader. Following costs a fifth of a frame.
    memory: Placings = field(default_factory=Placings, compare=False)

    def places(self, font: QFont, frame: Frame) -> list[Name]:
        """Of those whose line is in sight."""
        stops = [stops_along(lines.lines, frame, _PLACES) for _, lines in self.named]
        labels = (mark.place(font, frame) for mark in self.clear_of)
        taken = np.reshape([rect.getCoords() for rect in labels if rect], (-1, 4))
        found = []
        for index, ((name, lines), own) in enumerate(zip(self.named, stops, strict=True)):
            if not len(own):
                continue
            words = " ".join(name.split())
            words = words if len(words) <= _LONGEST else f"{words[:11]}…{words[-12:]}"
            made = tag(words, font.toString(), True, lines.colour, frame.theme.card)
            size, anchors = np.array([made.width, made.height]), own[1::_SKIP]
            shifts = np.sign(_WAYS) * size / 2 + _WAYS * frame.scale - size / 2
            corners = (anchors + shifts[:, None]).reshape(-1, 2)
            rects = rects_at(np.clip(corners, 1, (frame.width, frame.height) - size - 1), *size)
            if not (self.held and index in self.memory.chosen):
                others = np.vstack([np.full((1, 2), -1e6), *stops[:index], *stops[index + 1 :]])
                # It should point to where its line runs alone.
                apart = np.hypot(*(anchors[:, None] - others).T).min(axis=0) / frame.scale
                along = 6 * np.maximum(1 - apart / 25, 0) + abs(_SHARES[1::_SKIP] - 0.2)
                cost = (along + np.hypot(*_WAYS.T)[:, None] / 15).ravel()
                cost += 1e6 * overlaps(rects, taken) + 100 * frame.obstacles.under(rects)
                cost += 20 * overlaps(leaders_of(np.tile(anchors, (len(_WAYS), 1)), rects), taken)
                cost += 4 * overlaps(rects, np.hstack([others - 5, others + 5]))
                cost += 2 * overlaps(rects, np.hstack([own, own])) + frame.obstacles.ink_under(rects) / 2
                self.memory.chosen[index] = int(cost.argmin())
            taken = np.vstack([taken, rect := rects[best := self.memory.chosen[index]]])
            found.append(Name(words, lines.colour, rect, anchors[best % len(anchors)]))
        return found

    def paint(self, painter: QPainter, frame: Frame) -> None:
        font, memory, size = painter.font(), self.memory, (frame.width, frame.height)
        if moves := not (self.still and memory.painted and memory.size == size):
            memory.painted, memory.size = self.places(font, frame), size
        for words, colour, rect, anchor in memory.painted:
            if moves:
                painter.setPen(QPen(QColor(colour), frame.scale))
                painter.drawLine(QLineF(*anchor.tolist(), *np.clip(anchor, rect[:2], rect[2:]).tolist()))
            tag(words, font.toString(), True, colour, frame.theme.card).paint(
                painter, frame, *rect[:2].tolist()
            )


def stops_along(lines: Sequence[Floats], frame: Frame, most: int, spacing: float = 0) -> Floats:
    """Pixels at even distances, of at least `spacing`, along what is in sight of the lines, from the top."""
    pieces = [
        piece if piece[0, 1] <= piece[-1, 1] else piece[::-1]
        for line in lines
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
    amount = min(most, int(along[-1] / spacing) + 1) if spacing else most
    at = np.searchsorted(along, wanted := (np.arange(amount) + 0.5) / amount * along[-1])
    shares = enter[at] + seen[at] * (1 - (along[at] - wanted) / lengths[at])
    return np.asarray(starts[at] + shares[:, None] * ways[at])
