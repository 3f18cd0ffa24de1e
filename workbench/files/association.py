"""Has Windows open projects on a double click. The user's own registry needs no administrator."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from workbench.core.errors import WorkbenchError
from workbench.files.atomic import cause

_TITLE = "Classifier Workbench"
_TYPE = "ClassifierWorkbench.Project"
_CLASSES = r"Software\Classes"
_ENDING = ".workbench"
_COMMAND = rf"{_TYPE}\shell\open\command"
_ASSOCIATIONS_CHANGED = 0x08000000


def entries() -> dict[str, str]:
    """Return each registry key with its value, a parent before its children.

    A program with no console is preferred.
    """
    running, is_built = Path(sys.executable), hasattr(sys, "frozen")
    windowed = running.with_name(f"{_TITLE}.exe" if is_built else "pythonw.exe")
    program = windowed if windowed.exists() else running
    # Python starts in the project's folder. Without -P it would import any numpy.py that lies there.
    module = "" if is_built else " -P -m workbench"
    return {
        _TYPE: f"{_TITLE} project",
        rf"{_TYPE}\DefaultIcon": f'"{program}",0',
        rf"{_TYPE}\shell": "open",
        rf"{_TYPE}\shell\open": "",
        _COMMAND: f'"{program}"{module} "%1"',
        _ENDING: _TYPE,
    }


if sys.platform == "win32":
    import winreg

    def _value(key: str) -> str:
        try:
            return winreg.QueryValue(winreg.HKEY_CURRENT_USER, rf"{_CLASSES}\{key}")
        except OSError:
            return ""

    @contextmanager
    def _changing() -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise WorkbenchError(f"Windows refuses to change what opens projects: {cause(error)}.") from error
        ctypes.windll.shell32.SHChangeNotify(_ASSOCIATIONS_CHANGED, 0, None, None)

    def is_associated() -> bool:
        """Return whether projects open with this very copy of the program, where it lies now."""
        return _value(_ENDING) == _TYPE and _value(_COMMAND) == entries()[_COMMAND]

    def associate() -> str:
        with _changing():
            for key, value in entries().items():
                winreg.SetValue(winreg.HKEY_CURRENT_USER, rf"{_CLASSES}\{key}", winreg.REG_SZ, value)
        return f"A double click on a {_ENDING} file now opens it in this copy of {_TITLE}."

    def dissociate() -> str:
        with _changing():
            if _value(_ENDING) == _TYPE:  # Another program may have taken it since, or keep subkeys there.
                with winreg.CreateKey(winreg.HKEY_CURRENT_USER, rf"{_CLASSES}\{_ENDING}") as ending:
                    winreg.DeleteValue(ending, "")
                    is_empty = winreg.QueryInfoKey(ending)[:2] == (0, 0)
                if is_empty:
                    winreg.DeleteKey(winreg.HKEY_CURRENT_USER, rf"{_CLASSES}\{_ENDING}")
            for key in reversed([key for key in entries() if key != _ENDING]):
                with suppress(FileNotFoundError):
                    winreg.DeleteKey(winreg.HKEY_CURRENT_USER, rf"{_CLASSES}\{key}")
        return f"A double click on a {_ENDING} file no longer opens {_TITLE}."
