"""A field for a formula, which completes the names of columns, functions and levels."""

import re

from PySide6.QtCore import QEvent, QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCompleter, QLineEdit

from workbench.core.formulas.binding import Levels, matching
from workbench.core.formulas.reading import MAX_LENGTH, spelled_name, spelled_word
from workbench.core.formulas.terms import FUNCTIONS, STATISTICS

_LEVEL_BEGUN = re.compile(r"(?:`([^`]+)`|([\w.]+))\s*[=!]=\s*('[^']*|)$")
_NAME_BEGUN = re.compile(r"(`[^`]*|(?<![\w.])[^\W\d][\w.]*)$")
_CLOSED = re.compile(r"'[^']*'|`[^`]*`")


def completions(typed: str, columns: Levels) -> tuple[int, list[str]]:
    """Return where the last word of the text begins, and what it could become."""
    if (level := _LEVEL_BEGUN.search(typed)) and (name := matching(level[1] or level[2], columns)):
        words = (spelled_word(word) for word in columns[name] or ())
        if found := [word for word in words if word.casefold().startswith(level[3].casefold())]:
            return level.start(3), found
    outside_quotes = _CLOSED.sub(lambda closed: " " * len(closed[0]), typed)
    if "'" in outside_quotes or not (word := _NAME_BEGUN.search(outside_quotes)):
        return len(typed), []
    start = word[1].removeprefix("`").casefold()
    names = [spelled_name(name) for name in columns if name.casefold().startswith(start)]
    functions = [f"{name}(" for name in (*FUNCTIONS, *STATISTICS) if name.startswith(word[1].casefold())]
    is_whole = (word[1] in names and len(names) == 1) or start in ("and", "or", "not")
    return word.start(), [] if is_whole else names + functions


class FormulaField(QLineEdit):
    entered = Signal()  # By Enter, or by leaving the field after a change.

    def __init__(self, *, defines: bool = False) -> None:
        super().__init__(maxLength=2 * MAX_LENGTH)
        self.columns: Levels = {}
        self._defines, self._start, self._offered = defines, 0, QStringListModel(self)
        self.choices = QCompleter(self._offered, self)
        self.choices.setWidget(self)
        self.choices.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        if popup := self.choices.popup():
            popup.setProperty("role", "popup")
        self.choices.activated.connect(self._complete)
        self.textEdited.connect(self._offer)
        self.editingFinished.connect(self.entered)

    def event(self, event: QEvent) -> bool:
        """Take Tab and Enter for the list of completions while it is open."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            popup, is_tab = self.choices.popup(), event.key() == Qt.Key.Key_Tab
            is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
            if popup and popup.isVisible() and (is_enter or is_tab):
                chosen = popup.currentIndex().data() if popup.selectionModel().hasSelection() else None
                popup.hide()
                if chosen or is_tab:
                    self._complete(chosen or self._offered.stringList()[0])
                    return True
            if is_enter:
                self.entered.emit()
                return True
        return super().event(event)

    def _offer(self) -> None:
        typed = self.text()[: self.cursorPosition()]
        is_naming = self._defines and "=" not in typed
        self._start, words = completions(typed, {} if is_naming else self.columns)
        self._offered.setStringList([] if is_naming else words)
        if (popup := self.choices.popup()) and words and not is_naming:
            below = self.cursorRect()
            below.setWidth(popup.sizeHintForColumn(0) + 30)
            self.choices.complete(below)
            popup.clearSelection()
        elif popup:
            popup.hide()

    def _complete(self, word: str) -> None:
        self.setSelection(self._start, self.cursorPosition() - self._start)
        self.insert(word)
        if popup := self.choices.popup():
            popup.hide()
