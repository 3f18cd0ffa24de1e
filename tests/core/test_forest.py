"""The forest, against single trees on the same samples, and against scikit-learn."""

import pickle

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeRegressor

from tests.core.support import fitted, overlapping, table
from tests.files.test_scripts import assert_reproduces, pick, run, some_data, some_features
from workbench.core.data.dataset import Column, Dataset, Labels
from workbench.core.errors import WorkbenchError
from workbench.core.evaluation.report import report
from workbench.core.evaluation.tally import tally_of
from workbench.core.models.classifier import Lattice
from workbench.core.models.fitting import fit_unchecked
from workbench.core.models.forest import growing
from workbench.core.models.forest.chance import bootstrap_counts
from workbench.core.models.forest.grove import Grove
from workbench.core.models.forest.model import Forest
from workbench.core.models.parts.importance import Importance
from workbench.core.models.setup import Setup
from workbench.core.models.tree.model import DecisionTree
from workbench.core.project.project import Project, Step, ValidationSplit
from workbench.core.project.question import Quantity
from workbench.core.project.view import Swept, View
from workbench.core.questions.quantities import measure
from workbench.core.questions.step_scene import StepScene
from workbench.core.settings import changed
from workbench.core.spreading import spreading
from workbench.core.validation.comparison import compare_gradually
from workbench.core.validation.studies import ranges_of, sweep_stages


def numbers(rows=60, columns=3):
    random = np.random.default_rng(1)
    values = random.normal(size=(rows, columns))
    targets = np.sin(2 * values[:, 0]) + values[:, -1] + 0.2 * random.normal(size=rows)
    names = [*(Column(f"x{index}") for index in range(columns)), Column("y", is_target=True)]
    return Dataset.of(names, np.column_stack([values, targets]), Labels.none(rows))


def classes(amount=2, rows=60, columns=3, digits=1):
    values, codes = overlapping(amount, rows, columns)
    return table(values.round(digits), codes)


def rules(tree):
    splits = zip(tree.splits.nodes, tree.splits.features, tree.splits.thresholds, strict=True)
    return {tree.path_of(node): (feature, threshold, tree.rows[node]) for node, feature, threshold in splits}


@pytest.mark.parametrize(
    ("data", "limits"),
    [
        (classes(), {}),
        (classes(digits=9), {"min_leaf": 4}),
        (classes(3), {"depth": 3}),
        (classes(3), {"criterion": "entropy"}),
        (classes(), {"criterion": "error", "depth": 2}),
        (classes(digits=9), {"leaves": 3}),
        (classes(), {"prune": 0.03}),
        (numbers(), {}),
        (numbers(), {"min_leaf": 3, "leaves": 6}),
    ],
)
def test_each_bagged_tree_is_the_decision_tree_of_its_sample(data, limits):
    grove = fitted(data, Forest(trees=3, try_columns=3, **limits)).need(Grove)
    for index in range(3):
        rows = np.arange(len(data)).repeat(grove.counts(index))
        sample = Dataset.of(data.columns, data.values[rows], data.labels.take(rows))
        assert rules(grove.member(index).tree) == rules(fitted(sample, DecisionTree(**limits)).predictor.tree)


def test_a_bagged_number_is_the_mean_of_scikit_learns_trees():
    data = numbers(columns=1)
    result, inputs = fitted(data, Forest(trees=4, depth=4)), data.values[:, :1]
    trees = [
        DecisionTreeRegressor(max_depth=4).fit(inputs, data.targets, result.need(Grove).counts(index))
        for index in range(4)
    ]
    places = np.linspace(-2, 2, 50)[:, None]
    expected = np.mean([tree.predict(places) for tree in trees], axis=0)
    assert result.regressor.predict(places.repeat(2, axis=1)) == pytest.approx(expected)


def test_samples_are_n_uniform_draws_and_a_further_row_changes_few():
    counts = bootstrap_counts(3, range(400), np.arange(50)).astype(int)
    assert (counts.sum(axis=1) == 50).all()
    assert (counts == 0).mean() == pytest.approx((1 - 1 / 50) ** 50, abs=0.01)
    assert counts.var() == pytest.approx(1 - 1 / 50, abs=0.03)
    assert np.abs(bootstrap_counts(3, range(400), np.arange(51))[:, :50] - counts).sum(axis=1).mean() < 1.5
    assert (bootstrap_counts(3, range(7, 8), np.arange(50)) == counts[7]).all()
    assert (bootstrap_counts(4, range(1), np.arange(50)) != counts[0]).any()


@pytest.mark.parametrize(("data", "tried"), [(classes(columns=10), 3), (numbers(columns=10), 4)])
def test_the_usual_number_of_columns(data, tried):
    assert fitted(data, Forest(trees=1)).need(Grove).tried == tried


def test_a_split_tries_random_columns_and_goes_on_to_others_if_they_are_constant():
    stumps = fitted(classes(columns=4), Forest(trees=200, try_columns=1, depth=1)).need(Grove)
    assert np.bincount(stumps.stand.splits.features).min() > 30
    values = np.column_stack([np.zeros((20, 4)), np.arange(20)])
    result = fitted(table(values, np.arange(20) % 2), Forest(trees=5, try_columns=1))
    assert all(result.need(Grove).member(index).tree.total_impurity == 0 for index in range(5))
    assert result.need(Importance).shares.tolist() == [0, 0, 0, 0, 1]


@pytest.mark.parametrize("data", [classes(), classes(3), numbers()])
def test_scores_votes_and_the_out_of_bag_error_follow_from_the_single_trees(data):
    result = fitted(data, Forest(trees=7, min_leaf=3))
    grove, timeline = result.need(Grove), result.timeline
    each = np.array([grove.member(index).scores(data.values) for index in range(7)])
    assert grove.votes(data.values[:1]) == pytest.approx(each[:, :, 0])
    for trees, (_, scores) in zip([2, 7], timeline.scores_along(data.values, [2, 7]), strict=True):
        assert scores == pytest.approx(each[:trees].mean(axis=0))
        assert (scores == timeline.at(trees).scores(data.values)).all()
    unseen = np.array([grove.counts(index) == 0 for index in range(7)])
    judged = unseen.any(axis=0)
    means = ((each * unseen[:, None]).sum(axis=0)[:, judged] / unseen.sum(axis=0)[judged]).round(12)
    if data.target is None:
        winners = means[1] >= 0.5 if len(means) == 2 else means.argmax(axis=0)
        wrong = winners != data.labels.codes[judged]
        expected, last = {"errors": wrong.sum()}, 100 * wrong.mean()
    else:
        last = np.mean((means[0] - data.targets[judged]) ** 2)
        expected = {"mse": last}
    assert report(result)["out_of_bag"] == pytest.approx({"rows": judged.sum(), **expected})
    assert timeline.curve("out-of-bag")[-1] == pytest.approx(last)


@pytest.mark.parametrize(("along", "between"), [(0, 1), (2, 0)])
def test_painted_boxes_equal_routed_rows_as_playback_goes_either_way(along, between):
    result = fitted(classes(3), Forest(trees=9))
    rows = np.full((31 * 17, 3), 0.3)
    rows[:, along], rows[:, between] = np.tile(np.linspace(2, -2, 31), 17), np.linspace(-1, 3, 17).repeat(31)
    for step in (9, 0, 1, 4, 5, 3, 9, 8):
        fresh = pickle.loads(pickle.dumps(result.at(step)))
        painted = result.at(step).predict_lattice(Lattice(rows, 31, along))
        assert (painted.scores == fresh.scores(rows)).all()


@pytest.mark.parametrize(("along", "between"), [(0, 1), (1, 0), (1, 2), (0, 3)])
def test_a_lattice_may_run_over_a_category_or_an_unused_column(along, between):
    values, codes = overlapping(columns=4)
    values[:, 1] = np.digitize(values[:, 1], [-0.5, 0.5])
    result = fitted(table(values, codes, {1: ("a", "b", "c")}), Forest(trees=5), columns=("x0", "x1", "x3"))
    rows = np.ones((36, 4))
    rows[:, along], rows[:, between] = np.tile([0, 0, 1, 1, 2, 2], 6), np.repeat([2, 1, 1, 0, 0, 0], 6)
    assert (result.predictor.lattice_scores(Lattice(rows, 6, along)) == result.predictor.scores(rows)).all()


@pytest.mark.parametrize(("data", "error"), [(classes(), "errors"), (numbers(), "mse")])
def test_questions_read_the_out_of_bag_error_and_importance_at_a_step(data, error):
    scene = StepScene.as_written(Step(Project(data, (Setup(model=Forest(trees=6)),)), View()))
    expected = report(fitted(data, Forest(trees=2)))
    for key in ("rows", error):
        assert measure(Quantity(name=f"out-of-bag-{key}", step=2), scene) == expected["out_of_bag"][key]
    assert measure(Quantity(name="importance", step=2, index=1), scene) == expected["importance"]["x1"]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_its_script_grows_the_same_forest(seed, tmp_path, capsys):
    random = np.random.default_rng(seed)
    model = Forest(
        trees=4,
        seed=seed,
        try_columns=pick(random, None, 2, 99),
        criterion=pick(random, "gini", "entropy"),
        class_weights=pick(random, None, "balanced"),
        leaves=pick(random, None, 6),
        min_leaf=pick(random, 1, 4),
        prune=pick(random, 0, 0.01),
    )
    if seed % 3:
        result = fitted(some_data(random, multilabel=False), model, **some_features(random))
        assert_reproduces(result, tmp_path / "fit.py")
    else:
        result = fitted(numbers(), model)
        means = run(result, tmp_path / "fit.py")[0]["means"]
        assert means == pytest.approx(result.regressor.predict(result.dataset.values))
    assert f" {report(result)['out_of_bag']['rows']} rows" in capsys.readouterr().out


@pytest.mark.parametrize("data", [classes(), numbers()])
def test_the_trees_depend_neither_on_who_grows_them_nor_on_how_many_follow(data, monkeypatch):
    whole = fitted(data, Forest(trees=8))
    monkeypatch.setattr(growing, "_BLOCK_ROWS", 3 * len(data))
    with spreading(lambda work, items: [pickle.loads(pickle.dumps(work))(one) for one in items[::-1]][::-1]):
        fewer = fitted(data, Forest(trees=5))
    assert (fewer.predictor.scores(data.values) == whole.at(5).scores(data.values)).all()


def test_two_rows_and_no_split_are_enough():
    result = fitted(table([1, 2], [0, 1]), Forest(trees=3, depth=0))
    assert result.need(Grove).leaves.tolist() == [1, 1, 1]
    assert result.at(0).scores(np.array([[1.0]])).tolist() == [[0.5], [0.5]]


def test_too_many_trees_are_refused_at_once():
    with pytest.raises(WorkbenchError, match="1000"):
        changed(Forest(), {"trees": 1_001})
    with pytest.raises(WorkbenchError, match="at most 666") as refusal:
        fitted(table(np.arange(30_000), np.arange(30_000) % 2), Forest(trees=1_000))
    assert refusal.value.remedy.changes == {"model.trees": 666}


@pytest.mark.slow
def test_it_predicts_and_ranks_columns_as_scikit_learn_does():
    values, codes = overlapping(3, 1_600, 6)
    ours = fitted(table(values[:600], codes[:600]), Forest())
    theirs = RandomForestClassifier(random_state=0, oob_score=True).fit(values[:600], codes[:600])
    chances = ours.classifier.predict(values[600:]).probabilities(3)
    assert np.abs(chances - theirs.predict_proba(values[600:])).mean() < 0.05
    assert report(ours)["out_of_bag"]["errors"] / 600 == pytest.approx(1 - theirs.oob_score_, abs=0.03)
    assert ours.need(Importance).shares == pytest.approx(theirs.feature_importances_, abs=0.03)


@pytest.mark.parametrize(
    ("levels", "ending"),
    [
        (None, "1 of the 2 columns."),
        ({1: ("a", "b", "c")}, "2 of the 4 columns, counting each level of a category."),
    ],
)
def test_the_count_of_columns_says_when_it_takes_in_levels(levels, ending):
    rows = np.arange(12)
    result = fitted(table(np.column_stack([rows, rows % 3]), rows % 2, levels), Forest(trees=2))
    assert result.setup.model.describe_fit(result).endswith(ending)


def test_a_comparison_and_a_sweep_score_the_same_forest_as_the_window():
    setup, whole = Setup(model=Forest(trees=3)), numbers()
    gappy = whole.with_values(np.array([4]), [whole.target], np.array([[np.nan]]))
    project = Project(gappy, (setup,)).with_split(ValidationSplit(fraction=0.25))
    dataset, predictor = project.dataset, fit_unchecked(project.dataset, setup).predictor
    *_, comparison = compare_gradually(project)
    *_, sweep = sweep_stages(project, setup, ranges_of(project, setup, [Swept(name="trees", values=(3, 5))]))
    usable = np.isfinite(dataset.targets)
    for found in (comparison.results[setup.id], sweep.trials[(0,)]):
        for scored, rows in ((found.train, ~dataset.held_out), (found.held_out, dataset.held_out)):
            assert scored.mse == tally_of(predictor, dataset.take(rows & usable)).mse
