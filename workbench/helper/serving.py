"""The helper's side: it performs the window's calls, and ends when the window's end of the pipe closes."""

import gc
import io
import os
import pickle
import signal
import sys
import threading
import traceback
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from time import perf_counter, sleep
from typing import NoReturn

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.core.guard import supervised
from workbench.core.interrupt import Cancelled, watched
from workbench.helper.job import STACK_BYTES, Job
from workbench.helper.messages import GREETING, Message, Sender, Verb, received
from workbench.helper.packing import Packer
from workbench.helper.supervision import Supervisor

_SLICE = 0.02  # Seconds for which a call computes while others wait.
_PULSE = 0.2
_FLAGS = {Verb.SUPERSEDE: "superseded", Verb.STOP: "stopped", Verb.CANCEL: "cancelled"}


class RoundRobin:
    """Lets one thread compute at a time. Side by side they would trade the GIL at every numpy call."""

    def __init__(self) -> None:
        self._line: deque[int] = deque()
        self._moved = threading.Condition()
        self._since = 0.0

    @contextmanager
    def joined(self) -> Iterator[None]:
        self._wait()
        try:
            yield
        finally:
            self._leave()

    def give_way(self) -> None:
        """Go to the back of the line, if others are waiting and this thread has had its slice."""
        if len(self._line) > 1 and perf_counter() > self._since + _SLICE:
            self._leave()
            self._wait()

    def _wait(self) -> None:
        with self._moved:
            self._line.append(thread := threading.get_ident())
            self._moved.wait_for(lambda: self._line[0] == thread)
        self._since = perf_counter()

    def _leave(self) -> None:
        with self._moved:
            self._line.popleft()
            self._moved.notify_all()


class _Output(io.TextIOBase):
    """Sends what a student's code prints to the window, whose terminal this process may not share."""

    def __init__(self, replies: Sender) -> None:
        self._replies = replies

    def write(self, text: str) -> int:
        self._replies.send(Message(Verb.PRINT, 0, text.encode(errors="backslashreplace")))
        return len(text)


class _Server:
    def __init__(self, replies: Sender) -> None:
        self._replies, self._round_robin = replies, RoundRobin()
        self._supervisor = Supervisor(lambda call: replies.send(Message(Verb.ENTER, call)))
        self._jobs: dict[int, Job] = {}

    def take(self, message: Message) -> None:
        if message.verb is Verb.PERFORM:
            self._jobs[message.call] = Job(lambda job: self._answer(job, message))
            threading.Thread(target=self._perform, args=(message.call,), daemon=True).start()
        elif job := self._jobs.get(message.call):
            setattr(job, _FLAGS[message.verb], True)

    def pulse(self) -> NoReturn:
        """Tell the window that its calls are alive, until a student's code runs past its limit."""
        supervisor = self._supervisor
        try:
            while not (fault := supervisor.overrun()):
                if self._jobs:
                    supervisor.renew()
                    self._replies.send(Message(Verb.ALIVE, 0))
                else:
                    supervisor.rest()
                sleep(_PULSE)
            self._replies.send(Message(Verb.OVERRUN, supervisor.call or 0, pickle.dumps(fault)))
        finally:
            os._exit(1)

    def _perform(self, call: int) -> None:
        job = self._jobs[call]

        def at_checkpoint(share: float | None) -> None:
            if not self._supervisor.is_inside:
                self._round_robin.give_way()
            job.at_checkpoint(share)

        try:
            with (
                self._round_robin.joined(),
                watched(at_checkpoint),
                supervised(partial(self._supervisor.limit, call)),
                np.errstate(all="ignore"),
            ):
                job.work(job)
        except WorkbenchError as error:
            self._replies.send(Message(Verb.RAISE, call, pickle.dumps(error)))
        except (Exception, Cancelled):
            self._replies.send(Message(Verb.FAIL, call, traceback.format_exc().encode(errors="replace")))
        finally:
            job.end()
            del self._jobs[call]

    def _answer(self, job: Job, request: Message) -> None:
        job.at_checkpoint(None)
        work, inputs = pickle.loads(request.payload)
        packer = Packer(inputs)

        def reply(result: object, verb: Verb = Verb.REPORT) -> None:
            self._replies.send(Message(verb, request.call, packer.pack(result)))

        job.begin(reply)
        reply(work(*inputs, job), Verb.RETURN)


def serve() -> NoReturn:
    """Perform the calls that come on standard input, until the window has gone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the window, or the script that shows it.
    with os.fdopen(os.dup(0), "rb") as requests, os.fdopen(os.dup(1), "wb") as replies:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # Other code must not read a call, or write a reply.
        os.dup2(2, 1)
        gc.freeze()
        sys.setswitchinterval(0.001)
        threading.stack_size(STACK_BYTES)
        try:
            replies.write(GREETING)
            replies.flush()
            server = _Server(sender := Sender(replies))
            sys.stdout = sys.stderr = _Output(sender)
            threading.Thread(target=server.pulse, daemon=True).start()
            for message in received(requests):
                server.take(message)
        finally:
            os._exit(0)  # It has nothing to save, and BLAS can hang if it is unloaded in mid-call.
