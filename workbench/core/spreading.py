"""Lets independent pieces of work use the free cores, without the work knowing about processes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol, TypeVar

from workbench.core.interrupt import as_part

Item = TypeVar("Item")
T = TypeVar("T")


class Spreader(Protocol):
    def __call__(self, work: Callable[[Item], T], items: Sequence[Item]) -> list[T]: ...


def in_turn(work: Callable[[Item], T], items: Sequence[Item]) -> list[T]:
    results = []
    for done, item in enumerate(items):
        with as_part(done, len(items)):
            results.append(work(item))
    return results


_spreader: ContextVar[Spreader] = ContextVar("spreader", default=in_turn)


def spread(work: Callable[[Item], T], items: Sequence[Item]) -> list[T]:
    """Return the work's result for each item, or raise the error of the first that fails.

    Another process may do some, so `work` is a module's function, or a `partial` of one.
    """
    spreader = _spreader.get()
    with spreading(in_turn):  # The cores are already taken.
        return spreader(work, items)


@contextmanager
def spreading(spreader: Spreader) -> Iterator[None]:
    """Give the spreader all that this thread spreads."""
    token = _spreader.set(spreader)
    try:
        yield
    finally:
        _spreader.reset(token)
