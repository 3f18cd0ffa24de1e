"""FILE.workbench:STEP as a SOURCE."""

import os
from dataclasses import replace
from pathlib import Path

import pytest

import workbench
from workbench.cli import main
from workbench.core.models.linear.kinds import Logistic
from workbench.core.models.setup import Setup
from workbench.core.project.editing import opening_project
from workbench.core.project.project import Lesson, Step
from workbench.core.project.question import Quantity
from workbench.core.project.view import View
from workbench.core.questions.homework import students_copy
from workbench.core.questions.kinds.number import NumberQuestion
from workbench.files.projects import save_project
from workbench.files.step_sources import StepSource


@pytest.fixture
def week(shell):
    project = opening_project()
    fewer = replace(project, dataset=project.dataset.take(project.dataset.ids % 2 == 0))
    fewer = replace(fewer, setups=(Setup(model=Logistic(l2=0.5)),))
    question = NumberQuestion(prompt="J?", quantity=Quantity(), tolerance=0.1)
    lesson = Lesson(
        "Week", (Step(project, View()), Step(fewer, View()), Step(fewer, View(), question=question))
    )
    save_project("week.workbench", replace(project, lesson=lesson), View())
    save_project("copy.workbench", replace(project, lesson=students_copy(lesson)), View())
    return len(fewer.dataset)


def test_a_step_is_fitted_and_loaded(shell, week):
    assert (
        shell.report("fit week.workbench:2")["rows"]
        == week
        == len(workbench.load_project("week.workbench:2"))
    )
    assert shell.report("fit copy.workbench:2")["rows"] == week


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("fit week.workbench:4", 1, "no step “4”. It has 3 steps"),
        ("fit week.workbench:0", 1, "no step “0”"),
        ("week.workbench:x", 1, "no step “x”"),
        ("fit six.workbench:1", 1, "no lesson in it"),
        ("fit none.workbench:1", 1, "none.workbench"),
        ("fit week.workbench:2 --save week.workbench", 2, "in place of the whole lesson"),
        ("export copy.workbench:3 out.html", 1, "hidden in homework"),
        ("export copy.workbench:3 out.txt", 1, "hidden in homework"),
        ("questions week.workbench:3", 2, "needs a whole lesson"),
    ],
)
def test_refusals(shell, week, line, status, words):
    assert words in shell.refusal(line, status)


@pytest.mark.skipif(os.name == "nt", reason="A name cannot hold a colon there.")
def test_a_file_that_has_such_a_name_wins(shell, week):
    Path("table.csv").rename("week.workbench:2")
    assert shell.report("fit week.workbench:2 --label k")["rows"] == 8


def test_a_drive_letter_is_no_step():
    assert StepSource.named_by(r"C:\a\Week.WORKBENCH:12") == (Path(r"C:\a\Week.WORKBENCH"), "12")
    for name in (r"C:\a\week.workbench", "C:2", "C:week.workbench", "a.workbench:b/t.csv"):
        assert StepSource.named_by(name) is None


def test_homework_without_a_step_says_that_this_is_not_its_data(shell, week):
    assert main(["fit", "copy.workbench"]) == 0 and "“copy.workbench:1”" in shell.capsys.readouterr().err
    assert shell.report("fit week.workbench")["rows"] == 2 * week
