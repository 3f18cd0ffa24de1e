"""The keys of the system in use. Commands, lessons and the manual all write them as on a PC."""

import re
import sys

from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

Standard = QKeySequence.StandardKey
Keys = str | Standard

IS_MAC = sys.platform == "darwin"

# What takes a key's place on a Mac, where Qt reads Ctrl as ⌘ and Alt as ⌥. The first is the one shown.
# A laptop reaches these only with Fn, but they stay for clickers and full keyboards.
ON_A_MAC: dict[Keys, tuple[str, ...]] = {
    "F1": ("Ctrl+/", "F1"),
    "F2": ("Shift+N", "F2"),
    "F5": ("Ctrl+Return", "F5"),
    "F6": ("Ctrl+J", "F6"),
    "Shift+F6": ("Ctrl+Shift+J", "Shift+F6"),
    "PgDown": ("Alt+Down", "PgDown"),
    "PgUp": ("Alt+Up", "PgUp"),
    "Home": ("Ctrl+Left", "Home"),
    "End": ("Ctrl+Right", "End"),
    "Del": ("Backspace", "Del"),
    "Ctrl+Y": ("Ctrl+Shift+Z",),
    "Ctrl+Shift+L": ("Ctrl+Alt+L",),  # ⇧⌘L searches the web.
    Standard.Redo: ("Ctrl+Shift+Z",),
    Standard.HelpContents: (),  # ⌘? searches the menus.
    Standard.Quit: (),  # The application's menu has ⌘Q, which closes every window.
}

_MODIFIERS = {"Meta+": "⌃", "Alt+": "⌥", "Shift+": "⇧", "Ctrl+": "⌘"}  # In Apple's order.
_SIGNS = {"Left": "←", "Right": "→", "Up": "↑", "Down": "↓", "Return": "↩", "Backspace": "⌫"}
_SPELLINGS = {"Page Down": "PgDown", "Page Up": "PgUp"}
_IN_TEXT = re.compile(
    r"\b(?:(?:Ctrl|Alt|Shift)\+)+(?:\w+|[^\w\s`])|\bPage (?:Down|Up)\b"
    # These are also words and names, such as the F1 score.
    r"|(?:(?<=[Pp]ress )|(?<=`))(?:F[1256]|Home|End)\b|(?<=with )Ctrl\b(?=[ ,.]|$)"
)


def bindings(keys: Keys) -> list[QKeySequence]:
    if IS_MAC and keys in ON_A_MAC:
        return [QKeySequence(one) for one in ON_A_MAC[keys]]
    return [QKeySequence(keys)] if isinstance(keys, str) else QKeySequence.keyBindings(keys)


def key_name(key: QKeySequence) -> str:
    if not IS_MAC:
        return key.toString(QKeySequence.SequenceFormat.NativeText)
    text = key.toString()
    bare = re.sub(r"\w+\+", "", text)
    return "".join(sign for word, sign in _MODIFIERS.items() if word in text) + _SIGNS.get(bare, bare)


def with_local_keys(text: str) -> str:
    def local(found: re.Match[str]) -> str:
        if found[0] == "Ctrl":
            return "⌘"
        return key_name(bindings(_SPELLINGS.get(found[0], found[0]))[0]) or found[0]

    return _IN_TEXT.sub(local, text) if IS_MAC else text


def is_past_its_history(field: QLineEdit | QPlainTextEdit, event: QKeyEvent) -> bool:
    """Return whether this is the key of Undo or Redo, and the field has no typing for it to act on."""
    history = field if isinstance(field, QLineEdit) else field.document()
    if event.matches(QKeySequence.StandardKey.Undo):
        return not history.isUndoAvailable()
    return event.matches(QKeySequence.StandardKey.Redo) and not history.isRedoAvailable()
