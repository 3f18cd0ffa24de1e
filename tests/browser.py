"""Opens local pages in the system's Chromium, which is driven over its debugging pipe."""

import base64
import json
import os
import select
import shutil
import signal
import subprocess
import sys
from contextlib import closing, contextmanager, suppress

import pytest

_PATIENCE = 90  # Seconds.
_KEY_CODES = {"Escape": 27, "End": 35, "Home": 36, "ArrowLeft": 37, "ArrowRight": 39}
_FLAGS = (
    "--headless",
    "--remote-debugging-pipe",
    "--no-first-run",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-extensions",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
)


class Chromium:
    """One tab. `errors` and `requests` hold what the open page has logged, and asked for beyond itself."""

    def __init__(self, program, profile):
        # It reads commands from descriptor 3 and answers on 4. Its sandbox will not start as root.
        words = [program, *_FLAGS, f"--user-data-dir={profile}", *["--no-sandbox"] * (os.geteuid() == 0)]
        self._process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", *words, "about:blank"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        self._unread, self._sent, self._session, self._events, self._address = b"", 0, None, [], ""

    def attach(self):
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self._session = self.call("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        return self

    def _read(self):
        while b"\0" not in self._unread:
            assert select.select([self._process.stdout], [], [], _PATIENCE)[0], "Chromium is silent."
            more = os.read(self._process.stdout.fileno(), 1 << 20)
            assert more, "Chromium has ended."
            self._unread += more
        text, _, self._unread = self._unread.partition(b"\0")
        if "method" in (message := json.loads(text)):
            self._events.append(message)
        return message

    def call(self, method, **params):
        self._sent += 1
        session = {"sessionId": self._session} if self._session else {}
        command = {"id": self._sent, "method": method, "params": params, **session}
        self._process.stdin.write(json.dumps(command).encode() + b"\0")
        self._process.stdin.flush()
        while (message := self._read()).get("id") != self._sent:
            pass
        assert "error" not in message, message
        return message["result"]

    def _heard(self, method):
        return [event["params"] for event in self._events if event["method"] == method]

    def open(self, path, width=1366, *, scripts=True):
        height = 844 if width < 600 else 768
        self.call(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=height,
            deviceScaleFactor=1,
            mobile=False,
        )
        self.call("Emulation.setScriptExecutionDisabled", value=not scripts)
        self._events, self._address = [], path.as_uri()
        self.call("Page.navigate", url=self._address)
        while not self._heard("Page.loadEventFired"):
            self._read()
        return self

    def value(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def of(self, selector, expression):
        """Return something about each element that matches, which the expression calls `it`."""
        return self.value(f"[...document.querySelectorAll({json.dumps(selector)})].map(it => {expression})")

    def press(self, key):
        for kind in ("rawKeyDown", "keyUp"):
            self.call(
                "Input.dispatchKeyEvent", type=kind, key=key, code=key, windowsVirtualKeyCode=_KEY_CODES[key]
            )

    def click(self, selector, across=0.5):
        (box,) = self.of(
            selector, "(it.scrollIntoView({block: 'nearest'}), it.getBoundingClientRect().toJSON())"
        )
        place = {"x": box["x"] + across * box["width"], "y": box["y"] + box["height"] / 2}
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **place)

    @property
    def errors(self):
        self.value("0")  # All that came before its answer has now been read.
        logged = [one["entry"]["text"] for one in self._heard("Log.entryAdded")]
        return logged + self._heard("Runtime.exceptionThrown") + self._heard("Runtime.consoleAPICalled")

    @property
    def requests(self):
        self.value("0")
        addresses = (one["request"]["url"] for one in self._heard("Network.requestWillBeSent"))
        return [one for one in addresses if one != self._address and not one.startswith("data:")]

    @property
    def scrolls_sideways(self):
        return self.value("document.documentElement.scrollWidth > document.documentElement.clientWidth")

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))

    def printed(self):
        return base64.b64decode(self.call("Page.printToPDF")["data"])

    def close(self):
        with suppress(BrokenPipeError):
            self._process.stdin.close()  # That tells it to end.
        try:
            self._process.wait(10)
        except subprocess.TimeoutExpired:
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
        self._process.stdout.close()


@contextmanager
def running_chromium(profile):
    if sys.platform == "win32" or not (program := shutil.which("chromium")):
        pytest.skip(
            "Chromium is not installed, or has no pipe to drive it by. On Debian: apt install chromium"
        )
    with closing(Chromium(program, profile)) as browser:
        yield browser.attach()
