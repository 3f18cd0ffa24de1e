"""What each choice calls right, by arithmetic of our own."""

from itertools import product

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.special import expit

from tests.lessons.support import errors, step
from workbench.files.lessons import shipped_lesson


def choice(lesson, number):
    """The scene, its options, and the right one."""
    question = shipped_lesson(lesson).steps[number - 1].question
    return step(lesson, number), question.options, question.options[question.correct]


def arrays(scene):
    """The design with a column of ones, and the class codes."""
    return np.c_[np.ones(len(scene.dataset)), scene.dataset.values], scene.dataset.labels.codes.astype(float)


def least_squares(X, y):
    return np.linalg.lstsq(X, y, rcond=None)[0]


def log_loss(scores, y):
    return np.logaddexp(0, (1 - 2 * y) * scores).mean()


def written(numbers):
    return "$(" + ", ".join(f"{{{own:.2f}}}" if own < 0 else f"{own:.2f}" for own in numbers) + ")$"


def test_one_point_shares_the_origins_side():
    scene, options, right = choice("hyperplane", 7)
    points = [[float(own) for own in text.strip("()").replace("−", "-").split(",")] for text in options]
    assert list(np.dot(points, [3, 2]) - 6) == [-1 if own == right else 1 for own in options]
    assert scene.fit.setup.model.start == (-6, 3, 2)


def test_other_labels_leave_the_boundary():
    scene, _, right = choice("regression-on-labels", 8)
    X, y = (own[2:] for own in arrays(scene))  # Also with classes of unequal size.
    (b, w), (c, v) = least_squares(X, y), least_squares(X, np.where(y, 9, -1))
    assert (0.5 - b) / w == pytest.approx((4 - c) / v) and right == "Exactly where it was"


def test_the_mean_label_has_the_least_expected_loss():
    f = np.linspace(-1, 1, 201)
    expected = 0.8 * (f - 1) ** 2 + 0.2 * (f + 1) ** 2
    assert f[expected.argmin()] == pytest.approx(float(choice("noisy-labels", 5)[2]))
    assert (expected.min(), expected[-1]) == pytest.approx((0.64, 0.8))


def test_one_hot_outputs_sum_to_one_outside_the_unit_interval():
    scene, _, right = choice("one-hot", 7)
    X, y = arrays(scene)
    outputs = [1, *scene.view.probe] @ least_squares(X, np.eye(3)[y.astype(int)])
    assert outputs.sum() == pytest.approx(1) and outputs.min() < 0 and outputs.max() > 1
    assert right == "They leave [0, 1], but sum to 1"


def test_three_lines_make_seven_sets_and_the_empty_one_is_missing():
    scene, _, right = choice("multilabel", 5)
    plane = np.array(list(product(np.arange(-40, 60, 0.25), repeat=2)))
    assert set(scene.fit.classifier.predict(plane).masks.tolist()) == set(range(1, 8))
    assert int(right) == 1 + 1 + 2 + 3  # The nth line crosses the others, and splits n regions.


def test_enough_rows_do_not_make_one_solution():
    scene, _, right = choice("normal-equations", 5)
    X, _ = arrays(scene)
    assert X.shape == (6, 3) and np.linalg.matrix_rank(X.T @ X) == 2 and "independent columns" in right


def test_the_penalty_lifts_every_eigenvalue():
    scene, _, right = choice("normal-equations", 6)
    u, v = scene.dataset.values.T
    X = np.c_[u, v, u * u, u * v, v * v]
    plain = np.linalg.eigvalsh(X.T @ X / 2)
    hessian = scene.fit.descent.objective.hessian(np.zeros(5))
    assert np.count_nonzero(abs(plain) < 1e-12) == 3 and right == "It adds λ to each eigenvalue"
    assert np.linalg.eigvalsh(hessian) == pytest.approx(plain + 0.3)


def test_every_single_point_step_from_the_optimum_raises_j():
    scene, _, right = choice("stochastic", 5)
    X, y = arrays(scene)
    w = np.array(scene.fit.setup.model.start)
    assert w == pytest.approx(least_squares(X, y), abs=5e-4) and right == "It rises, for any point"
    assert scene.fit.descent.waypoint(1).value > scene.fit.descent.waypoint(0).value
    for x, label in zip(X, y, strict=True):
        assert np.square(X @ (w - 0.05 * (x @ w - label) * x) - y).sum() > np.square(X @ w - y).sum() + 1e-6


def test_only_likelihood_recovers_from_a_dreadful_start():
    scene, _, right = choice("likelihood-or-squares", 6)
    X, y = arrays(scene)
    wrong = []
    for power in 0, 1:
        w = np.array([0.0, -10.0])
        for _ in range(100):
            p = expit(X @ w)
            w -= X.T @ ((p - y) * (p * (1 - p)) ** power) / 4
        wrong.append(np.count_nonzero((X @ w >= 0) != y))
    assert wrong == [errors(own) for own in scene.fits] == [0, 4] and right == "Only likelihood"


def gradients(scene):
    """By differences, and by each bug."""
    (X, y), w = arrays(scene), np.array(scene.fit.setup.model.start)

    def objective(w):
        return log_loss(X @ w, y) + 0.05 * w[1:] @ w[1:]

    loss, penalty = X.T @ (expit(X @ w) - y) / len(y), 0.1 * w * [0, 1, 1]
    return np.array([(objective(w + e) - objective(w - e)) / 2e-5 for e in 1e-5 * np.eye(3)]), {
        "It sums where it should average": len(y) * loss + penalty,
        "It leaves out the penalty": loss,
        "It has the residual’s sign wrong": penalty - loss,
        "It penalises the bias": loss + 0.1 * w,
        "It swaps the slopes of w₁ and w₂": (loss + penalty)[[0, 2, 1]],
    }


def test_one_bug_gives_the_friends_numbers():
    scene, options, right = choice("gradient-check", 6)
    true, bugs = gradients(scene)
    assert scene.says(f"Differences give {written(true)}")
    assert [own for own in options if scene.says(f"code gives {written(bugs[own])}")] == [right]


def test_one_bug_passes_at_zero():
    scene, options, right = choice("gradient-check", 7)
    true, bugs = gradients(scene)
    assert [own for own in options if np.allclose(bugs[own], true, atol=1e-6)] == [right]


def test_a_line_that_errs_has_a_best_scale():
    scene, _, right = choice("separable", 6)
    X, y = arrays(scene)
    losses = [log_loss(c * X[:, 1], y) for c in (1, 1.01, 3, 100, 1000)]
    assert losses[0] > losses[1] > losses[2] < losses[3] < losses[4] / 9
    assert right == "It falls, then rises for ever"


def test_a_tie_on_the_boundary_leaves_no_minimum():
    scene, _, right = choice("separable", 7)
    X, y = arrays(scene)
    losses = [log_loss(w * X[:, 1], y) for w in range(1, 25)]
    assert (np.diff(losses) < 0).all() and losses[-1] == pytest.approx(np.log(2) / 3)
    assert scene.fit.outcome == "no-optimum" and right == "w grows, and J stays above 0"


def test_naive_bayes_cannot_see_a_slant():
    scene, _, right = choice("naive-bayes", 7)
    X, y = arrays(scene)
    assert np.array_equal(np.sort(X[y == 0], axis=0), np.sort(X[y == 1], axis=0)) and right == "Exactly 0.5"
    prediction = scene.fit.classifier.predict(np.array([scene.view.probe]))
    assert prediction.probabilities(2)[0] == pytest.approx([0.5, 0.5])


def test_degree_seven_learns_eight_tosses():
    scene, _, right = choice("overfitting", 7)
    X, y = arrays(scene)
    assert np.polynomial.Polynomial.fit(X[:, 1], y, 7)(X[:, 1]) == pytest.approx(y, abs=1e-8)
    assert errors(scene.fit) == 0 and right == "0% and 50%"


def test_the_steeper_slope_sets_the_least_lasso():
    scene, _, right = choice("lasso", 6)
    values, y = scene.dataset.values, arrays(scene)[1]
    slopes = (y.mean() - y) @ (values - values.mean(0)) / values.std(0) / len(y)
    assert scene.says(*(f"−{-own:.2f} along" for own in slopes)) and right == f"{abs(slopes).max():.2f}"
    kept = [
        np.count_nonzero(scene.tried({"model.l1": l1}).descent.waypoint(None).weights[1:])
        for l1 in (0.28, 0.29)
    ]
    assert kept == [1, 0]


def test_only_the_product_lifts_xor_apart():
    scene, options, right = choice("kernels", 7)
    X, y = arrays(scene)
    u, v = scene.dataset.values.T
    heights = {"x₁² + x₂²": u * u + v * v, "x₁ + x₂": u + v, "x₁² − x₂²": u * u - v * v, "x₁ · x₂": u * v}

    def separates(height):
        signed = (1 - 2 * y)[:, None] * np.c_[X, height]
        return linprog(np.zeros(4), signed, -np.ones(len(y)), bounds=(None, None)).success

    assert [own for own in options if separates(heights[own])] == [right]


def test_averaging_never_crosses_one_half():
    scene, _, right = choice("uncertainty", 9)
    points = np.random.default_rng(0).uniform(-30, 30, (2000, 2))
    b, *w = scene.fit.descent.optimum.weights
    averaged = scene.fit.classifier.predict(points).probabilities(2)[:, 1]
    assert np.array_equal(averaged > 0.5, b + points @ w > 0) and right == "Nowhere"


def test_a_class_weight_acts_as_a_threshold():
    scene, options, right = choice("rare-classes", 8)
    weighted, plain = (
        one.classifier.predict(scene.dataset.values).probabilities(2)[:, 1] for one in scene.fits
    )
    differing = {own: np.count_nonzero((plain >= float(own)) != (weighted >= 0.5)) for own in options}
    assert 3 * differing.pop(right) < min(differing.values()) and scene.fits[0].setup.model.class_weights == (
        1,
        4,
    )
