"""Runs the API's calls on an event loop in a thread of its own, which works in a notebook as in a script."""

import asyncio
import os
import threading
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import Future
from typing import Any, TypeVar

from pydantic import ValidationError

from arcade.errors import BadInput, SessionFailed
from arcade.providers.credentials import InvalidCredentials
from arcade.runs.runtime import Runtime, open_runtime
from arcade.settings import Settings
from arcade.validation import explain
from puzzles.core.plugins import InvalidPlugin, is_loading_plugin
from puzzles.core.world import BadLevel

T = TypeVar("T")

IDLE_SECONDS = 60
"""How long a runtime stays open after its last call. The next call then finds the database and the sandbox ready."""


class _SharedRuntime:
    def __init__(self, settings: Settings) -> None:
        self.opened: asyncio.Future[Runtime] = asyncio.Future()
        self.closing = asyncio.Event()
        self.calls = 0
        self._last_call = 0.0
        self.task = asyncio.create_task(self._hold(settings))

    async def call(self, job: Callable[[Runtime], Awaitable[T]]) -> T:
        self.calls += 1
        try:
            return await job(await asyncio.shield(self.opened))
        finally:
            self.calls -= 1
            self._last_call = now = asyncio.get_running_loop().time()
            asyncio.get_running_loop().call_later(IDLE_SECONDS, self._close_if_idle_since, now)

    def _close_if_idle_since(self, then: float) -> None:
        if not self.calls and self._last_call == then:
            self.closing.set()

    async def _hold(self, settings: Settings) -> None:
        try:
            async with open_runtime(settings) as runtime:
                self.opened.set_result(runtime)
                await self.closing.wait()
        except Exception as error:
            if self.opened.done():
                raise
            self.closing.set()
            self.opened.set_exception(error)


class _Background:
    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._runtimes: dict[Settings, _SharedRuntime] = {}
        threading.Thread(target=self._loop.run_forever, name="arcade", daemon=True).start()

    def submit(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    async def call(self, settings: Settings, job: Callable[[Runtime], Awaitable[T]]) -> T:
        if (shared := self._runtimes.get(settings)) is None or shared.closing.is_set():
            shared = self._runtimes[settings] = _SharedRuntime(settings)
        try:
            return await shared.call(job)
        except (BadLevel, InvalidCredentials, SessionFailed) as error:
            raise BadInput(str(error)) from None

    async def close(self) -> None:
        for shared in self._runtimes.values():
            shared.closing.set()
        await asyncio.gather(*(shared.task for shared in self._runtimes.values()))


_backgrounds: dict[int, _Background] = {}
"""By process id, since a forked child inherits no thread."""
_starting = threading.Lock()


def submit(job: Callable[[Runtime], Awaitable[T]]) -> Future[T]:
    """Run a job with the runtime that the `ARCADE_*` variables name at this moment."""
    if is_loading_plugin():
        raise InvalidPlugin('its module starts a run as it is imported. Put that under `if __name__ == "__main__":`')
    try:
        settings = Settings()
    except ValidationError as error:
        raise BadInput(f"An ARCADE_* variable is not valid ({explain(error)}).") from None
    with _starting:
        background = _backgrounds.get(os.getpid()) or _backgrounds.setdefault(os.getpid(), _Background())
    return background.submit(background.call(settings, job))


def wait(future: Future[T]) -> T:
    """An interrupt, such as Ctrl-C, cancels the job."""
    try:
        return future.result()
    finally:
        future.cancel()


def _close() -> None:
    if background := _backgrounds.get(os.getpid()):
        background.submit(background.close()).result()


# Closing needs threads, and by the time of `atexit` the executors refuse new work. This is the hook that they use, and
# it runs in reverse order: theirs was registered by the imports above.
threading._register_atexit(_close)  # type: ignore[attr-defined]
