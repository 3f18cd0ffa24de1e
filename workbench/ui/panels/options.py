"""The options of a choice, as buttons whose words wrap and may hold formulas."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QSizePolicy, QWidget

from workbench.core.project.question import MAX_OPTIONS
from workbench.core.questions.marking import LETTERS
from workbench.live.workspace import Workspace
from workbench.ui.controls.widgets import column, described, set_shown
from workbench.ui.forms.prose import Prose
from workbench.ui.style.theme import current_theme


def verdict_colour(is_right: bool) -> str:
    return current_theme().setups[1 if is_right else 2]


class Option(QAbstractButton):
    def __init__(self, workspace: Workspace, letter: str) -> None:
        super().__init__(checkable=True)
        described(self, f"Option {letter}", "Choose this answer.")
        self._letter = letter
        self.is_right: bool | None = None  # Once that is told.
        self.words = Prose(workspace)
        self.words.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._column = column(None, self.words, None, on=self, spacing=0)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._make_room()

    def _make_room(self) -> None:
        self._column.setContentsMargins(2 * self.fontMetrics().height(), 3, 6, 3)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._make_room()
        super().changeEvent(event)

    def nextCheckState(self) -> None:
        """The answer decides which is checked."""

    def show_state(self, is_chosen: bool, is_right: bool | None) -> None:
        self.setChecked(is_chosen)
        if is_right != self.is_right:
            self.is_right = is_right
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, unit, is_told = current_theme(), self.fontMetrics().height(), self.is_right is not None
        colour = verdict_colour(bool(self.is_right)) if is_told else theme.accent
        is_lit = is_told or self.isChecked()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(colour if is_lit or self.hasFocus() else theme.border)))
            painter.setBrush(QColor(theme.faded(colour, 0.12 if is_lit else 0)))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colour if is_lit else theme.window))
            painter.drawEllipse(QPointF(unit, self.height() / 2), 0.6 * unit, 0.6 * unit)
            painter.setPen(QColor(theme.card if is_lit else theme.muted))
            sign = {None: self._letter, True: "✓", False: "✗"}[self.is_right]
            painter.drawText(QRectF(0, 0, 2 * unit, self.height()), Qt.AlignmentFlag.AlignCenter, sign)


class Options(QWidget):
    chosen = Signal(int)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.buttons = [Option(workspace, letter) for letter in LETTERS[:MAX_OPTIONS]]
        self._grid, self._texts = QGridLayout(self), list[str]()
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(4)
        self._arranged: object = None
        for place, option in enumerate(self.buttons):
            option.setParent(self)
            option.clicked.connect(partial(self._choose, place))

    def _choose(self, place: int, *_: object) -> None:
        self.chosen.emit(place)

    def show_options(self, texts: Sequence[str], choice: int | None, correct: int | None) -> None:
        """`correct` is None until it may be told."""
        self._texts = list(texts)
        for place, option in enumerate(self.buttons):
            set_shown(option, place < len(texts))
            option.words.show_text(texts[place] if place < len(texts) else "")
            is_told = correct is not None and place in (choice, correct)
            option.show_state(place == choice, place == correct if is_told else None)
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        """In the number of columns that takes the least height, which the plots need."""
        shown = self.buttons[: len(self._texts)]
        state = (self.width() // 40, self.fontMetrics().height(), [own.words.parts for own in shown])
        if state == self._arranged or not shown:
            return
        self._arranged = state

        def height(across: int) -> int:
            heights = [own.heightForWidth(self.width() // across - 12) + 4 for own in shown]
            rows = sum(max(heights[at : at + across]) for at in range(0, len(shown), across))
            # More than two lines are hard to read, and must save more.
            return rows + max(0, max(heights) - 7 * self.fontMetrics().height() // 2)

        # In a column that is too narrow a formula would be set smaller, and a word broken.
        metrics = self.fontMetrics()
        widths = [box.width() for own in shown for _, box in own.words.page(9_999).formulas]
        texts = (part for own in shown for part in own.words.parts if isinstance(part, str))
        widths += [metrics.horizontalAdvance(word) for text in texts for word in text.split()]
        most = int(self.width() // (max([60, *widths]) + 3.5 * metrics.height()))
        across = min(range(1, max(1, min(len(shown), most)) + 1), key=height)
        for place, option in enumerate(self.buttons):
            self._grid.removeWidget(option)
            self._grid.setColumnStretch(place, int(place < across))
        for place, option in enumerate(shown):
            self._grid.addWidget(option, *divmod(place, across))
