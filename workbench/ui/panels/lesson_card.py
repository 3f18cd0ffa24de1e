"""The words of a lesson's step, over the plots."""

from PySide6.QtWidgets import QFrame, QSizePolicy

from workbench.live.scene import Scene
from workbench.live.workspace import Workspace
from workbench.ui.controls.actions import Actions
from workbench.ui.controls.scroller import Scroller
from workbench.ui.controls.widgets import LiveText, action_button, column, label, row
from workbench.ui.forms.prose import Prose


class LessonCard(QFrame):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._tutor = workspace.tutor
        self.title, self.position = label(role="heading"), LiveText(muted=True, right=True)
        self.title.setMinimumWidth(100)
        self.text, self.task = Prose(workspace), Prose(workspace, accented=True, lead="Try: ")
        # Whatever else a step says goes in `body.column`, and scrolls with its text.
        self.body = Scroller("The step's text", self.text, self.task)
        self.body.column.addStretch(1)
        self._shown: object = None
        steps = [action_button(actions[name], "quiet") for name in ("previous step", "next step")]
        links = [action_button(actions[name], "link") for name in ("reset step", "close lesson")]
        self._heading, self._is_tall = row(self.title, (self.position, 1), *steps, *links), False
        column(
            self._heading,
            (self.body, 1),
            on=self,
            margins=(10, 3, 8, 4),
            spacing=0,
        )
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)

    def fill_height(self, tall: bool) -> None:
        """Beside the plot it is narrow, so the title wraps and scrolls with the text."""
        self._is_tall, policy = tall, QSizePolicy.Policy
        height = policy.Expanding if tall else policy.Maximum
        self.setSizePolicy(policy.Preferred, height)
        self.body.setSizePolicy(policy.Ignored, height)
        self.title.setWordWrap(tall)
        (self._heading if tall else self.body.column).removeWidget(self.title)
        (self.body.column if tall else self._heading).insertWidget(0, self.title)

    def show_scene(self, scene: Scene) -> None:
        if (lesson := self._tutor.lesson) and (step := self._tutor.step):
            self.title.setText(" ".join(step.title.split()))
            if not scene.in_gesture:
                edited = " · edited" if self._tutor.is_step_edited else ""
                place = f"{self._tutor.place + 1} of {len(lesson.steps)}{edited}"
                whole = f"{lesson.title} · {place}"
                self.position.set_text(place if self._is_tall else whole, whole)
            self.text.show_text(step.text)
            self.task.show_text(step.task)
            if self._shown != (shown := (self._tutor.place, step.text)):
                self._shown = shown
                self.body.verticalScrollBar().setValue(0)
