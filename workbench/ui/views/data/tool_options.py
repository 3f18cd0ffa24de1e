"""What the tools share: the class that they place, and the brush."""

import numpy as np

from workbench.live.state.document import Document


class ToolOptions:
    def __init__(self, document: Document) -> None:
        self._document = document
        self.chosen_class = 0
        self.brush = 28.0  # Its radius, in pixels.
        self.random = np.random.default_rng(0)

    @property
    def active_class(self) -> int:
        """The chosen class, or the last if that one is gone."""
        return min(self.chosen_class, len(self._document.dataset.classes) - 1)

    def resize_brush(self, factor: float) -> None:
        self.brush = float(np.clip(self.brush * factor, 6, 200))
