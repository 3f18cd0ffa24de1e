"""The Help menu."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, qVersion
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMessageBox, QWidget

from workbench.files.shipped import notices
from workbench.ui.application.process import TITLE
from workbench.ui.controls.actions import Actions
from workbench.version import VERSION

if TYPE_CHECKING:
    from workbench.ui.dialogs.help import Help


class HelpMenu(QObject):
    def __init__(self, window: QWidget, actions: Actions) -> None:
        super().__init__(window)
        self._window, self._actions = window, actions
        self.dialog: Help | None = None
        actions.add(
            "manual",
            "Manual",
            "Read the manual",
            partial(self.show_page, "first-steps"),
            ["F1", QKeySequence.StandardKey.HelpContents],
        )
        actions.add("shortcuts", "Shortcuts", "List the keys", partial(self.show_page, "shortcuts"), "?")
        actions.add("about", f"About {TITLE}", "The version, and the credits", self.show_about)

    def show_page(self, name: str) -> None:
        from workbench.ui.dialogs.help import Help

        self.dialog = self.dialog or Help(self._actions, self._window)
        self.dialog.start(name)

    def show_about(self) -> None:
        box = QMessageBox(
            QMessageBox.Icon.NoIcon, f"About {TITLE}", f"{TITLE} {VERSION}", parent=self._window
        )
        box.setIconPixmap(self._window.windowIcon().pixmap(64))
        box.setInformativeText(
            "A workbench for seeing how classifiers learn.\n\n"
            f"It uses Qt {qVersion()} through PySide6, under the GNU Lesser General Public License 3. "
            "The details credit the data sets, the font and the other libraries."
        )
        box.setDetailedText(notices())
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.setModal(False)
        box.show()
