"""Colours for light and dark, and the style sheet made from them."""

from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtGui import QColor, QPalette

from workbench.files.shipped import resource

SHAPES = (
    "circle", "triangle", "square", "diamond", "plus", "down",
    "star", "cross", "pentagon", "left", "hourglass", "right",
)  # fmt: skip

FADED = 0.35  # The opacity of what is out of date.
CAPTION_WIDTH = 6.8  # Of a setting's name, in units of the type's size.


@dataclass(frozen=True, eq=False)
class Theme:
    name: str
    window: str
    card: str
    border: str
    grid: str
    text: str
    muted: str
    accent: str
    tint: str  # Behind what is selected.
    warning: str
    warning_border: str
    high_ground: str  # Where a loss surface is highest.
    ahead: float  # The strength of a path that is still to be played. A projector loses dark lines first.
    classes: tuple[str, ...]  # Okabe and Ito's colours, then some of Paul Tol's: safe for colour-blind eyes.
    setups: tuple[str, ...]  # They differ in lightness too, which every eye sees.
    numbers: tuple[str, ...]  # From a low target to a high one, ever lighter.
    # Grey for negative and purple for positive. They leave the bright hues to classes.
    signs: tuple[str, str]

    def class_colour(self, code: int) -> str:
        return self.classes[code % len(self.classes)]

    def faded(self, colour: str, strength: float) -> str:
        """The colour, blended with the plots' background into an opaque one."""
        return _blend(colour, self.card, strength)

    def palette(self) -> QPalette:
        palette, role = QPalette(QColor(self.card), QColor(self.window)), QPalette.ColorRole
        for roles, colour in [
            (
                (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText),
                self.text,
            ),
            ((role.Base, role.Button, role.ToolTipBase), self.card),
            ((role.AlternateBase,), self.window),
            ((role.Highlight,), self.tint),
            ((role.Link, role.Accent), self.accent),
            ((role.PlaceholderText,), self.muted),
        ]:
            for one in roles:
                palette.setColor(one, QColor(colour))
        for one in (role.WindowText, role.Text, role.ButtonText):
            palette.setColor(QPalette.ColorGroup.Disabled, one, QColor(self.faded(self.muted, 0.7)))
        return palette

    def style_sheet(self) -> str:
        sheet = resource("style.qss").read_text(encoding="utf-8")
        words = {**vars(self), "disabled": self.faded(self.muted, 0.6), "icons": resource("icons").as_posix()}
        for word in sorted(words, key=len, reverse=True):
            sheet = sheet.replace(f"${word}", str(words[word]))
        return sheet


@lru_cache(maxsize=1024)
def _blend(colour: str, ground: str, strength: float) -> str:
    pairs = zip(rgb(colour), rgb(ground), strict=True)
    return "#" + "".join(f"{round(strength * over + (1 - strength) * under):02x}" for over, under in pairs)


def rgb(colour: str) -> tuple[int, int, int]:
    return int(colour[1:3], 16), int(colour[3:5], 16), int(colour[5:7], 16)


def class_shape(code: int) -> str:
    """The name of a class's marker. Past twelve classes the colours repeat, each time with another shape."""
    return SHAPES[(code + code // len(SHAPES)) % len(SHAPES)]


LIGHT = Theme(
    name="light",
    window="#f3f4f7",
    card="#ffffff",
    border="#d5d9e2",
    grid="#eceef3",
    text="#1c2330",
    muted="#4a5466",
    accent="#2a56c9",
    tint="#e3eafc",
    warning="#fff7e3",
    warning_border="#ecd28f",
    high_ground="#b4bdcb",
    ahead=0.62,
    classes=(
        "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9",
        "#332288", "#999933", "#882255", "#44aa99", "#8c510a", "#666666",
    ),
    setups=("#8429d9", "#246854", "#d43b0a", "#131726", "#a70291", "#5c0d00"),
    numbers=("#5560b5", "#4b97c6", "#63c3b6", "#b4e19b", "#fdf4a6"),
    signs=("#75706a", "#7b45c4"),
)  # fmt: skip

DARK = Theme(
    name="dark",
    window="#14171d",
    card="#1e222b",
    border="#383f4d",
    grid="#2a2f3a",
    text="#e7eaf0",
    muted="#b4bccb",
    accent="#8cb0ff",
    tint="#2b3a5e",
    warning="#3a3118",
    warning_border="#7a6526",
    high_ground="#566074",
    ahead=0.78,
    classes=(
        "#3d9fe0", "#f0ad1f", "#1fbf92", "#e08fbd", "#f2762b", "#a5dcfb",
        "#9688f0", "#c4c452", "#e0557f", "#6fd6c5", "#c9925a", "#b5b5b5",
    ),
    setups=("#a67eff", "#66f584", "#ea5f62", "#ffffff", "#a4c8f2", "#b28d04"),
    numbers=("#2b2660", "#27548a", "#1f837f", "#5ea653", "#cdbd3c"),
    signs=("#a6a198", "#b08cf7"),
)  # fmt: skip


_current = LIGHT


def current_theme() -> Theme:
    """The theme in use, which is one for the whole application, as its style sheet is."""
    return _current


def use_theme(theme: Theme) -> None:
    global _current
    _current = theme


def sizes_sheet(pixels: int) -> str:
    """A style sheet for type of this size, and for the measures that must grow with it."""
    caption, field, handle = round(CAPTION_WIDTH * pixels), round(4.4 * pixels), round(0.8 * pixels)
    return f"""
        QWidget {{ font-size: {pixels}px; }}
        QMenu, QMenu QLabel, QToolTip {{ font-size: {max(13, round(0.8 * pixels))}px; }}
        QLabel[role="caption"] {{ min-width: {caption}px; max-width: {caption}px; }}
        QLineEdit[role="number"] {{ min-width: {field}px; max-width: {field}px; }}
        QSlider {{ min-height: {pixels + 8}px; }}
        QSlider::groove:horizontal {{ height: 8px; border-radius: 4px; }}
        QSlider::handle:horizontal {{ margin: -8px 0; }}
        QCheckBox::indicator {{ width: {handle}px; height: {handle}px; }}
    """
