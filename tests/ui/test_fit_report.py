"""The report of one fit, as a web page."""

import re
from contextlib import closing
from dataclasses import replace
from html import unescape

import numpy as np
import pypdfium2
import pytest
import statsmodels.api as sm

import workbench
from tests.kinds import each_kind
from tests.ui.test_saving import name_file
from workbench.cli import main
from workbench.core.models.setup import Setup
from workbench.core.project.editing import opening_project
from workbench.core.project.project import Lesson, Step
from workbench.core.project.question import Quantity
from workbench.core.project.view import View
from workbench.core.questions.kinds.number import NumberQuestion
from workbench.files.projects import save_project
from workbench.files.shipped import resource
from workbench.ui import app

pytestmark = pytest.mark.usefixtures("qapp")
NAME = "</script><b>x</b>"


def words_of(path):
    body = path.read_text("utf-8").partition("<body>")[2]
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", body)).replace("−", "-").split())


def sample():
    rng = np.random.default_rng(1)
    X = rng.normal(size=(80, 2))
    return X, (X @ (1, -1) + rng.normal(size=80) > 0).astype(int)


def test_the_coefficients_and_their_errors_are_those_of_statsmodels(tmp_path):
    X, y = sample()
    workbench.fit(workbench.from_arrays(X, y, columns=[NAME, "z"]), folds=4).save_report(
        path := tmp_path / "r.html"
    )
    words, oracle = words_of(path), sm.Logit(y, sm.add_constant(X)).fit(disp=False)
    for name, weight, error in zip(("b bias", f"w₁ {NAME}", "w₂ z"), oracle.params, oracle.bse, strict=True):
        shown = words.partition(f" {name} ")[2].split()[:2]
        assert list(map(float, shown)) == pytest.approx([weight, error], rel=1e-4)
    wrong = ((oracle.predict() > 0.5) != y).sum()
    assert f"On the training rows {wrong} of 80 wrong" in words and "in 4 folds" in words
    assert "Penalty λ 0" in words and "sweep" not in words and NAME not in path.read_text("utf-8")


@pytest.mark.slow
@each_kind
def test_every_model_has_a_report(tmp_path, model):
    save_project(
        file := tmp_path / "a.workbench", replace(opening_project(), setups=(Setup(model=model),)), View()
    )
    workbench.fit(workbench.load_project(file)).save_report(path := tmp_path / "r.html")
    words = words_of(path)
    assert all(
        part in words for part in (f"Model {model.title}", "Parameters", "Confusion matrix", "Plots Data")
    )
    assert not re.search(r"\b(nan|None)\b|left out\.", words)


@pytest.mark.slow
def test_many_classes_and_several_labels(tmp_path):
    rng, path = np.random.default_rng(0), tmp_path / "r.html"
    X = rng.normal(size=(640, 2))
    workbench.fit(workbench.from_arrays(X, np.arange(640) % 64), model="naive-bayes").save_report(path)
    assert "predicted 63" in words_of(path) and "640 points" in words_of(path)
    workbench.fit(workbench.from_arrays(X, (X > 0).astype(int)), l2=0.1).save_report(path)
    assert "Hamming loss" in words_of(path)


@pytest.mark.slow
@pytest.mark.parametrize("width", [390, 1366])
def test_it_opens_offline_fits_the_screen_and_prints(chromium, tmp_path, width, monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    flags = ["--holdout", "0.25", "--sweep", "l2", "--fill", "--where", "year > 2007"]
    path = tmp_path / "r.html"
    assert main(["export", str(resource("data/penguins.csv")), str(path), *flags]) == 0
    assert "Rows are kept where year > 2007" in words_of(path) and "Validation: sweep" in words_of(path)
    assert "25.0% of each class, at random with the seed 0" in words_of(path)
    chromium.open(path, width)
    assert not (chromium.errors or chromium.requests or chromium.scrolls_sideways)
    assert chromium.of("img", "it.naturalWidth > 0") == [True] * 6
    with closing(pypdfium2.PdfDocument(chromium.printed())) as document:
        printed = " ".join(" ".join(page.get_textpage().get_text_range() for page in document).split())
    assert all(words in printed for words in ("standardized", "true negatives", "unsettled"))


@pytest.mark.slow
def test_the_menu_adds_the_validation_that_is_open(start, tmp_path):
    user = start(opening_project(), View(tab="learning"))
    name_file(user.menu("export:report"), path := tmp_path / "r.html").until(
        lambda: "Saved r.html" in user.strip
    )
    assert "Validation: learning curve" in words_of(path)


@pytest.mark.slow
def test_a_window_opens_on_a_step_of_a_file_whose_question_refuses_the_report(start, tmp_path):
    project, question = opening_project(), NumberQuestion(prompt="J?", quantity=Quantity(), hides="next")
    lesson = Lesson("Week", (Step(project, View()), Step(project, View(step=1), question=question)))
    save_project(file := tmp_path / "a.workbench", replace(project, lesson=lesson), View())
    user = start(app.open_window((file, 1)))
    workspace = user.until(lambda: user.window.workspace.tutor.lesson).settle().window.workspace
    assert workspace.tutor.place == 1 and not workspace.tutor.has_unsaved_work
    assert "Report of the fit…" not in [entry.text() for entry in user.submenu("Export")]
    user.menu("previous step").settle()
    assert "Report of the fit…" in [entry.text() for entry in user.submenu("Export")]
