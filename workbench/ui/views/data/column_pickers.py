"""The choice of the columns on the data plot's axes."""

from dataclasses import replace
from functools import partial

from workbench.core.settings import changed
from workbench.live.document import Document
from workbench.live.scene import Scene
from workbench.ui.controls.widgets import Picker, set_shown


class ColumnPickers:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._shown: object = None
        self.buttons = [
            Picker(f"{way.capitalize()} axis", f"The column on the {way} axis.", 16)
            for way in ("horizontal", "vertical")
        ]
        for place, picker in enumerate(self.buttons):
            picker.picked.connect(partial(self.pick, place))

    def show_scene(self, scene: Scene) -> None:
        if (state := (scene.dataset.columns, scene.axes.names)) != self._shown:
            self._shown = state
            names = {name: name for name in scene.dataset.column_names}
            self.buttons[0].offer(names, scene.axes.names[0])
            self.buttons[1].offer({**names, None: "(one column only)"}, (*scene.axes.names, None)[1])
            for picker in self.buttons:
                set_shown(picker, len(names) > 1)

    def pick(self, place: int, name: str | None) -> None:
        """A model that uses just the columns shown goes on doing so."""
        document = self._document
        everything, before = document.dataset.column_names, document.view.shown or ()
        shown = tuple(own for own in (*before[:place], name, *before[place + 1 :]) if own is not None)
        used = None if set(shown) == set(everything) else tuple(dict.fromkeys(shown))
        setups = tuple(
            changed(setup, {"features.columns": used})
            if set(setup.features.columns or everything) == set(before)
            else setup
            for setup in document.project.setups
        )
        document.edit("Change the columns", replace(document.project, setups=setups))
        document.look(shown=shown, window=None, equal_aspect=None)
