"""The shipped font, which has every symbol that the window uses. The system's fonts supply other scripts."""

from functools import cache

from PySide6.QtGui import QFont, QFontDatabase, QRawFont

from workbench.files.shipped import resource

FAMILY = "DejaVu Sans"
# For an SVG's reader who lacks it. Verdana has nearly the same widths, and comes with Windows and macOS.
CSS_FAMILIES = f"'{FAMILY}', Verdana, sans-serif"
_FILES = ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf")


@cache
def load_font() -> bool:
    """Loads the shipped font, and returns True if all its files are there. Else a system font is used."""
    return min(QFontDatabase.addApplicationFont(str(resource(f"fonts/{name}"))) for name in _FILES) >= 0


def missing_glyphs(font: QFont, text: str) -> str:
    """The characters that this font would leave to another, or draw as empty boxes."""
    face = QRawFont.fromFont(font)
    return "".join(
        sorted(letter for letter in set(text) if letter > " " and not face.supportsCharacter(ord(letter)))
    )
