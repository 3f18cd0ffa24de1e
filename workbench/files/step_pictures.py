"""The pictures of a lesson's steps: read under limits, and stored in the project file."""

import hashlib
import io
import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from workbench.core.errors import WorkbenchError
from workbench.core.project.lesson import StepPicture
from workbench.core.settings import settings
from workbench.files.archive import InvalidContent, StoredArchive
from workbench.files.atomic import cause

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_PICTURE_BYTES = 20_000_000
MAX_PICTURE_PIXELS = 50_000_000
MAX_PICTURE_SIDE = 2_048  # A longer picture is reduced to this.
PICTURE_ENDINGS = (".png", ".jpg", ".jpeg", ".gif", ".bmp")
_STORED = ("PNG", "JPEG")
_LOSSLESS_UP_TO = 1_000_000  # Bytes. A larger PNG is a photograph, as a rule.
_TOO_LARGE = f"it is over the limit of {MAX_PICTURE_BYTES // 1_000_000} MB"


@settings
class PictureRecord:
    digest: Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]  # It names the archive's member.
    description: str = ""


def read_picture(content: bytes, description: str = "") -> StepPicture:
    """Return a pasted or dropped picture upright, on white, and with nothing but its pixels.

    One whose longer side is over `MAX_PICTURE_SIDE` is reduced. A `WorkbenchError` says why one is refused.
    """
    from PIL import Image

    try:
        image = _decoded(content, (*_STORED, "GIF", "BMP"))
    except InvalidContent as error:
        raise WorkbenchError(f"The picture cannot be used: {error}.") from error
    was_lossy = content.startswith(b"\xff\xd8")
    if image.mode.startswith("I"):  # Pillow would clip 16 bits of grey, and not scale them.
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    image = image.convert("RGBA")
    image.thumbnail((MAX_PICTURE_SIDE, MAX_PICTURE_SIDE), Image.Resampling.LANCZOS)
    # A new image has no metadata, and on white, black ink can be read in the dark theme too.
    clean = Image.new("RGB", image.size, "white")
    clean.paste(image, mask=image)
    stored = b"" if was_lossy else _encoded(clean, "PNG")
    if was_lossy or len(stored) > _LOSSLESS_UP_TO:
        lossy = _encoded(clean, "JPEG")
        stored = lossy if was_lossy else min(stored, lossy, key=len)
    return StepPicture(stored, *clean.size, description)


def read_picture_file(path: str | os.PathLike[str], description: str = "") -> StepPicture:
    try:
        with Path(path).open("rb") as stream:
            return read_picture(stream.read(MAX_PICTURE_BYTES + 1), description)
    except OSError as error:
        raise WorkbenchError(f"“{Path(path).name}” cannot be opened: {cause(error)}.") from error


def pixels_of(picture: StepPicture) -> bytes:
    """Return the red, green and blue of each pixel, row by row."""
    return _decoded(picture.content, _STORED).convert("RGB").tobytes()


def record_of(picture: StepPicture) -> PictureRecord:
    digest = hashlib.sha256(picture.content).hexdigest()[:32]
    return PictureRecord(digest=digest, description=picture.description)


def encode_pictures(pictures: Iterable[StepPicture]) -> dict[str, NDArray[np.uint8]]:
    """Return the archive's members. A picture that several steps show is stored once."""
    return {_member(record_of(one)): np.frombuffer(one.content, np.uint8) for one in pictures}


def decode_pictures(
    records: Iterable[PictureRecord], archive: StoredArchive
) -> dict[PictureRecord, StepPicture]:
    """Return the stored pictures, each checked. Call it inside `open_archive`, which words the errors."""
    checked: dict[str, tuple[bytes, int, int]] = {}
    found = {}
    for record in records:
        if (name := _member(record)) not in checked:
            content = archive.file(name, MAX_PICTURE_BYTES)
            try:
                checked[name] = content, *_decoded(content, _STORED, MAX_PICTURE_SIDE).size
            except InvalidContent as error:
                raise InvalidContent(f"a picture cannot be shown, since {error}") from error
        found[record] = StepPicture(*checked[name], record.description)
    return found


def _member(record: PictureRecord) -> str:
    return f"pictures/{record.digest}"


def _encoded(image: "Image", kind: str) -> bytes:
    image.save(stream := io.BytesIO(), kind, quality=90, subsampling=0)
    return stream.getvalue()


def _decoded(content: bytes, kinds: tuple[str, ...], longest: int = MAX_PICTURE_PIXELS) -> "Image":
    """Return the picture upright. Its size is judged from its header, before any pixel is decoded."""
    from PIL import BmpImagePlugin, GifImagePlugin, ImageOps, JpegImagePlugin, PngImagePlugin

    # `Image.open` would warn of a large picture before it can be refused.
    readers = {
        "PNG": (b"\x89PNG", PngImagePlugin.PngImageFile),
        "JPEG": (b"\xff\xd8", JpegImagePlugin.JpegImageFile),
        "GIF": (b"GIF8", GifImagePlugin.GifImageFile),
        "BMP": (b"BM", BmpImagePlugin.BmpImageFile),
    }
    if len(content) > MAX_PICTURE_BYTES:
        raise InvalidContent(_TOO_LARGE)
    reader = next((readers[kind][1] for kind in kinds if content.startswith(readers[kind][0])), None)
    if reader is None:
        raise InvalidContent(f"it is not a {', '.join(kinds[:-1])} or {kinds[-1]} picture")
    try:
        image: Image = reader(io.BytesIO(content))
        if image.width * image.height > MAX_PICTURE_PIXELS:
            raise InvalidContent(f"it is over the limit of {MAX_PICTURE_PIXELS // 1_000_000} million pixels")
        if max(image.size) > longest:
            raise InvalidContent(f"a side of it is over the limit of {longest:,} pixels")
        image.draft(None, (MAX_PICTURE_SIDE, MAX_PICTURE_SIDE))
        image.load()
        ImageOps.exif_transpose(image, in_place=True)
    except InvalidContent:
        raise
    except Exception as error:  # Pillow has no common type for what it cannot decode.
        raise InvalidContent("it is cut short or garbled") from error
    return image
