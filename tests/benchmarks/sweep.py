"""A cross-validated sweep of λ, in turn with scikit-learn's fastest search that is as accurate."""

import warnings
from functools import partial
from time import process_time

import numpy as np
from sklearn.linear_model import LogisticRegressionCV
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from threadpoolctl import threadpool_limits

from tests.benchmarks.figures import finish, options, spread, words
from tests.oracles import logistic_oracle
from workbench.core.data.dataset import Column, Dataset, Labels, masks_of
from workbench.core.data.features import Features
from workbench.core.data.generators import Generator
from workbench.core.models.linear.kinds import Logistic
from workbench.core.models.setup import Setup
from workbench.core.project.project import Project
from workbench.core.project.view import Swept
from workbench.core.validation.studies import folds_of, ranges_of, sweep_stages, whole
from workbench.files.samples import SAMPLES

PENALTIES = np.geomspace(10, 1e-4, 20)  # Strongest first, which is the best order for a warm start.
SETUP = Setup(model=Logistic(), features=Features(standardize=False))
ENOUGH = 1e-8  # The largest error of a validation log loss.


def timed(work):
    began = process_time()
    work()
    return process_time() - began


def standardized(table):
    """Beforehand, since `LogisticRegressionCV` cannot do it fold by fold."""
    drawn = SAMPLES["cancer"].load() if table == "cancer" else Generator(size=2_000).draw()
    values = (drawn.values - drawn.values.mean(axis=0)) / drawn.values.std(axis=0)
    columns = [Column(f"x{index}") for index in range(values.shape[1])]
    labels = Labels(("A", "B"), masks_of(drawn.labels.codes))
    return Project(Dataset.of(columns, np.asfortranarray(values), labels))


def own_losses(project):
    ranges = ranges_of(project, SETUP, [Swept(name="l2", values=tuple(PENALTIES.tolist()))])
    sweep = whole(sweep_stages(project, SETUP, ranges, at_once=True))
    return np.array([trial.validation.log_loss.mean for trial in sweep.trials.values()])


class Rivals:
    """On the product's folds. Each search gives the mean validation log loss at each λ."""

    def __init__(self, project):
        self.values, self.codes = np.ascontiguousarray(project.dataset.values), project.dataset.labels.codes
        self.numbers = folds_of(project, SETUP).numbers
        self.alphas = PENALTIES * len(self.codes) * 4 / 5
        self.shared = {"cv": PredefinedSplit(self.numbers), "scoring": "neg_log_loss", "refit": False}

    def path(self, **solving):
        search = LogisticRegressionCV(**self._strengths("s"), **self.shared, **solving)
        scores = search.fit(self.values, self.codes).scores_
        return -np.reshape(scores[1] if isinstance(scores, dict) else scores, (5, -1)).mean(axis=0)

    def grid(self, **solving):
        search = GridSearchCV(logistic_oracle(1, **solving), self._strengths(""), **self.shared)
        return -search.fit(self.values, self.codes).cv_results_["mean_test_score"]

    def _strengths(self, plural):
        if "alpha" + plural in (LogisticRegressionCV() if plural else logistic_oracle(1)).get_params():
            return {"alpha" + plural: self.alphas}
        return {"C" + plural: 1 / self.alphas}

    def exact(self):
        """With λN for each fold's own N, which neither search can be given when the folds differ by a row."""
        losses = np.zeros(len(PENALTIES))
        for fold in range(5):
            unseen = self.numbers == fold
            for index, l2 in enumerate(PENALTIES):
                model = logistic_oracle(l2 * (~unseen).sum(), solver="newton-cholesky", tol=1e-14)
                model.fit(self.values[~unseen], self.codes[~unseen])
                margins = model.decision_function(self.values[unseen]) * (2 * self.codes[unseen] - 1)
                losses[index] += np.logaddexp(0, -margins).sum()
        return losses / len(self.codes)

    def accurate(self):
        """Each search and solver at the loosest tolerance that is accurate enough, if any is."""
        exact = self.grid(solver="newton-cholesky", tol=1e-14)
        for name, search in (("LogisticRegressionCV", self.path), ("GridSearchCV", self.grid)):
            for solver in ("newton-cholesky", "newton-cg", "lbfgs"):
                for tolerance in 10.0 ** -np.arange(5, 13):
                    work = partial(search, solver=solver, tol=tolerance, max_iter=1000)
                    if abs(work() - exact).max() <= ENOUGH:
                        yield f"{name}, {solver}", work
                        break


def main(table):
    project = standardized(table)
    rivals = Rivals(project)
    assert abs(own_losses(project) - rivals.exact()).max() <= ENOUGH
    name, fastest = min(rivals.accurate(), key=lambda pair: min(timed(pair[1]) for _ in range(3)))
    times = [(timed(partial(own_losses, project)), timed(fastest)) for _ in range(15)]
    ours, theirs = (spread(list(column)) for column in zip(*times, strict=True))
    detail = f"{words(ours)} against {words(theirs)} ({name})"
    finish(theirs["median"] / ours["median"], detail, ours=ours, baseline=theirs)


if __name__ == "__main__":
    with warnings.catch_warnings(action="ignore"), threadpool_limits(1):
        main(**options())
