import numpy as np
import pytest

from workbench.core.models.network.model import Network


def test_a_new_start_is_one_click_or_key_and_is_undone(user):
    first = user.choose("model", Network.title).fit.descent.run.path[0].weights
    user.push(user.row("model.start_seed").again)
    assert not np.array_equal(user.fit.descent.run.path[0].weights, first)
    assert user.key("G").fit.setup.model.start_seed == 2
    assert np.array_equal(user.key("Ctrl+Z").key("Ctrl+Z").fit.descent.run.path[0].weights, first)


def test_weights_shows_the_paths_plane_and_no_optimum(user):
    said = user.choose("model", Network.title).everything_said()
    assert "lies off it" in said and "optimum" not in said


def test_a_given_start_stands_in_for_the_seed_until_it_is_given_up(user):
    user.choose("model", Network.title).document.edit_setup("Zero", {"model.start": (0.0,)})
    assert "are alike" in user.settle().strip and user.row("model.start_seed") is None
    user.push(user.row("model.start").random)
    assert user.fit.descent.run.path[0].weights.any() and user.row("model.start_seed")


@pytest.mark.slow
def test_coming_back_to_adam_brings_the_networks_own_rate(user):
    user.choose("model", Network.title).choose("model.optimizer", "Momentum")
    assert user.choose("model.optimizer", "Adam").fit.setup.model == Network()


def test_it_learns_the_spirals_and_an_edit_keeps_the_start(user):
    before = user.menu("shape:spirals").choose("model", Network.title).fit
    assert "0 of 200 misclassified" in user.window.side.readout.text()
    point = user.dataset.values[0]
    after = user.press(point).move(point + 0.2).release(point + 0.2).fit
    assert after.dataset is not before.dataset
    assert np.array_equal(after.descent.run.path[0].weights, before.descent.run.path[0].weights)
