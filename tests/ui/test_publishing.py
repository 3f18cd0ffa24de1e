import base64
import json
import re
from dataclasses import replace
from html import unescape
from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from PySide6.QtWidgets import QFileDialog, QLineEdit

import workbench
from tests.homework import ten_questions
from tests.pages import ONLY_DATA, published, scene_with
from workbench.cli import main
from workbench.core.models.fitting import fit
from workbench.core.models.linear.kinds import Logistic
from workbench.core.models.setup import Setup
from workbench.core.project.project import Edited, Lesson, Step
from workbench.core.project.question import Answer, Quantity
from workbench.core.project.view import View
from workbench.core.questions.homework import students_copy
from workbench.core.questions.kinds.choice import ChoiceQuestion
from workbench.core.questions.kinds.drawing import DrawingQuestion
from workbench.core.questions.kinds.number import NumberQuestion
from workbench.core.settings import changed
from workbench.core.validation.ranges import offered_settings
from workbench.files.lessons import catalogue, shipped_lesson
from workbench.files.projects import save_project
from workbench.ui.export.web import reels
from workbench.ui.export.web.stops import playback_indices, setting_stops

pytestmark = pytest.mark.usefixtures("qapp")
WORDS = Lesson("Words", (Step(scene_with(), View(), "One", "Some text.", text_alone=True),))


def page_of(tmp_path, *steps, answers=False):
    return published(Lesson("Week 3", steps), tmp_path, answers=answers).read_text("utf-8")


def scripts_in(page):
    return [json.loads(one) for one in re.findall(r'<script type="application/json">(.*?)</script>', page)]


def saved(lesson, path):
    save_project(path, replace(scene_with(), lesson=lesson), View())
    return str(path)


@pytest.mark.parametrize("most", [3, 8, 16])
def test_a_thinned_playback_keeps_its_ends_and_the_steps_own_moment(most):
    for amount in [*range(2, 40), 5_000]:
        for written in {0, 1, amount // 2, amount - 2, amount - 1}:
            indices = playback_indices(amount, written, most)
            assert indices == sorted(set(indices)) and len(indices) == min(amount, most)
            assert (indices[0], indices[-1]) == (0, amount - 1) and written in indices


@pytest.mark.parametrize("name", ["l2", "threshold", "degree"])
def test_a_settings_values_span_its_range_and_hold_the_present_one(name):
    project = scene_with(l2=0.0123, threshold=0.37)
    setting = offered_settings(setup := project.setups[0], project.dataset)[name]
    stops, usual = setting_stops(setting, setup, 40, 12), setting.usual_values(setup, 40)
    assert 6 <= len(stops) <= 12 and list(stops) == sorted(stops) and stops[setting.value(setup)] is setup
    assert (min(stops), max(stops)) == (usual[0], usual[-1])
    assert [setting.value(one) for one in stops.values()] == list(stops)


@pytest.mark.slow
def test_each_frame_shows_the_fit_that_its_label_names(tmp_path):
    project = scene_with(l2=0.01)
    page = page_of(tmp_path, Step(project, replace(ONLY_DATA, sliders=("model.threshold",))))
    (script,) = scripts_in(page)
    playback, values = script["reels"]
    dataset, setup = project.dataset, project.setups[0]

    def said(classifier):
        wrong = (classifier.predict(dataset.values).masks != dataset.labels.masks).sum()
        return f"misclassifies {wrong} of {len(dataset)}"

    for frame in values:
        found = fit(dataset, changed(setup, {"model.threshold": float(frame["label"])}))
        assert said(found.classifier) in frame["descriptions"][0]
    for frame in playback:
        step = int(frame["label"].split()[1])
        assert f"at step {step} {said(fit(dataset, setup).at(step))}" in frame["descriptions"][0]

    def share_of_blue(frame):
        content = base64.b64decode(script["pictures"][frame["pictures"][0]].split(",")[1])
        pixels = np.asarray(Image.open(BytesIO(content))).astype(int)
        return (pixels[..., 2] > pixels[..., 0] + 15).mean()

    assert share_of_blue(values[0]) + 0.02 < share_of_blue(values[-1])
    assert f"Threshold has frames for {len(values)} values." in page


def _asked(secret, kind):
    """Two secrets give steps that differ in all that may not be read, and in nothing else."""
    told = {"prompt": "What now?", "explanation": f"Because of {secret}."}
    project, view = scene_with(l2=10.0**-secret), View(sliders=("model.l2",))
    if kind == "choice":
        question = ChoiceQuestion(options=("Up", "Down", "Flat"), correct=secret, **told)
    elif kind == "unlocked":
        question = NumberQuestion(quantity=Quantity(), tolerance=secret, locks=(), **told)
    elif kind == "one model":
        hidden = replace(project.setups[0], id=1, name="Asked")
        project = replace(project, setups=(Setup(model=Logistic(l2=1), name="Shown"), hidden))
        question, view = NumberQuestion(quantity=Quantity(), hides="model", **told), View(setup=1, tab="loss")
    elif kind == "boundary":
        question = DrawingQuestion(**told)
    else:
        descent = ten_questions().steps[1].project
        project = descent.with_setup(changed(descent.setups[0], {"model.optimizer.steps": 20 * secret}))
        question, view = (
            NumberQuestion(quantity=Quantity(step=2 + secret), hides="next", **told),
            View(step=2),
        )
    edited = Edited(replace(project, answer=Answer(choice=secret, committed=True)), view)
    return Step(
        project, view, task=f"Try {secret}.", notes=f"Say {secret}.", question=question, edited=edited
    )


@pytest.mark.sampled
@pytest.mark.parametrize("kind", ["choice", "unlocked", "one model", "boundary", "next"])
def test_without_answers_the_file_does_not_depend_on_what_is_hidden(kind, tmp_path):
    one, other = (page_of(tmp_path, _asked(secret, kind)) for secret in (1, 2))
    assert "What now?" in one and "is not on this page" in one
    are_alike = one == other  # Apart, since pytest would take minutes to compare them.
    assert are_alike


@pytest.mark.slow
def test_answers_bring_the_key_and_the_outcome_but_never_the_notes(tmp_path):
    page = page_of(tmp_path, _asked(1, "choice"), answers=True)
    assert all(
        words in page for words in ("The answer is B: Down.", "Because of 1.", "Try 1.", "misclassifies")
    )
    assert "Say 1." not in page


@pytest.mark.slow
def test_a_slider_leaves_out_the_value_that_a_question_asks_about(tmp_path):
    shown = Step(scene_with(l2=0.01), replace(ONLY_DATA, sliders=("model.l2",)))
    asked = Step(scene_with(l2=1), ONLY_DATA, question=DrawingQuestion(prompt="Where?"))
    alone, before = (
        {frame["label"] for frame in scripts_in(page_of(tmp_path, *steps))[0]["reels"][1]}
        for steps in ([shown], [shown, asked])
    )
    assert alone - before == {"1"}


@pytest.mark.slow
def test_the_command_warns_of_a_step_that_shows_a_hidden_fit(tmp_path, capsys):
    shown = Step(scene_with(), ONLY_DATA)
    steps = (
        shown,
        replace(shown, text_alone=True),
        replace(shown, question=DrawingQuestion(prompt="Where?")),
    )
    assert (
        main(["publish", saved(Lesson("Week 3", steps), tmp_path / "a.workbench"), f"{tmp_path}/a.html"]) == 0
    )
    assert capsys.readouterr().out.endswith(
        "3 steps, without the answers.\nWarning: The fit that step 3 hides is shown in step 1.\n"
    )


@pytest.mark.slow
def test_a_long_playback_says_that_it_is_thinned(tmp_path):
    descent = ten_questions().steps[1].project
    last = fit(descent.dataset, descent.setups[0]).timeline.last_step
    page = page_of(tmp_path, Step(descent, ONLY_DATA, plays=True))
    assert f"The playback skips some of its {last:,} steps, and has 16 frames." in page


@pytest.mark.slow
def test_a_step_without_points_has_no_slider_and_says_why_its_panes_are_missing(tmp_path):
    project = scene_with(l2=0.1)
    empty = replace(project, dataset=project.dataset.take(np.zeros(len(project.dataset), dtype=bool)))
    page = page_of(tmp_path, Step(empty, View(tab="case")))
    assert not scripts_in(page) and "Weights: There are no points yet." in page
    assert "view is only in the workbench." in page


@pytest.mark.slow
def test_a_steps_table_gives_its_first_rows_and_says_so(tmp_path):
    project = scene_with()
    page = page_of(tmp_path, Step(project, View(tab="table", panes=("details",), sliders=())))
    rows = [re.findall("<td>(.*?)</td>", row) for row in re.findall("<tr><td>.*</tr>", page)]
    values = [[float(cell.replace("−", "-")) for cell in row[:2]] for row in rows]
    assert values == pytest.approx(project.dataset.values[:40], rel=1e-2)
    assert f"The first 40 of {len(project.dataset)} rows" in page and "data:image/webp" not in page


def test_a_students_copy_publishes_but_has_no_answers_to_give(tmp_path, capsys):
    copy = saved(students_copy(Lesson("Week 3", (_asked(1, "boundary"),))), tmp_path / "copy.workbench")
    out = tmp_path / "copy.html"
    assert main(["publish", copy, str(out), "--answers"]) == 1
    assert "students’ copy, which holds no answers" in capsys.readouterr().err and not out.exists()
    workbench.publish(copy, out)
    assert "Your own points may differ" in out.read_text("utf-8")


@pytest.mark.parametrize(
    ("out", "status", "reason"),
    [
        ("a.docx", 2, "must end in .html"),
        ("source.html", 2, "holds a project"),
        ("no/a.html", 1, "does not exist"),
    ],
)
def test_a_bad_name_is_refused_and_nothing_is_written(out, status, reason, tmp_path, capsys):
    saved(WORDS, source := tmp_path / "source.html")
    before = source.read_bytes()
    assert main(["publish", str(source), str(tmp_path / out)]) == status
    assert reason in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [source] and source.read_bytes() == before


def test_the_api_takes_no_word_for_a_switch(tmp_path):
    with pytest.raises(workbench.WorkbenchError, match="is not True or False"):
        workbench.publish("lesson:logistic", tmp_path / "a.html", answers="no")


def test_the_menu_publishes_the_windows_lesson(start, tmp_path):
    user = start(replace(scene_with(), lesson=WORDS))
    enabled = [entry.text() for entry in user.submenu("Publish")]
    assert "Web page…" in enabled and "Web page with answers…" not in enabled
    dialog = user.menu("publish:.html").window.findChild(QFileDialog)
    user.type(dialog.findChild(QLineEdit), str(tmp_path / "week"))
    assert "Some text." in (tmp_path / "week.html").read_text("utf-8")
    assert user.strip == "Published week.html."


@pytest.mark.slow
def test_cancelling_keeps_the_earlier_file(user, tmp_path):
    (path := tmp_path / "week.html").write_text("Earlier")
    user.window.teaching.publisher.write(shipped_lesson("logistic"), path, answers=True)
    strip = user.window.strip
    user.until(lambda: strip.progress.isVisible() and strip.progress.value() > 0)
    assert user.strip == "Publishing week.html…"
    user.push("Cancel")
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "Earlier"


@pytest.mark.slow
@pytest.mark.parametrize("name", [entry.name for entry in catalogue()])
def test_every_built_in_lesson_publishes(name, tmp_path, monkeypatch):
    """Every step's still is drawn. The frames, which take most of the time, are left to the other tests."""
    monkeypatch.setattr(reels, "_playback_plan", lambda *_: None)
    monkeypatch.setattr(reels, "_setting_plan", lambda *_: None)
    lesson = shipped_lesson(name)
    page = published(lesson, tmp_path, answers=True).read_text("utf-8")
    sections = re.findall(r"<section .*?</section>", page, re.DOTALL)
    for step, section in zip(lesson.steps, sections, strict=True):
        descriptions = re.findall(r'<img src="data:image/webp[^"]*" alt="([^"]*)"', section)
        assert step.title in unescape(section) and (descriptions or "<table>" in section)
        assert all(descriptions)
        assert ('class="answer"' in section) == bool(step.question) and "no clear answer" not in section
