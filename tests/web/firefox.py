"""The stock Firefox, driven over Marionette: WebDriver's commands as length-prefixed JSON on a loopback socket.

Playwright's channel for it sends BiDi commands that Firefox ESR does not have.
"""

import json
import os
import socket
import subprocess
import time
from contextlib import contextmanager

TIMEOUT_SECONDS = 60
PREFERENCES = {
    "marionette.port": 0,
    # The tests' addresses are numeric. With no names and no proxy, nothing else can be reached.
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
}
KEYS = {"Enter": "\ue007", "Space": " ", "ArrowLeft": "\ue012", "ArrowUp": "\ue013", "ArrowRight": "\ue014"}
FIND = """const [selector, text] = arguments;
return [...document.querySelectorAll(selector)].find(element =>
    element.checkVisibility() && !element.disabled && `${element.ariaLabel} ${element.textContent}`.includes(text));"""
ERRORS = """const logged = Cc["@mozilla.org/consoleAPI-storage;1"].getService(Ci.nsIConsoleAPIStorage);
const thrown = Services.console.getMessageArray().filter(one => one instanceof Ci.nsIScriptError && !one.flags);
const errors = [
    ...thrown.map(one => [one.sourceName, one.errorMessage]),
    ...logged.getEvents().filter(one => one.level === "error").map(one => [one.filename, String(one.arguments)]),
];
Services.console.reset();
logged.clearEvents();
return errors.filter(([source]) => /^(http|file|data|blob):/.test(source)).map(([, message]) => message);"""


class Refused(Exception):
    """Marionette's answer to a command that failed."""


def until(look, wanted):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not (found := look()):
        assert time.monotonic() < deadline, f"Firefox never had {wanted}."
        time.sleep(0.05)
    return found


class Firefox:
    def __init__(self, stream):
        self._stream = stream
        self._read()

    def _read(self):
        length = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(length)))

    def send(self, command, **parameters):
        message = json.dumps([0, 1, command, parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._read()
        if error:
            raise Refused(f"{error['error']}: {error['message']}")
        return result.get("value") if isinstance(result, dict) else result

    def run(self, script, *arguments, **options):
        return self.send("WebDriver:ExecuteScript", script=script, args=arguments, **options)

    def open(self, address):
        self.send("WebDriver:Navigate", url=address)

    def see(self, selector, text=""):
        """Wait for a visible element with that text or label."""

        def find():
            try:
                return self.run(FIND, selector, text)
            except Refused as refusal:
                # The page can draw it anew before the answer is sent.
                if "stale element" not in str(refusal):
                    raise
                return None

        return until(find, f"{selector} with {text!r}")

    def press(self, selector, text="", drag=0):
        """With the mouse, at the element's middle. It is let go `drag` pixels to the right."""
        element = self.see(selector, text)
        self.run("arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})", element)
        actions = [
            {"type": "pointerMove", "origin": element, "x": 0, "y": 0},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerMove", "origin": "pointer", "x": drag, "y": 0},
            {"type": "pointerUp", "button": 0},
        ]
        self.send("WebDriver:PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": actions}])

    def type(self, *keys):
        actions = [{"type": kind, "value": KEYS.get(key, key)} for key in keys for kind in ("keyDown", "keyUp")]
        self.send("WebDriver:PerformActions", actions=[{"type": "key", "id": "keyboard", "actions": actions}])

    def errors(self):
        """What the pages of this tab threw or logged since it was last asked."""
        return self.run(ERRORS, sandbox="system")


@contextmanager
def launch(program, profile):
    preferences = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("".join(preferences))
    # System access is for reading the console.
    command = [program, "--headless", "--marionette", "--remote-allow-system-access", "--profile", profile]
    with (profile / "firefox.log").open("w") as log:
        process = subprocess.Popen(command, stdout=log, stderr=log, env={**os.environ, "HOME": str(profile)})
    try:
        port_file = profile / "MarionetteActivePort"
        port = int(until(lambda: port_file.exists() and port_file.read_text(), f"a port: see {log.name}"))
        with socket.create_connection(("127.0.0.1", port), TIMEOUT_SECONDS) as link, link.makefile("rwb") as stream:
            firefox = Firefox(stream)
            firefox.send("WebDriver:NewSession")
            firefox.send("WebDriver:SetWindowRect", width=1360, height=946)
            yield firefox
    finally:
        process.terminate()
        process.wait()
