"""In large type on a small screen, words keep off what they name, and marks keep off one another."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QRect
from PySide6.QtWidgets import QApplication

from tests.core.support import table
from tests.ui import eyes
from workbench.core.models.kernel.model import KernelSvm
from workbench.core.models.parts.margins import SupportVectors
from workbench.core.project.project import Project
from workbench.core.project.view import View
from workbench.ui.canvas import label_places
from workbench.ui.canvas.captions import Note
from workbench.ui.canvas.frame import Frame
from workbench.ui.canvas.marks import Lines
from workbench.ui.style.theme import DARK, LIGHT
from workbench.ui.views.base.path_marks import trail


def presented(user, name, index, *, to_end=True):
    user.window.teaching.present(True)
    user.settle().window.showNormal()  # The full screen of the tests is smaller.
    user.window.resize(1366, 768)
    user.window.teaching.follow(name, index)
    if to_end:
        user.settle().workspace.playback.to_end()
    return user.settle().settle().window


def label_rects(plot):
    return {label.text: label.place(plot.type, plot.frame) for label in plot.layers["labels"]}


def under(rect, pixels):
    corners = np.array(rect.getCoords())
    return int(((pixels > corners[:2] + 2) & (pixels < corners[2:] - 2)).all(axis=1).sum())


def points_of(plot):
    return plot.frame.pixels(plot.axes.positions(plot.workspace.document.dataset))


def lines_of(plot, layer):
    """Pixels along each segment."""
    lines = [line for mark in plot.layers[layer] if isinstance(mark, Lines) for line in mark.lines]
    return plot.frame.pixels(np.vstack([np.linspace(own[:-1], own[1:], 200).reshape(-1, 2) for own in lines]))


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("name", "index", "pane", "layer"),
    [
        ("gradient-descent", 1, "upper", "path"),
        ("stochastic", 1, "upper", "path"),
        ("newton", 4, "upper", "path"),
        ("lasso", 2, "details", "sweep"),
    ],
)
def test_labels_lie_on_no_path_and_on_no_other_label(user, name, index, pane, layer):
    plot = getattr(presented(user, name, index), pane).view()
    user.until(lambda: plot.layers.get("labels"))
    rects = [rect for words, rect in label_rects(plot).items() if not words.startswith("best")]
    assert len(rects) > 1 and not any(under(rect, lines_of(plot, layer)) for rect in rects)
    assert not any(one.intersects(other) for one, other in combinations(rects, 2))


@pytest.mark.sampled("kernels")
@pytest.mark.parametrize("name", ["kernels", "network"])
def test_labels_of_contours_and_units_lie_on_no_point(user, name):
    plot = presented(user, name, 7).plot
    rects = label_rects(plot).values()
    assert len(rects) > 1 and not any(under(rect, points_of(plot)) for rect in rects)


@pytest.mark.slow
def test_labels_are_placed_for_a_playback_but_not_in_it_or_in_a_drag(user, monkeypatch):
    plot = presented(user, "gradient-descent", 2, to_end=False).upper.view()
    assert user.workspace.playback.playing
    assert not under(label_rects(plot)["start (drag)"], lines_of(plot, "path"))
    searches, search = [], label_places.search
    monkeypatch.setattr(label_places, "search", lambda *given: searches.append(1) or search(*given))
    step = user.document.view.step
    user.until(lambda: user.document.view.step != step)
    assert user.settle() and not searches
    user.workspace.playback.to_end()
    start = user.settle().fit.descent.run.weights[0]
    user.press(start, plot).settle()
    searches.clear()
    user.move(start - 0.05, plot).move(start - 0.1, plot)
    assert not searches
    user.release(start - 0.1, plot)
    assert searches and not under(label_rects(plot)["start (drag)"], lines_of(plot, "path"))


@pytest.mark.sampled("network-2-True")
@pytest.mark.parametrize(("name", "index", "leaves"), [("network", 0, False), ("network", 2, True)])
def test_the_hovering_card_hides_no_point(user, name, index, leaves):
    window = presented(user, name, index)
    plot, other = window.plot, window.details.view()
    user.key("P")
    for point in [(-1.2345, -1.2345), (0.1234, 0.1234), (1.5, 1.5)]:
        card = user.move(point).window.plot.layers["probe"][0]
        assert card.is_outside == leaves
        assert leaves or not under(card.place(plot.type, plot.frame), points_of(plot))
    if leaves:
        outside = plot.card_room.outside
        assert outside.isVisible() and outside.card.lines == card.lines
        assert window.rect().contains(outside.geometry())
        for one in (plot, other):
            assert not outside.geometry().intersects(QRect(one.mapTo(window, QPoint()), one.size()))
        QApplication.sendEvent(plot, QEvent(QEvent.Type.Leave))
        assert user.settle() and not outside.isVisible()


@pytest.mark.slow
def test_a_pinned_card_stays_in_the_plot_and_shrinks(user):
    plot = presented(user, "network", 2).plot
    user.document.look(probe=(0.0, 0.0))
    card = user.settle().window.plot.layers["probe"][0]
    roomy = replace(card, tight=None).place(plot.type, plot.frame)
    assert not card.is_outside
    assert under(card.place(plot.type, plot.frame), points_of(plot)) == 0 < under(roomy, points_of(plot))


@pytest.mark.parametrize(("theme", "least"), [(LIGHT, 2.4), (DARK, 3.4)], ids=["light", "dark"])
def test_the_path_ahead_can_be_seen_and_is_weaker_than_the_path_behind(theme, least):
    for setup_id in range(6):
        ahead, _, behind = trail(np.zeros((3, 2)), 1, setup_id, Frame((0, 1, 0, 1), 100, 100, theme))
        weak, strong = eyes.contrasts([ahead.colour, behind.colour], theme.card)
        assert least < weak < 0.8 * strong and ahead.width <= behind.width / 2


@pytest.mark.slow
def test_a_zig_zag_in_3d_is_thinner_than_a_straight_run(user):
    plot = presented(user, "gradient-descent", 5).details.view()

    def width():
        user.until(lambda: plot.layers.get("path"))
        return max(mark.width for mark in plot.layers["path"] if isinstance(mark, Lines))

    zig_zag = width()
    user.document.edit_setup("Rate", {"model.optimizer.learning_rate": 0.01})
    assert user.settle() and zig_zag < width() / 2


def stacked(start, heights):
    random = np.random.default_rng(5)
    values = np.column_stack([random.integers(1, 4, 400), random.integers(0, heights, 400)])
    project = Project(table(values, (values[:, 0] + random.normal(size=400) > 2).astype(int)))
    project = replace(project, setups=(replace(project.setups[0], model=KernelSvm()),))
    user = start(project, View(layers=("margins", "mistakes"), tab="folds"))
    user.until(lambda: user.window.plot.layers["fold"])
    return user


def test_a_stack_has_one_arc_of_each_kind_each_at_its_own_distance(start):
    layers, sizes = stacked(start, 3).window.plot.layers, []
    for layer in ("mistakes", "support", "fold"):
        marks = [mark for mark in layers[layer] if len(getattr(mark, "points", ()))]
        own = [(tuple(point), mark.marker.size) for mark in marks for point in mark.points]
        assert len(own) == len(dict(own)) > 5 and all(mark.marker.arcs for mark in marks)
        sizes.append(dict(own))
    for place in set(sizes[0]) & set(sizes[1]) & set(sizes[2]):
        assert np.diff([own[place] for own in sizes]).min() > 3


def test_a_bar_has_a_line_of_each_kind_as_long_as_its_rows_are_many(start):
    user = stacked(start, 60)
    plot, rects = user.window.plot, {}
    for layer in ("mistakes", "support", "fold"):
        assert not any(len(getattr(mark, "points", ())) for mark in plot.layers[layer])
        (rects[layer],) = (mark.rects for mark in plot.layers[layer] if hasattr(mark, "rects"))
    for layer, rows in (("support", len(user.fit.classifier.part(SupportVectors).weighted[0])), ("fold", 80)):
        assert sum(rect.width() for rect in rects[layer]) == pytest.approx(plot.points.bars.unit * rows)
        assert not any(one.intersects(other) for one in rects[layer] for other in rects["mistakes"])
    assert "Overlined: " in user.words() and "Underlined: left out" in user.words()


def test_the_invitation_to_add_points_leaves_a_priors_origin_in_sight(user):
    def corner():
        notes = user.window.plot.layers["notes"]
        return next(one.corner for one in notes if isinstance(one, Note) and "no points yet" in one.text)

    assert user.menu("clear") and corner() == "middle"
    user.window.teaching.follow("uncertainty", 0)
    assert user.settle() and corner() == "top"


@pytest.mark.slow
def test_the_cross_section_explains_its_band_once(user):
    words = user.words(presented(user, "logistic", 0).details.view())
    assert words.count("band") == 1 and "band: 95% confidence, for the average point" in words


def test_a_new_point_is_drawn_first_and_then_a_label_makes_way(user):
    plot = user.window.plot
    rect = label_rects(plot)["0.1"]
    plot.labels.after_edit.setInterval(10**6)
    user.click(plot.frame.points(np.array([rect.center().x(), rect.center().y()])))
    assert plot.labels.is_waiting
    plot.labels.after_edit.start(0)
    user.until(lambda: not plot.labels.after_edit.isActive()).settle()
    assert not under(label_rects(plot)["0.1"], points_of(plot))
