"""Reads Orange's headers, which give columns their types and roles, in rows or in prefixes like “cD#”."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from workbench.core.errors import WorkbenchError
from workbench.files.tables.decoding import have_twins
from workbench.files.tables.heading import HeaderLayout, trimmed
from workbench.files.tables.spelling import MISSING, is_number, quoted, tidy
from workbench.files.tables.splitting import NumberedRow, TextRow
from workbench.files.tables.table import Declared

_TYPES = {
    **dict.fromkeys(["c", "n", "continuous", "numeric"], "number"),
    **dict.fromkeys(["d", "discrete", "categorical"], "category"),
    **dict.fromkeys(["s", "string", "text"], "string"),
    **dict.fromkeys(["t", "time"], "time"),
}
_ROLES = {word: role for role in ("class", "meta", "ignore", "weight") for word in (role, role[0])}
_UNMISTAKABLE = frozenset({"continuous", "discrete", "class", "meta", "ignore"})
_PREFIXED = re.compile(r"([cmiw][CNDST]?|[CNDST][cmiw]?)#(\S.*)", re.DOTALL)
_WORD = re.compile(r"(?:\\ |\S)+")  # A backslash keeps a space inside a word.
_MISSING = MISSING | {"~", "."}
_MOST_TITLES = 6


@dataclass(frozen=True)
class Variable:
    name: str
    type: str = ""
    roles: frozenset[str] = frozenset()
    missing: frozenset[str] = _MISSING
    levels: tuple[str, ...] = ()


def three_row_header(top: Sequence[NumberedRow], name: str) -> tuple[HeaderLayout, list[Variable]] | None:
    """Parses the rows of names, types and roles at the top of a file. Returns None if it has none."""
    width = max(len(trimmed(row)) for _, row in top[:20])
    rows = {
        number: [cell.strip() for cell in row[:width]] + [""] * (width - len(row)) for number, row in top[:20]
    }
    blank = [""] * width
    for first in list(rows)[:_MOST_TITLES]:
        if 2 * sum(map(bool, rows[first])) <= width or all(map(is_number, rows[first])):
            continue
        second, third = first + 1, first + 2
        later = [number for number in rows if number > first]
        if (
            len(later) > 1
            and not _strange_roles(rows[later[1]])
            and _UNMISTAKABLE.intersection(rows[later[1]])
        ):
            second, third = later[:2]  # Empty rows may stand between them.
        types, flags = rows.get(second, blank), rows.get(third, blank)
        data = [row for number, row in rows.items() if number > third]
        if _are_types(types, flags, data, at_top=first == top[0][0]):
            if strange := _strange_roles(flags):
                raise WorkbenchError(
                    f"Row {second} of “{name}” has Orange’s column types, so row {third} must be empty or "
                    f"hold the roles class, meta, ignore and weight, but it has {quoted(strange[0])}."
                )
            return HeaderLayout(width, rows[first], first, third), list(
                map(_variable, rows[first], types, flags)
            )
    return None


def _are_types(types: TextRow, flags: TextRow, data: Sequence[TextRow], *, at_top: bool) -> bool:
    """True if the two rows are Orange's types and roles, and not data that happens to be single letters."""
    known = [cell in _TYPES for cell in types]
    if not all(cell in _TYPES or len(_words(cell)) != 1 for cell in types):
        return False
    numeric = [index for index, cell in enumerate(types) if _TYPES.get(cell) == "number"]
    above_numbers = any(is_number(row[index]) for row in data for index in numeric)
    if _strange_roles(flags):
        return above_numbers and all(known) and len(types) > 1
    words = [*types, *(word for cell in flags for word in _words(cell))]
    fully_typed = at_top and (bool(data) or any(flags)) and all(types) and any(known) and not all(flags)
    return above_numbers or fully_typed or bool(_UNMISTAKABLE.intersection(words))


def _strange_roles(flags: TextRow) -> list[str]:
    return [word for cell in flags for word in _words(cell) if "=" not in word and word not in _ROLES]


def _variable(name: str, kind: str, flags: str) -> Variable:
    levels = [] if kind in _TYPES else _words(kind)
    roles = frozenset(_ROLES[word] for word in _words(flags) if word in _ROLES)
    missing = _MISSING - ({tidy(level) for level in levels} - {"?"})
    return Variable(name, "category" if levels else _TYPES.get(kind, ""), roles, missing, tuple(levels))


def from_prefixes(names: TextRow) -> list[Variable]:
    """Parses names with prefixes, whose capital is the type and whose small letter is the role.

    Returns nothing if no name has a prefix.
    """
    found = [_PREFIXED.fullmatch(name.strip()) for name in names]
    variables = []
    for name, match in zip(names, found, strict=True):
        prefix, rest = match.groups() if match else ("", name)
        kind = next((_TYPES[letter.lower()] for letter in prefix if letter.isupper()), "")
        variables.append(Variable(rest, kind, frozenset(_ROLES[c] for c in prefix if c.islower())))
    return variables if any(found) else []


def declared(variables: Sequence[Variable], names: Sequence[str]) -> Declared:
    """What the variables declare about the columns that have these `names` in the table."""
    pairs = list(zip(names, variables, strict=False))
    return Declared(
        label=tuple(name for name, v in pairs if v.roles == {"class"}),
        categorical=tuple(name for name, v in pairs if v.type == "category"),
        numeric=tuple(name for name, v in pairs if v.type == "number"),
        ignored=tuple(
            name for name, v in pairs if v.roles - {"class"} or (v.type == "string" and not v.roles)
        ),
        dates=tuple(name for name, v in pairs if v.type == "time"),
        spelled=tuple(name for name, v in pairs if have_twins(v.levels)),
    )


def notes(variables: Sequence[Variable]) -> list[str]:
    weights = [tidy(variable.name) for variable in variables if "weight" in variable.roles]
    return [f"The weights in “{name}” are not used: every row counts once." for name in weights]


def _words(cell: str) -> list[str]:
    return [word.replace("\\ ", " ") for word in _WORD.findall(cell)]
