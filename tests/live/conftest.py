import pytest

from workbench.core.project.editing import opening_project
from workbench.live.jobs import Crew
from workbench.live.workspace import Workspace


@pytest.fixture
def crew(qapp):
    crew = Crew()
    yield crew
    crew.close()


@pytest.fixture
def workspace(qapp):
    workspace = Workspace(opening_project())
    yield workspace
    workspace.close()


@pytest.fixture
def settle(qtbot, workspace):
    """Waits for the fits, and returns the first setup's result."""

    def settle():
        qtbot.waitUntil(lambda: not workspace.crew.busy, timeout=20_000)
        return workspace.fitter.results[0]

    return settle
