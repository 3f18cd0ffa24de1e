import sys
from pathlib import Path

import numpy as np
import pytest

from tests.core.support import SIX, fitted, said, table
from workbench.core.data import features
from workbench.core.data.bases import Polynomial, Rbf
from workbench.core.data.features import Features
from workbench.core.data.generators import Generator
from workbench.core.errors import WorkbenchError
from workbench.core.memory import installed_gigabytes
from workbench.core.models.fitting import fit
from workbench.core.models.generative.kinds import Gaussian
from workbench.core.models.linear.kinds import LeastSquares, Logistic
from workbench.core.models.setup import Setup
from workbench.core.optimizers.exact import Exact
from workbench.core.settings import changed


@pytest.mark.parametrize(
    ("shape", "basis", "words"),
    [
        ((24, 30), Polynomial(degree=10), "847,660,527 features; the limit is 1,000"),
        ((24, 2), Rbf(count=10**9), "1,000,000,000 features"),
        ((120_000, 1), Rbf(count=900), "108,000,000 numbers; the limit is 100,000,000"),
        ((500_000, 1), Rbf(count=1000), "would need at least 8.0 GB of memory"),
        ((24, 2), Rbf(count=300), "3,612 weights; the limit is 2,500"),
    ],
)
def test_a_size_past_the_limit_is_refused_before_any_feature_is_made(shape, basis, words, monkeypatch):
    monkeypatch.delattr(features, "_gather")
    with pytest.raises(WorkbenchError, match=words):
        fitted(table(np.ones(shape), np.arange(shape[0]) % 12), Logistic(), basis=basis)


def test_a_fit_that_is_larger_than_the_memory_is_refused_with_its_size(monkeypatch):
    monkeypatch.delattr(features, "_gather")
    monkeypatch.setattr(features, "installed_gigabytes", lambda: 1.0)
    with pytest.raises(WorkbenchError, match=r"at least 1\.6 GB of memory, and this computer has 1\.0 GB"):
        fitted(table(np.ones(100_000), np.arange(100_000) % 2), Logistic(), basis=Rbf(count=1000))


def test_unknown_memory_refuses_nothing(monkeypatch):
    monkeypatch.setattr(features, "installed_gigabytes", lambda: None)
    assert fitted(table(*SIX), Logistic()).outcome == "converged"


@pytest.mark.skipif(sys.platform != "linux", reason="The oracle is Linux's")
def test_the_memory_is_what_the_system_reports():
    kilobytes = int(Path("/proc/meminfo").read_text().split()[1])
    assert installed_gigabytes() >= 0.99 * kilobytes * 1024 / 1e9  # A container may be shown less.


@pytest.mark.parametrize(
    ("dataset", "model", "words"),
    [
        (table(*SIX).without(np.arange(6)), Logistic(), "no points"),
        (table([1, 2], [1, 1]), Gaussian(), "class B. A second class"),
        (table([np.nan, np.nan], [0, 1]), Logistic(), "No rows are left"),
        (table([0, 1e200], [0, 1]), Gaussian(), "too large"),
    ],
)
def test_data_that_teaches_nothing_is_refused(dataset, model, words):
    with pytest.raises(WorkbenchError, match=words):
        fitted(dataset, model)


@pytest.mark.parametrize(
    ("dataset", "setup", "words"),
    [
        (
            table([0, -1, 1, 2, 3, 4], SIX[1]),
            Setup(features=Features(log=("x0",))),
            "“x0” has no log in 2 rows",
        ),
        (Generator(shape="multilabel").draw(), Setup(model=Gaussian()), "several labels"),
        (table(*SIX), Setup(model=Gaussian(priors=(-1, 2))), "negative"),
        (table(*SIX), Setup(model=Logistic(start=(1e200, 1e200))), "overflows"),
        (table([1, 1], [0, 1]), Setup(model=LeastSquares(optimizer=Exact(solver="solve"))), "singular"),
    ],
)
def test_a_refusal_has_a_remedy_that_works(dataset, setup, words):
    with pytest.raises(WorkbenchError, match=words) as refusal:
        fit(dataset, setup)
    result = fit(dataset, changed(setup, refusal.value.remedy.changes))
    assert result.outcome in ("converged", "no-optimum")
    assert ("skipped-rows" in said(result)) == bool(setup.features.log)


@pytest.mark.parametrize("value", [-1, np.nan, np.inf])
def test_a_setting_out_of_bounds_is_named(value):
    with pytest.raises(WorkbenchError, match="Penalty λ should"):
        changed(Setup(), {"model.l2": value})
