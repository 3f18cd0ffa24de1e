"""The commands."""

from workbench.cli.dispatch import main

__all__ = ["main"]
