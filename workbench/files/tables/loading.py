"""From a path or pasted text to the reader of its format."""

import math
import os
import re
from dataclasses import replace
from pathlib import Path

from workbench.core.errors import WorkbenchError
from workbench.core.interrupt import checkpoint
from workbench.files.tables.arff import is_arff, read_arff
from workbench.files.tables.delimited import read_delimited
from workbench.files.tables.libsvm import is_libsvm, read_libsvm
from workbench.files.tables.limits import MAX_BYTES, check_bytes
from workbench.files.tables.spelling import quoted
from workbench.files.tables.table import ReadOptions, Table
from workbench.files.tables.workbook import read_workbook

_GUESS = ReadOptions()
_SAMPLE = 20_000
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_ZIP, _OLD_OFFICE = b"PK\3\4", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
# These would pass for delimited text, and come out wrong.
_OTHER_FORMATS = {
    "JSON": re.compile(r'\A\s*(\[\s*[\[{]|\{\s*")'),
    "a web page or XML": re.compile(r"(?i)\A\s*<(!doctype|html|\?xml)"),
}


def load_table(path: str | os.PathLike[str], options: ReadOptions = _GUESS) -> Table:
    file = Path(path)
    raw = _bytes_of(file)
    if raw.startswith(_ZIP):
        return read_workbook(raw, file.name, options)
    if raw.startswith(_OLD_OFFICE):
        raise WorkbenchError(
            f"“{file.name}” is an old (.xls) or password-protected Office file; "
            "save it as .xlsx without a password, or as CSV."
        )
    text, encoding = _decoded(raw, file.name, options)
    del raw  # It can be 200 MB.
    table = parse_text(text, file.name, options)
    notes = [] if options.encoding or encoding != "cp1252" else [_guessed_code_page(text)]
    return replace(table, layout=replace(table.layout, encoding=encoding), notes=(*notes, *table.notes))


def parse_text(text: str, name: str, options: ReadOptions = _GUESS) -> Table:
    check_bytes(name, len(text))
    sample = text[:_SAMPLE]
    if len(_CONTROL.findall(sample)) > 2 + len(sample) / 25:
        raise _not_text(name)
    for kind, pattern in _OTHER_FORMATS.items():
        if pattern.search(sample):
            raise WorkbenchError(f"“{name}” is {kind}, which cannot be read; save the table as CSV.")
    if options.sheet is not None:
        raise WorkbenchError(f"“{name}” is text, so it has no sheets to choose from.")
    text = text.removeprefix("\ufeff")
    if is_arff(text):
        return read_arff(text, name, options.missing)
    if is_libsvm(text):
        return read_libsvm(text, name, options.missing)
    return read_delimited(text, name, options)


def _bytes_of(file: Path) -> bytes:
    checkpoint(0.0)
    try:
        check_bytes(file.name, file.stat().st_size)
        with file.open("rb") as stream:
            raw = stream.read(MAX_BYTES + 1)  # A pipe has no size to go by.
    except OSError as error:
        reason = "it is a folder" if isinstance(error, IsADirectoryError) else error.strerror or str(error)
        raise WorkbenchError(f"“{file}” cannot be opened: {reason[:1].lower()}{reason[1:]}.") from error
    check_bytes(file.name, len(raw))
    return raw


def _decoded(raw: bytes, name: str, options: ReadOptions) -> tuple[str, str]:
    """The text and its encoding."""
    if options.encoding:
        try:
            return raw.decode(options.encoding), options.encoding
        except UnicodeError:
            raise WorkbenchError(
                f"“{name}” is not text in {options.encoding}: choose another encoding (--encoding)."
            ) from None
    import charset_normalizer

    code_page = (options.first and options.first.encoding) or "cp1252"
    # A sample of one letter and no threshold: scoring how odd the text looks garbles short tables of symbols.
    text = charset_normalizer.from_bytes(
        raw, cp_isolation=["utf_8", "utf_16", code_page], threshold=math.inf, steps=1, chunk_size=1
    ).best()
    if text is None:
        raise _not_text(name)
    return str(text), text.encoding


def _guessed_code_page(text: str) -> str:
    word = re.search(r"\w{0,20}[^\x00-\x7f](\w|[^\x00-\x7f]){0,20}", text[:_SAMPLE])
    return (
        f"The text is taken to be Windows-1252{f', which gives {quoted(word[0])}' if word else ''}. "
        "If letters look wrong, choose the encoding (--encoding), "
        "such as cp1250 for Polish or cp1251 for Russian."
    )


def _not_text(name: str) -> WorkbenchError:
    return WorkbenchError(
        f"“{name}” is not text in UTF-8, UTF-16 or Windows-1252; "
        "choose its encoding (--encoding), or save the table as CSV."
    )
