import errno
import os

import pytest

from workbench.core.errors import WorkbenchError
from workbench.files.atomic import replacing


@pytest.fixture
def old(tmp_path):
    (path := tmp_path / "plot.svg").write_text("old")
    return path


def test_the_file_changes_only_at_the_end(old):
    with replacing(old) as temporary:
        temporary.write_text("new")
        assert (temporary.parent, temporary.suffix, old.read_text()) == (old.parent, ".svg", "old")
    assert (list(old.parent.iterdir()), old.read_text()) == ([old], "new")


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes, and links need a privilege")
def test_a_link_is_followed_and_permissions_stay(old):
    usual = old.stat().st_mode
    old.chmod(0o640)
    (link := old.with_name("link.svg")).symlink_to(old.name)
    for path in (link, old.with_name("fresh.svg")):
        with replacing(path) as temporary:
            temporary.write_text("new")
    assert (link.is_symlink(), old.read_text(), old.stat().st_mode & 0o777) == (True, "new", 0o640)
    assert path.stat().st_mode == usual


def test_a_disk_that_is_found_full_at_the_last_moment(old, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with (
        pytest.raises(WorkbenchError, match=r"plot\.svg” cannot be written: no space"),
        replacing(old) as new,
    ):
        new.write_text("new")
    assert (list(old.parent.iterdir()), old.read_text()) == ([old], "old")


@pytest.mark.parametrize(
    ("name", "words"), [(".", "it is a folder"), ("gone/a.svg", "folder does not exist")]
)
def test_a_place_that_takes_no_file(tmp_path, name, words):
    with pytest.raises(WorkbenchError, match=words), replacing(tmp_path / name):
        pytest.fail("Nothing should be written.")


def test_a_read_only_file_is_kept(old, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # To root, no file is read-only.
    with pytest.raises(WorkbenchError, match="read-only"), replacing(old):
        pytest.fail("Nothing should be written.")
