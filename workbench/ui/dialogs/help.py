"""The manual and the shortcuts, offline."""

import re

from PySide6.QtCore import QUrl
from PySide6.QtGui import QColor, QTextCursor, QTextDocument, QTextFrameFormat, QTextTable
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from workbench.files.shipped import manual_pages
from workbench.ui.controls.actions import Actions
from workbench.ui.controls.keys import key_name, with_local_keys
from workbench.ui.controls.widgets import described, row
from workbench.ui.style.theme import current_theme

_ON_A_PLOT = """
## On a plot

Tab or K brings the keyboard's cursor to a plot. It then does all that the mouse does.

| Key | Does |
|---|---|
| Arrows | Move the cursor; with Shift far, with Ctrl a pixel |
| Enter | Click: with the Add tool, place a point |
| Space | Take hold, and let go again: a drag |
| Delete | Right-click: remove the point |
| Esc | Leave the plot |
"""


def _shortcuts(actions: Actions) -> str:
    lines = [
        "# Shortcuts",
        "",
        "| Key | Does |",
        "|---|---|",
        "| `1` to `9`, `0` | Choose a class, or give it to the selected points |",
    ]
    for name in actions:
        keys = [key_name(key) for key in actions[name].shortcuts()[:1]]
        if keys and not name.startswith("class:"):
            title = f"{actions[name].text()} tool: " if name.startswith("tool:") else ""
            lines.append(f"| `{keys[0]}` | {title}{actions[name].statusTip()} |")
    return "\n".join(lines) + "\n" + with_local_keys(_ON_A_PLOT)


class Help(QDialog):
    def __init__(self, actions: Actions, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Help")
        manual = {name: with_local_keys(text) for name, text in manual_pages().items()}
        self._pages = {"shortcuts": _shortcuts(actions), **manual}
        self.contents = described(QListWidget(), "Contents", "The manual's pages.")
        self.contents.addItems([text.partition("\n")[0].lstrip("# ") for text in self._pages.values()])
        self.contents.setFixedWidth(190)
        self.contents.currentRowChanged.connect(self._fill)
        self.page = QTextBrowser(openLinks=False)
        self.page.setAccessibleName("Page")
        self.page.anchorClicked.connect(self._follow)
        row(self.contents, (self.page, 1), on=self, margins=(10, 10, 10, 10), spacing=10)
        self.resize(1000, 640)

    def start(self, name: str) -> None:
        self.contents.setCurrentRow(list(self._pages).index(name))
        self.show()
        self.raise_()

    def _follow(self, link: QUrl) -> None:
        if (name := link.path().removesuffix(".md")) in self._pages:
            self.start(name)

    def _fill(self, place: int) -> None:
        document, dialect = self.page.document(), QTextDocument.MarkdownFeature
        text = re.sub(r"!\[[^]]*\]\([^)]*\)", "", list(self._pages.values())[place])
        document.setMarkdown(text, dialect.MarkdownDialectGitHub | dialect.MarkdownNoHTML)
        document.setDocumentMargin(16)
        for table in document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                style = table.format()
                style.setCellPadding(4)
                style.setBorderCollapse(True)
                style.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                style.setBorderBrush(QColor(current_theme().border))
                style.setBottomMargin(12)
                table.setFormat(style)
        self.page.moveCursor(QTextCursor.MoveOperation.Start)
