"""A classifier with the scores f(x) = b + Σ α z k(xₙ, x), over the support vectors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Bools, Floats, Ints
from workbench.core.data.dataset import Dataset
from workbench.core.models.classifier import Classifier
from workbench.core.models.displays import Explanation, Outputs, ParameterRow, Parts, Rounded
from workbench.core.models.kernel.kernels import Kernel
from workbench.core.models.parts.margins import SIGNED_MARGINS, SupportVectors
from workbench.core.models.predictor import Part
from workbench.core.wording import count, number

_MOST_LISTED = 200  # Support vectors of one output, in the table.


@dataclass(frozen=True, eq=False)
class KernelClassifier(Classifier):
    kernel: Kernel
    centres: Floats  # (support vectors, features)
    rows: Ints  # Where those stand in the dataset.
    weights: Floats  # αz, as (outputs, support vectors).
    biases: Floats
    bound: float  # C. No α passes C times the weight of its row.
    objective: float  # J, summed over the outputs.
    known: tuple[Floats, Floats]  # The training points, and their scores.
    cancels: Bools  # For each output, whether its weights cancel and leave the bias alone.
    row_weights: Floats | None = None  # Of the support vectors.

    def _points(self, values: Floats) -> Floats:
        return self.transform(values)[-self.centres.shape[1] :].T

    def _scores_at(self, points: Floats) -> Floats:
        sums = self.kernel.sums(points, self.centres, self.weights)
        sums[self.cancels] = 0
        return sums + self.biases[:, None]

    def scores(self, values: Floats) -> Floats:
        points = self._points(values)
        if points.shape == self.known[0].shape:  # Mostly the training rows, of which a drag has moved a few.
            scores, new = self.known[1].copy(), (points != self.known[0]).any(axis=1)
            scores[:, new] = self._scores_at(points[new])
        else:
            scores = self._scores_at(points)
        scores[:, ~(np.isfinite(points).all(axis=1) & np.isfinite(scores).all(axis=0))] = np.nan
        return scores

    def decision_scores(self, scores: Floats) -> Floats:
        return np.vstack([np.zeros_like(scores), scores]) if self.is_binary else scores

    @property
    def confident_lead(self) -> float:
        return 2.0

    @property
    def work_per_row(self) -> int:
        return super().work_per_row + len(self.centres) * (32 + int(self.centres.shape[1])) // 32

    @property
    def work_per_node(self) -> int:
        if self.kernel.factors_on_grids and self.transform.is_linear:
            return super().work_per_row + self.weights.size // 30
        return self.work_per_row

    def make_parts(self) -> Iterator[Part]:
        yield SIGNED_MARGINS
        yield SupportVectors((self.rows, abs(self.weights).max(axis=0, initial=0)))

    def outputs(self, scores: Floats) -> Outputs:
        return self._outputs("(f + 1) / 2", (scores + 1) / 2)

    def output_names(self, classes: Sequence[str]) -> list[str]:
        return super().output_names(classes)[int(self.is_binary) :]

    def explain(self, row: Floats) -> Explanation:
        """Take the row's highest score apart into its support vectors' shares."""
        plain, output = super().explain(row), int(self.scores(row)[:, 0].argmax())
        support = self.weights[output].nonzero()[0]
        weights = self.weights[output, support]
        likeness = (
            self.kernel.between(self._points(row), self.centres[support])[0] if len(support) else weights
        )
        likeness[abs(likeness) < 1e-99] = 0
        order = np.argsort(-abs(weights * likeness), kind="stable")
        code = None if self.is_binary else int(self.classes[output])
        parts = Parts(weights[order], likeness[order], float(self.biases[output]), code)
        return Explanation(plain.columns, plain.before, rows=self.rows[support[order]], parts=parts)

    def readout(self) -> list[str]:
        lines, gamma = [count(len(self.rows), "support vector")], number(self.kernel.gamma, 3)
        if len(self.weights) == 1:
            scale, bound = (1.0, "C") if self.row_weights is None else (self.row_weights, "c·C")
            lines[0] += f", {(abs(self.weights) == self.bound * scale).sum():,} at α = {bound}"
        return [*lines, f"J = {number(self.objective, 5)}  C = {number(self.bound, 3)}  γ = {gamma}"]

    def parameters(self, dataset: Dataset, shown: Sequence[int]) -> Iterator[ParameterRow]:
        yield ParameterRow(["support vector"], ["weight α·z"])
        outputs = zip(self.output_names(dataset.classes), self.weights, self.biases, strict=True)
        for name, weights, bias in outputs:
            title = "bias b" if self.is_binary else f"bias b [{name}]"
            yield ParameterRow([title], [Rounded(bias, 6)], ruled=True)
            order = np.argsort(-abs(weights), kind="stable")[: np.count_nonzero(weights)]
            for row, weight in zip(self.rows[order[:_MOST_LISTED]], weights[order], strict=False):
                code = None if self.multilabel else int(dataset.labels.codes[row])
                yield ParameterRow([f"row {row + 1:,}"], [Rounded(weight, 6)], code)
            if len(order) > _MOST_LISTED:
                yield ParameterRow([f"and {len(order) - _MOST_LISTED:,} more, none heavier"])
