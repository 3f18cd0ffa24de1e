"""The speaker's window: the step's notes, what comes next, and the time."""

from dataclasses import replace
from time import monotonic

from PySide6.QtCore import QLocale, QPoint, QRect, Qt, QTime, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QHideEvent, QImage, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QMainWindow, QSizePolicy, QWidget

from workbench.core.project.project import Step
from workbench.core.questions.staging import staging
from workbench.live.state.asking import Asking
from workbench.live.work.task import Task
from workbench.live.workspace import Workspace
from workbench.ui.controls.actions import Actions
from workbench.ui.controls.scroller import Scroller
from workbench.ui.controls.widgets import (
    LiveText,
    action_button,
    button,
    column,
    frame,
    label,
    row,
    set_shown,
)
from workbench.ui.export.figure import Layout
from workbench.ui.export.pictures import picture_image
from workbench.ui.forms.prose import Prose
from workbench.ui.style.theme import current_theme
from workbench.ui.window.hall.step_chooser import step_name

_BUTTONS = ("previous step", "next step", "go to step", "hall:blank", "hall:swap", "stop presenting")
_PICTURE = (720, 450)
_PICTURE_WAITS = 400  # Milliseconds, so that the hall's own step is drawn first.


def elapsed_words(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"


class _NextPicture(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The next step's plot")
        self.image: QImage | None = None

    def show_image(self, image: QImage | None) -> None:
        self.image = image
        set_shown(self, image is not None)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.image:
            size = self.image.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
            smooth = Qt.TransformationMode.SmoothTransformation
            with QPainter(self) as painter:
                scaled = self.image.scaled(size * self.devicePixelRatioF(), mode=smooth)
                painter.drawImage(QRect(QPoint((self.width() - size.width()) // 2, 0), size), scaled)


class SpeakerWindow(QMainWindow):
    """It has no parent, since a system may keep a child on its parent's screen."""

    dismissed = Signal()

    def __init__(self, workspace: Workspace, actions: Actions, started: float) -> None:
        super().__init__()
        self.setWindowTitle("Speaker’s window")
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self._workspace, self.started = workspace, started
        self.addActions([actions[name] for name in actions])  # So a clicker works whichever window is active.
        self.heading, self.status = LiveText(bold=True), LiveText(muted=True, right=True)
        self.clock, self.next_heading = label(role="heading"), LiveText(bold=True)
        self.elapsed = button(
            "Elapsed", "The time since you began to present. Click to start it again.", "link"
        )
        self.elapsed.clicked.connect(self._restart)
        self.notes, self.next_text, self.picture = Prose(workspace), Prose(workspace), _NextPicture()
        self._no_notes = label("This step has no notes.", "muted")
        self._notes_area = Scroller("Notes", self.notes, self._no_notes)
        self._next_area = Scroller("The next step", self.next_text)
        for area in (self._notes_area, self._next_area):
            area.column.addStretch(1)
            area.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        now, coming, margins = frame("card"), frame("card"), (14, 10, 10, 10)
        column(self._notes_area, on=now, margins=margins)
        column(self.next_heading, (self.picture, 3), (self._next_area, 2), on=coming, margins=margins)
        buttons = [action_button(actions[name], with_text=True) for name in _BUTTONS]
        self._top = QWidget()
        row((self.heading, 1), self.elapsed, self.clock, on=self._top, spacing=24)
        self._body = QWidget(focusPolicy=Qt.FocusPolicy.ClickFocus)
        cards, foot = row((now, 3), (coming, 2), spacing=8), row(*buttons, (self.status, 1))
        column(self._top, (cards, 1), foot, on=self._body, margins=(14, 10, 14, 10), spacing=8)
        self.setCentralWidget(self._body)
        self._body.setFocus()
        self._shown: object = None
        self._next: Step | None = None
        self._type_size = 0
        self._drawing = Task(workspace.jobs, self)
        self._ticker = QTimer(self, interval=250)
        self._ticker.timeout.connect(self._tell_time)
        self._picture_timer = QTimer(self, singleShot=True, interval=_PICTURE_WAITS)
        self._picture_timer.timeout.connect(self._draw_picture)

    def refresh(self, *, is_blank: bool) -> None:
        tutor = self._workspace.tutor
        if not ((lesson := tutor.lesson) and (step := tutor.step)):
            return
        place = tutor.place
        self.heading.set_text(f"{place + 1} of {len(lesson.steps)} · {step_name(step)}")
        self.notes.show_text(step.notes)
        set_shown(self._no_notes, not step.notes.strip())
        self._next = coming = lesson.steps[place + 1] if place + 1 < len(lesson.steps) else None
        self.next_heading.set_text(f"Next: {step_name(coming)}" if coming else "This is the last step.")
        if coming:
            self.next_text.show_step(coming)
        set_shown(self.next_text, coming is not None)
        self.status.set_text("The hall’s screen is blank." if is_blank else self._next_click())
        is_veiled = self._workspace.document.veil is not None  # The next plot often shows the answer.
        if (shown := (tutor.visit, place, is_veiled, current_theme())) != self._shown:
            self._shown = shown
            for area in (self._notes_area, self._next_area):
                area.verticalScrollBar().setValue(0)
            self._drawing.cancel()
            self.picture.show_image(None)
            (self._picture_timer.stop if is_veiled else self._picture_timer.start)()

    def _next_click(self) -> str:
        if self._workspace.tutor.can_click(1):
            return "The next click shows an item."
        return "The next click reveals the answer." if self._workspace.quiz.can_reveal else ""

    def _draw_picture(self) -> None:
        """Draws the next step's data plot. Its question keeps its veil, since screens can be swapped."""
        tutor = self._workspace.tutor
        if not (self._next and tutor.visit and tutor.place + 1 < len(tutor.visit.lesson.steps)):
            return
        step = tutor.visit.step(tutor.place + 1)
        if "data" in staging(step, is_open=True).panes:
            asking = Asking(step, step.question, tutor.visit.lesson.homework) if step.question else None
            layout = Layout("data", *_PICTURE, scale=1, dark=current_theme().name == "dark")
            drawing = picture_image(step.project, replace(step.view, probe=None), layout, {}, asking)
            self._drawing.start_steps("Drawing the next step…", drawing, self.picture.show_image)

    def _restart(self) -> None:
        self.started = monotonic()
        self._tell_time()

    def _tell_time(self) -> None:
        self.elapsed.setText(f"{elapsed_words(monotonic() - self.started)} elapsed")
        self.clock.setText(QLocale.system().toString(QTime.currentTime(), "HH:mm"))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if (size := max(15, min(self.height() // 30, self.width() // 50))) != self._type_size:
            self._type_size = size
            shares = {self._top: 1.1, self._notes_area: 1, self.next_heading: 0.8, self._next_area: 0.65}
            for part, share in (shares | {self.status: 0.7}).items():
                part.setStyleSheet(f"QWidget {{ font-size: {max(13, round(share * size))}px; }}")

    def showEvent(self, event: QShowEvent) -> None:
        self._tell_time()
        self._ticker.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._shown = None
        self._ticker.stop()
        self._picture_timer.stop()
        self._drawing.cancel()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.dismissed.emit()
