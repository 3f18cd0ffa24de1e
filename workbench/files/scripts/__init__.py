"""Writes a fit as a Python script that needs nothing of the workbench."""

from workbench.files.scripts.writing import write_script

__all__ = ["write_script"]
