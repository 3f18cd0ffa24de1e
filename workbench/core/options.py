"""Settings by their public names, which flags and keywords share: --learning-rate is learning_rate."""

from collections.abc import Mapping
from dataclasses import dataclass

from workbench.core.settings import Kind, Spec, specs


@dataclass(frozen=True)
class Option:
    name: str
    place: str  # The dotted path, in a setup, of the object that holds it.
    field: str
    spec: Spec
    owners: tuple[type, ...]  # The classes that have it.

    @property
    def path(self) -> str:
        return f"{self.place}.{self.field}".lstrip(".")

    @property
    def kinds(self) -> dict[str, type[Kind]]:
        return {kind.kind: kind for kind in self.spec.kinds}

    @property
    def unset(self) -> str | None:
        """The word that stands for None on the command line. Where owners differ, the first one's."""
        return self.unset_of(self.owners[0])

    def unset_of(self, owner: type) -> str | None:
        words = dict(specs(owner))[self.field].unset
        return words and words.split()[-1]


def options_of(places: Mapping[str, tuple[type, ...]]) -> dict[str, Option]:
    """Return the flagged settings of these classes by name. Kinds may share a flag only for one setting."""
    found: dict[str, Option] = {}
    for place, classes in places.items():
        for owner in classes:
            for field, spec in specs(owner):
                if spec.flag:
                    name = spec.flag.removeprefix("--").replace("-", "_")
                    earlier = found.get(name, Option(name, place, field, spec, ()))
                    if (earlier.place, earlier.field) != (place, field) or owner in earlier.owners:
                        raise TypeError(
                            f"{spec.flag} of {owner.__name__}.{field} is taken by {earlier.path}."
                        )
                    found[name] = Option(name, place, field, spec, (*earlier.owners, owner))
    return found
