"""Whether saving a project over a file would lose the table that the file holds."""

from dataclasses import replace

import numpy as np

from workbench.core.data.dataset import Dataset
from workbench.core.errors import WorkbenchError
from workbench.core.project.history import rows_alike
from workbench.core.project.project import Project
from workbench.core.project.whole_table import whole_table

_LEAST_SHARE_LEFT = 0.5  # Of a table's rows. With fewer, edits cannot be told from another table.


def _share_left(old: Dataset, new: Dataset) -> float:
    """Return the share of the old rows that still have the same values and labels, held out or not."""
    if old.column_names != new.column_names or old.name != new.name:
        return 0.0
    _, _, same = rows_alike(*(replace(one, held_out=np.zeros(len(one), dtype=bool)) for one in (old, new)))
    return int(np.count_nonzero(same)) / len(old)


def _is_prepared_from(saved: Project, project: Project) -> bool:
    """Return whether the two are one table, which has been prepared in different ways."""
    one, other = saved.dataset, project.dataset
    if (one.preparation, one.columns, one.labels.classes) == (
        other.preparation,
        other.columns,
        other.classes,
    ):
        return False
    try:
        old, new = whole_table(one, saved.set_aside), whole_table(other, project.set_aside)
        names = [name for name in old.column_names if name not in (one.labels.name, other.labels.name)]
        return bool(names) and _share_left(_only(old, names), _only(new, names)) >= _LEAST_SHARE_LEFT
    except WorkbenchError:
        return False


def _only(table: Dataset, names: list[str]) -> Dataset:
    kept = [table.index_of(name) for name in names]
    return replace(table, columns=tuple(table.columns[index] for index in kept), values=table.values[:, kept])


def loses_data(saved: Project, project: Project, *, may_be_edited: bool) -> bool:
    """Return whether the saved table would be lost. One that a step holds, or that was drawn, is not."""
    table = saved.dataset
    if not len(table):
        return False
    if _share_left(table, project.dataset) >= (_LEAST_SHARE_LEFT if may_be_edited else 1):
        return False
    if _is_prepared_from(saved, project):
        return False
    in_steps = {step.project.dataset for step in project.lesson.steps} if project.lesson else set()
    if any(_share_left(table, other) == 1 for other in in_steps):
        return False
    if saved.generator and (project.generator or project.dataset in in_steps):
        drawn = saved.generator.draw()
        return len(drawn) != len(table) or _share_left(table, drawn) < 1
    return True
