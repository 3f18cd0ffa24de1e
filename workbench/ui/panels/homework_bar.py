"""Over every step of homework: the student's id, how much is answered, and Hand in."""

from PySide6.QtWidgets import QWidget

from workbench.core.project.lesson import MAX_TITLE
from workbench.core.wording import count
from workbench.live.lessons.visit import Visit
from workbench.live.workspace import Workspace
from workbench.ui.controls.actions import Actions
from workbench.ui.controls.widgets import LiveText, action_button, described, label, row
from workbench.ui.forms.limited_text import LimitedLine


class HomeworkBar(QWidget):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        super().__init__()
        self._workspace, self._tutor = workspace, workspace.tutor
        self._shown: tuple[Visit, str] | None = None
        about = "It is handed in with your answers, and gives you data of your own."
        self.student = described(LimitedLine(MAX_TITLE), "Student id", about)
        self.student.refused.connect(workspace.warn)
        self.student.editingFinished.connect(self._take_id)
        self.student.returnPressed.connect(self.student.clearFocus)
        self.progress = LiveText(muted=True)
        self.hand_in = action_button(actions["hand in"], "remedy")
        parts = (label("Student id"), self.student, (self.progress, 1), self.hand_in)
        row(*parts, on=self, margins=(0, 1, 4, 3), spacing=8)

    def _take_id(self) -> None:
        from workbench.core.questions.students import tidy_id

        if not (self._shown and self._shown[0] is (visit := self._tutor.visit) and visit):
            return
        if self.student.text() == visit.student:  # Tidying a stored id would change the student's data.
            return
        self.student.setText(student := tidy_id(self.student.text()) or visit.student)
        if moved := self._tutor.set_student(student):
            self._workspace.warn(
                f"This id has other data. Your work is kept, so check {count(moved, 'answer')} against it.",
                lasting=True,
            )

    def show_visit(self, visit: Visit) -> None:
        if self._shown != (visit, visit.student):
            self._shown = visit, visit.student
            self.student.setText(visit.student)
            if not visit.student:
                self.student.setFocus()
        self.student.setMaximumWidth(9 * self.fontMetrics().height())
        self.progress.set_text(
            "{} of {} answered".format(*self._tutor.progress)
            if visit.student
            else "Type your id and press Enter. It gives you data of your own."
        )
