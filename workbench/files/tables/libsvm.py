"""Reads LIBSVM's sparse text: a label, then index:value for each feature that is not 0."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from workbench.core.data.dataset import MAX_CLASSES, sort_names
from workbench.core.errors import WorkbenchError
from workbench.files.tables.decoding import identity
from workbench.files.tables.limits import check_shape
from workbench.files.tables.lines import PIECE, count_lines, numbered_lines
from workbench.files.tables.spelling import quoted
from workbench.files.tables.splitting import NumberedRow
from workbench.files.tables.table import Declared, ReadOptions, Table, TableBuilder

_PAIR = re.compile(r"(\d+|qid):[^:,;]+")
_SURVEYED = 0.4  # The share of the work that the first pass takes.


@dataclass(frozen=True)
class _Survey:
    indices: range
    classes: tuple[str, ...]  # Empty unless some row has several labels.
    queries: bool


def is_libsvm(text: str) -> bool:
    """True if most words are index:value pairs. A few may not be, so that a slip is reported as one."""
    lines = text[:PIECE].splitlines()[:200]
    words = [word for line in lines for word in line.partition("#")[0].split()[1:50]]
    return sum(bool(_PAIR.fullmatch(word)) for word in words) > 0.7 * len(words)


def read_libsvm(text: str, name: str, missing: tuple[str, ...] | None = None) -> Table:
    survey = _survey(text, name)
    features = tuple(f"feature {index}" for index in survey.indices)
    labels = tuple(f"label {word}" for word in survey.classes) or ("label",)
    # With the label last, feature k is column k.
    builder = TableBuilder(name, features + labels, ReadOptions(missing=missing), fixed_decimal=True)
    builder.add_all(_rows(text, name, survey))
    return builder.finish(
        declared=Declared(labels, numeric=features, zero_if_absent=r"feature \d+"),
        notes=["The query ids (qid) are left out."] if survey.queries else [],
    )


def _survey(text: str, name: str) -> _Survey:
    """Finds the feature indices and the labels in a first pass, so the width is checked before rows exist."""
    lines = count_lines(text, name)
    first, last, queries = 1, 0, False
    labels: set[str] = set()
    several = False
    for number, line in numbered_lines(text, "#", (0, _SURVEYED)):
        label, values = _parse(line, number, name)
        queries = queries or "qid:" in line.partition("#")[0]
        several = several or "," in label
        if len(labels) <= MAX_CLASSES:
            labels.update(filter(None, label.split(",")))
        if values and (min(values) < first or max(values) > last):
            first, last = min(first, *values), max(last, *values)
            check_shape(name, lines, last - first + 2)
    if several and len(labels) > MAX_CLASSES:
        raise WorkbenchError(f"“{name}” has more than the limit of {MAX_CLASSES} classes.")
    classes = sort_names(set(map(identity, labels))) if several else ()
    return _Survey(range(first, last + 1), tuple(classes), queries)


def _rows(text: str, name: str, survey: _Survey) -> Iterator[NumberedRow]:
    for number, line in numbered_lines(text, "#", (_SURVEYED, 1)):
        label, values = _parse(line, number, name)
        row = ["0"] * len(survey.indices)
        for index, value in values.items():
            row[index - survey.indices.start] = value
        if survey.classes:
            row_labels = set(map(identity, label.split(",")))
            row += ["1" if word in row_labels else "0" for word in survey.classes]
        else:
            row.append(label)
        yield number, row


def _parse(line: str, number: int, name: str) -> tuple[str, dict[int, str]]:
    words = line.partition("#")[0].split()
    label = "" if ":" in words[0] else words.pop(0)
    values = {}
    for word in words:
        index, _, value = word.partition(":")
        if index == "qid":
            continue
        if not (index.isdecimal() and len(index) < 20 and value):
            raise WorkbenchError(f"Row {number:,} of “{name}” has {quoted(word)} in place of index:value.")
        if int(index) in values:
            raise WorkbenchError(f"Row {number:,} of “{name}” gives feature {index} twice.")
        values[int(index)] = value
    return label, values
