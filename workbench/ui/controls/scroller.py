"""A column that is as tall as its parts, up to a share of the window, and then scrolls."""

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QWidget

from workbench.ui.controls.widgets import column, described

USUAL_SHARE = 0.3  # Of the window's height.


class Scroller(QScrollArea):
    def __init__(self, name: str, *parts: QWidget) -> None:
        super().__init__(widgetResizable=True)
        self.share = USUAL_SHARE
        self.setAccessibleName(name)
        described(self.verticalScrollBar(), "Scroll", "There is more to read.")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)
        body = QWidget()
        self.column = column(*parts, on=body, margins=(0, 0, 4, 0), spacing=0)
        self.setWidget(body)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.verticalScrollBar().rangeChanged.connect(self._offer_focus)

    def _offer_focus(self, least: int, most: int) -> None:
        """Lets Tab stop here only when the arrow keys have something to scroll."""
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if most else Qt.FocusPolicy.NoFocus)

    def sizeHint(self) -> QSize:
        needed = self.column.totalHeightForWidth(self.width())
        return QSize(0, min(needed, round(self.share * self.window().height())))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    def _refit(self) -> None:
        """Turns the scroll bar off if the contents fit without it.

        A scroll bar narrows the text, which can then need the very bar that it could do without.
        """
        fits = self.column.totalHeightForWidth(self.width()) <= self.height()
        policy = Qt.ScrollBarPolicy
        self.setVerticalScrollBarPolicy(policy.ScrollBarAlwaysOff if fits else policy.ScrollBarAsNeeded)
        self.updateGeometry()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self.window().installEventFilter(self)
        if event.type() in (QEvent.Type.Show, QEvent.Type.Resize):
            self._refit()
        return super().event(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Refits when the window is resized, or the scrolled widget asks for a new layout."""
        if event.type() == (QEvent.Type.LayoutRequest if watched is self.widget() else QEvent.Type.Resize):
            self._refit()
        return super().eventFilter(watched, event)
