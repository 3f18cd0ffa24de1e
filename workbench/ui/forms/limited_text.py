"""Text fields with a limit. An edit that would pass it is refused whole, and all that was there stays."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QTextCursor, QValidator
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from workbench.core.project.lesson import MAX_TEXT


def _refusal(limit: int) -> str:
    return f"That would pass the limit of {limit:,} characters, so it was not added. Your text is as it was."


class _LengthValidator(QValidator):
    """A limit on a line's length. Qt's own `maxLength` would cut pasted text short, and say nothing."""

    def __init__(self, limit: int, field: QLineEdit) -> None:
        super().__init__(field)
        self._limit = limit

    def validate(self, text: str, position: int) -> QValidator.State:
        return QValidator.State.Acceptable if len(text) <= self._limit else QValidator.State.Invalid


class LimitedLine(QLineEdit):
    refused = Signal(str)

    def __init__(self, limit: int, placeholder: str = "") -> None:
        super().__init__(placeholderText=placeholder)
        self._limit = limit
        self.setValidator(_LengthValidator(limit, self))
        # Qt signals this before it takes the edit back.
        self.inputRejected.connect(self._refuse, Qt.ConnectionType.QueuedConnection)

    def _refuse(self) -> None:
        self.refused.emit(_refusal(self._limit))


class LimitedText(QPlainTextEdit):
    edited = Signal(str)
    refused = Signal(str)

    def __init__(self, placeholder: str = "") -> None:
        super().__init__(tabChangesFocus=True, placeholderText=placeholder)
        self._accepted = ""
        self.textChanged.connect(self._take)

    def show_text(self, text: str, *, afresh: bool = False) -> None:
        """Show a text. With `afresh`, the field's undo history goes even if its text stays the same."""
        if afresh or self.toPlainText() != text:
            with QSignalBlocker(self):
                self.setPlainText(text)
            self._accepted = self.toPlainText()

    def _take(self) -> None:
        if len(text := self.toPlainText()) > MAX_TEXT:
            self._put_back()
            self.refused.emit(_refusal(MAX_TEXT))
        elif text != self._accepted:
            self._accepted = text
            self.edited.emit(text)

    def _put_back(self) -> None:
        """Restore the last text that was within the limit.

        The field's own undo would also take back all that was typed since the last pause.
        """
        cursor = self.textCursor()
        from_end = self.document().characterCount() - cursor.position()
        with QSignalBlocker(self):
            cursor.joinPreviousEditBlock()
            cursor.select(QTextCursor.SelectionType.Document)
            cursor.insertText(self._accepted)
            cursor.endEditBlock()
            cursor.setPosition(max(0, self.document().characterCount() - from_end))
            self.setTextCursor(cursor)
