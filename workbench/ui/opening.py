"""Brings a table into the window. It is read off the GUI thread, and taken in as one undoable edit."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QFileDialog, QWidget

from workbench.core.dataset import Dataset
from workbench.core.editing import with_new_data
from workbench.core.wording import count
from workbench.live.bench import Bench
from workbench.ui.actions import Actions

if TYPE_CHECKING:
    from workbench.live.importing import Draft, Source
    from workbench.ui.dialogs.table_dialog import TableDialog

_FILTERS = ["Tables (*.csv *.tsv *.txt *.data *.dat)", "All files (*)"]


def ask_for_file(parent: QWidget, title: str, filters: list[str], then: Callable[[str], None]) -> QFileDialog:
    dialog = QFileDialog(parent, title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setNameFilters(filters)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.fileSelected.connect(then)
    dialog.open()
    return dialog


class Opener(QObject):
    def __init__(self, bench: Bench, window: QWidget) -> None:
        super().__init__(window)
        self._bench, self._window = bench, window
        self._draft: Draft | None = None
        self.dialog: TableDialog | None = None

    def add_actions(self, actions: Actions) -> None:
        ask = partial(ask_for_file, self._window, "Open", _FILTERS, self.open)
        actions.add("open", "Open…", "Open a table", ask, QKeySequence.StandardKey.Open)
        actions.add(
            "read again",
            "Label and columns…",
            "Change how the last table is read",
            self.review,
            enabled=lambda: self._draft,
        )

    def open(self, path: str, *, preview: bool = True) -> None:
        from workbench.files.tables import load_table

        self._read(Path(path).name, partial(load_table, path), preview)

    def review(self) -> None:
        from workbench.ui.dialogs.table_dialog import TableDialog

        if self._draft:
            if self.dialog is None:
                self.dialog = TableDialog(self._bench, self._window)
                self.dialog.confirmed.connect(self._take)
            self.dialog.start(self._draft)

    def _read(self, name: str, source: "Source", preview: bool) -> None:
        from workbench.live.importing import Draft

        def arrived(draft: Draft) -> None:
            self._draft = draft
            if draft.dataset is not None and not preview:
                self._take(draft, None)
            else:
                self.review()

        self._bench.task.start(f"Reading {name}…", lambda: Draft.read(name, source), arrived)

    def _take(self, draft: "Draft", shown: tuple[str, ...] | None) -> None:
        assert draft.dataset is not None
        document, self._draft = self._bench.document, draft
        document.edit(
            f"Open {draft.name}", with_new_data(document.project, draft.dataset, shown), new_table=True
        )
        if shown:
            document.look(shown=shown, window=None, equal_aspect=None)
        self._bench.playback.to_end()
        self._bench.say(_summary(draft.dataset), offer=("Label and columns…", self.review))


def _summary(dataset: Dataset) -> str:
    classes = count(
        len(dataset.classes), *(("label",) if dataset.labels.multilabel else ("class", "classes"))
    )
    return " ".join([f"{count(len(dataset), 'row')}, {classes} in “{dataset.labels.name}”.", *dataset.notes])
