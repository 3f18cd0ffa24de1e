"""Looks inside an xlsx file to see what reading it would cost.

calamine fills the whole rectangle around a sheet's values, copies shared text into each cell, and ends the
process if memory runs out. A small file can ask for terabytes, so a sheet is measured first.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache

from workbench.core.errors import WorkbenchError
from workbench.core.interrupt import Cancelled
from workbench.files.tables import limits
from workbench.files.tables.package import Attributes, Package, local_name
from workbench.files.tables.spelling import quoted

_COLUMN = re.compile(r"[A-Za-z]{1,7}")


@contextmanager
def refusing_damage(name: str) -> Iterator[None]:
    """Reports any failure inside it as a damaged workbook.

    zipfile, expat and calamine have many errors for a bad file, and a Rust panic is no Exception.
    """
    try:
        yield
    except (WorkbenchError, Cancelled, KeyboardInterrupt, SystemExit, MemoryError):
        raise
    except BaseException as error:
        raise WorkbenchError(
            f"“{name}” is damaged and cannot be read; save it again from a spreadsheet."
        ) from error


@dataclass(frozen=True)
class Extent:
    rows: int  # From row 1 to the last value.
    uncalculated: int  # Formulas without a stored result.
    errors: Sequence[tuple[range, range]] = ()  # Rows and columns, from 0, of error cells that store a value.


class XlsxArchive:
    def __init__(self, raw: bytes, name: str) -> None:
        self._name = name
        self._package = Package(raw, name)
        self._text_lengths = self._shared_text_lengths()
        self.readable = self._package.in_usual_layout()

    def measure(self, sheet: str, progress: float) -> Extent:
        """Measures a sheet from its cells, and refuses one past the limits. Its stated size is ignored."""
        measurer = _SheetMeasurer(self._name, self._text_lengths, self._package.unpacked_size)
        self._package.walk(self._package.sheets[sheet], measurer.start, measurer.text, progress)
        return Extent(measurer.rows, measurer.uncalculated)

    def _shared_text_lengths(self) -> list[int]:
        lengths = [0]  # Of what stands before the first entry.

        def start(tag: str, attributes: Attributes) -> None:
            if local_name(tag) == "si":
                lengths.append(0)
            if max(len(lengths), int(attributes.get("uniqueCount", 0))) > limits.MAX_SHEET_CELLS:
                raise WorkbenchError(
                    f"“{self._name}” has more than the limit of {limits.MAX_SHEET_CELLS:,} different texts."
                )

        def text(data: str) -> None:
            lengths[-1] += len(data.encode())

        if self._package.texts:
            self._package.walk(self._package.texts, start, text)
        return lengths[1:]


class _SheetMeasurer:
    """Follows a sheet's XML, and stops at the first value that takes it past a limit."""

    def __init__(self, name: str, text_lengths: list[int], unpacked: int) -> None:
        self._name, self._text_lengths, self._unpacked = name, text_lengths, unpacked
        self.rows = self.uncalculated = self._columns = 0
        self._row = self._column = 0  # Where the last cell stood, from 1. A file need not say.
        self._cell: Attributes = {}
        self._tag = ""
        self._awaits_result = False

    def start(self, tag: str, attributes: Attributes) -> None:
        previous, self._tag = self._tag, (tag := local_name(tag))
        if tag == "c":
            self._cell, self._awaits_result = attributes, False
            self._column += 1
            if place := attributes.get("r"):
                letters = place.rstrip("0123456789")
                self._row, self._column = int(place[len(letters) :]), _column_number(letters)
        elif tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 1)), 0
        elif tag == "f" and previous == "c":  # Sparklines and rules for cells have formulas too.
            self._awaits_result = self._cell.get("t") != "str"  # Whose result can be no text at all.
            self.uncalculated += self._awaits_result
        elif tag in ("v", "is") and (self._row > self.rows or self._column > self._columns):
            self.rows, self._columns = max(self.rows, self._row), max(self._columns, self._column)
            place = self._cell.get("r") or f"row {self._row:,}"
            limits.check_sheet(self._name, self.rows, self._columns, quoted(place))

    def text(self, data: str) -> None:
        if self._tag != "v" or data.isspace():
            return
        self.uncalculated -= self._awaits_result
        self._awaits_result = False
        if self._cell.get("t") == "s":
            self._unpacked += self._text_lengths[int(data)]
            limits.check_unpacked(self._name, self._unpacked)


@lru_cache(maxsize=limits.MAX_COLUMNS)
def _column_number(letters: str) -> int:
    if not _COLUMN.fullmatch(letters):
        raise ValueError(f"{letters} names no column")
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(letters.upper()[::-1]))
