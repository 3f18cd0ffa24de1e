"""Matches a formula's names and words with a table's columns and levels, so that only numbers remain."""

import difflib
import math
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import replace

from workbench.core.errors import WorkbenchError
from workbench.core.formulas.reading import spelled_name, spelled_word
from workbench.core.formulas.terms import HasLevel, Literal, Name, Operation, Recoded, Term, Word
from workbench.core.wording import listing

Levels = Mapping[str, tuple[str, ...] | None]  # Of each column. None is a column of numbers.

_TRUTHS = {"true": 1.0, "false": 0.0}


def _key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def matching(word: str, known: Collection[str]) -> str | None:
    """Return the known name that is this word, forgiving case and spaces if only one fits."""
    alike = [word] if word in known else [name for name in known if _key(name) == _key(word)]
    return alike[0] if len(alike) == 1 else None


def column_called(word: str, names: Collection[str]) -> str:
    """Return the column that a word stands for, or raise an error that suggests one."""
    if name := matching(word, names):
        return name
    keys = {_key(name): name for name in names}
    near = difflib.get_close_matches(_key(word), keys, 1) or [k for k in keys if _key(word) in k.split()]
    if near:
        raise WorkbenchError(f"There is no column “{word}”. Did you mean “{keys[near[0]]}”?")
    columns = f" The columns are {listing(names, 20)}." if names else ""
    raise WorkbenchError(f"There is no column “{word}”.{columns}")


def level_called(word: str, column: str, levels: tuple[str, ...]) -> str:
    """Return the level that a word stands for. A number matches however it is spelled."""
    value = _number(word)
    equal = [] if value is None else [level for level in levels if _number(level) == value]
    if level := matching(word, levels) or (equal[0] if len(equal) == 1 else None):
        return level
    raise WorkbenchError(f"“{word}” is no value of “{column}”, which has {listing(levels, 12)}.")


def numbers_spelled_by(levels: tuple[str, ...]) -> tuple[float, ...] | None:
    """Return the levels as numbers, or None if any is a word."""
    numbers = tuple(value for level in levels if (value := _number(level)) is not None)
    return numbers if len(numbers) == len(levels) else None


def bound(term: Term, columns: Levels) -> Term:
    """Return the term with its columns' exact names, and with no word or category left."""
    match term:
        case Word():
            raise WorkbenchError(
                f"{term.text} is a word, which == or != can compare with a column of categories. "
                "A column’s name goes in `backticks`."
            )
        case Name() if _key(term.name) in _TRUTHS and not matching(term.name, columns):
            return Literal(term.text, _TRUTHS[_key(term.name)])
        case Name():
            return _numbers_of(term, columns)
        case Operation(sign="==" | "!=", parts=(left, right)) if same := _same(term, left, right, columns):
            return same if term.sign == "==" else Operation(term.text, "not", (same,))
        case Operation():
            return replace(term, parts=tuple(bound(part, columns) for part in term.parts))
    return term


def _number(word: str) -> float | None:
    try:
        return value if math.isfinite(value := float(word)) and "_" not in word else None
    except ValueError:
        return None


def _numbers_of(term: Name, columns: Levels) -> Term:
    name = column_called(term.name, columns)
    if (levels := columns[name]) is None:
        return Name(term.text, name)
    truths = tuple(_TRUTHS[_key(level)] for level in levels if _key(level) in _TRUTHS)
    if (numbers := truths if len(truths) == len(levels) else numbers_spelled_by(levels)) is None:
        example = f"{spelled_name(name)} == {spelled_word(levels[-1])}"
        raise WorkbenchError(f"“{name}” holds categories, not numbers. Compare it with one, as in {example}.")
    return Recoded(term.text, name, numbers)


def _same(whole: Term, left: Term, right: Term, columns: Levels) -> Term | None:
    """Return the term for left == right if a word or a category is in it, and else None."""
    for one, other in (left, right), (right, left):
        if not (isinstance(one, Name) and (name := matching(one.name, columns))):
            continue
        levels = columns[name]
        if levels is None:
            if isinstance(other, Word) and (value := _number(other.word)) is not None:
                return Operation(whole.text, "==", (Name(one.text, name), Literal(other.text, value)))
            if isinstance(other, Word):
                raise WorkbenchError(f"“{name}” holds numbers, and {other.text} is a word.")
        elif isinstance(other, Word):
            return HasLevel(whole.text, name, level_called(other.word, name, levels))
        elif isinstance(other, Name):
            second = matching(other.name, columns)
            if second is None and (level := matching(other.name, levels)) and _key(level) not in _TRUTHS:
                raise WorkbenchError(
                    f"“{other.name}” is no column. Put a word in quotes: {spelled_word(level)}."
                )
            if second and (theirs := columns[second]) is not None:
                places = {_key(level): float(place) for place, level in enumerate((*levels, *theirs))}
                sides = (
                    Recoded(side.text, column, tuple(places[_key(level)] for level in known))
                    for side, column, known in ((one, name, levels), (other, second, theirs))
                )
                return Operation(whole.text, "==", tuple(sides))
    return None
