"""The marks: a row for each file, and a column for each question."""

from dataclasses import replace
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QTableView

from workbench.core.questions.marking import question_of
from workbench.files.marking.sheet import FinalMark, MarkSheet, MarkState, SheetRow, marks_in_words
from workbench.ui.controls.whole_words import WholeWordCells
from workbench.ui.controls.widgets import tip
from workbench.ui.forms.questions.options import verdict_colour
from workbench.ui.style.theme import current_theme

ItemRole = Qt.ItemDataRole
Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_WIDEST_ID = 110  # Pixels.


class StateLook(NamedTuple):
    sign: str
    words: str


STATES: dict[MarkState, StateLook] = {
    "right": StateLook("✓", "right"),
    "partial": StateLook("", "partly right"),
    "wrong": StateLook("✗", "wrong"),
    "unanswered": StateLook("–", "unanswered"),
    "awaiting": StateLook("…", "to mark by hand"),
    "unmarked": StateLook("?", "not marked"),
    "void": StateLook("", "void"),
}


def verdict_in_words(mark: FinalMark) -> str:
    if mark.decided_share is None or mark.earned is None:
        return STATES[mark.state].words
    yours = f"you gave {marks_in_words(mark.earned)} of {marks_in_words(mark.worth)}"
    if mark.judged is None or mark.judged.mark.is_right is None:
        return yours
    return f"{yours}, where it was marked {'right' if mark.judged.mark.is_right else 'wrong'}"


def row_notes(row: SheetRow) -> str:
    """Return the flags and the notes. That an answer awaits a mark is left to its cell."""
    marks = {place: one for place, one in row.marks.items() if one.state != "awaiting" or one.lapsed}
    return f"{row.flags} {replace(row, marks=marks).notes}".strip()


class MarksModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.sheet: MarkSheet | None = None
        self.columns: list[str | int] = []  # A heading, or a step's place.
        self._order: list[int] = []  # Places in the sheet. A decision moves no row under the user's hand.

    @property
    def rows(self) -> list[SheetRow]:
        return [self.row_at(place) for place in range(len(self._order))]

    def row_at(self, place: int) -> SheetRow:
        assert self.sheet
        return self.sheet.rows[self._order[place]]

    def fill(self, sheet: MarkSheet) -> None:
        self.beginResetModel()
        self.sheet, self.columns = sheet, ["Student", "Status", "Total", *sheet.lesson.asking, "Note"]
        self._order = sorted(range(len(sheet.rows)), key=lambda place: _usual_order(sheet.rows[place]))
        self.endResetModel()

    def revise(self, sheet: MarkSheet) -> None:
        """Show the same files under other decisions."""
        self.sheet, last = sheet, len(self.columns) - 1
        self.dataChanged.emit(self.index(0, 0), self.index(len(self._order) - 1, last))
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, last)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self._order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = ItemRole.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:  # It is hidden, but a screen reader names the row by it.
            is_asked = role == ItemRole.DisplayRole and 0 <= section < self.rowCount()
            return self.data(self.index(section, 0)) if is_asked else None
        if section >= len(self.columns) or not (sheet := self.sheet):
            return None
        heading = self.columns[section]
        if role == ItemRole.AccessibleTextRole and isinstance(heading, int):
            return f"Step {heading + 1}"
        if role == ItemRole.DisplayRole:
            return str(heading + 1) if isinstance(heading, int) else heading
        if role == ItemRole.ToolTipRole and heading == "Total":
            return tip(f"Out of {marks_in_words(sheet.maximum)}")
        if role == ItemRole.ToolTipRole and isinstance(heading, int):
            worth = f"worth {marks_in_words(sheet.worth[heading])}" if heading in sheet.worth else "void"
            return tip(f"Step {heading + 1}, {worth}: {question_of(sheet.lesson.steps[heading]).prompt}")
        return None

    def data(self, index: Index, role: int = ItemRole.DisplayRole) -> Any:
        row, heading = self.row_at(index.row()), self.columns[index.column()]
        mark = row.marks.get(heading) if isinstance(heading, int) else None
        if role == ItemRole.DisplayRole:
            return " ".join(_cell(row, heading)[0].split())
        if role == ItemRole.AccessibleTextRole and mark:  # Its colour and sign are not spoken.
            return f"{self.data(index).strip('✓✗–…? ')} {verdict_in_words(mark)}".strip()
        if role == ItemRole.ToolTipRole and (about := _cell(row, heading)[1]):
            return tip(about)
        if role == ItemRole.TextAlignmentRole and (isinstance(heading, int) or heading == "Total"):
            return Qt.AlignmentFlag.AlignCenter
        if role == ItemRole.ForegroundRole and not row.counts:
            return QColor(verdict_colour(None))
        return _look(mark, role) if mark else None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        if not (self.sheet and 0 <= column < len(self.columns)):
            return
        heading, rows = self.columns[column], self.sheet.rows

        def key(place: int) -> tuple[float, str]:
            row = rows[place]
            mark = row.marks.get(heading) if isinstance(heading, int) else None
            amount = row.total if heading == "Total" else mark.earned if mark else None
            return amount or 0, _cell(row, heading)[0].casefold()

        self.beginResetModel()
        self._order.sort(key=key, reverse=order == Qt.SortOrder.DescendingOrder)
        # Empty cells go last either way.
        self._order.sort(key=lambda place: not _cell(rows[place], heading)[0])
        self.endResetModel()


def _look(mark: FinalMark, role: int) -> QColor | QFont | None:
    """Return a cell's colours or font. The lecturer's marks are bold numbers, and a comment underlines."""
    theme, is_decided = current_theme(), mark.decided_share is not None and not mark.is_void
    if role == ItemRole.FontRole and (is_decided or mark.comments):
        font = QFont()
        font.setBold(is_decided)
        font.setUnderline(bool(mark.comments))
        return font
    if role == ItemRole.BackgroundRole and mark.is_void:
        return QColor(theme.window)
    if role == ItemRole.BackgroundRole and is_decided:
        return QColor(theme.warning)
    if role == ItemRole.ForegroundRole and not is_decided and mark.state in ("right", "wrong", "unanswered"):
        return QColor(verdict_colour(None if mark.state == "unanswered" else mark.state == "right"))
    return None


def _usual_order(row: SheetRow) -> tuple[bool, bool, str, bool]:
    """Return a key that sorts what needs a look first, and keeps a student's files together."""
    is_settled = bool(row.marks) or row.status == "repeated"
    return row.status == "not a hand-in", is_settled, row.key, not row.counts


def _cell(row: SheetRow, heading: str | int) -> tuple[str, str]:
    """Return a cell's text and its tooltip."""
    file, hand_in = row.source.file, row.source.hand_in
    if isinstance(heading, int):
        return _mark_cell(row.marks[heading]) if row.marks else ("", "")
    if heading == "Student":
        return (
            (row.student, f"{row.student}\n{file}\n{hand_in.time}")
            if hand_in
            else (file.split(".zip/", 1)[-1], file)
        )
    if heading == "Total":
        total = "" if row.total is None else marks_in_words(row.total)
        return (total, "") if row.is_complete else (f"{total}+", "Some answers have no mark yet.")
    return (
        (row.status, f"{row.status}\n{row_notes(row)}".strip())
        if heading == "Status"
        else (row_notes(row),) * 2
    )


def _sign(mark: FinalMark) -> str:
    if mark.decided_share is None or mark.earned is None:
        return STATES[mark.state].sign
    return marks_in_words(round(mark.earned, 2))


def _mark_cell(mark: FinalMark) -> tuple[str, str]:
    given = mark.judged.mark.given if mark.judged and not mark.is_by_hand else mark.words[:200]
    about = [verdict_in_words(mark).capitalize() + f": {given}" * bool(given), mark.remark, *mark.comments]
    return _sign(mark), "\n".join(filter(None, about))


class MarksTable(QTableView):
    typed = Signal(str)  # The first sign of a mark, or "" for Enter.

    def __init__(self, model: MarksModel) -> None:
        super().__init__(wordWrap=False)
        self.setTabKeyNavigation(False)
        self._model = model
        self.setAccessibleName("Marks")
        self.setModel(model)
        self.setItemDelegate(WholeWordCells(self))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        header = self.horizontalHeader()
        header.setStretchLastSection(True)
        header.setHighlightSections(False)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)

    @property
    def chosen(self) -> SheetRow | None:
        index = self.currentIndex()
        return self._model.row_at(index.row()) if index.isValid() else None

    def fill(self, sheet: MarkSheet) -> None:
        """Show another set of files. The file that was selected stays so."""
        chosen, heading = self.chosen, self.currentIndex().column()
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self._model.fill(sheet)
        metrics = self.fontMetrics()
        self.resizeColumnToContents(0)
        widths = {"Student": min(self.columnWidth(0), _WIDEST_ID), "Note": 160}
        widths |= {"Status": metrics.horizontalAdvance("superseded") + 12}
        widths |= {"Total": metrics.horizontalAdvance("00.00") + 16}
        for place, one in enumerate(self._model.columns):
            self.setColumnWidth(place, widths.get(str(one), metrics.horizontalAdvance("0.0") + 12))
        self._widen_for_marks()
        for place, row in enumerate(self._model.rows):
            if chosen and row.source.file == chosen.source.file:
                self.setCurrentIndex(self._model.index(place, min(heading, self._model.columnCount() - 1)))

    def revise(self, sheet: MarkSheet) -> None:
        self._model.revise(sheet)
        self._widen_for_marks()

    def _widen_for_marks(self) -> None:
        """Widen a question's column for a mark such as 0.25, which must not be cut short."""
        bold, rows = QFont(self.font()), self._model.rows
        bold.setBold(True)
        for column, place in enumerate(self._model.columns):
            if isinstance(place, int):
                signs = {_sign(row.marks[place]) for row in rows if row.marks}
                width = max(map(QFontMetrics(bold).horizontalAdvance, signs), default=0) + 10
                self.setColumnWidth(column, max(width, self.columnWidth(column)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.currentIndex().isValid():  # The answer that opens below may have covered its row.
            self.scrollTo(self.currentIndex())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        index = self.currentIndex()
        is_on_a_mark = index.isValid() and isinstance(self._model.columns[index.column()], int)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.typed.emit("")
        elif is_on_a_mark and (event.text().isdecimal() or event.text() in (".", ",")):
            self.typed.emit(event.text())
        else:
            super().keyPressEvent(event)
