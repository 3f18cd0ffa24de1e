"""A figure's scene as PNG, SVG, PDF or GIF, or in words."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from functools import partial
from io import BytesIO
from pathlib import Path

import numpy as np
from PySide6.QtCore import QBuffer, QMarginsF, QRect, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from workbench.core.errors import WorkbenchError
from workbench.core.interrupt import checkpoint
from workbench.core.models.fitting import Fit, Unfit
from workbench.core.project.project import Project
from workbench.core.project.view import View
from workbench.files.atomic import replacing
from workbench.live.state.asking import Asking
from workbench.live.work.task import Steps
from workbench.ui.export.figure import Figure, Layout
from workbench.ui.style.font import CSS_FAMILIES

MOST_FRAMES = 100
_MOST_GIF_PIXELS = 4_200_000  # In a frame. All frames are held at once.
_GIF_LASTS = 6_000  # Milliseconds, within the limits below.
_FRAME_LASTS = (60, 600)
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _painted(paint: Callable[[QBuffer], object]) -> bytes:
    """Return the bytes that `paint` writes. They go to memory, as Qt keeps quiet about a full disk."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    paint(buffer)
    return bytes(buffer.data().data())


def _png(image: QImage, buffer: QBuffer) -> None:
    image.save(buffer, "PNG")  # type: ignore[call-overload]


def _svg(figure: Figure, buffer: QBuffer) -> None:
    svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    size = QSize(figure.layout.width, figure.layout.height)
    svg.setOutputDevice(buffer)
    svg.setTitle(figure.plots[0][0].title)
    svg.setSize(size)
    svg.setViewBox(QRect(0, 0, size.width(), size.height()))
    svg.setResolution(figure.plots[0][0].logicalDpiX())
    with QPainter(svg) as painter:
        figure.paint(painter)


def _well_formed(svg: bytes) -> bytes:
    """Replace the characters that XML forbids, which Qt passes on, by the sign for an unknown one."""
    return _NOT_XML.sub("\ufffd", svg.decode(errors="replace")).encode()


def _with_css_families(svg: bytes) -> bytes:
    """Add fallback fonts. Qt names only one, and a browser that lacks it would use serifs."""
    return re.sub(rb'(<[^<>]*\sfont-family=")[^"]*', rb"\1" + CSS_FAMILIES.encode(), svg)


def svg_bytes(figure: Figure) -> bytes:
    return _with_css_families(_well_formed(_painted(partial(_svg, figure))))


def _pdf(figure: Figure, buffer: QBuffer) -> None:
    # At any other resolution than the screen's, the axes come out misplaced.
    pdf, dots = QPdfWriter(buffer), figure.plots[0][0].logicalDpiX()
    pdf.setResolution(dots)
    inches = QSizeF(figure.layout.width, figure.layout.height) / dots
    pdf.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch))
    pdf.setPageMargins(QMarginsF())
    with QPainter(pdf) as painter:
        figure.paint(painter)


def _gif(figure: Figure) -> Steps[bytes]:
    from PIL import Image

    from workbench.ui.export.palette import Palette

    layout, playback = figure.layout, figure.workspace.playback
    film = figure.plots[0][0].film(figure.workspace.scene())
    moments = len(playback.timeline.steps) if playback.timeline else 0
    if not (film or moments):
        raise WorkbenchError("This fit takes no steps, so there is no playback to record.")
    if layout.width * layout.height * layout.scale**2 > _MOST_GIF_PIXELS:
        raise WorkbenchError(f"A GIF may have at most {_MOST_GIF_PIXELS:,} pixels in a frame.")

    # One palette for all frames, so that what stands still does not shimmer.
    if not film:
        playback.seek(moments)
    yield from figure.settle()
    palette = yield from figure.in_background(partial(Palette, figure.image(), figure.theme))
    # Of a long run, the early steps are shown most densely: most happens there.
    indices = np.arange(len(film) or moments)
    if len(indices) > MOST_FRAMES:
        shares = np.linspace(0, 1, MOST_FRAMES)
        indices = np.arange(MOST_FRAMES) + np.round(shares**2 * (len(indices) - MOST_FRAMES)).astype(int)
    frames = []
    for index in indices:
        if film:
            figure.workspace.document.look(**film[index])
        else:
            playback.seek(int(index))
        yield from figure.settle()
        frames.append(palette.applied_to(figure.image()))
        yield 0.9 * len(frames) / len(indices)

    def encode() -> bytes:
        def later() -> Iterator[Image.Image]:
            for one in frames[1:]:
                checkpoint()
                yield one

        each = 10 * round(np.clip(_GIF_LASTS / len(frames), *_FRAME_LASTS) / 10)
        durations = [each] * (len(frames) - 1) + [each if film else 1500]
        frames[0].save(
            file := BytesIO(), "GIF", save_all=True, append_images=later(), duration=durations, loop=0
        )
        return file.getvalue()

    return (yield from figure.in_background(encode))


def picture_image(
    project: Project,
    view: View,
    layout: Layout,
    known: Mapping[int, Fit | Unfit],
    asking: Asking | None = None,
) -> Steps[QImage]:
    with closing(Figure(project, view, layout, known, vector=False, asking=asking)) as figure:
        yield from figure.settle()
        return figure.image()


def write_picture(
    project: Project,
    view: View,
    layout: Layout,
    known: Mapping[int, Fit | Unfit],
    path: Path,
    asking: Asking | None = None,
) -> Steps[None]:
    """Write a picture. `known` holds results that need no new fit, and `asking` brings a question's veil."""
    content = yield from picture_bytes(project, view, layout, known, path.suffix.lower(), asking)
    with replacing(path) as temporary:
        temporary.write_bytes(content)


def picture_bytes(
    project: Project,
    view: View,
    layout: Layout,
    known: Mapping[int, Fit | Unfit],
    suffix: str,
    asking: Asking | None = None,
) -> Steps[bytes]:
    with closing(
        Figure(project, view, layout, known, vector=suffix in (".svg", ".pdf"), asking=asking)
    ) as figure:
        yield from figure.settle()
        if suffix == ".gif":
            content = yield from _gif(figure)
        elif suffix == ".txt":
            content = f"{figure.describe()}\n".encode()
        elif suffix == ".png":
            content = yield from figure.in_background(partial(_painted, partial(_png, figure.image())))
        elif suffix == ".svg":
            content = svg_bytes(figure)
        else:
            content = _painted(partial(_pdf, figure))
    return content
