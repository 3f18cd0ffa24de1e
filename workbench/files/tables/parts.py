"""Tells by their names which sheets or matrices of a file are for training, and which for testing."""

import re
from collections.abc import Iterable, Sequence

from workbench.files.tables.kinds import words_in

_TRAINING = re.compile(r"train|trn|(?<![a-z])[xy]?tr$", re.IGNORECASE)
_TEST = re.compile(r"(?<!la)test|tst|(?<![a-z])([xyt]te?|te)$|._t$|h[eo]ld.?out", re.IGNORECASE)
_VALIDATION = re.compile(r"(?<!inter)val(?!ue)|dev(?!i)|(?<![a-z])([xy]?cv|[xy]v)$", re.IGNORECASE)
_ONLY_A_PART = re.compile(
    r"(x|data)?(test(ing)?|tst|h[eo]ldout|val(id(ation)?)?|dev|eval(uation)?)(data|set|rows|samples?)*\d*"
)


def held_out_parts(names: Iterable[str]) -> list[str]:
    """The names that speak of test data, followed by those that speak of validation."""
    others = [name for name in names if not _TRAINING.search(name)]
    tests = [name for name in others if _TEST.search(name)]
    return tests + [name for name in others if name not in tests and _VALIDATION.search(name)]


def sheets_for_testing(sheets: Sequence[str]) -> list[str]:
    """The sheets whose names mark them as test or validation data.

    “Test scores” and “t-test” are taken for test data only beside a sheet that is named for training.
    """
    has_training = any(map(_TRAINING.search, sheets))
    return [s for s in held_out_parts(sheets) if has_training or _ONLY_A_PART.fullmatch("".join(words_in(s)))]


def sheets_in_order(sheets: Sequence[str], *, testing: bool) -> list[str]:
    """Sorts the sheets with test data first if `testing`, and last otherwise."""
    held_out = sheets_for_testing(sheets)
    others = [sheet for sheet in sheets if sheet not in held_out]
    if held_out:
        others.sort(key=lambda sheet: not _TRAINING.search(sheet))
    return held_out + others if testing else others + held_out
