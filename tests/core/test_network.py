from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.neural_network import MLPClassifier

from tests.core.support import fitted, overlapping, table
from tests.files.test_scripts import assert_reproduces
from workbench.core.data.generators import Generator
from workbench.core.errors import WorkbenchError
from workbench.core.models.fitting import fit, fit_unchecked
from workbench.core.models.network.model import Network
from workbench.core.models.parts.neurons import HiddenLayer
from workbench.core.models.setup import Setup
from workbench.core.objectives.plane import plane_of_paths
from workbench.core.optimizers.adam import Adam
from workbench.core.optimizers.descent import GradientDescent, Sgd
from workbench.core.optimizers.lbfgs import Lbfgs
from workbench.core.project.comparing import with_copy, with_race, with_seed
from workbench.core.project.editing import opening_project, reconciled, with_model_kind
from workbench.core.project.project import Project
from workbench.core.settings import changed

DATA = {
    "two": table(*overlapping(2, columns=3)),
    "three": table(*overlapping(3)),
    "labels": Generator(shape="multilabel").draw(),
}
XOR, SPIRALS = (Generator(shape=shape).draw() for shape in ("xor", "spirals"))
each_data = pytest.mark.parametrize("data", DATA.values(), ids=DATA)
each_activation = pytest.mark.parametrize("activation", ["tanh", "relu", "sigmoid"])


def brief(data, **settings):
    return fitted(data, Network(**{"hidden": 5, "l2": 0.03, "optimizer": Adam(steps=15)} | settings))


def wrong(result):
    return (result.classifier.predict(result.dataset.values).masks != result.dataset.labels.masks).mean()


@each_data
@each_activation
def test_the_gradient_agrees_with_finite_differences_batches_and_pulls(data, activation):
    result = brief(data, activation=activation)
    objective, (_, weights, _, gradient, *_) = result.descent.objective, result.descent.run.last
    nudges = 1e-6 * np.eye(objective.size)
    slopes = [objective.evaluate(weights + e).value - objective.evaluate(weights - e).value for e in nudges]
    assert_allclose(gradient, np.array(slopes) / 2e-6, atol=1e-8)
    bare, batch = objective.with_penalty(objective.penalty.removed()), np.array([3, 1, 40])
    pulls = objective.pulls(weights)
    assert_allclose(pulls.sum(axis=0), bare.gradient(weights), atol=1e-14)
    assert_allclose(pulls[batch].mean(axis=0) * objective.rows, bare.gradient(weights, batch), atol=1e-13)


@each_data
@each_activation
@pytest.mark.filterwarnings("ignore:Stochastic Optimizer")
def test_j_and_the_probabilities_are_scikit_learns(data, activation):
    result = brief(data, activation=activation)
    features, layers = result.descent.objective.design[1:].T, result.classifier.part(HiddenLayer)
    labels = data.labels.membership.astype(int) if data.labels.multilabel else data.labels.codes
    name = "logistic" if activation == "sigmoid" else activation
    oracle = MLPClassifier(
        (5,), name, alpha=0.03 * len(data), max_iter=1, warm_start=True, batch_size=len(data)
    )
    oracle.fit(features, labels)
    oracle.coefs_ = [layers.hidden_weights.T.copy(), layers.output_weights.T.copy()]
    oracle.intercepts_ = [layers.hidden_biases.copy(), layers.output_biases.copy()]
    prediction = result.classifier.predict(data.values)
    assert_allclose(prediction.probabilities(len(data.classes)), oracle.predict_proba(features), atol=1e-12)
    scores = layers.output_weights @ layers.hidden(features.T) + layers.output_biases[:, None]
    assert_allclose(scores, prediction.scores, atol=1e-12)
    assert oracle.fit(features, labels).loss_ == pytest.approx(result.descent.run.last.value, rel=1e-10)


@each_data
@pytest.mark.parametrize(("spread", "tolerance"), [(3, 1e-5), (1e-3, 1e-12)])
def test_a_plane_has_the_objectives_own_values_and_scores(data, spread, tolerance):
    result = brief(data)
    objective, plane = (
        result.descent.objective,
        plane_of_paths(result.descent.run.last.weights, result.descent.run.weights),
    )
    points = np.random.default_rng(0).normal(size=(9, 2)) * spread
    weights = [plane.moved(plane.anchor, point) for point in points]
    expected = [objective.evaluate(own).value for own in weights]
    assert_allclose(objective.on_plane(plane, points), expected, rtol=tolerance)
    scores = result.classifier.with_weights(weights[4]).scores(data.values)
    assert_allclose(objective.scorer(plane, slice(None))(points)[:, 4], scores, atol=1e-12)


def test_many_rows_are_summed_in_chunks():
    result = brief(data := Generator(shape="moons", size=1500).draw(), hidden=64, l2=0)
    scores, weights = result.classifier.scores(data.values), result.descent.run.last.weights
    assert result.descent.run.last.value == pytest.approx(
        np.logaddexp(0, -scores * result.descent.objective.targets).mean()
    )
    assert_allclose(
        result.descent.objective.pulls(weights).sum(axis=0), result.descent.run.last.gradient, atol=1e-13
    )


@pytest.mark.parametrize("shape", ["xor", "rings", "moons", "spirals"])
def test_switching_kind_from_the_opening_scene_learns_without_tuning(shape):
    setup = with_model_kind(opening_project().setups[0], Network)
    assert setup.model == Network()
    for seed in range(5):
        data = Generator(shape=shape, seed=seed).draw()
        assert wrong(fit_unchecked(data, changed(setup, {"model.start_seed": seed}))) <= 0.05


def test_the_spirals_know_their_distribution():
    generator = Generator(shape="spirals", size=20_000, noise=3, classes=3)
    data = generator.draw()
    chances = np.exp(generator.distribution.log_posterior(data.values))
    assert (chances.argmax(axis=0) == data.labels.codes).mean() == pytest.approx(
        chances.max(axis=0).mean(), abs=0.01
    )


@pytest.mark.parametrize(
    ("code", "data", "settings"),
    [
        ("units-alike", XOR, {"start": "zero"}),
        ("units-alike", XOR, {"start": (0.3,)}),
        ("units-alike", XOR, {"l2": 1}),
        ("dead-units", SPIRALS, {"activation": "relu", "optimizer": Adam(learning_rate=3, steps=300)}),
        ("saturated-units", XOR, {"hidden": 2, "l2": 0, "start": (90, 1, 2, -90, 2, 1, 0, 0.1, 0.2)}),
        ("still-learning", SPIRALS, {"optimizer": Adam(learning_rate=0.01, steps=200)}),
        ("step-too-large", XOR, {"optimizer": GradientDescent(learning_rate=1e3)}),
    ],
)
def test_a_fault_is_named_and_its_remedy_helps(code, data, settings):
    result = fitted(data, Network(**settings))
    assert [found.code for found in result.diagnoses] == [code]
    cured = fit(data, changed(result.setup, result.diagnoses[0].remedy.changes))
    assert code not in [found.code for found in cured.diagnoses] and wrong(cured) < wrong(result)


def test_a_poor_minimum_is_shown_by_a_better_start():
    results = [fitted(XOR, Network(hidden=3, optimizer=Lbfgs(), l2=0.003, start_seed=s)) for s in range(12)]
    stuck = [result for result in results if result.diagnoses]
    assert stuck and not any(result.descent.optimum for result in results)
    for result in stuck:
        (found,) = result.diagnoses
        better = fit_unchecked(XOR, changed(result.setup, found.remedy.changes))
        assert (
            found.code == "local-minimum"
            and better.descent.run.last.value < 0.75 * result.descent.run.last.value
        )


def test_without_a_penalty_a_network_that_separates_has_no_minimum():
    result = fitted(Generator(shape="moons").draw(), Network(l2=0, optimizer=Lbfgs()))
    assert (result.outcome, result.diagnoses[0].code) == ("no-optimum", "separable")


def test_a_race_has_one_start_and_a_copy_keeps_its_own():
    project = Project(XOR, (Setup(model=Network(optimizer=Adam(steps=3), start_seed=4)),))
    race = with_race(project, project.setups[0])
    race = with_seed(race, race.setups[1], 9)
    starts = {fit_unchecked(XOR, setup).descent.run.path[0].weights.tobytes() for setup in race.setups}
    assert (len(race.setups), len(starts), race.setups[0].model.start_seed) == (4, 1, 9)
    pair = with_copy(project, project.setups[0])
    assert [setup.model.start_seed for setup in with_seed(pair, pair.setups[1], 5).setups] == [4, 5]


@pytest.mark.parametrize(("start", "kept"), [((0.0,), True), ((0.5,) * 9, False)])
def test_more_units_drop_a_start_unless_it_is_one_number(start, kept):
    before = Project(XOR, (Setup(model=Network(hidden=2, start=start)),))
    after = replace(before, setups=(changed(before.setups[0], {"model.hidden": 3}),))
    assert reconciled(before, after).setups[0].model.start == (start if kept else None)


def test_too_many_weights_are_refused_with_a_remedy():
    wide = table(np.random.default_rng(0).normal(size=(20, 100)), np.arange(20) % 2)
    with pytest.raises(WorkbenchError, match="limit is 5,000") as refusal:
        brief(wide, hidden=64)
    assert refusal.value.remedy.changes == {"model.hidden": 49}


@each_activation
def test_a_script_repeats_a_run_on_batches_with_several_labels(activation, tmp_path):
    result = brief(DATA["labels"], activation=activation, optimizer=Sgd(steps=30), top=2)
    assert_reproduces(result, tmp_path / "network.py")
