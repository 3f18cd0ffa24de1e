import numpy as np
import pytest
from PySide6.QtWidgets import QFileDialog, QLineEdit, QMenu

from workbench.ui.app import open_window


@pytest.fixture
def flowers(tmp_path):
    values = np.random.default_rng(0).normal(size=(30, 3)).round(2)
    rows = [f"{a},{b},{c},{('red', 'blue')[n % 2]},{'xyz'[n % 3]}" for n, (a, b, c) in enumerate(values)]
    (path := tmp_path / "flowers.csv").write_text("\n".join(["a,b,c,colour,kind", *rows]))
    return path, values


def test_a_table_from_the_command_line_opens_at_once(start, flowers):
    user = start(open_window(str(flowers[0])))
    assert user.dataset.classes == ("x", "y", "z") and user.fit.training.used == [0, 1]
    user.pick(user.window.plot.pickers.buttons[1], "c")
    assert user.fit.training.used == [0, 2]
    user.pick(user.row("features.columns").button, "All")
    assert f"A slice at b = {flowers[1][:, 1].mean():.3g} and colour = blue".replace("-", "−") in user.words()


def test_the_menu_shows_a_preview_in_which_label_and_columns_are_chosen(user, flowers):
    user.menu("open").type(user.window.findChild(QFileDialog).findChild(QLineEdit), str(flowers[0]))
    dialog = user.window.opener.dialog
    assert dialog.isVisible() and not dialog.isModal() and len(user.dataset) == 80
    user.choose(dialog.label_box, "colour").choose(dialog.axis_boxes[0], "c")
    dialog.preview.offer_roles(0)
    next(a for a in dialog.preview.findChild(QMenu).actions() if a.text() == "Leave out").trigger()
    dialog.preview.findChild(QMenu).close()
    user.settle().push(dialog.confirm)
    assert (user.dataset.classes, user.dataset.column_names) == (("blue", "red"), ("b", "c", "kind"))
    assert user.document.view.shown == ("c", "b")
    assert len(user.menu("undo").dataset) == 80


def test_a_stray_word_is_named_and_can_be_skipped(user, flowers):
    flowers[0].write_text(flowers[0].read_text() + "\n1,oops,2,red,x")
    user.window.opener.open(str(flowers[0]), preview=False)
    dialog = user.settle().window.opener.dialog
    assert "“oops” in column “b”, row 32" in dialog.message.text() and not dialog.confirm.isEnabled()
    assert len(user.push(dialog.skip).push(dialog.confirm).dataset) == 30
    assert "Skipped 1 row" in user.push("Dismiss").strip
