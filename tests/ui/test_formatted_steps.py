"""Formatted text, pictures and clicks, on the lesson's card and on a page."""

import io
from dataclasses import replace

import numpy as np
import pypdfium2
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QFont, QImage, QPainter, QPdfWriter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from workbench.core.project.project import Lesson, Step
from workbench.files.step_pictures import read_picture
from workbench.live.lessons.visit import Visit
from workbench.ui.application.process import prepare
from workbench.ui.style.font import FAMILY
from workbench.ui.style.text_layout import ProseLayout, set_text
from workbench.ui.style.typeset import typeset_or_none

ITEMS = "# Plan\n- One **bold**\n> - Two\n> [picture 1]"


@pytest.fixture
def picture():
    Image.new("RGB", (800, 600), "red").save(stream := io.BytesIO(), "PNG")
    return read_picture(stream.getvalue(), "A red field")


@pytest.fixture
def font(qapp):
    prepare()
    (made := QFont(FAMILY)).setPixelSize(16)
    return made


def follow(user, *steps, presented=False):
    scene = Step(user.document.project, user.document.view, "Title")
    user.workspace.tutor.start(Visit(Lesson("Lesson", tuple(replace(scene, **one) for one in steps))))
    if presented:
        user.window.setWindowState = lambda state: None
        user.window.presentation._screen_height = lambda: 768
        user.window.teaching.present(True)
    return user.settle().settle().window.lesson_card


def press(user, key):
    QTest.keyClick(user.window, key)
    user.settle()


def pixels(widget):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3]


def red(widget):
    return int((pixels(widget) == (255, 0, 0)).all(axis=2).sum())


def described_pictures(card):
    faces = (QAccessible.queryAccessibleInterface(one) for one in card.text.findChildren(QLabel))
    return [(one.role(), one.text(QAccessible.Text.Name)) for one in faces if not one.state().invisible]


def test_items_come_and_go_a_click_at_a_time_and_nothing_moves(user, picture):
    card = follow(user, {"text": ITEMS, "pictures": (picture,)}, {"text": "> Last"}, presented=True)
    tutor, size, first = user.workspace.tutor, card.text.size(), pixels(card.text)
    assert "Two" not in card.text.accessibleName() and not red(card.text) and not described_pictures(card)
    press(user, Qt.Key.Key_PageDown)
    second = pixels(card.text)
    assert card.text.accessibleName() == "Plan\nOne bold\nTwo" and not red(card.text)
    assert np.flatnonzero((first != second).any(axis=(1, 2)))[0] >= card.text.newest_box.top() > 0
    press(user, Qt.Key.Key_PageDown)
    assert red(card.text) > 10_000 and (tutor.place, card.text.size()) == (0, size)
    assert described_pictures(card) == [(QAccessible.Role.Graphic, "A red field")]
    seen = []
    for key in [Qt.Key.Key_PageDown] * 3 + [Qt.Key.Key_PageUp] * 4:
        press(user, key)
        seen.append((tutor.place, tutor.clicks))
    assert seen == [(1, 0), (1, 1), (1, 1), (1, 0), (0, 2), (0, 1), (0, 0)]
    press(user, Qt.Key.Key_T)  # With the text hidden, a click would seem to do nothing.
    press(user, Qt.Key.Key_PageDown)
    assert tutor.place == 1


def test_a_reader_sees_all_at_once_and_plain_text_as_typed(user, picture):
    card = follow(user, {"text": ITEMS, "pictures": (picture,)}, {"text": ITEMS, "formatted": False})
    assert "Two" in card.text.accessibleName() and red(card.text) > 10_000
    press(user, Qt.Key.Key_PageDown)
    assert card.text.parts == ITEMS.splitlines() and not described_pictures(card)


@pytest.mark.slow
def test_text_alone_fills_the_window_and_gives_it_back(user, picture):
    alone = {"text": ITEMS, "pictures": (picture,), "text_alone": True}
    card = follow(user, alone, alone | {"text": "- An item\n" * 16}, {"text": "Short."})
    sizes = []
    for _ in range(2):
        page = user.settle() and card.text.shown_page
        assert 400 < page.height <= card.text.height() and card.body.verticalScrollBar().maximum() == 0
        assert red(card.text) > 150_000 and not card.title.isVisible()
        sizes.append(page.font.pixelSize())
        press(user, Qt.Key.Key_PageDown)
    assert 2 * card.fontInfo().pixelSize() == sizes[0] > sizes[1] > card.fontInfo().pixelSize()
    user.until(lambda: card.height() < 80 and card.title.isVisible())


@pytest.mark.slow
def test_a_click_scrolls_to_its_item(user):
    card = follow(user, {"text": "A line.\n" * 60 + "> Last"}, presented=True)
    bar = card.body.verticalScrollBar()
    user.until(lambda: bar.maximum() > 0)
    press(user, Qt.Key.Key_PageDown)
    assert card.text.visibleRegion().boundingRect().bottom() >= card.text.newest_box.bottom() - 2


def test_an_item_hangs_from_the_side_where_its_language_starts(font):
    page = ProseLayout(set_text(f"1. {'word ' * 20}\n- {'שלום ' * 20}", formatted=True), font, 200)
    (english, number), (hebrew, bullet) = ((one.layout, one.marker.lineAt(0)) for one in page.placed)
    assert english.lineAt(0).x() == english.lineAt(1).x() >= number.naturalTextRect().right()
    assert hebrew.lineAt(1).naturalTextRect().right() <= bullet.naturalTextRect().left() < 200


@pytest.mark.parametrize("text", ["Words", "שלום", "[picture 1]\nWords", ""])
@pytest.mark.parametrize("size", [(900, 400), (300, 700)])
def test_pictures_keep_their_shape_within_the_room_and_clear_of_the_words(font, picture, text, size):
    pictures = (picture, replace(picture, description="Again"))
    page = ProseLayout.filling(set_text(text, formatted=True, pictures=pictures), font, *size, 30, "Title")
    boxes = [one.box for one in page.placed]
    assert all(0 <= box.left() < box.right() <= size[0] + 0.01 and box.bottom() <= size[1] for box in boxes)
    assert not any(box.intersects(other) for place, box in enumerate(boxes) for other in boxes[:place])
    shapes = [one.box.width() / one.box.height() for one in page.placed if one.image]
    assert shapes == pytest.approx([4 / 3, 4 / 3])


def test_a_page_has_real_text(font, tmp_path):
    writer = QPdfWriter(str(path := tmp_path / "page.pdf"))
    writer.setResolution(72)
    with QPainter(writer) as painter:
        text = set_text("# Plan\n1. One **bold** $x$ *word*", formatted=True)
        ProseLayout(text, font, 400).paint(painter, "#000000")
    document = pypdfium2.PdfDocument(path)
    words = document[0].get_textpage().get_text_range().split()
    document.close()
    assert words == ["Plan", "1.", "One", "bold", "word"]


@pytest.mark.parametrize(("word", "other"), [("שלום", "םולש"), ("حساب", "باسح")])
def test_a_formula_has_the_letters_of_other_scripts(font, word, other):
    def drawn(latex):
        return typeset_or_none(latex).svg

    assert drawn(f"x_{{{word}}}") != drawn(f"x_{{{other}}}")  # Boxes would be alike.
    assert drawn(word) == drawn(rf"\text{{{word}}}") and drawn(word).count("<path") == 1
    assert drawn(f"{word}_1") == drawn(f"{{{word}}}_1") and "<text" not in drawn(word)
    assert drawn(rf"\frac{{{word}}}{{{other}}}").count("<path") == 2
