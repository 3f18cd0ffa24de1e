import numpy as np
import pytest

from tests.lessons.support import step
from workbench.core.models.fitting import fit
from workbench.core.models.linear.kinds import Logistic
from workbench.core.optimizers.explaining import EPSILONS, check_gradient
from workbench.core.optimizers.hand import ByHand
from workbench.core.project.editing import with_model_kind
from workbench.core.wording import number

LESSON = "gradient-check"


def checked(result):
    return check_gradient(result.descent.objective, result.descent.run.last.weights)


def at(errors, epsilon):
    return errors[np.abs(np.log(EPSILONS / epsilon)).argmin()]


def is_a_deep_v(errors):
    return errors.min() < 1e-9 and min(errors[0], errors[-1]) > 1e-5


@pytest.mark.parametrize("place", [1, 2, 3, 4])
def test_no_step_has_a_warning(place):
    assert not step(LESSON, place).fit.diagnoses


def test_a_central_difference_by_hand_nears_the_formula():
    own = step(LESSON, 1)
    bias, weight, other = own.fit.setup.model.start
    slope = own.fit.descent.waypoint(own.view.step).gradient[1]

    def read(value):
        nudged = own.tried({"model.start": (bias, value, other)})
        return float(number(nudged.descent.waypoint(own.view.step).value, 5))

    ahead, behind = read(weight + 0.1), read(weight - 0.1)
    assert own.says(f"w_1 = {weight:g}$", f"{ahead} at 1.1", f"{behind} at 0.9")
    assert own.says(f"difference gives {number((ahead - behind) / 0.2)}", f"tab gives {number(slope)}")
    assert (read(1.01) - read(0.99)) / 0.02 == pytest.approx(slope, abs=5e-4)


def test_central_errors_fall_with_the_square_of_epsilon():
    found = checked(step(LESSON, 2).fit)
    for epsilon in (1e-1, 1e-2, 1e-3):
        assert at(found.central, epsilon) / at(found.central, epsilon / 10) == pytest.approx(100, rel=0.1)
        assert at(found.forward, epsilon) / at(found.forward, epsilon / 10) == pytest.approx(10, rel=0.1)


def test_a_wrong_formula_levels_off(monkeypatch):
    result = step(LESSON, 2).fit
    right = type(result.descent.objective).gradient
    monkeypatch.setattr(type(result.descent.objective), "gradient", lambda *given: right(*given) + 0.01)
    assert checked(result).central[(EPSILONS > 1e-10) & (EPSILONS < 1e-2)] == pytest.approx(0.01, rel=0.01)


@pytest.mark.parametrize("start", [(0, 1, -1), (2, 1, 1), (-1, -1, 1), (0.5, 0, -1.4)])
def test_the_v_stays_wherever_the_boundary_is(start):
    assert is_a_deep_v(checked(step(LESSON, 2).tried({"model.start": start})).central)


def test_least_squares_has_only_the_error_of_rounding():
    own = step(LESSON, 3)
    errors = checked(own.fit).central
    assert (errors < 1e-15 / EPSILONS).all() and errors[0] > 1e-5
    logistic = checked(fit(own.dataset, with_model_kind(own.fit.setup, Logistic))).central
    assert is_a_deep_v(logistic)
    assert 1e-6 <= EPSILONS[logistic.argmin()] <= 1e-4


def test_the_check_fails_on_the_hinges_corner_and_passes_off_it():
    own = step(LESSON, 4)
    objective, weights = own.fit.descent.objective, own.fit.descent.run.last.weights
    margins = objective.targets * objective.scores(weights)
    assert np.isclose(margins, 1).any() and checked(own.fit).central.min() > 1e-3
    scaled = own.tried({"model.optimizer": ByHand(scale=1.5), "model.start": tuple(weights)})
    assert not np.isclose(1.5 * margins, 1).any() and checked(scaled).central.min() < 1e-9
