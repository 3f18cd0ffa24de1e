import numpy as np
import pytest

from tests.lessons.support import errors, step, validation_errors
from workbench.core.models.forest.grove import Grove
from workbench.core.models.tree.model import DecisionTree
from workbench.core.validation.studies import fold_stages, whole

pytestmark = pytest.mark.slow


def drawn(scene, tree):
    return np.arange(1, len(scene.dataset) + 1).repeat(scene.fit.need(Grove).counts(tree)).tolist()


def test_the_first_tree_gets_a_point_wrong_that_it_never_saw():
    scene = step("forests", 1)
    counts, data = scene.fit.need(Grove).counts(0), scene.dataset
    assert scene.says(f"Draw {counts.sum()} times", f"here {(counts == 0).sum()},")
    is_wrong = scene.fit.classifier.predict(data.values).codes != data.labels.codes
    assert is_wrong.any() and not counts[is_wrong].any()


def test_the_bagged_trees_differ():
    scene = step("forests", 2)
    grove = scene.fit.need(Grove)
    assert scene.says(
        f"these {grove.trees} trees", f"from {grove.leaves.min()} to {grove.leaves.max()} leaves"
    )
    assert grove.tried == len(scene.dataset.columns)


def test_the_mean_is_nearer_to_the_sine_than_its_trees():
    scene, x = step("forests", 3), np.linspace(-1, 1, 1001)
    grove = scene.fit.need(Grove)
    curves = np.array([grove.member(tree).predict(np.c_[x, x]) for tree in range(grove.trees)])
    single, mean = (np.mean((one - np.sin(np.pi * x)) ** 2) for one in (curves, curves.mean(axis=0)))
    assert mean < single / 2 and scene.says(f"of {grove.trees} such trees")


def test_the_errors_that_are_quoted_are_those_of_the_open_comparison():
    scene = step("forests", 3)
    forest, tree = (whole(fold_stages(scene.project, one)).pooled.error.mean for one in scene.project.setups)
    assert scene.view.tab == "comparison" and "details" in scene.view.panes
    assert scene.says(f"validation is {tree:.3f}.", f"only {forest:.3f}.")


def test_the_forest_validates_better_than_a_tree():
    scene = step("forests", 4)
    forest, tree = (
        validation_errors(scene, one) / len(scene.dataset)
        for one in (scene.fit, scene.tried({"model": DecisionTree()}))
    )
    assert scene.view.tab == "comparison" and "details" in scene.view.panes
    assert scene.says(f"gets {forest:.0%} of the points") and tree > forest + 0.03
    assert scene.says(f"here {scene.fit.need(Grove).tried} of the 2")


def test_out_of_bag_is_close_to_cross_validation():
    scene = step("forests", 5)
    wrong, rows = scene.fit.need(Grove).out_of_bag.errors[-1], len(scene.dataset)
    assert scene.says(f"gets {wrong / rows:.0%} wrong", f"about {(1 - 1 / rows) ** rows:.0%}")
    assert (
        scene.says(f"error, {errors(scene.fit)},") and abs(wrong - validation_errors(scene, scene.fit)) <= 2
    )


def test_the_error_levels_off():
    scene = step("forests", 6)
    wrong = scene.fit.need(Grove).out_of_bag.errors.astype(int)
    assert scene.says(
        "10 trees get {:g}% wrong, 100 get {:g}%, and 300 get {:g}%.".format(
            *100 * wrong[[10, 100, 300]] / len(scene.dataset)
        )
    )
    assert np.ptp(wrong[100:]) <= 4


def test_about_110_trees_judge_a_point():
    grove = step("forests", 7).fit.need(Grove)
    assert sum((grove.counts(tree) == 0).mean() for tree in range(300)) == pytest.approx(110, abs=2)


def test_the_questions_tell_the_samples_truly():
    by_hand, own = step("forests", 8), step("forests", 9)
    for tree in range(3):
        assert by_hand.says(", ".join(map(str, drawn(by_hand, tree))))
        assert own.says("rows {}, {}, {}, {} and {}".format(*drawn(own, tree)))


def test_the_last_questions_trees_do_not_all_agree():
    grove = step("forests", 9).fit.need(Grove)
    assert np.ptp([grove.member(tree).predict(np.array([[1.2, 0]])) for tree in range(3)]) > 0.1
