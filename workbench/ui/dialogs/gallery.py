"""The shipped lessons, by topic in teaching order. Their thumbnails are drawn from the lessons themselves."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QIcon, QKeyEvent, QKeySequence, QPixmap
from PySide6.QtWidgets import QDialog, QLineEdit, QPushButton, QWidget

from workbench.core.wording import count
from workbench.files.lessons import catalogue, shipped_lesson
from workbench.live.work.task import Steps, Task
from workbench.live.workspace import Workspace
from workbench.ui.controls.widgets import LiveText, column, described, row
from workbench.ui.dialogs.lesson_shelf import THUMBNAIL, Shelf
from workbench.ui.export.figure import Layout
from workbench.ui.export.pictures import picture_image
from workbench.ui.style.theme import Theme, current_theme


def _progress(answered: int, questions: int) -> str:
    return f"{answered} of {count(questions, 'question')} answered"


class Gallery(QDialog):
    chosen = Signal(str)

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Lessons")
        self.drawing = Task(workspace.jobs, self)
        self._drawn_in: Theme | None = None
        self._listings = catalogue()
        self.list = described(
            Shelf(self._listings), "Lessons", "Click a lesson to open it. Your own work waits for you."
        )
        self.search = described(
            QLineEdit(placeholderText="Type to search the lessons"),
            "Search",
            "Show only the lessons that hold all these words, in their titles or their steps.",
        )
        self.total, self.summary = LiveText(muted=True, right=True), LiveText()
        self.progress = LiveText(muted=True, right=True, letters=26)
        self._start = described(QPushButton("Open", default=True), "Open", "Open the chosen lesson.")
        self._start.clicked.connect(self._open)
        self.search.textChanged.connect(self._filter)
        self.list.typed.connect(self._type)
        self.list.itemClicked.connect(self._open)
        self.list.itemEntered.connect(self.list.setCurrentItem)
        self.list.currentRowChanged.connect(self._describe)
        self.finished.connect(self.drawing.cancel)
        column(
            row((self.search, 1), (self.total, 2)),
            self.list,
            row((self.summary, 1), self.progress, self._start, spacing=10),
            on=self,
            margins=(12, 10, 12, 8),
            spacing=6,
        )
        cell, screen = self.list.cell, self.screen().availableSize()
        self.resize(
            min(8 * cell.width() + 50, screen.width() - 20), min(4 * cell.height() + 96, screen.height() - 40)
        )

    def start(self, current: object, answered: Callable[[str], int]) -> None:
        names = [listed.name for listed in self._listings]
        self.list.answered = [answered(name) for name in names]
        for place, listed in enumerate(self._listings):
            about = (
                f"{listed.topic}. {listed.summary} {_progress(self.list.answered[place], listed.questions)}."
            )
            self.list.item(place).setData(Qt.ItemDataRole.AccessibleDescriptionRole, about)
        self.total.set_text(
            _progress(sum(self.list.answered), sum(listed.questions for listed in self._listings))
        )
        self.search.clear()
        self.list.setCurrentRow(names.index(current) if current in names else max(0, self.list.currentRow()))
        self._describe()
        self.show()
        self.raise_()
        self.list.setFocus()
        if self._drawn_in is not current_theme():
            self.drawing.start_steps("Drawing the thumbnails…", self._draw(current_theme()), lambda _: None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Handle the keys that the search box or the cards pass up."""
        if event.key() == Qt.Key.Key_Down:
            self.list.setFocus()
        elif event.key() == Qt.Key.Key_Backspace:
            self.search.setFocus()
            self.search.backspace()
        elif event.matches(QKeySequence.StandardKey.Find):
            self.search.setFocus()
            self.search.selectAll()
        else:
            super().keyPressEvent(event)

    def _type(self, text: str) -> None:
        if text.isprintable():
            self.search.setFocus()
            self.search.insert(text)

    def _filter(self, search: str) -> None:
        for place, listed in enumerate(self._listings):
            self.list.setRowHidden(place, not listed.matches(search))
        self.list.arrange()
        # Enter should open the lesson of that name, and not the first one that mentions it.
        shown = self.list.shown
        named = [place for place in shown if self._listings[place].matches(search, title_only=True)]
        self.list.setCurrentRow([*named, *shown, -1][0])
        self._describe()

    def _describe(self) -> None:
        place = self.list.currentRow()
        listed = self._listings[place] if place >= 0 else None
        self._start.setEnabled(listed is not None)
        self.summary.set_text(
            listed.summary if listed else "" if self.list.shown else "No lesson has all those words."
        )
        self.progress.set_text(_progress(self.list.answered[place], listed.questions) if listed else "")

    def _open(self) -> None:
        self.accept()
        self.chosen.emit(self._listings[self.list.currentRow()].name)

    def _draw(self, theme: Theme) -> Steps[None]:
        for place, listed in enumerate(self._listings):
            step = shipped_lesson(listed.name).steps[listed.cover_step - 1]
            size = THUMBNAIL * 3
            layout = Layout(
                listed.cover_plot, size.width(), size.height(), 1, theme.name == "dark", bare=True
            )
            view = replace(
                step.view, step=None if step.plays else step.view.step, probe=None, side_by_side=False
            )
            picture = QPixmap.fromImage((yield from picture_image(step.project, view, layout, {})))
            ratio = self.devicePixelRatioF()
            picture = picture.scaled(THUMBNAIL * ratio, mode=Qt.TransformationMode.SmoothTransformation)
            picture.setDevicePixelRatio(ratio)
            self.list.item(place).setIcon(QIcon(picture))
            yield None
        self._drawn_in = theme
