"""Runs a plug-in's function on an event loop of its own, where blocking code stalls no lease, limit or other run.

The function can only queue requests. A request that is still queued when the run ends is dropped, at no cost.
"""

import asyncio
import ctypes
import logging
import traceback
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Event, Thread
from typing import Any, NamedTuple

from arcade.agents.plugin.handles import Calls, Prompt

log = logging.getLogger(__name__)

GRACE_SECONDS = 1.0
"""For cancelled code to end before it is interrupted."""
MAX_INTERRUPTS = 3


@dataclass(frozen=True)
class Request:
    content: Prompt | Calls
    future: Future[Any] = field(default_factory=Future)

    @property
    def abandoned(self) -> bool:
        """Whether the plug-in has stopped waiting for it."""
        return self.future.cancelled()

    def answer(self, value: object) -> None:
        with suppress(InvalidStateError):
            self.future.set_result(value)


class Crash(NamedTuple):
    kind: str
    message: str
    traceback: str


class Ended(NamedTuple):
    """The function returned, or crashed."""

    crash: Crash | None = None


class PluginThread:
    def __init__(self, name: str) -> None:
        self._name = name
        self._engine_loop = asyncio.get_running_loop()
        self._requests: asyncio.Queue[Request | Ended] = asyncio.Queue()
        self._loop = asyncio.new_event_loop()
        self.has_ended = False
        """Whether the function has returned or crashed. Its remaining tasks are cancelled after that."""
        self._closed = False
        self._stopped = asyncio.Event()

    def start(self, play: Callable[[], Awaitable[object]]) -> None:
        self._thread = Thread(target=self._run, args=(play,), name=self._name, daemon=True)
        self._thread.start()

    async def next_request(self) -> Request | Ended:
        while isinstance(request := await self._requests.get(), Request) and request.abandoned:
            pass
        return request

    async def send(self, content: Prompt | Calls) -> Any:
        """For the plug-in's thread. After `close` it waits for ever, so that a loop around it cannot spin."""
        self._put(request := Request(content))
        return await asyncio.wrap_future(request.future)

    def close(self) -> None:
        """Cancel the plug-in's tasks, without waiting for them."""
        if not self._closed:
            self._closed = True
            _call_soon(self._loop, lambda: [task.cancel() for task in asyncio.all_tasks()])
            Thread(target=self._interrupt_if_blocked, daemon=True).start()

    async def aclose(self) -> None:
        """Also give its `finally` blocks a moment, since the process may be about to exit."""
        self.close()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._stopped.wait(), GRACE_SECONDS)

    def _put(self, request: Request | Ended) -> None:
        if not self._closed:
            _call_soon(self._engine_loop, lambda: self._requests.put_nowait(request))

    def _run(self, play: Callable[[], Awaitable[object]]) -> None:
        async def main() -> None:
            await play()

        # A `close` that comes late reaches the runner's own clean-up.
        with suppress(SystemExit, asyncio.CancelledError), asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            # This is reported before the runner closes, since that waits for the tasks that were left behind.
            crash = None
            try:
                runner.run(main())
            except BaseException as error:
                crash = _describe(error)
            self.has_ended = True
            self._put(Ended(crash))
        _call_soon(self._engine_loop, self._stopped.set)

    def _interrupt_if_blocked(self) -> None:
        """A thread cannot be killed. But one that is busy in Python code can be made to raise."""
        for _ in range(MAX_INTERRUPTS):
            self._thread.join(GRACE_SECONDS)
            _call_soon(self._loop, (responded := Event()).set)
            if not self._thread.is_alive():
                return
            if not responded.wait(GRACE_SECONDS) and self._thread.is_alive():
                thread_id = ctypes.c_ulong(self._thread.ident or 0)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread_id, ctypes.py_object(SystemExit))
        if self._thread.is_alive():
            log.warning("The %s ignores its cancellation. It can make no more moves or model calls", self._name)


def _call_soon(loop: asyncio.AbstractEventLoop, callback: Callable[[], object]) -> None:
    with suppress(RuntimeError):  # The loop is closed.
        loop.call_soon_threadsafe(callback)


def _describe(error: BaseException) -> Crash:
    """In the plug-in's thread, since `__str__` is its code too."""
    message = ""
    with suppress(Exception):
        message = str(error)
    return Crash(type(error).__name__, message, "".join(traceback.format_exception(error)))
