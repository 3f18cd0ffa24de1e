"""Edits that touch several parts of a project, and keep those parts consistent."""

from dataclasses import fields, replace
from typing import Any

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.data.bases import Linear
from workbench.core.data.dataset import Column, Dataset, Labels, masks_of
from workbench.core.data.features import Features
from workbench.core.data.generators import Generator, class_name
from workbench.core.errors import WorkbenchError
from workbench.core.models.generative.kinds import Gaussian, NaiveBayes
from workbench.core.models.linear.kinds import LinearModel, Logistic, Perceptron, Svm
from workbench.core.optimizers.descent import GradientDescent
from workbench.core.project.comparing import with_start
from workbench.core.project.project import Project, Setup, Split
from workbench.core.settings import changed


def opening_project() -> Project:
    """Two overlapping classes, and a descent that starts well away from its optimum."""
    generator = Generator(seed=3, noise=1.1)
    model = Logistic(l2=0.01, optimizer=GradientDescent(learning_rate=0.8, steps=80), start=(0.0, -1.0, 1.5))
    return Project(generator.draw(), (Setup(model=model),), generator=generator)


def empty_dataset() -> Dataset:
    return Dataset.of([Column("x₁"), Column("x₂")], np.empty((0, 2)), Labels(("A", "B"), masks_of([])))


def first_columns(dataset: Dataset) -> tuple[str, ...]:
    """The two columns to show at first. Numbers come before categories."""
    return tuple(column.name for column in sorted(dataset.columns, key=lambda column: column.categorical)[:2])


def with_new_data(
    project: Project,
    dataset: Dataset,
    shown: tuple[str, ...] | None = None,
    generator: Generator | None = None,
) -> Project:
    """Keep the models, but point them at the columns that will be shown."""
    used = tuple(dict.fromkeys(shown or first_columns(dataset))) if len(dataset.columns) > 2 else None
    setups = tuple(
        replace(setup, features=replace(setup.features, columns=used, log=(), skip_nonpositive=False))
        for setup in project.setups
    )
    if generator is None:  # Weights for other columns mean nothing here.
        setups = tuple(
            changed(s, {"model.start": None}) if isinstance(s.model, LinearModel) else s for s in setups
        )
    fresh = Project(dataset, setups, generator=generator, lesson=project.lesson)
    return (
        fresh.with_split(project.split) if generator else replace(fresh, split=Split(seed=project.split.seed))
    )


def with_new_class(dataset: Dataset) -> Dataset:
    taken = {name.casefold() for name in dataset.classes}
    name = next(name for code in range(len(taken) + 1) if (name := class_name(code)).casefold() not in taken)
    return dataset.with_classes([*dataset.classes, name])


def with_class_named(dataset: Dataset, code: int, name: str) -> Dataset:
    classes, name = list(dataset.classes), " ".join(name.split())
    if not name:
        raise WorkbenchError("A class needs a name.")
    if any(other.casefold() == name.casefold() for other in classes[:code] + classes[code + 1 :]):
        raise WorkbenchError(f"There is already a class “{name}”.")
    classes[code] = name
    return dataset.with_classes(classes)


def with_multilabel(dataset: Dataset, multilabel: bool) -> Dataset:
    """Going back to one class a point, each keeps its first label, and those with none go."""
    if not multilabel:
        dataset = dataset.take(dataset.labels.masks != 0)
    masks = dataset.labels.masks if multilabel else masks_of(dataset.labels.codes)
    return replace(dataset, labels=replace(dataset.labels, masks=masks, multilabel=multilabel))


def with_model_kind(setup: Setup, kind: Any, earlier: LinearModel | None = None) -> Setup:
    """Another kind of model, with the settings that still make sense.

    Coming from a generative model, those are the settings of the `earlier` linear one.
    """
    old, new = setup.model, kind()
    if not isinstance(new, LinearModel):
        return replace(setup, model=_carry(old, new), features=replace(setup.features, basis=Linear()))
    source = old if isinstance(old, LinearModel) else earlier
    if source is None or isinstance(source, kind):
        return replace(setup, model=source or _carry(old, new))
    model = _carry(source, new)
    if isinstance(new, Perceptron) or source.optimizer.objection(new.base_loss):
        model = replace(model, optimizer=new.optimizer)
    if isinstance(new, Perceptron) or (isinstance(new, Svm) and not model.l2):
        model = replace(model, l2=new.l2)
    return replace(setup, model=model)


def with_weights(project: Project, setup: Setup, weights: Floats) -> Project:
    """Put a setup's first weights here: its start, or the weights of a fit by hand."""
    scale = getattr(getattr(setup.model, "optimizer", None), "scale", 1.0)
    return (
        with_start(project, setup, tuple((weights / scale).tolist()))
        if np.isfinite(weights).all()
        else project
    )


def _carry(old: Any, new: Any) -> Any:
    shared = {f.name for f in fields(old)} & {f.name for f in fields(new)} - {"kind"}
    return replace(new, **{name: getattr(old, name) for name in shared})


def reconciled(before: Project, after: Project) -> Project:
    """Drop a start or priors that no longer have the right length, and a generator of other classes."""
    setups = []
    for setup in after.setups:
        model, old = setup.model, before.setup(setup.id)
        if isinstance(model, Gaussian | NaiveBayes):
            if model.priors and len(model.priors) != len(after.dataset.classes):
                setup = changed(setup, {"model.priors": None})
        elif (
            model.start
            and model.start == getattr(old.model, "start", None)
            and old.id == setup.id
            and _weights_layout(old, before.dataset) != _weights_layout(setup, after.dataset)
        ):
            setup = changed(setup, {"model.start": None})
        setups.append(setup)
    old_labels, labels = before.dataset.labels, after.dataset.labels
    relabelled = len(labels.classes) < len(old_labels.classes) or labels.multilabel != old_labels.multilabel
    outdated = relabelled and after.generator is before.generator
    return replace(after, setups=tuple(setups), generator=None if outdated else after.generator)


def _weights_layout(setup: Setup, dataset: Dataset) -> tuple[int, int]:
    features: Features = setup.features
    columns = [c for c in dataset.columns if features.columns is None or c.name in features.columns]
    inputs = sum(len(c.levels) - (not features.all_levels) if c.levels else 1 for c in columns)
    classes = int((dataset.labels.counts > 0).sum())
    single = not dataset.labels.multilabel and (classes <= 2 or getattr(setup.model, "coding", "") == "codes")
    return features.basis.size(inputs) + features.bias, 1 if single else classes
