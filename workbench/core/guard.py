"""Runs a student's code, so that whatever it does ends as a result or as a sentence that names the line."""

import linecache
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter, thread_time
from types import FrameType
from typing import Any, Protocol, TypeVar

from workbench.core.errors import WorkbenchError
from workbench.core.interrupt import Cancelled, checkpoint, current_handler, watched
from workbench.core.mentions import Mention

T = TypeVar("T")
Stack = Iterable[tuple[FrameType, int]]  # Frames with their lines, from the outermost.

SOURCE_LINES = "__workbench_lines__"  # In the globals of a file: its text as it was run.
LONGEST_NAME = 100
_LIBRARIES = sys.stdlib_module_names | {"workbench", "numpy", "scipy"}
_LOOK_EVERY = 0.0005  # Seconds. A loop can pass a checkpoint far more often than that.
_LONGEST = 200  # Letters of an exception's own words.


class CodeError(WorkbenchError):
    """A fault in a student's code."""


class FatalError(CodeError):
    """A student's code ran past its time limit, or ended its process."""


class _Overdue(Cancelled):
    pass


class Host(Protocol):
    """The process in which a student's file runs."""

    def call(self, work: Callable[..., T], *inputs: object) -> T:
        """Return `work(*inputs)` as that process computes it."""


# It is given the seconds that the code may take, and what to say if it takes more.
TimeLimit = Callable[[float, str], AbstractContextManager[None]]


@contextmanager
def _traced(seconds: float, endless: str) -> Iterator[None]:
    """Limit code that shares the user's own process, by a checkpoint at each of its lines."""
    outer, end, due, overdue = current_handler(), thread_time() + seconds, 0.0, _Overdue()

    def handler(share: float | None) -> None:
        nonlocal due
        if perf_counter() >= due:
            outer(None)
            if thread_time() > end:
                raise overdue
            due = perf_counter() + _LOOK_EVERY

    traces = sys.gettrace() is None  # A debugger keeps its place.
    try:
        with watched(handler):
            if traces:
                sys.settrace(_trace_call)
            try:
                yield
            finally:
                if traces:
                    sys.settrace(None)
    except _Overdue as error:
        if error is not overdue:
            raise
        raise overrun(traceback.walk_tb(error.__traceback__), endless) from None


_time_limit: ContextVar[TimeLimit] = ContextVar("time_limit", default=_traced)


@contextmanager
def supervised(limit: TimeLimit) -> Iterator[None]:
    """Leave it to `limit` to keep the time of the code that this thread runs."""
    token = _time_limit.set(limit)
    try:
        yield
    finally:
        _time_limit.reset(token)


def guarded(work: Callable[[], T], seconds: float, endless: str) -> T:
    """Return the result of `work`, which calls a student's code. After `seconds` it fails with `endless`."""
    try:
        with _time_limit.get()(seconds, endless):
            return work()
    except BaseException as error:
        is_ctrl_c = isinstance(error, KeyboardInterrupt) and _is_main_thread()
        if is_ctrl_c or isinstance(error, Cancelled | CodeError):
            raise
        raise CodeError(_placed(traceback.walk_tb(error.__traceback__), _words(error))) from error


def overrun(stack: Stack, endless: str) -> FatalError:
    return FatalError(_placed(stack, f"{endless} Does a loop never end?"))


@dataclass(eq=False)
class Code:
    """Something of a student's that can be run. It lives in memory only: no file ever holds it."""

    content: Any = None  # It is equal for the same code.
    is_from_file: bool = False
    failure: str = ""  # Why it cannot be run, if so.
    host: Host | None = None  # Where it must run, if not in this process.

    def load(self) -> Any:
        """Return the function or the loss itself."""
        return self.content


def required(code: Code | None, name: str, noun: str) -> Code:
    if code is None:
        raise CodeError(
            f"The {noun} “{name}” is in a Python file, and a project holds no code. "
            f"Pick that file {Mention.CODE}."
        )
    if code.failure:
        raise CodeError(code.failure)
    return code


def place(file: str, line: int | None) -> str:
    return f"{Path(file).name}, line {line}" if line else Path(file).name


def _is_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


def _is_students(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).partition(".")[0] not in _LIBRARIES


def _trace_call(frame: FrameType, event: str, argument: object) -> Any:
    """Give a checkpoint to each line of a student's code."""
    return _trace_line if _is_students(frame) else None


def _trace_line(frame: FrameType, event: str, argument: object) -> Any:
    if event == "line":
        checkpoint()
    return _trace_line


def _words(error: BaseException) -> str:
    if isinstance(error, WorkbenchError):
        return str(error)
    if isinstance(error, SystemExit):
        return "The code asks to exit the program. Use return to end a run."
    said = traceback.format_exception_only(error)  # It copes with an exception that cannot be printed.
    text = " ".join(next((line for line in said if not line.startswith(" ")), said[-1]).split())
    return text if len(text) <= _LONGEST else text[:_LONGEST] + "…"


def _placed(stack: Stack, words: str) -> str:
    """Return the words after the number and text of the student's innermost line in the stack."""
    frames = [(frame, line) for frame, line in stack if _is_students(frame)]
    if not frames:
        return words
    file = frames[0][0].f_code.co_filename
    frame, line = next(found for found in reversed(frames) if found[0].f_code.co_filename == file)
    lines = frame.f_globals.get(SOURCE_LINES) or linecache.getlines(file)
    text = lines[line - 1].strip()[:80] if line and line <= len(lines) else ""
    return f"{place(file, line)}{f', “{text}”' if text else ''}: {words}"
