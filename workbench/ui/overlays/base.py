"""What an overlay is."""

from workbench.live.bench import Bench
from workbench.live.scene import Scene
from workbench.ui.plots.canvas import Layers
from workbench.ui.plots.frame import Frame


class Overlay:
    def __init__(self, bench: Bench) -> None:
        self.bench = bench

    def draw(self, scene: Scene, frame: Frame, notes: list[str]) -> Layers:
        """Its marks by layer. What a viewer must know about them goes into the notes."""
        raise NotImplementedError
