"""A summary's lines as HTML, for a notebook."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import groupby
from typing import Self

_MOST_ROWS = 60


class TableLine(str):
    """A line of a table in plain text, which remembers its cells."""

    cells: Sequence[str]
    is_heading: bool
    alignment: str  # Of the cells after the first.

    def __new__(
        cls, text: str, cells: Sequence[str], *, is_heading: bool = False, alignment: str = "right"
    ) -> Self:
        line = super().__new__(cls, text)
        line.cells, line.is_heading, line.alignment = cells, is_heading, alignment
        return line


def as_html(sections: Iterable[Sequence[str]]) -> str:
    # The classes keep a notebook from typesetting what stands between two dollar signs.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore">{"".join(p for s in sections for p in _parts(s))}</div>'
    )


def _parts(section: Sequence[str]) -> Iterator[str]:
    for is_table, group in groupby(section, lambda line: isinstance(line, TableLine)):
        lines = list(group)
        if not is_table:
            yield '<p style="white-space:pre-wrap">' + "\n".join(map(escape, lines)) + "</p>"
            continue
        rows = (_row(line) for line in lines[:_MOST_ROWS] if isinstance(line, TableLine))
        yield f'<table style="margin-left:0">{"".join(rows)}</table>'
        if len(lines) > _MOST_ROWS:
            yield f"<p>… and {len(lines) - _MOST_ROWS:,} more</p>"


def _row(line: TableLine) -> str:
    first, *rest = map(escape, line.cells)
    tag = "th" if line.is_heading else "td"
    cells = "".join(f'<{tag} style="text-align:{line.alignment}">{cell}</{tag}>' for cell in rest)
    return f'<tr><th style="text-align:left">{first}</th>{cells}</tr>'
