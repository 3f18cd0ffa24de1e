"""Work on a tall array some rows at a time, so that it can be stopped and needs no copy of the whole."""

from collections.abc import Callable, Iterator
from typing import Any, Generic, TypeVar

from workbench.core.interrupt import checkpoint

T = TypeVar("T")

BLOCK_CELLS = 2**21  # 17 MB. Anything smaller is worked on in one piece.


def is_large(cells: int) -> bool:
    return cells > BLOCK_CELLS


def row_spans(rows: int, width: int) -> Iterator[slice]:
    """Yield the blocks of rows that are so many cells wide, with a checkpoint between each two."""
    return spans_of(rows, max(BLOCK_CELLS // max(width, 1), 1))


def spans_of(rows: int, length: int) -> Iterator[slice]:
    """Yield at least one span of rows, with a checkpoint between each two."""
    yield slice(0, length)
    for first in range(length, rows, length):
        checkpoint()
        yield slice(first, first + length)


class SlowProperty(Generic[T]):
    """A `cached_property` for long work.

    Python 3.11's has one lock for all instances, so a large fit would hold up the window and other fits.
    """

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        value: T = vars(instance).setdefault(self._compute.__name__, self._compute(instance))
        return value
