"""Unpacks a table that comes as .gz, .bz2 or .xz, or alone in a zip file."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from typing import cast

from workbench.core.errors import WorkbenchError
from workbench.core.interrupt import checkpoint
from workbench.files.recognition import sole_member
from workbench.files.tables import limits

ZIP = b"PK\3\4"
_BZIP2 = re.compile(rb"BZh[1-9]1AY&SY")
_PIECE = 1 << 20
_MOST_LAYERS = 2  # A web server may compress a file that is compressed already.


def unpacked(raw: bytes, name: str) -> bytes:
    """The contents of a compressed file, or the same bytes if they are not compressed."""
    try:
        for _ in range(_MOST_LAYERS):
            if (stream := _opened(raw, name)) is None:
                break
            contents = io.BytesIO()
            with stream:
                while piece := stream.read(_PIECE):
                    checkpoint(0.0)
                    contents.write(piece)
                    limits.check_decompressed(name, contents.tell())
            raw = contents.getvalue()
    except WorkbenchError:
        raise
    except (
        *(zipfile.BadZipFile, zlib.error, lzma.LZMAError),
        *(EOFError, OSError, OverflowError, RuntimeError, ValueError),
    ) as error:
        raise WorkbenchError(
            f"“{name}” is damaged or cut short, and cannot be unpacked; download or save it again."
        ) from error
    return raw


def _opened(raw: bytes, name: str) -> io.BufferedIOBase | None:
    packed = io.BytesIO(raw)
    if raw.startswith(b"\x1f\x8b"):
        return gzip.GzipFile(fileobj=packed)
    if _BZIP2.match(raw):
        return bz2.BZ2File(packed)
    if raw.startswith(b"\xfd7zXZ\0"):
        return lzma.LZMAFile(packed)
    if not raw.startswith(ZIP):
        return None
    zipped = zipfile.ZipFile(packed)
    member = sole_member(zipped)
    if member is None or member.filename.endswith((".npy", ".xml")):  # A part of an .npz or a document.
        return None
    if member.flag_bits & 1:
        raise WorkbenchError(f"“{name}” is password-protected; unpack it, and open the table in it.")
    return cast(io.BufferedIOBase, zipped.open(member))
