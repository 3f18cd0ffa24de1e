import numpy as np
from pytest import approx

from tests.lessons.support import step
from workbench.core.evaluation.tally import Tally
from workbench.core.models.fitting import fit
from workbench.core.models.parts.linear import LinearScore


def mistakes(fitted):
    """Of the training points, and of the held-out ones."""
    dataset = fitted.dataset
    return tuple(
        Tally.of(fitted.classifier, dataset.take(r)).errors for r in (~dataset.held_out, dataset.held_out)
    )


def confusion(fitted):
    return Tally.of(fitted.classifier, fitted.dataset.take(fitted.training.mask)).confusion


def test_the_sigmoid_of_the_score_is_the_probability():
    own = step("logistic", 1)
    prediction = own.fit.classifier.predict(np.array([(-3, 0), own.view.probe, (3, 0)]))
    chances = prediction.probabilities(2)[:, 1]
    assert chances == approx(1 / (1 + np.exp(-prediction.scores[0])))
    assert chances[0] < 0.01 and 0.5 < chances[1] < 0.9 and chances[2] > 0.99
    assert own.fit.outcome == "converged" and own.fit.setup.model.l2 == 0 and not own.fit.diagnoses


def test_a_lower_threshold_trades_misses_for_false_alarms():
    own = step("logistic", 2)
    eager = own.tried({"model.threshold": 0.05})
    assert eager.descent.run.last.weights == approx(own.fit.descent.run.last.weights) and own.says(
        "Threshold to 0.05"
    )
    before, after = confusion(own.fit), confusion(eager)
    assert before[1, 0] > after[1, 0] == 0 and after[0, 1] > before[0, 1]


def test_confidently_right_points_hardly_pull():
    own = step("logistic", 3)
    objective, weights, labels = (
        own.fit.descent.objective,
        own.fit.descent.run.last.weights,
        own.dataset.labels.codes,
    )
    residuals = own.fit.classifier.predict(own.dataset.values).probabilities(2)[:, 1] - labels
    each = objective.pulls(weights)
    assert each == approx((residuals * objective.design).T / objective.rows)
    sizes, confident = np.linalg.norm(each, axis=1), np.abs(residuals) < 0.01
    assert confident.sum() >= 10 and sizes[confident].max() < sizes.max() / 50
    assert abs(residuals[sizes.argmax()]) > 0.5

    rightmost = own.dataset.values[:, 0].argmax()
    assert labels[rightmost] == 1

    def change(place):
        moved = fit(own.dataset.with_values([rightmost], [0, 1], np.array([place])), own.fit.setup)
        before, after = (
            one.classifier.predict(own.dataset.values).probabilities(2) for one in (own.fit, moved)
        )
        return np.abs(after - before).max()

    assert change((5, 2)) < 0.001 and change((-2, -1)) > 0.1


def test_a_high_degree_overfits():
    own = step("logistic", 4)
    (train, held_out), hollow = mistakes(own.fit), own.dataset.held_out.sum()
    quadratic, line = (mistakes(own.tried({"features.basis.degree": degree})) for degree in (2, 1))
    assert train == 0 < quadratic[0] < line[0] and quadratic[1] < held_out < line[1]
    assert own.says(
        f"Degree {own.fit.setup.features.basis.degree},",
        f"all {len(own.dataset) - hollow} training",
        f"misses {held_out} of the {hollow}",
    )
    assert own.fit.setup.model.l2 <= 1e-6 and not own.fit.diagnoses


def test_a_penalty_chosen_by_cross_validation_cures_it():
    own, wild = step("logistic", 5), step("logistic", 4).fit
    sweep, (_, held_out) = own.sweep, mistakes(own.fit)
    assert own.fit.setup.features == wild.setup.features and not own.fit.diagnoses
    assert sweep.criterion == "log-loss" and sweep.values(sweep.best) == (own.fit.setup.model.l2,)
    assert 0 < sweep.best[0] < len(sweep.places) - 1 and sweep.folds.count == 5
    assert own.says(f"= {own.fit.setup.model.l2}$", f"misses {held_out} of the {len(sweep.folds.held_out)}")
    assert held_out < mistakes(wild)[1] and not own.view.held_out_curve
    assert (
        np.linalg.norm(own.fit.descent.run.last.weights) < np.linalg.norm(wild.descent.run.last.weights) / 10
    )


def test_the_cliff_is_a_quarter_as_steep_as_w_is_long_and_a_penalty_wears_it_down():
    own = step("logistic", 6)
    score = own.fit.part(LinearScore)
    b, w = score.intercept, score.coefficients
    places = -b * w / (w @ w) + np.outer(np.linspace(-1, 1, 2001), w / np.hypot(*w))
    heights = own.fit.classifier.predict(places).outputs.curves[0]
    assert np.isclose(np.diff(heights).max() * 1000, np.hypot(*w) / 4, rtol=1e-4)
    assert (
        np.hypot(*own.tried({"model.l2": 1.0}).classifier.part(LinearScore).coefficients) < np.hypot(*w) / 2
    )
