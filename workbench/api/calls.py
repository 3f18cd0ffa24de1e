"""What every public function does about its keywords and its errors."""

import inspect
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from workbench.api.options import as_keyword
from workbench.api.own_code import with_code
from workbench.api.sources import SOURCE_OPTIONS
from workbench.api.validating import VALIDATION_OPTIONS
from workbench.core.errors import WorkbenchError
from workbench.core.keywords import check_keywords
from workbench.core.mentions import reworded
from workbench.core.models.setup import SETUP_OPTIONS

P = ParamSpec("P")
T = TypeVar("T")

SETUP_KEYWORDS = (*SETUP_OPTIONS, "log", "code")
FIT_KEYWORDS = (*SETUP_KEYWORDS, *VALIDATION_OPTIONS)
_HOMES = {"read_table": SOURCE_OPTIONS, "fit": FIT_KEYWORDS}
_LISTS_OF_NAMES = frozenset(
    {"label", "features", "categorical", "numeric", "classes", "log", "missing", "words", "derive"}
    | {"show", "pairs", "layers"}
)


def public(options: Collection[str] = ()) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Makes a function take only its own keywords and these options, and name keywords in its errors."""

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        parameters = inspect.signature(function).parameters.values()
        named = [one.name for one in parameters if one.kind != one.VAR_KEYWORD and one.name != "self"]
        known = dict.fromkeys([*named, *options])

        @wraps(function)
        def call(*arguments: P.args, **keywords: P.kwargs) -> T:
            for home, names in _HOMES.items():
                if astray := [name for name in keywords if name in names and name not in known]:
                    raise TypeError(f"There is no keyword {astray[0]!r} here. It is one of {home}'s.")
            check_keywords(keywords, known)
            try:
                return function(*arguments, **keywords)
            except WorkbenchError as error:
                error.args = (reworded(str(error), "api"),)
                raise

        return call

    return decorate


def as_parsed(options: Mapping[str, Any]) -> dict[str, Any]:
    """Converts keywords to the form that flags are parsed to. Drops any that is None."""
    parsed = {}
    for name, value in options.items():
        value = value.tolist() if hasattr(value, "tolist") else value
        if value is not None and name in _LISTS_OF_NAMES:
            several = isinstance(value, Iterable) and not isinstance(value, str)
            parsed[name] = tuple(map(str, value if several else [value]))
        elif value is not None:
            parsed[name] = tuple(value) if isinstance(value, list) else value
    return with_code(parsed, as_keyword)


def expect(value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"Expected workbench.{kind.__name__}, not {type(value).__name__}.")
    return value
