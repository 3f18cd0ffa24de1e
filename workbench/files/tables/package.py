"""Finds the parts of an xlsx file by its relationships, since the format fixes none of their paths."""

import io
import posixpath
import shutil
import zipfile
from collections.abc import Callable
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.parsers import expat

from workbench.core.errors import WorkbenchError
from workbench.core.interrupt import checkpoint
from workbench.core.wording import listing
from workbench.files.recognition import files_in
from workbench.files.tables import limits
from workbench.files.tables.spelling import quoted

Attributes = dict[str, str]

_CHUNK = 65_536
_WORKBOOK, _TEXTS, _STYLES = "xl/workbook.xml", "xl/sharedStrings.xml", "xl/styles.xml"
_RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


class Package:
    def __init__(self, raw: bytes, name: str) -> None:
        self._raw, self._zip = raw, zipfile.ZipFile(io.BytesIO(raw))
        self._parts = {part.filename.replace("\\", "/").lower(): part for part in self._zip.infolist()}
        self.unpacked_size = sum(part.file_size for part in self._zip.infolist())
        limits.check_unpacked(name, self.unpacked_size)
        self._workbook = _of_type(self._links_from(""), "officeDocument") or _WORKBOOK
        is_xml = self._workbook in self._parts and not self._workbook.endswith(".bin")
        if not is_xml or not (sheets := self._all(self._workbook, "sheet")):
            raise WorkbenchError(self._refusal(name))
        self._links = self._links_from(self._workbook)
        self.sheets = {
            sheet["name"]: self._links[link]["part"]
            for sheet in reversed(sheets)
            for key, link in sheet.items()
            if key.endswith(":id") and link in self._links
        }
        self.texts = self._beside_workbook("sharedStrings")

    def in_usual_layout(self) -> bytes:
        """The file's bytes, repacked if its parts are not in Excel's usual places, which calamine needs."""
        usual = {_WORKBOOK: self._workbook, _TEXTS: self.texts, _STYLES: self._beside_workbook("styles")}
        links = {key: link for key, link in self._links.items() if link["part"] in self.sheets.values()}
        if all(part in (None, place.lower()) for place, part in usual.items()) and all(
            link["part"] == "xl/" + link["Target"].lower().removeprefix("/xl/") for link in links.values()
        ):
            return self._raw
        # calamine knows a sheet from a chart by its folder, which is named after the relationship's type.
        places = {
            link["part"]: f"xl/{posixpath.basename(link['Type'])}s/sheet{number}.xml"
            for number, link in enumerate(links.values())
        }
        links = {
            key: link | {"Target": places[link["part"]].removeprefix("xl/")} for key, link in links.items()
        }
        for kind, place in ("sharedStrings", _TEXTS), ("styles", _STYLES):
            if usual[place]:
                links[kind] = {"Type": f"{_RELATIONSHIPS}/{kind}", "Target": place.removeprefix("xl/")}
        root = {"workbook": {"Type": f"{_RELATIONSHIPS}/officeDocument", "Target": _WORKBOOK}}
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as zipped:
            zipped.writestr("_rels/.rels", _relationships(root))
            zipped.writestr("xl/_rels/workbook.xml.rels", _relationships(links))
            for place, part in [*usual.items(), *((place, part) for part, place in places.items())]:
                checkpoint(0.0)
                if part in self._parts:
                    with self._zip.open(self._parts[part]) as source, zipped.open(place, "w") as copy:
                        shutil.copyfileobj(source, copy)
        return packed.getvalue()

    def walk(
        self,
        part: str,
        start: Callable[[str, Attributes], None],
        text: Callable[[str], None] | None = None,
        progress: float = 0.0,
    ) -> None:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.CharacterDataHandler = start, text
        with self._zip.open(self._parts[part]) as stream:
            while chunk := stream.read(_CHUNK):
                checkpoint(progress * stream.tell() / self._parts[part].file_size)
                parser.Parse(chunk)
        parser.Parse(b"", True)

    def _all(self, part: str, wanted: str) -> list[Attributes]:
        found: list[Attributes] = []
        self.walk(
            part, lambda tag, attributes: found.append(attributes) if local_name(tag) == wanted else None
        )
        return found

    def _links_from(self, part: str) -> dict[str, Attributes]:
        """A part's relationships by id, each with the `part` that it leads to."""
        folder, file = posixpath.split(part)
        listed = posixpath.join(folder, "_rels", f"{file}.rels")
        links = self._all(listed, "Relationship") if listed in self._parts else []
        for link in links:
            target = posixpath.normpath(posixpath.join("/", folder, link["Target"].replace("\\", "/")))[
                1:
            ].lower()
            link["part"] = target if target in self._parts else unquote(target)
        return {link["Id"]: link for link in links}

    def _beside_workbook(self, kind: str) -> str | None:
        """The path of the shared texts or the styles, or None. They may have no relationship."""
        usual = posixpath.join(posixpath.dirname(self._workbook), f"{kind.lower()}.xml")
        return next((part for part in (_of_type(self._links, kind), usual) if part in self._parts), None)

    def _refusal(self, name: str) -> str:
        if self._workbook.endswith(".bin"):
            return (
                f"“{name}” is a binary Excel workbook (.xlsb), which cannot be read; save it as .xlsx or CSV."
            )
        if "index/document.iwa" in self._parts:
            return f"“{name}” is an Apple Numbers file, which cannot be read; export it as .xlsx or CSV."
        members = listing((quoted(member.filename) for member in files_in(self._zip)), 5) or "nothing"
        return (
            f"“{name}” is a zip archive of {members}, and not .xlsx; "
            "unpack it, or save the table as .xlsx or CSV."
        )


def local_name(tag: str) -> str:
    return tag.rpartition(":")[2] if ":" in tag else tag


def _of_type(links: dict[str, Attributes], kind: str) -> str | None:
    return next((link["part"] for link in links.values() if link.get("Type", "").endswith(f"/{kind}")), None)


def _relationships(links: dict[str, Attributes]) -> bytes:
    root = ElementTree.Element("Relationships")
    for key, link in links.items():
        ElementTree.SubElement(root, "Relationship", Id=key, Type=link.get("Type", ""), Target=link["Target"])
    return bytes(ElementTree.tostring(root))
