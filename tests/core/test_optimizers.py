import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit

from tests.core.support import SIX, file_weights, fitted, overlapping, predictions, said, table
from workbench.core.data.generators import Generator
from workbench.core.errors import WorkbenchError
from workbench.core.evaluation.report import report
from workbench.core.models.fitting import fit
from workbench.core.models.linear.kinds import LeastSquares, Logistic, Perceptron, SigmoidSquares, Svm
from workbench.core.models.setup import Setup
from workbench.core.optimizers.adam import Adam
from workbench.core.optimizers.descent import GradientDescent, Momentum, Sgd
from workbench.core.optimizers.exact import Exact
from workbench.core.optimizers.hand import ByHand
from workbench.core.optimizers.lbfgs import Lbfgs
from workbench.core.optimizers.newton import Newton
from workbench.core.optimizers.perceptron import PerceptronRule
from workbench.core.optimizers.registry import OPTIMIZERS
from workbench.core.settings import changed

MODELS = [LeastSquares, Logistic, SigmoidSquares, Svm, Perceptron]
TUNED = [
    Exact(),
    Newton(),
    Lbfgs(),
    GradientDescent(learning_rate=1, decay=0.003, steps=600),
    Sgd(learning_rate=0.5, decay=0.03, batch_size=30, steps=600),
    Momentum(decay=0.01, steps=600),
    Adam(decay=0.02, steps=600),
]
VALUES, CODES = overlapping(rows=20)
X = np.column_stack([np.ones(20), VALUES])


def slope(w, rows=slice(None)):
    return X[rows].T @ (expit(X[rows] @ w) - CODES[rows]) / len(X[rows]) + 0.1 * w * [0, 1, 1]


def path_of(optimizer):
    return fitted(table(VALUES, CODES), Logistic(l2=0.1, optimizer=optimizer), standardize=False).descent.run


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    ("model", "optimizer"),
    [(m, o) for m in MODELS[:4] for o in TUNED if not o.objection(m.base_loss)],
    ids=lambda one: one.kind,
)
def test_every_optimizer_reaches_the_optimum(model, optimizer, classes):
    if model is Svm and optimizer.kind == "gd":  # A kink needs a rate that falls faster.
        optimizer = changed(optimizer, {"decay": 0.05})
    result = fitted(table(*overlapping(classes)), model(l2=0.05, optimizer=optimizer))
    exact = optimizer.kind in ("exact", "newton", "lbfgs")
    slack = 1e-12 if exact else 2e-3 if model is Svm or optimizer.kind == "sgd" else 1e-6
    assert -1e-10 < result.descent.run.last.value - result.descent.optimum.value < slack
    assert result.outcome == "converged" or not exact
    assert said(result) == []


@pytest.mark.parametrize("optimizer", [PerceptronRule, GradientDescent, Sgd, Momentum, Adam])
@pytest.mark.parametrize("generator", [Generator(shape="separable"), Generator(classes=3, noise=0.3)])
def test_every_optimizer_of_the_perceptron_separates(optimizer, generator):
    dataset = generator.draw()
    result = fitted(dataset, Perceptron(optimizer=optimizer()))
    assert result.outcome == "converged"
    assert (predictions(result) == dataset.labels.codes).all()


@pytest.mark.parametrize(
    ("model", "optimizer"), [(m, o) for m in MODELS for o in OPTIMIZERS if o.objection(m.base_loss)]
)
def test_a_pairing_without_meaning_is_refused_with_a_way_out(model, optimizer):
    setup = Setup(model=model(optimizer=optimizer()))
    with pytest.raises(WorkbenchError) as refusal:
        fit(table(*SIX), setup)
    assert fit(table(*SIX), changed(setup, refusal.value.remedy.changes)).descent.run.last.step > 0


def test_gradient_descent_with_decay():
    w, run = np.zeros(3), path_of(GradientDescent(learning_rate=0.3, decay=0.1, steps=15))
    for t in range(15):
        w = w - 0.3 / (1 + 0.1 * t) * slope(w)
        assert_allclose(run.weights[t + 1], w, atol=1e-13)


def test_sgd_reshuffles_each_pass_and_keeps_the_short_batch():
    w, random = np.zeros(3), np.random.default_rng(5)
    for _ in range(3):
        for rows in np.split(random.permutation(20), [8, 16]):
            w = w - 0.2 * slope(w, rows)
    run = path_of(Sgd(batch_size=8, steps=9, seed=5))
    assert_allclose(run.last.weights, w, atol=1e-13)
    assert run.last.passes == pytest.approx(3)
    assert_allclose(path_of(Sgd(batch_size=99)).weights, path_of(GradientDescent(learning_rate=0.2)).weights)


def test_momentum():
    w = before = np.zeros(3)
    for _ in range(15):
        w, before = w - 0.2 * slope(w) + 0.8 * (w - before), w
    assert_allclose(path_of(Momentum(momentum=0.8, steps=15)).last.weights, w, atol=1e-13)


def test_adam():
    w = m = v = np.zeros(3)
    for t in range(1, 16):
        m, v = 0.9 * m + 0.1 * slope(w), 0.999 * v + 0.001 * slope(w) ** 2
        w = w - 0.1 * (m / (1 - 0.9**t)) / (np.sqrt(v / (1 - 0.999**t)) + 1e-8)
    assert_allclose(path_of(Adam(steps=15)).last.weights, w, atol=1e-12)


def test_damped_newton():
    w = np.zeros(3)
    for _ in range(4):
        hessian = X.T * expit(X @ w) * expit(-X @ w) @ X / 20 + np.diag([0, 0.1, 0.1])
        w = w - 0.5 * np.linalg.solve(hessian, slope(w))
    assert_allclose(path_of(Newton(learning_rate=0.5, steps=4)).last.weights, w, atol=1e-12)


def test_one_newton_step_from_zero():
    result = fitted(table(*SIX), Logistic(optimizer=Newton(steps=1)), standardize=False)
    assert_allclose(file_weights(result), [[-2.8, 0.8]])
    assert result.outcome == "step-limit"


@pytest.mark.parametrize("l2", [0, 5])
@pytest.mark.parametrize("rows", [20, 700])
def test_the_perceptron_rule_steps_at_each_mistake_and_takes_no_penalty(l2, rows):
    values, codes = overlapping(rows=rows)
    values[0] = values[1]  # One point in both classes keeps it going.
    w, path = np.zeros(3), []
    for _ in range(400 if rows == 20 else 5):
        for x, z in zip(np.column_stack([np.ones(rows), values]), 2 * codes - 1, strict=True):
            if z * (w @ x) <= 0:
                path.append(w := w + 0.5 * z * x)
    model = Perceptron(l2=l2, optimizer=PerceptronRule(learning_rate=0.5, steps=400))
    result = fitted(table(values, codes), model, standardize=False)
    assert_allclose(result.descent.run.weights[1:], path[:400], atol=1e-12)
    assert ("unused-setting" in said(result)) == (l2 > 0)


def test_the_perceptron_converges_on_its_last_allowed_step_and_in_any_units():
    dataset = table(1e9 * np.array([[-1, 3], [2, 1], [-3, -2], [1, -2], [0.1, 4]]), [0, 1, 0, 1, 1])
    steps = fitted(dataset, Perceptron(), standardize=False).descent.run.last.step
    for allowed, outcome in [(steps, "converged"), (steps - 1, "step-limit")]:
        model = Perceptron(optimizer=PerceptronRule(steps=allowed))
        assert fitted(dataset, model, standardize=False).outcome == outcome


@pytest.mark.parametrize("solver", ["lstsq", "solve", "inverse"])
def test_the_solvers_report_residual_and_condition(solver):
    result = fitted(table(VALUES, CODES), LeastSquares(optimizer=Exact(solver=solver)), standardize=False)
    weights, squares, *_ = np.linalg.lstsq(X, CODES)
    assert_allclose(result.descent.run.last.weights, weights)
    told = report(result)
    assert_allclose([told["residual"], told["condition_number"]], [squares[0] ** 0.5, np.linalg.cond(X)])


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("start", [None, (-70.0, 20.0), (900.0, 0.0)])
def test_by_hand_neither_converges_nor_runs_out_of_steps(model, start):
    result = fitted(table([1, 2, 5, 6], [0, 0, 1, 1]), model(optimizer=ByHand(), start=start))
    assert (result.outcome, result.descent.run.last.step, result.timeline) == ("stopped", 0, None)
    assert tuple(result.descent.run.last.weights) == (start or (0, 0))
    assert set(said(result)) <= {"separable"}


def test_a_long_path_is_thinned_and_keeps_its_end():
    run = path_of(GradientDescent(learning_rate=1e-4, steps=2_101))
    assert list(run.steps) == [*range(1025), *range(1028, 2049, 4), *range(2056, 2101, 8), 2101]
    assert run.path[run.index_at(1031)].step == 1028
    point = run.path[1100]
    assert_allclose(point.leaving.weights, point.weights - 1e-4 * slope(point.weights))


def test_a_watcher_sees_the_run_and_can_stop_it():
    setup = Setup(model=Logistic(optimizer=GradientDescent()))
    result = fit(table(*SIX), setup, lambda so_far: so_far().descent.run.last.step < 7)
    assert (result.outcome, result.descent.run.last.step) == ("stopped", 7)
