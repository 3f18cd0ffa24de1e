"""The Python file that the user picked for a window: it is run again whenever it is saved."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.core.errors import WorkbenchError
from workbench.core.project.library import Library
from workbench.core.settings import Kind
from workbench.files.atomic import stamp_of
from workbench.helper.hosting import CodeHost
from workbench.helper.job import Job
from workbench.live.state.document import Document
from workbench.live.work.jobs import JobPool, Stopped

_LOOK_EVERY = 200  # Milliseconds. A watcher would lose the file when an editor saves by renaming.


class CodeFile(QObject):
    loaded = Signal(bool)  # Whether the user has just picked it. `library` says how it went.

    def __init__(self, document: Document, jobs: JobPool, parent: QObject) -> None:
        """Make it before the fitter, so that an edit has its code by the time it is fitted."""
        super().__init__(parent)
        self._document, self._queue = document, jobs.queue("background")
        self.path: Path | None = None
        self.library: Library | None = None
        self._host: CodeHost | None = None
        self._stamp = self._seen = ""
        self._timer = QTimer(self, interval=_LOOK_EVERY)
        self._timer.timeout.connect(self._look)
        jobs.closing.connect(self._end)
        document.edited.connect(self._bind)

    @property
    def offered(self) -> Mapping[str, tuple[Kind, ...]]:
        """The further kinds that the file offers, by their path in a setup."""
        library = self.library
        return {"model": library.models, "model.optimizer": library.optimizers} if library else {}

    def pick(self, path: Path) -> None:
        self._end()
        self.path, self._host = path.absolute(), CodeHost(path.name)
        self._timer.start()
        self._load(is_picked=True)

    def forget(self) -> None:
        self._end()
        self.path = None
        self._use(Library())

    def _end(self) -> None:
        self._timer.stop()
        self._queue.cancel()
        if self._host:
            self._host.close()

    def _look(self) -> None:
        """Run the file again if it has changed, and is no longer changing."""
        assert self.path
        earlier, self._seen = self._seen, stamp_of(self.path)
        if self._stamp != self._seen == earlier:
            self._load(is_picked=False)

    def _load(self, *, is_picked: bool) -> None:
        from workbench.files.own_code import load_code

        path, host = self.path, self._host
        assert path

        def take(found: Library | WorkbenchError) -> None:
            if isinstance(found, Stopped):
                found = WorkbenchError(
                    f"{path.name} was stopped before it had loaded. Save it to run it again."
                )
            self._use(found if isinstance(found, Library) else Library(path.name, failure=str(found)))
            self.loaded.emit(is_picked)

        self._stamp = self._seen = stamp_of(path)
        self._queue.cancel()
        self._queue.submit(Job(lambda job: load_code(path, host), take))

    def _use(self, library: Library) -> None:
        self.library = library
        self._document.edited.emit()

    def _bind(self) -> None:
        """Give the project the file's code. It is no edit, since undo must not bring old code back."""
        if self.library:
            self._document.project = self.library.bind(self._document.project)
