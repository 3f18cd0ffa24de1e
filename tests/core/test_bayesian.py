"""Bayesian logistic regression, against direct integration."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.integrate import quad
from scipy.optimize import brentq
from scipy.special import expit, log_expit, logsumexp

from tests.core.support import contents, fitted, overlapping, probabilities, said, table
from tests.files.test_scripts import assert_reproduces, run
from workbench.cli import main
from workbench.core.data.bases import Linear, Polynomial, Rbf
from workbench.core.data.dataset import Column, Dataset, Labels, masks_of
from workbench.core.evaluation.report import report
from workbench.core.models.bayesian.model import BayesianLogistic
from workbench.core.models.bayesian.predictive import predictive_log_odds
from workbench.core.models.linear.kinds import Logistic
from workbench.core.models.parts.uncertainty import Posterior
from workbench.core.models.setup import Setup
from workbench.core.project.project import Project
from workbench.core.project.view import View
from workbench.files.projects import load_project, save_project
from workbench.files.studies import rows_of

CLOUDS = table(*overlapping(rows=40))


def few(codes):
    values = np.random.default_rng(1).normal(size=(len(codes), 2))
    return Dataset.of([Column("x"), Column("y")], values, Labels(("A", "B"), masks_of(codes)))


def log_mean_sigmoid(mean, sd):
    """By adaptive quadrature around the integrand's peak."""
    peak = brentq(lambda z: sd * expit(-mean - sd * z) - z, -1, sd + 1)
    top, edge = log_expit(mean + sd * peak) - peak**2 / 2, -mean / sd
    breaks = [z for z in (peak, edge - 40 / sd, edge, edge + 40 / sd) if abs(z - peak) < 12]
    area, _ = quad(
        lambda z: np.exp(log_expit(mean + sd * z) - z * z / 2 - top), peak - 12, peak + 12, points=breaks
    )
    return top + np.log(area / np.sqrt(2 * np.pi))


@pytest.mark.parametrize("sd", [1e-6, 0.3, 1, 2, 4, 10, 80, 1e4])
def test_the_predictive_probability_is_right_even_far_in_the_tails(sd):
    means = -np.array([1e-3, 0.5, 2, 5, 12, 50, 800, 3_000, 50 * sd])
    expected = np.array([log_mean_sigmoid(mean, sd) for mean in means])
    found = predictive_log_odds(means, np.full_like(means, sd * sd))
    assert_allclose(expit(found), np.exp(expected), atol=1e-8, rtol=0)
    assert_allclose(log_expit(found), expected, atol=1e-5, rtol=1e-9)
    assert (predictive_log_odds(-means, np.full_like(means, sd * sd)) == -found).all()


def test_doubt_never_changes_the_side():
    means = np.array([-1e-200, 0, 1e-200, 1, np.nan])
    for variance in (0, 1, 1e300):
        assert_allclose(np.sign(predictive_log_odds(means, np.full(5, variance))), np.sign(means))


@pytest.mark.parametrize(("rows", "slack"), [(30, 0.05), (600, 0.003)])
def test_laplace_nears_the_exact_posterior_of_two_weights(rows, slack):
    random = np.random.default_rng(0)
    x = random.normal(size=rows)
    codes = (random.random(rows) < expit(0.5 + x)).astype(int)
    model = BayesianLogistic(prior_sd=1.5)
    result = fitted(table(x, codes), model, standardize=False)
    own = result.uncertainty()
    sds = np.sqrt(own.covariance.diagonal())

    def log_joint(weights):
        scores = weights[:, :1] + weights[:, 1:] * x
        prior = -np.square(weights).sum(axis=1) / (2 * 1.5**2) - np.log(2 * np.pi * 1.5**2)
        return log_expit((2 * codes - 1) * scores).sum(axis=1) + prior

    steps = np.linspace(-9, 9, 61)
    grid = own.centre + sds * np.array(np.meshgrid(steps, steps)).reshape(2, -1).T
    logs = log_joint(grid)
    shares = np.exp(logs - logsumexp(logs))
    assert_allclose(grid[logs.argmax()], own.centre)
    assert result.part(Posterior).log_evidence == pytest.approx(
        logsumexp(logs) + np.log(0.09 * sds.prod()), abs=slack
    )
    assert_allclose(
        np.cov(grid.T, aweights=shares, bias=True), own.covariance, atol=3 * slack * sds.max() ** 2
    )
    assert probabilities(result, [[2]])[0, 1] == pytest.approx(shares @ expit(grid @ [1, 2]), abs=slack)
    # Over Laplace's own Gaussian there is no slack.
    gaps = grid - own.centre
    gaussian = np.exp(-0.5 * (gaps @ np.linalg.inv(own.covariance) * gaps).sum(axis=1))
    expected = gaussian @ expit(grid @ [1, 2]) / gaussian.sum()
    assert probabilities(result, [[2]])[0, 1] == pytest.approx(expected, abs=1e-8)
    values = [result.descent.objective.evaluate(weights).value for weights in grid[::500]]
    assert np.ptp(rows * np.array(values) + logs[::500]) < 1e-9


def test_a_wide_prior_gives_logistic_regression():
    own, plain = (report(fitted(CLOUDS, model)) for model in (BayesianLogistic(prior_sd=1e6), Logistic()))
    for key in ("intercept", "coefficients", "standard_errors"):
        assert_allclose(own[key], plain[key], rtol=1e-8)
    assert plain["log_evidence"] is None


@pytest.mark.parametrize("prior_sd", [1e-6, 1, 1e3, 1e6])
def test_separable_points_have_their_mode_under_any_prior(prior_sd):
    result = fitted(table([-1, 1], [0, 1]), BayesianLogistic(prior_sd=prior_sd), standardize=False)
    expected = brentq(lambda w: 2 * expit(-w) * prior_sd**2 - w, 0, 100, xtol=1e-30)
    assert result.descent.optimum.weights[1] == pytest.approx(expected, rel=1e-7) and not said(result)


def test_with_no_points_the_posterior_is_the_prior():
    model = BayesianLogistic(prior_sd=3)
    result = fitted(few([]), model)
    assert_allclose(result.uncertainty().covariance, 9 * np.eye(3))
    assert result.part(Posterior).log_evidence == 0 and said(result) == ["prior-only"]
    assert_allclose(probabilities(result, [[5, -2]]), 0.5)
    assert_allclose(result.descent.objective.evaluate(np.array([9.0, 0, 18])).gradient, [1, 0, 2])


@pytest.mark.parametrize("basis", [Linear(), Polynomial(degree=3), Rbf(count=4)], ids=lambda one: one.kind)
@pytest.mark.parametrize("codes", [[], [0], [1], [1, 1], [0, 1]], ids=str)
def test_the_first_points_are_reported_saved_and_scripted(codes, basis, tmp_path):
    result = fitted(few(codes), BayesianLogistic(), basis=basis)
    told = json.loads(json.dumps(report(result, np.ones((1, 2))), allow_nan=False))
    assert told["outcome"] == "converged" and said(result)[0] == ("few-points" if codes else "prior-only")
    assert result.classifier.predict(result.dataset.values).codes.tolist() == codes
    assert_reproduces(result, tmp_path / "fit.py")
    assert run(result, tmp_path / "fit.py")[0]["log_evidence"] == pytest.approx(told["log_evidence"])
    project = Project(result.dataset, (result.setup,))
    save_project(path := tmp_path / "first.workbench", project, View())
    assert contents(load_project(path)[0]) == contents(project) and main(["fit", str(path)]) == 0


@pytest.mark.parametrize(
    "features",
    [
        {"bias": False},
        {"standardize": False, "basis": Polynomial(degree=7)},
        {"basis": Rbf(count=30, width=4)},
    ],
)
def test_the_script_agrees_at_another_threshold(features, tmp_path):
    result = fitted(CLOUDS, BayesianLogistic(prior_sd=30, threshold=0.6), **features)
    assert result.outcome == "converged"
    assert_reproduces(result, tmp_path / "fit.py")


def test_a_wild_value_leaves_the_mode_to_be_found():
    values, codes = overlapping(rows=40)
    values[0, 0] = 1e9
    result = fitted(table(values, codes), BayesianLogistic(), standardize=False)
    assert said(result) == ["extreme-value"] and np.isfinite(report(result)["log_evidence"])


def test_a_sweep_reports_the_evidence_of_each_fit(tmp_path, capsys):
    save_project(
        path := tmp_path / "clouds.workbench", Project(CLOUDS, (Setup(model=BayesianLogistic()),)), View()
    )
    assert main(["fit", str(path), "--sweep", "prior-sd=0.01,0.5,50", "--json"]) == 0
    sweep = json.loads(capsys.readouterr().out)["sweep"]
    expected = [
        fitted(CLOUDS, BayesianLogistic(prior_sd=sd)).classifier.log_evidence for sd in sweep["values"]
    ]
    assert_allclose(sweep["log_evidence"], expected)
    assert [row["best_by_evidence"] for row in rows_of("sweep", sweep)] == [
        e == max(expected) for e in expected
    ]
