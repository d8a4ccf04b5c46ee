"""Headless Chromium, driven through its DevTools protocol over a pair of pipes.

Keys, clicks and the window's size are the browser's own, so focus and layout are a reader's.
"""

import base64
import json
import os
import select
import subprocess
import time

SECONDS = 120
FLAGS = [
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
    "--disable-background-networking", "--disable-component-update", "--remote-debugging-pipe",
    "--host-resolver-rules=MAP * ~NOTFOUND", "--disable-smooth-scrolling",
]  # fmt: skip
KEY_CODES = {
    "Tab": 9, "Enter": 13, "Escape": 27, " ": 32, "End": 35, "Home": 36, "ArrowLeft": 37,
    "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "[": 219, "]": 221,
}  # fmt: skip
SHIFT = 8
HELPERS = """
const all = (selector) => [...document.querySelectorAll(selector)];
const withText = (selector, text) => all(selector).find((each) => each.textContent.includes(text));
const word = (line, text) =>
  [...all(".line")[line - 1].children].findLast((each) => each.textContent === text);
"""


class Browser:
    def __init__(self, program, profile):
        flags = [*FLAGS, f"--user-data-dir={profile}"]
        flags += ["--no-sandbox"] * (os.geteuid() == 0)  # it refuses to start as root otherwise
        shell = ["sh", "-c", 'exec "$0" "$@" 3<&0 4>&1 >/dev/null 2>&1']  # it uses 3 and 4
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._process = subprocess.Popen([*shell, program, *flags], bufsize=0, **pipes)
        self._received, self._count, self._session = b"", 0, {}
        self.errors = []  # that the page's scripts have thrown
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        self.call("Runtime.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def close(self):
        self._process.terminate()
        self._process.communicate()

    def call(self, method, **params):
        self._count += 1
        request = {"id": self._count, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(request).encode() + b"\0")
        while (message := self._read()).get("id") != self._count:
            if message.get("method") == "Runtime.exceptionThrown":
                self.errors.append(message["params"]["exceptionDetails"])
        assert "error" not in message, message
        return message["result"]

    def _read(self):
        while b"\0" not in self._received:
            assert select.select([self._process.stdout], [], [], SECONDS)[0], "no answer"
            more = self._process.stdout.read(1 << 20)
            assert more, "the browser has ended"
            self._received += more
        message, _, self._received = self._received.partition(b"\0")
        return json.loads(message)

    def value(self, expression):
        """It may use `HELPERS`."""
        code = f"(() => {{ {HELPERS} return {expression}; }})()"
        answer = self.call("Runtime.evaluate", expression=code, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def texts(self, selector):
        return self.value(f"all({selector!r}).map((each) => each.textContent)")

    def wait_for(self, expression):
        deadline = time.monotonic() + SECONDS
        while not self.value(expression):
            assert time.monotonic() < deadline, expression
            time.sleep(0.05)

    def open(self, address, width=1400, height=900):
        """Afresh, as a link that was sent would be."""
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)
        self._mouse("mouseMoved", 0, 0)
        for each in ("about:blank", address):
            self.call("Page.navigate", url=each)
            is_there = f"location.protocol === {each.partition(':')[0] + ':'!r}"
            self.wait_for(f"{is_there} && document.readyState === 'complete'")

    def _mouse(self, kind, x, y, **more):
        self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, **more)

    def point(self, element):
        self.value(f"{element}.scrollIntoView({{ block: 'nearest' }})")
        box = self.value(f"{element}.getBoundingClientRect().toJSON()")
        place = box["x"] + min(box["width"] / 2, 30), box["y"] + min(box["height"] / 2, 8)
        self._mouse("mouseMoved", *place)
        return place

    def click(self, element):
        place = self.point(element)
        for kind in ("mousePressed", "mouseReleased"):
            self._mouse(kind, *place, button="left", clickCount=1)

    def press(self, *keys):
        for each in keys:
            key = each.removeprefix("Shift+")
            event = {"key": key, "windowsVirtualKeyCode": KEY_CODES[key]}
            event["modifiers"] = SHIFT * (key != each)
            text = {"Enter": "\r"}.get(key, key * (len(key) == 1))
            self.call("Input.dispatchKeyEvent", type="keyDown", text=text, **event)
            self.call("Input.dispatchKeyEvent", type="keyUp", **event)

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))
