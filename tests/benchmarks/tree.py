"""A tree grown until its leaves are pure, in turn with scikit-learn's, in processor time on one thread."""

from time import process_time

import numpy as np
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

from tests.benchmarks.figures import finish, options
from tests.core.support import fitted, table
from workbench.core.models.tree.model import DecisionTree


def main(rows, columns):
    random = np.random.default_rng(0)
    codes = random.integers(2, size=rows)
    values = random.normal(size=(rows, columns)) + 2.2 / np.sqrt(columns) * (codes[:, None] - 0.5)
    data, began = table(values, codes), process_time()
    leaves = len(fitted(data, DecisionTree()).classifier.tree.leaves)
    ours = process_time() - began
    DecisionTreeClassifier().fit(values, codes)
    theirs = process_time() - began - ours
    finish(theirs / ours, f"{ours:.1f} s against {theirs:.1f} s, for {leaves:,} leaves")


with threadpool_limits(1):
    main(**options())
