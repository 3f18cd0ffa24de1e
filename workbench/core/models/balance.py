"""Coordinates in which a design is well conditioned, so that units and offsets cost no digits.

Only methods whose answer is the same in any coordinates use them: Newton, the exact solvers, tests of rank.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.scaling import Scaling

_WELL_CONDITIONED = 1e7  # For the Gram matrix. Past this the design is whitened.


@dataclass(frozen=True, eq=False)
class Balance:
    design: Floats  # (features, rows), equal to basis.T @ the original.
    basis: Floats  # Original weights are basis @ balanced weights.
    inverse: Floats
    gram: Floats  # Of the balanced design, over N.
    rank: int  # The features after these are zero.

    @classmethod
    def of(cls, design: Floats, *, bias: bool, standardized: bool, offset: float = 0.0) -> Self:
        size, rows = design.shape
        basis, inverse = np.eye(size), np.eye(size)
        if not (standardized and bias):
            scaling = Scaling.of(design[bias:], centre=bias)
            scale = scaling.scale if bias else np.abs(design).max(axis=1)
            scaling = Scaling(scaling.mean, np.where(scale > 0, scale, 1.0), scaling.constant)
            design = np.vstack([design[:bias], scaling(design[bias:])])
            basis[bias:, bias:], inverse[bias:, bias:] = np.diag(1 / scaling.scale), np.diag(scaling.scale)
            basis[:bias, bias:], inverse[:bias, bias:] = -scaling.mean / scaling.scale, scaling.mean
            offset = np.abs(scaling.mean / scaling.scale)[~scaling.constant].max(initial=0)
        gram = design @ design.T / rows
        spectrum = np.linalg.eigvalsh(gram)
        if spectrum[0] * _WELL_CONDITIONED > spectrum[-1]:
            return cls(design, basis, inverse, gram, size)

        _, singular, turn = np.linalg.svd(np.linalg.qr(design.T, mode="r") / np.sqrt(rows))
        # Centring a column with a large offset leaves its rounding behind, which is no real direction.
        noise = max(1e-11, 10 * np.finfo(float).eps * offset)
        rank = int((singular > min(noise, 1e-4) * singular[0]).sum())
        stretch = np.ones(size)
        stretch[:rank] = singular[:rank]
        whiten = turn / stretch[:, None]
        design = whiten @ design
        design[rank:] = 0
        return cls(
            design, basis @ whiten.T, stretch[:, None] * turn @ inverse, design @ design.T / rows, rank
        )

    @cached_property
    def null_space(self) -> Floats:
        """Orthonormal directions of the original weights that change no score."""
        return np.linalg.qr(self.basis[:, self.rank :]).Q

    @cached_property
    def root_gram(self) -> Floats:
        """A square R with RᵀR = XᵀX/N for the original design X."""
        values, vectors = np.linalg.eigh(self.gram)
        return np.asarray(np.sqrt(np.maximum(values, 0))[:, None] * vectors.T @ self.inverse)
