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
from typing import TypeVar

from workbench.core.interrupt import checkpoint
from workbench.helper.job import Job
from workbench.helper.messages import GREETING, Message, Sender, Verb, received
from workbench.helper.packing import Unpacker

T = TypeVar("T")

_MOST_STARTS = 3  # A helper that keeps dying is given up.
_LOOK_EVERY = 0.02  # Seconds between looks at whether a call has been stopped.
_SILENT_LOOKS = 250  # A helper that says nothing for so long has hung.
_PIPE_BYTES = 1 << 20  # A result that fits is read in one piece, and so waits only once for the GIL.


class HelperError(Exception):
    """The helper gave no result, so the work must be done without it."""


def command() -> list[str]:
    """Return the command that starts a helper. `multiprocessing` would run the user's script again."""
    if getattr(sys, "frozen", False):
        return [sys.executable, "--helper"]
    return [sys.executable, "-P", "-m", "workbench", "--helper"]  # -P: import nothing from the user's folder.


def _started() -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        command(),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        bufsize=_PIPE_BYTES,
        pipesize=_PIPE_BYTES,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


class Helper:
    def __init__(self) -> None:
        self.process: subprocess.Popen[bytes] | None = None
        self._requests: Sender | None = None
        self._inboxes: dict[int, SimpleQueue[Message]] = {}  # By the number of the call.
        self._numbers = count()
        self._is_closed = False
        self._listener = threading.Thread(target=self._keep_running, daemon=True)

    @property
    def is_ready(self) -> bool:
        return self._requests is not None

    def start(self) -> None:
        """Start the process in the background, unless that has been done."""
        if not (self._is_closed or self._listener.ident):
            self._listener.start()

    def close(self) -> None:
        self._is_closed = True
        self._kill()
        if self._listener.ident:
            self._listener.join(1)

    def perform(self, job: Job, work: Callable[..., T], *inputs: object) -> T:
        """Return `work(*inputs, job)` as the helper computes it, or raise `HelperError`.

        Call it on the job's thread. `work` must be a module's function, and must keep reporting if it is
        long. Its reports are sent on, and it sees the job being stopped or superseded.
        """
        call, unpacker = next(self._numbers), Unpacker(inputs)
        inbox = self._inboxes[call] = SimpleQueue()
        requests, is_answered = self._requests, False
        try:
            if requests is None:
                raise HelperError
            requests.send(Message(Verb.PERFORM, call, pickle.dumps((work, inputs), pickle.HIGHEST_PROTOCOL)))
            told: set[Verb] = set()
            while (reply := self._wait(job, call, inbox, requests, told)).verb is Verb.REPORT:
                job.send(unpacker.unpack(reply.payload))
            is_answered = True
            if reply.verb is Verb.FAIL:
                raise HelperError
            result: T = unpacker.unpack(reply.payload)
        except Exception as error:  # A broken pipe, or something that cannot cross.
            raise HelperError from error
        finally:
            del self._inboxes[call]
            if requests and not is_answered:
                with suppress(OSError, ValueError):
                    requests.send(Message(Verb.CANCEL, call))
        return result

    def _wait(
        self, job: Job, call: int, inbox: SimpleQueue[Message], requests: Sender, told: set[Verb]
    ) -> Message:
        """Return the call's next reply. Meanwhile tell the helper, once each, what is asked of the job."""
        for _ in range(_SILENT_LOOKS):
            for verb, is_asked in ((Verb.STOP, job.stopped), (Verb.SUPERSEDE, job.superseded)):
                if is_asked and verb not in told:
                    told.add(verb)
                    requests.send(Message(verb, call))
            with suppress(Empty):
                reply = inbox.get(timeout=_LOOK_EVERY)
                checkpoint()  # Unpacking waits for the end of a frame.
                return reply
            checkpoint()
        self._kill()
        raise HelperError

    def _kill(self) -> None:
        if process := self.process:
            process.kill()

    def _keep_running(self) -> None:
        for _ in range(_MOST_STARTS):
            if not self._is_closed:
                with suppress(OSError, ValueError), _started() as process:
                    self._listen(process)

    def _listen(self, process: "subprocess.Popen[bytes]") -> None:
        """Pass each reply to its call until the process ends, and then fail the calls that are left."""
        assert process.stdin and process.stdout
        self.process = process
        try:
            if not self._is_closed and process.stdout.read(len(GREETING)) == GREETING:
                self._requests = Sender(process.stdin)
                for reply in received(process.stdout):
                    if inbox := self._inboxes.get(reply.call):
                        inbox.put(reply)
        finally:
            self._requests = None
            process.kill()
            for call, inbox in self._inboxes.copy().items():
                inbox.put(Message(Verb.FAIL, call))
