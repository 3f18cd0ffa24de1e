"""A classifier as layers of units, and the values that pass through them."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.models.classifier import Classifier
from workbench.core.models.parts.neurons import HiddenLayer, Neurons
from workbench.core.sigmoids import log_softmax, sigmoid


class Flow(NamedTuple):
    """The values in each layer of a network, each as (nodes, rows)."""

    inputs: Floats  # With the bias's 1 last, if there is one.
    hidden: Floats
    sums: Floats
    outputs: Floats


def features_of(classifier: Classifier, rows: Floats) -> Floats:
    """Return the features (features, rows) as the optimizer sees them, without the bias's 1."""
    return classifier.transform(rows)[int(classifier.transform.bias) :]


def hidden_layer(network: Classifier) -> HiddenLayer:
    layer = network.part(HiddenLayer)
    assert layer
    return layer


def unit_inputs(classifier: Classifier, layers: HiddenLayer, rows: Floats) -> Floats:
    """Return the hidden units' inputs c + Wx, as (units, rows)."""
    return layers.hidden_weights @ features_of(classifier, rows) + layers.hidden_biases[:, None]


def strongest(strengths: Floats, amount: int) -> Ints:
    """Return the indices of the largest strengths, in ascending order of index."""
    return np.sort(np.argsort(-strengths, kind="stable")[:amount])


@dataclass(frozen=True, eq=False)
class Wiring:
    classifier: Classifier
    layers: HiddenLayer | None  # None if the inputs go straight to the outputs.
    last: Neurons

    @classmethod
    def of(cls, classifier: Classifier) -> Self:
        neurons = classifier.part(Neurons)
        assert neurons
        return cls(classifier, classifier.part(HiddenLayer), neurons)

    @property
    def units(self) -> int:
        return len(self.layers.hidden_biases) if self.layers else 0

    @property
    def input_names(self) -> list[str]:
        return [*self.classifier.transform.names, *["bias"] * self.classifier.transform.bias]

    @property
    def first_weights(self) -> Floats:
        """The first layer's weights (units or else outputs, inputs), with the biases as a last input's."""
        weights, biases = self.last.weights, self.last.biases
        if self.layers:
            weights, biases = self.layers.hidden_weights, self.layers.hidden_biases
        return np.column_stack([weights, biases]) if self.classifier.transform.bias else weights

    @property
    def largest_weight(self) -> float:
        return float(
            max(np.abs(weights).max(initial=0) for weights in (self.first_weights, self.last.weights))
        )

    @property
    def input_strengths(self) -> Floats:
        """The length of each input's weights. The bias's is infinite, so that it is never left out."""
        strengths = np.linalg.norm(self.first_weights, axis=0)
        strengths[len(self.classifier.transform.names) :] = np.inf
        return np.asarray(strengths)

    @property
    def unit_strengths(self) -> Floats:
        if self.layers is None:
            return np.empty(0)
        into = np.linalg.norm(self.layers.hidden_weights, axis=1)
        return np.asarray(into * np.linalg.norm(self.last.weights, axis=0))

    def flow(self, rows: Floats) -> Flow:
        features = features_of(self.classifier, rows)
        hidden = self.layers.hidden(features) if self.layers else features[:0]
        sums = self.last.weights @ (hidden if self.layers else features) + self.last.biases[:, None]
        ones = np.ones((int(self.classifier.transform.bias), len(rows)))
        return Flow(np.vstack([features, ones]), hidden, sums, self.squashed(sums))

    def squashed(self, sums: Floats) -> Floats:
        match self.last.squashing:
            case "sigmoid":
                return sigmoid(sums)
            case "softmax":
                return np.exp(log_softmax(sums))
            case "step":
                return np.where(
                    np.isnan(sums), np.nan, self.classifier.decision_scores(sums)[-len(sums) :] >= 0
                )
            case "largest":
                return np.where(np.isnan(sums), np.nan, np.arange(len(sums))[:, None] == sums.argmax(axis=0))
            case "none":
                return sums
