"""The dataset's rows as a Qt model. Each edit of a cell is an edit of the document."""

from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from workbench.core.data.dataset import Dataset, masks_of
from workbench.core.errors import WorkbenchError
from workbench.core.wording import number
from workbench.live.workspace import Workspace
from workbench.ui.controls.numbers import parse_number
from workbench.ui.style.icons import class_icon
from workbench.ui.style.theme import current_theme

Index = QModelIndex | QPersistentModelIndex
ItemRole = Qt.ItemDataRole
_TOP = QModelIndex()
_USES = ("train", "held out")


def _spelled(value: float) -> str:
    return "missing" if np.isnan(value) else number(value, 7)


class RowsModel(QAbstractTableModel):
    """Its columns are the label (one for each, if there are several), the values, and the row's use."""

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self.dataset = workspace.document.dataset

    def show_dataset(self, dataset: Dataset) -> None:
        old = self.dataset
        if dataset.ids is old.ids and self._titles(dataset) == self._titles(old):
            self.dataset = dataset
            self.dataChanged.emit(self.index(0, 0), self.index(len(dataset) - 1, self.columnCount() - 1))
        else:
            self.beginResetModel()
            self.dataset = dataset
            self.endResetModel()

    @staticmethod
    def _titles(dataset: Dataset) -> tuple[str, ...]:
        labels = dataset.classes if dataset.labels.multilabel else (dataset.labels.name,)
        return (*labels, *dataset.column_names, "use")

    @property
    def _first_value(self) -> int:
        return len(self.dataset.classes) if self.dataset.labels.multilabel else 1

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.dataset)

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else self._first_value + len(self.dataset.columns) + 1

    def flags(self, index: Index) -> Qt.ItemFlag:
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = ItemRole.DisplayRole) -> Any:
        if role != ItemRole.DisplayRole:
            return None
        return (
            self._titles(self.dataset)[section] if orientation == Qt.Orientation.Horizontal else section + 1
        )

    def choices(self, column: int) -> tuple[str, ...] | None:
        """Return what a cell may hold, unless it is a number."""
        dataset, place = self.dataset, column - self._first_value
        if place < 0:
            return ("0", "1") if dataset.labels.multilabel else dataset.classes
        return dataset.columns[place].levels if place < len(dataset.columns) else _USES

    def longest_number(self, column: int) -> str:
        values = np.unique(self.dataset.values[:, column - self._first_value]).tolist()
        return max(map(_spelled, values), key=len, default="")

    def value(self, index: Index) -> float:
        """Return a number, or a place among the `choices`."""
        dataset, row, place = self.dataset, index.row(), index.column() - self._first_value
        if place < 0:
            labels = dataset.labels
            return float(labels.membership[row, index.column()] if labels.multilabel else labels.codes[row])
        return float(dataset.values[row, place] if place < len(dataset.columns) else dataset.held_out[row])

    def data(self, index: Index, role: int = ItemRole.DisplayRole) -> Any:
        if role in (ItemRole.DisplayRole, ItemRole.EditRole):
            value, choices = self.value(index), self.choices(index.column())
            if choices and not np.isnan(value):
                return choices[int(value)]
            return _spelled(value) if role == ItemRole.DisplayRole else "" if np.isnan(value) else repr(value)
        if role == ItemRole.TextAlignmentRole and self.choices(index.column()) is None:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role == ItemRole.DecorationRole and index.column() == 0 and not self.dataset.labels.multilabel:
            return class_icon(int(self.value(index)), current_theme())
        return None

    def setData(self, index: Index, text: Any, role: int = ItemRole.EditRole) -> bool:
        document, choices = self._workspace.document, self.choices(index.column())
        if document.dataset is not self.dataset or text == self.data(index, ItemRole.EditRole):
            return False
        try:
            value = choices.index(text) if choices else parse_number(text) if text.strip() else np.nan
        except WorkbenchError as error:
            self._workspace.warn(str(error))
            return False
        document.edit_data("Edit a cell", self._with(index, value))
        self.show_dataset(document.dataset)
        return True

    def _with(self, index: Index, value: float) -> Dataset:
        dataset, rows, place = self.dataset, np.array([index.row()]), index.column() - self._first_value
        if place == len(dataset.columns):
            held_out = dataset.held_out.copy()
            held_out[rows] = value
            return replace(dataset, held_out=held_out)
        if place >= 0:
            return dataset.with_values(rows, [place], np.array([[value]]))
        if dataset.labels.multilabel:
            return dataset.with_masks(rows, dataset.labels.masks[rows] ^ masks_of([index.column()]))
        return dataset.with_masks(rows, masks_of([int(value)]))
