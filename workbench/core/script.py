"""Python source, a paragraph at a time. Users' text may enter it only through `listed` or `repr`."""

import textwrap
from collections.abc import Iterable
from typing import Literal

_WIDTH = 100

ScriptLine = str | Literal[False]  # So that `needed and "a line"` can be passed.


class Script:
    def __init__(self) -> None:
        self.imports = {"import numpy as np"}
        self._paragraphs: list[str] = []

    def uses(self, module: str, name: str) -> None:
        self.imports.add(f"from {module} import {name}")

    def add(self, *lines: ScriptLine) -> None:
        if paragraph := "\n".join(line for line in lines if line):
            self._paragraphs.append(paragraph)

    def text(self) -> str:
        text, after_function = "\n".join(sorted(self.imports, key=lambda line: (line[0] == "f", line))), False
        for paragraph in self._paragraphs:
            is_function = paragraph.startswith("def ")
            text += "\n" * (3 if is_function or after_function else 2) + paragraph
            after_function = is_function
        return text + "\n"


def wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(text, _WIDTH, initial_indent=indent, subsequent_indent=indent)


def comment(*sentences: ScriptLine) -> str:
    return wrapped(" ".join(sentence for sentence in sentences if sentence), "# ")


def packed(before: str, items: Iterable[str], after: str) -> str:
    """Return the items between brackets: on one line if they fit, or else with as many a line as do."""
    items = list(items)
    if len(line := before + ", ".join(items) + after) <= _WIDTH:
        return line
    indent = " " * (len(before) - len(before.lstrip()))
    lines: list[str] = []
    for item in items:
        if lines and len(lines[-1]) + len(item) + 2 <= _WIDTH:
            lines[-1] += f" {item},"
        else:
            lines.append(f"{indent}    {item},")
    return "\n".join([before, *lines, indent + after])


def listed(before: str, names: Iterable[str]) -> str:
    return packed(f"{before}[", (repr(str(name)) for name in names), "]")
