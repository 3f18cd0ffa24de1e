"""A whole fit, diagnoses included, in turn with scikit-learn's fastest solver that is as accurate."""

import warnings
from time import perf_counter

import numpy as np
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from threadpoolctl import threadpool_limits

from tests.benchmarks.figures import finish, options, spread, words
from tests.oracles import logistic_oracle
from workbench.core.data.dataset import Column, Dataset, Labels, masks_of
from workbench.core.data.features import Features
from workbench.core.models.fitting import fit
from workbench.core.models.generative.kinds import Gaussian
from workbench.core.models.linear.kinds import Logistic
from workbench.core.models.setup import Setup

L2 = 0.01
# The largest error of a weight. The rivals are judged at the first, and the product meets the second.
ENOUGH, FULL = 1e-8, 1e-11


def timed(work):
    began = perf_counter()
    work()
    return perf_counter() - began


def accurate_solvers(values, codes, exact, accuracy):
    """Each at the loosest tolerance that gives the weights this accurately, if any does."""
    for solver in ("newton-cholesky", "newton-cg", "lbfgs"):
        for tolerance in 10.0 ** -np.arange(2, 15):
            model = logistic_oracle(L2 * len(codes), solver=solver, tol=tolerance, max_iter=1000).fit(
                values, codes
            )
            if abs(np.append(model.intercept_, model.coef_) - exact).max() <= accuracy:
                yield model
                break


def contest(ours, rivals, values, codes):
    """How many times faster than the fastest rival, the times in words, and the times."""
    works = [ours, *(lambda rival=rival: rival.fit(values, codes) for rival in rivals)]
    times = [[timed(work) for work in works] for _ in range(7 if values.shape[1] > 2 else 200)]
    own, *others = (spread(list(column)) for column in zip(*times, strict=True))
    best, rival = min(zip(others, rivals, strict=True), key=lambda pair: pair[0]["median"])
    detail = f"{words(own)} against {words(best)} ({rival.solver})"
    return best["median"] / own["median"], detail, {"ours": own, "baseline": best}


def main(model, rows, columns):
    random = np.random.default_rng(0)
    codes = random.integers(2, size=rows)
    values = random.normal(size=(rows, columns)) + 2.2 / np.sqrt(columns) * (codes[:, None] - 0.5)
    setup = Setup(
        model=Gaussian() if model == "qda" else Logistic(l2=L2), features=Features(standardize=False)
    )

    by_column = np.asfortranarray(values)  # Each side gets the layout that it keeps its data in.

    def ours():
        named = [Column(f"x{index}") for index in range(columns)]
        return fit(Dataset.of(named, by_column, Labels(("A", "B"), masks_of(codes))), setup)

    if model == "qda":
        solvers = [QuadraticDiscriminantAnalysis(solver=solver) for solver in ("svd", "eigen")]
        ratio, detail, figures = contest(ours, solvers, values, codes)
    else:
        exact = logistic_oracle(L2 * rows, solver="newton-cholesky", tol=1e-14).fit(values, codes)
        exact = np.append(exact.intercept_, exact.coef_)
        assert abs(ours().descent.run.last.weights - exact).max() <= FULL
        (ratio, detail, figures), (at_full, _, _) = (
            contest(ours, list(accurate_solvers(values, codes, exact, accuracy)), values, codes)
            for accuracy in (ENOUGH, FULL)
        )
        detail, figures["at_full_accuracy"] = f"{detail}; {at_full:.1f}× at {FULL:g}", at_full
    finish(ratio, detail, **figures)


with warnings.catch_warnings(action="ignore"), threadpool_limits(1):
    main(**options())
