"""How large a table may be."""

from workbench.core.errors import WorkbenchError

MAX_BYTES = 200_000_000
MAX_ROWS = 2_000_000
MAX_COLUMNS = 1_000
MAX_CELLS = 20_000_000
MAX_LEVELS = 1_000


def check_bytes(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise WorkbenchError(f"“{name}” is larger than the limit of {MAX_BYTES // 1_000_000} MB.")


def check_shape(name: str, rows: int, columns: int) -> None:
    for amount, limit, noun in [
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ]:
        if amount > limit:
            raise WorkbenchError(f"“{name}” has more than the limit of {limit:,} {noun}.")
