"""The chosen step as the hall will see it, small, and large at a click."""

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from workbench.ui.controls.widgets import Popup, described
from workbench.ui.style.theme import current_theme


def _paint(widget: QWidget, picture: QPixmap | None, *, is_current: bool) -> None:
    theme, ratio = current_theme(), widget.devicePixelRatioF()
    shape = picture.size() if picture else QSize(16, 9)
    frame = QRect(QPoint(), shape.scaled(widget.size(), Qt.AspectRatioMode.KeepAspectRatio))
    frame.moveCenter(widget.rect().center())
    with QPainter(widget) as painter:
        if picture:
            painter.setOpacity(1 if is_current else 0.4)
            smooth = Qt.TransformationMode.SmoothTransformation
            painter.drawPixmap(frame, picture.scaled(frame.size() * ratio, mode=smooth))
            painter.setOpacity(1)
        painter.setPen(QColor(theme.accent if widget.hasFocus() or widget.isWindow() else theme.border))
        painter.drawRect(frame.adjusted(0, 0, -1, -1))
        if not is_current:
            painter.setPen(QColor(theme.text))
            painter.drawText(frame, Qt.AlignmentFlag.AlignCenter, "Drawing…")


class HallPreview(QAbstractButton):
    def __init__(self) -> None:
        super().__init__()
        described(self, "Preview", "The step as the hall will see it, on this screen. Click to enlarge it.")
        self.picture: QPixmap | None = None
        self.is_current = False
        self.enlarged = _EnlargedPreview(self)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Maximum)
        self.setMinimumHeight(60)
        self.clicked.connect(self._enlarge)

    def show_picture(self, picture: QPixmap | None, is_current: bool) -> None:
        if picture is not self.picture or is_current != self.is_current:
            self.picture, self.is_current = picture, is_current
            self.update()
            self.enlarged.update()

    def sizeHint(self) -> QSize:
        height = self.window().height() // 5
        return QSize(height * 16 // 9, height)

    def paintEvent(self, event: QPaintEvent) -> None:
        _paint(self, self.picture, is_current=self.is_current)

    def _enlarge(self) -> None:
        window = self.window()
        size = self.screen().size().scaled(window.size() * 0.9, Qt.AspectRatioMode.KeepAspectRatio)
        frame = QRect(QPoint(), size)
        frame.moveCenter(window.geometry().center())
        self.enlarged.setGeometry(frame)
        self.enlarged.show()


class _EnlargedPreview(Popup):
    def __init__(self, small: HallPreview) -> None:
        super().__init__(small)
        self._small = small
        self.setAccessibleName("The step as the hall will see it")

    def paintEvent(self, event: QPaintEvent) -> None:
        _paint(self, self._small.picture, is_current=self._small.is_current)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.close()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.close()
