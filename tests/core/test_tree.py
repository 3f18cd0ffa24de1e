"""The decision tree against scikit-learn, a slow search written from the definition, and its own script."""

import pickle
import sys
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.tree import DecisionTreeClassifier

from tests.core.support import fitted, overlapping, predictions, probabilities, said, table
from tests.files.test_scripts import assert_reproduces, pick, some_data, some_features
from workbench.core.data.features import Features
from workbench.core.errors import WorkbenchError
from workbench.core.evaluation.curves import curve
from workbench.core.evaluation.report import report
from workbench.core.geometry.axes import Axes
from workbench.core.geometry.regions import Regions, exact_grid
from workbench.core.interrupt import Cancelled, watched
from workbench.core.models.classifier import Lattice
from workbench.core.models.parts.importance import Importance
from workbench.core.models.tree import search
from workbench.core.models.tree.by_hand import HandSplit, with_hand_split
from workbench.core.models.tree.candidates import candidates_of, greedy_choice
from workbench.core.models.tree.model import DecisionTree
from workbench.core.models.tree.tree import Tree
from workbench.core.project.project import Validation
from workbench.core.project.view import View
from workbench.core.settings import changed
from workbench.core.validation.by_step import validation_curve
from workbench.core.validation.folds import Folds, cross_validate


def splits_of(result):
    return [(split["column"], split["threshold"], split["rows"]) for split in report(result)["splits"]]


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"depth": 3}, {"max_depth": 3}),
        ({"leaves": 9}, {"max_leaf_nodes": 9}),
        ({"min_leaf": 25}, {"min_samples_leaf": 25}),
        ({"prune": 0.012}, {"ccp_alpha": 0.012}),
    ],
)
def test_it_is_scikit_learn_s_tree(ours, theirs, classes, criterion):
    values, codes = overlapping(classes, rows=800, columns=3, seed=4)
    values = values.astype(np.float32).astype(float)
    result = fitted(table(values, codes), DecisionTree(criterion=criterion, **ours))
    oracle = DecisionTreeClassifier(criterion=criterion, random_state=0, **theirs).fit(values, codes)
    assert_allclose(probabilities(result), oracle.predict_proba(values))
    assert_allclose(result.part(Importance).shares, oracle.feature_importances_, atol=1e-12)
    thresholds = oracle.tree_.threshold[oracle.tree_.feature >= 0]
    assert_allclose(sorted(split[1] for split in splits_of(result)), sorted(thresholds), rtol=1e-6)


def slow_splits(values, codes, criterion, most, min_leaf):
    """Best first, in exact arithmetic."""

    def cost(rows):
        counts = np.bincount(codes[rows]).tolist()
        return len(rows) - (
            Fraction(sum(c * c for c in counts), len(rows)) if criterion == "gini" else max(counts)
        )

    leaves, made = [np.arange(len(codes))], []
    while len(made) < most:
        options = []
        for place, rows in enumerate(leaves):
            for column in range(values.shape[1] if len(set(codes[rows])) > 1 else 0):
                distinct = np.unique(values[rows, column])
                for threshold in (distinct[1:] + distinct[:-1]) / 2:
                    yes, no = rows[values[rows, column] <= threshold], rows[values[rows, column] > threshold]
                    if min(len(yes), len(no)) >= min_leaf:
                        options.append((cost(yes) + cost(no) - cost(rows), column, threshold, place, yes, no))
        if not options:
            break
        _, column, threshold, place, yes, no = min(options, key=lambda option: option[:4])
        made.append((f"x{column}", threshold, len(leaves.pop(place))))
        leaves += [yes, no]
    return made


@pytest.mark.parametrize("seed", range(24))
def test_ties_go_to_the_earlier_column_and_the_lower_threshold(seed, monkeypatch):
    random = np.random.default_rng(seed)
    values, codes = random.integers(4, size=(40, 3)).astype(float), random.permutation(40) % (2 + seed % 2)
    criterion, most, min_leaf = pick(random, "gini", "error"), pick(random, 3, 7, 100), pick(random, 1, 1, 3)
    monkeypatch.setattr(search, "_AT_ONCE", pick(random, 1, 90, 10_000))
    model = DecisionTree(criterion=criterion, leaves=most + 1, min_leaf=min_leaf)
    assert splits_of(fitted(table(values, codes), model)) == slow_splits(
        values, codes, criterion, most, min_leaf
    )


def test_a_first_split_that_gains_nothing_still_leads_to_xor():
    result = fitted(table([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]), DecisionTree())
    assert splits_of(result)[0] == ("x0", 0.5, 4) and list(predictions(result)) == [0, 1, 1, 0]


def test_rows_that_cannot_be_told_apart_share_a_leaf():
    result = fitted(table([1, 1, 1, 2], [0, 0, 1, 1]), DecisionTree())
    assert report(result)["leaves"] == 2
    assert_allclose(probabilities(result, [[1]]), [[2 / 3, 1 / 3]])
    assert report(fitted(table([1, 1], [0, 1]), DecisionTree()))["splits"] == []


@pytest.mark.parametrize(
    "values", [1_700_000_001 + np.arange(4), 1 + np.arange(4) * 2.0**-52, np.arange(4) * 5e-324]
)
def test_close_values_are_told_apart_and_the_rule_shows_it(values):
    result = fitted(table(values, [0, 1, 0, 1]), DecisionTree())
    assert list(predictions(result)) == [0, 1, 0, 1]
    assert len({result.part(Tree).rule(node) for node in (1, 3, 5)}) == 3


def test_a_category_is_split_by_any_one_level_against_the_rest():
    data = table([0, 0, 1, 1, 2, 2], [1, 1, 0, 0, 0, 0], {0: ("a", "b", "c", "unseen")})
    result = fitted(data, DecisionTree())
    tree = result.part(Tree)
    assert splits_of(result) == [("x0=a", None, 6)] and (tree.rule(1), tree.rule(2)) == ("x0=a", "not x0=a")
    assert list(result.classifier.predict(np.array([[0], [3], [np.nan]])).codes) == [1, 0, -1]
    assert report(result)["importance"] == {"x0": 1}


def test_a_tree_thousands_of_levels_deep_needs_no_stack():
    rows = 2 * sys.getrecursionlimit() + 100
    result = fitted(table(np.arange(rows), np.arange(rows) % 2), DecisionTree(prune=1e-9))
    found, tree = report(pickle.loads(pickle.dumps(result))), result.part(Tree)
    assert (found["depth"], found["train"]["errors"]) == (rows - 1, 0)
    assert len(list(tree.walk())) == tree.size and tree.node_at(tree.path_of(tree.size - 1)) == tree.size - 1


def test_each_step_is_the_tree_with_so_many_leaves():
    data = table(*overlapping(3, rows=150))
    result = fitted(data, DecisionTree())
    errors, impurities = curve(result, "errors").values, result.timeline.curve("objective")
    validated = validation_curve(result, Validation()).values
    for step in (0, 1, 2, 9, result.timeline.last_step):
        smaller = fitted(data, DecisionTree(leaves=step + 1))
        assert_allclose(result.at(step).scores(data.values), smaller.classifier.scores(data.values))
        assert errors[step] == pytest.approx(report(smaller)["train"]["errors"] / 1.5)
        assert impurities[step] == pytest.approx(report(smaller)["objective"])
        folds = Folds.of(data, [smaller.setup], Validation())
        assert validated[step] == pytest.approx(cross_validate(folds, smaller.setup).pooled.errors / 1.5)


@pytest.mark.parametrize("criterion", ["gini", "entropy", "error"])
def test_the_lowest_of_a_node_s_candidates_is_its_split(criterion):
    result = fitted(
        table(*overlapping(3, rows=120, columns=3)), DecisionTree(criterion=criterion, min_leaf=2)
    )
    tree = result.part(Tree)
    for index, node in enumerate(tree.splits.nodes):
        best, children = greedy_choice(candidates_of(tree, node, result.training)), list(tree.children(node))
        assert (best.feature, best.thresholds[best.best]) == (
            tree.splits.features[index],
            tree.threshold(index),
        )
        mean = np.average(tree.impurities[children], weights=tree.rows[children])
        assert best.impurities[best.best] == pytest.approx(mean, abs=1e-12)


def test_a_split_by_hand_is_made_at_its_step_and_leaves_those_before_it():
    data = table(*overlapping(rows=200))
    greedy = fitted(data, DecisionTree())
    before = greedy.at(3).tree
    leaf = max(before.leaves, key=lambda leaf: before.rows[leaf] * before.impurities[leaf])
    threshold = candidates_of(before, leaf, greedy.training)[1].thresholds[2]
    texts = with_hand_split((), HandSplit.of(4, before.path_of(leaf), "x1", threshold))
    result = fitted(data, DecisionTree(hand_splits=texts))
    assert splits_of(result)[:4] == [*splits_of(greedy)[:3], ("x1", threshold, before.rows[leaf])]
    assert result.part(Tree).by_hand == {leaf} and not said(result) and not report(result)["train"]["errors"]
    assert with_hand_split(texts, HandSplit.of(1, "", "x0", 0.0)) == ("1:root:x0<=0.0",)


@pytest.mark.parametrize(
    "text", ["1:root:x0<=99", "1:root:height<=0", "2:LLLLLLLLLLLLLLLLLLLLLLLL:x0<=0", "1:root:x0"]
)
def test_a_split_by_hand_that_cannot_be_made_is_named(text):
    data = table(*overlapping())
    result = fitted(data, DecisionTree(hand_splits=(text,)))
    assert said(result) == ["unused-setting"] and splits_of(result) == splits_of(fitted(data, DecisionTree()))


def test_a_split_by_hand_that_cannot_be_read_is_refused():
    with pytest.raises(WorkbenchError, match="Splits by hand should each be STEP:NODE:RULE"):
        changed(DecisionTree(), {"hand_splits": ("x<=1",)})


@pytest.mark.parametrize("seed", range(24))
def test_its_script_grows_the_same_tree_and_prints_its_rules(seed, tmp_path, capsys):
    random = np.random.default_rng(seed)
    model = DecisionTree(
        criterion=pick(random, "gini", "entropy", "error"),
        depth=pick(random, None, 4),
        leaves=pick(random, None, 6),
        min_leaf=pick(random, 1, 4),
        prune=pick(random, 0, 0.01),
        threshold=pick(random, 0.5, 0.3),
    )
    data, features = some_data(random, multilabel=False), some_features(random)
    result = fitted(data, model, **features)
    if (
        seed % 3 == 0
        and (options := candidates_of(result.part(Tree), 0, result.training))
        and not model.prune
    ):
        last, tree = options[-1], result.part(Tree)
        threshold = None if tree.is_level[last.feature] else last.thresholds[0]
        text = HandSplit.of(1, "", tree.transform.names[last.feature], threshold).text
        result = fitted(data, replace(model, hand_splits=(text,)), **features)
        assert result.part(Tree).by_hand == {0}
    assert_reproduces(result, tmp_path / "fit.py")
    assert capsys.readouterr().out.count(" (n = ") == result.part(Tree).size


def test_growing_reports_its_progress_and_can_be_stopped():
    shares = []

    def watch(share):
        shares.append(share)
        if share and share > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled), watched(watch):
        fitted(table(*overlapping(rows=2000)), DecisionTree())
    known = [share for share in shares if share is not None]
    assert len(known) > 3 and known == sorted(known)


def test_progress_moves_before_any_leaf_is_pure():
    random, shares = np.random.default_rng(0), []
    values = random.normal(size=(4000, 2))
    codes = (values[:, 0] + 2 * random.normal(size=4000) > 0).astype(int)
    with watched(shares.append):
        fitted(table(values, codes), DecisionTree(depth=3))
    assert max(share for share in shares if share is not None) > 0.1


@pytest.mark.parametrize("log", [(), ("x0",)])
def test_its_boundary_runs_exactly_along_its_thresholds(log):
    values, codes = overlapping(3, rows=120)
    result = fitted(table(values + 9, codes), DecisionTree(), log=log)
    axes, tree = Axes.of(result.dataset, View(), Features()), result.part(Tree)
    grid = exact_grid(result.classifier, axes, (4, 14, 4, 14), (800, 600))
    regions = Regions(grid, result.classifier.predict(axes.rows(grid.points, result.dataset)))
    cuts = [tree.splits.thresholds[tree.splits.features == feature] for feature in (0, 1)]
    cuts[0] = np.exp(cuts[0]) if log else cuts[0]
    sides = [pair for lines in regions.boundaries for line in lines for pair in pairwise(line)]
    assert len(sides) > 30
    for start, end in sides:
        fixed = int(np.argmin(abs(end - start)))
        assert abs(cuts[fixed] - start[fixed]).min() < 1e-12 and abs(end - start)[fixed] < 1e-12
    columns, rows = grid.nodes_at_pixels(50, 40)
    centres = [(4 + (x + 0.5) / 5, 4 + (y + 0.5) / 4) for y in range(40) for x in range(50)]
    shaded = regions.prediction.codes.reshape(grid.up, grid.across)[rows][:, columns]
    assert (shaded.ravel() == result.classifier.predict(np.array(centres)).codes).all()


@pytest.mark.parametrize("column", range(4))
@pytest.mark.parametrize("step", [0, 7, None])
def test_a_lattice_is_predicted_as_its_rows_are(column, step):
    random = np.random.default_rng(column)
    values = np.column_stack([random.normal(size=(300, 2)), random.integers(3, size=300), random.random(300)])
    data = table(values, random.integers(3, size=300), {2: ("a", "b", "c")})
    classifier = fitted(data, DecisionTree(), log=("x3",)).at(step)
    places = data.values[random.integers(300, size=40)]
    places[::7, 3] = -1  # It has no log.
    rows = np.repeat(places[:25], 15, axis=0)
    rows[:, column] = np.tile(places[25:, column], 25)
    found = classifier.predict_lattice(Lattice(rows, 15, column)).scores
    assert np.isnan(found).any()
    np.testing.assert_array_equal(found, classifier.predict(rows).scores)
