import gc

import pytest

from workbench.core.project.editing import opening_project
from workbench.live.work.jobs import JobPool
from workbench.live.workspace import Workspace


@pytest.fixture(autouse=True)
def collect_on_the_gui_thread():
    """As the window does. An earlier test's timer would crash if a job's thread freed it."""
    gc.disable()
    gc.freeze()  # So that the collection need look only at what this test made.
    yield
    gc.collect()
    gc.unfreeze()
    gc.enable()


@pytest.fixture(autouse=True, scope="module")
def collect_between_files():
    """Pytest still holds a test's fixtures at its own collection, so they outlast it."""
    yield
    gc.collect()


@pytest.fixture
def jobs(qapp):
    jobs = JobPool()
    yield jobs
    jobs.close()


@pytest.fixture
def workspace(qapp):
    workspace = Workspace(opening_project())
    yield workspace
    workspace.close()


@pytest.fixture
def settle(qtbot, workspace):
    """Waits for the fits, and returns the first setup's result."""

    def settle():
        qtbot.waitUntil(lambda: not workspace.jobs.busy, timeout=20_000)
        return workspace.fitter.results[0]

    return settle
