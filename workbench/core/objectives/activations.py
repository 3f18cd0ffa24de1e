"""What a hidden unit does to its sum a."""

from typing import ClassVar

import numpy as np

from workbench.core.arrays import Floats


class Activation:
    title: ClassVar[str]
    formula: ClassVar[str]  # For scripts: h from a, and dh/da from h.
    slope_formula: ClassVar[str]
    steepest: ClassVar[float] = 1.0
    gain: ClassVar[float] = 1.0  # The spread of a at a random start, in the units of the features.
    has_kink: ClassVar[bool] = False  # At a = 0, below which it is flat.

    def __call__(self, sums: Floats) -> Floats:
        return self.in_place(np.array(sums, dtype=float))

    def in_place(self, sums: Floats) -> Floats:
        raise NotImplementedError

    def slopes(self, responses: Floats) -> Floats:
        """Return dh/da, from h."""
        raise NotImplementedError


class Tanh(Activation):
    title = "tanh"
    formula, slope_formula = "np.tanh(a)", "(1 - h**2)"

    def in_place(self, sums: Floats) -> Floats:
        return np.tanh(sums, sums)

    def slopes(self, responses: Floats) -> Floats:
        squares = np.square(responses)
        return np.subtract(1.0, squares, squares)


class Relu(Activation):
    title = "ReLU"
    formula, slope_formula = "np.maximum(a, 0)", "(h > 0)"
    has_kink = True

    def in_place(self, sums: Floats) -> Floats:
        return np.maximum(sums, 0.0, out=sums)

    def slopes(self, responses: Floats) -> Floats:
        return (responses > 0).astype(float)


class Sigmoid(Activation):
    title = "sigmoid"
    formula, slope_formula = "(1 + np.tanh(a / 2)) / 2  # The sigmoid, without overflow.", "h * (1 - h)"
    steepest = 0.25
    gain = 2.0

    def in_place(self, sums: Floats) -> Floats:
        sums *= 0.5
        np.tanh(sums, sums)
        sums += 1.0
        sums *= 0.5
        return sums

    def slopes(self, responses: Floats) -> Floats:
        return responses * (1.0 - responses)


ACTIVATIONS: dict[str, Activation] = {"tanh": Tanh(), "relu": Relu(), "sigmoid": Sigmoid()}
