"""Writes a file whole or not at all."""

import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from workbench.core.errors import WorkbenchError

_ACCESS_DENIED, _IN_USE, _LOCKED = 5, 32, 33  # Windows' own numbers.
_PAUSES = (0.02, 0.05, 0.1, 0.2)  # Seconds. A virus scanner or the indexer holds a file for a moment.


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield an empty file beside `path`, with the same suffix, that takes its place if the block succeeds.

    Close it before the block ends. An `OSError` in the block becomes a `WorkbenchError`.
    """
    try:
        target = Path(os.path.realpath(path))
        # A rename would go ahead in both of these cases.
        if target.exists() and not target.is_file():
            raise OSError("it is a folder" if target.is_dir() else "it is not an ordinary file")
        if target.exists() and not os.access(target, os.W_OK):
            raise OSError("it is read-only")
        temporary = target.with_name(f".saving-{secrets.token_hex(6)}{Path(path).suffix}")
        temporary.touch(exist_ok=False)
        try:
            if target.exists():
                shutil.copymode(target, temporary)
            yield temporary
            with temporary.open("r+b") as stream:
                os.fsync(stream.fileno())
            _move_over(temporary, target)
        finally:
            with suppress(OSError):
                temporary.unlink()
    except OSError as error:
        reason = "its folder does not exist" if isinstance(error, FileNotFoundError) else cause(error)
        raise WorkbenchError(f"“{os.fspath(path)}” cannot be written: {reason}.") from error


def _move_over(temporary: Path, target: Path) -> None:
    # Windows replaces no file that is open, and says only that access is denied.
    for pause in (0, *_PAUSES):
        time.sleep(pause)
        try:
            temporary.replace(target)
            return
        except OSError as error:
            if getattr(error, "winerror", None) not in (_ACCESS_DENIED, _IN_USE, _LOCKED):
                raise
    # A want of rights gives the same number.
    raise OSError("it seems to be open in another program. Close it there and try again, or use another name")


def cause(error: OSError) -> str:
    """Return the system's reason, to follow a colon."""
    reason = "it is a folder" if isinstance(error, IsADirectoryError) else error.strerror or str(error)
    return reason[:1].lower() + reason[1:]


def stamp_of(path: Path) -> str:
    """Return a text that changes whenever the file does, or "" if there is no file."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_mtime_ns} {status.st_size} {status.st_ino}"
