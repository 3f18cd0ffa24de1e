import pytest

from workbench.core.editing import opening_project
from workbench.live.bench import Bench
from workbench.live.worker import Crew


@pytest.fixture
def crew(qapp):
    crew = Crew()
    yield crew
    crew.close()


@pytest.fixture
def bench(qapp):
    bench = Bench(opening_project())
    yield bench
    bench.close()


@pytest.fixture
def settle(qtbot, bench):
    """Waits for the fits, and returns the first setup's result."""

    def settle():
        qtbot.waitUntil(lambda: not bench.crew.busy, timeout=20_000)
        return bench.fitter.results[0]

    return settle
