"""The card on the right: the models, the chosen one's settings, and its numbers."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from workbench.live.scene import Scene
from workbench.live.workspace import Workspace
from workbench.ui.controls.widgets import column, label, row, set_shown
from workbench.ui.panels.classes import ClassStrip
from workbench.ui.panels.models_list import ModelsList
from workbench.ui.panels.readout import Readout
from workbench.ui.panels.setup_panel import SetupPanel

_WIDTH = 290


class SidePanel(QFrame):
    def __init__(self, workspace: Workspace, classes: ClassStrip) -> None:
        super().__init__()
        self.setMinimumWidth(_WIDTH)
        self.setProperty("role", "card")
        self.settings, self.readout = SetupPanel(workspace), Readout(workspace)
        self.models = ModelsList(workspace)
        self._classes = classes  # In place of the toolbar's, when presenting.
        classes.wraps = True
        classes.hide()
        self._document, self._lock = workspace.document, label(role="muted", wrap=True)
        self._lock.hide()
        content = QWidget()
        self._scrolled = column(
            classes,
            self.models,
            self._lock,
            self.settings,
            None,
            on=content,
            margins=(10, 0, 10, 0),
            spacing=0,
        )
        self._foot = row(self.readout, margins=(10, 0, 10, 0))
        self.scroller = QScrollArea(widgetResizable=True)
        self.scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scroller.setWidget(content)
        column((self.scroller, 1), self._foot, on=self, margins=(0, 3, 0, 5), spacing=0)

    def scroll_readout(self, scrolls: bool) -> None:
        """In a low window the numbers would leave the settings no room."""
        (self._scrolled if scrolls else self._foot).addWidget(self.readout)

    def present(self, zoom: float | None) -> None:
        """With larger type, and only the step's own settings."""
        self.setMinimumWidth(round(_WIDTH * (0.9 * zoom if zoom else 1)))
        self._classes.setVisible(zoom is not None)
        self.settings.presenting = zoom is not None
        self.models.show_buttons(zoom is None)

    def show_scene(self, scene: Scene) -> None:
        if self._classes.isVisible():
            self._classes.show_scene(scene)
        self.models.show_scene(scene)
        self.settings.show_scene(scene)
        asking = self._document.open_question
        why = asking.why_locked("settings") if asking and "settings" in asking.locks else ""
        self._lock.setText(why)
        set_shown(self._lock, bool(why))
        for section in self.settings.sections.values():
            section.form.setEnabled(not why)
        self.readout.show_scene(scene)
