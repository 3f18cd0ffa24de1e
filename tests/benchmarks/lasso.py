"""An L1 path on the cancer table, in turn with scikit-learn's fastest solver that is as accurate."""

import warnings
from time import perf_counter

import numpy as np
from threadpoolctl import threadpool_limits

from tests.benchmarks.figures import finish, spread, words
from tests.oracles import logistic_oracle
from workbench.core.models.fitting import refit
from workbench.core.models.linear.kinds import Logistic
from workbench.core.models.setup import Setup
from workbench.files.samples import SAMPLES

PENALTIES = np.geomspace(0.3, 1e-3, 30).tolist()
# The most that J may stand above its minimum. The product meets the subgradient conditions to 10⁻¹².
ENOUGH = 1e-6
PATIENCE = 3  # Seconds. A path that takes longer is not the fastest.


def ours(dataset):
    fits = [None]
    for l1 in PENALTIES:
        fits.append(refit(dataset, Setup(model=Logistic(l1=l1)), fits[-1]))
    return fits[1:]


def theirs(values, codes, options):
    """Yields the weights. saga starts each fit from the last; liblinear cannot."""
    model = logistic_oracle(1.0, l1_ratio=1.0, max_iter=2_000, random_state=0, warm_start=True, **options)
    for l1 in PENALTIES:
        strength = l1 * len(codes)
        model.set_params(**({"alpha": strength} if "alpha" in model.get_params() else {"C": 1 / strength}))
        model.fit(values, codes)
        yield np.append(model.intercept_, model.coef_)


def timed(work):
    began = perf_counter()
    work()
    return perf_counter() - began


def main():
    dataset = SAMPLES["cancer"].load()
    exact = ours(dataset)
    assert all(abs(fit.descent.run.last.gradient).max() <= 1e-12 for fit in exact)
    values, codes = np.ascontiguousarray(exact[0].descent.objective.design[1:].T), dataset.labels.codes

    def is_accurate(options):
        pairs, deadline = zip(exact, theirs(values, codes, options), strict=True), perf_counter() + PATIENCE
        gaps = (fit.descent.objective.evaluate(own).value - fit.descent.run.last.value for fit, own in pairs)
        return all(gap <= ENOUGH and perf_counter() < deadline for gap in gaps)

    # liblinear penalises the bias, but less the larger its column is. Each gets its loosest tolerance.
    solvers = [
        *({"solver": "liblinear", "intercept_scaling": s} for s in (1e2, 1e3, 1e4)),
        {"solver": "saga"},
    ]
    tries = ([solver | {"tol": 10.0**-digits} for digits in range(2, 8)] for solver in solvers)
    rivals = [found for options in tries if (found := next(filter(is_accurate, options), None))]
    rival = min(rivals, key=lambda options: timed(lambda: list(theirs(values, codes, options))))
    works = [lambda: ours(dataset), lambda: list(theirs(values, codes, rival))]
    times = [[timed(work) for work in works] for _ in range(9)]
    own, best = (spread(list(column)) for column in zip(*times, strict=True))
    detail = f"{words(own)} against {words(best)} ({rival['solver']})"
    finish(best["median"] / own["median"], detail, ours=own, baseline=best)


with warnings.catch_warnings(action="ignore"), threadpool_limits(1):
    main()
