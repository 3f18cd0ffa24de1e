"""Coordinates in which a design is well conditioned, so that units and offsets cost no digits.

Only methods whose answer is the same in any coordinates use them: Newton, the exact solvers, tests of rank.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from workbench.core.algebra import condition_below, gram, identity, triangle, weighted_gram
from workbench.core.arrays import Floats
from workbench.core.blocks import is_large, row_spans
from workbench.core.data.scaling import Scaling
from workbench.core.script import Script, comment

_WELL_CONDITIONED = 1e7  # For the Gram matrix. Past this the design is whitened.
_HARMLESS = 1e3  # Below this, even the original units and offsets cost next to nothing.


class Coordinates(NamedTuple):
    """What a script calls things, in the coordinates that it solves in."""

    design: str = "A"
    penalty: str = "np.diag(penalty)"
    there: str = ""  # Takes a gradient there.
    back: str = ""  # Takes weights back.


@dataclass(frozen=True, eq=False)
class Preconditioner:
    source: Floats  # The preconditioned design, but for any `pending` scaling.
    basis: Floats  # Original weights are basis @ preconditioned weights.
    inverse: Floats
    gram: Floats  # Of the preconditioned design, over N.
    rank: int  # The features after these are zero.
    is_identity: bool = False
    is_optional: bool = False  # The original coordinates are nearly as good.
    pending: Scaling | None = None  # It is applied on demand, since most fits then never need it.

    @classmethod
    def of(
        cls, design: Floats, products: Floats, *, bias: bool, standardized: bool, offset: float = 0.0
    ) -> Self:
        """Find coordinates for a design (features, rows), whose Gram matrix over N is `products`."""
        size, rows = design.shape
        if standardized and bias:
            basis = inverse = identity(size)
            if condition_below(products, _WELL_CONDITIONED):
                return cls(design, basis, inverse, products, size, is_identity=True, is_optional=True)
            return cls._whitened(design, basis, inverse, offset)
        if bias and condition_below(products, _HARMLESS):  # Then its moments have lost no digits.
            mean = products[0, 1:]
            scaling = Scaling(mean, np.sqrt(products.diagonal()[1:] - mean * mean), np.zeros(size - 1, bool))
            basis, inverse = change_of_basis(scaling, bias)
            products = basis.T.dot(products).dot(basis)
            return cls(design, basis, inverse, products, size, is_optional=True, pending=scaling)
        scaling = Scaling.of(design[bias:], centre=bias)
        scale = scaling.scale if bias else np.abs(design).max(axis=1)
        scaling = Scaling(scaling.mean, np.where(scale > 0, scale, 1.0), scaling.constant)
        scaled, (basis, inverse) = _scaled(design, scaling, bias), change_of_basis(scaling, bias)
        if condition_below(products := gram(scaled) / rows, _WELL_CONDITIONED):
            return cls(scaled, basis, inverse, products, size)
        return cls._whitened(scaled, basis, inverse, scaling.offset, overwrite=True)

    @classmethod
    def _whitened(
        cls, design: Floats, basis: Floats, inverse: Floats, offset: float, *, overwrite: bool = False
    ) -> Self:
        size, rows = design.shape
        _, singular, turn = np.linalg.svd(
            triangle(lambda span: design[:, span].T, rows, size) / np.sqrt(rows)
        )
        # Centring a column with a large offset leaves its rounding behind, which is no real direction.
        noise = max(1e-11, 10 * np.finfo(float).eps * offset)
        rank = int((singular > min(noise, 1e-4) * singular[0]).sum())
        stretch = np.ones(size)
        stretch[:rank] = singular[:rank]
        whiten = turn / stretch[:, None]
        if is_large(design.size):
            white = design if overwrite else np.empty(design.shape)
            for span in row_spans(rows, size):
                white[:rank, span] = whiten[:rank] @ design[:, span]
        else:
            white = whiten @ design
        white[rank:] = 0
        return cls(white, basis @ whiten.T, stretch[:, None] * turn @ inverse, gram(white) / rows, rank)

    @cached_property
    def design(self) -> Floats:
        """The preconditioned design (features, rows), which equals basis.T @ the original."""
        return _scaled(self.source, self.pending, bias=True) if self.pending else self.source

    @cached_property
    def null_space(self) -> Floats:
        """Orthonormal directions of the original weights that change no score."""
        return np.linalg.qr(self.basis[:, self.rank :]).Q

    @cached_property
    def root_gram(self) -> Floats:
        """A square R with RᵀR = XᵀX/N for the original design X."""
        return self._root(self.gram)

    def weighted_root_gram(self, row_weights: Floats) -> Floats:
        """Return a square R with RᵀR = XᵀCX/N, where C has the rows' weights on its diagonal."""
        return self._root(weighted_gram(self.design, row_weights) / len(row_weights))

    def _root(self, products: Floats) -> Floats:
        values, vectors = np.linalg.eigh(products)
        return np.asarray(np.sqrt(np.maximum(values, 0))[:, None] * vectors.T @ self.inverse)

    def restore(self, weights: Floats, *, shortest: bool) -> Floats:
        """Return weights (features, outputs) in the original coordinates, perhaps without idle directions."""
        matrix, rank = self.basis @ weights, self.rank
        if shortest and rank < len(matrix):
            matrix -= self.null_space @ (self.null_space.T @ matrix)
            # With large offsets the projection's rounding moves the scores. Put them back.
            matrix += self.basis[:, :rank] @ (weights[:rank] - self.inverse[:rank] @ matrix)
        return matrix

    def write_script(self, script: Script, *, bias: bool, standardized: bool, shortest: bool) -> Coordinates:
        if self.is_identity:
            return Coordinates()
        whitened, dependent = bool(np.tril(self.basis, -1).any()), self.rank < len(self.basis)
        if standardized and bias:
            scaling = ["B = np.eye(A.shape[1])"]
        elif bias:
            scaling = [
                "B = np.diag(1 / np.where(np.ptp(A, axis=0) > 0, A.std(axis=0), 1))  # Scale…",
                "B[0, 1:] = -(A @ B)[:, 1:].mean(axis=0)  # …and centre.",
            ]
        else:
            scaling = ["B = np.diag(1 / np.where(A.any(axis=0), abs(A).max(axis=0), 1))"]
        whitening = []
        if whitened or dependent:
            whitening = [
                '_, singular, turn = np.linalg.svd(np.linalg.qr(A @ B, mode="r") / np.sqrt(N))',
                f"rank = {self.rank}  # The features are dependent: other directions change no score."
                if dependent
                else "rank = len(singular)",
                "B = B @ turn.T",
                "B[:, :rank] /= singular[:rank]  # Whiten, since the features are all but collinear.",
            ]
        shortest = shortest and dependent
        script.add(
            comment("Solve for the weights of Z = AB, whose columns are scaled so that no digits are lost."),
            *scaling,
            *whitening,
            shortest and "null = np.linalg.qr(B[:, rank:])[0]",
            shortest and "B = B[:, :rank] - null @ (null.T @ B[:, :rank])  # For the shortest weights.",
            "Z = A @ B",
            dependent and not shortest and "Z[:, rank:] = 0",
        )
        return Coordinates("Z", "(B.T * penalty) @ B", " @ B", " @ B.T")


def _scaled(design: Floats, scaling: Scaling, bias: bool) -> Floats:
    scaled = np.empty_like(design)
    scaled[:bias] = 1
    scaling(design[bias:], out=scaled[bias:])
    return scaled


def change_of_basis(scaling: Scaling, bias: bool) -> tuple[Floats, Floats]:
    """Return the matrix that takes weights on scaled features to the original ones, and its inverse."""
    size = bias + len(scaling.scale)
    inverse = identity(size) * np.array([1.0] * bias + scaling.scale.tolist())
    basis = identity(size) / inverse.diagonal()
    if bias:
        basis[0, 1:], inverse[0, 1:] = -scaling.mean / scaling.scale, scaling.mean
    return basis, inverse
