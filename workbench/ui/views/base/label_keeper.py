"""Decides when a plot's labels look for new places, and keeps them where they are in between."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtCore import QTimer

from workbench.live.state.scene import Scene
from workbench.ui.canvas import label_places
from workbench.ui.canvas.canvas import Canvas
from workbench.ui.canvas.captions import Label
from workbench.ui.canvas.label_places import LabelPlace, identities, moved
from workbench.ui.canvas.line_names import name_labels
from workbench.ui.canvas.marks import Lines, Mark

_AFTER_AN_EDIT = 250  # Milliseconds for which labels keep their places, so that a new point shows at once.


class LabelKeeper:
    def __init__(self, canvas: Canvas, edit_passed: Callable[[], None]) -> None:
        self._canvas = canvas
        self.after_edit = QTimer(canvas, singleShot=True, interval=_AFTER_AN_EDIT)
        self.after_edit.timeout.connect(edit_passed)
        self._points_shown: tuple[object, int] = (None, 0)
        self._is_held = self._in_gesture = False
        self._playing = self._searched = self._asked = self._named = object()
        self._labels: Sequence[Label] = ()
        self._avoided: Sequence[Mark] = ()
        self._names: list[Label] = []
        self._places: dict[tuple[str, int], LabelPlace] = {}
        self._placed: dict[Label, Label] = {}

    @property
    def is_waiting(self) -> bool:
        """True if there are labels that will search again when the drag or the edit is over."""
        return self._is_held and bool(self._placed)

    def follow(self, scene: Scene, playing: object) -> None:
        """Note whether labels are held. In a drag they are, and each keeps its side of its point.

        `playing` stands for the runs in playback. Their labels are placed once, or they would hop.
        """
        before = self._points_shown
        self._points_shown = (scene.table_number, scene.project.setups), id(scene.dataset)
        if before[0] != self._points_shown[0]:
            self.after_edit.stop()
        elif before[1] != self._points_shown[1]:
            self.after_edit.start()
        self._is_held = scene.in_gesture or self._canvas.is_dragged or self.after_edit.isActive()
        self._in_gesture, self._playing = scene.in_gesture, playing

    def names(self, named: Sequence[tuple[str, Lines]]) -> list[Label]:
        """Return labels for these lines. In a gesture they stay put: following costs a fifth of a frame."""
        frame = self._canvas.frame
        if self._in_gesture and len(self._names) == len(named):
            self._names = [replace(one, has_leader=False) if one.has_leader else one for one in self._names]
            self._named = None
        elif (named, frame) != self._named:
            self._named, self._names = (named, frame), name_labels(named, frame)
        return self._names

    def arrange(self, labels: Sequence[Label], avoided: Sequence[Mark]) -> list[Label]:
        """Return the labels as they are to be drawn."""
        frame, font = self._canvas.frame, self._canvas.type
        asked = (labels, avoided, font, frame, frame.obstacles.points, self._is_held, self._playing)
        if asked != self._asked:
            self._labels, self._avoided, keys = labels, avoided, identities(labels)
            subject = (keys, frame, self._playing)
            if not (self._is_held or (self._playing and subject == self._searched)):
                self._searched = subject
                self.search()
            self._asked = asked
            self._placed = {
                label: self._placed.get(label) or moved(label, self._places.get(key))
                for label, key in zip(labels, keys, strict=True)
            }
        return list(self._placed.values())

    def search(self) -> bool:
        """Find places for the labels that were last arranged, and return whether any is to move."""
        found = label_places.search(self._labels, self._avoided, self._canvas.type, self._canvas.frame)
        before, self._places = self._places, dict(zip(identities(self._labels), found, strict=True))
        if self._places != before:
            self._placed, self._asked = {}, None
        return self._places != before
