"""A presented step's text and its few controls. They take the room that they need, and no more."""

from dataclasses import dataclass

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QWidget

from workbench.core.project.view import PANES
from workbench.live.state.document import Document
from workbench.live.state.scene import Scene
from workbench.ui.controls.widgets import column
from workbench.ui.panels.lesson_card import LessonCard
from workbench.ui.panels.side import SidePanel

_GAP = 6
_NARROW_TABS = ("", "loss", "scores")
_TALL_PANEL = 4  # Lines of models, settings and held-out scores.
_ANY_WIDTH = 16_777_215  # Qt's "no limit".
_WIDTHS = (21, 24, 27, 30, 33, 36)  # Of a column of text, in units of the type's size.
_MOST_NARROWINGS = 4  # What a column holds wraps anew at each width, so two widths could take turns for ever.


@dataclass(frozen=True)
class PresentedParts:
    """Which parts of the window are presented beside the plots."""

    text: bool
    all_settings: bool
    toolbar: bool
    panes: tuple[str, ...]  # A step of text alone has none.
    planned_panes: tuple[str, ...]  # They place the text, so that an answer does not move it.
    controls: tuple[str, ...]  # The paths of the step's few settings, even while they are locked.


def suits_a_column(scene: Scene, panes: tuple[str, ...]) -> bool:
    """True if the step's text should stand beside the plots rather than over them.

    One plot needs height, and several need width, unless they are so many that they make two rows.
    The usual three stand as they do on the desk, where the data plot has the whole height.
    """
    is_row = scene.view.side_by_side and "data" in panes and len(scene.project.setups) < _TALL_PANEL
    is_as_on_the_desk = len(panes) == len(PANES) and scene.view.tab in _NARROW_TABS
    return (len(panes) == 1 and not is_row) or (is_as_on_the_desk and not scene.view.side_by_side)


def would_flatten(scene: Scene, controls: int) -> bool:
    """True if the panel is too tall to stand over plots with all its numbers, and no question needs them."""
    lines = len(scene.project.setups) + controls + 2 * bool(scene.resting.held_out.any())
    return lines >= _TALL_PANEL and not scene.asking


class StepPanel(QWidget):
    is_column = False

    def __init__(self, document: Document, card: LessonCard, side: SidePanel) -> None:
        super().__init__()
        self._document, self._card, self._side = document, card, side
        self.box = column(on=self, spacing=_GAP)
        self._fitted: object = None
        self._narrowings, self._fitted_to = 0, document.project
        self.stand(as_column=False)
        # Formulas are set late, and the text then grows with no request for a new layout.
        card.body.verticalScrollBar().rangeChanged.connect(self.fit, Qt.ConnectionType.QueuedConnection)

    def stand(self, *, as_column: bool) -> None:
        """Lays the text and controls out as a column beside the plots, or as a row over them."""
        self.is_column, self._fitted = as_column, None
        way, policy = QBoxLayout.Direction, QSizePolicy.Policy
        self.box.setDirection(way.TopToBottom if as_column else way.LeftToRight)
        self.setSizePolicy(policy.Preferred, policy.Preferred if as_column else policy.Maximum)
        self.setMinimumWidth(0)
        self.setMaximumWidth(_ANY_WIDTH)

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self.fit()
        return handled

    def fit(self) -> None:
        """Makes a column the narrowest that shows all of the text, up to half of the window.

        It has room from the start for what an answer reveals, so the prediction stays where it was drawn.
        Formulas and results arrive late, so it may narrow again, but only until the step is worked on.
        """
        if not self.is_column:
            return
        size, most = self._card.fontInfo().pixelSize(), self.window().width() // 2
        room = self.height() - self._side.sizeHint().height() - _GAP - size // 2  # Some to spare.
        room -= self._side.height_to_come()
        widths = [min(size * ems, most) for ems in _WIDTHS]
        state = (widths, self.window().height(), self._card.title.text(), self._card.text.parts)
        is_new, self._fitted = state != self._fitted, state
        if is_new:
            self._narrowings, self._fitted_to = 0, self._document.project
        is_untouched = self._document.project is self._fitted_to and not self._document.in_gesture
        may_narrow = is_new or (is_untouched and self._narrowings < _MOST_NARROWINGS)
        allowed = [width for width in widths if may_narrow or width >= self.width()]
        width = next((one for one in allowed if self._card.height_needed(one) <= room), widths[-1])
        self._narrowings += width < self.width()
        self.setFixedWidth(width)
