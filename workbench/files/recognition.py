"""Knows the workbench's files by their contents, since browsers and course sites rename and zip them."""

import os
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path, PurePosixPath

from workbench.files.archive import MANIFEST, MAX_UNPACKED_BYTES

_PROJECT = ".workbench"
_ENDINGS = {b"project": _PROJECT, b"hand-in": ".handin"}
_FORMAT = re.compile(rb'"format":\s*"workbench-(project|hand-in)"')
_ZIP, _NAME_AT, _HEAD = b"PK\3\4", 30, 400
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, OverflowError, RuntimeError, ValueError)
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # zipfile unpacks the others without bound.
_ADDED_TO_A_NAME = re.compile(r"(?i)\.(workbench|zip|bin|dat|txt|download)(?=$|[. (_-])")


def true_ending(path: str | os.PathLike[str]) -> str:
    """Return the proper ending of a project or a hand-in, whatever its name, or another file's own."""
    file = Path(path)
    with suppress(*_UNREADABLE):
        if file.is_file():  # A pipe can be read only once.
            with file.open("rb") as stream:
                head = stream.read(_HEAD)
            if ending := _ending_at_start(head) or (head.startswith(_ZIP) and _ending_inside(file)):
                return ending
    return file.suffix.lower()


def project_title(path: Path) -> str:
    """Return a file's name less its endings: “lab.workbench (1).zip” gives “lab (1)”."""
    if path.suffix.lower() == _PROJECT:
        return path.stem
    return _ADDED_TO_A_NAME.sub("", path.name) or "Untitled"


@contextmanager
def unwrapped(path: str | os.PathLike[str]) -> Iterator[str | os.PathLike[str]]:
    """Yield a temporary copy of the project that a zip file holds alone, or else the path as it is."""
    with ExitStack() as stack:
        with suppress(*_UNREADABLE), zipfile.ZipFile(path) as zipped:
            if (member := sole_member(zipped)) and _ending_at_start(_head_of(zipped, member)):
                copy = Path(stack.enter_context(tempfile.TemporaryDirectory())) / Path(path).name
                with zipped.open(member) as packed, copy.open("wb") as unpacked:
                    shutil.copyfileobj(packed, unpacked)
                path = copy
        yield path


def files_in(zipped: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """Return a zip file's members, without folders and the hidden files that a Mac adds."""
    members = [member for member in zipped.infolist() if not member.filename.endswith("/")]
    return [m for m in members if not PurePosixPath(m.filename).name.startswith(("._", ".DS_Store"))]


def sole_member(zipped: zipfile.ZipFile) -> zipfile.ZipInfo | None:
    """Return a zip file's member if it has only one and that is safe to unpack, or else None."""
    members = files_in(zipped)
    return members[0] if len(members) == 1 and members[0].compress_type in _BOUNDED_METHODS else None


def _ending_at_start(head: bytes) -> str | None:
    """Return the ending that a file's first bytes call for, or None.

    The manifest is written first and uncompressed, so even a file that is cut short shows it.
    """
    is_manifest = head.startswith(_ZIP) and head.startswith(MANIFEST.encode(), _NAME_AT)
    return _ending_in_manifest(head) if is_manifest else None


def _ending_in_manifest(text: bytes) -> str | None:
    named = _FORMAT.search(text)
    return _ENDINGS[named[1]] if named else None


def _ending_inside(file: Path) -> str | None:
    with zipfile.ZipFile(file) as zipped:
        if MANIFEST in zipped.namelist():
            return _ending_in_manifest(_head_of(zipped, zipped.getinfo(MANIFEST)))
        member = sole_member(zipped)
        return _ending_at_start(_head_of(zipped, member)) if member else None


def _head_of(zipped: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.compress_type not in _BOUNDED_METHODS or member.file_size > MAX_UNPACKED_BYTES:
        return b""
    with zipped.open(member) as stream:
        return stream.read(_HEAD)
