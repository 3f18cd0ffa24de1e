"""Classifier Workbench. The names in `__all__` are the public API; every deeper module is internal."""

from typing import TYPE_CHECKING

from workbench.version import VERSION

__version__ = VERSION
__all__ = [
    "Data",
    "Fit",
    "Loss",
    "PlotPicture",
    "Project",
    "Setup",
    "Window",
    "WorkbenchError",
    "fit",
    "from_arrays",
    "load_project",
    "publish",
    "read_table",
    "save_project",
    "show",
]

if TYPE_CHECKING:
    from workbench.api.public import (
        Data,
        Fit,
        Loss,
        PlotPicture,
        Project,
        Setup,
        Window,
        fit,
        from_arrays,
        load_project,
        publish,
        read_table,
        save_project,
        show,
    )
    from workbench.core.errors import WorkbenchError
else:

    def __getattr__(name: str) -> object:
        """The API loads on first use, so that `workbench --help` does not wait for numpy."""
        if name not in __all__:
            raise AttributeError(f"module 'workbench' has no attribute {name!r}")
        from workbench.api import public

        return getattr(public, name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
