"""One Chromium process with no network, from its launch until it is killed."""

import asyncio
import logging
import os
import re
import sys

from playwright.async_api import Browser, Error

from arcade.errors import SessionFailed
from arcade.live.browser.driver import END_SECONDS, Driver, in_background

LAUNCH_SECONDS = 60
NO_NETWORK = (
    "--host-resolver-rules=MAP * ~NOTFOUND",  # It covers numeric addresses too.
    "--no-proxy-server",
    # WebRTC's UDP passes the resolver by. The shell and the full browser name this switch differently.
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
    "--no-pings",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
)
DRAWING = (
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--disable-gpu-compositing",
    "--num-raster-threads=1",
    "--disable-smooth-scrolling",  # It runs in real time.
    "--disable-partial-raster",  # Redrawing part of a tile shades its edges differently, so copies would differ.
)
FEWER_PROCESSES = (
    "--enable-features=NetworkServiceInProcess2",
    # The full browser would load the pages of its own toolbar for each context, which takes a third of a reset.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,SpareRendererForSitePerProcess",
    *(["--in-process-gpu"] if sys.platform == "linux" else []),
)
SANDBOX_REFUSED = re.compile("No usable sandbox|sandboxing failed|SUID sandbox helper|Failed to move to new namespace")

log = logging.getLogger(__name__)
_without_sandbox: set[str] = set()
"""The programs whose sandbox this system has refused."""


class BrowserProcess:
    """A task of its own holds the process, so that no caller's cancellation can lose it."""

    def __init__(self, program: str, scale: float) -> None:
        self._browser: Browser | None = None
        self._launched, self._unused = asyncio.Event(), asyncio.Event()
        self.ended = in_background(self._run(program, scale))
        """Done once the process is gone, for whatever reason."""

    async def browser(self) -> Browser:
        await self._launched.wait()
        if self._browser is None:
            raise SessionFailed("The browser would not start. The arcade's log says why.")
        return self._browser

    async def end(self) -> None:
        self._unused.set()
        await asyncio.wait([self.ended], timeout=END_SECONDS)

    async def _run(self, program: str, scale: float) -> None:
        try:
            async with Driver.shared() as driver:
                async with driver.launches:
                    if self._unused.is_set():
                        return
                    self._browser = await _launch(driver, program, scale)
                self._launched.set()
                if self._browser:
                    self._browser.on("disconnected", lambda _: self._unused.set())
                    driver.ended.add_done_callback(on_end := lambda _: self._unused.set())
                    await self._unused.wait()
                    driver.ended.remove_done_callback(on_end)
                    await driver.kill(self._browser)
        finally:
            self._launched.set()


async def _launch(driver: Driver, program: str, scale: float) -> Browser | None:
    # A scale that is only emulated is switched for each screenshot, and a click just after one can land elsewhere.
    switches = (*NO_NETWORK, *DRAWING, *FEWER_PROCESSES, f"--force-device-scale-factor={scale}")
    # Chromium refuses to run its sandbox as root.
    sandbox = program not in _without_sandbox and (sys.platform == "win32" or os.geteuid() != 0)
    try:
        async with asyncio.timeout(LAUNCH_SECONDS):
            return await driver.launch(executable_path=program, args=switches, chromium_sandbox=sandbox)
    except TimeoutError:
        driver.retire()  # Its end kills the process that did not answer.
        log.warning("%s did not start within %d s.", program, LAUNCH_SECONDS)
    except Error as error:
        if sandbox and SANDBOX_REFUSED.search(error.message):
            log.warning("This system does not allow Chromium's own sandbox, so web tasks run without it.")
            _without_sandbox.add(program)
            return await _launch(driver, program, scale)
        said = re.findall(r"\[err\] (.+)", error.message) or ["it ended with no message. Is it Chromium or Chrome?"]
        log.warning("%s would not start: %s", program, said[-1])
    return None
