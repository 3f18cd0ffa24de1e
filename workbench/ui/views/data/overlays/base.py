"""What an overlay is."""

from workbench.live.state.scene import Scene
from workbench.live.workspace import Workspace
from workbench.ui.canvas.canvas import Layers
from workbench.ui.canvas.frame import Frame


class Notes:
    """What a viewer must know about the marks."""

    def __init__(self) -> None:
        self.lines: list[str] = []

    def add(self, line: str) -> None:
        self.lines.append(line)


class Overlay:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    def draw(self, scene: Scene, frame: Frame, notes: Notes) -> Layers:
        """Its marks by layer."""
        raise NotImplementedError
