"""A student's Python file. Only a path that the user has just given may come here."""

import builtins
import inspect
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from importlib.util import decode_source
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, NoReturn
from uuid import UUID, uuid4
from weakref import WeakValueDictionary

from workbench.core.errors import WorkbenchError
from workbench.core.guard import LONGEST_NAME, SOURCE_LINES, Code, CodeError, Host, guarded, place
from workbench.core.models.linear.own import OwnModel
from workbench.core.objectives.own import Loss
from workbench.core.optimizers.own import OwnOptimizer
from workbench.core.project.library import Library
from workbench.files.atomic import cause
from workbench.helper.hosting import CodeHost

LOAD_SECONDS = 20.0
MAX_BYTES = 1_000_000
_MODULE = "own_code"

STARTER = '''\
"""Your own optimizers and losses. Save this file, and the workbench runs it again."""

import numpy as np

import workbench


# An optimizer takes the problem and the first weights, and yields the weights after each step.
# It can ask for problem.value(w), problem.gradient(w), problem.hessian(w) and problem.rows.
def descent(problem, w):
    while True:
        w = w - 0.5 * problem.gradient(w)
        yield w


# problem.gradient(w, batch) looks only at the rows with those numbers.
def stochastic(problem, w):
    random = np.random.default_rng(0)
    while True:
        batch = random.integers(problem.rows, size=8)
        w = w - 0.2 * problem.gradient(w, batch)
        yield w


# A loss gives, for arrays of scores f and labels y (0 or 1), each row's loss and its derivative by f.
# Make the slope wrong, and see what the gradient check says.
squared = workbench.Loss(
    value=lambda f, y: (f - y) ** 2 / 2,
    slope=lambda f, y: f - y,
)
'''


def write_starter(path: Path) -> None:
    try:
        with path.open("x", encoding="utf-8") as stream:
            stream.write(STARTER)
    except FileExistsError:
        raise WorkbenchError(
            f"“{path.name}” exists, and a starter replaces no file. Use a new name."
        ) from None
    except OSError as error:
        raise WorkbenchError(f"“{path}” cannot be written: {cause(error)}.") from None


@dataclass(frozen=True)
class _Source:
    """A file as it stood when it was read. Each reading is run anew."""

    path: Path
    text: str
    reading: UUID = field(default_factory=uuid4)


_codes: WeakValueDictionary[tuple[_Source, str], "_FileCode"] = WeakValueDictionary()


@dataclass(eq=False)
class _FileCode(Code):
    """A name in a file. It crosses between processes as the file's text, which runs where it is needed."""

    content: tuple[_Source, str]

    def load(self) -> Any:
        source, name = self.content
        return _offered_values(source)[name]

    def __reduce__(self) -> tuple[Callable[..., Code], tuple[_Source, str]]:
        return _code, self.content


def _code(source: _Source, name: str, host: Host | None = None) -> Code:
    """Return this process's one `Code` for the name."""
    return _codes.setdefault((source, name), _FileCode((source, name), is_from_file=True, host=host))


def load_code(path: str | os.PathLike[str], host: CodeHost | None = None) -> Library:
    """Run a Python file as it now stands, and return its kinds. No compiled copy is read or written.

    It runs in the host's process, or in this one if there is no host or that will not start.
    """
    source = _read(Path(path))
    host = host if host and host.started() else None
    optimizers, losses = host.call(_offered, source) if host else _offered(source)
    library = Library(
        source.path.name,
        tuple(OwnOptimizer(named=name, code=_code(source, name, host)) for name in optimizers),
        tuple(OwnModel(named=name, code=_code(source, name, host)) for name in losses),
    )
    if not library.contents:
        raise CodeError(
            f"{library.file} has no optimizer, such as “def descent(problem, w):” with a yield, "
            "and no loss, such as “squared = workbench.Loss(value=…, slope=…)”."
        )
    return library


def _read(path: Path) -> _Source:
    try:
        if path.exists() and not path.is_file():
            raise OSError("it is not an ordinary file")
        if path.stat().st_size > MAX_BYTES:
            raise OSError(f"it has more than the limit of {MAX_BYTES:,} bytes")
        return _Source(path, decode_source(path.read_bytes()))
    except OSError as error:
        raise CodeError(f"“{path.name}” cannot be read: {cause(error)}.") from None
    except (SyntaxError, ValueError):
        raise _not_python(path) from None


def _not_python(path: Path) -> CodeError:
    return CodeError(f"“{path.name}” cannot be read as Python. Save it as plain text in UTF-8.")


def _compiled(source: _Source) -> CodeType:
    try:
        return compile(source.text, source.path.name, "exec", dont_inherit=True)
    except SyntaxError as error:
        line = f", “{error.text.strip()[:80]}”" if error.text and error.text.strip() else ""
        raise CodeError(
            f"{place(source.path.name, error.lineno)}{line}: {type(error).__name__}: {error.msg}"
        ) from None
    except (ValueError, RecursionError):
        raise _not_python(source.path) from None


@lru_cache(maxsize=8)
def _offered_values(source: _Source) -> dict[str, Any]:
    """Run the file, and return its optimizers and losses by name."""
    compiled, names = _compiled(source), vars(module := ModuleType(_MODULE))
    names |= {
        "__file__": str(source.path),
        "__builtins__": vars(builtins) | _BUILTINS,
        SOURCE_LINES: source.text.split("\n"),
    }
    sys.modules[_MODULE] = module  # A dataclass looks its module up.
    endless = f"The file was still running after {LOAD_SECONDS:g} seconds."
    guarded(lambda: exec(compiled, names), LOAD_SECONDS, endless)
    return {
        name[:LONGEST_NAME]: value
        for name, value in names.items()
        if not name.startswith("_") and (isinstance(value, Loss) or _is_optimizer(value, names))
    }


def _offered(source: _Source) -> tuple[list[str], list[str]]:
    """Return the names of the file's optimizers, and those of its losses."""
    values = _offered_values(source)
    losses = [name for name, value in values.items() if isinstance(value, Loss)]
    return [name for name in values if name not in losses], losses


def _is_optimizer(value: object, names: dict[str, Any]) -> bool:
    # One that forgets to yield is offered too, so that it can be told so.
    if not isinstance(value, FunctionType | partial):
        return False
    function = inspect.unwrap(value.func if isinstance(value, partial) else value)
    if getattr(function, "__globals__", None) is not names:  # It was imported.
        return False
    try:
        first, *_ = inspect.signature(value).bind(None, None).arguments
    except (TypeError, ValueError):
        return False
    return first == "problem" or "gradient" in function.__code__.co_names  # Not batches(rows, size).


def _no_keyboard(*arguments: object) -> NoReturn:
    raise WorkbenchError("Your code cannot wait for the keyboard here. Put the value in the file.")


def _print(*values: object, **options: Any) -> None:
    """Print for a student's code, away from standard output, which is kept for the report."""
    print(*values, **{"file": sys.stderr, **options})


_BUILTINS = {
    "input": _no_keyboard,
    "breakpoint": _no_keyboard,
    "print": _print,
    "exit": sys.exit,  # The usual two close the standard input, and an executable lacks them.
    "quit": sys.exit,
}
