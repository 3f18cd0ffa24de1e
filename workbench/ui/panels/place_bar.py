"""The bar under a plot that takes typed coordinates."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from workbench.core.errors import WorkbenchError
from workbench.core.project.project import Project
from workbench.core.questions.typed_places import read_value, spelled_value
from workbench.core.wording import listing
from workbench.ui.controls.announcing import announce
from workbench.ui.controls.drop_downs import Choice
from workbench.ui.controls.keys import is_past_its_history
from workbench.ui.controls.widgets import button, column, described, label, row, set_shown
from workbench.ui.panels.pane import Pane
from workbench.ui.style.shortening import shortened
from workbench.ui.views.base.placing import Placing
from workbench.ui.views.base.plot import Plot
from workbench.ui.views.data.editor import Editor

_MOST_FIELDS = 4
_LONGEST_NAME = 130  # Pixels.
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class PlaceBar(QWidget):
    def __init__(
        self, pane: Pane, plot: Plot, offer: Callable[[], Sequence[Placing]], editor: Editor
    ) -> None:
        super().__init__(pane)
        self.plot, self._offer, self._editor = plot, offer, editor
        self._document = plot.workspace.document
        self._title = ""  # Of the chosen placing.
        self._listed: object = None
        self._filled: object = None
        self._told_of: Project | None = None  # The project that the message is about.
        self.setAccessibleName("Typed coordinates")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)  # It widens no pane.
        self.what = Choice("What to place", "What the coordinates are for.")
        self.what.setMinimumContentsLength(15)
        self.label_class = Choice("Class of the new point", "The class that an added point gets.")
        self.label_class.setMinimumContentsLength(8)
        self._names, self.fields = [label() for _ in range(_MOST_FIELDS)], list[QLineEdit]()
        for _ in range(_MOST_FIELDS):
            self.fields.append(field := QLineEdit(maxLength=200))
            field.setMinimumWidth(44)
            field.setMaximumWidth(130)
            field.installEventFilter(self)
        self.apply = button("Apply", "Place it at these coordinates (Enter).", "remedy")
        self.dismiss = button("Close", "Fold this bar away (Esc).", "link")
        self.message = label(wrap=True)
        self.message.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.message.setWordWrap(True)  # This also restores the policy's height for width.
        pairs = [
            part for name, field in zip(self._names, self.fields, strict=True) for part in (name, (field, 9))
        ]
        column(
            row(self.what, self.label_class, None, spacing=6),
            row(*pairs[:4], None, spacing=6),
            row(*pairs[4:], None, spacing=6),
            row((self.message, 1), self.apply, self.dismiss, spacing=6),
            on=self,
            margins=(8, 4, 6, 3),
        )
        self.what.picked.connect(self._choose)
        self.label_class.picked.connect(self._choose_class)
        self.apply.clicked.connect(self._place)
        self.dismiss.clicked.connect(self._close)
        plot.workspace.drawn.connect(self._follow)
        self.hide()
        if layout := pane.layout():
            layout.addWidget(self)

    def ask(self) -> None:
        """Open on the likeliest thing to place, with the keyboard in the first field."""
        if not (placings := self._offer()):
            raise WorkbenchError(self.plot.why_not or "This plot has nothing to place.")
        self.show()
        self._filled = None
        self._choose(placings[0].title)
        first = self.fields[0] if placings[0].axes else self.what
        first.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def _choose(self, title: str) -> None:
        self._title = title
        if placing := self._show_placing():
            announce(self, f"{placing.title}. {placing.objection}".strip())

    def _choose_class(self, code: int) -> None:
        """Choose the class to place. Unlike a class's key, this leaves the selected point as it is."""
        self._editor.options.chosen_class = code
        self._editor.changed.emit()

    def _follow(self) -> None:
        if not (self.isHidden() or self._document.in_gesture):
            self._show_placing()

    def _show_placing(self) -> Placing | None:
        placings = {one.title: one for one in self._offer()} if self.plot.isVisible() else {}
        if not placings:
            if not (self.plot.isVisible() and self.plot.workspace.fitter.busy):
                self._close()
            return None
        placing = placings.get(self._title) or next(iter(placings.values()))
        self._title, classes, code = placing.title, self._document.dataset.classes, self._editor.active_class
        if (listed := (sorted(placings), placing.title, classes, code)) != self._listed:
            self._listed = listed
            self.what.offer({title: title for title in sorted(placings)}, placing.title)
            self.label_class.offer(dict(enumerate(classes)), code)
        set_shown(self.label_class, placing.takes_class and not placing.objection)
        self.apply.setEnabled(not placing.objection)
        if (filled := (placing.title, placing.axes, _texts(placing), placing.objection)) != self._filled:
            is_other = not isinstance(self._filled, tuple) or filled[:2] != self._filled[:2]
            self._filled = filled
            self._fill(placing)
            if is_other or placing.objection or self._told_of is None:
                self._tell(placing.objection, about_now=False)
        if self._told_of and self._told_of is not self._document.project:  # Such as after an undo.
            self._tell(placing.objection, about_now=False)
        return placing

    def _fill(self, placing: Placing) -> None:
        texts = _texts(placing)
        for place, (name, field) in enumerate(zip(self._names, self.fields, strict=True)):
            for part in (name, field):
                set_shown(part, place < len(texts))
            if place < len(texts):
                title, levels = (own := placing.axes[place].column).name, own.levels
                name.setText(shortened(name.fontMetrics(), title, _LONGEST_NAME))
                described(field, title, f"One of {listing(levels)}." if levels else f"A number for {title}.")
                field.setText(texts[place])
                field.setCursorPosition(0)
                if field.hasFocus():
                    field.selectAll()

    def _tell(self, text: str, *, about_now: bool) -> None:
        self._told_of = self._document.project if about_now else None
        self.message.setText(text)
        if about_now:
            announce(self, text)

    def _place(self) -> None:
        if (placing := self._show_placing()) is None:
            return
        values, focus = list[float](), self.fields[0]
        try:
            if placing.objection:
                raise WorkbenchError(placing.objection)
            for place, (axis, shown) in enumerate(zip(placing.axes, _texts(placing), strict=True)):
                focus = self.fields[place]
                # A value that was not retyped keeps the digits that its field leaves out.
                is_kept = shown and focus.text() == shown
                values.append(placing.values[place] if is_kept else read_value(axis, focus.text()))
            focus = self.fields[0]
            self._document.end()
            text = placing.place(np.array(values))
            for field in self.fields:
                field.setText(field.text())  # This forgets the typing, so that Undo takes back the placing.
        except WorkbenchError as error:
            text = str(error)
        if placing.axes:
            focus.setFocus()
            focus.selectAll()
        self._tell(text, about_now=True)

    def _close(self) -> None:
        if self.isAncestorOf(self.window().focusWidget() or self.plot) and self.plot.isVisible():
            self.plot.setFocus()
        self.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Leave Undo and Redo to the window, once a field has no typing of its own to take back."""
        if event.type() != QEvent.Type.ShortcutOverride:
            return False
        assert isinstance(watched, QLineEdit) and isinstance(event, QKeyEvent)
        return is_past_its_history(watched, event)

    def event(self, event: QEvent) -> bool:
        is_asked = event.type() == QEvent.Type.ShortcutOverride
        if is_asked and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            event.accept()  # Else it would drop the selection, or end a presentation.
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape or (event.key() in _ENTER and self.dismiss.hasFocus()):
            self._close()
        elif event.key() in _ENTER:
            self._place()
        else:
            event.ignore()


def _texts(placing: Placing) -> list[str]:
    values = placing.values or [np.nan] * len(placing.axes)
    pairs = zip(placing.axes, values, strict=True)
    return ["" if np.isnan(value) else spelled_value(axis, value, 6) for axis, value in pairs]
