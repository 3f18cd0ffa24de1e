"""The shipped lessons, in teaching order. Their thumbnails are drawn from the lessons themselves."""

from dataclasses import replace

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QPushButton, QWidget

from workbench.files.lessons import catalogue, shipped_lesson
from workbench.live.task import Steps, Task
from workbench.live.workspace import Workspace
from workbench.ui.controls.widgets import LiveText, column, described, row, tip
from workbench.ui.export.figure import Layout
from workbench.ui.export.pictures import picture_image
from workbench.ui.style.theme import Theme, current_theme

_THUMBNAIL = QSize(172, 112)


class Gallery(QDialog):
    chosen = Signal(str)

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Lessons")
        self.drawing = Task(workspace.jobs, self)
        self._drawn_in: Theme | None = None
        self._listings = catalogue()
        self.list = described(
            QListWidget(), "Lessons", "Click a lesson to open it. Your own work waits for you."
        )
        self.list.setViewMode(QListWidget.ViewMode.IconMode)
        self.list.setMovement(QListWidget.Movement.Static)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setIconSize(_THUMBNAIL)
        self.list.setWordWrap(True)
        self.list.setMouseTracking(True)
        cell = _THUMBNAIL + QSize(14, 2 * self.fontMetrics().height() + 20)
        self.list.setGridSize(cell + QSize(4, 4))
        blank = QPixmap(_THUMBNAIL)
        blank.fill(Qt.GlobalColor.transparent)
        for place, own in enumerate(self._listings, 1):
            item = QListWidgetItem(QIcon(blank), f"{place}. {own.title}", self.list)
            item.setToolTip(tip(own.summary))
            item.setSizeHint(cell)
        self._summary = LiveText(muted=True)
        start = described(QPushButton("Open", default=True), "Open", "Open the chosen lesson.")
        start.clicked.connect(self._open)
        self.list.itemClicked.connect(self._open)
        self.list.itemEntered.connect(self.list.setCurrentItem)
        self.list.currentRowChanged.connect(
            lambda place: self._summary.set_text(self._listings[place].summary)
        )
        self.list.setCurrentRow(0)
        self.finished.connect(self.drawing.cancel)
        column(self.list, row((self._summary, 1), start), on=self, margins=(12, 12, 12, 10), spacing=8)
        self.resize(6 * self.list.gridSize().width() + 44, 3 * self.list.gridSize().height() + 70)

    def start(self, current: object) -> None:
        names = [own.name for own in self._listings]
        self.list.setCurrentRow(names.index(current) if current in names else self.list.currentRow())
        self.show()
        self.raise_()
        self.list.setFocus()
        if self._drawn_in is not current_theme():
            self.drawing.start_steps("Drawing the thumbnails…", self._draw(current_theme()), lambda _: None)

    def _open(self) -> None:
        self.accept()
        self.chosen.emit(self._listings[self.list.currentRow()].name)

    def _draw(self, theme: Theme) -> Steps[None]:
        for place, own in enumerate(self._listings):
            step = shipped_lesson(own.name).steps[own.cover_step - 1]
            size = _THUMBNAIL * 2.2
            layout = Layout(own.cover_plot, size.width(), size.height(), 1, theme.name == "dark", bare=True)
            view = replace(
                step.view, step=None if step.plays else step.view.step, probe=None, side_by_side=False
            )
            picture = QPixmap.fromImage((yield from picture_image(step.project, view, layout, {})))
            ratio, icon = self.devicePixelRatioF(), QIcon()
            picture = picture.scaled(_THUMBNAIL * ratio, mode=Qt.TransformationMode.SmoothTransformation)
            picture.setDevicePixelRatio(ratio)
            for mode in (QIcon.Mode.Normal, QIcon.Mode.Selected):
                icon.addPixmap(picture, mode)
            self.list.item(place).setIcon(icon)
            yield None
        self._drawn_in = theme
