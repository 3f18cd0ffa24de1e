"""Labels, and the cells and headings of a table, which leave out whole words where a text does not fit."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QLabel,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionHeader,
    QStyleOptionViewItem,
    QToolTip,
    QWidget,
)

from workbench.ui.controls.widgets import tip
from workbench.ui.style.shortening import shortened

Index = QModelIndex | QPersistentModelIndex

_HEADING_PADDING = 12  # As in the style sheet, on both sides together.


class WholeWordLabel(QLabel):
    """A label that gives way to its neighbours, a word at a time."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setText(text)
        self.setProperty("role", role)
        self.setMinimumWidth(1)

    def shown_text(self) -> str:
        return shortened(self.fontMetrics(), self.text(), self.contentsRect().width(), "start")

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawText(self.contentsRect(), self.alignment(), self.shown_text())


class ControlHint(WholeWordLabel):
    """Advice beside a view's controls. It is left out where it would crowd them."""

    def __init__(self, text: str = "") -> None:
        super().__init__(text, "muted")

    def shown_text(self) -> str:
        return self.text() if super().shown_text() == self.text() else ""


class WholeWordHeader(QHeaderView):
    """Shortens the columns' headings by words, and keeps the arrow of a sort."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(Qt.Orientation.Horizontal, parent)
        self.setSectionsClickable(True)

    def initStyleOptionForIndex(self, option: QStyleOptionHeader, section: int) -> None:
        super().initStyleOptionForIndex(option, section)
        metrics, room = option.fontMetrics, self.sectionSize(section) - _HEADING_PADDING
        if metrics.horizontalAdvance(option.text) > room:
            headings = (str(self.model().headerData(one, self.orientation())) for one in range(self.count()))
            names = [heading.rstrip(" ↑↓") for heading in headings]
            arrow = option.text.removeprefix(name := names[section])
            room -= metrics.horizontalAdvance(arrow)
            option.text = shortened(metrics, name, room, among=names) + arrow


class WholeWordCells(QStyledItemDelegate):
    """Shortens a cell's text by words, and gives the whole of it in a tooltip."""

    _is_measuring = False

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        self._is_measuring = True
        size = super().sizeHint(option, index)
        self._is_measuring = False
        return size

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if not self._is_measuring and option.widget and "\u2028" not in option.text:  # Qt's line break.
            style = option.widget.style()
            margin = style.pixelMetric(QStyle.PixelMetric.PM_FocusFrameHMargin) + 1
            room = style.subElementRect(QStyle.SubElement.SE_ItemViewItemText, option, option.widget).width()
            if option.fontMetrics.horizontalAdvance(option.text) > room - 2 * margin:
                option.text = shortened(option.fontMetrics, option.text, room - 2 * margin, "start")

    def helpEvent(
        self, event: QHelpEvent, view: QAbstractItemView, option: QStyleOptionViewItem, index: Index
    ) -> bool:
        self.initStyleOption(shown := QStyleOptionViewItem(option), index)
        whole = str(index.data() or "")
        if index.data(Qt.ItemDataRole.ToolTipRole) or "…" not in shown.text or shown.text == whole:
            return super().helpEvent(event, view, option, index)
        QToolTip.showText(event.globalPos(), tip(whole), view)
        return True
