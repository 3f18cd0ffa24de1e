"""What each step gives, in a line, for a project that has been through it."""

import numpy as np

from workbench.core.data.preparation import AppliedFormula
from workbench.core.formulas.reading import read_definition
from workbench.core.project.project import Project
from workbench.core.wording import count, number

_FIRST_VALUES = 5


def rows_kept(rule: str, project: Project) -> str:
    rows, aside = len(project.dataset), 0 if project.set_aside is None else len(project.set_aside)
    text = f"{rows:,} of {count(rows + aside, 'row')} are kept"
    return _with_constants(text, project.dataset.preparation.where) if aside or rule else ""


def rows_held_out(rule: str, project: Project) -> str:
    dataset, held = project.dataset, int(project.dataset.held_out.sum())
    how = "" if rule else " at random" if project.split.is_random else " by selection or as a test table"
    text = f"{count(held, 'row')} held out{how}, and {len(dataset) - held:,} to train on"
    return _with_constants(text, dataset.preparation.holdout_where) if held or rule else ""


def first_values(definition: str, project: Project) -> str:
    if not (definition and len(dataset := project.dataset)):
        return ""
    if (name := read_definition(definition)[0]) in dataset.column_names:
        values = dataset.values[:, dataset.index_of(name)]
    else:
        values = np.array(dataset.classes, dtype=float)[dataset.labels.codes]
    first = ", ".join("missing" if np.isnan(value) else number(value) for value in values[:_FIRST_VALUES])
    text, known = first + ", …" * (len(values) > _FIRST_VALUES), values[~np.isnan(values)]
    if ((known == 0) | (known == 1)).all():
        text += f"  True in {int(known.sum()):,} of {count(len(values), 'row')}"
    else:
        text += f"  From {number(known.min())} to {number(known.max())}"
    if len(known) < len(values):
        text += f", and missing in {len(values) - len(known):,}"
    return _with_constants(text, dict(dataset.preparation.derived).get(name))


def _with_constants(text: str, formula: AppliedFormula | None) -> str:
    return f"{text}; {formula.remark}." if formula and formula.remark else f"{text}."
