"""Lets a thread abandon long work without the work knowing about threads."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import thread_time

from workbench.core.errors import WorkbenchError

Handler = Callable[[float | None], None]

_handler: ContextVar[Handler | None] = ContextVar("handler", default=None)


class Cancelled(BaseException):
    """A handler's way to abandon the work. It is no Exception, so that no error handling swallows it."""


def checkpoint(share_done: float | None = None) -> None:
    """Call often in long work, with the progress from 0 to 1 if it is known."""
    if handler := _handler.get():
        handler(share_done)


def current_handler() -> Handler:
    return _handler.get() or (lambda share: None)


@contextmanager
def watched(handler: Handler) -> Iterator[None]:
    """Run the handler at each checkpoint that this thread passes."""
    token = _handler.set(handler)
    try:
        yield
    finally:
        _handler.reset(token)


@contextmanager
def as_part(done: float, parts: float) -> Iterator[None]:
    """Count the progress of the work inside as that of one of several equal parts."""
    whole = current_handler()
    whole(done / parts)
    with watched(lambda share: whole(None if share is None else (done + share) / parts)):
        yield


class _TooLong(Cancelled):
    pass


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """End the work inside with a `WorkbenchError` once this thread has computed for so long."""
    outer, end = current_handler(), thread_time() + seconds

    def handler(share: float | None) -> None:
        outer(None)
        if thread_time() > end:
            raise _TooLong

    try:
        with watched(handler):
            yield
    except _TooLong:
        raise WorkbenchError(f"It took more than {seconds:g} seconds, and was stopped.") from None


@contextmanager
def without_progress() -> Iterator[None]:
    """Let the work inside be abandoned, but keep its progress from counting as the whole's."""
    whole = current_handler()
    with watched(lambda share: whole(None)):
        yield
