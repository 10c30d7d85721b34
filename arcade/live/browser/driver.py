"""Playwright's driver: the Node.js process that launches browsers and talks to them.

Playwright would start it with this process's whole environment and in its process group, and offers no way to kill a
browser. So this module, alone, uses Playwright's internals, and `pyproject.toml` pins its minor version.
"""

import asyncio
import logging
import os
import shutil
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE
from tempfile import mkdtemp
from typing import Any

from playwright._impl._driver import compute_driver_executable
from playwright._impl.connection import Connection
from playwright._impl.transport import PipeTransport
from playwright.async_api import Browser, Error, Playwright

IDLE_SECONDS = 60
"""How long a driver with no browser is kept. Starting one takes longer than starting a browser."""
END_SECONDS = 5
MAX_LAUNCHES = max(2, os.cpu_count() or 1)
"""At once. More would only slow each other towards their deadlines."""
INHERITED = frozenset({
    "PATH", "HOME", "USER", "LANG", "LD_LIBRARY_PATH", "FONTCONFIG_FILE", "FONTCONFIG_PATH", "XDG_CACHE_HOME",
    "XDG_DATA_DIRS", "XDG_RUNTIME_DIR", "CHROME_DEVEL_SANDBOX", "SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "USERPROFILE",
    "APPDATA", "LOCALAPPDATA", "PROGRAMDATA", "PROGRAMFILES",
})  # fmt: skip
"""All that the driver and its browsers get of the environment: no key, database URL or proxy."""

log = logging.getLogger(__name__)
_drivers: dict[asyncio.AbstractEventLoop, "Driver"] = {}
_tasks: set[asyncio.Task[None]] = set()


def in_background(work: Coroutine[None, None, None]) -> asyncio.Task[None]:
    """An event loop holds its tasks only weakly."""
    _tasks.add(task := asyncio.create_task(work))
    task.add_done_callback(_tasks.discard)
    return task


class Driver:
    """Shared within an event loop. It ends with that loop, or with this process, however that ends."""

    def __init__(self) -> None:
        self.launches = asyncio.Semaphore(MAX_LAUNCHES)
        self._loop = asyncio.get_running_loop()
        self._playwright: Playwright | None = None
        self._started, self._unused = asyncio.Event(), asyncio.Event()
        self._users = 0
        self._idle: asyncio.TimerHandle | None = None
        self.ended = in_background(self._run())

    @classmethod
    @asynccontextmanager
    async def shared(cls) -> AsyncIterator["Driver"]:
        loop = asyncio.get_running_loop()
        driver = _drivers[loop] = _drivers.get(loop) or cls()
        driver._users += 1
        if driver._idle:
            driver._idle.cancel()
        try:
            yield driver
        finally:
            driver._users -= 1
            if not driver._users:
                driver._idle = loop.call_later(IDLE_SECONDS if _drivers.get(loop) is driver else 0, driver._end)

    async def launch(self, **options: Any) -> Browser:
        await self._started.wait()
        if self._playwright is None:
            raise Error("Playwright's driver did not start.")
        # The driver's handlers would close the browser gracefully, which a hung one never allows.
        return await self._playwright.chromium.launch(handle_sigterm=False, handle_sighup=False, **options)

    async def kill(self, browser: Browser) -> None:
        """Kill its processes and delete its profile. A driver that does not answer is used no more."""
        try:
            async with asyncio.timeout(END_SECONDS):
                await browser._impl_obj._channel.killForTests()
        except TimeoutError:
            self.retire()
        except Error:
            pass  # It has ended already.

    def retire(self) -> None:
        """Later browsers get a new driver, and this one ends with its last."""
        if _drivers.get(self._loop) is self:
            del _drivers[self._loop]

    def _end(self) -> None:
        self.retire()
        self._unused.set()

    async def _run(self) -> None:
        try:
            async with _process() as process:
                await self._talk_to(process)
        except (OSError, Error) as error:
            log.warning("Playwright's driver failed: %s", error)
        finally:
            self.retire()
            self._started.set()

    async def _talk_to(self, process: asyncio.subprocess.Process) -> None:
        connection, transport = Connection(self._loop), _Transport(process)
        connection.onmessage, transport.on_message = transport.send, connection.dispatch

        async def start() -> None:
            self._playwright = Playwright(await connection.initialize_playwright())
            self._started.set()

        tasks = [asyncio.create_task(work) for work in (start(), transport.run(), self._unused.wait())]
        try:
            await asyncio.wait(tasks[1:], return_when=asyncio.FIRST_COMPLETED)
        finally:
            self.retire()
            for task in tasks:
                task.cancel()
            connection.close()
            await asyncio.gather(*tasks, return_exceptions=True)


class _Transport(PipeTransport):
    """To a driver that is already running."""

    def __init__(self, process: asyncio.subprocess.Process) -> None:
        super().__init__(asyncio.get_running_loop())
        self._proc, self._output = process, process.stdin
        self._stopped_future = self._loop.create_future()
        self.on_error_future.add_done_callback(asyncio.Future.exception)  # Or asyncio logs that nobody read it.


@asynccontextmanager
async def _process() -> AsyncIterator[asyncio.subprocess.Process]:
    node, program = compute_driver_executable()
    folder = mkdtemp(prefix="arcade-browsers-")
    environment = {name: value for name, value in os.environ.items() if name in INHERITED}
    environment |= dict.fromkeys(("TMPDIR", "TEMP", "TMP", "ARCADE_DRIVER_FOLDER"), folder)
    try:
        process = await asyncio.create_subprocess_exec(
            *(node, "--require", Path(__file__).with_name("driver_setup.cjs"), program, "run-driver"),
            stdin=PIPE,
            stdout=PIPE,
            stderr=DEVNULL,
            env=environment,
            # A signal to this process's group, such as Ctrl-C, must leave the driver to clean up.
            start_new_session=True,
        )
        try:
            yield process
        finally:
            try:
                assert process.stdin
                process.stdin.close()
                with suppress(TimeoutError):
                    await asyncio.wait_for(process.communicate(), END_SECONDS)
            finally:
                if process.returncode is None:
                    process.kill()  # Its browsers exit when their pipes close.
                    await process.wait()
    finally:
        shutil.rmtree(folder, ignore_errors=True)
