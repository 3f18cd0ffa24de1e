"""Files that ship with the package."""

from importlib.resources import files
from pathlib import Path


def resource(name: str) -> Path:
    """Qt wants real paths, and the package is never run from a zip file."""
    return Path(str(files(__name__))) / name
