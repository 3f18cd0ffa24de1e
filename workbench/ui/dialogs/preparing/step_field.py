"""One step of a table's preparation: its formula, and under it what the formula gives as it is typed."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workbench.core.data.dataset import Dataset
from workbench.core.errors import WorkbenchError
from workbench.core.project.preparing import Recipe, prepared
from workbench.core.project.project import Project
from workbench.helper.job import Job
from workbench.live.workspace import Workspace
from workbench.ui.controls.formula_field import FormulaField
from workbench.ui.controls.widgets import button, column, described, label, row, set_shown

Describe = Callable[[str, Project], str]  # What a step's text gives in a project that has been through it.


class StepField(QWidget):
    requested = Signal(object)  # A recipe that has been tried, and works.

    def __init__(
        self,
        workspace: Workspace,
        title: str,
        about: str,
        example: str,
        describe: Describe,
        *,
        defines: bool = False,
    ) -> None:
        super().__init__()
        self._workspace, self._queue = workspace, workspace.jobs.queue()
        self._text = ""
        self._dataset: Dataset | None = None  # The one whose step is shown.
        self._recipe_for: Callable[[str], Recipe]
        self._describe = describe
        self.field = described(FormulaField(defines=defines), title, about)
        self.field.setPlaceholderText(example)
        self.field.textEdited.connect(lambda: self._try(is_entered=False))
        self.field.entered.connect(lambda: self._try(is_entered=True))
        self.remove = button("Remove", "Take this step away.", "link")
        self.remove.clicked.connect(self._remove)
        self.result = label(role="muted", wrap=True)
        self.line = row((self.field, 1), self.remove, spacing=8)
        column(self.line, self.result, on=self, spacing=2)

    def show_step(self, text: str, recipe_for: Callable[[str], Recipe]) -> None:
        """Show the step as the project has it, unless another formula is being typed in its place."""
        self._recipe_for, self._dataset = recipe_for, self._workspace.document.dataset
        if text != self._text:
            self._text = text
            self.field.setText(text)
        set_shown(self.remove, bool(text))
        self._try(is_entered=False)

    def _remove(self) -> None:
        self.field.clear()
        self._try(is_entered=True)

    def _try(self, *, is_entered: bool) -> None:
        text, project = self.field.text().strip(), self._workspace.document.project
        recipe_for, describe = self._recipe_for, self._describe
        if project.dataset is not self._dataset:
            return
        if text == self._text:
            self._queue.cancel()
            self._say(describe(text, project))
            return

        def work(job: Job) -> tuple[Recipe, str]:
            recipe = recipe_for(text)
            return recipe, describe(text, prepared(project, recipe))

        def deliver(outcome: tuple[Recipe, str] | WorkbenchError) -> None:
            if text != self.field.text().strip() or self._workspace.document.dataset is not project.dataset:
                return
            if isinstance(outcome, WorkbenchError):
                if is_entered and not text:
                    self.field.setText(self._text)
                self._say(str(outcome), is_fault=is_entered)
            elif is_entered:
                self.field.setText(self._text)  # What is accepted comes back through `show_step`.
                self._try(is_entered=False)
                self.requested.emit(outcome[0])
            else:
                self._say(f"{outcome[1]} Enter applies it.".strip())

        self._queue.submit(Job(work, deliver, patience=None if is_entered else 0))

    def _say(self, text: str, *, is_fault: bool = False) -> None:
        self.result.setText(text or " ")
        self.result.setProperty("role", "fault" if is_fault else "muted")
        self.result.style().polish(self.result)
