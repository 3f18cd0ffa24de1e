"""Predictors that ask the training rows nearest to a point: for their classes, or for their mean."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from workbench.core.arrays import Bools, Floats, Ints
from workbench.core.data.dataset import Dataset
from workbench.core.interrupt import checkpoint
from workbench.core.models.displays import Explanation, ParameterRow, Rounded
from workbench.core.models.predictor import Predictor
from workbench.core.models.regressor import Regressor
from workbench.core.models.shares import ROUNDING, SharesClassifier
from workbench.core.models.weighting import (
    class_shares,
)
from workbench.core.wording import count, number

if TYPE_CHECKING:
    from scipy.spatial import KDTree

DISTANCE_TIE = 1e-9  # Distances that agree to this share are equal. Standardizing rounds those that were.
_AT_ONCE = 32_768  # Neighbours found between two checkpoints.


class _Sites(NamedTuple):
    """The distinct places at which training rows stand. Rows that coincide always vote together."""

    tree: "KDTree"
    sizes: Floats  # (sites,): how many rows stand at each.
    votes: Floats  # (outputs, sites): the sums of their rows' ballots.
    of_row: Ints  # (training rows,)


@dataclass(frozen=True, eq=False)
class NeighboursPredictor(Predictor):
    voters: int
    points: Floats  # (training rows, features)
    rows: Ints  # Where those stand in the dataset.
    ballots: Bools | Floats  # (outputs, training rows): whether each is in each class, or its number.

    @cached_property
    def _sites(self) -> _Sites:
        from scipy.spatial import KDTree

        points, of_row = self.points, np.arange(len(self.points))
        if len(np.unique(points[:, -1])) < len(points):
            order = np.lexsort(points.T)
            is_first = np.append(True, np.diff(points[order], axis=0).any(axis=1))
            points, of_row[order] = points[order[is_first]], is_first.cumsum() - 1
        votes = np.array([np.bincount(of_row, ballots) for ballots in self.ballots], dtype=float)
        return _Sites(KDTree(points, balanced_tree=False), np.bincount(of_row).astype(float), votes, of_row)

    def _voting_sites(self, points: Floats) -> Iterator[tuple[Ints, Ints, Bools]]:
        """Yield some points' indices, the sites near each (points, sites), and which of those vote.

        The search widens for a point until it has seen every site that ties for the last place.
        """
        sites, waiting, asked = self._sites, np.arange(len(points)), self.voters + 1
        while len(waiting):
            asked, still_tied = min(asked, len(sites.sizes)), []
            at_once = _AT_ONCE // (asked + points.shape[1]) + 1
            for first in range(0, len(waiting), at_once):
                checkpoint()
                some = waiting[first : first + at_once]
                found = sites.tree.query(points[some], asked)
                distances, near = (np.reshape(part, (len(some), asked)) for part in found)
                if len(sites.sizes) == len(self.points):
                    last = distances[:, self.voters - 1]
                else:
                    place = (sites.sizes[near].cumsum(axis=1) >= self.voters).argmax(axis=1)
                    last = distances[np.arange(len(some)), place]
                is_voting = distances <= last[:, None] * (1 + DISTANCE_TIE)
                if asked < len(sites.sizes) and (is_open := is_voting[:, -1]).any():
                    still_tied.extend(some[is_open].tolist())
                    some, near, is_voting = some[~is_open], near[~is_open], is_voting[~is_open]
                yield some, near, is_voting
            waiting, asked = np.array(still_tied, dtype=np.intp), 2 * asked

    def _points(self, values: Floats) -> Floats:
        return self.transform(values)[-self.points.shape[1] :].T

    def scores(self, values: Floats) -> Floats:
        points, scores = self._points(values), np.full((len(self.ballots), len(values)), np.nan)
        valid = np.flatnonzero(np.abs(points).max(axis=1) < 1e150)  # Past that, distances overflow.
        for some, near, is_voting in self._voting_sites(points[valid]):
            counted = is_voting.astype(float)
            votes = np.einsum("kps,ps->kp", self._sites.votes.take(near, axis=1), counted)
            voters = np.einsum("ps,ps->p", self._sites.sizes[near], counted)
            scores[:, valid[some]] = self._outcome(votes, voters)
        return scores

    def _outcome(self, votes: Floats, voters: Floats) -> Floats:
        return votes / voters

    @property
    def work_per_row(self) -> int:
        rows, features = self.points.shape
        return 30 + 10 * self.voters + int(min(rows, self.voters << features) * features / 4)

    def _nearest(self, row: Floats) -> Ints:
        """Return the places among the training rows of those that vote at a row (1, columns)."""
        sites = np.concatenate([near[votes] for _, near, votes in self._voting_sites(self._points(row))])
        return np.flatnonzero(np.isin(self._sites.of_row, sites))

    def _distance_rows(self) -> Iterator[ParameterRow]:
        yield ParameterRow(["feature"], ["a distance of 1"], ruled=True)
        scaling = self.transform.scaling
        for index, name in enumerate(self.transform.names):
            yield ParameterRow([name], [Rounded(scaling.scale[index]) if scaling else Rounded(1)])


@dataclass(frozen=True, eq=False)
class NeighboursClassifier(NeighboursPredictor, SharesClassifier):
    share_of = "the vote"
    class_weights: Floats | None = None

    def _outcome(self, votes: Floats, voters: Floats) -> Floats:
        return votes / voters if self.class_weights is None else class_shares(votes, self.class_weights)

    @property
    def least_lead(self) -> float:
        return 0.5 / self.voters

    @property
    def turning_share(self) -> float:
        """The share that lies half a vote short of winning, if all votes count alike."""
        if self.class_weights is not None:
            return self.threshold
        return (max(math.ceil(self.threshold * self.voters - ROUNDING), 1) - 0.5) / self.voters

    def explain(self, row: Floats) -> Explanation:
        nearest = self._nearest(row)
        votes = [f"{amount:,} of {len(nearest):,}" for amount in self.ballots[:, nearest].sum(axis=1)]
        ties = f"{len(nearest):,} vote: some are equally near" if len(nearest) > self.voters else ""
        columns = {"votes": votes}
        if self.class_weights is not None:
            columns["each counts"] = [number(weight, 3) for weight in self.class_weights]
        return Explanation(columns, after=ties, probability="share", rows=self.rows[nearest])

    def readout(self) -> list[str]:
        among = f"nearest of {count(len(self.points), 'point')}"
        return [f"The {among} decides" if self.voters == 1 else f"The {self.voters:,} {among} vote"]

    def parameters(self, dataset: Dataset, shown: Sequence[int]) -> Iterator[ParameterRow]:
        yield ParameterRow(["class"], ["points kept"])
        for place, (code, members) in enumerate(zip(self.classes, self.ballots, strict=True)):
            yield ParameterRow([dataset.classes[code]], [Rounded(members.sum())], int(code), ruled=not place)
        yield from self._distance_rows()


@dataclass(frozen=True, eq=False)
class NeighboursRegressor(NeighboursPredictor, Regressor):
    @cached_property
    def _range(self) -> tuple[float, float]:
        return float(self.ballots.min()), float(self.ballots.max())

    def _outcome(self, votes: Floats, voters: Floats) -> Floats:
        return np.clip(votes / voters, *self._range)  # So rounding cannot move a constant target.

    def explain(self, row: Floats) -> Explanation:
        nearest = self._nearest(row)
        words = (
            f"the mean of the {len(nearest):,} nearest points" if len(nearest) > 1 else "the nearest point"
        )
        ties = "some are equally near" if len(nearest) > self.voters else ""
        return Explanation(before=words, after=ties, rows=self.rows[nearest])

    def readout(self) -> list[str]:
        among = f"nearest of {count(len(self.points), 'point')}"
        return [f"The {among} decides" if self.voters == 1 else f"The mean of the {self.voters:,} {among}"]

    def parameters(self, dataset: Dataset, shown: Sequence[int]) -> Iterator[ParameterRow]:
        heading, first, *others = self._distance_rows()
        yield from (heading._replace(ruled=False), first._replace(ruled=True), *others)
