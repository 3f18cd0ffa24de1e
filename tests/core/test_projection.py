from dataclasses import replace

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.preprocessing import StandardScaler

from workbench.api.applying import apply_to_setup
from workbench.api.options import as_keyword
from workbench.core.geometry import directions
from workbench.core.geometry.projection import kind_shown, objection, project
from workbench.core.models.fitting import fit
from workbench.core.models.setup import Setup
from workbench.core.project.project import Project, ValidationSplit
from workbench.core.settings import changed
from workbench.files.samples import SAMPLES


def fitted(name, *, two=False, log=(), columns=None, **options):
    dataset = SAMPLES[name].load()
    dataset = (
        Project(dataset.without_class(2) if two else dataset)
        .with_split(ValidationSplit(fraction=0.3))
        .dataset
    )
    if shape := {"lda": "shared", "qda": "full"}.get(options.get("model")):
        options |= {"model": "gaussian", "covariance": shape}
    setup = apply_to_setup(Setup(), options, as_keyword)
    return fit(dataset, changed(setup, {"features.log": log, "features.columns": columns}))


def projected(kind, result, step=None, earlier=None):
    return project(kind, result, result.at(step), earlier)


@pytest.mark.parametrize("seed", range(4))
def test_principal_components_of_a_matrix_are_scikit_learns(seed):
    random = np.random.default_rng(seed)
    rows = random.normal(size=(60, 7)) @ random.normal(size=(7, 7)) + 100
    found, oracle = directions.principal_components(rows.T, 3), PCA(3).fit(rows)
    assert found.vectors == pytest.approx(oracle.components_)
    assert found.shares == pytest.approx(oracle.explained_variance_ratio_)


@pytest.mark.parametrize("name", ["iris", "wine", "cancer"])
def test_discriminants_are_scikit_learns(name):
    dataset = SAMPLES[name].load()
    rows = StandardScaler().fit_transform(dataset.values)
    found = directions.discriminants(rows.T, dataset.labels.membership.T)
    oracle = LinearDiscriminantAnalysis(solver="eigen").fit(rows, dataset.labels.codes)
    assert len(found.vectors) == len(dataset.classes) - 1
    assert np.abs(rows @ found.vectors.T) == pytest.approx(np.abs(oracle.transform(rows)), abs=1e-7)
    assert found.shares == pytest.approx(oracle.explained_variance_ratio_)


def test_components_are_learned_from_the_training_rows_alone():
    result = fitted("wine", model="lda")
    scaler = StandardScaler().fit(result.training.values)
    oracle = PCA(2).fit(scaler.transform(result.training.values))
    expected = oracle.transform(scaler.transform(result.dataset.values))
    assert projected("principal", result).places == pytest.approx(expected)


def test_the_direction_across_is_the_first_component_of_what_w_leaves():
    result = fitted("cancer", l2=0.01)
    rows, w = StandardScaler().fit_transform(result.training.values), result.classifier.weights[1:]
    expected = PCA(1).fit_transform(rows - rows @ w @ w.T / (w.T @ w))[:, 0]
    assert projected("score", result).places[result.training.rows, 1] == pytest.approx(expected)


@pytest.mark.parametrize(
    "options",
    [
        {"l2": 0.1, "threshold": 0.8},
        {"l2": 0.1, "degree": 2, "log": ("body mass (g)",), "fill": True},
        {"l2": 0.1, "bias": False, "standardize": False},
        {"model": "svm", "l2": 0.1},
        {"model": "least-squares"},
        {"model": "naive-bayes", "threshold": 0.2},
    ],
)
def test_on_the_score_each_point_lies_in_the_region_of_its_prediction(options):
    result = fitted("penguins", two=True, **options)
    for step in (0, 1, None):
        axes, truth = projected("score", result, step), result.at(step).predict(result.dataset.values)
        assert np.array_equal(axes.predict_across(axes.places).codes, truth.codes)
        assert np.isfinite(axes.places[truth.valid]).all()


@pytest.mark.parametrize(
    ("name", "model", "kind", "exact"),
    [
        ("wine", "lda", "fisher", True),
        ("cancer", "lda", "fisher", True),
        ("wine", "lda", "principal", False),
        ("wine", "qda", "fisher", False),
        ("iris", "knn", "fisher", False),
    ],
)
def test_regions_are_called_exact_only_where_they_are(name, model, kind, exact):
    result = fitted(name, model=model)
    axes = projected(kind, result)
    seen, true = map(
        result.classifier.predict, (axes.rows(axes.places, result.dataset), result.dataset.values)
    )
    assert axes.is_exact_for(result.classifier) == exact
    assert not exact or np.array_equal(seen.codes, true.codes)


def test_an_axis_does_not_turn_over_as_the_penalty_changes():
    axes = None
    for l2 in np.geomspace(1e-3, 100, 12):
        before, axes = axes, projected("score", fitted("cancer", l2=float(l2)), earlier=axes)
        assert before is None or before.vectors[1] @ axes.vectors[1] > 0.5


@pytest.mark.parametrize("kind", ["score", "principal", "fisher"])
@pytest.mark.parametrize("rows", [[0, 60], [0, 1, 60, 61]])
@pytest.mark.parametrize("scale", [0, 1])
def test_constant_columns_and_very_few_rows_still_have_places(kind, rows, scale):
    dataset = SAMPLES["iris"].load().take(np.array(rows))
    result = fit(replace(dataset, values=scale * dataset.values), changed(Setup(), {"model.l2": 1.0}))
    assert np.isfinite(projected(kind, result).places).all()


def test_the_score_is_the_default_only_for_a_linear_model_of_two_classes_and_many_columns():
    assert kind_shown("auto", fitted("cancer", l2=0.1)) == "score"
    assert kind_shown("auto", fitted("cancer", model="lda")) == "score"
    assert kind_shown("auto", fitted("cancer", model="qda")) == "columns"
    assert kind_shown("auto", fitted("cancer", columns=("mean radius", "mean area"))) == "columns"
    assert "two classes" in objection("score", fitted("iris", l2=0.1))
    assert "no smooth score" in objection("score", fitted("cancer", model="knn"))
