import numpy as np
from pytest import approx

from tests.lessons.support import step
from workbench.core.evaluation.report import report

STARTS = [(0, 0.3, -1.0), (0, -0.7, 1.0), (0, 0.9, 1.0)]


def test_the_solvers_agree_on_easy_data():
    own = step("normal-equations", 1)
    design, targets, weights = (
        own.fit.descent.objective.design,
        own.fit.descent.objective.targets[0],
        own.fit.descent.run.last.weights,
    )
    assert design @ design.T @ weights == approx(design @ targets)
    for solver in ("solve", "inverse"):
        other = own.tried({"model.optimizer.solver": solver})
        assert other.descent.run.last.weights == approx(weights, rel=1e-10) and not other.diagnoses


def test_only_lstsq_survives_ill_conditioning():
    own = step("normal-equations", 2)
    assert [one.setup.model.optimizer.solver for one in own.fits] == ["lstsq", "solve", "inverse"]
    (best, condition), *others = (
        (told["residual"], told["condition_number"]) for told in map(report, own.fits)
    )
    assert condition > 1e12 and np.corrcoef(own.fit.descent.objective.design[1:]).min() > 0.99
    assert all(residual > 1.02 * best for residual, _ in others)
    assert [[found.code for found in one.diagnoses] for one in own.fits] == [[], *[["ill-conditioned"]] * 2]

    # The same polynomials, in a basis that is well conditioned.
    x, y, degree = own.dataset.values[:, 0], own.dataset.labels.codes, own.fit.setup.features.basis.degree
    least = np.linalg.norm(np.polynomial.Chebyshev.fit(x, y, degree)(x) - y)
    assert best == approx(least, abs=1e-5) and own.says(f"= {least:.4f}", f"x^{degree}")


def test_two_points_leave_a_valley_of_solutions():
    own = step("normal-equations", 3)
    objective, shortest = own.fit.descent.objective, own.fits[1].descent.run.last.weights
    assert objective.design.shape == (3, 2)
    assert shortest == approx(np.linalg.pinv(objective.design.T) @ objective.targets[0])
    assert own.fit.descent.optimum.weights == approx(shortest)
    assert [found.code for found in own.fit.diagnoses] == ["rank-deficient"]
    ends = [own.tried({"model.start": start}).descent.run.last for start in STARTS]
    assert own.fit.setup.model.start in STARTS
    assert all(end.value < 1e-12 and np.linalg.norm(end.weights) > np.linalg.norm(shortest) for end in ends)
    angles = sorted(np.arctan2(weights[2], weights[1]) for weights in [shortest, *(e.weights for e in ends)])
    assert np.diff(angles).min() > 0.15


def test_the_penalty_is_extra_rows_and_leaves_one_solution():
    own = step("normal-equations", 4)
    objective = own.fit.descent.objective
    design = np.vstack([objective.design.T, np.sqrt(objective.penalty.l2 * objective.rows) * np.eye(3)[1:]])
    weights, _, rank, _ = np.linalg.lstsq(design, np.append(objective.targets, [0, 0]))
    assert rank == 3 and own.fits[1].descent.run.last.weights == approx(weights)
    for start in STARTS:
        tried = own.tried({"model.start": start})
        assert tried.descent.run.last.weights == approx(weights, abs=1e-5) and not tried.diagnoses
