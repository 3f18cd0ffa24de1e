"""What an overlay is."""

from workbench.live.scene import Scene
from workbench.live.workspace import Workspace
from workbench.ui.canvas.canvas import Layers
from workbench.ui.canvas.frame import Frame


class Overlay:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    def draw(self, scene: Scene, frame: Frame, notes: list[str]) -> Layers:
        """Its marks by layer. What a viewer must know about them goes into the notes."""
        raise NotImplementedError
