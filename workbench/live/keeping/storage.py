"""Where the product keeps its own files: preferences, unsaved work and the log."""

import os
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths

_MOST_RECENT = 8


def home() -> Path:
    usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(os.environ.get("WORKBENCH_HOME") or Path(usual, "classifier-workbench"))


def preferences() -> QSettings:
    return QSettings(str(home() / "preferences.ini"), QSettings.Format.IniFormat)


def recent_files() -> list[str]:
    stored = preferences()
    return [str(path) for place in range(_MOST_RECENT) if (path := stored.value(f"recent/{place}"))]


def remember_file(path: str | Path) -> None:
    stored, whole = preferences(), str(Path(path).absolute())
    for place, known in enumerate([*dict.fromkeys([whole, *recent_files()])][:_MOST_RECENT]):
        stored.setValue(f"recent/{place}", known)
