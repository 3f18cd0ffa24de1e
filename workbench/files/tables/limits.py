"""The limits on a table's size, and the checks that enforce them."""

from workbench.core.errors import WorkbenchError

MAX_BYTES = 200_000_000
MAX_ROWS = 2_000_000
MAX_COLUMNS = 1_000
MAX_CELLS = 20_000_000
MAX_LEVELS = 1_000
MAX_LINE = 1_000_000
MAX_UNPACKED_BYTES = 300_000_000
MAX_SHEET_CELLS = 5_000_000  # Lower, as calamine holds a whole sheet in memory, empty cells too.


def check_bytes(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise WorkbenchError(f"“{name}” is larger than the limit of {MAX_BYTES // 1_000_000} MB.")


def check_decompressed(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise WorkbenchError(f"“{name}” unpacks to more than the limit of {MAX_BYTES // 1_000_000} MB.")


def check_unpacked(name: str, size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise WorkbenchError(
            f"“{name}” unpacks to more than the limit of {MAX_UNPACKED_BYTES // 1_000_000} MB."
        )


def check_sheet(name: str, rows: int, columns: int, last_cell: str) -> None:
    if columns > MAX_COLUMNS or rows * columns > MAX_SHEET_CELLS or rows > MAX_ROWS:
        raise WorkbenchError(
            f"With the value in {last_cell}, “{name}” is past a sheet’s limit of "
            f"{MAX_COLUMNS:,} columns, {MAX_ROWS:,} rows or {MAX_SHEET_CELLS:,} cells, empty ones included."
        )


def check_sheets(name: str, cells: int) -> None:
    """Refuses a workbook whose sheets together have too many cells, in formats that are read whole."""
    if cells > MAX_SHEET_CELLS:
        raise WorkbenchError(
            f"The sheets of “{name}” together are past the limit of {MAX_SHEET_CELLS:,} cells, "
            "empty ones included; save the one you need as .xlsx or CSV."
        )


def check_cells(name: str, cells: int) -> None:
    if cells > MAX_CELLS:
        raise WorkbenchError(f"“{name}” has more than the limit of {MAX_CELLS:,} cells.")


def check_shape(name: str, rows: int, columns: int) -> None:
    for amount, limit, noun in [
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ]:
        if amount > limit:
            raise WorkbenchError(f"“{name}” has more than the limit of {limit:,} {noun}.")
