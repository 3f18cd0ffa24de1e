"""The Export menu."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication, QImage, QKeySequence
from PySide6.QtWidgets import QWidget

from workbench.core.models.fitting import Fit
from workbench.core.wording import listing
from workbench.live.workspace import Workspace
from workbench.ui.controls.actions import Actions
from workbench.ui.dialogs.files import ask_to_save
from workbench.ui.export.figure import Layout

if TYPE_CHECKING:
    from workbench.ui.dialogs.picture_dialog import PictureDialog


class Exporter(QObject):
    def __init__(self, workspace: Workspace, window: QWidget) -> None:
        super().__init__(window)
        self._workspace, self._window = workspace, window
        self.dialog: PictureDialog | None = None

    def add_actions(self, actions: Actions) -> None:
        add, workspace = actions.add, self._workspace

        def ask(title: str, suggestion: str, what: str) -> partial[None]:
            return partial(ask_to_save, self._window, title, suggestion, partial(self.write_result, what))

        def fit() -> Fit | None:
            return workspace.scene().fit

        add(
            "export:picture",
            "Picture…",
            "Save a plot as PNG, SVG or PDF",
            partial(self.choose, ".png"),
            "Ctrl+E",
        )
        add(
            "export:animation",
            "Playback as GIF…",
            "Record the optimizer's run",
            partial(self.choose, ".gif"),
            enabled=lambda: workspace.playback.run,
        )
        add(
            "export:predictions",
            "Data with predictions…",
            "Save every row with its prediction, as CSV",
            ask("Export the predictions", "predictions.csv", "predictions"),
            enabled=fit,
        )
        add(
            "export:path",
            "Optimizer's path…",
            "Save the weights and J at each step, as CSV",
            ask("Export the path", "path.csv", "path"),
            enabled=lambda: fit() and workspace.document.setup.has_path,
        )
        add(
            "export:script",
            "Python script…",
            "Save a script that reproduces this fit",
            ask("Export a script", "classifier.py", "script"),
            enabled=fit,
        )
        add(
            "copy",
            "Copy the data plot",
            "Put the data plot on the clipboard",
            partial(self.copy, Layout()),
            QKeySequence.StandardKey.Copy,
        )

    def choose(self, suffix: str) -> None:
        from workbench.ui.dialogs.picture_dialog import PictureDialog

        if self.dialog is None:
            self.dialog = PictureDialog(self._window)
            self.dialog.copy_wanted.connect(self.copy)
            self.dialog.file_wanted.connect(self._ask_where)
        self.dialog.start(self._workspace.scene(), suffix)

    def _ask_where(self, layout: Layout, suffix: str) -> None:
        ask_to_save(
            self._window,
            "Export a picture",
            layout.plot + suffix,
            partial(self.write_picture, layout),
            (".png", ".svg", ".pdf"),
        )

    def write_picture(self, layout: Layout, path: Path) -> None:
        from workbench.ui.export.pictures import write_picture

        workspace, document = self._workspace, self._workspace.document
        steps = write_picture(document.project, document.view, layout, dict(workspace.fitter.checked), path)
        workspace.task.start_steps(
            f"Drawing {path.name}…", steps, lambda _: workspace.say(f"Saved {path.name}.")
        )

    def copy(self, layout: Layout) -> None:
        from workbench.ui.export.pictures import picture_image

        def drawn(image: QImage) -> None:
            QGuiApplication.clipboard().setImage(image)
            workspace.say("The picture is on the clipboard.")

        workspace, document = self._workspace, self._workspace.document
        steps = picture_image(document.project, document.view, layout, dict(workspace.fitter.checked))
        workspace.task.start_steps("Drawing the picture…", steps, drawn)

    def write_result(self, what: str, path: Path) -> None:
        from workbench.files import results, scripts

        workspace, scene = self._workspace, self._workspace.scene()
        if (fit := scene.fit) is None or not fit.checked or fit.dataset is not scene.dataset:
            workspace.warn("There is no finished fit to export. Wait for it, or press Stop.")
            return

        def write() -> list[Path]:
            if what == "script":
                return scripts.write_script(fit, path)
            if what == "path":
                results.write_path(fit, path)
            else:
                results.write_predictions(fit, path, scene.step(fit))
            return [path]

        step = f", as at step {scene.waypoint(fit).step:,}" if what == "predictions" and fit.has_path else ""
        workspace.task.start(
            f"Writing {path.name}…",
            write,
            lambda paths: workspace.say(f"Saved {listing(p.name for p in paths)}{step}."),
        )
