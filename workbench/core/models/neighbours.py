"""k nearest neighbours: the K training rows nearest to a point vote on its class."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, Literal

import numpy as np

from workbench.core.arrays import Bools, Floats, Ints
from workbench.core.data.dataset import Dataset
from workbench.core.data.feature_script import add_features
from workbench.core.data.features import Features, feature_count, learn_transform
from workbench.core.data.training import Training
from workbench.core.errors import Remedy, WorkbenchError
from workbench.core.interrupt import checkpoint
from workbench.core.models.base import Fitted, Model, threshold_setting
from workbench.core.models.classifier import Classifier
from workbench.core.models.displays import Explanation, Outputs, ParameterRow
from workbench.core.script import Script
from workbench.core.settings import Situation, Traits, setting, settings
from workbench.core.wording import count, number

if TYPE_CHECKING:
    from scipy.spatial import KDTree

MAX_VOTES = 100_000_000  # Training rows times K.
FEW_FEATURES, MAX_WIDE_ROWS = 6, 20_000  # With more features a tree no longer saves looking at every row.
_TIE = 1e-9  # Distances that agree to this share are equal. Standardizing rounds those that were.
_AT_ONCE = 32_768  # Neighbours found between two checkpoints.


@dataclass(frozen=True, eq=False)
class NeighboursClassifier(Classifier):
    """Its scores are each class's share of the vote."""

    voters: int
    points: Floats  # (training rows, features)
    rows: Ints  # Where those stand in the dataset.
    membership: Bools  # (classes, training rows)

    @cached_property
    def _tree(self) -> tuple["KDTree", Ints]:
        """With the training rows that it holds. Of identical rows, only the first K can ever vote."""
        from scipy.spatial import KDTree

        kept = np.arange(len(self.points))
        if len(np.unique(self.points[:, -1])) < len(kept):
            order = np.lexsort(self.points.T)
            is_first = np.append(True, np.diff(self.points[order], axis=0).any(axis=1))
            kept = np.sort(order[kept - np.maximum.accumulate(kept * is_first) < self.voters])
        return KDTree(self.points[kept], balanced_tree=False), kept

    def _nearest(self, points: Floats, asked: int) -> Ints:
        """(points, K) training rows. The search widens until it has seen all that tie for the last place."""
        tree, kept = self._tree
        asked = min(asked, len(kept))
        distances, found = (np.reshape(part, (len(points), asked)) for part in tree.query(points, asked))
        nearest: Ints = kept[found[:, : self.voters]]
        last = distances[:, self.voters - 1, None]
        if asked == self.voters:
            return nearest
        tied = np.flatnonzero(distances[:, self.voters] <= last[:, 0] * (1 + _TIE))
        is_open = (distances[tied, -1] <= last[tied, 0] * (1 + _TIE)) & (asked < len(kept))
        if len(wider := tied[is_open]):
            checkpoint()
            nearest[wider] = self._nearest(points[wider], 2 * asked)
        if len(tied := tied[~is_open]):
            level = np.where(
                abs(distances[tied] - last[tied]) <= _TIE * last[tied], last[tied], distances[tied]
            )
            order = np.lexsort((found[tied], level))[:, : self.voters]
            nearest[tied] = kept[np.take_along_axis(found[tied], order, axis=1)]
        return nearest

    def _points(self, values: Floats) -> Floats:
        return self.transform(values)[-self.points.shape[1] :].T

    def scores(self, values: Floats) -> Floats:
        points, shares = self._points(values), np.full((len(self.classes), len(values)), np.nan)
        valid = np.flatnonzero(np.abs(points).max(axis=1) < 1e150)  # Past that, distances overflow.
        at_once = _AT_ONCE // (self.voters + self.points.shape[1]) + 1
        for first in range(0, len(valid), at_once):
            checkpoint()
            some = valid[first : first + at_once]
            nearest = self._nearest(points[some], self.voters + 1)
            shares[:, some] = self.membership.take(nearest, axis=1) @ np.ones(self.voters) / self.voters
        return shares

    def evidence(self, scores: Floats) -> Floats:
        """Shares move a vote at a time, so boundaries are put between votes, where ties fall clearly."""
        if not self.has_threshold:
            return scores - np.linspace(0, 0.5 / self.voters, len(scores))[:, None]
        needed = (self.votes_needed - 0.5) / self.voters
        return (
            scores - needed if self.multilabel else np.vstack([np.zeros_like(scores[1]), scores[1] - needed])
        )

    @property
    def votes_needed(self) -> int:
        return max(math.ceil(self.threshold * self.voters - 1e-9), 1)

    @property
    def confident_lead(self) -> float:
        return 0.4 if self.has_threshold else 1.2

    @property
    def work_per_row(self) -> int:
        rows, features = self.points.shape
        return 30 + 10 * self.voters + int(min(rows, self.voters << features) * features / 4)

    @property
    def has_probabilities(self) -> bool:
        return True

    def log_probabilities(self, scores: Floats) -> Floats:
        return np.log(scores)

    def outputs(self, scores: Floats) -> Outputs:
        return self._outputs("share of the vote", scores[int(self.is_binary) :], is_probability=True)

    def explain(self, row: Floats) -> Explanation:
        nearest = self._nearest(self._points(row), self.voters + 1)[0]
        votes = [f"{amount:,} of {self.voters:,}" for amount in self.membership[:, nearest].sum(axis=1)]
        return Explanation({"votes": votes}, probability="share", rows=self.rows[nearest])

    def readout(self) -> list[str]:
        among = f"nearest of {count(len(self.points), 'point')}"
        return [f"The {among} decides" if self.voters == 1 else f"The {self.voters:,} {among} vote"]

    def parameters(self, dataset: Dataset, shown: Sequence[int]) -> Iterator[ParameterRow]:
        yield ParameterRow(["no weights: it keeps"], ["points"])
        for place, (code, members) in enumerate(zip(self.classes, self.membership, strict=True)):
            yield ParameterRow([dataset.classes[code]], [f"{members.sum():,}"], int(code), ruled=not place)
        yield ParameterRow(["A distance of 1 is, along each feature:"], ruled=True)
        scaling = self.transform.scaling
        for index, name in enumerate(self.transform.names):
            yield ParameterRow([name], [number(scaling.scale[index]) if scaling else "1"])


@settings
class Neighbours(Model):
    title: ClassVar[str] = "Nearest neighbours"
    about: ClassVar[str] = "The K training points nearest to a place vote on its class. Nothing is trained."
    traits: ClassVar[Traits] = Traits(basis=True, standardizes=True, multilabel=True)
    formula_help: ClassVar[str] = "The share of the K nearest training points that are in the class."

    kind: Literal["knn"] = "knn"
    neighbours: int = setting(
        5,
        "Neighbours K",
        "How many of the nearest training points vote. A training point is its own nearest.",
        ge=1,
        le=1_000_000,
        slider=(1, 200),
        log=True,
        smooths=True,
        counts_rows=True,
        flag="--neighbours",
    )
    threshold: float = threshold_setting()

    @property
    def name(self) -> str:
        return "Neighbours"

    def formula(self, situation: Situation) -> str:
        return r"P(k \mid x) = \frac{1}{K} \sum_{n \in \mathrm{nearest}(x)} [y_n = k]"

    def describe_fit(self, points: str) -> str:
        return f"Nothing is trained: the model keeps all {points}."

    def fit(self, training: Training, features: Features, watcher: object) -> Fitted[NeighboursClassifier]:
        dataset, rows = training.dataset, len(training.values)
        inputs = (
            features if features.bias else replace(features, bias=True),
            dataset.columns,
            training.used,
            training.values,
        )
        self._refuse_if_beyond_limits(rows, size := feature_count(*inputs))
        transform, design = learn_transform(*inputs)
        points = np.ascontiguousarray(design[-max(size, 1) :].T)  # The bias's 1 stays only if it is alone.
        classifier = NeighboursClassifier(
            transform,
            training.classes,
            dataset.labels.multilabel,
            self.threshold,
            self.neighbours,
            points,
            training.rows,
            training.membership,
        )
        return Fitted(training, classifier)

    def _refuse_if_beyond_limits(self, rows: int, features: int) -> None:
        most = min(rows, MAX_VOTES // rows)
        if self.neighbours > most:
            cause = "there are only" if most == rows else f"the limit is {most:,} with"
            raise WorkbenchError(
                f"{self.neighbours:,} neighbours are asked for, but {cause} {count(rows, 'training row')}.",
                Remedy(f"Use K = {most:,}", {"model.neighbours": most}),
            )
        if features > FEW_FEATURES and rows > MAX_WIDE_ROWS:
            raise WorkbenchError(
                f"With more than {FEW_FEATURES} features, neighbours are limited to {MAX_WIDE_ROWS:,} "
                f"training rows, and there are {rows:,}. Use fewer columns, or hold out more rows."
            )

    def write_script(self, script: Script, fitted: Fitted[NeighboursClassifier], features: Features) -> str:
        classifier = fitted.classifier
        add_features(script, fitted.training, features, classifier.transform)
        script.add(
            "def voters(x):",
            '    """The nearest training rows. Of rows that are equally far, the earlier counts."""',
            "    distances = np.linalg.norm(points - x, axis=1)",
            "    last = np.partition(distances, neighbours - 1)[neighbours - 1]",
            f"    distances[abs(distances - last) <= {_TIE!r} * last] = last  # Against rounding.",
            '    return np.argsort(distances, kind="stable")[:neighbours]',
        )
        script.add(
            f"neighbours, points = {self.neighbours}, X[train]",
            f"members = {'Y[train, :K]' if classifier.multilabel else 'y[train, None] == np.arange(K)'}",
            "votes = np.array([members[voters(x)].sum(axis=0) for x in X])",
            "probabilities = votes / neighbours",
        )
        if not classifier.has_threshold:
            return "chosen = votes.argmax(axis=1)  # A tie goes to the first class."
        chosen = "votes >= {}" if classifier.multilabel else "np.where(votes[:, 1] >= {}, 1, 0)"
        return f"chosen = {chosen.format(classifier.votes_needed)}  # From a share of {self.threshold!r} up."
