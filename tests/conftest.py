import os
import uuid

import pytest

os.environ["QT_QPA_PLATFORM"] = os.environ.get("WORKBENCH_TEST_PLATFORM", "offscreen")


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch):
    """No test sees or changes the user's preferences and unsaved work."""
    home = tmp_path_factory.getbasetemp() / "homes" / uuid.uuid4().hex
    monkeypatch.setenv("WORKBENCH_HOME", str(home))
    return home
