"""Takes off the single quotes that some programs put around every cell of a column."""

from collections.abc import Iterator

from workbench.files.tables.spelling import MISSING
from workbench.files.tables.splitting import NumberedRow, TextRow, usual_length


def without_single_quotes(
    top: list[NumberedRow], rest: Iterator[NumberedRow]
) -> tuple[list[NumberedRow], Iterator[NumberedRow]]:
    """Strips single quotes from the columns that the `top` rows show to be quoted, and from the header."""
    length = usual_length([row for _, row in top])
    full = [(n, row) for n, row in top if len(row) == length and 2 * sum(map(bool, row)) > length]
    if not full:
        return top, rest
    body = [row for _, row in full[1:] or full]
    columns = {index for index in range(length) if _all_quoted([row[index] for row in body])}
    header = full[0][0] if _all_quoted(full[0][1]) else None

    def bare(numbered: NumberedRow) -> NumberedRow:
        number, row = numbered
        every = number == header or (number < full[0][0] and _all_quoted(row))
        return number, [_bare(cell) if every or i in columns else cell for i, cell in enumerate(row)]

    return list(map(bare, top)), map(bare, rest) if columns else rest


def _all_quoted(cells: TextRow) -> bool:
    filled = [cell for cell in cells if cell.strip() not in MISSING]
    return bool(filled) and all(_bare(cell) != cell for cell in filled)


def _bare(cell: str) -> str:
    text = cell.strip()
    return text[1:-1].replace("''", "'") if len(text) > 1 and text[0] == text[-1] == "'" else cell
