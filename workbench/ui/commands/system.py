"""Actions that only one system has."""

import sys
from functools import cache

from workbench.live.workspace import Workspace
from workbench.ui.controls.actions import Actions


def add_system_actions(actions: Actions, workspace: Workspace) -> None:
    if sys.platform == "win32":
        from workbench.files.association import associate, dissociate, is_associated

        is_ticked = cache(is_associated)  # Ticks are refreshed too often to read the registry each time.

        def toggle() -> None:
            change = dissociate if is_ticked() else associate
            is_ticked.cache_clear()
            workspace.say(change())

        actions.add(
            "system:associate",
            "Open projects on a double click",
            "Have Windows open .workbench files in this program. It needs no administrator",
            toggle,
            checked=is_ticked,
        )
