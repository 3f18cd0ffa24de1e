"""The field for a step's text. It writes the marks of formatting, and takes pasted and dropped pictures."""

import re
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QBuffer, QMimeData, Qt, Signal
from PySide6.QtGui import QImage, QKeyEvent, QTextCursor

from workbench.core.project.lesson import StepPicture
from workbench.files.step_pictures import PICTURE_ENDINGS, read_picture, read_picture_file
from workbench.ui.forms.limited_text import LimitedText

CLICK = "> "
_LINE = re.compile(
    r"(?P<click>> +)?(?P<indent>[ \t]*)(?P<kind>(?:#{1,3}|[-*•]|[0-9]{1,3}[.)]) )?(?P<rest>.*)"
)


def _marked(lines: list[str], mark: str) -> list[str]:
    """Return the lines with a mark at their starts, or without it if they all have it."""
    parts = [found.groupdict("") for line in lines if (found := _LINE.fullmatch(line))]
    field = "click" if mark == CLICK else "kind"
    changed = [part for part in parts if part["rest"]] or parts
    has_it = all(re.sub("[0-9]+", "1", part[field]) == mark for part in changed)
    for number, part in enumerate(changed, 1):
        part[field] = "" if has_it else mark.replace("1", str(number))
    return ["".join(part.values()) for part in parts]


def _emphasis_toggled(line: str, stars: str) -> str:
    found = _LINE.fullmatch(line)
    if not (found and (words := found["rest"].strip())):
        return line
    have = min(len(words) - len(words.lstrip("*")), len(words) - len(words.rstrip("*")))
    new = words[len(stars) : -len(stars)] if have in (len(stars), 3) else stars + words + stars
    return line[: found.start("rest")] + found["rest"].replace(words, new, 1)


def _pasted_picture(image: QImage) -> StepPicture:
    buffer = QBuffer()
    image.save(buffer, "PNG", 90)  # type: ignore[call-overload]
    return read_picture(bytes(buffer.data().data()))


def picture_reader(offered: QMimeData) -> Callable[[], StepPicture] | None:
    """Return the work that reads the picture in a paste or a drop, or None if it has none."""
    for url in offered.urls():
        if url.isLocalFile() and url.toLocalFile().lower().endswith(PICTURE_ENDINGS):
            return partial(read_picture_file, url.toLocalFile())
    # Words copied from a document often come with a picture of themselves.
    if offered.hasImage() and (offered.hasUrls() or not offered.text()):
        return partial(_pasted_picture, QImage(offered.imageData()))
    return None


class MarkedText(LimitedText):
    picture_offered = Signal(object)  # The work that reads it.
    is_formatted = True

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasImage() or super().canInsertFromMimeData(source)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if reader := picture_reader(source):
            self.picture_offered.emit(reader)
        else:
            super().insertFromMimeData(source)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Start the next item at Enter, or end the list if the item is empty."""
        cursor = self.textCursor()
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and cursor.atBlockEnd()
        item = _LINE.fullmatch(cursor.block().text()) if is_enter and self.is_formatted else None
        if not (item and item["kind"]) or item["kind"].startswith("#") or cursor.hasSelection():
            super().keyPressEvent(event)
        elif item["rest"]:
            start = re.sub("[0-9]+", lambda number: str(int(number[0]) + 1), item[0][: item.start("rest")])
            self.insertPlainText("\n" + start)
            self.ensureCursorVisible()
        else:
            cursor.movePosition(QTextCursor.MoveOperation.StartOfBlock, QTextCursor.MoveMode.KeepAnchor)
            cursor.removeSelectedText()

    def mark_lines(self, mark: str) -> None:
        cursor = self.textCursor()
        start, end = cursor.selectionStart(), cursor.selectionEnd()
        last = self.document().findBlock(end - (end > start))
        cursor.setPosition(self.document().findBlock(start).position())
        cursor.setPosition(last.position() + last.length() - 1, QTextCursor.MoveMode.KeepAnchor)
        self._rewrite(cursor, partial(_marked, mark=mark), select=end > start)

    def emphasize(self, stars: str) -> None:
        """Put stars round the selection or the word at the cursor, or take them away."""
        cursor = self.textCursor()
        if not cursor.hasSelection():
            cursor.select(QTextCursor.SelectionType.WordUnderCursor)
        if not cursor.selectedText().strip("* "):
            cursor = self.textCursor()
            cursor.insertText(2 * stars)
            cursor.setPosition(cursor.position() - len(stars))
            self.setTextCursor(cursor)
            return
        start, end, letter = cursor.selectionStart(), cursor.selectionEnd(), self.document().characterAt
        while start and letter(start - 1) == letter(end) == "*":
            start, end = start - 1, end + 1
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        self._rewrite(cursor, lambda lines: [_emphasis_toggled(line, stars) for line in lines], select=True)

    def _rewrite(
        self, cursor: QTextCursor, change: Callable[[list[str]], list[str]], *, select: bool
    ) -> None:
        start = cursor.selectionStart()
        cursor.insertText("\n".join(change(cursor.selectedText().split("\u2029"))))
        if select:
            end = cursor.position()
            cursor.setPosition(start)
            cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        self.setTextCursor(cursor)
