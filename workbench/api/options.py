"""Settings by their public names, which flags and keywords share: --learning-rate is learning_rate."""

import shlex
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from workbench.core.data.bases import BASES, Linear
from workbench.core.data.features import Features
from workbench.core.errors import Remedy, WorkbenchError
from workbench.core.optimizers import OPTIMIZERS
from workbench.core.project.project import MODELS, Setup, Split
from workbench.core.settings import Kind, Spec, specs
from workbench.files.tables import StrayWord

Options = Mapping[str, Any]
# How a message writes an option with its value.
Spell = Callable[[str, Any], str]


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
        return {kind().kind: kind for kind in self.spec.kinds}

    @property
    def unset(self) -> str | None:
        """The word that stands for None on the command line."""
        return self.spec.unset and self.spec.unset.split()[-1]


def _collect(places: Mapping[str, tuple[type, ...]]) -> dict[str, Option]:
    found: dict[str, Option] = {}
    for place, classes in places.items():
        for owner in classes:
            for field, spec in specs(owner):
                if spec.flag:
                    name = spec.flag.removeprefix("--").replace("-", "_")
                    earlier = found[name].owners if name in found else ()
                    found[name] = Option(name, place, field, spec, (*earlier, owner))
    return found


# In the order in which they apply: the choice of a kind comes before that kind's settings.
SETUP_OPTIONS = _collect(
    {
        "": (Setup,),
        "model": MODELS,
        "model.optimizer": OPTIMIZERS,
        "features.basis": BASES,
        "features": (Features,),
    }
)
SPLIT_OPTIONS = _collect({"": (Split,)})
_NAME_AT = {option.path: name for name, option in SETUP_OPTIONS.items()} | {"features.columns": "features"}


def as_keyword(name: str, value: Any) -> str:
    return f"{name}={value!r}"


def as_flag(name: str, value: Any) -> str:
    flag = name.replace("_", "-")
    if isinstance(value, bool):
        return f"--{flag}" if value else f"--no-{flag}"
    if value is None:
        return f"--{flag} {SETUP_OPTIONS[name].unset}"
    items = value if isinstance(value, list | tuple) else [value]
    return f"--{flag} {shlex.quote(','.join(map(_item, items)))}"


def _item(value: object) -> str:
    text = str(value)
    if isinstance(value, float):
        return text.removesuffix(".0")
    return '"' + text.replace('"', '""') + '"' if "," in text or '"' in text else text


def advice(remedy: Remedy | None, spell: Spell) -> str:
    """A sentence to append, which names the options that apply the remedy."""
    words = []
    for path, value in remedy.changes.items() if remedy else ():
        if isinstance(value, Linear):
            words.append(spell("degree", 1))
        elif path in _NAME_AT:
            words.append(spell(_NAME_AT[path], value.kind if isinstance(value, Kind) else value))
    return f" {remedy.label}: {' '.join(words)}" if remedy and words else ""


@contextmanager
def advising(spell: Spell) -> Iterator[None]:
    """Adds the options that would cure it to an error's message."""
    try:
        yield
    except StrayWord as error:
        raise WorkbenchError(f"{error} Skip such rows: {spell('skip_stray', True)}") from None
    except WorkbenchError as error:
        if error.remedy is None:
            raise
        raise WorkbenchError(f"{error}{advice(error.remedy, spell)}") from None
