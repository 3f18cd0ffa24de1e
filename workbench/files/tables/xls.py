"""Looks inside an Excel 97–2003 workbook to see what reading it would cost.

calamine builds every sheet as it opens the file. The file is a small file system (MS-CFB), in which one
stream holds the workbook's records (MS-XLS).
"""

from collections.abc import Iterator, Sequence
from struct import unpack_from

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.core.interrupt import checkpoint
from workbench.files.tables import limits
from workbench.files.tables.archive import Extent

OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"

_LAST_SECTOR = 0xFFFFFFFA  # Higher numbers end a chain.
_START, _PASSWORD, _DIMENSIONS, _TEXTS, _CONTINUED = 0x809, 0x2F, 0x200, 0xFC, 0x3C
_SHARED_TEXT, _SEVERAL_NUMBERS = 0xFD, 0xBD
_VALUES = frozenset({0x06, 0xD6, 0x203, 0x204, 0x205, 0x27E, _SHARED_TEXT, _SEVERAL_NUMBERS})
_MOST_ROWS, _MOST_COLUMNS = 65_536, 256


class XlsArchive:
    def __init__(self, raw: bytes, name: str) -> None:
        stream = _workbook_stream(raw)
        if stream is None:
            raise _locked(name)
        self.readable = raw
        earlier_cells = height = width = self._tallest = 0
        unpacked = len(raw)
        lengths: list[int] = []
        for kind, parts in _records(stream):
            if kind in _VALUES:
                row, column = unpack_from("<HH", parts[0])
                if kind == _SEVERAL_NUMBERS:
                    column += (len(parts[0]) - 6) // 6 - 1
                elif kind == _SHARED_TEXT:
                    unpacked += lengths[unpack_from("<I", parts[0], 6)[0]]
                    limits.check_unpacked(name, unpacked)
                if row >= height or column >= width:
                    height, width = max(height, row + 1), max(width, column + 1)
                    self._tallest = max(self._tallest, height)
                    limits.check_sheet(name, height, width, f"row {row + 1:,}")
                    limits.check_sheets(name, earlier_cells + height * width)
            elif kind == _START:
                earlier_cells, height, width = earlier_cells + height * width, 0, 0
            elif kind == _TEXTS:
                lengths = list(_text_lengths(parts))
            elif kind == _DIMENSIONS and len(parts[0]) == 14:  # calamine sets this much room aside.
                top, bottom, _, right = unpack_from("<IIHH", parts[0])
                if max(top, bottom) > _MOST_ROWS or right > _MOST_COLUMNS + 1:
                    raise ValueError("a sheet is larger than the format allows")
            elif kind == _PASSWORD:
                raise _locked(name)

    def measure(self, sheet: str, progress: float) -> Extent:
        """An upper bound on the sheet's rows, which is the height of the tallest sheet."""
        return Extent(self._tallest, 0)


def _locked(name: str) -> WorkbenchError:
    return WorkbenchError(
        f"“{name}” is a password-protected Office file, or no workbook; "
        "save it as .xlsx without a password, or as CSV."
    )


def _workbook_stream(raw: bytes) -> bytes | None:
    (shift,) = unpack_from("<H", raw, 30)
    if shift not in (9, 12):
        return None
    size = 1 << shift
    body = raw[size:]
    directory, _, small, small_table, _, more = unpack_from("<6I", raw, 48)
    places = _numbers(raw[76:512])
    while more < _LAST_SECTOR:
        *listed, more = _numbers(body[more * size : (more + 1) * size])
        places += listed
        if len(places) > 109 + size + len(raw) // size:
            raise ValueError("the list of sectors runs in a circle")
    table = _numbers(b"".join(body[n * size : (n + 1) * size] for n in places if n < _LAST_SECTOR))
    entries = _chain(body, size, table, directory)
    found = {
        entries[at : at + 64].decode("utf-16-le", "replace").partition("\0")[0].lower(): at
        for at in reversed(range(0, len(entries), 128))
    }
    if (at := found.get("workbook", found.get("book"))) is None:  # The format ignores letter case.
        return None
    first, length = unpack_from("<II", entries, at + 116)
    if length >= small:
        return _chain(body, size, table, first)[:length]
    short_streams = _chain(body, size, table, unpack_from("<I", entries, 116)[0])
    return _chain(short_streams, 64, _numbers(_chain(body, size, table, small_table)), first)[:length]


def _numbers(raw: bytes) -> list[int]:
    return list(np.frombuffer(raw, "<u4").tolist())


def _chain(body: bytes, size: int, following: Sequence[int], sector: int) -> bytes:
    parts: list[bytes] = []
    while sector < _LAST_SECTOR:
        if len(parts) * size > len(body):
            raise ValueError("a chain of sectors runs in a circle")
        parts.append(body[sector * size : (sector + 1) * size])
        sector = following[sector]
    return b"".join(parts)


def _records(stream: bytes) -> Iterator[tuple[int, list[bytes]]]:
    """Yields each record's kind, and its data with that of the records that continue it."""
    at = seen = kind = 0
    parts: list[bytes] = []
    while at + 4 <= len(stream):
        following, length = unpack_from("<HH", stream, at)
        if following != _CONTINUED:
            yield kind, parts
            kind, parts = following, []
        parts.append(stream[at + 4 : at + 4 + length])
        at, seen = at + 4 + length, seen + 1
        if not seen % 10_000:
            checkpoint(0.0)
    yield kind, parts


def _text_lengths(parts: Sequence[bytes]) -> Iterator[int]:
    """Yields the length in bytes of each shared text.

    A text that runs into the next part says again how wide its letters are.
    """
    rest = iter(parts)
    part, at = next(rest), 8
    while True:
        while at >= len(part):
            if (following := next(rest, None)) is None:
                return
            part, at = following, at - len(part)
        letters, flags = unpack_from("<HB", part, at)
        at, extras = at + 3, 0
        if flags & 8:  # Runs of formatting.
            at, extras = at + 2, 4 * unpack_from("<H", part, at)[0]
        if flags & 4:  # Phonetic guides.
            at, extras = at + 4, extras + unpack_from("<I", part, at)[0]
        width = 1 + (flags & 1)
        yield letters * width
        while letters > (room := (len(part) - at) // width):
            letters, part, at = letters - room, next(rest), 1
            width = 1 + (part[0] & 1)
        at += letters * width + extras
