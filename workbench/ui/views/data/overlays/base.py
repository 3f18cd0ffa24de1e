"""What an overlay is."""

from workbench.live.scene import Scene
from workbench.live.workspace import Workspace
from workbench.ui.canvas.canvas import Layers
from workbench.ui.canvas.frame import Frame


class Notes:
    """What a viewer must know about the marks."""

    def __init__(self, *, model_only: bool = False) -> None:
        self._model_only = model_only  # Side by side, there is room to say the rest only once.
        self.lines: list[str] = []

    def add(self, line: str, *, of_the_model: bool = False) -> None:
        if of_the_model or not self._model_only:
            self.lines.append(line)


class Overlay:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    def draw(self, scene: Scene, frame: Frame, notes: Notes) -> Layers:
        """Its marks by layer."""
        raise NotImplementedError
