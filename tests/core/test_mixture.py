"""Mixtures by EM and k-means, against scikit-learn."""

import json
import warnings
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import workbench
from tests.core.support import fitted, overlapping, said, table
from tests.files.test_scripts import assert_reproduces, run
from workbench.cli import main
from workbench.core.data.dataset import Labels
from workbench.core.errors import WorkbenchError
from workbench.core.evaluation.report import report
from workbench.core.models.covariance import FLOOR
from workbench.core.models.generative.kinds import Gaussian
from workbench.core.models.linear.kinds import Logistic
from workbench.core.models.mixture.components import Components
from workbench.core.models.mixture.model import Mixture
from workbench.core.models.mixture.seeding import seeded_centres
from workbench.core.models.parts.density_fit import DensityFit
from workbench.core.models.setup import Setup
from workbench.core.project.editing import reconciled
from workbench.core.project.project import Project, Step, Validation, ValidationSplit
from workbench.core.project.question import Quantity
from workbench.core.project.view import View
from workbench.core.questions.quantities import measure
from workbench.core.questions.step_scene import StepScene
from workbench.core.settings import changed
from workbench.core.validation.folds import Folds, cross_validate
from workbench.files.results import write_path, write_predictions

K_MEANS = {"covariance": "identity", "hard": True}
REPEATED = [(0, 0), (0, 0), (0, 0), (9, 8), (10, 11), (12, 9), (11, 12)]


def unlabelled(values, levels=None):
    return replace(table(values, [0] * len(values), levels), labels=Labels.none(len(values)))


def clouds(rows=120, columns=2, seed=0):
    random = np.random.default_rng(seed)
    centres = 3 * random.normal(size=(3, columns))
    return random.normal(size=(rows, columns)) @ (np.eye(columns) + 0.2) + centres[np.arange(rows) % 3]


def components(result, step=None):
    return result.at(step).part(Components)


@pytest.mark.slow
@pytest.mark.parametrize(("form", "columns"), [("full", 2), ("diagonal", 3), ("full", 30)])
def test_each_step_is_scikit_learns(form, columns):
    from sklearn.mixture import GaussianMixture

    values = clouds(600, columns)
    result = fitted(unlabelled(values), Mixture(components=3, covariance=form))
    start, curve = components(result, 0), result.timeline.curve("likelihood")
    precisions = np.linalg.inv(start.covariances) if form == "full" else 1 / start.by_class[0].variances
    for rounds in 1, 2, result.timeline.last_step // 2:
        oracle = GaussianMixture(3, covariance_type=form[:4], reg_covar=0, tol=0, max_iter=rounds)
        oracle.set_params(weights_init=start.weights, means_init=start.means, precisions_init=precisions)
        with warnings.catch_warnings(action="ignore"):
            oracle.fit(values)
        ours = components(result, 2 * rounds)
        assert_allclose(ours.weights, oracle.weights_, rtol=1e-6)
        assert_allclose(ours.means, oracle.means_, atol=1e-7)
        assert_allclose(ours.by_class[0].spreads, oracle.covariances_, atol=1e-7)
        assert_allclose(ours.responsibilities(values).T, oracle.predict_proba(values), atol=1e-7)
        assert_allclose(curve[2 * rounds], 600 * oracle.score(values))
    assert_allclose(result.need(DensityFit).bic, oracle.bic(values))


@pytest.mark.slow
@pytest.mark.parametrize("seed", [0, 1, 2])
def test_k_means_is_scikit_learns(seed):
    from sklearn.cluster import KMeans

    values = clouds(seed=seed)
    result = fitted(unlabelled(values), Mixture(components=4, start_seed=seed, **K_MEANS))
    oracle = KMeans(4, init=components(result, 0).means, n_init=1, tol=0).fit(values)
    assert_allclose(components(result).means, oracle.cluster_centers_)
    assert_array_equal(components(result).responsibilities(values).argmax(axis=0), oracle.labels_)
    squared = result.timeline.curve("objective")
    assert_allclose(squared[-1], oracle.inertia_)
    assert (np.diff(squared) <= 1e-9).all()


def test_an_e_step_changes_only_the_shares_and_an_m_step_only_the_components():
    values = clouds()
    result = fitted(unlabelled(values), Mixture(components=3))
    start, e, m, next_e = (components(result, step) for step in range(4))
    assert [one.half for one in (start, e, m, next_e)] == ["start", "E", "M", "E"]
    assert start.shown_responsibilities(values) is None
    assert_array_equal(start.means, e.means)
    assert_array_equal(shares := e.shown_responsibilities(values), m.shown_responsibilities(values))
    assert_allclose(m.means, shares @ values / shares.sum(axis=1, keepdims=True))
    assert_array_equal(next_e.shown_responsibilities(values), m.responsibilities(values))
    rises = np.diff(result.timeline.curve("likelihood"))
    assert (rises[::2] == 0).all() and (rises[1::2] > 0).all()


def test_one_component_a_class_is_the_gaussian_classifier():
    data = table(*overlapping(3))
    ours, plain = (fitted(data, model).predictor for model in (Mixture(components=1), Gaussian()))
    assert_allclose(ours.scores(data.values), plain.scores(data.values))


def test_the_start_holds_still_while_a_point_moves_or_goes():
    data = unlabelled(clouds())
    model = Mixture(components=3, iterations=1)
    first = components(fitted(data, model), 0).means
    assert not (first == data.values[5]).all(axis=1).any()
    for shift in np.linspace(-1, 1, 5):
        moved = data.with_values(np.array([5]), [0, 1], data.values[5:6] + shift)
        assert_array_equal(components(fitted(moved, model), 0).means, first)
    assert_array_equal(components(fitted(data.without(np.array([5])), model), 0).means, first)


@pytest.mark.slow
def test_a_second_centre_is_drawn_by_its_squared_distance():
    points = np.array([[0.0, 1, 3]])
    pairs = np.array([seeded_centres(points, np.arange(3), 2, seed) for seed in range(3000)])
    assert_allclose(np.bincount(pairs[:, 0]) / 3000, 1 / 3, atol=0.03)
    assert_allclose((pairs[pairs[:, 0] == 0, 1] == 2).mean(), 0.9, atol=0.03)


@pytest.mark.parametrize("form", ["full", "diagonal"])
def test_a_collapsing_component_gets_the_floor(form):
    result = fitted(unlabelled(REPEATED), Mixture(covariance=form))
    assert said(result) == ["singular-covariance"] and result.outcome == "converged"
    (place,) = components(result).floored
    expected = FLOOR * np.diag(np.var(REPEATED, axis=0))
    assert_allclose(components(result).covariances[place], expected, atol=1e-12)
    assert not len(components(result, 0).floored)


def test_idle_components_are_named():
    few = fitted(unlabelled([(0, 0), (0, 0), (1, 2)]), Mixture(components=4, **K_MEANS))
    assert said(few) == ["empty-component"] and few.diagnoses[0].remedy.changes == {"model.components": 2}
    far = fitted(unlabelled(clouds()), Mixture(centres=(0, 0, 1e6, 1e6)))
    assert "Component 2 has no points" in far.diagnoses[0].message
    assert components(far).weights.tolist() == [1, 0] and components(far).means[1].tolist() == [1e6, 1e6]


@pytest.mark.parametrize(
    ("second", "start"),
    [
        (clouds(60), "Components 1 and 2 of class A collapsed"),
        ([(5, 5), (7, 9)] * 3, "4 components of classes A and B collapsed"),
    ],
)
def test_collapsed_components_are_named_by_class(second, start):
    data = table(np.vstack([[(0, 0), (1, 2)] * 3, second]), [0] * 6 + [1] * len(second))
    assert any(one.message.startswith(start) for one in fitted(data, Mixture()).diagnoses)


def test_categories_gaps_and_a_single_point_give_finite_reports():
    values = np.column_stack([clouds(30), np.arange(30) % 3])
    values[4, 0] = np.nan
    data = unlabelled(values, {2: ("a", "b", "c")})
    for result, rows in [
        (fitted(data, Mixture()), 29),
        (fitted(data, Mixture(), fill=True), 30),
        (fitted(unlabelled([(1, 2)]), Mixture()), 1),
    ]:
        told = json.loads(json.dumps(report(result), allow_nan=False))
        assert told["rows"] == rows and "singular-covariance" in said(result)
        assert_allclose(told["train"]["mean_log_likelihood"] * rows, told["log_likelihood"])


def test_units_and_offsets_change_nothing_but_the_units():
    values, scale = clouds(), np.array([1e-6, 1e8])
    plain, scaled = (fitted(unlabelled(v), Mixture(components=3)) for v in (values, (values + 1e4) * scale))
    assert_allclose(components(scaled).means / scale - 1e4, components(plain).means, atol=1e-6)


def test_centres_by_hand_are_used_until_they_no_longer_fit():
    data, model = unlabelled(clouds(columns=3)), Mixture(centres=(0, 0, 0, 1, 1, 1))
    assert components(fitted(data, model), 0).means.tolist() == [[0, 0, 0], [1, 1, 1]]
    project = Project(data, (Setup(model=model),))
    for changes, is_kept in [
        ({"model.hard": True}, True),
        ({"model.components": 3}, False),
        ({"model.start_seed": 1}, False),
        ({"features.columns": ("x1", "x0", "x2")}, False),
    ]:
        after = reconciled(project, project.with_setup(changed(project.setups[0], changes)))
        assert (after.setups[0].model.centres is not None) == is_kept
    assert "unused-setting" in said(fitted(data, replace(model, components=3)))


def test_what_cannot_be_fitted_is_refused_with_a_remedy():
    with pytest.raises(WorkbenchError, match="no label yet") as refusal:
        fitted(unlabelled(clouds()), Logistic())
    assert refusal.value.remedy.changes == {"model": Mixture()}
    with pytest.raises(WorkbenchError, match="the limit is 50,000,000"):
        fitted(unlabelled(clouds(9, 400)), Mixture())


@pytest.mark.slow
def test_folds_score_each_row_by_the_density_of_the_others():
    from scipy.stats import multivariate_normal

    setup = Setup(model=Mixture(components=1))
    folds = Folds.of(unlabelled(clouds()), [setup], Validation())
    logs = [
        multivariate_normal(rows.values.mean(axis=0), np.cov(rows.values.T, ddof=0)).logpdf(unseen.values)
        for rows, unseen in map(folds.split, range(folds.count))
    ]
    every = np.concatenate(logs)
    expected = every.mean(), every.std() / np.sqrt(120)
    assert_allclose(cross_validate(folds, setup).pooled.score("likelihood"), expected)


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, {"hard": True}, {"covariance": "diagonal"}, K_MEANS], ids=str)
def test_scripts_agree(options, tmp_path):
    assert_reproduces(fitted(table(*overlapping(3)), Mixture(**options)), tmp_path / "classes.py")
    for data in ValidationSplit(fraction=0.2).apply(unlabelled(clouds())), unlabelled(REPEATED):
        result = fitted(data, Mixture(**options))
        left, _ = run(result, tmp_path / "bare.py")
        assert_allclose(left["log_likelihood"], result.need(DensityFit).log_likelihood)
        assert (
            left["predictions"] == (components(result).responsibilities(data.values).argmax(0) + 1).tolist()
        )


def test_exports_have_components_and_halves(tmp_path):
    result = fitted(unlabelled(clouds(12)), Mixture(**K_MEANS))
    write_predictions(result, tmp_path / "rows.csv")
    write_path(result, tmp_path / "path.csv")
    rows, path = ((tmp_path / n).read_text("utf-8-sig").splitlines() for n in ("rows.csv", "path.csv"))
    assert rows[0] == "x0,x1,split,component,responsibility 1,responsibility 2,log density"
    assert [line.split(",")[1] for line in path[:4]] == ["half", "start", "E", "M"]


@pytest.mark.slow
def test_the_flag_and_the_keyword_agree_and_nothing_speaks_of_errors(tmp_path, capsys):
    values, file = clouds(150) + 12 * np.eye(3, 2)[np.arange(150) % 3], tmp_path / "points.csv"
    np.savetxt(file, values, delimiter=",", header="a,b", comments="")
    words = ["fit", str(file), "--no-label", "--components", "3", "--holdout", "0.2"]
    assert main([*words, "--json"]) == 0
    told = json.loads(capsys.readouterr().out)
    assert told["model"] == "mixture" and told["classes"] is None and told["test"]["errors"] is None
    arrays = workbench.from_arrays(values, columns=["a", "b"], no_label=True, holdout=0.2)
    for data in arrays, workbench.read_table(file, no_label=True, holdout=0.2):
        result = workbench.fit(data, components=3)
        assert_allclose(result.report()["log_likelihood"], told["log_likelihood"])
        assert_array_equal(result.predict(values), result.responsibilities(values).argmax(axis=1) + 1)
    sweep = workbench.fit(arrays, sweep="components=1,3,5").report()["sweep"]
    assert sweep["best_by"] == "bic" and sweep["best"] == 3
    assert_allclose([sweep["bic"][1], sweep["log_likelihood"][1]], [told["bic"], told["log_likelihood"]])
    assert main([*words, "--folds", "3", "--compare", "--predict", str(file)]) == 0
    text = capsys.readouterr().out
    assert "responsibility" in text and not any(word in text for word in ("wrong", "accuracy", "Class"))
    assert main([*words, "--label", "a"]) == 2


def test_a_test_matrix_needs_no_labels():
    data = workbench.from_arrays(clouds(30), no_label=True, test=clouds(9, seed=1))
    assert workbench.fit(data).report()["test"]["rows"] == 9


def test_a_shared_covariance_is_for_the_gaussian_classifier_alone(tmp_path, capsys):
    (file := tmp_path / "points.csv").write_text("x,class\n1,a\n2,a\n4,b\n6,b\n")
    assert main(["fit", str(file), "--covariance", "shared", "--model", "gaussian"]) == 0
    assert main(["fit", str(file), "--covariance", "shared", "--model", "mixture"]) == 2
    assert "'full', 'diagonal' or 'identity'" in capsys.readouterr().err


def test_questions_read_k_means_as_it_is_worked_by_hand():
    data, model = unlabelled([(0, 0), (2, 0), (3, 0), (9, 0)]), Mixture(centres=(0, 0, 3, 0), **K_MEANS)
    scene = StepScene.as_written(Step(Project(data, (Setup(model=model),)), View(probe=(8, 0))))
    at_the_end = 3 * np.log(0.75) + np.log(0.25) - 4 * np.log(2 * np.pi) - 7 / 3
    for name, details, expected in [
        ("squared-distances", {"step": 1}, 37),
        ("component-mean", {"step": 2, "index": 2}, 14 / 3),
        ("component-weight", {"step": 2}, 0.25),
        ("responsibility", {"index": 1}, 1),
        ("log-likelihood", {}, at_the_end),
        ("bic", {}, 5 * np.log(4) - 2 * at_the_end),
    ]:
        assert_allclose(measure(Quantity(name=name, **details), scene), expected, rtol=1e-6)
    with pytest.raises(WorkbenchError, match="needs points with classes"):
        measure(Quantity(name="errors"), scene)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_the_quick_loop_in_the_plane_takes_the_general_one_s_steps(seed, monkeypatch):
    data, model = unlabelled(clouds(12 + 9 * seed, seed=seed)), Mixture(components=4)
    quick = fitted(data, model)
    monkeypatch.setattr(
        "workbench.core.models.mixture.em.stages_in_plane", lambda _, start, *rest: ([start], [])
    )
    general = fitted(data, model)
    assert said(quick) == said(general)
    assert_allclose(quick.timeline.centres, general.timeline.centres, atol=1e-6)
    assert_allclose(quick.timeline.curve("likelihood"), general.timeline.curve("likelihood"), atol=1e-3)
