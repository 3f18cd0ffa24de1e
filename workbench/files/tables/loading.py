"""From a path or pasted text to the reader of its format."""

import math
import os
import re
from pathlib import Path

from workbench.core.errors import WorkbenchError
from workbench.core.interrupt import checkpoint
from workbench.files.tables.delimited import read_delimited
from workbench.files.tables.limits import MAX_BYTES, check_bytes
from workbench.files.tables.table import ReadOptions, Table

_GUESS = ReadOptions()
_SAMPLE = 20_000
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_ORANGE_TYPE = r"(c|d|s|t|continuous|discrete|string|time)"
# These would pass for delimited text, and come out wrong.
_OTHER_FORMATS = {
    "an ARFF file": re.compile(r"(?im)^@attribute\s"),
    "a LIBSVM file": re.compile(r"\A[-+]?[\d.]+( +\d+:[-+\d.eE]+)+ *[\r\n]"),
    "an Orange table": re.compile(
        rf"\A[^\r\n]*\r?\n({_ORANGE_TYPE}\t)+{_ORANGE_TYPE}\r?\n(\t|class|meta|ignore)+\r?\n"
    ),
    "JSON": re.compile(r'\A\s*(\[\s*[\[{]|\{\s*")'),
    "a web page or XML": re.compile(r"(?i)\A\s*<(!doctype|html|\?xml)"),
}


def load_table(path: str | os.PathLike[str], options: ReadOptions = _GUESS) -> Table:
    file = Path(path)
    return parse_text(_text_of(file), file.name, options)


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
    return read_delimited(text.removeprefix("\ufeff"), name, options)


def _text_of(file: Path) -> str:
    import charset_normalizer

    checkpoint(0.0)
    try:
        check_bytes(file.name, file.stat().st_size)
        with file.open("rb") as stream:
            raw = stream.read(MAX_BYTES + 1)  # A pipe has no size to go by.
    except OSError as error:
        reason = "it is a folder" if isinstance(error, IsADirectoryError) else error.strerror or str(error)
        raise WorkbenchError(f"“{file}” cannot be opened: {reason[:1].lower()}{reason[1:]}.") from error
    check_bytes(file.name, len(raw))
    # A sample of one letter and no threshold: judging how odd the text looks garbles short tables of symbols.
    text = charset_normalizer.from_bytes(
        raw, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=math.inf, steps=1, chunk_size=1
    ).best()
    if text is None:
        raise _not_text(file.name)
    return str(text)


def _not_text(name: str) -> WorkbenchError:
    return WorkbenchError(f"“{name}” is not text in UTF-8, UTF-16 or Windows-1252; save the table as CSV.")
