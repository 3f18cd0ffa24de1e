"""The data plot in words."""

from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np

from workbench.core.arrays import Bools, Floats, Ints
from workbench.core.geometry.grid import Grid
from workbench.core.geometry.projection import ProjectedAxes
from workbench.core.geometry.regions import Regions, lattice_of
from workbench.core.models.fitting import Fit
from workbench.core.project.view import Limits
from workbench.core.wording import class_called, listing, number
from workbench.live.state.scene import Scene
from workbench.live.workspace import Workspace
from workbench.ui.views.base.describing import class_counts, mistakes_made, run_ending, spot
from workbench.ui.views.data.layout_words import drawn_answer, layout_sentences
from workbench.ui.views.data.overlays.model_marks import straight_score, traced_boundary
from workbench.ui.views.mixture.describing import component_sentences

_NODES = 60  # Along each side of the grid that is described.
_SIDES = (
    ("lower left", "bottom", "lower right"),
    ("left", "middle", "right"),
    ("upper left", "top", "upper right"),
)


def data_sentences(workspace: Workspace, scene: Scene, window: Limits) -> Iterator[str]:
    """Yield the points, and for each model its mistakes, its boundary and the end of its run."""
    if not (len(scene.dataset) or scene.fit):
        return
    across, *up = scene.axes.names
    height = "points" if scene.dataset.is_unlabelled else "the class"
    yield f"A plot of {up[0]} against {across}." if up else f"A plot of {height} along {across}."
    yield class_counts(scene.dataset)
    yield from layout_sentences(scene, window)
    yield drawn_answer(scene)
    is_plane = scene.projection != "score" and not scene.axes.is_doubled
    for fit in scene.overlaid_fits if is_plane else filter(None, [scene.fit]):
        yield mistakes_made(scene, fit, workspace)
        is_drawn = scene.shows("boundary") or (scene.shows("regions") and fit is scene.fit)
        if is_drawn and scene.projected and scene.projection == "score":
            yield _cut_across(scene.projected, fit, window)
        elif is_plane and is_drawn and not fit.dataset.is_unlabelled:
            yield from _boundary(scene, fit, window)
        yield from component_sentences(scene, fit) if fit is scene.fit else ()
        yield run_ending(scene, fit)


def _class_names(fit: Fit) -> list[str]:
    return [class_called(name) for name in fit.dataset.classes]


def _cut_across(axes: ProjectedAxes, fit: Fit, window: Limits) -> str:
    """Return where the boundary stands when the score itself runs across the plot."""
    corners = Grid(window, 2, 2)
    prediction = axes.predict_across(corners.points)
    if not (lines := [line for found in Regions(corners, prediction).boundaries for line in found]):
        return "No boundary is in view."
    cut = number(round(float(lines[0][0, 0]), 9) + 0.0, 3)
    left, right = (_class_names(fit)[code] for code in prediction.codes[:2])
    return f"Its boundary is the upright line at {cut}, with {left} to its left and {right} to its right."


def _boundary(scene: Scene, fit: Fit, window: Limits) -> Iterator[str]:
    axes, classifier = scene.axes, scene.classifier(fit)
    grid = Grid(window, 10 * _NODES, 2) if axes.is_line else Grid(window, _NODES, _NODES)
    lattice = lattice_of(grid, axes, fit.dataset)
    lines, prediction = traced_boundary(classifier, grid, lattice), classifier.predict_lattice(lattice)
    names, is_plane = _class_names(fit), axes.is_numeric_plane or scene.projected is not None

    def values(positions: Floats) -> Floats:
        pairs = zip(axes.shown, positions.T, strict=False)
        return np.column_stack([axis.value(along) if axis.log else along for axis, along in pairs])

    if not lines:
        yield "No boundary is in view."
    elif axes.is_line and not axes.shown[0].column.categorical:
        cuts = np.sort(values(np.array([line[0] for line in lines]))[:, 0])
        places = listing(dict.fromkeys(number(cut, 3) for cut in cuts))
        yield f"The prediction changes near {axes.names[0]} = {places}."
    elif is_plane and (len(lines) == 1 or classifier.is_binary):
        is_straight = bool(straight_score(classifier, axes))
        by_length = sorted(lines, key=lambda line: -_distances(line, window)[-1])
        courses = [_course(line, window, values, is_straight=is_straight) for line in by_length[:2]]
        if len(lines) == 1:
            yield f"Its boundary {courses[0]}."
        else:
            yield f"Its boundary has about {len(lines):,} pieces."
            yield f"The longest {courses[0]}. The next {courses[1]}."
    elif is_plane and not classifier.multilabel:
        borders = (
            f"{names[one]} meets {names[other]} from about {' to '.join(map(spot, values(ends)))}"
            for one, other, ends in _borders(grid, np.where(prediction.valid, prediction.codes, -1))
        )
        yield f"Along its boundaries, {told}." if (told := listing(borders, 4)) else ""
    elif is_plane and classifier.has_threshold:  # Each label has a boundary of its own.
        own = zip(classifier.classes, Regions(grid, prediction).boundaries, strict=True)
        for code, pieces in [(code, pieces) for code, pieces in own if pieces][:4]:
            longest = max(pieces, key=lambda line: _distances(line, window)[-1])
            whose = "The boundary" if len(pieces) == 1 else "The longest boundary"
            yield f"{whose} of {names[code]} {_course(longest, window, values, is_straight=False)}."
    shares, absent = [], []
    for code, name in enumerate(names):
        if (is_its := (prediction.masks >> code & 1).astype(bool) & prediction.valid).any():
            shares.append((float(is_its.mean()), name, _whereabouts(grid, is_its, axes.is_line)))
        else:
            absent.append(name)
    if shares:
        regions = (
            f"{name} in {_roughly(share)} of the plot{where}"
            for share, name, where in sorted(shares, reverse=True)
        )
        yield f"It predicts {listing(regions, 5)}."
        if absent and len(shares) > 1:
            yield f"There is little or no region in view for {listing(absent, 5)}."


def _distances(line: Floats, window: Limits) -> Floats:
    """Return how far along the line each vertex is, in widths and heights of the plot."""
    steps = np.diff(line, axis=0, prepend=line[:1]) / np.ptp(np.reshape(window, (2, 2)), axis=1)
    return np.asarray(np.cumsum(np.hypot(*steps.T)))


def _course(line: Floats, window: Limits, values: Callable[[Floats], Floats], *, is_straight: bool) -> str:
    """Return where a line runs, from left to right. Five places are enough to tell an S from a C."""
    line = line if line[0, 0] <= line[-1, 0] else line[::-1]
    along = _distances(line, window)
    places = np.column_stack([np.interp(np.linspace(0, along[-1], 5), along, part) for part in line.T])
    first, *between, last = map(spot, values(places))
    if is_straight:
        return f"is a straight line from {first} to {last}"
    if first == last:
        low, high = map(spot, values(np.array([line.min(axis=0), line.max(axis=0)])))
        return f"is a closed curve, in a box from about {low} to {high}"
    return f"runs from about {first} through {listing(between)} to {last}"


def _borders(grid: Grid, codes: Ints) -> Iterator[tuple[int, int, Floats]]:
    """Yield each two classes whose regions touch, with the ends of their border, the longest border first."""
    nodes = np.arange(len(codes)).reshape(grid.up, grid.across)
    pairs = np.hstack(
        [[nodes[:, :-1].ravel(), nodes[:, 1:].ravel()], [nodes[:-1].ravel(), nodes[1:].ravel()]]
    )
    sides = np.sort(codes[pairs], axis=0)
    is_border = (sides[0] != sides[1]) & (sides[0] >= 0)
    pairs, sides = pairs[:, is_border], sides[:, is_border].T
    for (one, other), _ in Counter(map(tuple, sides.tolist())).most_common():
        own = pairs[:, (sides == (one, other)).all(axis=1)]
        up, across = np.divmod(own[0], grid.across)
        lengthwise = across if np.ptp(across) >= np.ptp(up) else up
        yield one, other, grid.points[own[:, [lengthwise.argmin(), lengthwise.argmax()]]].mean(axis=0)


def _roughly(share: float) -> str:
    if 0.01 <= share <= 0.99:
        return f"about {share:.0%}"
    return "all" if share == 1 else "nearly all" if share > 0.5 else "under 1%"


def _whereabouts(grid: Grid, is_its: Bools, is_line: bool) -> str:
    """Return on which side a region lies, or "" if it is all round."""
    ranges = np.reshape(grid.window, (2, 2))
    places = (grid.points[is_its] - ranges[:, 0]) / (ranges[:, 1] - ranges[:, 0])
    across, up = np.digitize(places.mean(axis=0), (0.42, 0.58))
    side = _SIDES[1 if is_line else up][across]
    is_spread = side == "middle" and places[:, 0].std() > 0.25
    return "" if is_spread or is_its.all() else f" (towards the {side})"
