"""Reads Weka's ARFF: declared attributes, then dense or sparse rows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from workbench.core.errors import WorkbenchError
from workbench.core.wording import count, listing
from workbench.files.tables.decoding import have_twins, identity
from workbench.files.tables.limits import check_shape
from workbench.files.tables.lines import PIECE, count_lines, numbered_lines
from workbench.files.tables.spelling import MISSING, quoted, tidy
from workbench.files.tables.splitting import TextRow
from workbench.files.tables.table import Declared, ReadOptions, Table, TableBuilder

_OPENING = re.compile(r"(?:\s++|%[^\r\n]*+)*+@relation\s", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"^[ \t]*@attribute\s", re.IGNORECASE | re.MULTILINE)
_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|%.*|[{},]|[^\s{},%'"][^\s{},%]*|['"]""")
_NEEDS_TOKENS = re.compile(r"""['"{%]""")
_ESCAPE = re.compile(r"\\(.)")
_TYPES = {"numeric": "number", "real": "number", "integer": "number", "string": "string", "date": "date"}


class _LineError(Exception):
    """An error in one line of an ARFF file, worded to follow “Row 5 of the file”."""


@dataclass(frozen=True)
class _Attribute:
    name: str
    type: str
    levels: tuple[str, ...] = ()


def is_arff(text: str) -> bool:
    return bool(_OPENING.match(text) or _ATTRIBUTE.search(text, 0, PIECE))


def read_arff(text: str, name: str, missing: tuple[str, ...] | None = None) -> Table:
    line_count = count_lines(text, name)
    lines = numbered_lines(text, "%", (0, 1))
    attributes, data_start = _header(lines, name)
    check_shape(name, line_count - data_start, len(attributes))
    builder = TableBuilder(
        name,
        [attribute.name for attribute in attributes],
        ReadOptions(missing=missing),
        fixed_decimal=True,
        missing=[MISSING.difference(attribute.levels) | {""} for attribute in attributes],
    )
    rows = _RowParser(attributes, name, missing or ())
    builder.add_all((number, rows.read(number, line)) for number, line in lines)

    def of_type(kind: str) -> tuple[str, ...]:
        return tuple(
            n for n, attribute in zip(builder.names, attributes, strict=True) if attribute.type == kind
        )

    notes = ["The rows’ weights are not used: every row counts once."] if rows.weighted else []
    spelled = tuple(n for n, one in zip(builder.names, attributes, strict=True) if have_twins(one.levels))
    declared = Declared(
        categorical=of_type("category"), numeric=of_type("number"), dates=of_type("date"), spelled=spelled
    )
    return builder.finish(declared=declared, notes=notes)


def _header(lines: Iterator[tuple[int, str]], name: str) -> tuple[list[_Attribute], int]:
    """Reads the header, and returns the attributes and the number of the @data line."""
    attributes: list[_Attribute] = []
    for number, line in lines:
        keyword = line.split(maxsplit=1)[0].lower()
        if keyword == "@relation":
            continue
        try:
            tokens = _tokens(line)
            while "{" in tokens and "}" not in tokens:  # A long list of levels can be wrapped.
                more = next(lines, (0, "@"))[1]
                line += " " + more
                if more.startswith("@") or len(line) > PIECE:
                    raise _LineError("has a “{” that is never closed")
                tokens += _tokens(more)
            if [token.lower() for token in tokens] == ["@data"] and attributes:
                return attributes, number
            if keyword != "@attribute":
                wanted = "@attribute or @data" if attributes else "@attribute"
                raise _LineError(f"has {quoted(line)} where an ARFF file needs {wanted}")
            attributes.append(_attribute(tokens[1:]))
        except _LineError as fault:
            raise WorkbenchError(f"Row {number:,} of “{name}” {fault}.") from None
        check_shape(name, 0, len(attributes))
    raise WorkbenchError(f"“{name}” is an ARFF file without a @data line.")


def _attribute(tokens: list[str]) -> _Attribute:
    if len(tokens) < 2:
        raise _LineError("needs a name and a type after @attribute")
    name, kind = _text(tokens[0]), tokens[1].lower()
    if kind == "{":
        listed = tokens[2 : tokens.index("}")]
        levels = _fields(listed) if "," in listed else listed
        return _Attribute(name, "category", tuple(tidy(_text(level)) for level in levels if level))
    if kind == "relational":
        raise _LineError(f"declares {quoted(name)} as relational, which does not fit a flat table")
    if kind not in _TYPES:
        raise _LineError(
            f"gives {quoted(name)} the unknown type {quoted(tokens[1])} (a name with spaces needs quotes)"
        )
    return _Attribute(name, _TYPES[kind])


class _RowParser:
    """Turns lines of data into full rows, with an empty cell for a missing value."""

    def __init__(self, attributes: Sequence[_Attribute], name: str, missing: Sequence[str]) -> None:
        self._attributes, self._name = attributes, name
        self._levels = {  # By the spellings met so far.
            i: {level: level for level in (*a.levels, *missing, "")}
            for i, a in enumerate(attributes)
            if a.type == "category"
        }
        # What a sparse row leaves out is 0, which for a category means its first level.
        self._zeros = [a.levels[0] if a.levels else "0" if a.type == "number" else "" for a in attributes]
        self.weighted = False

    def read(self, number: int, line: str) -> TextRow:
        try:
            row = self._values(line)
            for index, levels in self._levels.items():
                if row[index] not in levels:
                    levels[row[index]] = self._level(self._attributes[index], row[index])
                row[index] = levels[row[index]]
        except _LineError as fault:
            raise WorkbenchError(f"Row {number:,} of “{self._name}” {fault}.") from None
        return row

    def _values(self, line: str) -> TextRow:
        width = len(self._attributes)
        if line.count(",") == width - 1 and not _NEEDS_TOKENS.search(line):
            return ["" if cell == "?" else cell for cell in map(str.strip, line.split(","))]
        tokens = _tokens(line)
        if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
            del tokens[-3:]
            self.weighted = True
        while tokens[-1:] == [","]:
            tokens.pop()
        if tokens[:1] == ["{"]:
            return self._sparse(tokens)
        fields = _fields(tokens) if "," in tokens else tokens
        if len(fields) != width:
            raise _LineError(
                f"has {count(len(fields), 'value')}, but the file declares {count(width, 'attribute')}"
            )
        return list(map(_value, fields))

    def _sparse(self, tokens: list[str]) -> TextRow:
        words = [token for token in tokens[1:-1] if token != ","]
        values = dict(zip(words[::2], words[1::2], strict=False))
        if tokens[-1] != "}" or 2 * len(values) != len(words):
            raise _LineError("is not a sparse row such as {0 1.5, 3 yes}, with each index once")
        row = self._zeros.copy()
        for index, value in values.items():
            if not (index.isdecimal() and len(index) < 9 and int(index) < len(row)):
                raise _LineError(
                    f"has the index {quoted(index)}, but the attributes go from 0 to {len(row) - 1}"
                )
            row[int(index)] = _value(value)
        return row

    @staticmethod
    def _level(attribute: _Attribute, value: str) -> str:
        alike = {level for level in attribute.levels if identity(level) == identity(value)}
        if tidy(value) in alike:
            return tidy(value)
        if len(alike) != 1:
            raise _LineError(
                f"has {quoted(value)} for {quoted(attribute.name)}, which is declared to be one of "
                f"{listing(map(quoted, attribute.levels)) or 'no values'}"
            )
        return alike.pop()


def _tokens(line: str) -> list[str]:
    tokens: list[str] = _TOKEN.findall(line)
    if "'" in tokens or '"' in tokens:
        raise _LineError("has a quotation mark that is never closed")
    return tokens[:-1] if tokens[-1].startswith("%") else tokens


def _fields(tokens: Sequence[str]) -> list[str]:
    """Joins the tokens between commas into fields, since some programs leave words with spaces unquoted."""
    fields: list[list[str]] = [[]]
    for token in tokens:
        if token == ",":
            fields.append([])
        else:
            fields[-1].append(token)
    return [" ".join(field) for field in fields]


def _text(token: str) -> str:
    if token[:1] not in ("'", '"') or token[-1] != token[0]:
        return token
    return _ESCAPE.sub(lambda escape: " " if escape[1] in "nrt" else escape[1], token[1:-1])


def _value(token: str) -> str:
    return "" if token == "?" else _text(token)
