"""The decision tree in the window: its rectangles, its diagram, its splits and its columns' importance."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtGui import QFontMetricsF
from PySide6.QtWidgets import QApplication

from tests.ui.secrecy import check_the_outcome_is_hidden
from workbench.core.data.dataset import Column, Dataset, Labels, masks_of
from workbench.core.data.features import Features
from workbench.core.data.generators import Generator
from workbench.core.models.fitting import fit
from workbench.core.models.setup import Setup
from workbench.core.models.tree.model import DecisionTree
from workbench.core.models.tree.tree import Tree
from workbench.core.project.project import Project
from workbench.core.project.view import View
from workbench.files.lessons import shipped_lesson
from workbench.ui.views.tree.layout import Outline
from workbench.ui.views.tree.panels import node_splits

MOONS = Generator(shape="moons", size=60, seed=3)
NOISY = Generator(shape="moons", size=200, noise=2.2, seed=0)  # It grows 30 leaves.


def planted(points=MOONS, **settings):
    dataset = points if isinstance(points, Dataset) else points.draw()
    return Project(dataset, (Setup(model=DecisionTree(**settings)),))


def table(columns, values, codes):
    return Dataset.of(columns, np.array(values, dtype=float), Labels(("A", "<b>B"), masks_of(codes)))


def tree_of(user):
    return user.workspace.scene().classifier(user.fit).part(Tree)


def diagram(user):
    return user.window.upper.view()


def drawing(user):
    return diagram(user).layers["tree"][0]


def middle_of(user, node):
    centre = next(one for one in drawing(user).nodes if one.node == node).room.center()
    return centre.x(), centre.y()


def split_words(user):
    return user.words(user.window.details.view()).replace("\N{NO-BREAK SPACE}", " ")


def on_a_cut(vertices, tree):
    gaps = [np.abs(vertices[:, [f]] - tree.splits.thresholds[tree.splits.features == f]) for f in (0, 1)]
    return np.hstack(gaps).min(axis=1) < 1e-9


def test_the_rectangles_are_exact_during_a_drag(start):
    user = start(planted(NOISY), View(layers=("regions", "boundary"))).menu("tool:add")
    point = user.dataset.values[0]
    user.press(point).move(point + 0.3).move(point + 0.6)
    tree, plot = user.fresh_fit().need(Tree), user.window.plot
    assert user.document.in_gesture and on_a_cut(user.vertices("boundary"), tree).all()
    assert on_a_cut(plot.layers["cuts"][0].ends.reshape(-1, 2), tree).all()
    pixels = plot.layers["regions"][0].pixels
    centres = np.indices(pixels.shape)[::-1].reshape(2, -1).T + 0.5
    codes = user.fit.classifier.predict(plot.frame.points(centres)).codes
    assert [len(np.unique(pixels.ravel()[codes == code])) for code in (0, 1)] == [1, 1]
    user.release(point + 0.6)


def test_a_cut_between_leaves_of_one_class_is_drawn_on_log_axes(start):
    points = table([Column("x"), Column("y")], [(1, 1), (2, 9), (50, 2), (60, 8), (70, 5)], [0, 0, 0, 0, 1])
    setup = Setup(model=DecisionTree(), features=Features(log=("x",)))
    name = fit(points, setup).need(Tree).transform.names[0]
    setup = replace(setup, model=DecisionTree(depth=1, hand_splits=(f"1:root:{name}<=2.5",)))
    user = start(Project(points, (setup,)), View(log_axes=True))
    (ends,) = user.window.plot.layers["cuts"][0].ends
    assert ends[:, 0] == pytest.approx(2.5 / np.log(10))
    assert not any(mark.lines for mark in user.window.plot.layers["boundary"])


def test_each_tree_of_the_fan_has_square_corners(start):
    user = start(planted(depth=2), View(layers=("fan",)))
    lines = user.window.plot.layers["fan"][0].marks[0].lines
    assert len(lines) >= 20
    assert all(np.abs(np.diff(line, axis=0)).min(axis=1).max() < 1e-9 for line in lines)


def test_the_diagram_and_the_data_light_each_other(start):
    user = start(planted(leaves=4))
    tree, leaf = tree_of(user), int(tree_of(user).leaves[-1])
    assert drawing(user).is_boxed and tree.rule(1) in drawing(user).text
    user.move(middle_of(user, leaf), diagram(user))
    lit = user.window.plot.layers["node rows"][-1].points
    assert len(lit) == tree.rows[leaf] and set(tree.route(tree.design(lit))) == {leaf}
    low, high = tree.bounds(leaf)
    assert ((low - 1e-9 <= user.vertices("node")) & (user.vertices("node") <= high + 1e-9)).all()
    user.move((1, 1), diagram(user)).move(lit.mean(axis=0))
    assert drawing(user).lit == leaf and drawing(user).way == set(tree.way_to(leaf))
    assert not user.window.plot.layers["node rows"]


def test_a_click_chooses_a_node_and_another_lets_it_go(start):
    user = start(planted(leaves=4), View(tab="split"))
    user.click(middle_of(user, 2), diagram(user))
    assert user.document.view.node == "R" and f"at {tree_of(user).rule(2)}:" in split_words(user)
    user.click(middle_of(user, 2), diagram(user))
    assert user.document.view.node is None and "at the root" in split_words(user)


def test_thirty_leaves_stay_readable_and_the_view_follows_the_growth(start):
    user = start(planted(NOISY))
    plot, seen = diagram(user), set()
    metrics = QFontMetricsF(plot.type)
    assert "30 leaves · nodes 1–" in user.words(plot) and plot.type.pixelSize() >= 12
    for _ in range(5):
        nodes = drawing(user).nodes
        seen |= {one.node for one in nodes}
        assert not any(one.room.intersects(other.room) for one, other in combinations(nodes, 2))
        for rule, rows in (one.words for one in nodes):
            assert "…" not in rule.text
            assert metrics.horizontalAdvance(f"{rule.text} {rows.text}") < rows.room.width()
        user.wheel((50, 50), -4, plot)
    assert seen == set(range(59))
    for step in (12, 20, 28):
        user.document.look(step=step)
        assert 2 * step - 1 in {one.node for one in drawing(user.settle()).nodes}
    user.document.look(step=None, probe=(3.0, 2.0))
    tree = tree_of(user.settle())
    assert tree.route(tree.design(np.array([[3.0, 2.0]])))[0] in {one.node for one in drawing(user).nodes}


def test_a_tree_two_thousand_levels_deep_is_laid_out():
    project = planted(table([Column("x")], np.arange(2000)[:, None], np.arange(2000) % 2))
    tree = fit(project.dataset, project.setups[0]).need(Tree)
    outline = Outline.of(tree)
    assert outline.depths.max() == 1999 and outline.nodes.tolist() == list(tree.walk())
    assert outline.up_to(21).nodes.tolist() == list(tree.after(10).walk())


def test_a_dragged_threshold_is_one_edit_and_compares_with_greed(start):
    user = start(planted(leaves=4), View(tab="split", step=0))
    plot = user.window.details.view()
    greedy, height = user.fit.need(Tree), np.mean(plot.frame.window[2:])
    assert f"Greedy, {greedy.rule(1)}: 0.1667" in split_words(user)
    user.move((0.3, height), plot)
    assert "Here, x₁ ≤" in split_words(user) and np.ptp(user.vertices("node")[:, 0]) < 1e-9
    user.drag((0.3, height), (0.6, height), plot)
    tree = tree_of(user)
    assert (tree.steps, tree.by_hand, len(user.document.history.done)) == (1, {0}, 1)
    assert f"Yours, {tree.rule(1)}: {tree.total_impurity:.4g}" in split_words(user)
    assert user.row("model.hand_splits").amount.text() == "1 split"
    user.push(plot.compare)
    assert [len(one.model.hand_splits) for one in user.document.project.setups] == [1, 0]
    assert user.document.view.side_by_side
    assert [*user.workspace.scene().titles.values()] == ["Tree, 1 split by hand", "Tree, greedy"]
    user.push(user.row("model.hand_splits").clear)
    assert tree_of(user).rule(1) == greedy.rule(1)
    assert tree_of(user.menu("undo")).rule(1) == tree.rule(1)
    assert not user.menu("splits:greedy").document.setup.model.hand_splits


def test_categories_share_a_panel_and_names_stay_text(start):
    columns = [Column("<i>sky", levels=("sun", "rain", "fog")), *(Column(f"c{n}") for n in range(8))]
    values = np.column_stack([np.arange(30) % 3, np.random.default_rng(0).normal(size=(30, 8))])
    user = start(planted(table(columns, values, (np.arange(30) % 3 == 1).astype(int))), View(tab="split"))
    splits = node_splits(user.fit, tree_of(user), 0)
    assert [len(panel.members) for panel in splits.panels] == [3, *[1] * 8]
    assert "Greedy, <i>sky=rain: 0" in split_words(user) and "<b>B" in drawing(user).text
    assert "<i>sky 100.0%" in user.words(user.menu("tab:importance").window.details.view())


def test_a_long_curve_keeps_its_lowest_point():
    project = planted(replace(MOONS, size=5000), depth=1)
    fitted = fit(project.dataset, project.setups[0])
    splits = node_splits(fitted, fitted.need(Tree), 0)
    for curve, best in zip(splits.curves, splits.bests, strict=True):
        assert len(curve) <= 3200 and curve[:, 1].min() == best.impurity


def test_a_question_keeps_the_next_split_hidden_and_its_settings_locked(start):
    user = start(replace(planted(), lesson=shipped_lesson("trees")))
    user.workspace.tutor.start_own(8)
    assert not user.settle().window.details.isVisible()
    user.key("Ctrl+F").enter(QApplication.focusWidget(), "Split")
    assert user.window.details.isVisible() and "give the next split away" in user.everything_said()
    user.document.look(node=None)
    plot = user.settle().window.details.view()
    assert tree_of(user).steps == 1 and "≤ 8" not in user.words(diagram(user))
    user.click((0.5, np.mean(plot.frame.window[2:])), plot)
    assert not user.document.setup.model.hand_splits and user.document.view.node is None
    user.click(middle_of(user, 2), diagram(user))
    assert "give the next split away" in plot.why_not and check_the_outcome_is_hidden(user)


def test_a_miniature_shows_all_of_a_tree_that_scrolls_and_a_click_there_goes_to_that_part(start):
    user = start(planted(NOISY))
    plot = diagram(user)
    miniature = plot.layers["tree"][1]
    leaves = [node for node, colour in enumerate(miniature.colours) if colour is not None]
    assert len(leaves) == 30 and len(set(miniature.places[leaves, 1])) == 30
    assert max(one.room.right() for one in drawing(user).nodes) < miniature.places[:, 0].min()
    last = leaves[miniature.places[leaves, 1].argmax()]
    assert last not in {one.node for one in drawing(user).nodes}
    user.click(tuple(miniature.places[last]), plot=plot)
    assert last in {one.node for one in drawing(user).nodes} and user.document.view.node is None


def test_a_class_named_by_a_number_is_not_run_into_its_count(start):
    points = Dataset.of([Column("x")], np.arange(3.0)[:, None], Labels(("0", "1"), masks_of([0, 0, 1])))
    user = start(planted(points))
    user.workspace.pointing.at_node(0)
    assert "2 of class 0, 1 of class 1" in user.settle().words(diagram(user))
