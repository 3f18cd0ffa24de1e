"""Finds each label of a plot a place where it hides no other label, no point and little of any line."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QFont

from workbench.core.arrays import Bools, Floats
from workbench.ui.canvas.captions import LABEL_GAP, Label
from workbench.ui.canvas.coverage import Coverage, leaders_of, overlaps, rects_at
from workbench.ui.canvas.frame import Frame
from workbench.ui.canvas.line_names import stops_along
from workbench.ui.canvas.marks import Arrow, Dots, Lines, Mark

_WAYS = np.array(
    [(0, -1), (0, 1), (1, 0), (-1, 0)]
    + [(x * side, y) for x in (0.7, 1) for y in (-1, 1) for side in (1, -1)]
)
_FURTHER = np.array([0, 14, 30, 50, 75])  # Pixels, at the end of a leader.
_DOT = np.array([(0, 0), (-1, -1), (1, -1), (-1, 1), (1, 1)]) * 0.3  # Stands for a marker of size 1.
_SPACING = 2  # Pixels between the places that stand for a line.
_MOST_STOPS = 4_000
_NOWHERE = np.full(2, -1e6)


class _Choice(NamedTuple):
    anchor: int  # 0 is its own point, and the others are from `elsewhere`.
    shift: tuple[float, float] | None  # None is its own.
    further: float


class LabelPlaces:
    """Of one plot."""

    def __init__(self) -> None:
        self._is_dragged = False
        self._playing: object = None
        self._searched: object = None
        self._choices: dict[tuple[str, int], _Choice] = {}
        self._asked: object = None
        self._last: tuple[Sequence[Label], Sequence[Mark], QFont, Frame] | None = None
        self._placed: dict[Label, Label] = {}
        self._ink: Coverage | None = None

    def hold(self, *, dragged: bool, playing: object) -> None:
        """In a drag nothing is searched for, and each label keeps its side of its point.

        `playing` stands for the runs in playback. Their labels are placed once, or they would hop.
        """
        self._is_dragged, self._playing = dragged, playing

    @property
    def is_waiting(self) -> bool:
        """To search again, when the drag ends."""
        return self._is_dragged and bool(self._placed)

    def arrange(
        self, labels: Sequence[Label], avoided: Sequence[Mark], font: QFont, frame: Frame
    ) -> dict[Label, Label]:
        """Each label as it is to be drawn."""
        asked = (labels, avoided, font, frame, frame.obstacles.points, self._is_dragged, self._playing)
        if asked != self._asked:
            self._asked, self._last, names = asked, (labels, avoided, font, frame), _names(labels)
            subject = (names, frame, self._playing)
            if not (self._is_dragged or (self._playing and subject == self._searched)):
                self._searched = subject
                self.search()
            self._placed = {
                label: _moved(label, self._choices.get(name))
                for label, name in zip(labels, names, strict=True)
            }
        frame.obstacles.ink = self._ink
        return self._placed

    def search(self) -> bool:
        """For the labels that were last arranged. Whether any is to move."""
        assert self._last
        (labels, avoided, font, frame), before = self._last, self._choices
        self._ink = frame.obstacles.ink = Coverage(
            lambda: _ink(avoided, frame), 0, (frame.width, frame.height)
        )
        self._choices = dict(zip(_names(labels), _search(labels, font, frame), strict=True))
        return self._choices != before


def _names(labels: Sequence[Label]) -> list[tuple[str, int]]:
    """These last through a drag, in which a label's numbers change."""
    seen, names = Counter[str](), []
    for label in labels:
        seen[words := re.sub(r"[\d.,−]+", "", label.text)] += 1
        names.append((words, seen[words]))
    return names


def _anchors(label: Label) -> Floats:
    return np.vstack([label.point] if label.elsewhere is None else [label.point, label.elsewhere])


def _moved(label: Label, choice: _Choice | None) -> Label:
    if choice is None:
        return label
    point = label.point
    if choice.anchor and label.elsewhere is not None and choice.anchor <= len(label.elsewhere):
        point = label.elsewhere[choice.anchor - 1]
    return replace(label, point=point, shift=choice.shift or label.shift, further=choice.further, clear_of=())


def _search(labels: Sequence[Label], font: QFont, frame: Frame) -> list[_Choice]:
    """After those that stay, the widest choose first. A cost of 1 is a pixel of a line that is hidden."""
    taken, leaders, choices = np.empty((0, 4)), np.empty((0, 4)), [_Choice(0, None, 0)] * len(labels)
    named = np.reshape([frame.pixels(one.point) if any(one.shift) else _NOWHERE for one in labels], (-1, 2))
    for index, label in sorted(
        enumerate(labels), key=lambda pair: (not pair[1].stays, -pair[1].size(font, frame)[0])
    ):
        pixels, size = frame.pixels(_anchors(label)), np.array(label.size(font, frame))
        if not len(seen := np.flatnonzero(frame.inside(pixels))):
            continue
        shifts, further, effort = _moves(label)
        last = np.maximum((frame.width, frame.height) - size, 0)
        for tried in (1, len(shifts)):  # Its own side is usually clear, and then no other can be better.
            middles = shifts[:tried] * (size / 2 + (LABEL_GAP + further[:tried, None]) * frame.scale)
            corners = (pixels[seen] + middles[:, None] - size / 2).reshape(-1, 2)
            rects = rects_at(np.clip(corners, 0, last), *size)
            own = leaders_of(np.tile(pixels[seen], (tried, 1)), rects)
            cost = (effort[:tried, None] + 6 * seen / len(pixels)).ravel()
            cost += 100 * frame.obstacles.under(rects) + _SPACING * frame.obstacles.ink_under(rects)
            cost += 60 * _seems_anothers(rects, own, np.delete(named, index, axis=0), frame)
            if len(taken):
                cost += 1e6 * overlaps(rects, taken) + 40 * (overlaps(own, taken) + overlaps(rects, leaders))
            if cost.min() <= effort[1:].min(initial=np.inf):
                break
        move, anchor = divmod(best := int(cost.argmin()), len(seen))
        shift = (float(shifts[move, 0]), float(shifts[move, 1])) if move else None
        choices[index] = _Choice(int(seen[anchor]), shift, float(further[move]))
        taken, leaders = np.vstack([taken, rects[best]]), np.vstack([leaders, own[best]])
    return choices


def _seems_anothers(rects: Floats, leaders: Floats, others: Floats, frame: Frame) -> Bools:
    """Whether each rectangle stands by a place that another label names, and further from its own."""
    gaps = np.clip(others[:, None], rects[:, :2], rects[:, 2:]) - others[:, None]
    nearest = np.hypot(gaps[..., 0], gaps[..., 1]).min(axis=0, initial=np.inf)
    own = np.hypot(*(leaders[:, 2:] - leaders[:, :2]).T)
    return np.asarray(nearest < np.minimum(0.8 * own, 3 * LABEL_GAP * frame.scale))


def _moves(label: Label) -> tuple[Floats, Floats, Floats]:
    """Shifts, distances, and what each costs. The first is the label's own place."""
    if label.stays:
        return np.array([(1, 1), (-1, 1)]) * np.array(label.shift, float), np.zeros(2), np.array([0.0, 4])
    is_centred, is_of_a_line = not any(label.shift), label.elsewhere is not None
    distances = _FURTHER[: 0 if is_centred and not is_of_a_line else None]
    shifts, further = np.tile(_WAYS, (len(distances), 1)), np.repeat(distances, len(_WAYS)).astype(float)
    if is_centred:  # Off its line, it needs a leader to say which line it names.
        further += 4
    effort = 4 + 20 * is_centred + np.hypot(*(shifts - label.shift).T) + 0.5 * further
    return np.vstack([label.shift, shifts]), np.append(0.0, further), np.append(0.0, effort)


def _ink(marks: Sequence[Mark], frame: Frame) -> Floats:
    """Pixels that stand for these lines, arrows and dots."""
    found = [np.empty((0, 2))]
    for mark in marks:
        if isinstance(mark, Dots):
            pixels = frame.pixels(np.reshape(mark.points, (-1, 1, 2))[:_MOST_STOPS])
            spread = (pixels + _DOT * mark.marker.size * frame.scale).reshape(-1, 2)
            found += [spread] * (8 if len(pixels) == 1 else 1)  # A lone one is a landmark.
        elif isinstance(mark, Lines | Arrow):
            lines = mark.lines if isinstance(mark, Lines) else [np.array([mark.start, mark.end])]
            found.append(stops_along(lines, frame, _MOST_STOPS, _SPACING * frame.scale))
    return np.vstack(found)
