"""How numbers, missing values and names are written in cells."""

import math
import re
import unicodedata
from collections.abc import Iterable

from workbench.core.data.dataset import Conventions
from workbench.core.errors import WorkbenchError
from workbench.core.mentions import Mention

# Letter case counts here, as “Na” is sodium.
MISSING = frozenset(
    {"", "?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "\\N"}
    | {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!", "#SPILL!", "#CALC!", "#ERROR!"}
)
# Elsewhere these can be categories: “None”, or the “-” of “+” and “-”.
_MISSING_AMONG_NUMBERS = frozenset(
    {"na", "n/a", "n.a", "nan", "null", "none", "missing", "", "-", "--", "–", "—"}
)

FLAGS = {"0": 0.0, "1": 1.0, "no": 0.0, "yes": 1.0, "false": 0.0, "true": 1.0}

_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}([, '’])\d{3}(\1\d{3})*(\.\d*)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}([. '’])\d{3}(\1\d{3})*(,\d*)?"),
}
_DIGIT = re.compile(r"\d")


def tidy(cell: str) -> str:
    """Puts a cell's text on one line, with single spaces and composed accents."""
    return unicodedata.normalize("NFC", " ".join(cell.replace("\ufeff", "").replace("\u200b", "").split()))


def key_of(word: str) -> str:
    """A key that is the same for words that differ only in case, spaces, width or a final full stop."""
    return unicodedata.normalize("NFKC", tidy(word)).casefold().removesuffix(".")


def is_missing_number(word: str) -> bool:
    return word in MISSING or key_of(word) in _MISSING_AMONG_NUMBERS


def parse_number(cell: str, decimal: str) -> float | None:
    """The finite number in a cell, or None if it holds anything else."""
    if "_" in cell or not _DIGIT.search(cell):
        return None
    text = cell.strip()
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).translate(_PLAIN)
    if grouped := _GROUPED[decimal].fullmatch(text):
        text = text.replace(grouped[1], "")
    if decimal == "," and "." in text:
        return None
    try:
        value = float(text.replace(decimal, "."))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


_PLAIN = str.maketrans("−–－＋．，\xa0\u202f\u2009", "---+.,   ", "\ufeff\u200b")


def is_number(cell: str) -> bool:
    """True if the cell is a number with either decimal mark."""
    return parse_number(cell, ".") is not None or parse_number(cell, ",") is not None


def spell_number(value: float) -> str:
    return str(int(value)) if value.is_integer() and abs(value) < 1e16 else repr(value)


def guess_decimal(
    cells: Iterable[str], separator: str | None, first: Conventions | None = None
) -> str | None:
    """The decimal mark that most numbers need, or None if no cell has one. A `first` table settles doubt."""
    votes = {".": 0, ",": 0}
    either = []
    for cell in cells:
        if "." in cell or "," in cell:
            point, comma = parse_number(cell, "."), parse_number(cell, ",")
            if (point is None) != (comma is None):
                votes["." if comma is None else ","] += 1
            elif point is not None:
                either.append(cell.strip())
    if any(votes.values()):
        return max(votes, key=votes.__getitem__)
    if not either:
        return None
    with_comma = [cell for cell in either if "," in cell]
    doubtful = separator == ";"  # Spreadsheets turn to semicolons when the comma is taken.
    if first and first.decimal:
        foreign = separator == "," if first.decimal == "," else doubtful and bool(with_comma)
        if separator == first.separator or not foreign:
            return first.decimal
        doubtful = True
    if separator == ";" and len(with_comma) == len(either):
        return ","
    if with_comma or doubtful:
        raise WorkbenchError(
            f"The {'comma' if with_comma else 'point'} in “{(with_comma or either)[0]}” could mark decimals "
            f"or thousands: choose the decimal mark {Mention.DECIMAL}."
        )
    return "."


def has_thousands_mark(cell: str, decimal: str) -> bool:
    return ("," if decimal == "." else ".") in cell


def quoted(word: str) -> str:
    """Quotes a cell for a message, cut to 60 printable characters."""
    shown = "".join(letter if letter.isprintable() else "�" for letter in word[:60])
    return f"“{shown}{'…' if len(word) > 60 else ''}”"
