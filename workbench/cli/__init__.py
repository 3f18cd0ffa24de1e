"""The commands of the `workbench` program."""

from workbench.cli.dispatch import main

__all__ = ["main"]
