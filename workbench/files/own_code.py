"""A student's Python file. Only a path that the user has just given may come here."""

import ast
import builtins
import inspect
import os
import sys
from functools import partial
from importlib.util import decode_source
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, NoReturn

from workbench.core.errors import WorkbenchError
from workbench.core.guard import LONGEST_NAME, SOURCE_LINES, Code, CodeError, place
from workbench.core.interrupt import checkpoint
from workbench.core.models.linear.own import OwnModel
from workbench.core.objectives.own import Loss
from workbench.core.optimizers.own import OwnOptimizer
from workbench.core.project.library import Library
from workbench.files.atomic import cause

LOAD_SECONDS = 20.0
MAX_BYTES = 1_000_000
_MODULE, _CHECKPOINT = "own_code", "__workbench_checkpoint__"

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


def load_code(path: str | os.PathLike[str]) -> Library:
    """Run a Python file as it now stands, and return its kinds. No compiled copy is read or written."""
    path = Path(path)
    compiled, text = _compiled(path)
    names = vars(module := ModuleType(_MODULE))
    names |= {
        "__file__": str(path),
        "__builtins__": vars(builtins) | _BUILTINS,
        SOURCE_LINES: text.split("\n"),
    }
    sys.modules[_MODULE] = module  # A dataclass looks its module up.
    endless = f"The file was still running after {LOAD_SECONDS:g} seconds."
    Code(is_from_file=True).run(lambda: exec(compiled, names), LOAD_SECONDS, endless)
    public = {name[:LONGEST_NAME]: value for name, value in names.items() if not name.startswith("_")}
    library = Library(
        path.name,
        tuple(
            OwnOptimizer(named=n, code=Code(v, True)) for n, v in public.items() if _is_optimizer(v, names)
        ),
        tuple(OwnModel(named=n, code=Code(v, True)) for n, v in public.items() if isinstance(v, Loss)),
    )
    if not library.contents:
        raise CodeError(
            f"{path.name} has no optimizer, such as “def descent(problem, w):” with a yield, "
            "and no loss, such as “squared = workbench.Loss(value=…, slope=…)”."
        )
    return library


def _compiled(path: Path) -> tuple[CodeType, str]:
    try:
        if path.exists() and not path.is_file():
            raise OSError("it is not an ordinary file")
        if path.stat().st_size > MAX_BYTES:
            raise OSError(f"it has more than the limit of {MAX_BYTES:,} bytes")
        text = decode_source(path.read_bytes())
        tree = _with_checkpoints(ast.parse(text, path.name))
        return compile(tree, path.name, "exec", dont_inherit=True), text
    except OSError as error:
        raise CodeError(f"“{path.name}” cannot be read: {cause(error)}.") from None
    except SyntaxError as error:
        line = f", “{error.text.strip()[:80]}”" if error.text and error.text.strip() else ""
        raise CodeError(
            f"{place(path.name, error.lineno)}{line}: {type(error).__name__}: {error.msg}"
        ) from None
    except (ValueError, RecursionError):
        raise CodeError(f"“{path.name}” cannot be read as Python. Save it as plain text in UTF-8.") from None


def _with_checkpoints(tree: ast.Module) -> ast.Module:
    """Return the code with a checkpoint in each loop and function, where it can be paused or stopped.

    Lines keep their numbers.
    """

    def call(beside: ast.AST) -> ast.Call:
        return ast.copy_location(ast.Call(ast.Name(_CHECKPOINT, ast.Load()), [], []), beside)

    for node in list(ast.walk(tree)):
        if isinstance(node, ast.While | ast.For | ast.FunctionDef):
            has_docstring = isinstance(node, ast.FunctionDef) and ast.get_docstring(node) is not None
            node.body.insert(has_docstring, ast.copy_location(ast.Expr(call(node)), node))
        elif isinstance(node, ast.Lambda):
            node.body = ast.copy_location(ast.BoolOp(ast.Or(), [call(node), node.body]), node.body)
        elif isinstance(node, ast.comprehension):
            node.ifs.insert(0, ast.copy_location(ast.UnaryOp(ast.Not(), call(node.iter)), node.iter))
    return ast.fix_missing_locations(tree)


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
    _CHECKPOINT: checkpoint,
    "input": _no_keyboard,
    "breakpoint": _no_keyboard,
    "print": _print,
    "exit": sys.exit,  # The usual two close the standard input, and an executable lacks them.
    "quit": sys.exit,
}
