import numpy as np
import pytest

import workbench
from tests.ui.test_saving import name_file
from workbench.core.evaluation.report import report
from workbench.core.project.project import ValidationSplit
from workbench.files.tables import Role


@pytest.fixture
def passengers(tmp_path):
    rows = [
        f"{n % 3 + 1},{'' if n % 5 == 0 else 20.5 + n * 7 % 31},{'yes' if n * n % 7 < 2 else 'no'}"
        for n in range(60)
    ]
    (path := tmp_path / "passengers.csv").write_text("\n".join(["Pclass,Age,survived", *rows]))
    return path


def preview(user, path):
    user.window.opener.open(path)
    return user.settle().window.opener.dialog


def test_a_real_table_is_fitted_to_the_end_keeps_the_split_and_takes_no_stray_click(user, passengers):
    user.document.edit("Hold out", user.document.project.with_split(ValidationSplit(fraction=0.25)))
    user.window.opener.open(passengers, preview=False)
    expected = workbench.fit(workbench.read_table(passengers, holdout=0.25)).report()
    assert report(user.settle().fit) == expected and expected["outcome"] == "converged"
    assert "Newton" in user.strip and "25% of the rows are held out" in user.strip
    assert "% held out" in user.window.toolbar.data_button.text() and len(user.click((2.5, 35)).dataset) == 60
    assert user.key("A").click((2.4, 35.2)).dataset.values[-1].tolist() == pytest.approx([2, 35.2], abs=0.2)
    assert user.dataset.values[-1, 0] == 2


def test_drawn_points_bring_the_add_tool_back(user):
    assert user.menu("sample:iris").window.editor.tool == "probe"
    assert user.menu("undo").window.editor.tool == "add"


def test_filling_is_the_remedy_for_skipped_rows(user, passengers):
    assert user.row("features.fill") is None
    user.window.opener.open(passengers, preview=False)
    user.settle().push("Dismiss").push("Fill missing values")
    assert len(user.fit.training.values) == 60 and user.row("features.fill").box.isChecked()
    assert "12 in Age with" in user.strip and len(user.menu("undo").fit.training.values) == 48


def test_the_preview_overrules_each_guess(user, tmp_path):
    rows = "region;gen;n;kolor|NA;AA;2;żółty|EU;Aa;1;biały|NA;aa;3;biały|EU;AA;1;żółty|?;aa;1;żółty"
    (path := tmp_path / "polish.csv").write_text(rows.replace("|", "\n"), encoding="cp1250")
    dialog = preview(user, path)
    assert dialog.extras.isVisible()
    user.choose(dialog.extras.encoding, "Central European").type(dialog.extras.missing, "?")
    user.push(dialog.extras.spelling).choose(dialog.extras.positive, "biały")
    dialog.preview.role_chosen.emit("n", Role.COUNTS, False)
    data = user.settle().push(dialog.confirm).dataset
    assert (len(data), data.classes) == (8, ("żółty", "biały"))
    assert [set(column.levels) for column in data.columns] == [{"EU", "NA"}, {"AA", "Aa", "aa"}]


def test_the_preview_takes_words_and_a_file_of_labels(user, tmp_path):
    messages = [f"{'win free cash' if n % 2 else 'see you at lunch'} message number {n}" for n in range(30)]
    (path := tmp_path / "mail.csv").write_text(
        "\n".join(["text,length", *(f"{m},{len(m)}" for m in messages)])
    )
    (labels := tmp_path / "labels.txt").write_text("\n".join(["ham", "spam"] * 15))
    dialog = preview(user, path)
    user.push(dialog.more).push(dialog.extras.labels)
    name_file(user, labels)
    dialog.preview.role_chosen.emit("text", Role.WORDS, False)
    data = user.settle().push(dialog.confirm).dataset
    free = next(index for index, name in enumerate(data.column_names) if "free" in name)
    assert data.classes == ("ham", "spam") and np.array_equal(data.values[:, free], data.labels.codes)


def test_a_lesson_keeps_the_tool_that_edits(user):
    user.window.teaching.follow("hyperplane", 3)
    rows = len(user.settle().dataset)
    assert len(user.click((1, 2)).dataset) == rows + 1
