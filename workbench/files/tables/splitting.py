"""Cuts delimited text into rows of cells, and guesses what separates them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

from workbench.core.interrupt import checkpoint
from workbench.files.tables.limits import MAX_COLUMNS
from workbench.files.tables.lines import PIECE, pieces
from workbench.files.tables.spelling import MISSING, is_number

TextRow = list[str]
NumberedRow = tuple[int, TextRow]

SPACES = " "
_SEPARATORS = ("\t", ";", ",", "|", SPACES)  # The earlier wins a tie.
_SAMPLE_ROWS = 100


def split_rows(
    text: str, separator: str, *, strict: bool = True, progress: bool = False
) -> Iterator[TextRow]:
    """Yields every row's cells, empty rows too. Raises csv.Error for a quotation mark out of place."""
    lines = chain.from_iterable(_pieces(text, separator, progress))
    if separator == SPACES:
        lines = chain(line.replace("\t", " ").replace("\xa0", " ").strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _pieces(text: str, separator: str, progress: bool) -> Iterator[io.StringIO]:
    spaces_after_quote = re.compile(rf'" +(?=[{re.escape(separator.strip(" "))}\r\n]|\Z)')
    for piece in pieces(text, (0, 1) if progress else (0, 0)):
        yield io.StringIO(spaces_after_quote.sub('"', piece.replace("\0", "")), newline="")


def is_blank(row: Sequence[str]) -> bool:
    return not "".join(row).strip()


def is_remark(row: Sequence[str]) -> bool:
    """True if the row is a comment, or the fence around a table that was copied from Markdown."""
    return row[0].startswith(("# ", "##", "% ", "//", "```")) or row[0] in ("#", "%")


def usual_length(rows: Sequence[TextRow]) -> int:
    """The commonest number of cells in a row, allowing for titles, which have one."""
    tally = Counter(map(len, rows))
    return max(
        tally, key=lambda length: (length > 1 and tally[length] * 3 > len(rows), tally[length], length > 1)
    )


def guess_separator(text: str) -> str:
    """The separator that leaves the most numbers whole, among those that cut the rows evenly."""
    samples = {separator: _sample(text[: 2 * PIECE], separator) for separator in _SEPARATORS}
    evenness = {separator: _evenness(rows) for separator, rows in samples.items()}
    even = [s for s in _SEPARATORS if evenness[s] > 0 and evenness[s] >= 0.6 * max(evenness.values())]
    if not even:
        return ","
    spaced = [cell for row in samples[SPACES][-10:] for cell in row[:MAX_COLUMNS]]
    if even[0] == "\t" and evenness[SPACES] >= evenness["\t"] and _holds_several(samples["\t"][-10:]):
        return SPACES
    if even == [SPACES]:
        return SPACES if evenness[SPACES] == 1 or any(map(is_number, spaced)) else ","
    if even == [",", SPACES] and evenness[SPACES] >= evenness[","]:
        with_comma = [cell for cell in spaced if "," in cell]
        if all(is_number(cell) and cell.strip(",") == cell for cell in with_comma):
            return SPACES  # The commas are decimal marks.
    return max((s for s in even if s != SPACES), key=lambda s: _numbers_in(samples[s][-10:]))


def _holds_several(rows: Sequence[TextRow]) -> bool:
    """True if cells between tabs hold several values: numbers, or a measurement and a word that varies."""
    cells = [cell.split() for row in rows for cell in row[:50] if " " in cell.strip() and not is_number(cell)]
    if any(
        sum(map(is_number, parts)) > 1 and all(is_number(p) or p in MISSING for p in parts) for parts in cells
    ):
        return True
    measured = [parts for parts in cells if any("." in part and is_number(part) for part in parts)]
    words = {tuple(part for part in parts if not is_number(part)) for parts in measured}
    return len(words) > 1 and all(len(in_cell) == 1 for in_cell in words) and 2 * len(measured) > len(rows)


def _sample(text: str, separator: str) -> list[TextRow]:
    rows: list[TextRow] = []
    with suppress(csv.Error):
        rows.extend(islice(split_rows(text, separator, strict=False), _SAMPLE_ROWS))
    checkpoint(0.0)
    rows = [row for row in rows if not is_blank(row)]
    return [row for row in rows if not is_remark(row)] or rows


def _evenness(rows: Sequence[TextRow]) -> float:
    length = usual_length(rows) if rows else 0
    return sum(len(row) == length for row in rows) / len(rows) if length > 1 else 0.0


def _numbers_in(rows: Sequence[TextRow]) -> int:
    return sum(is_number(cell) for row in rows for cell in row[:50])
