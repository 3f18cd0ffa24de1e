"""Whole weights are the same as repeated rows, which gives every model an oracle."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from tests.core.support import file_weights, fitted, overlapping, predictions, probabilities, said, table
from tests.oracles import logistic_oracle
from workbench.core.errors import WorkbenchError
from workbench.core.models.fitting import warm_fit
from workbench.core.models.kernel.model import KernelSvm
from workbench.core.models.linear.kinds import LeastSquares, Logistic, Perceptron, SigmoidSquares, Svm
from workbench.core.models.neighbours import Neighbours
from workbench.core.models.network.model import Network
from workbench.core.models.setup import Setup, objective_of
from workbench.core.models.tree.candidates import candidates_of, greedy_choice
from workbench.core.models.tree.model import DecisionTree
from workbench.core.objectives.plane import Plane
from workbench.core.optimizers.adam import Adam
from workbench.core.optimizers.descent import GradientDescent, Momentum
from workbench.core.optimizers.exact import Exact
from workbench.core.optimizers.lbfgs import Lbfgs
from workbench.core.project.editing import reconciled, with_classes_swapped, with_model_kind, with_new_class
from workbench.core.project.project import Project
from workbench.core.settings import changed
from workbench.core.validation.folds import cross_validate
from workbench.core.validation.studies import folds_of

WEIGHTS = (1, 4, 2)
GD = GradientDescent(learning_rate=0.1, steps=15)
MODELS = [
    Logistic(),
    Logistic(l2=0.1),
    Logistic(l1=0.05),
    Logistic(l1=0.05, optimizer=GD),
    Logistic(optimizer=Momentum(steps=15)),
    Logistic(l2=0.1, optimizer=Lbfgs()),
    LeastSquares(),
    LeastSquares(coding="codes"),
    LeastSquares(l2=0.1),
    LeastSquares(l1=0.02),
    LeastSquares(l2=0.1, optimizer=Exact(solver="solve")),
    SigmoidSquares(l2=0.01),
    Svm(),
    Svm(optimizer=GD),
    Perceptron(optimizer=GD),
    Network(hidden=3, optimizer=Adam(steps=15)),
    KernelSvm(),
    DecisionTree(depth=3),
    DecisionTree(criterion="entropy", leaves=7),
    DecisionTree(criterion="error", depth=2),
    DecisionTree(prune=0.01),
]


def weighted_and_repeated(model, classes, extreme=False, rows=90):
    values, codes = overlapping(classes, rows)
    if extreme:
        values[4, 0] = 1e7
    times = np.array(WEIGHTS)[codes]
    weighted = replace(model, class_weights=WEIGHTS[:classes])
    return (
        fitted(table(values, codes), weighted, standardize=False),
        fitted(table(values.repeat(times, axis=0), codes.repeat(times)), model, standardize=False),
    )


def skewed(rows=120, seed=0):
    random = np.random.default_rng(seed)
    codes = (np.arange(rows) % 8 == 0).astype(int)
    return random.normal(size=(rows, 2)) + codes[:, None], codes


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.kind)
def test_whole_weights_are_repeated_rows(model, classes):
    weighted, repeated = weighted_and_repeated(model, classes)
    values = weighted.dataset.values
    seen = (
        probabilities if weighted.classifier.has_probabilities else lambda one, at: one.classifier.scores(at)
    )
    assert_allclose(seen(weighted, values), seen(repeated, values), atol=2e-5)
    objectives = [one.setup.model.report(one)["objective"] for one in (weighted, repeated)]
    assert objectives[0] == pytest.approx(objectives[1], rel=1e-8)
    assert (weighted.outcome, said(weighted)) == (repeated.outcome, said(repeated))


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("model", [Logistic(), LeastSquares(l2=0.1), Svm()], ids=lambda model: model.kind)
def test_weights_hold_beside_an_extreme_value(model, classes):
    weighted, repeated = weighted_and_repeated(model, classes, extreme=True)
    assert weighted.descent.objective.robust
    assert weighted.outcome == repeated.outcome == "converged"
    assert weighted.descent.run.last.value == pytest.approx(repeated.descent.run.last.value, abs=1e-6)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("model", [Logistic(l2=0.1), Network(hidden=2, optimizer=Adam(steps=5))])
def test_all_that_is_drawn_of_j_is_weighted(model, classes):
    weighted, repeated = weighted_and_repeated(model, classes, rows=600)
    ours, theirs = weighted.descent.objective, repeated.descent.objective
    at = weighted.descent.run.path[1].weights
    plane, points = Plane.of_pair(at, (1, 2)), np.random.default_rng(0).normal(size=(9, 2))
    assert_allclose(ours.on_plane(plane, points), theirs.on_plane(plane, points), rtol=1e-5)
    assert_allclose(ours.on_plane(plane, points, preview=True), theirs.on_plane(plane, points), rtol=0.1)
    assert_allclose(ours.pulls(at).sum(axis=0), theirs.pulls(at).sum(axis=0), atol=1e-12)
    batches = np.random.default_rng(0).permutation(600).reshape(6, -1)
    assert_allclose(np.mean([ours.gradient(at, one) for one in batches], 0), theirs.gradient(at), atol=1e-12)
    assert ours.lipschitz() == pytest.approx(theirs.lipschitz())


def test_a_preview_of_many_rows_keeps_the_rare_class():
    values, _ = overlapping(rows=70_000)
    codes = np.isin(np.arange(70_000), [1, 4, 8]).astype(int)
    descent = fitted(table(values, codes), Logistic(class_weights="balanced", l2=0.1)).descent
    plane, points = Plane.of_pair(descent.run.last.weights, (1, 2)), np.array([[1.0, -1], [-2, 2], [0, 0]])
    exact = [descent.objective.evaluate(plane.moved(plane.anchor, point)).value for point in points]
    assert_allclose(descent.objective.on_plane(plane, points, preview=True), exact, rtol=0.02)


def test_balanced_is_scikit_learns():
    values, codes = skewed()
    ours = fitted(table(values, codes), Logistic(class_weights="balanced", l2=0.02), standardize=False)
    theirs = logistic_oracle(
        0.02 * len(codes), class_weight="balanced", tol=1e-12, solver="newton-cholesky"
    ).fit(values, codes)
    assert_allclose(file_weights(ours)[0], [*theirs.intercept_, *theirs.coef_[0]], atol=1e-7)
    assert "class weights" in fitted(ours.dataset, Logistic(class_weights="balanced")).uncertainty()
    tree = fitted(table(values, codes), DecisionTree(class_weights="balanced", depth=2))
    theirs = DecisionTreeClassifier(class_weight="balanced", max_depth=2).fit(values, codes)
    assert_allclose(probabilities(tree), theirs.predict_proba(values), atol=1e-12)
    grown = tree.classifier.tree
    assert_allclose(grown.impurities[0], theirs.tree_.impurity[0])
    lowest = greedy_choice(candidates_of(grown, 0, tree.training)).impurities.min()
    assert lowest == pytest.approx(grown.after(1).total_impurity)


@pytest.mark.parametrize("rows", [120, 900])
@pytest.mark.parametrize(("model", "kernel"), [(Svm, "linear"), (KernelSvm, "rbf")])
def test_balanced_svms_are_scikit_learns(model, kernel, rows):
    values, codes = skewed(rows)
    ours = fitted(table(values, codes), model(cost=0.5, class_weights="balanced"), standardize=False)
    theirs = SVC(C=0.5, kernel=kernel, gamma=1, class_weight="balanced", tol=1e-8).fit(values, codes)
    assert_allclose(ours.classifier.scores(values)[0], theirs.decision_function(values), atol=1e-3)
    assert not said(ours)


def test_a_warm_kernel_fit_is_the_cold_one():
    values, codes = skewed(400)
    earlier = fitted(table(values, codes), KernelSvm(cost=2, class_weights=(1, 30)))
    values[0] += 0.5
    moved = table(values, codes)
    scores = [
        one.classifier.scores(values)
        for one in (warm_fit(moved, earlier), fitted(moved, earlier.setup.model))
    ]
    assert_allclose(*scores, atol=1e-7)


def test_each_neighbour_votes_with_its_weight():
    data = table([0, 1, 2, 3, 9, 10], [0, 0, 0, 1, 2, 2])
    result = fitted(data, Neighbours(neighbours=4, class_weights=(1, 5, 1)))
    assert_allclose(probabilities(result, [[1.0]]), [[3 / 8, 5 / 8, 0]])
    assert predictions(fitted(data, Neighbours(neighbours=4, class_weights=(0.1, 0.3, 1))))[1] == 0


def test_the_perceptron_steps_by_the_weight_of_its_mistake():
    result = fitted(table([1, -1], [1, 0]), Perceptron(class_weights=(1, 3)), standardize=False)
    assert_allclose(result.descent.run.path[1].weights, [1.5, 1.5])


@pytest.mark.parametrize("weights", [(2, 2), "balanced"])
def test_equal_weights_change_no_bit(weights):
    data = table(*overlapping())
    assert_array_equal(*(file_weights(fitted(data, Logistic(class_weights=one))) for one in (weights, None)))


def test_each_fold_is_balanced_by_its_own_rows():
    values, codes = skewed(43)
    setup = Setup(model=Logistic(class_weights="balanced"))
    folds = folds_of(Project(table(values, codes), (setup,)), setup)
    errors = 0
    for fold in range(folds.count):
        rows, unseen = folds.split(fold)
        oracle = logistic_oracle(1e-9, tol=1e-10, class_weight="balanced").fit(rows.values, rows.labels.codes)
        errors += (oracle.predict(unseen.values) != unseen.labels.codes).sum()
    assert cross_validate(folds, setup).pooled.errors == errors


def test_a_class_without_rows_keeps_its_place():
    values, codes = overlapping()
    gapped = fitted(table(values, 2 * codes), Logistic(class_weights=(1, 9, 3)))
    assert_allclose(
        file_weights(gapped), file_weights(fitted(table(values, codes), Logistic(class_weights=(1, 3))))
    )


@pytest.mark.parametrize(
    ("weights", "words"),
    [
        ((1, -1), "above 0"),
        ((0, 0), "above 0"),
        ((1, float("nan")), "a number for each class"),
        ({"A": 1}, "a number for each class"),
        ("heavy", "balanced"),
        ((1, 1e9), "within a factor"),
        ((1, 2, 3), "3 class weights cannot serve 2 classes"),
    ],
)
def test_bad_weights_are_refused(weights, words):
    with pytest.raises(WorkbenchError, match=words):
        fitted(table(*overlapping()), changed(Logistic(), {"class_weights": weights}))


@pytest.mark.parametrize("kind", [Logistic, KernelSvm, Network, Neighbours, DecisionTree])
def test_weights_follow_their_classes_and_the_model(kind):
    setup = with_model_kind(Setup(model=Svm(class_weights=(1, 5))), kind)
    before = Project(table(*overlapping()), (setup,))

    def after(dataset):
        return reconciled(before, replace(before, dataset=dataset)).setups[0].model.class_weights

    assert after(before.dataset.with_classes(["A", "rare"])) == (1, 5)
    assert after(with_classes_swapped(before.dataset)) == (5, 1)
    assert after(with_new_class(before.dataset)) is None


def test_other_weights_make_another_objective():
    for kind in (Logistic, Svm, Network):
        assert objective_of(Setup(model=kind())) != objective_of(Setup(model=kind(class_weights="balanced")))
