"""Looks inside an OpenDocument spreadsheet to see what reading it would cost.

calamine builds every sheet as it opens the file, and one attribute can repeat a cell a billion times.
"""

import io
import re
import zipfile
from xml.parsers import expat

from workbench.core.errors import WorkbenchError
from workbench.core.interrupt import checkpoint
from workbench.files.tables import limits
from workbench.files.tables.archive import Extent
from workbench.files.tables.package import Attributes

_CELLS = ("table:table-cell", "table:covered-table-cell")
# As “#DIV/0!”, “#N/A” or “Err:502” in any language; not the “###” of a narrow column.
_ERROR = re.compile(r"#[¡¿]?[^\W\d][\w/.]*[!?]|#(N/?[ADV]|Н/Д|N\.D\.)|(Err\w*|Fehler) ?: ?[57]\d\d")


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
        self._errors: dict[str, list[tuple[range, range]]] = {}
        self._suspect: tuple[range, range] | None = None  # The cell at hand, if it may be an error.
        self._in_comment = False
        self.readable = raw
        self._sheet = ""
        self._earlier_cells = self._height = self._width = self._row = self._column = 0
        self._rows_repeated = self._copies = 1
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text
        with archive.open("content.xml") as stream:
            while chunk := stream.read(65_536):
                checkpoint(0.0)
                parser.Parse(chunk)
        parser.Parse(b"", True)

    def measure(self, sheet: str, progress: float) -> Extent:
        return Extent(self._heights.get(sheet, 0), 0, self._errors.get(sheet, ()))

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
                self._watch_for_error(attributes, repeated)
        elif tag == "office:annotation":
            self._in_comment = True
        elif tag == "text:s":
            self._add_text(_times(attributes, "text:c"))

    def _watch_for_error(self, attributes: Attributes, repeated: int) -> None:
        """Records a cell that LibreOffice marked as an error, or notes one that may be.

        An error is stored as 0 or as text, and unless LibreOffice has marked it, its text must tell.
        """
        place = (
            range(self._row - self._rows_repeated, self._row),
            range(self._column - repeated, self._column),
        )
        if attributes.get("calcext:value-type") == "error":
            self._errors.setdefault(self._sheet, []).append(place)
        elif attributes.get("office:value") == "0" or (
            "table:formula" in attributes and not attributes.get("office:string-value")
        ):
            self._suspect = place

    def _end(self, tag: str) -> None:
        if tag in _CELLS:
            self._suspect = None
        elif tag == "office:annotation":
            self._in_comment = False

    def _text(self, text: str) -> None:
        self._add_text(len(text.encode()))
        if self._suspect and not self._in_comment and _ERROR.fullmatch(text.strip()):
            self._errors.setdefault(self._sheet, []).append(self._suspect)

    def _add_text(self, length: int) -> None:
        self._unpacked += length * self._copies
        limits.check_unpacked(self._name, self._unpacked)


def _times(attributes: Attributes, key: str) -> int:
    return max(1, int(attributes.get(key, 1)))
