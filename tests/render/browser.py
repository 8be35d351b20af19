"""A headless browser with a real mouse and keyboard, driven through WebDriver BiDi.

Firefox speaks the protocol itself, and Chromium through chromedriver.
"""

import json
import os
import re
import shutil
import subprocess
import time
from contextlib import contextmanager

import pytest

KEYS = {
    "Tab": "\ue004",
    "Enter": "\ue006",
    "Shift": "\ue008",
    "Space": " ",
    "End": "\ue010",
    "Home": "\ue011",
    "Left": "\ue012",
    "Right": "\ue014",
}
CHROMIUM_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--force-prefers-reduced-motion",
    *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
]
FIREFOX_PREFERENCES = {
    "ui.prefersReducedMotion": 1,
    "fission.autostart": False,  # One process for every page starts sooner.
    "dom.ipc.processPrelaunch.enabled": False,
    "network.dns.disabled": True,
}
PATIENCE = 30  # Seconds, which only a failing test waits for.


@contextmanager
def launched(name, folder):
    """Yield a `Browser`, "chromium" or "firefox", or skip the test if it is not installed."""
    client = pytest.importorskip("websockets.sync.client")
    if name == "chromium":
        command = [shutil.which("chromedriver"), "--port=0"]
        wanted = {"goog:chromeOptions": {"args": [*CHROMIUM_FLAGS, f"--user-data-dir={folder}"]}}
    else:
        program = shutil.which("firefox-esr") or shutil.which("firefox")
        command = [program, "--headless", "--profile", folder, "--remote-debugging-port=0"]
        wanted = {}
        lines = [f'user_pref("{k}", {json.dumps(v)});\n' for k, v in FIREFOX_PREFERENCES.items()]
        (folder / "user.js").write_text("".join(lines))
    if not command[0]:
        pytest.skip(f"{name} or its driver is not on PATH")
    log = folder / "driver.log"
    with log.open("w") as stream:
        process = subprocess.Popen(command, stdout=stream, stderr=stream)
    try:
        pattern = r"(?:successfully on port |listening on ws://[\d.]+:)(\d+)\D"
        port = eventually(lambda: re.search(pattern, log.read_text()))[1]
        with client.connect(f"ws://127.0.0.1:{port}/session", max_size=None, proxy=None) as socket:
            browser = Browser(socket, wanted, folder)
            try:
                yield browser
            finally:
                browser.send("session.end")
    finally:
        process.terminate()
        process.wait()


def eventually(condition):
    """Return the first true value of `condition()`."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


class Browser:
    """One tab. An error in a page's script fails the test."""

    def __init__(self, socket, capabilities, folder):
        self._socket, self._folder, self._sent = socket, folder, 0
        self.send("session.new", capabilities={"alwaysMatch": capabilities})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.tab = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        self._sent += 1
        self._socket.send(json.dumps({"id": self._sent, "method": method, "params": params}))
        while True:
            message = json.loads(self._socket.recv(PATIENCE))
            assert message.get("params", {}).get("level") != "error", message
            if message.get("id") == self._sent:
                assert message["type"] == "success", message
                return message["result"]

    def open(self, page, fragment=""):
        file = self._folder / f"page-{self._sent}.html"
        file.write_text(page, encoding="utf-8")
        self.go(file.as_uri() + fragment)

    def go(self, url):
        self.send("browsingContext.navigate", context=self.tab, url=url, wait="complete")

    def resize(self, width, height):
        viewport = {"width": width, "height": height}
        self.send("browsingContext.setViewport", context=self.tab, viewport=viewport)
        self.run("new Promise((done) => requestAnimationFrame(() => done(0)))")

    def run(self, expression):
        """Return the value of JavaScript, in which `$` finds an element and `$$` lists them."""
        source = f"""(async ($, $$) => JSON.stringify(await ({expression}) ?? null))(
            (s) => document.querySelector(s), (s) => [...document.querySelectorAll(s)])"""
        target = {"context": self.tab}
        done = self.send("script.evaluate", expression=source, target=target, awaitPromise=True)
        assert done["type"] == "success", done
        return json.loads(done["result"]["value"])

    def press(self, *chords):
        """Press keys in turn, such as "Space" and "Shift+Left"."""
        actions = [
            {"type": kind, "value": KEYS[key]}
            for chord in chords
            for kind in ("keyDown", "keyUp")
            for key in chord.split("+")
        ]
        self._perform(type="key", id="keyboard", actions=actions)

    @contextmanager
    def holding(self, selector, pointer="mouse"):
        self._point(pointer, self._move_to(selector), {"type": "pointerDown", "button": 0})
        try:
            yield
        finally:
            self._point(pointer, {"type": "pointerUp", "button": 0})

    def click(self, selector, pointer="mouse"):
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self._point(pointer, self._move_to(selector), down, up)

    def _move_to(self, selector):
        box = self.run(f"$('{selector}').getBoundingClientRect()")
        x, y = round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)
        return {"type": "pointerMove", "x": x, "y": y}

    def _point(self, pointer, *actions):
        parameters = {"pointerType": pointer}
        self._perform(type="pointer", id=pointer, parameters=parameters, actions=actions)

    def _perform(self, **source):
        self.send("input.performActions", context=self.tab, actions=[source])
