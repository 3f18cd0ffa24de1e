from dataclasses import replace

import numpy as np
import pytest

from tests.core.support import contents, edited, overlapping, table
from workbench.core.project.editing import opening_project, with_new_data
from workbench.core.project.history import History, ProjectDiff
from workbench.core.project.project import Project
from workbench.core.settings import changed


@pytest.mark.parametrize("seed", range(12))
def test_any_walk_through_undo_and_redo_meets_the_same_bits(seed):
    random, history, project = np.random.default_rng(seed), History(), opening_project()
    snapshots, place = [contents(project)], 0
    for _ in range(150):
        luck = random.random()
        if luck < 0.25 and place:
            project, place = history.undo().apply(project), place - 1
        elif luck < 0.45 and history.undone:
            project, place = history.redo().apply(project), place + 1
        else:
            whole = luck > 0.96
            new = table(*overlapping(3, columns=random.integers(1, 4), seed=random.integers(10**9)))
            after = with_new_data(project, new) if whole else edited(edited(project, random), random)
            history.record(ProjectDiff.between("Edit", project, after, whole=whole))
            if contents(project := after) != snapshots[place]:
                snapshots[place + 1 :], place = [contents(project)], place + 1
        assert contents(project) == snapshots[place]
        assert (len(history.done), len(history.undone)) == (place, len(snapshots) - 1 - place)
    while history.done:
        project = history.undo().apply(project)
    assert contents(project) == snapshots[0]


def test_an_entry_keeps_only_the_changed_rows():
    data = table(*overlapping(rows=5_000)).with_values(np.arange(50), [1], np.nan)
    for after, gone, come in [
        (data.with_values(np.array([7, 90]), [0], 0.5), [7, 90], [7, 90]),
        (data.without(np.array([3])), [3], []),
        (data.with_rows(np.zeros((1, 2)), data.labels.masks[:1]), [], [5_000]),
        (data.with_classes(["yes", "no"]), [], []),
    ]:
        change = ProjectDiff.between("Edit", Project(data), Project(after), whole=False)
        for side, ids in ((change.before.dataset, gone), (change.after.dataset, come)):
            assert list(side.ids) == ids
            for array in (side.values, side.labels.masks, side.held_out, side.ids):
                assert array.base is None or array.base.size == array.size


def test_undoing_a_setting_keeps_the_very_dataset():
    before = opening_project()
    after = replace(before, setups=(changed(before.setups[0], {"model.l2": 3.0}),))
    undone = ProjectDiff.between("λ", before, after, whole=False).reversed().apply(after)
    assert undone == before and undone.dataset is before.dataset
