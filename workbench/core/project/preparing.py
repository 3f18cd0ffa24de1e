"""Prepares a project's table: keeps rows, derives columns, chooses what to predict, and holds rows out."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from workbench.core.arrays import Bools, looked_up
from workbench.core.data.dataset import MAX_CLASSES, Column, Dataset, Labels, first_columns, masks_of
from workbench.core.data.deriving import ancestors, as_categories, too_many_classes, variables_of
from workbench.core.data.preparation import MAX_DERIVED, AppliedFormula, Preparation
from workbench.core.errors import WorkbenchError
from workbench.core.formulas.binding import column_called, level_called, matching, numbers_spelled_by
from workbench.core.formulas.evaluating import Variables, constants_of, evaluate, rows_meeting
from workbench.core.formulas.reading import read_definition, read_formula, spelled_name
from workbench.core.formulas.terms import names_in_term
from workbench.core.models.setup import Setup
from workbench.core.project.project import Project, ValidationSplit
from workbench.core.project.retargeting import with_suitable_models
from workbench.core.project.whole_table import recoded, whole_table, with_column
from workbench.core.settings import changed, specs
from workbench.core.wording import count

_MOST_LABEL_VALUES = 1_000  # Before the rule has left some out.


@dataclass(frozen=True)
class Recipe:
    """The steps to take, as the user wrote them."""

    where: str = ""
    derived: tuple[str, ...] = ()  # Each is NAME = FORMULA.
    label: str | None = None  # None keeps the present one.
    holdout_where: str = ""
    target: str | None = None  # It takes the place of the label. None keeps the present one.

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        """Return the steps that the dataset has been through."""
        done = dataset.preparation
        return cls(
            done.where.text if done.where else "",
            tuple(f"{spelled_name(name)} = {formula.text}" for name, formula in done.derived),
            dataset.labels.name if dataset.labels.name in done.derived_names else None,
            done.holdout_where.text if done.holdout_where else "",
            next((c.name for c in dataset.columns if c.is_target and c.name in done.derived_names), None),
        )

    def with_label(self, name: str) -> Self:
        return replace(self, label=name, target=None)

    def with_target(self, name: str) -> Self:
        return replace(self, label=None, target=name)

    def definitions(self) -> list[tuple[str, str]]:
        """Return each derived column's name and formula."""
        if len(self.derived) > MAX_DERIVED:
            raise WorkbenchError(f"There are {len(self.derived):,} formulas; the limit is {MAX_DERIVED}.")
        return [read_definition(text) for text in self.derived]

    def words(self) -> list[str]:
        """Return the names that the rules and formulas use, but do not define. This reads them all."""
        definitions = dict(self.definitions())
        for word in names_in_term(read_formula(self.where)) if self.where else ():
            if word in definitions:
                raise WorkbenchError(f"Rows are kept before “{word}” is made. Put its formula in the rule.")
        texts = [*filter(None, [self.where, self.holdout_where]), *definitions.values()]
        used = dict.fromkeys(word for text in texts for word in names_in_term(read_formula(text)))
        return [word for word in used if not matching(word, definitions)]


def prepared(project: Project, recipe: Recipe, grown: Dataset | None = None) -> Project:
    """Return the project with these steps in place of its own. Edits to the points are kept.

    `grown` is its dataset `without_derived`, with more rows, such as those of a test table.
    """
    recipe.words()
    before = project.dataset
    table = whole_table(before if grown is None else grown, project.set_aside)
    split = ValidationSplit(seed=project.split.seed) if recipe.holdout_where else project.split
    is_dealt = before.preparation.holdout_where or project.split.is_random
    if recipe.holdout_where and not is_dealt and (held_out_rows := int(before.held_out.sum())):
        raise WorkbenchError(
            f"{count(held_out_rows, 'row')} of a test table or a selection are held out, and a rule would "
            "put some into training. Hold out a share of 0 first."
        )
    if recipe.holdout_where or is_dealt:
        table = replace(table, held_out=np.zeros(len(table), dtype=bool))
    definitions = recipe.definitions()
    _check_names([name for name, _ in definitions], table)
    label, target = _outcome(before, recipe, [*table.column_names, *dict(definitions)])
    if label != before.labels.names:
        table = _with_label_changed(table, before.labels, label[0] if label else None)

    variables, kept, where = variables_of(table), np.ones(len(table), dtype=bool), None
    if recipe.where:
        where = _settled(recipe.where, variables, table.held_out)
        kept = rows_meeting(where.text, variables, dict(where.constants))
        if not kept.any():
            raise WorkbenchError(f"No row meets the rule “{where.text}”.")
    variables, tested, derived = variables.take(kept), table.held_out[kept], []
    for name, text in definitions:
        derived.append((name, formula := _settled(text, variables, tested)))
        variables = variables.adding(name, evaluate(formula.text, variables, dict(formula.constants)))
    held_out, holdout = tested, None
    if recipe.holdout_where:
        holdout = _settled(recipe.holdout_where, variables, tested)
        held_out = rows_meeting(holdout.text, variables, dict(holdout.constants))
        if held_out.all() or not held_out.any():
            raise WorkbenchError(
                f"{'Every' if held_out.any() else 'No'} row meets the rule “{holdout.text}”."
            )

    labels, labelled = _labels(label, variables, before.labels)
    if target:
        labelled = _rows_with_target(target, variables)
    columns = [*table.columns, *(Column(name) for name, _ in derived)]
    columns = [replace(c, is_target=c.name == target) for c in columns if c.name not in label]
    if all(column.is_target for column in columns):
        raise WorkbenchError(f"No column would be left beside the {'target' if target else 'label'}.")
    skipped = [
        (int((~kept).sum()), f"outside the rule {where.text if where else ''}"),
        (int((~labelled).sum()), f"with no value of {target or labels.name}"),
    ]
    dataset = replace(
        table,
        columns=tuple(columns),
        values=np.array([variables.values[column.name][labelled] for column in columns]).T,
        labels=labels.take(labelled),
        held_out=held_out[labelled],
        ids=table.ids[kept][labelled],
        preparation=Preparation(where, tuple(derived), holdout, skipped=tuple(s for s in skipped if s[0])),
    )
    dataset = with_default_features(dataset, fair_columns(dataset))
    kept[kept] = labelled
    setups = [_with_fair_columns(setup, before, dataset) for setup in project.setups]
    is_same = (label, dataset.outcome_names) == (before.labels.names, before.outcome_names)
    after = replace(
        project,
        dataset=split.apply(dataset) if split.is_random else dataset,
        set_aside=None if kept.all() else table.take(~kept),
        setups=tuple(setups if label == before.labels.names else map(_without_class_settings, setups)),
        split=split,
        generator=project.generator if is_same and not (where or derived) else None,
    )
    return after if is_same else with_suitable_models(after, before.target_kind)


def with_more_rows(project: Project, grown: Dataset) -> Project:
    """Return the project with the rows that were added to its dataset `without_derived`, prepared alike."""
    if not project.dataset.preparation.formulas:
        return replace(project, dataset=grown)
    after = prepared(project, Recipe.of(project.dataset), grown)
    dataset = with_default_features(after.dataset, project.dataset.default_columns)
    return replace(after, dataset=dataset, setups=project.setups)


def with_default_features(dataset: Dataset, names: tuple[str, ...]) -> Dataset:
    features = None if names == dataset.input_names else names
    return replace(dataset, preparation=replace(dataset.preparation, features=features))


def with_reference(dataset: Dataset, name: str, level: str | None) -> Dataset:
    """Choose the level of a category that one-hot coding drops. None chooses the first."""
    index = dataset.index_of(column_called(name, dataset.column_names))
    column = dataset.columns[index]
    if column.levels is None:
        raise WorkbenchError(f"“{column.name}” is read as numbers. Only a category has a reference level.")
    if level is not None:
        level = level_called(level, column.name, column.levels)
        if not (dataset.values[~dataset.held_out, index] == column.levels.index(level)).any():
            raise WorkbenchError(
                f"No training row has {column.name} = {level}, so it cannot be the reference."
            )
    columns = (*dataset.columns[:index], replace(column, reference=level), *dataset.columns[index + 1 :])
    return replace(dataset, columns=columns)


def _check_names(derived: list[str], table: Dataset) -> None:
    for place, name in enumerate(derived):
        if taken := matching(name, [*table.column_names, *derived[:place]]):
            raise WorkbenchError(f"There is already a column “{taken}”. Give the new one another name.")


def _settled(text: str, variables: Variables, tested: Bools) -> AppliedFormula:
    """Take the formula's statistics, but not over a test table's rows, from which nothing is learned."""
    return AppliedFormula(text.strip(), tuple(constants_of(text.strip(), variables.take(~tested)).items()))


def _outcome(before: Dataset, recipe: Recipe, names: list[str]) -> tuple[tuple[str, ...], str | None]:
    """Return the label's columns and the target, of which there is at most one."""
    if recipe.target is not None:
        return (), column_called(recipe.target, names)
    if recipe.label is not None:
        return (column_called(recipe.label, names),), None
    return before.labels.names, None if before.target is None else before.outcome_names[0]


def _rows_with_target(name: str, variables: Variables) -> Bools:
    if name not in variables.values:
        raise WorkbenchError(f"“{name}” is the target. Choose another target first.")
    if variables.levels[name] is not None:
        raise WorkbenchError(f"“{name}” holds categories, and a target must be a number.")
    known: Bools = np.isfinite(variables.values[name])
    if len(known) and not known.any():
        raise WorkbenchError(f"No row has a value of “{name}” to be its target.")
    return known


def _with_label_changed(table: Dataset, old: Labels, new: str | None) -> Dataset:
    """Make the new label a column of categories, and the old one numbers if its classes are."""
    if not old.multilabel and old.name in table.column_names:
        index = table.index_of(old.name)
        if numbers := numbers_spelled_by(table.columns[index].levels or ()):
            table = with_column(table, Column(old.name), looked_up(table.values[:, index], numbers))
    if new and new in table.column_names and not table.columns[index := table.index_of(new)].categorical:
        table = with_column(table, *as_categories(new, table.values[:, index], _MOST_LABEL_VALUES))
    notes = (note for note in table.notes if not note.startswith(f"“{old.name}” is taken as the label"))
    return replace(table, notes=tuple(notes))


def _labels(names: tuple[str, ...], variables: Variables, old: Labels) -> tuple[Labels, Bools]:
    """Return the labels that these columns give, and which rows have one."""
    everyone = np.ones(variables.rows, dtype=bool)
    if not names:
        return Labels.none(variables.rows), everyone
    if old.multilabel and names == old.names:
        ticked = np.array([variables.values[name] == 1 for name in names]).T
        masks = (ticked * masks_of(range(len(names)))).sum(axis=1, dtype=np.uint64)
        return replace(old, masks=masks), everyone
    (name,) = names
    if name not in variables.values:
        raise WorkbenchError(f"“{name}” is the label. Choose another label first.")
    levels, codes = variables.levels[name], variables.values[name]
    if levels is None:
        column, codes = as_categories(name, codes)
        levels = column.levels or ()
    known = np.isfinite(codes)
    if not known.any() and (len(known) or name != old.name):  # With no class, a new point could not have one.
        raise WorkbenchError(f"No row has a value of “{name}” to be its label.")
    present = {levels[int(code)] for code in np.unique(codes[known])}
    if name == old.name:  # A class that waits for its first point stays.
        present.update(c for c, rows in zip(old.classes, old.counts, strict=True) if not rows)
    if len(present) > MAX_CLASSES:
        raise too_many_classes(name, len(present))
    is_same = name == old.name and present == set(old.classes)
    classes = old.classes if is_same else tuple(level for level in levels if level in present)
    masks = masks_of(np.nan_to_num(recoded(codes, levels, classes)).astype(np.intp))
    return Labels(classes, masks, name=name), known


def fair_columns(dataset: Dataset) -> tuple[str, ...]:
    """Return the columns but the target, and those that it or the label is made from or goes into."""
    label = set(dataset.outcome_names)
    sources = ancestors(dataset, label)
    echoes = {name for name in dataset.preparation.derived_names if ancestors(dataset, [name]) & label}
    return tuple(name for name in dataset.column_names if name not in sources and name not in echoes)


def _with_fair_columns(setup: Setup, before: Dataset, after: Dataset) -> Setup:
    """Return the setup without the columns that have gone, or that would now give the label away."""
    features, fair, was_fair = setup.features, after.default_columns, fair_columns(before)
    columns: tuple[str, ...] | None = fair
    if features.columns is not None and features.columns != was_fair:
        is_same = before.outcome_names == after.outcome_names
        named = set(before.input_names) - set(was_fair) if is_same else ()
        left = [name for name in features.columns if name in after.input_names and name in (*fair, *named)]
        spare = [name for name in (*first_columns(after), *fair) if name in fair]
        columns = tuple(dict.fromkeys(left + spare))[: max(len(left), min(2, len(features.columns)))]
    columns = None if columns == after.input_names else columns
    log = tuple(name for name in features.log if name in (columns or after.input_names))
    return replace(setup, features=replace(features, columns=columns, log=log))


def _without_class_settings(setup: Setup) -> Setup:
    """Return the setup without the numbers that were set for the classes of another label."""
    model, usual = setup.model, type(setup.model)()
    for name, spec in specs(model):
        if spec.per_class and isinstance(getattr(model, name), tuple):
            name = spec.stands_for or name
            model = changed(model, {name: getattr(usual, name)})
    return replace(setup, model=model)
