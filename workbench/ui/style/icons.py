"""Icons in the theme's colours."""

from functools import cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from workbench.files.shipped import resource
from workbench.ui.style.markers import Marker
from workbench.ui.style.theme import Theme, class_shape

_PIXELS = 32  # Twice the size shown, for dense screens.


def _blank() -> QPixmap:
    pixmap = QPixmap(_PIXELS, _PIXELS)
    pixmap.fill(Qt.GlobalColor.transparent)
    return pixmap


@cache
def icon(name: str, theme: Theme) -> QIcon:
    drawing, made = resource(f"icons/{name}.svg").read_text(encoding="utf-8"), QIcon()
    for colour, mode, state in [
        (theme.text, QIcon.Mode.Normal, QIcon.State.Off),
        (theme.accent, QIcon.Mode.Normal, QIcon.State.On),
        (theme.faded(theme.muted, 0.5), QIcon.Mode.Disabled, QIcon.State.Off),
    ]:
        pixmap = _blank()
        with QPainter(pixmap) as painter:
            QSvgRenderer(drawing.replace("currentColor", colour).encode()).render(
                painter, QRectF(pixmap.rect())
            )
        made.addPixmap(pixmap, mode, state)
    return made


@cache
def class_icon(code: int, theme: Theme) -> QIcon:
    pixmap = _blank()
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        marker = Marker(class_shape(code), 20, fill=theme.class_colour(code))
        marker.paint(painter, QPointF(_PIXELS / 2, _PIXELS / 2))
    return QIcon(pixmap)
