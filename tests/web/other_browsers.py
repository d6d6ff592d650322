"""The system's own Firefox and WebKit, which Playwright cannot drive. Each is spoken to in its kind of WebDriver."""

import json
import os
import re
import shutil
import socket
import subprocess
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPConnection

import psutil
from websockets.sync.client import connect

from tests.support import PATIENCE, missing, need, until


class Browser:
    """What the smoke test needs. A subclass has `open`, `evaluate` and `perform`."""

    def wait_for(self, selector):
        """The text of each element, once there is one."""
        return until(lambda: self.evaluate(f"[...document.querySelectorAll({selector!r})].map(n => n.textContent)"))

    def click(self, selector):
        """Near its top left corner, which no other card covers."""
        self.wait_for(selector)
        until(lambda: self.evaluate("document.getAnimations().length === 0"))
        box = self.evaluate(f"document.querySelector({selector!r}).getBoundingClientRect().toJSON()")
        move = {"type": "pointerMove", "x": round(box["x"]) + 16, "y": round(box["y"]) + 14}
        clicks = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self.perform([{"type": "pointer", "id": "mouse", "actions": [move, *clicks]}])

    def press(self, keys):
        presses = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self.perform([{"type": "key", "id": "keys", "actions": presses}])


class Firefox(Browser):
    """By WebDriver BiDi, which needs no driver."""

    def __init__(self, folder, stack):
        program = shutil.which("firefox-esr") or shutil.which("firefox") or missing("Firefox is not installed")
        flags = ["--headless", "--no-remote", "--profile", folder, "--remote-debugging-port", "0"]
        log = stack.enter_context(_running([program, *flags, "--width", "1280", "--height", "800"], folder))
        address = until(lambda: re.search(r"listening on (ws://127\.0\.0\.1:\d+)", log.read_text()))[1]
        self._socket = stack.enter_context(connect(f"{address}/session", proxy=None, max_size=None))
        self.command("session.new", capabilities={})
        self.context = self.command("browsingContext.create", type="tab")["context"]  # the first is not given the focus

    def command(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(self._socket.recv(PATIENCE))
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, url):
        self.command("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def evaluate(self, script):
        asked = {"expression": f"JSON.stringify({script})", "target": {"context": self.context}, "awaitPromise": False}
        return json.loads(self.command("script.evaluate", **asked)["result"]["value"])

    def perform(self, actions):
        self.command("input.performActions", context=self.context, actions=actions)


class WebKit(Browser):
    """WebKitGTK's MiniBrowser, on a virtual screen, by classic WebDriver."""

    def __init__(self, folder, stack):
        need("WebKitWebDriver", "xvfb-run")
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]
        screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1400x900x24"]
        stack.enter_context(_running([*screen, "WebKitWebDriver", f"--port={self._port}"], folder))
        until(self._is_listening)
        self._session = "/session"
        self._session += "/" + self.command("", capabilities={})["sessionId"]
        self.command("/window/rect", width=1280, height=800)

    def _is_listening(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self._port)):
            return True

    def command(self, path, **body):
        with closing(HTTPConnection("127.0.0.1", self._port, timeout=PATIENCE)) as connection:
            connection.request("POST" if body else "GET", self._session + path, json.dumps(body) if body else None)
            response = connection.getresponse()
            answer = json.load(response)["value"]
        assert response.status == 200, answer
        return answer

    def open(self, url):
        self.command("/url", url=url)

    def evaluate(self, script):
        return self.command("/execute/sync", script=f"return {script}", args=[])

    def perform(self, actions):
        self.command("/actions", actions=actions)


@contextmanager
def _running(command, folder):
    """Gives the file of its output. It and all that it has started are ended afterwards."""
    with (folder / "browser.log").open("w") as log:
        process = psutil.Popen(command, stdout=log, stderr=subprocess.STDOUT, env={**os.environ, "HOME": str(folder)})
    try:
        yield folder / "browser.log"
    finally:
        family = [process, *process.children(recursive=True)]
        for each in family:
            with suppress(psutil.Error):
                each.terminate()
        psutil.wait_procs(family, 10)


@contextmanager
def started(kind, folder):
    folder.mkdir()
    with ExitStack() as stack:
        yield kind(folder, stack)
