"""What a pane needs of a view."""

from typing import ClassVar, Protocol

from PySide6.QtWidgets import QWidget

from workbench.live.state.scene import Scene
from workbench.live.workspace import Workspace


class PaneView(Protocol):
    """A widget that a pane can show. Each is also a QWidget."""

    title: ClassVar[str]
    about: ClassVar[str]
    group: ClassVar[str]  # Views of one group share a tab.
    controls: list[QWidget]

    def __init__(self, workspace: Workspace) -> None: ...

    def show_scene(self, scene: Scene) -> None: ...
