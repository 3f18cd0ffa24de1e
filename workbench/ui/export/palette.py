"""The 256 colours of a GIF."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from PySide6.QtGui import QImage

from workbench.ui.style.theme import Theme, rgb

_UNKNOWN = 255  # Also left free for the GIF's transparency.


def _codes(image: QImage) -> NDArray[np.uint32]:
    pixels = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), image.width())
    return pixels & np.uint32(0xFFFFFF)


def _channels(codes: NDArray[np.uint32]) -> NDArray[np.uint8]:
    return np.stack([codes >> 16, codes >> 8, codes], axis=-1).astype(np.uint8)


class Palette:
    """Pillow's own matching rounds colours first, which tints a white background."""

    def __init__(self, sample: QImage, theme: Theme) -> None:
        picture = Image.fromarray(_channels(_codes(sample)))
        greys = (theme.faded(theme.high_ground, step / 30) for step in range(31))
        values = [value for colour in (*greys, *theme.setups, *theme.classes[:6]) for value in rgb(colour)]
        # Half of the rest for the wide gradients, and half for the small, strong colours.
        for method in (Image.Quantize.MEDIANCUT, Image.Quantize.MAXCOVERAGE):
            values += picture.quantize(105, method).getpalette() or ()
        self._values, self._colours = values, np.reshape(values, (-1, 3)).astype(np.float32)
        self._nearest = np.full(1 << 24, _UNKNOWN, dtype=np.uint8)

    def applied_to(self, image: QImage) -> Image.Image:
        codes = _codes(image)
        new = np.unique(codes[self._nearest[codes] == _UNKNOWN])
        distances = np.square(self._colours).sum(axis=1) - 2 * (_channels(new) @ self._colours.T)
        self._nearest[new] = distances.argmin(axis=1)
        frame = Image.fromarray(self._nearest[codes])
        frame.putpalette(self._values)
        return frame
