"""An export runs to its end, whatever is asked for meanwhile."""

import threading

import pytest
from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QLineEdit, QMessageBox

from workbench.core.errors import WorkbenchError
from workbench.core.interrupt import checkpoint
from workbench.files import results


def export(user, what, path):
    user.window.commands[f"export:{what}"].trigger()
    dialog = next(one for one in user.window.findChildren(QFileDialog) if one.isVisible())
    user.until(dialog.isActiveWindow).type(dialog.findChild(QLineEdit), str(path), settle=False)


@pytest.fixture
def release(user, tmp_path, monkeypatch):
    """rows.csv is being exported, and waits for this event."""
    released, write = threading.Event(), results.write_predictions

    def slowly(fit, path, step):
        while not released.wait(0.002):
            checkpoint()
        write(fit, path, step)

    monkeypatch.setattr(results, "write_predictions", slowly)
    export(user, "predictions", tmp_path / "rows.csv")
    user.until(lambda: "Writing rows.csv" in user.strip)
    yield released
    released.set()


def closing(user):
    assert not user.window.close()
    return next(box for box in user.window.findChildren(QMessageBox) if box.isVisible())


def test_a_copy_a_second_export_and_a_table_leave_an_export_running(user, release, tmp_path):
    user.window.activateWindow()
    QTest.keySequence(user.until(user.window.isActiveWindow).window, QKeySequence.StandardKey.Copy)
    user.until(lambda: "on the clipboard" in user.strip)
    QGuiApplication.clipboard().clear()
    export(user, "path", tmp_path / "path.csv")
    user.until(lambda: "Saved path.csv" in user.strip).window.commands["sample:iris"].trigger()
    user.until(lambda: len(user.dataset) == 150)
    release.set()
    assert "Saved rows.csv" in user.settle().strip
    assert len((tmp_path / "rows.csv").read_text(encoding="utf-8").splitlines()) == 81


def test_one_exports_success_does_not_hide_anothers_failure(user, release, tmp_path, monkeypatch):
    def fail(fit, path):
        raise WorkbenchError("The disk is full.")

    monkeypatch.setattr(results, "write_path", fail)
    export(user, "path", tmp_path / "path.csv")
    user.until(lambda: "disk is full" in user.strip)
    release.set()
    assert "disk is full" in user.settle().strip and (tmp_path / "rows.csv").exists()


def test_closing_waits_for_an_export(user, release, tmp_path):
    assert "rows.csv" in closing(user).text()
    release.set()
    user.until(lambda: not user.window.isVisible())
    assert (tmp_path / "rows.csv").exists()


@pytest.mark.sampled
@pytest.mark.parametrize(("choice", "stays"), [("Keep the window open", True), ("Cancel the export", False)])
def test_closing_can_be_called_off_or_cancel_the_export(user, release, tmp_path, choice, stays):
    next(button for button in closing(user).buttons() if button.text() == choice).click()
    release.set()
    assert (user.settle() if stays else user).window.isVisible() == stays == (tmp_path / "rows.csv").exists()


def test_the_window_stays_to_say_that_an_export_failed(user, release, tmp_path):
    (tmp_path / "rows.csv").mkdir()
    box = closing(user)
    release.set()
    user.until(lambda: "cannot be written" in user.strip).settle()
    assert user.window.isVisible() and not any(one.isVisible() for one in user.window.findChildren(type(box)))
