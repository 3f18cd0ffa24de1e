import re

import pytest

from tests.core.support import table
from workbench.core.models.generative.kinds import Gaussian
from workbench.core.models.linear.kinds import LeastSquares, Logistic
from workbench.core.models.setup import Setup
from workbench.core.project.project import Project


def says(user, words):
    said = user.everything_said()
    return words in said and not re.search(r"(?i)\bnan\b|unexpected", said)


def test_from_no_points_to_a_fit(user):
    assert says(user.menu("clear"), "no points yet")
    assert says(user.click((0, 0)), "second class is needed")
    assert user.key("2").click((1, 1)).fit is not None
    assert says(user.push("Add a class"), "Class C has no training points")


@pytest.mark.sampled("model0")
@pytest.mark.parametrize("model", [Logistic(), LeastSquares(), Gaussian()])
def test_identical_points(start, model):
    user = start(Project(table([[2, 3]] * 4, [0, 0, 1, 1]), (Setup(model=model),)))
    assert user.window.strip.property("warning") and says(user, "2 of 4 misclassified")


@pytest.mark.slow
def test_one_column_on_both_axes(user):
    assert says(user.pick(user.window.data_view.pickers.buttons[1], "x₁"), "Both axes show x₁")
    assert user.key("Ctrl+Z").document.view.shown == ("x₁", "x₂")
    user.pick(user.window.data_view.pickers.buttons[1], "x₁")
    user.pick(user.window.data_view.pickers.buttons[0], "x₂")
    assert user.fit.training.used == [0, 1] and user.window.plot.layers["boundary"]


def test_a_rate_that_overflows(user):
    user.choose("model", "Least squares").type("model.optimizer.learning_rate", "1e300")
    assert says(user, "diverge") and len(user.dataset) == 80


def test_clearing_during_playback(user):
    user.key("Space").until(lambda: (user.document.view.step or 0) > 0).menu("clear")
    user.until(lambda: not user.workspace.playback.playing)
    assert says(user, "no points yet")
    assert user.key("Ctrl+Z").fit is not None


def long_run(user):
    user.choose("model.optimizer", "Stochastic (SGD)").type("model.optimizer.steps", "10000000", settle=False)
    return user.until(user.window.playbar.stop.isVisible)


def test_a_long_run_streams_and_stops(user):
    seen = long_run(user).fit.descent.run.last.step
    user.until(lambda: user.fit.descent.run.last.step > seen).push("Stop")
    assert user.fit.outcome == "stopped" and not user.window.playbar.progress.isVisible()


def test_closing_during_a_fit(user):
    long_run(user).window.close_without_asking()
    assert not user.workspace.jobs.busy
