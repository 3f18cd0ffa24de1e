import pytest

from tests.ui.random_user import EPISODE, RandomUser


@pytest.mark.slow
def test_a_short_lecture(user, tmp_path):
    wanderer = RandomUser(user.window, tmp_path, seed=1)
    wanderer.run(EPISODE)
    assert wanderer.pauses == 16
