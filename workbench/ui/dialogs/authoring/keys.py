"""Which keys the editor keeps, and which it leaves to the window."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDockWidget, QLineEdit, QPlainTextEdit

from workbench.ui.controls.keys import is_past_its_history

_COMMAND = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier


def _is_the_editors(event: QKeyEvent) -> bool:
    is_command = event.modifiers() & _COMMAND or Qt.Key.Key_F1 <= event.key() <= Qt.Key.Key_F35
    return not is_command or Qt.Key.Key_Left <= event.key() <= Qt.Key.Key_Down


class EditorKeys(QObject):
    """No plain key reaches a shortcut. Undo does, once the field has no typing of its own to take back."""

    def __init__(self, dock: QDockWidget) -> None:
        super().__init__(dock)
        for watched in (dock, *dock.findChildren(QLineEdit), *dock.findChildren(QPlainTextEdit)):
            watched.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        if isinstance(watched, QLineEdit | QPlainTextEdit):
            return is_past_its_history(watched, event)
        event.setAccepted(_is_the_editors(event))
        return event.isAccepted()
