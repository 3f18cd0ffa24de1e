"""What every plot is: a canvas that is drawn from a scene. Plots never fit, and never call each other."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QWidget

from workbench.core.errors import WorkbenchError
from workbench.core.models.fitting import Fit
from workbench.core.models.predictor import MissingPartError, Part
from workbench.core.project.view import Limits
from workbench.core.wording import listing
from workbench.live.state.scene import Scene
from workbench.live.work.derived import Derived, reading
from workbench.live.workspace import Workspace
from workbench.ui.canvas.canvas import Canvas, Layers, Look
from workbench.ui.canvas.captions import Key, Label, Note
from workbench.ui.canvas.keyboard import KEYS, KeyboardCursor
from workbench.ui.canvas.label_places import LabelPlaces
from workbench.ui.canvas.line_names import LineNames, Placings
from workbench.ui.canvas.margin import SteadyRoom
from workbench.ui.canvas.marks import Lines, Mark, Opacity
from workbench.ui.style.theme import FADED, Theme, current_theme
from workbench.ui.views.base.strata import Stratum

_OF_A_RESULT, _OF_THE_DATA = Stratum(fades_with="any", avoided=True), Stratum(fades_with=None, avoided=True)
_AFTER_AN_EDIT = 250  # Milliseconds for which labels keep their places, so that a new point shows at once.


class NotApplicable(Exception):
    """Raised with one line on why a plot has nothing to show."""


def notes_subject(scene: Scene) -> object:
    """When this changes, the room for notes may shrink."""
    view = scene.view
    return scene.table_number, view.layers, view.shown, scene.projection, len(scene.panels)


class Plot(Canvas):
    title: ClassVar[str]
    about: ClassVar[str]
    group: ClassVar[str] = ""
    needs: ClassVar[type[Part] | None] = None  # Its tab, menu entry and refusal follow from this.
    strata: ClassVar[Mapping[str, Stratum]] = {  # Any other group of marks shows a result, and is avoided.
        "grid": Stratum(fades_with=None),
        "playhead": Stratum(fades_with="any"),
        **dict.fromkeys(("points", "truth", "prediction", "notes"), _OF_THE_DATA),
    }
    let_go = Signal()  # A drag on it has ended.

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.controls: list[QWidget] = []  # For the heading of its pane.
        self.fixed_look: Look | None = None  # In place of the window's.
        self.keeps_controls = False  # Even while it has nothing to show.
        self.why_not = ""  # Why there is nothing to show, if so.
        self._read: list[Derived[Any]] = []  # For the latest frame.
        self._overdue: dict[int, str] = {}  # The titles of the setups whose old results it shows.
        self._has_several = False
        self.is_dragged = False  # Also by a drag that edits nothing, such as a pan.
        self._room = SteadyRoom()
        self._names_subject: object = None
        self._name_places, self._label_places = Placings(), LabelPlaces()
        self._points_shown: tuple[object, int] = (None, 0)
        self._after_edit = QTimer(self, singleShot=True, interval=_AFTER_AN_EDIT)
        self._after_edit.timeout.connect(self._place_labels)
        self.setAccessibleName(f"{self.title} plot")
        self.setAccessibleDescription(self.about)
        self._keyboard = KeyboardCursor(self)
        self.resized.connect(self._redraw)
        self.let_go.connect(self._make_room)
        self.left.connect(self._make_room)

    @classmethod
    def applies(cls, scene: Scene) -> bool:
        """Return whether the window offers this plot for the scene's models."""
        return cls.needs is None or scene.setup.offers(cls.needs)

    def fit_of(self, scene: Scene) -> Fit:
        """Return the chosen model's fit, or raise the reason why this plot cannot show it."""
        if (fit := scene.fit) is None:
            raise NotApplicable(scene.why_no_fit)
        if self.needs and not (fit.part(self.needs) or self.applies(scene)):
            raise self.needs.refusal(fit.title)
        return fit

    @property
    def theme(self) -> Theme:
        return self.look.theme

    def show_scene(self, scene: Scene) -> None:
        zoom = self.fontInfo().pixelSize() / 13  # Lines and points grow with the type.
        if self.is_all_words(scene):
            zoom = max(zoom, min(1.6 * zoom, round(self.width() / 360, 1), round(self.height() / 230, 1)))
        self.look = self.fixed_look or Look(current_theme(), zoom, 12 * zoom)
        self.why_not = ""
        self._overdue = {
            fit.setup.id: scene.titles[fit.setup.id]
            for fit in self.shown_fits(scene)
            if fit.setup.id in scene.overdue
        }
        self._has_several = len(scene.project.setups) > 1
        self.margin_height = self._room.height if self.look.notes or scene.view.side_by_side else None
        self._hold_labels(scene)
        self._compose(scene)
        if self.margin_height is not None:
            # One line is always kept, so most notes come and go without moving anything.
            wanted = self.margin.height if self.margin.height > 1.5 * self.type.pixelSize() else 0
            subject = (notes_subject(scene), self.look, self.size())
            # An export must not keep room for a note that was there only while it waited.
            held = scene.in_gesture or self.is_dragged or (self.look.standalone and self.workspace.jobs.busy)
            self._room.follow(
                wanted, subject, held=held, watched=self.is_watched, complete=self.is_complete(scene)
            )
            if self._room.height != self.margin_height:
                self.margin_height = self._room.height
                self._compose(scene)

    @property
    def is_watched(self) -> bool:
        """Then its data must not move to make room for a note."""
        return self.is_in_use or (self.workspace.playback.playing and not self.look.standalone)

    def is_complete(self, scene: Scene) -> bool:
        """Whether all that it has notes about has arrived."""
        results = (scene.results.get(setup.id) for setup in scene.project.setups)
        has_fits = all(result and scene.is_current(result) for result in results)
        return has_fits and all(one.is_current for one in self._read)

    def _hold_labels(self, scene: Scene) -> None:
        before = self._points_shown
        self._points_shown = (scene.table_number, scene.project.setups), id(scene.dataset)
        if before[0] != self._points_shown[0]:
            self._after_edit.stop()
        elif before[1] != self._points_shown[1]:
            self._after_edit.start()
        self._label_places.hold(
            dragged=scene.in_gesture or self.is_dragged or self._after_edit.isActive(),
            playing=self.shown_fits(scene) if self.workspace.playback.playing else None,
        )

    def _place_labels(self) -> None:
        is_free = self.isVisible() and not (self.is_dragged or self.workspace.scene().in_gesture)
        if is_free and self._label_places.is_waiting and self._label_places.search():
            self._redraw()

    def _compose(self, scene: Scene) -> None:
        try:
            with np.errstate(all="ignore"), reading() as self._read:
                self.compose(scene)
        except (NotApplicable, MissingPartError) as reason:
            self.why_not = str(reason)
            self.set_axes((0, 1, 0, 1), None, None)
            self.draw({"note": [Note(str(reason), "middle")]})

    def compose(self, scene: Scene) -> None:
        """Set the axes and draw the layers."""
        raise NotImplementedError

    def shown_fits(self, scene: Scene) -> list[Fit]:
        return [scene.fit] if scene.fit else []

    def chosen_setup(self) -> int:
        return self.workspace.document.setup.id

    @property
    def failure(self) -> WorkbenchError | None:
        """Why a part of the plot is missing, if one is."""
        return next((one.error for one in self._read if one.error), None)

    def draw(self, layers: Layers) -> None:
        """What has been out of date for more than a moment is faded and labelled."""
        unexplained = [one for one in self._read if not one.explained]
        lags, words = any(one.is_overdue for one in unexplained), []
        if self._overdue:
            whose = f"refitting {listing(self._overdue.values())}" if self._has_several else "refitting"
            words.append(f"Out of date: {whose}…")
        elif lags:
            words.append("Out of date: redrawing…")
        if words and not self.why_not:
            faded: dict[str, Sequence[Mark]] = {}
            old = {"any", *("chosen" if one == self.chosen_setup() else "others" for one in self._overdue)}
            for name, marks in layers.items():
                whose_marks = self.strata.get(name, _OF_A_RESULT).fades_with
                is_old = whose_marks and (lags or whose_marks in old)
                faded |= {f"opacity of {name}": [Opacity(FADED if is_old else 1)], name: marks}
            layers = faded
        words += {f"A part is not drawn. {one.error}" for one in unexplained if one.error}
        if words and not self.why_not:
            layers = {**layers, "warning": [Opacity(1), Note("\n".join(words), "top", strong=True)]}
        super().draw(layers)

    def is_all_words(self, scene: Scene) -> bool:
        """Then its type grows with its pane."""
        return False

    def draw_with_labels_on_top(self, layers: Layers) -> None:
        """Over everything before the layer "notes", and each where it hides least."""
        labels = [mark for marks in layers.values() for mark in marks if isinstance(mark, Label)]
        avoided = [
            mark
            for name, marks in layers.items()
            if self.strata.get(name, _OF_A_RESULT).avoided
            for mark in marks
        ]
        placed = self._label_places.arrange(labels, avoided, self.type, self.frame)
        ordered: dict[str, Sequence[Mark]] = {}
        for name, marks in layers.items():
            if name == "notes":
                ordered["labels"] = list(placed.values())
            ordered[name] = [
                replace(mark, clear_of=[placed[one] for one in mark.clear_of])
                if isinstance(mark, LineNames)
                else mark
                for mark in marks
                if not isinstance(mark, Label)
            ]
        self.draw(ordered)

    def legend(self, scene: Scene) -> list[Key]:
        """For an exported figure, where the window's buttons and lists cannot serve as one."""
        return []

    def film(self, scene: Scene) -> list[dict[str, Any]]:
        """For each frame of a GIF, what changes in the view. Without any, the GIF is the playback."""
        return []

    def setup_keys(self, scene: Scene, fits: Iterable[Fit]) -> list[Key]:
        steps = {
            fit.setup.id: f", step {fit.recorded_step(scene.step(fit)):,}" if fit.timeline else ""
            for fit in fits
        }
        return [
            Key(scene.titles[setup_id] + step, self.theme.setups[setup_id])
            for setup_id, step in steps.items()
        ]

    def line_names(self, scene: Scene, lines: Mapping[int, Lines], others: Sequence[Mark] = ()) -> list[Mark]:
        """The setups' names on their lines, if there are several. They keep clear of the others' labels."""
        if len(lines) < 2:
            return []
        named = [(scene.short_titles[setup_id], lines[setup_id]) for setup_id in sorted(lines)]
        labels = [mark for mark in others if isinstance(mark, Label)]
        if (subject := (scene.table_number, [name for name, _ in named])) != self._names_subject:
            self._names_subject, self._name_places = subject, Placings()
        held = scene.in_gesture or self.workspace.playback.playing
        return [LineNames(named, labels, held, scene.in_gesture, self._name_places)]

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.setAccepted(event.key() in KEYS)
        if event.isAccepted():
            self._keyboard.press(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._keyboard.show()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._keyboard.hide()

    def focusNextPrevChild(self, forward: bool) -> bool:
        return QWidget.focusNextPrevChild(self, forward)

    def _make_room(self) -> None:
        if self._room.is_short or (self._label_places.is_waiting and not self._after_edit.isActive()):
            self.workspace.changed.emit()

    def _redraw(self) -> None:
        self.show_scene(self.workspace.scene())


class SteadyWindow:
    """Axes that hold still in a gesture, and afterwards move only if the picture no longer suits them."""

    def __init__(self) -> None:
        self._window: Limits | None = None
        self._subject: object = None

    def follow(self, wanted: Limits, subject: object, *, settled: bool, slack: float = 0.05) -> Limits:
        """`slack` is the share of the wanted window that is mere margin, and may be cut off."""
        if self._window is None or subject != self._subject:
            self._window, self._subject = wanted, subject
        elif settled:
            now, new = np.reshape(self._window, (2, 2)), np.reshape(wanted, (2, 2))
            span = new[:, 1] - new[:, 0]
            cut_off = (np.maximum(now[:, 0] - new[:, 0], new[:, 1] - now[:, 1]) > slack * span).any()
            if cut_off or (span < 0.4 * (now[:, 1] - now[:, 0])).any():
                self._window = wanted
        return self._window
