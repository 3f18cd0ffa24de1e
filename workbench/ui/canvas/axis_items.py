"""The two axes of a canvas, with their ticks and titles."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFont, QFontMetricsF
from PySide6.QtWidgets import QGraphicsItem, QGraphicsSimpleTextItem

from workbench.ui.canvas.frame import Frame
from workbench.ui.canvas.ticks import Scale, Tick
from workbench.ui.style.shortening import shortened, whole_of


class AxisItems:
    def __init__(self) -> None:
        self._axes = (pg.AxisItem("bottom", maxTickLength=3), pg.AxisItem("left", maxTickLength=3))
        self._titles = (QGraphicsSimpleTextItem(), QGraphicsSimpleTextItem())
        self._titles[1].setRotation(-90)
        self._names: list[tuple[QRectF, str]] = []  # Where one is shortened, and its whole.
        self.tick_positions: list[list[float]] = [[], []]
        self.items = (*self._axes, *self._titles)
        for item in self.items:
            item.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)

    def whole_name_at(self, place: QPointF) -> str:
        return next((name for room, name in self._names if room.contains(place)), "")

    def place(
        self,
        frame: Frame,
        corner: QPointF,
        scales: Sequence[Scale | None],
        ticks: Sequence[Sequence[Tick]],
        font: QFont,
        foot: int,
    ) -> None:
        """Put them round a frame whose top left is at `corner`, on a canvas that is `foot` pixels high."""
        metrics, theme = QFontMetricsF(font), frame.theme
        line = round(metrics.height())
        left, top, width, height = corner.x(), corner.y(), frame.width, frame.height
        self.tick_positions = [[at for at, _ in labelled] for labelled in ticks]
        places = (QRectF(left, top + height, width, line + 7), QRectF(0, top, left, height))
        headings = [
            shortened(metrics, scale.title if scale else "", room, "start")
            for scale, room in zip(scales, (width, height), strict=True)
        ]
        for index, (axis, title, scale) in enumerate(zip(self._axes, self._titles, scales, strict=True)):
            axis.setVisible(scale is not None)
            low, high = frame.window[2 * index : 2 * index + 2]
            axis.setRange(0, 1)  # Ticks go as shares of the axis, which any range survives.
            axis.setTicks([[((at - low) / (high - low), text) for at, text in ticks[index]]])
            axis.setStyle(
                tickFont=font, tickTextOffset=3, hideOverlappingLabels=False, autoExpandTextSpace=False
            )
            if axis.textPen().color().name() != theme.muted:
                axis.setPen(None)
                axis.setTickPen(theme.muted)
                axis.setTextPen(theme.muted)
            axis.setMinimumSize(0, 0)
            axis.setMaximumSize(1e5, 1e5)
            axis.setGeometry(places[index])
            axis.setMinimumSize(places[index].size())
            title.setFont(font)
            title.setBrush(QColor(theme.muted))
            title.setText(headings[index])
        across, up = self._titles
        across.setPos(round(left + (width - across.boundingRect().width()) / 2), foot - line - 1)
        up.setPos(1, round(top + (height + up.boundingRect().width()) / 2))
        names = [(one.sceneBoundingRect(), text) for one, text in zip(self._titles, headings, strict=True)]
        for index, (at, text) in ((i, tick) for i in (0, 1) for tick in ticks[i] if whole_of(tick[1])):
            spot = corner + QPointF(*frame.pixels(np.array([at, at])))
            length = metrics.horizontalAdvance(text)
            below_axis = QRectF(spot.x() - length / 2, top + height, length, line + 7)
            beside_axis = QRectF(left - length - 6, spot.y() - line / 2, length + 6, line)
            names.append(((below_axis, beside_axis)[index], text))
        self._names = [(room, whole_of(text)) for room, text in names if whole_of(text)]
