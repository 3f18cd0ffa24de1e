"""Seeded tests on what clicking produces."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tests.core.support import fitted, overlapping, probabilities, said, table
from workbench.core.data.bases import Linear, Polynomial, Rbf
from workbench.core.evaluation.tally import Tally
from workbench.core.models.generative.kinds import Gaussian, NaiveBayes
from workbench.core.models.linear.kinds import LeastSquares, Logistic, Perceptron, SigmoidSquares, Svm
from workbench.core.models.linear.model import LinearModel
from workbench.core.optimizers.registry import OPTIMIZERS
from workbench.core.project.project import ValidationSplit
from workbench.core.settings import changed

SEEDS = range(24)
GENERATIVE = [NaiveBayes(), Gaussian(), Gaussian(covariance="shared"), Gaussian(shrinkage=0.2)]
# Those whose answer on the training rows is unique.
UNIQUE = [LeastSquares(), LeastSquares(l2=0.1), Logistic(), Logistic(l2=0.01), Svm(), *GENERATIVE]
EVERY = [*GENERATIVE, Gaussian(covariance="identity", unbiased=True)] + [
    model(optimizer=kind() if kind.kind in ("exact", "hand", "newton") else kind(steps=45))
    for model in (LeastSquares, Logistic, SigmoidSquares, Svm, Perceptron)
    for kind in OPTIMIZERS
    if not kind.objection(model.base_loss)
]


def each(models):
    return pytest.mark.parametrize(
        "model",
        models,
        ids=lambda m: f"{m.kind}-{m.optimizer.kind}" if isinstance(m, LinearModel) else m.kind,
    )


def clicked(seed):
    """A few points, often with classes of one."""
    random = np.random.default_rng(seed)
    rows = random.integers(2, 14)
    classes = min(rows, random.integers(2, 5))
    codes = np.concatenate([np.arange(classes), random.integers(2, size=rows - classes)])
    values = random.normal(size=(rows, 2))
    values = [
        values,
        values.round(),
        values[random.integers(min(rows, 3), size=rows)],  # Duplicates.
        np.outer(values[:, 0], [1, -0.7]),  # A line.
        values * [1, 0] + 0.3,  # A level line.
        np.full((rows, 2), 0.1),
    ][seed % 6]
    return values, codes, random


def answer(result):
    """What must not change: the probabilities if they have a limit, and J."""
    chances = None if result.outcome == "no-optimum" else probabilities(result)
    return chances, result.descent.run.last.value if result.descent else 0, sorted(said(result))


def assert_same(first, second, seed, rows=slice(None), classes=slice(None)):
    assert first[2] == second[2], seed
    assert first[1] == pytest.approx(second[1], abs=1e-6), seed
    if first[0] is not None:
        assert_allclose(first[0][rows][:, classes], second[0], atol=1e-5, err_msg=str(seed))


@pytest.mark.sampled("logistic-gd", "logistic-newton", "svm-exact")
@each(EVERY)
def test_results_are_finite_or_explained(model):
    for seed in SEEDS:
        values, codes, random = clicked(seed)
        values = (values + random.choice([0, 0, 1e3, 1e9])) * 10.0 ** random.integers(-9, 10, size=2)
        basis = [Linear(), Linear(), Polynomial(degree=3), Rbf(count=4)][random.integers(4)]
        standardize, bias = bool(random.integers(2)), bool(random.integers(4))
        result = fitted(table(values, codes), model, basis=basis, standardize=standardize, bias=bias)
        assert np.isfinite(result.classifier.predict(values).scores).all(), seed
        assert Tally.of(result.classifier, result.dataset.take(result.training.mask)).confusion.sum() == len(
            codes
        )
        if (chances := probabilities(result)) is not None:
            assert_allclose(chances.sum(axis=1), 1, err_msg=str(seed))
        if result.descent:
            assert (
                np.isfinite(result.descent.run.values).all() and np.isfinite(result.descent.run.weights).all()
            ), seed
        if result.outcome == "diverged":
            assert "step-too-large" in said(result), seed
        for diagnosis in result.diagnoses:
            assert len(diagnosis.message) <= 170 and "nan" not in diagnosis.message.split()
            if diagnosis.remedy:
                assert changed(result.setup, diagnosis.remedy.changes) != result.setup, (seed, diagnosis)


@each([*UNIQUE, Gaussian(covariance="identity"), Gaussian(covariance="diagonal"), SigmoidSquares(l2=0.1)])
def test_row_order_and_class_names_change_nothing(model):
    for seed in SEEDS:
        values, codes, random = clicked(seed)
        basis = Rbf(count=3) if seed % 4 == 0 else Linear()
        rows, renamed = random.permutation(len(codes)), random.permutation(codes.max() + 1)
        first = fitted(table(values, codes), model, basis=basis)
        second = fitted(table(values[rows], renamed[codes[rows]]), model, basis=basis)
        assert_same(answer(first), answer(second), seed, rows, np.argsort(renamed))


@each([*UNIQUE, Gaussian(covariance="diagonal"), SigmoidSquares(l2=0.1)])
def test_units_and_offsets_change_nothing(model):
    for seed in SEEDS:
        values, codes, random = clicked(seed)
        moved = (values + random.choice([0, -50, 1e6], size=2)) * 10.0 ** random.integers(-9, 10, size=2)
        first = answer(fitted(table(values, codes), model))
        # A penalty on unstandardised weights does depend on the units.
        for standardize in (True,) if getattr(model, "l2", 1) else (True, False):
            assert_same(first, answer(fitted(table(moved, codes), model, standardize=standardize)), seed)


@each([*UNIQUE, Perceptron(), SigmoidSquares(l2=0.1)])
@pytest.mark.parametrize("basis", [Polynomial(), Rbf(count=4)], ids=lambda basis: basis.kind)
def test_held_out_rows_teach_nothing(model, basis):
    values, codes = overlapping(3, rows=45)
    dataset = table(np.column_stack([values, np.arange(45) % 2]), codes, {2: ("p", "q", "r")})
    dataset = ValidationSplit(fraction=0.3).apply(dataset)
    held = np.flatnonzero(dataset.held_out)
    spoiled = dataset.with_values(held, [0, 1, 2], np.array([1e6, -40, 2])).with_masks(held, np.uint64(1))
    first, second = (fitted(one, model, basis=basis) for one in (dataset.without(held), spoiled))
    assert_array_equal(*(one.classifier.predict(dataset.values).scores.round(7) for one in (first, second)))
    assert "unseen-level" in said(second)


def test_the_split_is_stratified_seeded_and_leaves_each_class_a_row():
    dataset = table(np.arange(51), [0] * 40 + [1] * 10 + [2])
    held = ValidationSplit(fraction=0.7).apply(dataset).held_out
    assert list(np.bincount(dataset.labels.codes[held], minlength=3)) == [28, 7, 0]
    assert (held == ValidationSplit(fraction=0.7).apply(replace(dataset, held_out=~held)).held_out).all()
    assert (held != ValidationSplit(fraction=0.7, seed=1).apply(dataset).held_out).any()


@each([Logistic(), Gaussian()])
def test_an_empty_class_changes_nothing_and_is_never_predicted(model):
    values, codes = overlapping()
    result = fitted(table(values, 2 * codes), model)
    assert said(result) == ["empty-class"]
    assert_allclose(probabilities(result)[:, [0, 2]], probabilities(fitted(table(values, codes), model)))
