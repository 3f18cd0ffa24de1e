"""Sets the font and the light or dark theme, which follows the system unless the user chooses."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QFont, QFontInfo
from PySide6.QtWidgets import QApplication

from workbench.live.keeping.storage import preferences
from workbench.ui.controls.actions import Actions
from workbench.ui.style.font import FAMILY, load_font
from workbench.ui.style.theme import DARK, LIGHT, use_theme

CHOICES = {"system": "As the system", "light": "Light", "dark": "Dark"}
_SMALLEST_TYPE = 13  # Pixels.


def application() -> QApplication:
    running = QApplication.instance()
    assert isinstance(running, QApplication)
    return running


def _usual_font() -> QFont:
    """The shipped font, at the system's size unless that is too small."""
    font = application().font()
    if load_font():
        font.setFamilies([FAMILY])
    if (pixels := QFontInfo(font).pixelSize()) < _SMALLEST_TYPE:
        font.setPointSizeF(font.pointSizeF() * _SMALLEST_TYPE / pixels)
    return font


class Appearance(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__(app := application())
        app.setStyle("Fusion")
        self._font = _usual_font()
        app.styleHints().colorSchemeChanged.connect(lambda: self.choose(self.choice))
        self.choose(str(preferences().value("colours", "system")))

    def remember(self, choice: str) -> None:
        preferences().setValue("colours", choice)
        self.choose(choice)

    @contextmanager
    def unstyled(self) -> Iterator[None]:
        """Removes the style sheet while a window is built, to save time.

        Under a style sheet, Qt styles a widget and all its children each time it gets a parent.
        """
        application().setStyleSheet("")
        try:
            yield
        finally:
            self.choose(self.choice)

    def choose(self, choice: str) -> None:
        app, self.choice = application(), choice
        dark = (
            app.styleHints().colorScheme() == Qt.ColorScheme.Dark if choice == "system" else choice == "dark"
        )
        use_theme(theme := DARK if dark else LIGHT)
        if (sheet := theme.style_sheet()) != app.styleSheet():
            app.setPalette(theme.palette())
            app.setStyleSheet(sheet)
        # Last, since a new style sheet or system theme gives menus, tips and lists the system's fonts again.
        if app.font() != self._font or app.font("QMenu") != self._font:  # type: ignore[call-overload]
            app.setFont(self._font)
        self.changed.emit()


@cache
def appearance() -> Appearance:
    return Appearance()


def add_theme_actions(actions: Actions) -> None:
    for name, title in CHOICES.items():
        is_chosen = partial(lambda choice: appearance().choice == choice, name)
        actions.add(
            f"theme:{name}",
            title,
            "The window's colours",
            partial(appearance().remember, name),
            checked=is_chosen,
        )
