"""A small copy of the picture that an export would write."""

from dataclasses import replace

from PySide6.QtCore import QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QHideEvent, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from workbench.live.work.task import Task
from workbench.live.workspace import Workspace
from workbench.ui.controls.widgets import described
from workbench.ui.export.figure import Layout
from workbench.ui.export.pictures import picture_image
from workbench.ui.style.theme import current_theme

_PAUSE = 200  # Milliseconds without a change, before it is drawn again.
_LONGEST = 1_000  # Pixels of the side of what is drawn, however large the export.


class PicturePreview(QWidget):
    """A small picture of what will be exported.

    Its fits and surfaces are made on threads, as an export's are. Until it is current it says so.
    """

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        described(self, "Preview", "The picture as it will be saved. Of a GIF, the present moment.")
        self._workspace = workspace
        self._layout: Layout | None = None
        self.image, self.words = QImage(), ""
        self._task = Task(workspace.jobs, self)
        self._task.failed.connect(lambda reason: self._show(QImage(), reason))
        self._timer = QTimer(self, singleShot=True, interval=_PAUSE)
        self._timer.timeout.connect(self._draw)
        workspace.document.edited.connect(self._renew)
        workspace.document.viewed.connect(self._renew)
        self.setMinimumSize(QSize(480, 320))

    def follow(self, layout: Layout | None) -> None:
        self._layout = layout
        self._renew()

    def _renew(self) -> None:
        if not self.isVisible():
            return
        self._task.cancel()
        self._show(*((self.image, "Drawing…") if self._layout else (QImage(), "")))
        self._timer.start()

    def _draw(self) -> None:
        if (layout := self._layout) is None:
            return
        small = replace(layout, scale=min(1, _LONGEST / max(layout.width, layout.height)))
        document, known = self._workspace.document, dict(self._workspace.fitter.checked)
        steps = picture_image(document.project, document.view, small, known, document.asking)
        self._task.start_steps("Drawing the preview…", steps, lambda image: self._show(image, ""))

    def _show(self, image: QImage, words: str) -> None:
        self.image, self.words = image, words
        self.update()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()
        self._task.cancel()
        self.image = QImage()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, whole = current_theme(), QRectF(self.rect())
        with QPainter(self) as painter:
            if not self.image.isNull():
                ratio, mode = self.devicePixelRatioF(), Qt.TransformationMode.SmoothTransformation
                small = self.image.scaled(
                    (self.size() - QSize(2, 2)) * ratio, Qt.AspectRatioMode.KeepAspectRatio, mode
                )
                small.setDevicePixelRatio(ratio)
                place = QRectF(whole.topLeft(), small.deviceIndependentSize())
                place.moveCenter(whole.center())
                painter.setOpacity(0.2 if self.words else 1)
                painter.drawImage(place.topLeft().toPoint(), small)
                painter.setOpacity(1)
                painter.setPen(QColor(theme.border))
                painter.drawRect(place.toRect().adjusted(-1, -1, 0, 0))
            painter.setPen(QColor(theme.text))
            flags = int(Qt.AlignmentFlag.AlignCenter) | int(Qt.TextFlag.TextWordWrap)
            painter.drawText(whole.adjusted(20, 0, -20, 0), flags, self.words)
