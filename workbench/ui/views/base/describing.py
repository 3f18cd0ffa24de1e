"""Sentences that several plots use to say what they show."""

from collections.abc import Iterable

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.data.dataset import Dataset
from workbench.core.evaluation.tally import Mistakes
from workbench.core.models.fitting import Fit
from workbench.core.wording import class_rows, count, listing, number
from workbench.live.state.scene import Scene

_ENDINGS = {
    "converged": "The run ended by itself after {}.",
    "step-limit": "The run had not converged when it reached its limit of {}.",
    "diverged": "The run diverged after {}.",
    "no-optimum": "There is no optimum, and the run stopped after {}.",
    "stopped": "The run was stopped after {}.",
    "running": "The run is still going, after {}.",
}


def as_paragraph(sentences: Iterable[str]) -> str:
    """Return the sentences on one line, each once and with a full stop."""
    tidy = (" ".join(sentence.split()) for sentence in sentences)
    return " ".join(dict.fromkeys(one if one[-1] in ".?!…" else f"{one}." for one in tidy if one))


def spot(point: Iterable[float]) -> str:
    return f"({', '.join(number(value, 3) for value in point)})"


def extent(values: Floats) -> str:
    """Return ``from 1 to 2`` for the finite values."""
    if not len(known := values[np.isfinite(values)]):
        return "with no finite value"
    low, high = number(known.min(), 3), number(known.max(), 3)
    return f"at {low}" if low == high else f"from {low} to {high}"


def class_counts(dataset: Dataset) -> str:
    sizes = dataset.labels.membership.sum(axis=0)
    classes = listing(map(class_rows, sizes.tolist(), dataset.classes))
    held_out = int(dataset.held_out.sum())
    rows = count(len(dataset), "point") + (f", of which {held_out:,} held out" if held_out else "")
    return f"{rows}{', with these labels' if dataset.labels.multilabel else ''}: {classes}."


def model_at_playhead(scene: Scene, fit: Fit) -> str:
    step = f" at step {fit.recorded_step(scene.step(fit)):,}" if fit.timeline else ""
    return scene.titles[fit.setup.id] + step


def mistakes_made(scene: Scene, fit: Fit) -> str:
    found = Mistakes.of(scene.classifier(fit), fit.dataset, fit)
    train, held_out = found.train, found.held_out
    if not train.rows:
        return f"{model_at_playhead(scene, fit)} has no training points."
    verb = "gets a label wrong for" if fit.classifier.multilabel else "misclassifies"
    more = f", and {held_out.errors:,} of {held_out.rows:,} held out" if held_out.rows else ""
    wrong = f"{train.errors:,} of {count(train.rows, 'training point')}"
    return f"{model_at_playhead(scene, fit)} {verb} {wrong}{more}."


def run_ending(scene: Scene, fit: Fit) -> str:
    """Return how the run ended, or "" if there is no run or a question hides its end."""
    if not fit.timeline or (scene.veil and scene.veil.cuts):
        return ""
    ending = (
        "The run converged after {}." if fit.descent and fit.outcome == "converged" else _ENDINGS[fit.outcome]
    )
    return ending.format(count(fit.timeline.last_step, "step"))
