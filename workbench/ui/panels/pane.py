"""A card that shows one of several views. A view is made when first shown, and works only while it is."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from PySide6.QtWidgets import QFrame, QStackedWidget, QToolButton, QWidget

from workbench.live.scene import Scene
from workbench.live.workspace import Workspace
from workbench.ui.controls.button_strip import ButtonStrip
from workbench.ui.controls.control_row import ControlRow
from workbench.ui.controls.widgets import LiveText, button, column, label, row, set_shown
from workbench.ui.views.base.plot import Plot
from workbench.ui.views.base.view import View

Offer = Callable[[Scene], tuple[Sequence[str], str]]  # The views to choose from, and the one to show.


class Pane(QFrame):
    def __init__(
        self, workspace: Workspace, kinds: Mapping[str, type[View]], offer: Offer, *, tabbed: bool = False
    ) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._workspace, self._kinds, self._offer = workspace, kinds, offer
        self._views: dict[str, tuple[View, ControlRow]] = {}
        self._offered: object = None
        self.current = ""
        self._title, self.hint = label(role="heading"), LiveText(muted=True, right=True)
        self.tabs = ButtonStrip("tab", spacing=2)
        self._tabs = {name: self._tab(name) for name in kinds if tabbed}
        self._stack, self._controls = QStackedWidget(), row()
        if tabbed:
            column(row(self.tabs), (self._stack, 1), self._controls, on=self, margins=(6, 3, 4, 2), spacing=0)
        else:
            self._title.setMinimumHeight(self.tabs.sizeHint().height() - 4)
            heading = row(5, self._title, 6, self._controls, (self.hint, 1), 10)
            column(heading, (self._stack, 1), on=self, margins=(4, 3, 2, 3), spacing=0)

    def view(self, name: str = "") -> View:
        name = name or self.current
        if name not in self._views:
            view = self._kinds[name](self._workspace)
            assert isinstance(view, QWidget)
            controls = ControlRow(view.controls, centred=bool(self._tabs))
            controls.hide()
            self._stack.addWidget(view)
            self._controls.addWidget(controls)
            self._views[name] = view, controls
        return self._views[name][0]

    def show_scene(self, scene: Scene) -> None:
        names, self.current = offered = self._offer(scene)
        view = self.view()
        if offered != self._offered:
            self._offered = offered
            assert isinstance(view, QWidget)
            self._stack.setCurrentWidget(view)
            self._title.setText(view.title)
            for name, tab in self._tabs.items():
                tab.setChecked(name == self.current)
            self.tabs.set_buttons([self._tabs[name] for name in names if name in self._tabs])
        view.show_scene(scene)
        if not scene.in_gesture:
            is_blank = isinstance(view, Plot) and view.why_not and not view.keeps_controls
            for own, controls in self._views.values():
                set_shown(controls, own is view and bool(view.controls) and not is_blank)
            self._views[self.current][1].arrange()

    def _tab(self, name: str) -> QToolButton:
        made = button(self._kinds[name].title, self._kinds[name].about, "tab")
        made.setCheckable(True)
        made.clicked.connect(partial(self._choose, name))
        return made

    def _choose(self, name: str, *_: object) -> None:
        self._tabs[name].setChecked(True)
        self._workspace.document.look(tab=name)
