"""The layers' switches in a menu: in groups, and only those that apply."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from workbench.core.project.layers import LAYER_GROUPS
from workbench.ui.controls.actions import Actions
from workbench.ui.controls.widgets import add_heading


def list_layers(menu: QMenu, actions: Actions) -> None:
    """Have the menu start with the layers, which are listed afresh each time that it opens."""
    headings: dict[str, QAction] = {}
    listed: list[QAction] = []

    def refill() -> None:
        for entry in listed:
            menu.removeAction(entry)
        rest = menu.actions()
        listed.clear()
        for title, names in LAYER_GROUPS.items():
            if title not in headings:
                add_heading(menu, title)
                headings[title] = menu.actions()[-1]
                menu.removeAction(headings[title])
            switches = [switch for name in names if (switch := actions[f"layer:{name}"]).isEnabled()]
            listed.extend([headings[title], *switches] if switches else [])
        if rest:
            menu.insertActions(rest[0], listed)
        else:
            menu.addActions(listed)

    # Until it first opens it has them all, so that a Mac's search of the menus finds them.
    listed += [actions[f"layer:{name}"] for names in LAYER_GROUPS.values() for name in names]
    menu.addActions(listed)
    menu.aboutToShow.connect(refill)
