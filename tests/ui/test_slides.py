"""A lesson as PDF slides, read back by another program."""

from contextlib import closing
from dataclasses import replace
from io import BytesIO

import numpy as np
import pypdfium2
import pytest
from PIL import Image
from PySide6.QtWidgets import QFileDialog, QLineEdit

import workbench
from tests.ui.test_saving import name_file
from workbench.api.publishing import publish_lesson
from workbench.core.models.fitting import fit
from workbench.core.project.editing import opening_project
from workbench.core.project.lesson import MAX_TEXT, MAX_TITLE
from workbench.core.project.project import Lesson, Step
from workbench.core.project.question import Quantity
from workbench.core.project.view import View
from workbench.core.questions.kinds.choice import ChoiceQuestion
from workbench.core.questions.kinds.number import NumberQuestion
from workbench.files.lessons import catalogue, shipped_lesson
from workbench.files.projects import save_project
from workbench.files.step_pictures import read_picture
from workbench.ui.style.theme import LIGHT, rgb

pytestmark = pytest.mark.usefixtures("qapp")
PLAIN = View(panes=("data",))


def texts(path):
    with closing(pypdfium2.PdfDocument(path)) as document:
        return [" ".join(page.get_textpage().get_text_range().split()) for page in document]


def pixels(path, place):
    with closing(pypdfium2.PdfDocument(path)) as document:
        page = document[place]
        return np.array(page.render(scale=1280 / page.get_width()).to_pil().convert("RGB"), dtype=int)


def has_colour(picture, colour):
    return (np.abs(picture - rgb(colour)).max(axis=2) < 12).any()


def lecture():
    Image.new("RGB", (300, 200), "#ff0000").save(file := BytesIO(), "PNG")
    project = opening_project()
    choice = ChoiceQuestion(
        prompt="Which way?", options=("Up", "Down"), correct=1, explanation="Gravity pulls."
    )
    errors = NumberQuestion(prompt="What is J?", quantity=Quantity(), tolerance=0.01)
    steps = (
        Step(
            project,
            PLAIN,
            "<b>Welcome</b>",
            "# Aims\n- **one** $x^2$\n> - two",
            notes="Whisper",
            text_alone=True,
            pictures=(read_picture(file.getvalue(), "Red"),),
        ),
        Step(project, PLAIN, "Choose", "Look.", "Let it fall", question=choice, notes="Whisper"),
        Step(project, View(tab="table"), "Count", question=errors),
    )
    return Lesson("Week one", steps)


def test_a_page_a_step_with_real_text_vector_plots_and_nothing_hidden(tmp_path):
    publish_lesson(lecture(), path := tmp_path / "a.pdf", answers=False)
    first, second, third = pages = texts(path)
    assert all(words in first for words in ("<b>Welcome</b>", "Aims", "one", "two", "Week one", "1 / 3"))
    assert "Question: Which way? A Up B Down" in second
    assert f"of {len(opening_project().dataset)} rows" in third
    assert not any(words in "".join(pages) for words in ("Whisper", "Gravity", "Answer:", "Let it fall"))
    assert has_colour(pixels(path, 0), "#ff0000") and not has_colour(pixels(path, 1), LIGHT.setups[0])
    with closing(pypdfium2.PdfDocument(path)) as document:
        assert document[0].get_width() / document[0].get_height() == pytest.approx(16 / 9, abs=0.01)
        images = [len([*page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])]) for page in document]
    assert images == [1, 0, 0]


@pytest.mark.slow
def test_answers_bring_keys_explanations_and_outcomes_but_no_notes(tmp_path):
    project = opening_project()
    save_project(source := tmp_path / "a.workbench", replace(project, lesson=lecture()), View())
    workbench.publish(source, path := tmp_path / "a.pdf", answers=True)
    _, second, third = pages = texts(path)
    assert "Answer: B: Down Gravity pulls. Try: Let it fall" in second and "Whisper" not in "".join(pages)
    key = float(third.partition("Answer: ")[2].split()[0])
    assert key == pytest.approx(fit(project.dataset, project.setups[0]).descent.run.values[-1], rel=1e-3)
    assert has_colour(pixels(path, 1), LIGHT.setups[0])


@pytest.mark.slow
@pytest.mark.parametrize("alone", [False, True])
@pytest.mark.parametrize("filler", ["word ", "w\n", "W"])
def test_the_longest_text_fits_its_page(tmp_path, filler, alone):
    text = (filler * MAX_TEXT)[: MAX_TEXT - 4] + " END"
    step = Step(opening_project(), View(), "W" * MAX_TITLE, text, text, text_alone=alone)
    publish_lesson(Lesson("W" * MAX_TITLE, (step,)), path := tmp_path / "a.pdf", answers=False)
    with closing(pypdfium2.PdfDocument(path)) as document:
        page, words = document[0], document[0].get_textpage()
        boxes = np.array([words.get_charbox(index) for index in range(words.count_chars())])
        assert boxes.min() >= 0 and (boxes[:, 2:] <= page.get_size()).all()
    assert texts(path)[0].replace(" ", "").count("END") == 2


@pytest.mark.slow
@pytest.mark.parametrize("name", [one.name for one in catalogue()])
def test_every_built_in_lesson_publishes_with_its_answers(tmp_path, name):
    workbench.publish(f"lesson:{name}", path := tmp_path / "a.pdf", answers=True)
    for step, page in zip(shipped_lesson(name).steps, texts(path), strict=True):
        assert ("Answer:" in page) == bool(step.question) and "no clear one" not in page
        assert step.title in page.replace("ﬁ", "fi").replace("ﬂ", "fl").replace("ﬀ", "ff")
    assert path.stat().st_size < 5e6


@pytest.mark.slow
def test_the_menu_publishes_and_stopping_leaves_no_file(start, tmp_path):
    user = start(replace(opening_project(), lesson=lecture()))
    name_file(user.menu("publish:.pdf"), path := tmp_path / "a.pdf").until(lambda: "Published" in user.strip)
    assert len(texts(path)) == 3
    exports, long = user.window.workspace.exports, tmp_path / "b.pdf"
    user.window.teaching.follow("logistic")
    user.settle().menu("publish:.pdf")
    dialog = next(one for one in user.window.findChildren(QFileDialog) if one.isVisible())
    user.type(dialog.findChild(QLineEdit), str(long), settle=False)
    user.until(lambda: exports.task_for(long).progress > 0)
    exports.cancel()
    assert not user.settle().window.workspace.exports.files and not long.exists()
