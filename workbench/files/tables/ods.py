"""Looks inside an OpenDocument spreadsheet to see what reading it would cost.

calamine builds every sheet as it opens the file, and one attribute can repeat a cell a billion times.
"""

import io
import zipfile
from xml.parsers import expat

from workbench.core.errors import WorkbenchError
from workbench.core.interrupt import checkpoint
from workbench.files.tables import limits
from workbench.files.tables.archive import Attributes, Extent

_CELLS = ("table:table-cell", "table:covered-table-cell")


def is_ods(raw: bytes) -> bool:
    return {"mimetype", "content.xml"} <= set(zipfile.ZipFile(io.BytesIO(raw)).namelist())


class OdsArchive:
    def __init__(self, raw: bytes, name: str) -> None:
        archive = zipfile.ZipFile(io.BytesIO(raw))
        self._name, self._unpacked = name, sum(part.file_size for part in archive.infolist())
        limits.check_unpacked(name, self._unpacked)
        if b"spreadsheet" not in archive.read("mimetype"):
            raise WorkbenchError(f"“{name}” is a document but no spreadsheet; save the table as CSV.")
        if b"encryption-data" in archive.read("META-INF/manifest.xml"):
            raise WorkbenchError(f"“{name}” is password-protected; save it without a password.")
        self._heights: dict[str, int] = {}
        self._sheet = ""
        self._earlier_cells = self._height = self._width = self._row = self._column = 0
        self._rows_repeated = self._copies = 1
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.CharacterDataHandler = lambda text: self._add_text(len(text.encode()))
        with archive.open("content.xml") as stream:
            while chunk := stream.read(65_536):
                checkpoint(0.0)
                parser.Parse(chunk)
        parser.Parse(b"", True)

    def measure(self, sheet: str, progress: float) -> Extent:
        return Extent(self._heights.get(sheet, 0), 0)

    def _start(self, tag: str, attributes: Attributes) -> None:
        if tag == "table:table":
            self._earlier_cells += self._height * self._width
            self._sheet = attributes.get("table:name", "")
            self._height = self._width = self._row = 0
        elif tag == "table:table-row":
            self._rows_repeated = _times(attributes, "table:number-rows-repeated")
            self._row, self._column = self._row + self._rows_repeated, 0
        elif tag in _CELLS:
            repeated = _times(attributes, "table:number-columns-repeated")
            self._column += repeated
            self._copies = 1
            if any(key.startswith("office:") or key == "table:formula" for key in attributes):
                self._copies = repeated * self._rows_repeated
                self._height = self._heights[self._sheet] = self._row
                self._width = max(self._width, self._column)
                limits.check_sheet(self._name, self._height, self._width, f"row {self._row:,}")
                limits.check_sheets(self._name, self._earlier_cells + self._height * self._width)
                self._add_text(sum(map(len, attributes.values())) if self._copies > 1 else 0)
        elif tag == "text:s":
            self._add_text(_times(attributes, "text:c"))

    def _add_text(self, length: int) -> None:
        self._unpacked += length * self._copies
        limits.check_unpacked(self._name, self._unpacked)


def _times(attributes: Attributes, key: str) -> int:
    return max(1, int(attributes.get(key, 1)))
