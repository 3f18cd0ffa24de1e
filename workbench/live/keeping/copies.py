"""Where unsaved work is kept. Each window locks its copies; one whose lock is free was left by a crash."""

import shutil
import time
import uuid
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QLockFile

from workbench.core.errors import WorkbenchError
from workbench.live.keeping.storage import home
from workbench.live.state.document import Work

DISCARDED_DAYS = 30


class Copy:
    """The file of one window's unsaved work, and a note of the project that it belongs to."""

    def __init__(self, name: str = "") -> None:
        self.path = home() / "unsaved" / f"{name or uuid.uuid4().hex}.workbench"
        self.draft = self.path.with_suffix(".draft") / self.path.name  # Where the next copy is written.
        self._note = self.path.with_suffix(".origin")
        self._discarded = self.path.with_suffix(".discarded")
        self._lock = QLockFile(str(self.path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # Only the death of its process frees it.

    def claim(self) -> bool:
        """Lock the copy for this window, and return whether that worked.

        A lock that no living process holds is taken over, whichever host or process it names.
        """
        lock = self._lock
        # Qt trusts a lock that names another host. The system refuses to remove one that is really held.
        return lock.isLocked() or lock.tryLock(0) or (lock.removeStaleLockFile() and lock.tryLock(0))

    def release(self) -> None:
        self._lock.unlock()

    @property
    def origin(self) -> tuple[Path | None, str]:
        """The project's file, and the stamp that it had."""
        words = ""
        with suppress(OSError):
            words = self._note.read_text(encoding="utf-8", errors="surrogateescape")
        path, _, stamp = words.partition("\0")
        return Path(path) if path else None, stamp

    def note_origin(self, origin: Path | None, stamp: str) -> None:
        self._note.write_text(f"{origin or ''}\0{stamp}", encoding="utf-8", errors="surrogateescape")

    @property
    def written(self) -> datetime | None:
        with suppress(OSError):
            return datetime.fromtimestamp(self.path.stat().st_mtime).astimezone()
        return None

    @property
    def is_discarded(self) -> bool:
        return self._discarded.exists()

    @property
    def title(self) -> str:
        with suppress(OSError):
            if title := self._discarded.read_text(encoding="utf-8", errors="replace"):
                return title
        path = self.origin[0]
        return path.name if path else "Untitled"

    def discard(self, title: str = "") -> None:
        """Stop offering the copy. It can still be restored for some weeks."""
        with suppress(OSError):
            self._discarded.write_text(title, encoding="utf-8", errors="replace")

    def keep(self) -> None:
        with suppress(OSError):
            self._discarded.unlink(missing_ok=True)

    def expire(self) -> None:
        with suppress(OSError):
            if time.time() - self._discarded.stat().st_mtime > DISCARDED_DAYS * 86_400:
                self.remove()

    def remove(self) -> None:
        shutil.rmtree(self.draft.parent, ignore_errors=True)
        with suppress(OSError):
            self.path.unlink(missing_ok=True)
            self._note.unlink(missing_ok=True)
        self.keep()


def keep_discarded(work: Work, title: str) -> None:
    """Keep a copy of work that the user lets go, which can be restored for some weeks."""
    from workbench.files.projects import save_project

    copy = Copy()
    copy.path.parent.mkdir(parents=True, exist_ok=True)
    try:
        copy.note_origin(work.path, work.stamp)
        copy.discard(title)
        save_project(copy.path, work.project, work.view)
    except (OSError, WorkbenchError):
        copy.remove()
        raise


def abandoned_copies() -> list[Copy]:
    """Return the copies that no window holds, the newest first."""
    found = []
    for copy in (Copy(path.stem) for path in (home() / "unsaved").glob("[0-9a-f]" * 32 + ".workbench")):
        if copy.is_discarded or copy.claim():
            copy.expire()
            if written := copy.written:
                found.append((written, copy))
            copy.release()
    return [copy for _, copy in sorted(found, key=lambda pair: pair[0], reverse=True)]
