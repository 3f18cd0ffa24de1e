"""A forest in the window: its single trees, their samples and diagrams, and its out-of-bag error."""

from dataclasses import replace

import numpy as np
import pytest

from tests.ui.honesty import check_what_is_drawn
from tests.ui.secrecy import check_the_outcome_is_hidden
from workbench.cli.dispatch import main
from workbench.core.data.dataset import Column, Dataset, Labels, masks_of
from workbench.core.data.generators import Generator
from workbench.core.models.forest.grove import Grove
from workbench.core.models.forest.model import Forest
from workbench.core.models.setup import Setup
from workbench.core.project.project import Project
from workbench.core.project.view import View
from workbench.files.lessons import shipped_lesson

pytestmark = pytest.mark.slow
MOONS = Generator(shape="moons", size=40, noise=1.6, seed=3).draw()
SINE = Generator(shape="sine", size=30, seed=1).draw()


def planted(dataset=MOONS, trees=6, **settings):
    return Project(dataset, (Setup(model=Forest(trees=trees, **settings)),))


def grid(user):
    return user.window.upper.view()


def middle_of(user, tree):
    return grid(user).rooms[tree].center().toTuple()


def picture(user, place):
    thumbnail = grid(user).layers["trees"][0].marks[place]
    return thumbnail, thumbnail.marks[0].marks[0]


def test_each_picture_shows_what_its_tree_predicts(start):
    user = start(planted())
    for tree in (0, 5):
        thumbnail, regions = picture(user, tree)
        up, across = regions.pixels.shape
        left, right, bottom, top = thumbnail.inner.window
        places = np.stack(np.meshgrid(np.linspace(left, right, across), np.linspace(top, bottom, up)), -1)
        codes = user.fit.need(Grove).member(tree).predict(places.reshape(-1, 2)).codes
        assert (
            len(set(zip(codes, regions.pixels.ravel(), strict=True))) == len(np.unique(regions.pixels)) == 2
        )


def test_pointing_shows_the_sample_and_the_rules_and_a_click_keeps_them(start):
    user = start(planted())
    user.move(middle_of(user, 2), grid(user)).settle()
    grove, plot = user.fit.need(Grove), user.window.plot
    counts, tree = grove.counts(2), grove.member(2).tree
    assert plot.layers["out of bag"][0].points == pytest.approx(MOONS.values[counts == 0])
    (written,) = plot.layers["draws of a row"]
    assert sorted(zip(written.points[:, 0], written.draws, strict=True)) == sorted(
        zip(MOONS.values[counts > 1, 0], counts[counts > 1], strict=True)
    )
    assert f"Tree 3 (thin line): {(counts == 0).sum()} of 40 out of bag (faded)" in user.words()
    assert (
        np.abs(user.vertices("one tree")[:, :, None] - tree.splits.thresholds).min(axis=(1, 2)).max() < 1e-9
    )
    assert tree.rule(1) in user.words(grid(user))
    user.click(middle_of(user, 2), grid(user))
    diagram = user.window.details.view()
    assert user.document.view.tree == 2 and "Tree 3" in user.words(diagram)
    assert tree.rule(1) in user.words(diagram)
    child = next(one for one in diagram.drawing.nodes if one.node == 1)
    user.move(child.room.center().toTuple(), diagram).settle()
    assert len(user.vertices("one tree’s node"))
    user.click(middle_of(user, 2), grid(user))
    assert user.document.view.tree is None and user.window.details.current == "loss"


def test_the_grid_follows_the_playhead_the_wheel_and_the_keys(start):
    user = start(planted(trees=120, depth=2), View(step=3, tab="importance"))
    assert list(grid(user).rooms) == [0, 1, 2] and "%" in user.words(user.window.details.view())
    user.document.look(step=110)
    assert max(grid(user.settle()).rooms) == 109 and "–110 of 110" in user.words(grid(user))
    user.wheel((20, 20), 1, grid(user))
    assert max(grid(user.settle()).rooms) < 109
    assert user.key("Ctrl+[").document.view.tree == 109 and 109 in grid(user).rooms
    assert user.key("Ctrl+]").document.view.tree == 0 and 0 in grid(user).rooms
    assert not user.menu("trees:all").window.plot.layers["out of bag"]
    user.document.look(step=0)
    assert "no tree yet" in grid(user.settle()).why_not


def test_a_tree_of_a_number_has_its_own_curve_through_the_rows_that_it_drew(start):
    user = start(planted(SINE), View(tree=1))
    drawn = SINE.targets[user.fit.need(Grove).counts(1) > 0]
    for heights in user.vertices("one tree")[:, 1], picture(user, 1)[1].lines[0][:, 1]:
        assert np.unique(heights.round(9)) == pytest.approx(np.sort(drawn))


def test_with_more_columns_than_axes_the_pictures_show_the_levels(start):
    values = np.random.default_rng(0).normal(size=(60, 3))
    labels = Labels(("A", "B"), masks_of((values[:, 2] > 0.5).astype(int)))
    user = start(planted(Dataset.of([Column(name) for name in "xyz"], values, labels), try_columns=3))
    bands = picture(user, 0)[1].pixels[::8]
    rows = user.fit.need(Grove).member(0).tree.rows
    assert "top 6 levels" in user.words(grid(user)) and len(np.unique(bands[2:])) == 1
    assert (bands[1] == bands[1, 0]).mean() == pytest.approx(rows[1] / rows[0], abs=0.03)


@pytest.mark.parametrize("dataset", [MOONS, SINE], ids=["classes", "number"])
def test_the_out_of_bag_error_is_plotted_beside_the_validation_error(start, dataset):
    user = start(planted(dataset))
    loss, found = user.window.details.view(), user.fit.need(Grove).out_of_bag
    assert "solid: out of bag · dashed: validation" in user.words(loss)
    assert "some of the steps" not in user.words(loss)
    out_of_bag, validation = loss.tabulate(user.workspace.scene())()
    expected = found.errors[1:] / found.rows[1:] * (100 if dataset is MOONS else 1)
    assert [row[1] for row in out_of_bag.rows] == pytest.approx(expected)
    assert loss.layers["curve"][0].lines[0][:, 1] == pytest.approx([row[1] for row in validation.rows][1:])


def test_the_sample_follows_a_drag_and_its_undoing(start):
    user = start(planted(), View(tree=0)).menu("tool:add")
    user.drag(MOONS.values[0], MOONS.values[0] + 0.3)
    user.document.undo()
    counts = user.settle().fit.need(Grove).counts(0)
    assert user.window.plot.layers["out of bag"][0].points == pytest.approx(MOONS.values[counts == 0])


def test_a_question_shows_no_tree_beyond_the_playhead(start):
    lesson = shipped_lesson("forests")
    asking = lesson.steps[7]
    view, question = replace(asking.view, step=2, tree=2), replace(asking.question, hides="next")
    user = start(
        replace(planted(), lesson=replace(lesson, steps=(replace(asking, view=view, question=question),)))
    )
    user.workspace.tutor.start_own(0)
    assert check_the_outcome_is_hidden(user.settle())
    assert list(grid(user).rooms) == [0, 1] and not user.window.plot.layers["one tree"]
    assert len(grid(user).tabulate(user.workspace.scene())()[0].rows) == 2


def test_a_command_chooses_the_tree_of_a_picture(tmp_path):
    words = [
        "export",
        "lesson:forests:2",
        str(picture := tmp_path / "tree.svg"),
        "--plot",
        "one-tree",
        "--tree",
    ]
    assert main([*words, "12"]) == 0 and "Tree 12" in picture.read_text(encoding="utf-8")
    assert main([*words, "13"]) != 0 and main([*words, "0"]) != 0
    assert main(["export", "lesson:trees", str(picture), "--tree", "1"]) != 0


def test_a_large_forest_that_is_paused_early_is_drawn_as_it_then_stood(start):
    user = start(planted(Generator(shape="moons", size=200, noise=1.6).draw(), trees=100), View(step=3))
    assert user.workspace.scene().step(user.fit) == 3
    check_what_is_drawn(user)
