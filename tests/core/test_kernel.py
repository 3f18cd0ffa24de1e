"""The kernel SVM, against scikit-learn and the conditions for an optimum."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

import workbench
from tests.core.support import fitted, overlapping, table
from tests.files.test_scripts import run
from workbench.core.data.features import Features
from workbench.core.data.generators import Generator
from workbench.core.errors import WorkbenchError
from workbench.core.evaluation.report import report
from workbench.core.geometry.grid import Grid
from workbench.core.interrupt import Cancelled, watched
from workbench.core.models.fitting import check, fit, warm_fit
from workbench.core.models.kernel.model import MAX_ROWS, KernelSvm
from workbench.core.models.linear.kinds import Logistic, Svm
from workbench.core.models.setup import Setup
from workbench.core.settings import changed


def standardized(values, by=None):
    by = values if by is None else by
    return (values - by.mean(axis=0)) / by.std(axis=0)


def gram(model, some, others):
    if model.kernel == "rbf":
        return np.exp(-(model.gamma or 1) * cdist(some, others, "sqeuclidean"))
    return (1 + (model.gamma or 1) * some @ others.T) ** model.kernel_degree


def assert_optimal(result, points, gap=1e-8):
    """Feasible weights whose dual value meets J prove that J is least."""
    model, classifier, total = result.setup.model, result.classifier, 0
    matrix, rows = gram(model, points, points[classifier.rows]), classifier.rows
    signs = 2.0 * result.training.membership[int(classifier.is_binary) :] - 1
    for z, weights, bias in zip(signs, classifier.weights, classifier.biases, strict=True):
        alpha, sums = weights * z[rows], matrix @ weights
        assert (alpha >= 0).all() and (alpha <= 1 / (model.l2 * len(z))).all()
        assert abs(weights.sum()) <= 1e-9 * alpha.sum()
        penalty = model.l2 / 2 * weights @ sums[rows]
        total += (objective := np.maximum(0, 1 - z * (sums + bias)).mean() + penalty)
        assert objective - (model.l2 * alpha.sum() - penalty) < gap
    assert report(result)["objective"] == pytest.approx(total, abs=gap)


@pytest.mark.parametrize("kernel", ["rbf", "polynomial"])
@pytest.mark.parametrize(("classes", "rows"), [(2, 90), (3, 90), (2, 700)])
def test_it_agrees_with_svc(kernel, classes, rows):
    values, codes = overlapping(classes, rows=rows)
    result = fitted(table(values, codes), KernelSvm(kernel=kernel, gamma=0.7, l2=0.02))
    new, support = np.random.default_rng(0).normal(size=(50, values.shape[1])), set()
    for code, scores in zip(range(classes == 2, classes), result.classifier.scores(new), strict=True):
        oracle = SVC(kernel=kernel[:4], degree=2, coef0=1, gamma=0.7, C=1 / (0.02 * len(codes)), tol=1e-9)
        support |= set(oracle.fit(standardized(values), codes == code).support_)
        assert_allclose(scores, oracle.decision_function(standardized(new, values)), atol=1e-4)
    assert set(result.classifier.rows) == support and report(result)["support_vectors"] == len(support)


@pytest.mark.parametrize("seed", range(48))
def test_the_duality_gap_closes(seed):
    random = np.random.default_rng(seed)
    rows, columns = random.choice([4, 9, 40, 150, 300, 620]), random.choice([1, 2, 2, 8])
    values = random.normal(size=(rows, columns)).round(random.choice([0, 1, 9]))  # Some rows coincide.
    values[:2] = [[-1], [1]]
    codes = (np.sin(2 * values).sum(axis=1) + random.normal(size=rows) > random.choice([0, 2])).astype(int)
    codes[:2] = 0, 1
    shape = {"kernel": "polynomial", "kernel_degree": 1 + seed % 4, "gamma": 10 ** random.uniform(-2, 0)}
    shape = shape if seed % 3 == 0 else {"gamma": 10 ** random.uniform(-2, 2)}
    result = fitted(table(values, codes), KernelSvm(**shape, l2=10 ** random.uniform(-4, 1)))
    assert_optimal(result, standardized(values))
    assert "inexact" not in [found.code for found in result.diagnoses]


def test_degree_one_is_the_linear_svm():
    data = table(*overlapping(2, rows=80))
    ours, linear = fitted(data, KernelSvm(kernel="polynomial", kernel_degree=1)), fitted(data, Svm())
    assert ours.classifier.objective == pytest.approx(linear.descent.run.last.value, rel=1e-10)


def test_each_label_has_a_score_and_the_script_agrees(tmp_path):
    data = Generator(shape="multilabel", size=70).draw()
    data = replace(data, labels=replace(data.labels, masks=data.labels.masks | np.uint64(1)))  # Always on.
    result = fitted(data, KernelSvm())
    assert_optimal(result, standardized(data.values))
    assert_allclose(
        run(result, tmp_path / "fit.py")[0]["scores"].T, result.classifier.scores(data.values), atol=1e-4
    )


def test_scores_are_the_same_on_a_grid_at_the_training_rows_and_in_the_probe():
    data = Generator(shape="moons").draw()
    classifier = fitted(data, model := KernelSvm(gamma=3)).classifier
    moved = data.values + (np.arange(len(data)) == 5)[:, None]
    for values in (Grid((-4, 4, -3, 3), 30, 20).points, data.values, moved):
        matrix = gram(model, standardized(data.values)[classifier.rows], standardized(values, data.values))
        assert_allclose(
            classifier.scores(values), classifier.weights @ matrix + classifier.biases, atol=1e-12
        )
    parts = classifier.explain(moved[5:6]).parts
    assert parts.weights @ parts.likeness + parts.bias == pytest.approx(classifier.scores(moved)[0, 5])
    assert (np.diff(abs(parts.weights * parts.likeness)) <= 0).all()
    assert classifier.predict(np.array([[np.nan, 0], [1e200, 0], [0, 0]])).valid.tolist() == [
        False,
        True,
        True,
    ]


def test_far_and_unscaled_rows_lose_no_digits():
    values, codes = overlapping(2, rows=60)
    values[30] = 1e9
    setup = Setup(model=KernelSvm(), features=Features(standardize=False))
    assert_optimal(fit(table(values + 1e6, codes), setup), values + 1e6)


def test_a_kernel_too_large_for_the_digits_is_told_or_refused():
    values, codes = overlapping(2, rows=60)
    setup = Setup(model=KernelSvm(kernel="polynomial", kernel_degree=3), features=Features(standardize=False))
    (found,) = fit(data := table(1e4 * values, codes), setup).diagnoses
    assert found.code == "inexact" and not fit(data, changed(setup, found.remedy.changes)).diagnoses
    with pytest.raises(WorkbenchError, match="too large"):
        fit(table(1e40 * values, codes), setup)


def test_too_many_rows_are_refused_with_a_remedy():
    data, setup = Generator(size=MAX_ROWS + 1).draw(), Setup(model=KernelSvm())
    with pytest.raises(WorkbenchError, match="limited to 10,000") as refusal:
        fit(data, setup)
    assert fit(data, changed(setup, refusal.value.remedy.changes)).outcome == "converged"


def test_a_long_fit_shows_progress_and_can_be_stopped():
    def stop_half_way(share):
        if share and share > 0.3:
            raise Cancelled

    with watched(stop_half_way), pytest.raises(Cancelled):
        fitted(Generator(size=1_500).draw(), KernelSvm())


def test_it_inherits_a_penalty_only_if_there_is_one():
    assert [KernelSvm().inheriting(Logistic(l2=l2)).l2 for l2 in (0, 0.5)] == [0.01, 0.5]


def test_a_tied_sweep_goes_to_the_smaller_gamma_and_the_larger_penalty():
    data = workbench.from_arrays(
        np.r_[np.linspace(-3, -2, 10), np.linspace(2, 3, 10)][:, None], np.repeat([0, 1], 10)
    )
    for sweep, best in (("gamma=1,0.5,2", 0.5), ("l2=0.01,0.1,0.001", 0.1)):
        assert workbench.fit(data, model="kernel-svm", sweep=sweep).report()["sweep"]["best"] == best


@pytest.mark.parametrize("kernel", ["rbf", "polynomial"])
@pytest.mark.parametrize(("classes", "rows"), [(2, 60), (3, 90), (2, 700)])
def test_a_warm_fit_is_the_cold_fit_to_the_tolerance_and_its_check_to_the_last_bit(kernel, classes, rows):
    data, random = table(*overlapping(classes, rows)), np.random.default_rng(rows)
    warm = fitted(data, KernelSvm(kernel=kernel))
    for turn in range(6):
        data = data.with_values(random.integers(rows - 1, size=1), [turn % 2], 3 * random.normal())
        data = data.take(np.arange(rows - 1)) if turn == 4 else data  # The earlier weights no longer suit.
        warm, cold = warm_fit(data, warm), fitted(data, warm.setup.model)
        assert np.allclose(warm.classifier.scores(data.values), cold.classifier.scores(data.values), 0, 1e-7)
        assert report(check(warm)) == report(cold)
