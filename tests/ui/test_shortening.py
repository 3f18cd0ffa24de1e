"""Names lose whole words, and only where they do not fit."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QEvent
from PySide6.QtGui import QFontMetricsF, QHelpEvent
from PySide6.QtWidgets import QApplication, QStyleOptionViewItem, QTableWidget, QTableWidgetItem, QToolTip

import workbench
from workbench.files.samples import SAMPLES
from workbench.ui.canvas.canvas import Canvas
from workbench.ui.canvas.sheet import Line, Sheet, line_height
from workbench.ui.controls.drop_downs import Choice, Picker
from workbench.ui.controls.whole_words import WholeWordCells
from workbench.ui.style.shortening import in_letters, on_two_lines, shortened


@pytest.mark.parametrize(
    ("text", "most", "kept", "expected"),
    [
        ("out-of-bag squared error", 24, "start", "out-of-bag squared error"),
        ("out-of-bag squared error", 22, "start", "out-of-bag squared…"),
        ("Logistic · Gradient descent", 12, "ends", "Logistic…"),
        ("fractal_dimension_worst", 16, "ends", "fractal…worst"),
        ("Sepal.Length.cm", 13, "start", "Sepal.Length…"),
        ("SalePriceMinuteMaid", 12, "start", "SalePrice…"),
        ("age ≤ 30, width > 12.125", 12, "end", "…> 12.125"),
        ("Donaudampfschiff", 8, "start", "Donauda…"),
        ("two\nlines", 20, "ends", "two lines"),
        ("name", 0, "ends", ""),
    ],
)
def test_whole_words_are_left_out(text, most, kept, expected):
    assert in_letters(text, most, kept) == expected


@pytest.mark.parametrize("kept", ["start", "ends"])
@pytest.mark.parametrize(
    "names",
    [
        ("radius_mean", "radius_worst", "texture_mean", "texture_worst"),
        ("the reading of the left sensor at the end", "the reading of the right sensor at the end"),
        tuple(SAMPLES["cancer"].load().column_names),
    ],
)
def test_shortened_names_still_differ(qapp, names, kept):
    metrics = QFontMetricsF(qapp.font())
    for room in (metrics.horizontalAdvance("n" * letters) for letters in (10, 14, 20)):
        shown = [shortened(metrics, name, room, kept, names) for name in names]
        assert len(set(shown)) == len(names) and max(map(metrics.horizontalAdvance, shown)) <= room


@pytest.mark.parametrize(("most", "expected"), [(16, "mean…length_mm"), (12, "mean…length…")])
def test_a_heading_keeps_the_word_that_says_what_its_numbers_are(most, expected):
    headings = ("mean bill_length_mm", "mean bill_depth_mm")
    assert in_letters(headings[0], most, among=headings) == expected


def test_a_name_wraps_between_its_words():
    assert on_two_lines("bill_length_mm", 12) == ("bill_length_", "mm")
    assert on_two_lines("mean radius", 3) == ("mean", "radius") and on_two_lines("age", 2) == ("age", "")


def test_no_file_lets_qt_cut_a_word():
    sources = Path(workbench.__file__).parent.rglob("*.py")
    assert [path.name for path in sources if b"elidedText" in path.read_bytes()] == []


def tooltip_of(widget, place):
    QApplication.sendEvent(widget, QHelpEvent(QEvent.Type.ToolTip, place, widget.mapToGlobal(place)))
    text = QToolTip.text()
    QToolTip.hideText()
    return text


def test_drop_downs_and_cells_keep_whole_words_and_tell_the_rest(qtbot):
    name = "Bayesian logistic regression"
    box, picker, table = Choice("Kind", "A kind."), Picker("Kind", "A kind.", 20), QTableWidget(1, 1)
    room = box.fontMetrics().horizontalAdvance("Bayesian logistic…")
    for one in (box, picker):
        one.offer({0: name}, 0)
    box.setFixedWidth(room + 45)
    table.setItemDelegate(cells := WholeWordCells(table))
    table.setItem(0, 0, QTableWidgetItem(name))
    table.setColumnWidth(0, room + 25)
    for one in (box, picker, table):
        qtbot.addWidget(one)
        one.show()
    table.initViewItemOption(option := QStyleOptionViewItem())
    option.rect = table.visualRect(index := table.model().index(0, 0))
    cells.initStyleOption(option, index)
    assert box.shown_text() == picker.text() == option.text == "Bayesian logistic…"
    assert name in tooltip_of(table.viewport(), option.rect.center()) and name in picker.toolTip()
    assert f"{name}<br>A kind." in tooltip_of(box, box.rect().center())
    table.resizeColumnsToContents()
    assert table.columnWidth(0) > table.fontMetrics().horizontalAdvance(name)


def test_a_plot_tells_the_whole_of_a_name_that_is_pointed_at(qtbot):
    qtbot.addWidget(canvas := Canvas())
    canvas.resize(220, 120)
    canvas.show()
    names = [f"the reading of the {side} sensor at the very end" for side in ("left", "right")]
    canvas.set_axes((0, 220, 120, 0), None, None)
    canvas.draw({"table": [Sheet([Line([name, "1.5"]) for name in names])]})
    line = line_height(canvas.type.pixelSize())
    for row, name in enumerate(names):
        place = canvas.position_of(np.array([30, (row + 0.5) * line])).toPoint()
        assert name in tooltip_of(canvas.viewport(), place)


@pytest.mark.slow
def test_the_models_list_has_whole_names_and_the_percentage_wrong(user):
    first, second = user.window.side.models.buttons[:2]
    user.choose("model.optimizer", "Gradient descent")
    wrong = user.fresh_fit().classifier.predict(user.dataset.values).codes != user.dataset.labels.codes
    assert first.words[1] == f"{wrong.mean():.1%} wrong" and first.fitted_title()[0] == "Logistic · GD"
    assert "Gradient descent" in first.toolTip()
    assert user.push("+ Compare").choose("model", "Gaussian classifier") and second.fitted_title()[0] == "QDA"
    assert user.choose("model.covariance", "Shared (LDA)") and second.fitted_title()[0] == "LDA"
    project = user.document.project
    names = [f"The model that was fitted {when} the rows were cleaned" for when in ("before", "after")]
    setups = tuple(replace(one, name=name) for one, name in zip(project.setups, names, strict=True))
    user.document.edit("Rename", replace(project, setups=setups))
    assert user.settle() and "before" in first.fitted_title()[0] and "after" in second.fitted_title()[0]
