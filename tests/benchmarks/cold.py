"""A whole fit, diagnoses included, in turn with scikit-learn's fastest solver that is as accurate."""

import warnings
from time import perf_counter

import numpy as np
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from tests.benchmarks.figures import finish, options, spread, words
from workbench.core.dataset import Column, Dataset, Labels, masks_of
from workbench.core.features import Features
from workbench.core.fitting import fit
from workbench.core.models.generative import Gaussian
from workbench.core.models.linear import Logistic
from workbench.core.project import Setup

L2 = 0.01
ACCURACY = 1e-8  # The largest error of a weight.


def timed(work):
    began = perf_counter()
    work()
    return perf_counter() - began


def accurate_solvers(values, codes, exact):
    """Each at the loosest tolerance that gives the weights to `ACCURACY`."""
    for solver in ("newton-cholesky", "newton-cg", "lbfgs"):
        for tolerance in 10.0 ** -np.arange(2, 15):
            model = LogisticRegression(
                C=1 / L2 / len(codes), solver=solver, tol=tolerance, max_iter=1000
            ).fit(values, codes)
            if abs(np.append(model.intercept_, model.coef_) - exact).max() <= ACCURACY:
                yield model
                break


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
        rivals = [QuadraticDiscriminantAnalysis(solver=solver) for solver in ("svd", "eigen")]
    else:
        exact = LogisticRegression(C=1 / L2 / rows, solver="newton-cholesky", tol=1e-14).fit(values, codes)
        exact = np.append(exact.intercept_, exact.coef_)
        assert abs(ours().run.last.weights - exact).max() <= ACCURACY
        rivals = list(accurate_solvers(values, codes, exact))
    works = [ours, *(lambda rival=rival: rival.fit(values, codes) for rival in rivals)]
    times = [[timed(work) for work in works] for _ in range(7 if columns > 2 else 200)]
    own, *others = (spread(list(column)) for column in zip(*times, strict=True))
    best, rival = min(zip(others, rivals, strict=True), key=lambda pair: pair[0]["median"])
    finish(
        best["median"] / own["median"],
        f"{words(own)} against {words(best)} ({rival.solver})",
        ours=own,
        baseline=best,
    )


with warnings.catch_warnings(action="ignore"), threadpool_limits(1):
    main(**options())
