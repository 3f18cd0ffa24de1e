"""The small core that every fitted model has, and the way to its optional parts."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, TypeVar

from workbench.core.arrays import Floats
from workbench.core.data.dataset import Dataset
from workbench.core.data.features import Transform
from workbench.core.errors import WorkbenchError
from workbench.core.models.displays import ParameterRow


class Part:
    """Something that only some fits have. It is plain data, so that it can be pickled."""

    absence: ClassVar[str]  # What follows a model's title in a refusal: "has no hidden layer".

    @classmethod
    def refusal(cls, title: str) -> "MissingPartError":
        return MissingPartError(f"{title} {cls.absence}.")


class MissingPartError(WorkbenchError):
    """A fit was asked for a part that it does not have."""


P = TypeVar("P", bound=Part)


def part_among(parts: Iterable[Part], kind: type[P]) -> P | None:
    for part in parts:
        if isinstance(part, kind):
            return part
    return None


@dataclass(frozen=True, eq=False)
class Predictor:
    """What a model has learned, whatever its target is. A kind needs only `scores`."""

    transform: Transform

    def scores(self, values: Floats) -> Floats:
        """Return the scores (outputs, rows) of raw rows (rows, columns), with NaN where a row has none."""
        raise NotImplementedError

    def make_parts(self) -> Iterator[Part]:
        """Yield the parts that change with each step of a timeline. They must not refer back to it."""
        yield from ()

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        return tuple(self.make_parts())

    def part(self, kind: type[P]) -> P | None:
        return part_among(self.parts, kind)

    @property
    def work_per_row(self) -> int:
        """Roughly how many array elements it takes to predict one row."""
        return len(self.transform.names) + 1

    @property
    def work_per_node(self) -> int:
        """Roughly how many array elements it takes to predict one node of a grid over two columns."""
        return self.work_per_row

    def parameters(self, dataset: Dataset, shown: Sequence[int]) -> Iterator[ParameterRow]:
        """Yield what was learned, as a table. `shown` are the columns on the data plot."""
        yield ParameterRow(["This model has no numbers to list."])

    def readout(self) -> list[str]:
        """Return a line or two for the side panel."""
        return []
