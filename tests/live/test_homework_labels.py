"""A student who changes the classes of a goal's table can still hand in, and still correct their id."""

from dataclasses import replace

import numpy as np
import pytest

from tests.homework import ONE_MORE
from workbench.core.data.generators import Generator
from workbench.core.errors import WorkbenchError
from workbench.core.models.setup import Setup
from workbench.core.project.editing import with_multilabel
from workbench.core.project.history import ProjectDiff
from workbench.core.project.project import Lesson, Project, Step
from workbench.core.project.view import View
from workbench.core.questions.class_answers import with_work_of
from workbench.core.questions.hand_in import Changes, HandIn
from workbench.core.questions.homework import students_copy
from workbench.core.questions.kinds.goal import GoalQuestion
from workbench.files.hand_ins import load_hand_in, save_hand_in
from workbench.live.lessons.visit import Visit

SEVERAL = Generator(shape="multilabel", size=30)
EDITS = [
    (Generator(size=30), lambda data: with_multilabel(data, True)),
    (SEVERAL, lambda data: with_multilabel(data, False)),
    (Generator(size=30, classes=3), lambda data: data.without_class(0)),
]


def scene(generator):
    return Project(generator.draw(), (Setup(),), generator=generator)


@pytest.mark.parametrize(("generator", "edit"), EDITS)
def test_the_lecturer_sees_the_table_that_the_student_left(tmp_path, generator, edit):
    goal = GoalQuestion(prompt="Add a point.", conditions=ONE_MORE, personal=True)
    lesson = Lesson("Labels", (Step(scene(generator), View(), "Goal", question=goal),))
    visit = Visit(students_copy(lesson))
    visit.set_student("ann")
    work = visit.work_at(0)
    visit.steps[0] = work._replace(project=replace(work.project, dataset=edit(work.project.dataset)))
    for student in ("ann", "bob"):
        visit.set_student(student)
        save_hand_in(
            path := tmp_path / "work.handin", HandIn.of(visit.with_work(), "2027-01-05T10:00:00+00:00")
        )
        seen, left = (
            with_work_of(lesson, load_hand_in(path)).steps[0].edited.project.dataset,
            visit.work_at(0).project.dataset,
        )
        assert (seen.classes, seen.labels.multilabel) == (left.classes, left.labels.multilabel)
        assert np.array_equal(seen.values, left.values) and np.array_equal(
            seen.labels.masks, left.labels.masks
        )


def test_changes_to_one_label_each_apply_only_where_every_row_then_has_one():
    """Version 2 files may hold such a change row by row."""
    written = scene(SEVERAL)
    edited = replace(written, dataset=with_multilabel(written.dataset, False))
    change = ProjectDiff.between("", written, edited, whole=False)
    changes = Changes(change.after, tuple(change.before.dataset.ids.tolist()))
    assert np.array_equal(changes.applied(written).dataset.labels.masks, edited.dataset.labels.masks)
    with pytest.raises(WorkbenchError, match="classes do not belong"):
        changes.applied(scene(replace(SEVERAL, seed=1)))


def test_typing_an_id_does_not_count_as_an_edit_of_a_table():
    table = replace(scene(Generator(size=30)), generator=None)
    goal = GoalQuestion(prompt="Add a point.", conditions=ONE_MORE, personal=True)
    visit = Visit(students_copy(Lesson("Table", (Step(table, View(), "Goal", question=goal),))))
    visit.set_student("ann")
    assert visit.edited(0) is None and visit.unanswered == [0]
    assert visit.work_at(0).project.dataset.name.endswith("your own nine tenths")
