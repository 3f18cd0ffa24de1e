"""Settings are frozen dataclasses whose bounds, labels and help serve forms, flags and files alike."""

import dataclasses
import math
import operator
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import reduce
from typing import Annotated, Any, ClassVar, TypeVar, cast, dataclass_transform

import pydantic

from workbench.core.errors import WorkbenchError
from workbench.core.guard import Host

T = TypeVar("T")
Variants = Mapping[str, Mapping[str, object]]  # By each usual name, the settings that earn it.

_CONFIG = pydantic.ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)


@dataclass_transform(frozen_default=True, kw_only_default=True)
def settings(cls: type[T]) -> type[T]:
    return cast(type[T], pydantic.dataclasses.dataclass(cls, frozen=True, kw_only=True, config=_CONFIG))


class Kind:
    """One of several alternatives, told apart in files and flags by its `kind` field."""

    kind: str
    title: ClassVar[str]
    about: ClassVar[str]
    family: ClassVar[str] = ""  # The heading that it stands under. Only lists use it.
    aliases: ClassVar[tuple[str, ...]] = ()  # Its other usual names, for the search box.
    is_portable: ClassVar[bool] = True  # Its settings alone are enough for another process to run it.

    @property
    def host(self) -> Host | None:
        """The process that must run it, if it is from a student's file."""
        return None

    @property
    def called(self) -> str:
        """The kind's name in flags and reports. A student's own code goes by its function's name."""
        return self.kind


def one_of(kinds: Sequence[type[Kind]]) -> Any:
    """Return the type of a field that holds any of these."""
    if repeated := [name for name, times in Counter(kind.kind for kind in kinds).items() if times > 1]:
        raise TypeError(f"Two kinds are called {repeated[0]!r}.")
    return Annotated[reduce(operator.or_, kinds), pydantic.Discriminator("kind")]


@dataclasses.dataclass(frozen=True)
class Abilities:
    """What a kind of model can do with data, as far as that is known before a fit."""

    targets: tuple[str, ...] = ("classes",)  # The kinds of target that it can predict.
    basis: bool = False  # It can take a basis in place of the plain columns.
    standardizes: bool = False  # Standardizing changes its result.
    bias: bool = False  # Its intercept can be left out.
    starts_warm: bool = False  # In a drag, the last fit can save it work.
    multilabel: bool = False  # A row can have several labels.
    only_two_classes: bool = False  # It refuses a third.
    keeps_all_levels: bool = False  # It never drops a category's first level.
    normal_equations: bool = False  # Its exact solution can be found in several ways.
    likelihood: bool = False  # It is fitted by likelihood, so the log loss chooses its settings.
    needs_no_rows: bool = False  # Its prior gives a result before there is any point.
    needs_no_labels: bool = False  # It can learn from points that have none.
    settles_late: bool = False  # Its first steps tell little of its last, so a drag does not show them.


@dataclasses.dataclass(frozen=True)
class Situation:
    """What decides whether a setting applies."""

    target: str = "classes"  # The data's kind of target.
    classes: int = 2
    multilabel: bool = False
    unlabelled: bool = False  # There is nothing to predict.
    categories: bool = False
    missing: bool = False  # Some values are.
    kinked: bool = False  # J has an L1 penalty.
    abilities: Abilities = dataclasses.field(default_factory=Abilities)


@dataclasses.dataclass(frozen=True)
class Spec:
    """How a setting shows itself."""

    title: str
    help: str
    flag: str | None = None
    slider: tuple[float, float] | None = None
    log: bool = False
    choices: Mapping[str, str] | None = None  # Value to label.
    kinds: tuple[type[Kind], ...] = ()
    unset: str | None = None  # What None means, if it is allowed.
    words: tuple[str, ...] = ()  # Those that it takes in place of numbers.
    stands_for: str | None = None  # Unless it is None, it decides this other setting. Setting that unsets it.
    # Given its holder and the number of training rows: the value that another setting gives it, or None.
    implied: Callable[[Any, int], float | None] | None = None
    target: str | None = None  # The one kind of target to which it applies.
    per_class: bool = False  # Its numbers are about the classes, and mean nothing for another label.
    rare: bool = False  # Folded away until asked for.
    smooths: bool = False  # A larger value makes a simpler model.
    counts_rows: bool = False  # It cannot pass the number of training rows.
    # A fit with a smaller value is that step of the timeline, so one fit sweeps it.
    counts_steps: bool = False
    is_own: bool = False  # On a change of kind it is neither taken over nor handed on.
    target_power: int = 0  # It is in the target's units to this power. Its ranges suit a spread of about 1.
    sweep: tuple[float, float] | None = None  # The range of a sweep, if not the slider's.
    phrase: Callable[[Any], str] | None = None  # Words a value for a title, if it is too long to spell out.
    when: Callable[[Any, Situation], bool] | None = None  # Given the object that holds the setting.
    objection: Callable[[Any, Any], str | None] | None = None  # Given that and one of the kinds: why not.

    def applies(self, owner: object, situation: Situation) -> bool:
        has_target = self.target is None or (self.target == situation.target and not situation.unlabelled)
        return has_target and (self.when is None or self.when(owner, situation))

    def scaled(self, ends: tuple[float, float], spread: float) -> tuple[float, float]:
        """Return a range for a target of this spread. It moves in hundreds, so a drag seldom changes it."""
        if not (self.target_power and 1e-25 < spread < 1e25):
            return ends
        unit = 100.0 ** round(self.target_power * math.log10(spread) / 2)
        return float(f"{ends[0] * unit:.2g}"), float(f"{ends[1] * unit:.2g}")


def setting(default: Any, title: str, help: str, **options: Any) -> Any:
    """Return a dataclass field with bounds (ge, gt, le, lt) and the options of `Spec`."""
    bounds: dict[str, Any] = {key: options.pop(key) for key in ("ge", "gt", "le", "lt") if key in options}
    metadata = {**bounds, "spec": Spec(title, help, **options)}
    if isinstance(default, type):
        return dataclasses.field(default_factory=default, metadata=metadata)
    return dataclasses.field(default=default, metadata=metadata)


def specs(owner: Any) -> Iterator[tuple[str, Spec]]:
    """Yield the name and `Spec` of each setting that a settings class or object declares."""
    for field in dataclasses.fields(owner):
        if "spec" in field.metadata:
            yield field.name, field.metadata["spec"]


def overruled(owner: object) -> set[str]:
    """Return the names of the settings that others now decide."""
    return {
        spec.stands_for for name, spec in specs(owner) if spec.stands_for and getattr(owner, name) is not None
    }


def value_at(root: object, path: str) -> Any:
    for name in path.split("."):
        root = getattr(root, name)
    return root


def changed(root: T, changes: Mapping[str, object]) -> T:
    """Return a copy with new values at dotted paths. A value out of bounds raises a `WorkbenchError`."""
    for path, value in changes.items():
        root = _replace(root, path.split("."), value)
    return root


def _replace(owner: Any, path: list[str], value: object) -> Any:
    name, *rest = path
    if rest:
        value = _replace(getattr(owner, name), rest, value)
    stand_ins = {other: None for other, spec in specs(owner) if spec.stands_for == name}
    try:
        return dataclasses.replace(owner, **{name: value}, **stand_ins)
    except pydantic.ValidationError as error:
        spec = dict(specs(owner)).get(name)
        reason = error.errors()[0]["msg"].removeprefix("Input ").removeprefix("Value error, ")
        raise WorkbenchError(f"{spec.title if spec else name} {reason}.") from None
