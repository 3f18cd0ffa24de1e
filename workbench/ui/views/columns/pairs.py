"""The pairs plot: every pair of up to eight columns, of which a click puts one on the data plot."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from workbench.core.data.dataset import Dataset
from workbench.core.data.summary import correlations
from workbench.core.project.preparing import fair_columns
from workbench.core.project.view import MOST_PAIRED, paired_columns
from workbench.core.wording import count, listing, number
from workbench.files.number_tables import NumberTable
from workbench.live.state.scene import Scene
from workbench.live.work.derived import Derived
from workbench.live.workspace import Workspace
from workbench.ui.canvas.canvas import Pointer
from workbench.ui.canvas.captions import Key, Note
from workbench.ui.canvas.margin import notes_height
from workbench.ui.canvas.marks import Lines, Mark
from workbench.ui.canvas.note_line import BETWEEN
from workbench.ui.canvas.words import WrappedText
from workbench.ui.controls.whole_words import ControlHint
from workbench.ui.controls.widgets import add_entry, button, lazy_menu, tip
from workbench.ui.views.base.copying import Tabulation
from workbench.ui.views.base.describing import class_counts
from workbench.ui.views.base.plot import NotApplicable, Plot
from workbench.ui.views.base.point_marks import class_keys
from workbench.ui.views.columns.pair_marks import MOST_MARKERS, PairGrid, pair_marks
from workbench.ui.views.data.column_pickers import show_columns


def _notes(dataset: Dataset, names: tuple[str, ...]) -> str:
    rows = count(len(dataset), "row")
    notes = ["Numbers: correlations", f"{rows}, held-out ones too" if dataset.held_out.any() else rows]
    if len(dataset) > MOST_MARKERS:
        notes.append("dots mix where they overlap")
    if dataset.target is None:
        notes.append("histograms: shares within each class")
    elif (target := dataset.column_names[dataset.target]) in names:
        notes.append(f"the target is {target}")
    if any(dataset.columns[dataset.index_of(name)].categorical for name in names):
        notes.append("categories are spread to be seen")
    if dataset.gappy_columns.intersection(names):
        notes.append("a pair leaves out rows that lack either value")
    if dataset.labels.multilabel:
        notes.append("a point has its first label’s colour")
    return BETWEEN.join(notes)


class PairsPlot(Plot):
    title = "Pairs"
    about = "Every pair of up to eight columns, with its correlation. Click one to put it on the data plot."
    group = "Data"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._cells: Derived[tuple[PairGrid, Mark]] = workspace.derived()
        self.grid: PairGrid | None = None  # As last drawn.
        menu = lazy_menu(self._fill, self, stays_open=True)
        self.chooser = button("Columns", f"Tick up to {MOST_PAIRED} columns.", "quiet", menu=menu)
        self.controls = [self.chooser, ControlHint("click a pair to plot it")]
        self.keeps_controls = True
        self.pressed.connect(self._show_pair)
        self.moved.connect(self._point)

    def legend(self, scene: Scene) -> list[Key]:
        return class_keys(scene.dataset, self.theme, held_out=False)

    def tabulate(self, scene: Scene) -> Tabulation:
        names = paired_columns(scene.dataset, scene.view)

        def work() -> list[NumberTable]:
            rows = zip(names, correlations(scene.dataset, names).tolist(), strict=True)
            return [NumberTable(["correlation", *names], [[name, *row] for name, row in rows])]

        return work

    def sentences(self, scene: Scene) -> Iterator[str]:
        names = paired_columns(scene.dataset, scene.view)
        yield f"A plot of each pair of {listing(names)}." if names[1:] else f"A histogram of {names[0]}."
        yield class_counts(scene.dataset)
        table = correlations(scene.dataset, names)
        pairs = [pair for pair in combinations(range(len(names)), 2) if np.isfinite(table[pair])]
        for one, other in sorted(pairs, key=lambda pair: -abs(table[pair]))[:1]:
            strongest = number(table[one, other], 2)
            yield f"The strongest correlation is {strongest}, of {names[one]} with {names[other]}."

    def compose(self, scene: Scene) -> None:
        dataset, self.grid = scene.dataset, None
        names = paired_columns(dataset, scene.view)
        if (text := f"{len(names)} of {count(len(dataset.columns), 'column')}") != self.chooser.text():
            self.chooser.setText(text)
        if not len(dataset):
            raise NotApplicable("There are no rows to plot.")
        if not names:
            raise NotApplicable("Tick some columns in the list below.")
        frame = self.set_axes((0, max(self.width(), 10), max(self.height(), 10), 0))
        line, notes = 1.3 * self.type.pixelSize(), _notes(dataset, names) if self.look.notes else ""
        footing = min(notes_height(notes, self.type, frame.width - 8), frame.height / 3)
        footing = footing if frame.standalone else line + 2
        room = (2.5 * line, 3, max(frame.width - 2.5 * line, 9), max(frame.height - footing - line - 3, 9))
        if len(names) > 2 and min(room[2] / 2, room[3]) < 1.2 * line * len(names):
            raise NotApplicable(
                f"There is too little room for {len(names)} columns. Choose fewer, or a larger size."
            )
        made = self._cells.get(
            (dataset, names, room, frame),
            partial(pair_marks, dataset, PairGrid(names, room, line), frame),
            work=(10 * len(dataset) + 20_000) * len(names) ** 2 + 400_000 * scene.in_gesture,
            subject=(scene.table_number, dataset.columns),
            throttle=scene.throttle,
        )
        if made is None:
            raise NotApplicable(self._cells.why_none("Drawing the pairs…"))
        self.grid, cells = made
        shown, chosen = set(scene.axes.names), list[Mark]()
        is_plotted = scene.projection == "columns" and not frame.standalone
        if is_plotted and len(shown) == 2 and shown <= set(self.grid.names):
            outline = self.grid.outline(*map(self.grid.names.index, scene.axes.names))
            chosen.append(Lines([outline], self.theme.accent, 2))
        footer = WrappedText((4, frame.height - footing, frame.width - 8, footing), notes)
        self.draw(
            {
                "cells": [cells],
                "chosen": chosen,
                "notes": [footer if frame.standalone else Note(notes, "bottom left")],
            }
        )

    def _point(self, pointer: Pointer) -> None:
        pair = self.grid and self.grid.pair_at(pointer.pixel)
        self.set_cursor(Qt.CursorShape.PointingHandCursor if pair else Qt.CursorShape.ArrowCursor)
        self.setToolTip(tip(f"{pair[1]} against {pair[0]}") if pair else "")

    def _show_pair(self, pointer: Pointer) -> None:
        document, pair = self.workspace.document, self.grid and self.grid.pair_at(pointer.pixel)
        if pair and set(pair) <= set(document.dataset.column_names):  # The picture can lag behind the table.
            if pair[0] not in document.dataset.input_names:  # A curve needs the target up.
                pair = pair[1], pair[0]
            show_columns(document, pair)
            document.look(panes=tuple(dict.fromkeys(("data", *document.view.panes))))
            self._tell(pair)

    def _tell(self, pair: tuple[str, str]) -> None:
        """Say whether the model has moved to the pair, which a click alone would not make plain."""
        document, names = self.workspace.document, listing(pair)
        dataset, used = document.dataset, document.setup.features.columns
        inputs = tuple(name for name in pair if name in dataset.input_names)
        if set(used or dataset.input_names) != set(inputs):
            use = partial(document.edit_setup, "Change the columns", {"features.columns": inputs})
            self.workspace.say(
                f"The plot shows {names}. The model keeps its columns.", ("Use only these", use)
            )
        elif leaks := [name for name in inputs if name not in fair_columns(dataset)]:
            self.workspace.warn(f"The model now uses {names}, but {leaks[0]} may give the label away.")
        elif inputs != pair:
            self.workspace.say(f"The model now predicts {pair[1]} from {pair[0]}.")
        else:
            self.workspace.say(f"The plot and the model now use {names}.")

    def _fill(self, menu: QMenu) -> None:
        document, entries = self.workspace.document, dict[str, QAction]()

        def choose(names: tuple[str, ...] | None) -> None:
            document.look(pairs=names)
            tick()

        def toggle(name: str) -> None:
            chosen = {*paired_columns(document.dataset, document.view)} ^ {name}
            choose(tuple(one for one in entries if one in chosen)[:MOST_PAIRED])

        def tick() -> None:
            chosen = paired_columns(document.dataset, document.view)
            for name, entry in entries.items():
                entry.setChecked(name in chosen)
                entry.setEnabled(name in chosen or len(chosen) < MOST_PAIRED)
            clear.setChecked(not chosen)

        target = tuple(column.name for column in document.dataset.columns if column.is_target)
        inputs = document.setup.features.columns or document.dataset.default_columns
        used = (*inputs[: MOST_PAIRED - len(target)], *target)
        about = f"The columns that the chosen model uses, up to {MOST_PAIRED}."
        add_entry(menu, "The model’s columns", partial(choose, used), about=about)
        clear = add_entry(menu, "None", partial(choose, ()), about="Untick every column.", checked=False)
        menu.addSeparator()
        for name in document.dataset.column_names:
            entries[name] = add_entry(menu, name, partial(toggle, name), checked=False)
        tick()
