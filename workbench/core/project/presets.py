"""Settings that the demo or a built-in lesson made, and the user did not choose. No table inherits them."""

from collections.abc import Iterator
from dataclasses import MISSING, fields, replace
from typing import Any, TypeVar

from workbench.core.data.generators import Generator
from workbench.core.models.linear.kinds import Logistic
from workbench.core.models.setup import Setup
from workbench.core.optimizers.descent import GradientDescent
from workbench.core.project.project import Presets, Project
from workbench.core.settings import specs

T = TypeVar("T")

DEMO_POINTS = Generator(seed=3, noise=1.1)
DEMO_MODEL = Logistic(l2=0.01, optimizer=GradientDescent(learning_rate=0.8, steps=80), start=(0.0, -1.0, 1.5))


def _settings(owner: object, prefix: str = "") -> Iterator[tuple[str, object]]:
    """Yield each setting's path and value. The value of a choice of kind is that kind's name."""
    for name, spec in specs(owner):
        value = getattr(owner, name)
        yield prefix + name, value.kind if spec.kinds else value
        if spec.kinds:
            yield from _settings(value, f"{prefix}{name}.")


def _scene_settings(project: Project, setup: Setup) -> dict[str, object]:
    parts = {"": setup, "features.": setup.features, "split.": project.split, "folds.": project.validation}
    found = {path: value for prefix, part in parts.items() for path, value in _settings(part, prefix)}
    return found | {"name": setup.name}


def as_preset(project: Project) -> Project:
    """Return the project with none of its settings counted as the user's choice."""
    pairs = (pair for setup in project.setups for pair in _scene_settings(project, setup).items())
    return replace(project, presets=frozenset(pairs))


def presets_of(project: Project) -> Presets:
    """Return the project's presets. If it lists none, they are the demo's while it still resembles that."""
    if project.presets is not None:
        return project.presets
    is_demo = project.generator == DEMO_POINTS or any(
        setup.model.start == DEMO_MODEL.start or setup.model.optimizer == DEMO_MODEL.optimizer
        for setup in project.setups
    )
    return frozenset(_settings(DEMO_MODEL, "model.") if is_demo else ())


def with_choices_noted(before: Project, after: Project) -> Project:
    """Count what an edit sets as chosen, with the kind that holds it, but not what a new kind inherits."""
    presets = presets_of(before) if after.presets is None else after.presets
    for setup in after.setups if presets else ():
        if (earlier := before.setup(setup.id)).id != setup.id:
            continue
        if earlier is setup and (before.split, before.validation) == (after.split, after.validation):
            continue  # As in every frame of a drag.
        old, new = _scene_settings(before, earlier), _scene_settings(after, setup)
        edited = [path for path, value in new.items() if path not in old or old[path] != value]
        chosen = [path for path in edited if not any(path.startswith(f"{kind}.") for kind in edited)]
        presets -= {
            (path, value)
            for path, value in new.items()
            if any(f"{choice}.".startswith(f"{path}.") and new[choice] is not None for choice in chosen)
        }
    return replace(after, presets=presets)


def _defaults(owner: Any) -> dict[str, Any]:
    return {
        field.name: field.default if field.default_factory is MISSING else field.default_factory()
        for field in fields(owner)
    }


def without_presets(owner: T, presets: Presets, prefix: str = "", usual: object = None) -> T:
    """Put each preset back to its value in `usual`, if that is of the same kind, or else to its default."""
    defaults = _defaults(owner) | (vars(usual) if type(usual) is type(owner) else {})
    # A setting that decides another goes first, or it would set that one again. Objections come last.
    for name, spec in sorted(specs(owner), key=lambda pair: (bool(pair[1].kinds), not pair[1].stands_for)):
        path, value, default = prefix + name, getattr(owner, name), defaults[name]
        if spec.kinds:
            value = without_presets(value, presets, f"{path}.", default)
            is_refused = spec.objection and spec.objection(owner, type(default))
            if (path, value.kind) in presets and _is_plain(value) and not is_refused:
                value = default
        elif (path, value) in presets:
            value = default
        owner = replace(owner, **{name: value})  # type: ignore[type-var]
    return owner


def _is_plain(kind: object) -> bool:
    """Return whether a kind has all its defaults. One in which the user has set anything must stay."""
    defaults = _defaults(kind)
    return all(getattr(kind, name) == defaults[name] for name, _ in specs(kind) if name != "start")


def with_chosen_settings(project: Project) -> Project:
    """Drop all presets, and merge the models that differed only by them. The rows stay split as they are."""
    presets = presets_of(project)
    setups: list[Setup] = []
    for setup in project.setups:
        plain = replace(
            without_presets(setup, presets),
            name="" if ("name", setup.name) in presets else setup.name,
            features=without_presets(setup.features, presets, "features."),
        )
        if plain == setup or all(replace(plain, id=other.id) != other for other in setups):
            setups.append(plain)
    return replace(
        project,
        setups=tuple(setups),
        split=without_presets(project.split, presets, "split."),
        validation=without_presets(project.validation, presets, "folds."),
        presets=frozenset(),
    )
