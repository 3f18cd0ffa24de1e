"""Everything that undo covers: the data, its split, and the setups fitted to it."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Self, get_args

import numpy as np
from pydantic import Discriminator

from workbench.core.data.dataset import Dataset
from workbench.core.data.features import Features
from workbench.core.data.generators import Generator
from workbench.core.models.generative.kinds import Gaussian, NaiveBayes
from workbench.core.models.linear.kinds import (
    LeastSquares,
    LinearModel,
    Logistic,
    Perceptron,
    SigmoidSquares,
    Svm,
)
from workbench.core.project.lesson import Lesson
from workbench.core.settings import Kind, Situation, setting, settings

Model = Annotated[
    LeastSquares | Logistic | SigmoidSquares | Svm | Perceptron | Gaussian | NaiveBayes, Discriminator("kind")
]
MODELS: tuple[type[Kind], ...] = get_args(get_args(Model)[0])
MAX_SETUPS = 6


@settings
class Setup:
    """A model and the features that it sees."""

    id: int = field(default=0, metadata={"ge": 0, "lt": MAX_SETUPS})  # Also picks its colour.
    name: str = ""
    model: Model = setting(Logistic, "Kind", "The kind of classifier.", kinds=MODELS, flag="--model")
    features: Features = field(default_factory=Features)

    @property
    def title(self) -> str:
        """Its name, or else one made from its settings."""
        if self.name:
            return self.name
        if isinstance(self.model, LinearModel) and self.model.optimizer.kind not in ("exact", "perceptron"):
            return f"{self.model.short} · {self.model.optimizer.short or self.model.optimizer.title}"
        return self.model.short

    @property
    def has_path(self) -> bool:
        """Whether there are steps to watch. An exact solution has none."""
        return isinstance(self.model, LinearModel) and self.model.optimizer.kind not in ("exact", "hand")

    @property
    def is_by_hand(self) -> bool:
        return isinstance(self.model, LinearModel) and self.model.optimizer.kind == "hand"

    def situation(self, dataset: Dataset) -> Situation:
        used = self.features.columns
        return Situation(
            classes=len(dataset.classes)
            if dataset.labels.multilabel
            else int((dataset.labels.counts > 0).sum()),
            multilabel=dataset.labels.multilabel,
            categories=any(c.categorical for c in dataset.columns if used is None or c.name in used),
            model=self.model.kind,
            linear=isinstance(self.model, LinearModel),
        )


@settings
class Split:
    fraction: float = setting(
        0.0,
        "Held out",
        "The share of each class that is kept from training and drawn hollow.",
        ge=0,
        le=0.9,
        slider=(0, 0.9),
        flag="--holdout",
    )
    seed: int = setting(
        0, "Split seed", "Fixes which rows are held out.", ge=0, le=2**32, flag="--split-seed"
    )

    def apply(self, dataset: Dataset) -> Dataset:
        """Stratified: each class, or set of labels, gives its share and keeps at least one training row."""
        held_out = np.zeros(len(dataset), dtype=bool)
        order = np.random.default_rng(self.seed).permutation(len(dataset))
        order = order[np.argsort(dataset.labels.masks[order], kind="stable")]
        for rows in np.split(order, np.flatnonzero(np.diff(dataset.labels.masks[order])) + 1):
            held_out[rows[: min(int(self.fraction * len(rows) + 0.5), len(rows) - 1)]] = True
        return replace(dataset, held_out=held_out)


@dataclass(frozen=True)
class Project:
    dataset: Dataset
    setups: tuple[Setup, ...] = field(default_factory=lambda: (Setup(),))
    split: Split = field(default_factory=Split)
    generator: Generator | None = None  # What drew the points, if anything.
    lesson: Lesson | None = None  # One that is being written, or that the file holds for students.

    def setup(self, setup_id: int) -> Setup:
        """The setup with this id, or else the first."""
        return next((setup for setup in self.setups if setup.id == setup_id), self.setups[0])

    def with_setup(self, new: Setup) -> Self:
        return replace(self, setups=tuple(new if setup.id == new.id else setup for setup in self.setups))

    def with_split(self, split: Split) -> Self:
        return replace(self, split=split, dataset=split.apply(self.dataset))
