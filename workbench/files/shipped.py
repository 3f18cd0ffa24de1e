"""The files that come with the product."""

from importlib.resources import files
from pathlib import Path


def resource(name: str) -> Path:
    return Path(str(files("workbench.resources") / name))
