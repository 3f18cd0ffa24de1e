import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import linprog

from tests.core.support import SIX, file_weights, fitted, overlapping, predictions, said, table
from workbench.core.data.generators import SHAPES, Generator
from workbench.core.diagnoses import separation
from workbench.core.models.fitting import check, fit, fit_unchecked
from workbench.core.models.generative.kinds import Gaussian, NaiveBayes
from workbench.core.models.linear.kinds import LeastSquares, Logistic, Perceptron, SigmoidSquares, Svm
from workbench.core.models.setup import Setup
from workbench.core.optimizers.adam import Adam
from workbench.core.optimizers.descent import GradientDescent, Momentum, Sgd
from workbench.core.optimizers.exact import Exact
from workbench.core.optimizers.lbfgs import Lbfgs
from workbench.core.optimizers.newton import Newton
from workbench.core.settings import changed

BLOBS, CLOUDS = Generator().draw(), table(*overlapping())
TWICE = table(np.column_stack([SIX[0], SIX[0]]), SIX[1])


def cured(result, code):
    """The fit after the remedy, having checked that the diagnosis was there and has gone."""
    assert code in said(result)
    diagnosis = result.diagnoses[said(result).index(code)]
    assert len(diagnosis.message) <= 170
    after = fit(result.dataset, changed(result.setup, diagnosis.remedy.changes))
    assert code not in said(after)
    return after


def separable_by_plain_programme(values, codes, bias):
    design = np.column_stack([np.ones((len(codes), int(bias))), values])
    hot = np.eye(codes.max() + 1)
    leads = np.array(
        [np.kron(hot[own] - rival, x) for x, own in zip(design, codes, strict=True) for rival in hot]
    )
    return linprog(-leads.sum(axis=0), A_ub=-leads, b_ub=np.zeros(len(leads)), bounds=(-1, 1)).fun < -1e-7


@pytest.mark.sampled("3")
@pytest.mark.parametrize("rows_a_round", [2_000, 3])
def test_separability_agrees_with_a_plain_linear_programme(rows_a_round, monkeypatch):
    monkeypatch.setattr(separation, "_ROWS_A_ROUND", rows_a_round)
    random, answers = np.random.default_rng(rows_a_round), []
    for _ in range(100):
        classes, rows, columns = random.integers(2, 5), random.integers(4, 22), random.integers(1, 4)
        codes, bias = np.arange(rows) % classes, bool(random.random() < 0.8)
        values = random.normal(size=(rows, columns)) + random.normal(size=(classes, columns))[codes]
        values = values.round(random.choice([0, 3]))  # A grid makes ties on the boundary.
        moved = (values + bias * random.choice([0, 1e4])) * 10.0 ** random.integers(-9, 10, size=columns)
        model = Logistic(optimizer=[Newton(), GradientDescent(steps=2)][random.integers(2)])
        result = fitted(table(moved, codes), model, bias=bias, standardize=bool(random.integers(2)))
        answers.append(separable_by_plain_programme(values, codes, bias))
        assert ("separable" in said(result)) == answers[-1], (values, codes, bias)
    assert 20 < sum(answers) < 80


@pytest.mark.parametrize("model", [Logistic(), SigmoidSquares(), Logistic(optimizer=Lbfgs())])
@pytest.mark.parametrize(
    "dataset",
    [
        Generator(shape="separable").draw(),
        table([1, 2, 2, 3], [0, 0, 1, 1]),
        table([*SIX[0], 20, 21], [*SIX[1], 2, 2]),
    ],
    ids=["wholly", "tie", "one class"],
)
def test_separable_data_has_no_optimum_until_there_is_a_penalty(model, dataset):
    result = fitted(dataset, model)
    assert (result.outcome, result.descent.optimum) == ("no-optimum", None)
    assert cured(result, "separable").outcome == "converged"


def test_the_thinnest_overlap_has_an_optimum():
    result = fitted(table([0, 1, 2 + 1e-6, 2, 3, 4], [0, 0, 0, 1, 1, 1]), Logistic())
    assert (result.outcome, said(result)) == ("converged", [])


@pytest.mark.parametrize("optimizer", [Newton(), Lbfgs(), GradientDescent(learning_rate=5)])
def test_a_sigmoid_that_hardens_into_a_step_has_no_optimum(optimizer):
    result = fitted(BLOBS, SigmoidSquares(optimizer=optimizer))
    assert (result.outcome, result.descent.optimum, said(result)) == ("no-optimum", None, ["saturated"])
    assert cured(result, "saturated").outcome == "converged"


@pytest.mark.parametrize(
    "model",
    [
        SigmoidSquares(start=(60, 0, 0)),
        SigmoidSquares(start=(60, 0, 0), l2=0.01),
        SigmoidSquares(start=(30, 1, 1), optimizer=Lbfgs()),
        SigmoidSquares(start=(30, 1, 1), optimizer=GradientDescent()),
        SigmoidSquares(start=(9, 1, 1), optimizer=GradientDescent()),
        Logistic(start=(5000, 0, 0)),
    ],
)
def test_a_run_on_a_plateau_has_not_converged(model):
    result = fitted(CLOUDS, model)
    assert result.outcome == "step-limit"
    assert said(cured(result, "plateau")) == []


def test_a_minimum_that_is_not_the_lowest_is_called_local():
    dataset = table([-4] * 2 + [-1] * 9 + [1] * 9 + [4] * 2, [1] * 2 + [0] * 9 + [1] * 9 + [0] * 2)
    result = fitted(dataset, SigmoidSquares(l2=1e-4, start=(6, -3)), standardize=False)
    assert result.outcome == "converged"
    assert cured(result, "local-optimum").descent.run.last.value < result.descent.run.last.value - 0.01


@pytest.mark.parametrize("model", [Logistic, SigmoidSquares])
@pytest.mark.parametrize("start", [(0, 4, -4), (5, 0, 0), (-3, -6, 1)])
def test_undamped_newton_that_overshoots_has_not_converged(model, start):
    result = fitted(CLOUDS, model(start=start, optimizer=Newton(backtracking=False)))
    assert result.outcome in ("diverged", "step-limit")
    assert cured(result, "step-too-large").descent.run.last.value < result.descent.run.last.value


@pytest.mark.parametrize(
    "model",
    [
        LeastSquares(optimizer=GradientDescent(learning_rate=2)),
        LeastSquares(optimizer=GradientDescent(learning_rate=2, steps=3)),
        LeastSquares(optimizer=GradientDescent(learning_rate=1e200)),
        LeastSquares(optimizer=Momentum(learning_rate=4)),
        LeastSquares(optimizer=Sgd(learning_rate=0.9, batch_size=1)),
        LeastSquares(optimizer=Momentum(learning_rate=0.2, batch_size=1)),
        LeastSquares(optimizer=Adam(learning_rate=1000, batch_size=4)),
        LeastSquares(optimizer=Newton(learning_rate=2, backtracking=False)),
        Logistic(l2=10, optimizer=GradientDescent()),
        Logistic(optimizer=GradientDescent(learning_rate=12)),
        Logistic(optimizer=GradientDescent(learning_rate=12, steps=2_501)),
        Logistic(optimizer=GradientDescent(learning_rate=100)),
        Logistic(optimizer=Momentum(learning_rate=100)),
        Logistic(optimizer=Sgd(learning_rate=50)),
        Svm(optimizer=GradientDescent(learning_rate=100)),
        Svm(l2=10, optimizer=GradientDescent()),
    ],
    ids=lambda model: f"{model.kind}-{model.optimizer.kind}-{model.optimizer.learning_rate}",
)
def test_a_rate_that_is_too_large_gets_one_that_works(model):
    result = fitted(CLOUDS, model)
    assert np.isfinite(result.descent.run.values).all()
    after = cured(result, "step-too-large")
    assert np.median(after.descent.run.values[-20:]) <= 1.5 * after.descent.run.values[0]
    if (
        model.optimizer.kind in ("gd", "momentum")
        and model.kind != "svm"
        and after.descent.run.last.step > 20
    ):
        assert after.descent.run.last.value < 1.2 * after.descent.optimum.value


@pytest.mark.parametrize(("rate", "outcome"), [(0.12, "converged"), (0.13, "diverged")])
def test_the_stability_limit_is_two_over_l(rate, outcome):
    model = LeastSquares(optimizer=GradientDescent(learning_rate=rate, steps=5000))
    result = fitted(table(*SIX), model, standardize=False)
    assert (result.outcome, "step-too-large" in said(result)) == (outcome, outcome == "diverged")
    if outcome == "diverged":
        assert "0.1251" in result.diagnoses[0].message
        assert result.diagnoses[0].remedy.label == "Use η = 0.11"


def test_a_rate_above_two_over_l_that_settles_is_left_alone():
    result = fitted(BLOBS, Logistic(optimizer=GradientDescent(learning_rate=15, steps=60)))
    assert 2 / result.descent.objective.lipschitz() < 15
    assert said(result) == []


def test_small_batches_wander_until_the_rate_decays():
    result = fitted(CLOUDS, Logistic(optimizer=Sgd(learning_rate=1, batch_size=1, steps=600)))
    assert cured(result, "still-wandering").descent.run.last.value < 1.05 * result.descent.optimum.value


@pytest.mark.parametrize("standardize", [True, False])
def test_a_repeated_column_gets_the_minimum_norm_weights(standardize):
    result = fitted(TWICE, Logistic(), standardize=standardize)
    assert_allclose(file_weights(result), [[-4.249097, 0.607014, 0.607014]], atol=1e-6)
    assert "are the minimum-norm" in result.diagnoses[0].message
    assert said(cured(result, "rank-deficient")) == []


@pytest.mark.parametrize(
    "model", [Perceptron(), Logistic(), LeastSquares(optimizer=GradientDescent(steps=1))]
)
def test_weights_at_no_unique_optimum_are_not_called_minimum_norm(model):
    result = fitted(table([[3, 1], [1, 2]], [0, 1]), model, standardize=False)
    (notice,) = (found for found in result.diagnoses if found.code == "rank-deficient")
    assert notice.message.endswith("the data fixes 2 of 3 directions.")


def test_more_weights_than_rows_gives_the_pseudoinverse():
    result = fitted(table([[3, 1], [1, 2]], [0, 1]), LeastSquares(), standardize=False)
    assert_allclose(file_weights(result)[0], np.linalg.pinv([[1, 3, 1], [1, 1, 2]]) @ [0, 1])
    cured(result, "rank-deficient")


@pytest.mark.parametrize("standardize", [True, False])
def test_rounding_off_a_line_far_away_is_no_direction(standardize):
    dataset = table(np.outer(SIX[0], [0.1, 0.37]) + 1e8, SIX[1])
    assert said(fitted(dataset, Logistic(), standardize=standardize)) == ["rank-deficient"]


def test_a_narrow_valley_is_named_with_its_condition_number():
    values, codes = overlapping()
    model = LeastSquares(optimizer=GradientDescent(learning_rate=1e-4))
    result = fitted(table(values * [1, 30], codes), model, standardize=False)
    condition = np.linalg.cond(result.descent.objective.design) ** 2
    assert f"{float(f'{condition:.3g}'):.0f}" in result.diagnoses[0].message
    cured(result, "ill-conditioned")
    alike = fitted(table(values @ [[1, 1], [0, 0.01]], codes), Logistic(optimizer=GradientDescent()))
    assert cured(alike, "ill-conditioned").outcome == "converged"


def test_the_normal_equations_warn_of_lost_digits():
    values, codes = overlapping()
    model = LeastSquares(optimizer=Exact(solver="inverse"))
    assert said(cured(fitted(table(values + 1e4, codes), model, standardize=False), "ill-conditioned")) == []


def test_the_hinge_needs_a_penalty_for_a_widest_margin():
    assert said(cured(fitted(Generator(shape="separable").draw(), Svm(l2=0)), "no-widest-margin")) == []


@pytest.mark.parametrize("first", [[[0, 0], [1, 1], [2, 2]], [[2, 2]]], ids=["line", "point"])
def test_a_singular_covariance_names_its_class(first):
    codes = [0] * len(first) + [1] * 3
    result = fitted(table([*first, [4, 0], [5, 1], [4, 2]], codes), Gaussian())
    assert "class A " in result.diagnoses[0].message
    assert list(predictions(result)) == codes
    cured(result, "singular-covariance")


def test_constant_columns_and_skipped_rows_are_named():
    values, codes = overlapping(columns=3)
    values[:, 1], values[:4, 2] = 7, np.nan
    result = fitted(table(values, codes), Logistic(l2=0.1))
    assert said(result) == ["skipped-rows", "constant-feature"]
    assert "4 rows with a missing value in x2" in result.diagnoses[0].message
    assert result.diagnoses[1].message.startswith("x1 ")
    assert cured(result, "constant-feature").descent.run.last.value == pytest.approx(
        result.descent.run.last.value
    )


def test_a_start_or_priors_of_the_wrong_length_are_set_aside():
    for model in (Logistic(start=(1,)), Gaussian(priors=(0.2, 0.3, 0.5))):
        assert said(cured(fitted(CLOUDS, model), "unused-setting")) == []


def test_checking_twice_says_nothing_twice():
    once = check(fit_unchecked(Generator(shape="separable").draw(), Setup()))
    assert said(check(once)) == ["separable"]


@pytest.mark.sampled("xor", "multilabel", "stretched")
@pytest.mark.parametrize("shape", SHAPES)
def test_healthy_data_raises_no_alarm(shape):
    for seed, optimizer in enumerate([GradientDescent(), Sgd(), Momentum(), Adam()]):
        dataset = Generator(shape=shape, seed=seed, size=400 if shape == "rare" else 80).draw()
        models = [LeastSquares(), Logistic(l2=0.01), SigmoidSquares(l2=0.01), Svm()]
        models += [changed(model, {"optimizer": optimizer}) for model in models]
        for model in models + ([] if dataset.labels.multilabel else [Gaussian(), NaiveBayes()]):
            assert said(fitted(dataset, model)) == [], (seed, model)
        if not dataset.labels.multilabel:
            separable = separable_by_plain_programme(dataset.values, dataset.labels.codes, True)
            assert said(fitted(dataset, Logistic())) == ["separable"] * separable


def test_the_perceptron_says_why_it_does_not_stop():
    assert said(fitted(CLOUDS, Perceptron())) == ["still-wandering"]
    assert said(fitted(Generator(shape="separable").draw(), Perceptron())) == []
