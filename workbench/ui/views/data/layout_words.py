"""Where the data plot's points lie, and what a learner has drawn on it, in words."""

from collections.abc import Iterator

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.data.dataset import Column
from workbench.core.geometry.axes import Axis
from workbench.core.project.view import Limits
from workbench.core.wording import class_called, count, listing, number
from workbench.live.state.scene import Scene

_MOST_CLASSES = 6
_MOST_LEVELS = 4
_SLICES = 3  # Of the points, from left to right, when they show a trend.


def layout_sentences(scene: Scene, window: Limits) -> Iterator[str]:
    """Yield the axes' ranges, and the middle and spread of each class. No model has a say in these."""
    dataset, axes = scene.dataset, scene.axes
    yield f"It shows {listing(map(_range, axes.shown, np.reshape(window, (2, 2))))}."
    places = axes.positions(dataset)
    is_drawn = np.isfinite(places[:, : len(axes.shown)]).all(axis=1)
    if axes.has_target_up and axes.is_numeric_plane and is_drawn.sum() >= 3 * _SLICES:
        ordered = places[is_drawn][np.argsort(places[is_drawn, 0], kind="stable")]
        thirds = zip(("left", "middle", "right"), np.array_split(ordered, _SLICES), strict=True)
        groups = [(f"the {side} third", own) for side, own in thirds]
    elif dataset.has_classes and not dataset.is_unlabelled:
        members = zip(dataset.classes, dataset.labels.membership.T & is_drawn, strict=True)
        groups = [(class_called(name), places[own]) for name, own in members]
    else:
        groups = [("all", places[is_drawn])]
    if groups := [(name, own) for name, own in groups if len(own)]:
        told = (
            f"{name} at {' and '.join(map(_middle, axes.shown, own.T))}"
            for name, own in groups[:_MOST_CLASSES]
        )
        rest = len(groups) - _MOST_CLASSES
        more = f"; and {count(rest, 'more group')}" if rest > 0 else ""
        yield f"The points’ medians, with the middle half in brackets: {'; '.join(told)}{more}."


def _range(axis: Axis, ends: Floats) -> str:
    if levels := axis.column.levels:
        return f"{axis.column.name} ({listing(levels, _MOST_LEVELS)})"
    low, high = _told_apart(axis.value(ends))
    return f"{axis.column.name} from {low} to {high}{' on a log scale' * axis.log}"


def _middle(axis: Axis, positions: Floats) -> str:
    name, values = axis.column.name, axis.value(positions)
    if levels := axis.column.levels:
        sizes = np.bincount(values.astype(int))
        return f"{name} most often {levels[sizes.argmax()]} ({sizes.max() / len(values):.0%})"
    low, middle, high = _told_apart(np.percentile(values, (25, 50, 75)))
    return f"{name} {middle}" if low == high else f"{name} {middle} ({low} to {high})"


def _told_apart(values: Floats) -> list[str]:
    """Return rising values to three digits, or to more if they are close together, as years are."""
    span, size = values[-1] - values[0], np.abs(values).max()
    digits = int(np.clip(np.log10(size / span) + 2.5, 3, 12)) if 0 < span < np.inf else 3
    return [number(value, digits) for value in values]


def drawn_answer(scene: Scene) -> str:
    """Return the learner's drawing, if the plot shows one."""
    answer, asking = scene.project.answer, scene.asking
    if not (answer and any(answer.strokes) and asking) or asking.target in ("", "next-step"):
        return ""
    if scene.projected or scene.axes != asking.axes:
        return ""
    from workbench.core.questions.typed_places import strokes_in_words

    axes = (*asking.axes.shown, Axis(1, Column("height")))[:2]
    whose = "The student’s" if asking.is_students(scene.project) else "Your"
    return f"{whose} prediction is {strokes_in_words(answer.strokes, axes)}."
