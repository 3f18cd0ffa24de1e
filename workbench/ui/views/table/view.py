"""The rows as a table that can be edited, and that shares the plot's selection."""

import math
from typing import ClassVar

import numpy as np
from PySide6.QtCore import QAbstractItemModel, QItemSelection, QItemSelectionModel, QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QComboBox,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from workbench.core.arrays import Ints
from workbench.live.state.document import NO_ROWS
from workbench.live.state.scene import Scene
from workbench.live.workspace import Workspace
from workbench.ui.controls.widgets import described
from workbench.ui.views.table.model import Index, RowsModel

_MOST_STRETCHES = 2_000  # Qt is slow with more separate stretches of selected rows.
_MOST_MEASURED = 500  # Rows. A longer table's columns have room for any number.


class _CellDelegate(QStyledItemDelegate):
    def __init__(self, rows: RowsModel) -> None:
        super().__init__(rows)
        self._rows = rows

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        if (choices := self._rows.choices(index.column())) is None:
            return super().createEditor(parent, option, index)
        box = QComboBox(parent)
        box.addItems(choices)
        box.activated.connect(lambda: self.commitData.emit(box))
        return box

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if isinstance(editor, QComboBox):
            model.setData(index, editor.currentText())
        else:
            super().setModelData(editor, model, index)


class TablePane(QTableView):
    title: ClassVar[str] = "Table"
    group: ClassVar[str] = ""
    about: ClassVar[str] = "The rows themselves. Double-click a cell to edit it."

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        described(self, self.title, self.about)
        self.controls: list[QWidget] = []
        self._document, self.rows = workspace.document, RowsModel(workspace, self)
        self._selected: Ints | None = None
        self._sized: object = None
        # The columns' widths with room for any number, and as they were last set.
        self._roomy: list[int] = []
        self._widths: list[int] = []
        self._is_measured = False
        self._following = False
        self.setModel(self.rows)
        self.setItemDelegate(_CellDelegate(self.rows))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setIconSize(QSize(14, 14))
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionsClickable(header is self.verticalHeader())
            header.setHighlightSections(False)
        self.selectionModel().selectionChanged.connect(self._share_selection)

    def show_scene(self, scene: Scene) -> None:
        self._following = True
        dataset = scene.dataset
        if dataset is not self.rows.dataset:
            self._selected = self._selected if dataset.ids is self.rows.dataset.ids else None
            self.rows.show_dataset(dataset)
            self._is_measured = False
        heading = (dataset.columns, dataset.classes, dataset.labels.multilabel, self.font())
        if heading != self._sized:
            self._sized = heading
            self._size_columns()
        if not (self._is_measured or scene.in_gesture):
            self._fit_columns()
        if self._selected is None or not np.array_equal(scene.selection, self._selected):
            self._selected = scene.selection
            self._highlight(dataset.rows_of(scene.selection))
        self._following = False

    def _size_columns(self) -> None:
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        measure = self.fontMetrics().horizontalAdvance
        self._roomy, self._widths = [], []
        for column in range(self.rows.columnCount()):
            widest = max(map(measure, (self.rows.choices(column) or ("−0.0000000",))[:50]))
            self._roomy.append(self._width(column, widest + 22 * (column == 0)))
        self._fit_columns()

    def _width(self, column: int, widest: int) -> int:
        measure = self.fontMetrics().horizontalAdvance
        title = measure(self.rows.headerData(column, Qt.Orientation.Horizontal)) + 20
        return min(max(widest + 12, title), measure("m" * 16))

    def _fit_columns(self) -> None:
        """Narrow the columns of short numbers, if the table then need not scroll sideways."""
        self._is_measured, widths, room = True, self._roomy, self.viewport().width()
        columns, excess = range(len(widths)), sum(widths) - room
        is_small = len(widths) == self.rows.columnCount() and len(self.rows.dataset) <= _MOST_MEASURED
        if excess > 0 and is_small and sum(self._width(column, 0) for column in columns) <= room:
            spare = [max(0, widths[column] - self._least_width(column)) for column in columns]
            if sum(spare) >= excess:
                widths = [
                    full - math.ceil(slack * excess / sum(spare))
                    for full, slack in zip(widths, spare, strict=True)
                ]
        if widths != self._widths:  # Else those that the user has dragged stay.
            self._widths = widths
            for column, width in enumerate(widths):
                self.setColumnWidth(column, width)

    def _least_width(self, column: int) -> int:
        if self.rows.choices(column) is not None:
            return self._roomy[column]
        return self._width(column, self.fontMetrics().horizontalAdvance(self.rows.longest_number(column)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def _highlight(self, rows: Ints) -> None:
        selection, last = QItemSelection(), self.rows.columnCount() - 1
        ends = np.flatnonzero(np.diff(rows, append=-1) != 1)[:_MOST_STRETCHES]
        for first, end in zip([0, *(ends + 1)], ends, strict=False):
            selection.select(self.rows.index(int(rows[first]), 0), self.rows.index(int(rows[end]), last))
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        if len(rows):
            self.scrollTo(self.rows.index(int(rows[0]), max(self.columnAt(0), 0)))

    def _share_selection(self) -> None:
        if not self._following:
            selection, ids = self.selectionModel().selection(), self.rows.dataset.ids
            stretches = (selection.at(index) for index in range(selection.count()))
            self._selected = np.unique(
                np.concatenate([NO_ROWS, *(ids[s.top() : s.bottom() + 1] for s in stretches)])
            )
            self._document.select(self._selected)
