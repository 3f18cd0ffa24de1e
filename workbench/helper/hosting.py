"""A helper that is kept for a student's file, so that ending it costs no other work."""

import threading
import weakref
from collections.abc import Callable
from typing import TypeVar

from workbench.core.guard import CodeError, FatalError
from workbench.core.mentions import Mention
from workbench.helper.job import Job
from workbench.helper.process import Helper, HelperEnded

T = TypeVar("T")

_MOST_TRIES = 10  # A call is made again when another's fault has ended the process.


def _without_job(work: Callable[..., T], inputs: tuple[object, ...], job: Job) -> T:
    return work(*inputs)


class CodeHost:
    def __init__(self, file: str) -> None:
        self._file = file  # Its name, for messages.
        self._helper: Helper | None = None
        self._lock = threading.Lock()
        self._is_closed = False

    def started(self) -> Helper | None:
        """Return a helper that is ready, after starting one if need be, or None if none will start."""
        with self._lock:
            if not self._is_closed and (self._helper is None or self._helper.has_ended):
                self._helper = Helper(most_starts=1)
                self._helper.start()
                weakref.finalize(self, self._helper.close)
            helper = self._helper
        return helper if helper and helper.wait_until_ready() else None

    def call(self, work: Callable[..., T], *inputs: object) -> T:
        result: T = self.perform(Job(lambda job: None), _without_job, work, inputs)
        return result

    def perform(self, job: Job, work: Callable[..., T], *inputs: object) -> T:
        """Return `work(*inputs, job)`. If the student's code ends the process, raise a `FatalError`."""
        for _ in range(_MOST_TRIES):
            if not (helper := self.started()):
                break
            try:
                return helper.perform(job, work, *inputs)
            except HelperEnded as ended:
                if ended.is_at_fault:
                    raise FatalError(f"{self._file} {_cause(ended)}") from None
        raise CodeError(f"{self._file} is not running. Pick it again {Mention.CODE}.")

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        if self._helper:
            self._helper.close()


def _cause(ended: HelperEnded) -> str:
    if ended.was_silent:
        return "was ended, since one call into a library did not return. Does it work on something endless?"
    return "crashed or exited the Python that runs it. Look for os._exit, or a call into C code."
