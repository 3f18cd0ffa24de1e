"""The container of a project file: a zip of one JSON manifest and raw arrays."""

import io
import json
import math
import os
import struct
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pydantic
from numpy.typing import NDArray
from pydantic_core import to_jsonable_python

from workbench.core.errors import WorkbenchError
from workbench.core.interrupt import checkpoint
from workbench.files.atomic import cause, replacing

FORMAT_VERSION = 3
MANIFEST = "manifest.json"
MAX_MANIFEST_BYTES = 32_000_000
MAX_UNPACKED_BYTES = 600_000_000
_MAX_ITEMS = 200_000  # In a list or object of the manifest. Each wrong one costs an error's memory.
_CHUNK = 1 << 22
# What zipfile and json raise on bad bytes. An offset that points before the file's start is an OSError.
_GARBLED = (
    *(zipfile.BadZipFile, zlib.error, struct.error, EOFError),
    *(OSError, OverflowError, RuntimeError, ValueError),
)


class InvalidContent(Exception):
    """Content that no file may hold. The message is a clause, to follow a colon."""


class StoredArchive:
    """An open project or hand-in. Nothing is unpacked before its size is known to be right."""

    def __init__(self, zipped: zipfile.ZipFile) -> None:
        self._zipped, self._done = zipped, 0
        self._total = sum(member.file_size for member in zipped.infolist())
        _check_sizes(self._member(MANIFEST).file_size, self._total)
        self.manifest: Any = json.loads(self._unpack(MANIFEST).tobytes(), object_hook=_bounded)
        self.version: Any = self.manifest.get("version") if isinstance(self.manifest, dict) else None

    def array(self, name: str, dtype: str, shape: tuple[int, ...]) -> NDArray[Any]:
        if self._member(name).file_size != math.prod(shape) * np.dtype(dtype).itemsize:
            raise InvalidContent(f"{name} has the wrong size")
        return self._unpack(name).view(dtype).reshape(shape, order="F")

    def file(self, name: str, limit: int) -> bytes:
        if self._member(name).file_size > limit:
            raise InvalidContent(f"{name} is over the limit of {limit // 1_000_000} MB")
        return self._unpack(name).tobytes()

    def _member(self, name: str) -> zipfile.ZipInfo:
        if name not in self._zipped.namelist():
            raise InvalidContent(f"it has no {name}")
        member = self._zipped.getinfo(name)
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # The other methods unpack without bound.
            raise InvalidContent(f"{name} is packed by a method other than deflate")
        return member

    def _unpack(self, name: str) -> NDArray[np.uint8]:
        content = np.empty(self._member(name).file_size, np.uint8)
        with self._zipped.open(name) as stream:
            for part in _chunks(content):
                checkpoint(self._done / self._total)
                part[:] = np.frombuffer(stream.read(len(part)), np.uint8).reshape(part.shape)
                self._done += len(part)
        return content


class _BoundedReader(io.BufferedReader):
    """A file that refuses large reads, since zipfile reads a list of contents in one go, however long."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size is not None and size > 2 * _CHUNK:
            raise InvalidContent("its list of contents is too long")
        return super().read(size)


def write_archive(
    path: str | os.PathLike[str], kind: str, content: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]
) -> None:
    """Write the content, and the arrays as they are typed, column by column.

    The same content gives the same bytes.
    """
    manifest = {"format": f"workbench-{kind}", "version": FORMAT_VERSION, **content}
    text = json.dumps(manifest, indent=1, ensure_ascii=False, allow_nan=False, default=to_jsonable_python)
    # For a lone surrogate, Python's escape is also JSON's.
    members = {MANIFEST: np.frombuffer(text.encode("utf-8", "backslashreplace"), np.uint8)}
    members |= {name: array.ravel(order="F").view(np.uint8) for name, array in arrays.items()}
    done, total = 0, sum(map(len, members.values()))
    _check_sizes(len(members[MANIFEST]), total)
    json.loads(text, object_hook=_bounded)  # As opening will.
    with replacing(path) as temporary, zipfile.ZipFile(temporary, "w") as zipped:
        for name, member in members.items():
            with zipped.open(zipfile.ZipInfo(name), "w") as stream:
                for part in _chunks(member):
                    checkpoint(done / total)
                    done += stream.write(part.data)


@contextmanager
def open_archive(path: str | os.PathLike[str], kind: str) -> Iterator[tuple[dict[str, Any], StoredArchive]]:
    """Yield a file's content and its arrays.

    Whatever is wrong with them, in the block too, is a `WorkbenchError`.
    """
    name = Path(path).name
    try:
        stream = _BoundedReader(io.FileIO(os.fspath(path)))
    except OSError as error:
        raise WorkbenchError(f"“{os.fspath(path)}” cannot be opened: {cause(error)}.") from error
    try:
        with stream, zipfile.ZipFile(stream) as zipped:
            archive = StoredArchive(zipped)
            yield _content(archive.manifest, name, kind), archive
    except WorkbenchError:
        raise
    except pydantic.ValidationError as error:
        raise _invalid(error, name) from error
    except (InvalidContent, *_GARBLED) as error:
        reason = error if isinstance(error, InvalidContent) else "its contents are cut short or garbled"
        raise WorkbenchError(f"“{name}” is damaged, or is not a {kind}: {reason}.") from error


def _content(manifest: Any, name: str, kind: str) -> dict[str, Any]:
    if not isinstance(manifest, dict) or manifest.pop("format", None) != f"workbench-{kind}":
        raise InvalidContent("its manifest names another format")
    version = manifest.pop("version", None)
    if type(version) is not int or not 0 < version < 1_000_000:
        raise InvalidContent("its manifest names no version")
    if version > FORMAT_VERSION:
        raise WorkbenchError(
            f"“{name}” was saved by a newer Classifier Workbench, in format {version}; "
            f"this one reads up to format {FORMAT_VERSION}. Update it to open the file."
        )
    return manifest


def _invalid(error: pydantic.ValidationError, name: str) -> WorkbenchError:
    first = error.errors(include_input=False)[0]
    place = ascii(".".join(map(str, first["loc"]))[:120])[1:-1]  # A key is the file's own text.
    if first["type"] in ("unexpected_keyword_argument", "union_tag_invalid", "literal_error"):
        return WorkbenchError(
            f"“{name}” was saved by a newer Classifier Workbench, or is damaged: "
            f"this one does not know what it has at {place}."
        )
    reason = first["msg"].removeprefix("Value error, ")
    return WorkbenchError(f"“{name}” is damaged: at {place}, {reason[:1].lower()}{reason[1:]}.")


def _bounded(part: dict[str, Any]) -> dict[str, Any]:
    if any(len(items) > _MAX_ITEMS for items in (part, *part.values()) if isinstance(items, dict | list)):
        raise InvalidContent(f"it has more than the limit of {_MAX_ITEMS:,} items in a list")
    return part


def _check_sizes(manifest: int, total: int) -> None:
    for size, limit, noun in [(total, MAX_UNPACKED_BYTES, "data"), (manifest, MAX_MANIFEST_BYTES, "text")]:
        if size > limit:
            raise InvalidContent(f"it has more than the limit of {limit // 1_000_000} MB of {noun}")


def _chunks(content: NDArray[np.uint8]) -> Iterator[NDArray[np.uint8]]:
    return (content[start : start + _CHUNK] for start in range(0, len(content), _CHUNK))
