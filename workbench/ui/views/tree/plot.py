"""The Tree view: each node's rule, rows and prediction."""

from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFocusEvent, QHideEvent, QKeyEvent, QWheelEvent

from workbench.core.arrays import Floats
from workbench.core.models.fitting import Fit
from workbench.core.models.predictor import Part, Predictor
from workbench.core.models.tree.predictors import TreePredictor
from workbench.core.models.tree.tree import Tree
from workbench.core.wording import count, listing, number
from workbench.files.number_tables import NumberTable
from workbench.live.state.scene import Scene
from workbench.live.work.derived import Derived
from workbench.live.workspace import Workspace
from workbench.ui.canvas.canvas import Pointer
from workbench.ui.canvas.captions import Key, Note
from workbench.ui.canvas.marks import Area, Mark, box
from workbench.ui.canvas.sheet import Line, Sheet, line_height
from workbench.ui.controls.announcing import announce
from workbench.ui.views.base.copying import Tabulation
from workbench.ui.views.base.describing import mistakes_made
from workbench.ui.views.base.dragging import Drag, Dragging
from workbench.ui.views.base.plot import NotApplicable, Plot
from workbench.ui.views.base.point_marks import class_marker
from workbench.ui.views.tree.choosing import marked_node
from workbench.ui.views.tree.diagram import LINE_HEIGHT, TreeDrafter, TreeDrawing
from workbench.ui.views.tree.layout import Outline
from workbench.ui.views.tree.miniature import LEAST_PITCH, MINIATURE_WIDTH, Miniature, miniature_places
from workbench.ui.views.tree.walking import NodeMove, walk_to

_ZOOMS = (1.6, 1.3, 1.0)  # Of the type, for boxes that have room to spare.
_CLICK = 4  # Pixels that a press may slip without becoming a drag.
_MOVES: dict[int, NodeMove] = {
    Qt.Key.Key_Down: "next",
    Qt.Key.Key_Up: "previous",
    Qt.Key.Key_Left: "parent",
    Qt.Key.Key_Right: "child",
}


def _as_tree(predictor: Predictor) -> TreePredictor:
    assert isinstance(predictor, TreePredictor)
    return predictor


class TreePlot(Plot):
    title = "Tree"
    about = (
        "Each node's rule, rows and prediction. Point at a node to see it on the data, "
        "and click to choose it. A large tree scrolls, beside a miniature of the whole."
    )
    needs: ClassVar[type[Part]] = Tree

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.drawing: TreeDrawing | None = None
        self.first_line = 0.0  # Of the outline. A trackpad scrolls by parts of a line.
        self._tree: Tree | None = None
        self._scroller: QRectF | None = None  # The room of the scroll bar or the miniature.
        self._followed: dict[str, int | None] = {}
        self._subject: object = None
        self._outline: Derived[Outline] = workspace.derived()
        self._drawing: Derived[TreeDrawing | None] = workspace.derived()
        self._boxes: Derived[TreeDrawing | None] = workspace.derived()
        self._pointer_at: Floats | None = None
        self.moved.connect(lambda pointer: self._point_at(pointer.pixel))
        self.left.connect(lambda: self._point_at(None))
        workspace.pointing.moved.connect(self._follow_probe)
        Dragging(self, self._press)

    def whole(self, scene: Scene, fit: Fit) -> TreePredictor:
        """Return the grown tree, of which `shown` gives the part that the playhead has reached."""
        return _as_tree(fit.predictor)

    def shown(self, scene: Scene, fit: Fit) -> TreePredictor:
        return _as_tree(scene.predictor(fit))

    def name(self, scene: Scene, fit: Fit) -> str:
        """Return what tells the tree from the fit's others, if it has any."""
        return ""

    def verdict(self, scene: Scene, fit: Fit) -> str:
        return mistakes_made(scene, fit)

    def legend(self, scene: Scene) -> list[Key]:
        names = enumerate(scene.dataset.classes if scene.dataset.target is None else ())
        keys = [Key(name, self.theme.text, class_marker(code, 9, self.theme)) for code, name in names]
        return keys + self.setup_keys(scene, self.shown_fits(scene))

    def hideEvent(self, event: QHideEvent) -> None:
        self._point_at(None)
        super().hideEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.draw_cursor(Note("Use the arrows", "top right"))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        document, scene = self.workspace.document, self.workspace.scene()
        if (move := _MOVES.get(event.key())) and scene.fit and not self.why_not:
            self.draw_cursor(None)  # The hint could cover a node.
            self._point_at(None)  # Else a resting mouse would keep the tree from scrolling.
            announce(self, walk_to(document, self.shown(scene, scene.fit), scene.fit.dataset, move))
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            document.look(node=None)
        elif event.key() == Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        else:
            event.ignore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        is_fine = event.phase() != Qt.ScrollPhase.NoScrollPhase
        self._scroll_to(
            self.first_line
            - (event.pixelDelta().y() / self._line if is_fine else event.angleDelta().y() / 40)
        )

    @property
    def _line(self) -> int:
        return round(LINE_HEIGHT * self.look.font_size)

    def _scroll_to(self, line: float) -> None:
        self.first_line = line
        self.workspace.changed.emit()

    def _follow_probe(self) -> None:
        if self.isVisible():
            self.workspace.changed.emit()

    def _point_at(self, pixel: Floats | None) -> None:
        self._pointer_at = pixel
        node = self.drawing.node_under(pixel) if self.drawing and pixel is not None else None
        self.set_cursor(Qt.CursorShape.ArrowCursor if node is None else Qt.CursorShape.PointingHandCursor)
        self.workspace.pointing.at_node(node)

    def _press(self, press: Pointer) -> Drag:
        """A drag scrolls. A click chooses a node, and a click on the chosen one or on none lets it go."""
        tree, drawing, start, is_click = self._tree, self.drawing, self.first_line, True
        if not (tree and drawing):
            return
        per_pixel = -1 / self._line
        if (scroller := self._scroller) is not None and press.pixel[0] > scroller.left():
            per_pixel, is_click = tree.size / scroller.height(), False
            start = (press.pixel[1] - scroller.top()) * per_pixel - len(drawing.nodes) / 2
            self._scroll_to(start)
        try:
            while True:
                moved = (yield).pixel[1] - press.pixel[1]
                if not (is_click := is_click and abs(moved) < _CLICK + press.slack):
                    self._scroll_to(start + moved * per_pixel)
        finally:
            if is_click:
                document, node = self.workspace.document, drawing.node_under(press.pixel)
                path = None if node is None else tree.path_of(node)
                document.look(node=None if path == document.view.node else path)

    def sentences(self, scene: Scene) -> Iterator[str]:
        fit = self.fit_of(scene)
        tree = self.shown(scene, fit).tree
        nodes = sorted(tree.walk(), key=lambda node: tree.depths[node])
        yield f"A tree of {count(len(nodes), 'node')} and depth {tree.depths[nodes[-1]]:,}."
        yield f"Its root has {count(int(tree.rows[nodes[0]]), 'row')}."
        if branches := [f"{tree.rule(node)} ({count(int(tree.rows[node]), 'row')})" for node in nodes[1:]]:
            yield f"From the top, its branches are {listing(branches, 6)}."
        yield self.verdict(scene, fit)

    def compose(self, scene: Scene) -> None:
        before, self.drawing, self._scroller = self.drawing, None, None
        fit = self.fit_of(scene)
        grown, shown, name = self.whole(scene, fit), self.shown(scene, fit), self.name(scene, fit)
        tree = self._tree = shown.tree
        if (scene.subject(fit), name) != self._subject:
            self._subject, self.first_line, self._followed = (scene.subject(fit), name), 0, {}
        frame = self.set_axes((0, max(self.width(), 10), max(self.height(), 10), 0), None, None)
        em, moment = self.look.font_size, (grown, tree.steps, frame, self.look)
        foot = 0 if self.look.bare else line_height(round(em))
        room = QRectF(4, 3, frame.width - 8, frame.height - foot - 4)
        way, chosen = self._way(scene, fit, tree), marked_node(scene, fit, tree)
        is_growing = tree.steps and scene.view.step is not None and not name
        newest = (tree.size - 2, tree.size - 1) if is_growing else ()

        drawing = self._as_boxes(scene, fit, room, before)
        scroll_bar: list[Mark] = []
        miniature: Miniature | None = None
        if drawing is None:
            if (whole := self._outline.get(grown, lambda: Outline.of(grown.tree))) is None:
                raise NotApplicable(self._outline.why_none())
            outline, lines = whole.up_to(tree.size), max(1, int(room.height() / self._line))
            drafter = self._drafter(shown, fit)
            wanted = -(-tree.size // lines)
            pages = drafter.pages(room.adjusted(0, 0, -0.8 * em, 0), wanted)
            has_miniature = (
                len(pages) < wanted
                and tree.size * LEAST_PITCH <= room.height()
                and drafter.outline_fits(room.width() - MINIATURE_WIDTH * em)
            )
            aside = (MINIATURE_WIDTH if has_miniature else 0.8) * em
            if has_miniature:
                pages = drafter.pages(room.adjusted(0, 0, -aside - 0.3 * em, 0), wanted)
            of_interest = {
                "newest": newest[0] if newest else None,
                "chosen": chosen,
                "probed": way[-1] if way else None,
            }
            first = self._follow(outline, lines * len(pages), of_interest)
            drawing = self._drawing.get(
                (moment, first),
                lambda: drafter.as_outline(outline, first, pages, lines),
            )
            if drawing is None:
                raise NotApplicable(self._drawing.why_none())
            if len(drawing.nodes) < tree.size:
                self._scroller = room.adjusted(room.width() - aside, 0, 0, 0)
                start, share = first / tree.size, len(drawing.nodes) / tree.size
                if has_miniature:
                    miniature = self._miniature(drafter, tree, outline, self._scroller, start, share)
                else:
                    scroll_bar = self._scroll_bar(room, start, share)
        self.drawing = drawing
        if self._pointer_at is not None:  # The tree may have moved under it.
            self._point_at(self._pointer_at)
        pointed = self.workspace.pointing.node
        lit = pointed if pointed is not None else way[-1] if way else None
        words = f"{name} · " * bool(name) + self._caption(fit, shown, drawing, lit)
        caption = Sheet([Line([words], muted=True)], place=(0, 1 - foot / frame.height, 1))
        marked = replace(drawing, way=frozenset(way), lit=lit, chosen=chosen, newest=newest)
        if miniature:
            end = lit if lit is not None and lit < tree.size else chosen
            scroll_bar = [replace(miniature, way=() if end is None else tree.way_to(end))]
        self.draw({"tree": [marked, *scroll_bar], "notes": [caption] if foot else []})

    def tabulate(self, scene: Scene) -> Tabulation:
        fit = self.fit_of(scene)
        tree = self.shown(scene, fit).tree
        title = ": ".join(filter(None, (self.fit_title(scene, fit), self.name(scene, fit))))
        figures = self.whole(scene, fit).node_figures(fit.dataset)
        headings = ["node", "depth", "rule", "rows", tree.criterion.quantity, *figures]

        def cells(node: int) -> list[object]:
            place = [tree.path_of(node) or "root", tree.depths[node], tree.rule(node)]
            return [
                *place,
                tree.rows[node],
                tree.impurities[node],
                *(column[node] for column in figures.values()),
            ]

        return lambda: [NumberTable(headings, list(map(cells, tree.walk())), title)]

    def _drafter(self, predictor: Predictor, fit: Fit, size: int = 0) -> TreeDrafter:
        return TreeDrafter(predictor, fit.dataset, self.theme, self.type, size or self.type.pixelSize())

    def _as_boxes(
        self, scene: Scene, fit: Fit, room: QRectF, before: TreeDrawing | None
    ) -> TreeDrawing | None:
        """Return the boxes, if they fit, in the largest type that will also hold the grown tree."""
        sizes = [round(zoom * self.type.pixelSize()) for zoom in _ZOOMS]
        if scene.in_gesture and before:  # In a drag the picture may only get smaller, so it cannot flicker.
            if not before.is_boxed:
                return None
            sizes = [size for size in sizes if size <= before.font.pixelSize()]

        whole, predictor = self.whole(scene, fit), self.shown(scene, fit)

        def lay_out() -> TreeDrawing | None:
            for size in sizes:
                grown = self._drafter(whole, fit, size).as_boxes(room)
                if predictor is not whole and (grown or size == sizes[-1]):
                    grown = self._drafter(predictor, fit, size).as_boxes(room)
                if grown:
                    return grown
            return None

        return self._boxes.get((whole, predictor.tree.steps, self.frame, self.look, tuple(sizes)), lay_out)

    def _way(self, scene: Scene, fit: Fit, tree: Tree) -> list[int]:
        """Return the nodes that the probe passes through, or else the pointer on the data plot."""
        pointing = self.workspace.pointing
        if (row := pointing.probed(scene, fit)) is None:
            row = pointing.hovered_row
        if row is None or row.shape[1] != len(fit.dataset.columns):
            return []
        design = tree.design(row)
        return tree.way_to(int(tree.route(design)[0])) if np.isfinite(design).all() else []

    def _follow(self, outline: Outline, shown: int, of_interest: dict[str, int | None]) -> int:
        """Return the first line, after scrolling to whichever node has just become of interest."""
        before, self._followed = self._followed, of_interest
        is_free = self._pointer_at is None or self.workspace.playback.playing
        for role, node in of_interest.items():
            if is_free and node is not None and node != before.get(role):
                line, margin = outline.line_of(node), min(2, (shown - 1) // 2)
                self.first_line = min(max(self.first_line, line + margin + 1 - shown), line - margin)
        self.first_line = max(0, min(self.first_line, len(outline.nodes) - shown))
        return round(self.first_line)

    @staticmethod
    def _miniature(
        drafter: TreeDrafter, tree: Tree, outline: Outline, room: QRectF, start: float, share: float
    ) -> Miniature:
        in_view = QRectF(room.left(), room.top() + start * room.height(), room.width(), share * room.height())
        return Miniature(
            miniature_places(tree, outline, room), tree.splits.nodes, drafter.leaf_colours(), in_view
        )

    def _scroll_bar(self, room: QRectF, start: float, share: float) -> list[Mark]:
        theme, em = self.theme, self.look.font_size
        length = max(share * room.height(), em)
        top = room.top() + start / (1 - share) * (room.height() - length)
        left, right = room.right() - 0.45 * em, room.right()
        return [
            Area(box(left, right, room.bottom(), room.top()), theme.grid),
            Area(box(left, right, top + length, top), theme.faded(theme.muted, 0.6)),
        ]

    def _caption(self, fit: Fit, shown: TreePredictor, drawing: TreeDrawing, lit: int | None) -> str:
        tree = shown.tree
        if lit is not None and lit < tree.size and not self.look.standalone:
            impurity = f"{tree.criterion.quantity} {number(tree.impurities[lit], 3)}"
            weighted = "" if tree.criterion.class_weights is None else "weighted "
            return f"{shown.contents(lit, fit.dataset)} · {weighted}{impurity}"
        leaves = count(tree.steps + 1, "leaf", "leaves")
        if drawing.is_boxed:
            return f"{leaves} · yes goes left" if tree.steps else f"{leaves}, with no split"
        if (lines := len(drawing.nodes)) == tree.size:
            unweighted = "" if tree.criterion.class_weights is None else " (unweighted)"
            return f"{leaves} · each line: rule, rows, {tree.criterion.output}{unweighted}"
        first = round(self.first_line)
        rest = "the rest need a taller picture" if self.look.standalone else "scroll for more"
        return f"{leaves} · nodes {first + 1:,}–{first + lines:,} of {tree.size:,} · {rest}"
