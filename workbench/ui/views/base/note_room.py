"""The height kept for notes above one plot or several."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from workbench.live.state.scene import Scene
from workbench.live.workspace import Workspace
from workbench.ui.canvas.canvas import Canvas


class NoteRoom:
    """The room holds still in a gesture, and shrinks only for a new subject, so that axes do not jump."""

    def __init__(self, workspace: Workspace, owner: QWidget) -> None:
        self._workspace, self._owner = workspace, owner
        self.height = 0
        self.is_short = False  # It is waiting to grow.
        self._subject: object = None
        self._is_found = False  # It has followed a complete picture of this subject.

    def follow(self, wanted: int, scene: Scene, plots: Sequence[Canvas], *, is_drawn: bool) -> bool:
        """Move towards the wanted height if the plots allow it, and return whether it has changed.

        `is_drawn` tells that the plots wait for nothing that they compute themselves.
        """
        view, look, workspace, before = scene.view, plots[0].look, self._workspace, self.height
        size = self._owner.size()
        subject = scene.table_number, view.layers, view.shown, scene.projection, len(scene.panels), look, size
        is_same = subject == self._subject
        # An export must not keep room for a note that was there only while it waited.
        is_held = scene.in_gesture or (look.standalone and workspace.jobs.busy)
        is_watched = workspace.playback.playing and not look.standalone
        for plot in plots:
            is_held, is_watched = is_held or plot.is_dragged, is_watched or plot.is_in_use
        if not (is_held or (is_watched and is_same and self._is_found)):
            self.height, self._subject = max(wanted, before) if is_same else wanted, subject
            self._is_found = (is_same and self._is_found) or (is_drawn and _has_all_fits(scene))
        self.is_short = wanted > self.height
        return self.height != before


def _has_all_fits(scene: Scene) -> bool:
    results = (scene.results.get(setup.id) for setup in scene.project.setups)
    return all(result and scene.is_current(result) for result in results)
