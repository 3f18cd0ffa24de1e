"""A terrain, coloured and lit once, and then drawn from any side."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from PySide6.QtGui import QBrush, QColor

from workbench.core.arrays import Floats
from workbench.core.geometry.solid import Facets, Terrain
from workbench.ui.canvas.marks import Mark
from workbench.ui.canvas.tiles import Tiles
from workbench.ui.views.solid.stage import SolidStage

NODES = 65  # Along each side. Odd, so that every second one makes the coarse mesh.
COARSE_NODES = NODES // 2 + 1

SheetLine = tuple[Floats, str, float]  # A line on the sheet, its colour and its width.


@lru_cache(maxsize=8192)
def _brush(argb: int) -> QBrush:
    return QBrush(QColor.fromRgba(argb))


def lit(colours: Floats, light: Floats, opacity: float = 1.0) -> list[QBrush]:
    """Return a brush for each facet, shaded by its light. Colours are (facets, 3), from 0 to 255."""
    channels = np.clip(colours * (0.56 + 0.5 * light[:, None]), 0, 255).astype(np.int64)
    return [
        _brush(code) for code in (channels @ (1 << 16, 1 << 8, 1) + (round(255 * opacity) << 24)).tolist()
    ]


@dataclass(frozen=True, eq=False)
class SolidSheet:
    terrain: Terrain
    colours: Callable[[Facets], Floats]
    strokes: Callable[[Terrain], Sequence[SheetLine]]

    @cached_property
    def coarse(self) -> "SolidSheet":
        return replace(self, terrain=self.terrain.halved()) if len(self.terrain.heights) == NODES else self

    @cached_property
    def _made(self) -> tuple[Facets, list[QBrush], Sequence[SheetLine]]:
        facets = self.terrain.facets()
        return facets, lit(self.colours(facets), facets.light), self.strokes(self.terrain)

    def marks(self, stage: SolidStage) -> list[Mark]:
        facets, brushes, strokes = self._made
        return [
            Tiles(stage.flat(facets.corners), brushes, facets.far_to_near(stage.camera)),
            *(
                stage.lines(line, colour, width, ~self.terrain.hides(line, stage.camera, 0.004))
                for line, colour, width in strokes
            ),
        ]
