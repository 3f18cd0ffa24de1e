import numpy as np
from pytest import approx

from tests.lessons.support import step
from workbench.core.optimizers.explaining import quadratic_rings


def distances(fitted):
    return np.linalg.norm(fitted.descent.run.weights - fitted.descent.optimum.weights, axis=1)


def test_a_step_jumps_to_the_centre_of_the_rings():
    own = step("newton", 1)
    objective = own.fit.descent.objective
    for point in own.fit.descent.run.path[:3]:
        landing = point.leaving.weights
        jump = np.linalg.solve(objective.hessian(point.weights), point.gradient)
        assert landing == approx(point.weights - jump)
        ring = quadratic_rings(objective, point, np.eye(3)[1:])[0]
        assert ring[:-1].mean(axis=0) == approx(landing[1:])
    assert (np.diff(distances(own.fit)[:5]) < 0).all() and not own.fit.diagnoses


def test_a_few_steps_against_hundreds():
    own = step("newton", 2)
    newton, descent = own.fits
    assert newton.outcome == descent.outcome == "converged" and not newton.diagnoses + descent.diagnoses
    assert own.says(
        f"in {newton.descent.run.last.step} steps",
        f"= {descent.setup.model.optimizer.learning_rate:g}$",
        f"about {round(descent.descent.run.last.step, -1)}.",
    )
    quick, slow = (-np.log10([np.linalg.norm(p.gradient) for p in one.descent.run.path]) for one in own.fits)
    assert quick[4:6] / quick[3:5] == approx(2, abs=0.3)
    assert (np.diff(quick[:6], 2) > 0).all()
    assert slow[150] - slow[100] == approx(slow[100] - slow[50], rel=0.1)


def test_least_squares_takes_one_step_from_any_start():
    own = step("newton", 3)
    objective = own.fit.descent.objective
    design = objective.design
    assert objective.hessian(own.fit.descent.run.last.weights) == approx(design @ design.T / objective.rows)
    solution = np.linalg.solve(design @ design.T, design @ objective.targets[0])
    for fitted in (own.fit, own.tried({"model.start": (0.5, 9.0, -7.0)})):
        assert (fitted.outcome, fitted.descent.run.last.step) == ("converged", 1) and not fitted.diagnoses
        assert fitted.descent.run.last.weights == approx(solution)


def test_a_far_start_overshoots():
    own = step("newton", 4)
    run, objective, best = own.fit.descent.run, own.fit.descent.objective, own.fit.descent.optimum.weights
    start, landing = run.weights[:2]
    outward = start - best
    assert outward @ objective.hessian(start) @ outward < outward @ objective.hessian(best) @ outward / 2
    assert (landing - best) @ outward < -outward @ outward
    assert run.values[1] > run.values[0] and own.fit.outcome == "diverged"
    near = own.tried({"model.start": (0, 2.0, 1.8)})
    assert near.outcome == "converged" and distances(near)[1] < 0.3


def test_damping_converges_from_the_same_start():
    own = step("newton", 5)
    run = own.fit.descent.run
    assert own.fit.setup.model.start == step("newton", 4).fit.setup.model.start
    assert [-point.terms[0].factor for point in run.path[:-1]] == [0.5] + [1] * (run.last.step - 1)
    assert own.fit.outcome == "converged" and own.says(f"in {run.last.step} steps") and not own.fit.diagnoses
    fixed = own.tried({"model.optimizer.backtracking": False, "model.optimizer.learning_rate": 0.3})
    assert fixed.outcome == "converged" and fixed.descent.run.last.step > 50 and own.says("to 0.3")
