from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from workbench.core.data.dataset import Column, Dataset, Labels, masks_of
from workbench.core.models.setup import Setup
from workbench.core.project.lesson import MAX_TEXT, pieces
from workbench.core.project.project import Lesson, Project, Step
from workbench.core.project.view import View
from workbench.live.lessons.visit import Visit
from workbench.ui.export.headless import export_picture
from workbench.ui.style import typeset
from workbench.ui.style.typeset import MAX_NESTING, typeset_or_none

MATRIX = r"\begin{pmatrix} a & b \\ c & d \\ e & f \end{pmatrix}"
SLOW = [
    "x^{" * 25 + "x" + "}" * 25,
    "{" * (MAX_NESTING + 1) + "x" + "}" * (MAX_NESTING + 1),
    "{" * MAX_NESTING + "x+" * 130 + "}" * MAX_NESTING,
    r"\frac{1}{" * 25 + "x" + "}" * 25,
    r"\sqrt{" * 25 + "x" + "}" * 25,
    r"\left(" * 20 + "x" + r"\right)" * 20,
    r"\matrix{" * 25 + "x" + "}" * 25,
    r"\pmatrix{" * 25 + "x" + "}" * 25,
    r"x^\sqrt " * 30 + "x",
    r"\boxed " * 30 + "x",
    r"\color{red}x" * 24,
    r"\left(\rule{1em}{9999999em}\right)",
    r"\overbrace{\hspace{99999in}}",
    r"\ne\tag{1}wcommand\a x",
]


@pytest.mark.parametrize("latex", SLOW)
def test_a_slow_formula_never_reaches_the_typesetter(latex, monkeypatch):
    reached = []
    monkeypatch.setattr(typeset, "typeset", lambda *given: reached.append(given))
    assert len(latex) <= 300 and typeset_or_none(latex) is None and not reached


@pytest.mark.parametrize(
    "latex",
    [
        "x^{" * MAX_NESTING + "x" + "}" * MAX_NESTING,
        MATRIX,
        r"p(x) = \frac{1}{\sqrt{(2\pi)^{d} |\Sigma|}}"
        r" e^{-\frac{1}{2}\left(x-\mu_{k}\right)^{\top}\Sigma^{-1}\left(x-\mu_{k}\right)}",
        r"J = -\frac{1}{n}\sum_{i=1}^{n}\left[y_{i}\log\left(\frac{1}{1+e^{-\left(b+w^{\top}x_{i}\right)}}"
        r"\right)+(1-y_{i})\log\left(1-\frac{1}{1+e^{-\left(b+w^{\top}x_{i}\right)}}\right)\right]",
    ],
)
def test_the_limits_are_above_real_use(latex):
    assert typeset_or_none(latex, displayed=True)


def test_double_signs_display_a_formula():
    assert pieces("a $$ x $$ $y$$z$") == [("a ", 0), (" x ", 2), (" ", 0), ("y", 1), ("z", 1)]


def show(user, text, task=""):
    step = Step(user.document.project, user.document.view, "Title", text, task)
    user.workspace.tutor.start(Visit(Lesson("Lesson", (step,))))
    return user.settle().window.lesson_card


def page_of(user, text):
    return show(user, text).text.page(400)


def test_qt_orders_and_breaks_the_lines(user):
    page = page_of(user, "שלום $x$ עולם $y^2$")
    line, ((_, first), (_, second)) = page.layouts[0].lineAt(0), page.formulas
    assert 401 > line.cursorToX(1)[0] > first.right() > first.left() > line.cursorToX(8)[0] > second.right()
    page = page_of(user, "分类器" * 60)
    layout = page.layouts[0]
    assert layout.lineCount() > 1 and layout.lineAt(0).naturalTextWidth() <= 400
    page = page_of(user, "one\r\n<b>two</b>\n\nthree $$\\frac{$$")
    assert [one.text() for one in page.layouts] == ["one", "<b>two</b>", "three $$\\frac{$$"]


def test_formulas_have_room_and_sit_on_the_baseline(user):
    page = page_of(user, f"😀 a ${MATRIX}$ b\n$$\\sum_{{i=1}}^n x_i$$.\nc ${'x+' * 70}x$")
    (matrix, inline), (_, displayed), (_, wide) = page.formulas
    assert 0 <= inline.top() < inline.bottom() <= displayed.top() < displayed.bottom() <= wide.top()
    assert wide.bottom() <= page.height and wide.right() <= 400
    assert displayed.center().x() == pytest.approx(200, abs=5) and len(page.layouts) == 3
    line = page.layouts[0].lineAt(0)
    assert (inline.left(), inline.right()) == pytest.approx(
        (line.cursorToX(5)[0], line.cursorToX(6)[0]), abs=1
    )
    descent = matrix.descent * inline.height() / matrix.height
    assert inline.bottom() - descent == pytest.approx(line.y() + line.ascent(), abs=0.1)


def test_a_long_step_scrolls_and_a_short_one_does_not(user):
    long = ("A line of words.\n" * 99)[:MAX_TEXT]
    card = show(user, long, long)
    bar = card.body.verticalScrollBar()
    user.until(lambda: bar.maximum() > 0 and card.height() > 200)
    assert user.window.height() == 768 and card.height() < 0.36 * 768
    assert card.task.height() >= card.task.heightForWidth(card.task.width())
    QTest.keyClick(card.body, Qt.Key.Key_Down)
    assert bar.value() > 0
    show(user, "Short.")
    user.until(lambda: bar.maximum() == 0 and card.height() < 80)


def test_a_long_text_keeps_the_editors_size(user):
    editor = user.menu("add step").window.teaching.editor
    size = editor.size()
    editor.words.text.setPlainText("A line.\n" * 120)
    assert user.settle() and editor.size() == size


@pytest.mark.sampled(".svg")
@pytest.mark.parametrize("suffix", [".svg", ".pdf"])
def test_no_name_spoils_a_picture(start, tmp_path, suffix):
    odd = "\x00\x01\x08\x0b\x0c\x1b\ufffe\uffff\udc00-\ud800"
    columns = [Column(f"size{odd}"), Column(f"kind{odd}", (f"low{odd}", f"high{odd}"))]
    labels = Labels((f"cat{odd}", f"dog{odd}"), masks_of([0, 1, 0, 1]))
    dataset = Dataset.of(columns, np.array([[0.0, 0], [1, 1], [2, 1], [3, 0]]), labels, name=odd)
    project = Project(dataset, (Setup(name=f"mine{odd}"),))
    project = replace(project, lesson=Lesson(odd, (Step(project, View(), odd, odd),)))
    export_picture(project, View(), path := tmp_path / f"plot{suffix}", plot="all")
    if suffix == ".svg":
        words = "".join(ElementTree.parse(path).getroot().itertext())
    else:
        document = pypdfium2.PdfDocument(path)
        words = "".join(document[0].get_textpage().get_text_range().split())
        document.close()
    assert all(name in words for name in ("size", "kind", "cat", "dog", "mine")), words
