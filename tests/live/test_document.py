import numpy as np
import pytest

from tests.core.support import contents, edited
from workbench.core.project.editing import opening_project
from workbench.live.state.document import Document


@pytest.fixture
def document(qapp):
    return Document(opening_project())


def drag(document, *places):
    document.begin()
    for place in places:
        document.edit_data("Move", document.dataset.with_values(np.array([5]), [0, 1], np.array(place)))
    document.end()


def test_two_drags_of_one_point_are_two_entries_and_the_axes_hold_still(document):
    start, window = contents(document.project), document.view.window
    drag(document, (1, 1), (2, 2), (300, 3))
    drag(document, (4, 4), (5, 5))
    assert [(change.text, len(change.after.dataset)) for change in document.history.done] == [("Move", 1)] * 2
    document.undo()
    assert list(document.dataset.values[5]) == [300, 3]
    document.undo()
    document.undo()
    assert (contents(document.project), document.view.window) == (start, window)


def test_a_gesture_that_changes_nothing_leaves_no_entry_and_keeps_redo(document):
    document.edit_setup("λ", {"model.l2": 1.0})
    document.undo()
    drag(document)
    drag(document, (9, 9), document.dataset.values[5])
    assert document.history.done == []
    document.redo()
    assert document.setup.model.l2 == 1


@pytest.mark.parametrize("seed", range(6))
def test_each_random_gesture_is_undone_and_redone_whole(document, seed):
    random, snapshots = np.random.default_rng(seed), [contents(document.project)]
    for _ in range(25):
        document.begin()
        for _ in range(random.integers(1, 5)):
            document.edit("Edit", edited(document.project, random))
        if contents(document.project) != snapshots[-1]:
            snapshots.append(contents(document.project))
    # The last gesture is still open, as when Undo is pressed during a drag.
    for move, expected in ((document.undo, snapshots[-2::-1]), (document.redo, snapshots[1:])):
        for snapshot in expected:
            move()
            assert contents(document.project) == snapshot
