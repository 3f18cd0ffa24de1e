"""The window's side of its helper: starting it, handing it calls, and doing without it."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from queue import Empty, SimpleQueue
from time import perf_counter, sleep
from typing import TypeVar

from workbench.core.errors import WorkbenchError
from workbench.core.interrupt import checkpoint
from workbench.helper.job import Job
from workbench.helper.messages import GREETING, Message, Sender, Verb, received
from workbench.helper.packing import Unpacker, despite_caching

T = TypeVar("T")

_LOOK_EVERY = 0.02  # Seconds between looks at whether a call has been stopped.
_SILENT_LOOKS = 250  # A helper that says nothing for so long has hung.
_GRACE = 0.3  # Seconds for which a student's code may go on after its call is cancelled.
_START_SECONDS = 60
_PIPE_BYTES = 1 << 20  # A result that fits is read in one piece, and so waits only once for the GIL.


class HelperError(Exception):
    """The helper gave no result, so the work must be done without it."""


class HelperEnded(HelperError):
    """The process ended during a call, which is at fault if its student's code was the last to run."""

    def __init__(self, *, is_at_fault: bool, was_silent: bool = False) -> None:
        self.is_at_fault, self.was_silent = is_at_fault, was_silent


def command() -> list[str]:
    """Return the command that starts a helper. `multiprocessing` would run the user's script again."""
    if getattr(sys, "frozen", False):
        return [sys.executable, "--helper"]
    # On Windows a venv's python.exe only starts the real one, and can leave it behind if it is killed early.
    python: str = vars(sys)["_base_executable"] if sys.platform == "win32" else sys.executable
    return [python, "-P", "-m", "workbench", "--helper"]  # -P: import nothing from the user's folder.


def _started() -> "subprocess.Popen[bytes]":
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, sys.path))}
    if sys.platform == "win32":  # By this the real python.exe finds the venv, as under `multiprocessing`.
        environment["__PYVENV_LAUNCHER__"] = sys.executable
    return subprocess.Popen(
        command(),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        bufsize=_PIPE_BYTES,
        pipesize=_PIPE_BYTES,
        env=environment,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


class Helper:
    def __init__(self, most_starts: int = 3) -> None:
        """A helper that dies is started again, up to `most_starts` times in all."""
        self.process: subprocess.Popen[bytes] | None = None
        self._starts_left = most_starts
        self._requests: Sender | None = None
        self._inboxes: dict[int, SimpleQueue[Message]] = {}  # By the number of the call.
        self._numbers = count(1)
        self._in_code: int | None = None  # The last call to have entered a student's code.
        self._heard = 0  # Messages.
        self._was_silent = self._was_ready = self._is_closed = False
        self._listener = threading.Thread(target=self._keep_running, daemon=True)

    @property
    def is_ready(self) -> bool:
        return self._requests is not None

    @property
    def has_ended(self) -> bool:
        """True if there is no process, and none is to come."""
        is_starting = self._starts_left or (self._listener.is_alive() and not self._was_ready)
        return not (self.is_ready or is_starting)

    def start(self) -> None:
        """Start the process in the background, unless that has been done."""
        if self._starts_left and not self._listener.ident:
            self._listener.start()

    def wait_until_ready(self) -> bool:
        """Return whether it has started."""
        end = perf_counter() + _START_SECONDS
        while not (self._was_ready or self.has_ended) and perf_counter() < end:
            checkpoint()
            sleep(_LOOK_EVERY)
        return self._was_ready

    def close(self) -> None:
        self._starts_left, self._in_code, self._is_closed = 0, None, True
        self._kill()
        if self._listener.ident and self._listener is not threading.current_thread():
            self._listener.join(1)

    def perform(self, job: Job, work: Callable[..., T], *inputs: object) -> T:
        """Return `work(*inputs, job)` as the helper computes it, or raise its error or a `HelperError`.

        Call it on the job's thread. `work` must be a module's function. Its reports are sent on, and it
        sees the job being stopped or superseded.
        """
        call, unpacker = next(self._numbers), Unpacker(inputs)
        inbox = self._inboxes[call] = SimpleQueue()
        requests, is_under_way = self._requests, False
        try:
            if requests is None:
                raise HelperEnded(is_at_fault=False)
            payload = despite_caching(lambda: pickle.dumps((work, inputs), pickle.HIGHEST_PROTOCOL))
            is_under_way = True
            requests.send(Message(Verb.PERFORM, call, payload))
            told: set[Verb] = set()
            while (reply := self._wait(job, call, inbox, requests, told)).verb is Verb.REPORT:
                checkpoint()  # Unpacking waits for the end of a frame.
                job.send(unpacker.unpack(reply.payload))
            is_under_way = False
            if reply.verb is Verb.ENDED:
                raise HelperEnded(is_at_fault=bool(reply.payload), was_silent=self._was_silent)
            if reply.verb is Verb.FAIL:
                raise HelperError(reply.payload.decode())
            if reply.verb is not Verb.RETURN:
                raise pickle.loads(reply.payload)
            checkpoint()
            result: T = unpacker.unpack(reply.payload)
        except (WorkbenchError, HelperError):
            raise
        except Exception as error:  # Something that cannot cross.
            raise HelperError from error
        finally:
            if requests and is_under_way:
                self._cancel(call, inbox, requests)
            del self._inboxes[call]
        return result

    def _wait(
        self, job: Job, call: int, inbox: SimpleQueue[Message], requests: Sender, told: set[Verb]
    ) -> Message:
        """Return the call's next reply. Meanwhile tell the helper, once each, what is asked of the job."""
        heard, silent_looks = self._heard, 0
        while True:
            for verb, is_asked in ((Verb.STOP, job.stopped), (Verb.SUPERSEDE, job.superseded)):
                if is_asked and verb not in told:
                    told.add(verb)
                    requests.send(Message(verb, call))
            with suppress(Empty):
                return inbox.get(timeout=_LOOK_EVERY)
            checkpoint()
            heard, silent_looks = self._heard, silent_looks + 1 if heard == self._heard else 0
            if silent_looks == _SILENT_LOOKS:
                self._was_silent = True
                self._kill()

    def _cancel(self, call: int, inbox: SimpleQueue[Message], requests: Sender) -> None:
        """Abandon a call. If a student's code keeps it from ending, the process is ended."""
        requests.send(Message(Verb.CANCEL, call))
        end = perf_counter() + _GRACE
        try:
            while self._in_code == call:
                if inbox.get(timeout=max(end - perf_counter(), 0)).verb is not Verb.REPORT:
                    return
        except Empty:
            if self._in_code == call:
                self._kill()

    def _kill(self) -> None:
        self._requests = None
        if process := self.process:
            process.kill()

    def _keep_running(self) -> None:
        while self._starts_left > 0:
            self._starts_left -= 1
            with suppress(OSError, ValueError), _started() as process:
                self._listen(process)

    def _listen(self, process: "subprocess.Popen[bytes]") -> None:
        """Pass each reply to its call until the process ends, and then tell the calls that are left."""
        assert process.stdin and process.stdout
        self.process = process
        try:
            if not self._is_closed and process.stdout.read(len(GREETING)) == GREETING:
                self._requests, self._was_ready = Sender(process.stdin), True
                for reply in received(process.stdout):
                    self._hear(reply)
        finally:
            self._kill()
            for call, inbox in self._inboxes.copy().items():
                inbox.put(Message(Verb.ENDED, call, b"at fault" if call == self._in_code else b""))

    def _hear(self, reply: Message) -> None:
        self._heard += 1
        if reply.verb is Verb.ENTER:
            self._in_code = reply.call
        elif reply.verb is Verb.PRINT:
            with suppress(OSError, ValueError, AttributeError):  # An executable may have no terminal.
                sys.stderr.write(reply.payload.decode())
        elif inbox := self._inboxes.get(reply.call):
            inbox.put(reply)
