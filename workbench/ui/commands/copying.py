"""The ways to copy a view's numbers: a menu entry with a shortcut, and a right click."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QWidget

from workbench.live.workspace import Workspace
from workbench.ui.controls.actions import Actions
from workbench.ui.controls.widgets import add_entry
from workbench.ui.panels.pane import Pane
from workbench.ui.views.base.copying import COPY_KEYS, COPY_TEXT, Tabulated, copy_numbers

_ABOUT = "Copy the open view's numbers at full precision, for a spreadsheet or a document"


def add_copy_actions(actions: Actions, workspace: Workspace, panes: Sequence[Pane]) -> None:
    """Add the action. It serves the pane that has the keyboard, or else the first that has numbers."""

    def numbers_in(pane: Pane) -> Tabulated | None:
        view = pane.view() if pane.current and pane.isVisible() else None
        return view if isinstance(view, Tabulated) else None

    def chosen() -> Tabulated | None:
        focus: QWidget | None = panes[0].window().focusWidget()
        ordered = sorted(panes, key=lambda pane: not (focus and pane.isAncestorOf(focus)))
        return next((view for pane in ordered if (view := numbers_in(pane)) is not None), None)

    def copy() -> None:
        if (view := chosen()) is not None:
            copy_numbers(view, workspace)

    def offer(pane: Pane, place: QPoint) -> None:
        if (view := numbers_in(pane)) is None:
            return
        menu = QMenu(pane, toolTipsVisible=True)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        entry = add_entry(menu, COPY_TEXT, partial(copy_numbers, view, workspace), about=f"{_ABOUT}.")
        entry.setEnabled(not workspace.document.veil)
        menu.popup(pane.mapToGlobal(place))

    actions.add(
        "copy table",
        COPY_TEXT,
        f"{_ABOUT}. A right click on a view does it too",
        copy,
        COPY_KEYS,
        enabled=lambda: chosen() is not None and not workspace.document.veil,
    )
    for pane in panes:
        pane.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        pane.customContextMenuRequested.connect(partial(offer, pane))
