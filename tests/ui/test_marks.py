"""The quick ways of painting give the picture that the plain way, used for vector files, gives."""

import numpy as np
import pytest
from PySide6.QtGui import QColor, QImage, QPainter

from workbench.ui.canvas.frame import Frame
from workbench.ui.canvas.marks import Lines, Picture
from workbench.ui.style.theme import LIGHT

SIDE = 180
TURN = np.linspace(0, 2 * np.pi, 41)


def greys(mark, vector):
    image = QImage(SIDE, SIDE, QImage.Format.Format_RGB32)
    image.fill(QColor("white"))
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        mark.paint(painter, Frame((-1, 1, -1, 1), SIDE, SIDE, LIGHT, vector=vector))
    return np.frombuffer(image.constBits(), np.uint8).reshape(SIDE, SIDE, 4)[..., 1].astype(int)


@pytest.mark.parametrize(
    "line",
    [
        [(-3, -2.1), (4, 2.9)],
        [(0.013, -1e9), (0.013, 1e9)],
        [(-1, 0.3), (1, 0.31)],
        np.column_stack([0.8 * np.cos(TURN), 0.6 * np.sin(TURN)]),
    ],
    ids=["slanted", "upright", "nearly level", "ellipse"],
)
def test_a_line_lies_on_the_same_pixels(qapp, line):
    quick, plain = (greys(Lines([np.array(line)], "#000000", 2.6), vector) for vector in (False, True))
    assert (plain < 128).sum() > SIDE
    assert np.abs(quick - plain).max() < 128
    assert (255 - quick).sum() == pytest.approx((255 - plain).sum(), rel=0.06)


def test_a_coarse_picture_is_not_shifted(qapp):
    shades = np.random.default_rng(0).integers(180, 256, (20, 20), dtype=np.uint32)
    picture = Picture(shades * 0x010101 | 0xFF000000, (-1, 1, -1, 1))
    quick, plain = greys(picture, vector=False), greys(picture, vector=True)
    shifts = [(down, across) for down in (-1, 0, 1) for across in (-1, 0, 1)]
    errors = {shift: np.abs(np.roll(quick, shift, (0, 1)) - plain).mean() for shift in shifts}
    assert min(errors, key=errors.get) == (0, 0)
    assert errors[0, 0] < 3


def test_a_segment_is_placed_as_any_line_is_unless_it_must_be_clipped():
    frame, ends = Frame((-1, 3, 0.1, 0.7), SIDE, 2 * SIDE, LIGHT), np.array([(-0.3, 0.2), (3.3, 0.9)])
    assert frame.segment(ends) == tuple(frame.pixels(ends).ravel())
    for far in (1e9, -np.inf, np.nan):
        assert frame.segment(np.array([(0, 0.2), (1, far)])) is None
