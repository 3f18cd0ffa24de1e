"""J = (1/N) Σ loss(f, y) + penalty, where the scores f are linear in the weights.

The vector runs output by output, each with its bias first. As a matrix, weights are (features, outputs).
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from workbench.core.algebra import gram, largest
from workbench.core.arrays import Floats, Ints, frozen
from workbench.core.errors import WorkbenchError
from workbench.core.interrupt import checkpoint
from workbench.core.objectives.base import Evaluation, Objective
from workbench.core.objectives.losses import Loss
from workbench.core.objectives.penalty import Penalty
from workbench.core.objectives.plane import Plane
from workbench.core.objectives.preconditioner import Coordinates, Preconditioner
from workbench.core.objectives.surface import mean_losses
from workbench.core.objectives.tamed import Tamed
from workbench.core.script import Script

# The most rows and numbers at a time, so that the temporaries stay in the processor's cache.
_CHUNK_ROWS, _CHUNK_CELLS = 16_384, 200_000


@dataclass(frozen=True, eq=False)
class LinearObjective:
    loss: Loss
    design: Floats  # (features, rows)
    targets: Floats  # (outputs, rows)
    penalty: Penalty
    bias: bool
    standardized: bool = False
    offset: float = 0.0  # The largest mean, in standard deviations, that standardising took away.
    tamed: Tamed | None = None  # Only if the data has extreme values.
    # The optimizer and the loop ask for the same point in turn. The key is a copy of the weights.
    _latest: list[tuple[bytes, float, Floats, Floats]] = field(default_factory=list, init=False, repr=False)

    @classmethod
    def required(cls, objective: Objective, method: str) -> Self:
        """For a method that works on the design itself."""
        if not isinstance(objective, cls):
            raise WorkbenchError(f"{method} needs a model whose scores are linear in its weights.")
        return objective

    def with_penalty(self, penalty: Penalty) -> Self:
        """It keeps what has been worked out from the design alone."""
        other = replace(self, penalty=penalty)
        vars(other).update(
            {name: vars(self)[name] for name in ("_gram", "preconditioner") if name in vars(self)}
        )
        return other

    @cached_property
    def rows(self) -> int:
        return int(self.design.shape[1])

    @cached_property
    def outputs(self) -> int:
        return len(self.targets)

    @property
    def size(self) -> int:
        return len(self.design) * self.outputs

    @property
    def reach(self) -> float:
        return float(np.square(self.design).sum()) / self.rows

    def matrix(self, weights: Floats) -> Floats:
        return weights.reshape(self.outputs, -1).T

    def scores(self, weights: Floats, rows: Ints | slice = slice(None)) -> Floats:
        return self.matrix(weights).T @ self.design[:, rows]

    @cached_property
    def _chunks(self) -> list[tuple[Floats, Floats]]:
        length = min(max(_CHUNK_CELLS // len(self.design), 2_048), _CHUNK_ROWS)
        spans = [slice(first, first + length) for first in range(0, self.rows, length)]
        return [(self.design[:, rows], self.targets[:, rows]) for rows in spans]

    def evaluate(self, weights: Floats) -> Evaluation:
        for key, value, gradient, _ in self._latest[:]:
            if key == weights.tobytes():
                return Evaluation(weights, value, gradient)
        if shortcut := self._at_zero(weights):
            return self._evaluation(
                weights, self.rows * shortcut[0], shortcut[1] * (self.targets @ self.design.T)
            )
        by_output = weights.reshape(self.outputs, -1)
        total, pull = 0.0, None
        for design, targets in self._chunks:
            checkpoint()
            part, slopes = self.loss.total_and_slopes(by_output @ design, targets)
            total, pull = total + part, _added(pull, slopes @ design.T)
        assert pull is not None
        return self._evaluation(weights, total, pull)

    def expand(self, weights: Floats) -> tuple[Evaluation, Floats]:
        """What `evaluate` and `hessian` give, in one pass over the rows."""
        by_output = weights.reshape(self.outputs, -1)
        total, pull, bend = 0.0, None, None
        for design, targets in self._chunks:
            checkpoint()
            part, slopes, hessian = self.loss.expansion(design, by_output @ design, targets)
            total, pull, bend = total + part, _added(pull, slopes @ design.T), _added(bend, hessian)
        assert pull is not None and bend is not None
        return self._evaluation(weights, total, pull), self._with_penalty(bend / self.rows)

    def _at_zero(self, weights: Floats) -> tuple[float, float, float] | None:
        """At the usual start every row has the same loss, slope and curvature."""
        return self.loss.at_zero if not weights[0] and self.outputs == 1 and not largest(weights) else None

    def _evaluation(self, weights: Floats, total: float, pull: Floats) -> Evaluation:
        """From the loss and its gradient, summed over the rows."""
        cost, shrink = self.penalty.value_and_gradient(weights.reshape(pull.shape))
        value, slopes = total / self.rows + cost, pull / self.rows + shrink
        gradient = smooth = frozen(slopes.ravel())
        if self.penalty.l1:
            gradient = frozen(self.penalty.least_subgradient(weights.reshape(pull.shape), slopes).ravel())
        self._latest[:] = [(weights.tobytes(), value, gradient, smooth)]
        return Evaluation(weights, value, gradient)

    def gradient(self, weights: Floats, batch: Ints | None = None) -> Floats:
        if batch is None:
            gradient = self.evaluate(weights).gradient
            if not self.penalty.l1:
                return gradient
            for key, _, _, smooth in self._latest[:]:
                if key == weights.tobytes():
                    return smooth
            batch = np.arange(self.rows)  # Another thread has evaluated since.
        by_output, design = weights.reshape(self.outputs, -1), self.design.take(batch, axis=1)
        slopes = self.loss.slopes(by_output.dot(design), self.targets.take(batch, axis=1))
        return np.asarray(slopes.dot(design.T) / len(batch) + self.penalty.gradient(by_output)).ravel()

    def hessian(self, weights: Floats) -> Floats:
        if shortcut := self._at_zero(weights):
            return shortcut[2] * self._gram + self.penalty.hessian
        total = np.zeros((self.size, self.size))
        for design, targets in self._chunks:
            checkpoint()
            total += self.loss.hessian(design, self.matrix(weights).T @ design, targets)
        return self._with_penalty(total / self.rows)

    def _with_penalty(self, hessian: Floats) -> Floats:
        if self.outputs == 1:
            return hessian + self.penalty.hessian
        size = len(self.design)
        for first in range(0, len(hessian), size):
            hessian[first : first + size, first : first + size] += self.penalty.hessian
        return hessian

    @cached_property
    def _gram(self) -> Floats:
        with np.errstate(over="ignore"):
            return gram(self.design) / self.rows

    @cached_property
    def preconditioner(self) -> Preconditioner:
        return Preconditioner.of(
            self.design, self._gram, bias=self.bias, standardized=self.standardized, offset=self.offset
        )

    @cached_property
    def _rebased(self) -> "LinearObjective":
        return replace(
            self, design=self.preconditioner.design, penalty=self.penalty.rebased(self.preconditioner.basis)
        )

    @property
    def preconditioned(self) -> "LinearObjective":
        """The same objective in the well-conditioned coordinates of the preconditioner."""
        return self if self.preconditioner.is_identity else self._rebased

    @property
    def centred(self) -> tuple["LinearObjective", Floats | None]:
        """With the features' means, if any, moved into the bias. That leaves an L1 penalty as it is."""
        if self.standardized or self.tamed or not self.bias:
            return self, None
        means = np.append(0.0, self.design[1:].mean(axis=1))
        return replace(self, design=self.design - means[:, None]), means

    @cached_property
    def tamed_objective(self) -> "LinearObjective":
        """The same objective in the coordinates of `tamed`."""
        assert self.tamed
        penalty = self.penalty.rebased(self.tamed.basis)
        return LinearObjective(self.loss, self.tamed.design, self.targets, penalty, self.bias)

    def survives_rounding(self, tamed_weights: Floats) -> bool:
        """Whether these weights give the same J in the model's own coordinates."""
        assert self.tamed
        own = self.evaluate(self.tamed.restored(tamed_weights)).value
        return abs(own - self.tamed_objective.evaluate(tamed_weights).value) < 1e-6

    def conditioned(self, weights: Floats) -> Floats:
        """These weights in the coordinates of `preconditioned`."""
        return np.asarray((self.preconditioner.inverse @ self.matrix(weights)).T.ravel())

    def restored(self, step: Floats) -> Floats:
        """A step in those coordinates, as the shortest step here that has the same effect on J."""
        matrix = self.preconditioner.restore(self.matrix(step), shortest=not self.penalty)
        if self.loss.couples_outputs:  # Adding one number to every output changes no probability.
            free = int(self.bias) if self.penalty else len(matrix)
            matrix[:free] -= matrix[:free].mean(axis=1, keepdims=True)
        return matrix.T.ravel()

    def stationarity(self, gradient: Floats) -> float:
        if self.tamed and self.penalty.l1:  # As λ₁‖w‖₁ ≤ J, this bounds the share of J that is left to gain.
            return largest(gradient) / min(self.penalty.l1, 1)
        if self.tamed:  # In a wild column's units, the slope can be tiny far from the optimum.
            return math.inf if self.loss.falls_for_ever or gradient.any() else 0.0
        return largest(gradient.reshape(self.outputs, -1).dot(self.preconditioner.basis))

    def curvature_bounds(self, curvature: float = 1.0) -> Floats:
        """Eigenvalues, ascending, of one output's Hessian if each row's loss had this curvature."""
        stacked = np.vstack([np.sqrt(curvature) * self.preconditioner.root_gram, self.penalty.root])
        return np.square(np.linalg.svd(stacked, compute_uv=False))[::-1]

    def lipschitz(self, *, of_any_row: bool = False) -> float | None:
        if (most := self.loss.max_curvature) is None:
            return None
        if of_any_row:
            return float(most * np.square(self.design).sum(axis=0).max() + self.penalty.max_curvature)
        return float(self.curvature_bounds(most)[-1])

    def valley_condition(self) -> float | None:
        if (most := self.loss.max_curvature) is None or not (rank := self.preconditioner.rank):
            return None
        bounds = self.curvature_bounds(most)[-rank:]  # Descent never enters a direction that moves no score.
        return float(bounds[-1] / max(bounds[0], 1e-300 * bounds[-1]))

    def design_condition(self) -> float:
        """Of the design with the penalty's rows. Infinite if that is singular."""
        bounds = self.curvature_bounds()
        if bounds[0] == 0 or (not self.penalty.l2 and self.preconditioner.rank < len(bounds)):
            return math.inf
        return float(np.sqrt(bounds[-1]) / np.sqrt(bounds[0]))

    @property
    def usual_pair(self) -> tuple[int, int]:
        return (1, 2) if self.bias and len(self.design) > 2 else (0, 1)

    def weight_norms(self, weights: Floats) -> Floats:
        by_output = weights.reshape(len(weights), self.outputs, -1)
        return np.asarray(np.linalg.norm(by_output[:, :, int(self.bias) :], axis=(1, 2)))

    def pulls(self, weights: Floats) -> Floats:
        slopes = self.loss.slopes(self.scores(weights), self.targets)
        return np.asarray(np.einsum("kn,fn->nkf", slopes, self.design).reshape(self.rows, -1) / self.rows)

    def scorer(self, plane: Plane, rows: slice) -> Callable[[Floats], Floats]:
        origin = self.scores(plane.moved(plane.anchor, np.zeros(2)), rows)
        slopes = np.stack([self.scores(direction, rows) for direction in plane.directions], axis=1)
        return lambda points: origin[:, None] + points @ slopes

    def on_plane(self, plane: Plane, points: Floats, *, preview: bool = False) -> Floats:
        middle = points.mean(axis=0)
        reach = np.abs(points - middle).max(axis=0)
        spanning = np.vstack([plane.moved(plane.anchor, middle), plane.directions * reach[:, None]])
        spanning = spanning.reshape(3, self.outputs, -1)
        mix = np.column_stack([np.ones(len(points)), (points - middle) / reach])
        losses = mean_losses(self.loss, self.design, self.targets, spanning, mix, preview=preview)
        return losses + self.penalty.on_span(spanning, mix)

    def add_value(self, script: Script) -> None:
        in_words, in_code = self.penalty.script_value
        script.add(
            "def J(W):",
            f'    """The mean {self.loss.name} loss{in_words}."""',
            "    f, t = A @ W.T, T",
            f"    losses = {self.loss.formulas.value}",
            f"    return losses.sum() / N{in_code}",
        )

    def add_gradient(self, script: Script, *, batched: bool = False) -> None:
        argument, rows, size = (", batch", "[batch]", "len(batch)") if batched else ("", "", "N")
        in_words, in_code = self.penalty.script_gradient
        script.add(
            f"def gradient(W{argument}):",
            f'    """Of the mean {self.loss.name} loss{" of a batch" if batched else ""}{in_words}."""',
            f"    f, t = A{rows} @ W.T, T{rows}  # Scores and targets.",
            f"    slopes = {self.loss.formulas.slope}  # ∂loss/∂f",
            f"    return slopes.T @ A{rows} / {size}{in_code}",
        )

    def add_coordinates(self, script: Script) -> Coordinates:
        return self.preconditioner.write_script(
            script, bias=self.bias, standardized=self.standardized, shortest=not self.penalty
        )


def _added(total: Floats | None, part: Floats) -> Floats:
    """Most sums have one chunk, and then cost nothing."""
    return part if total is None else total + part
