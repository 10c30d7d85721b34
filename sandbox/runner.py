"""The service's side of one worker process or container."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, Protocol

from sandbox.guest import wire
from sandbox.protocol import Result, SandboxLimits, Status
from sandbox.threads import in_thread

RESPONSE_SECONDS = 30
"""How long a runner may take to come up, or to accept a job."""

_MAX_FRAME_BYTES = 1 << 20
_STATUSES: dict[bytes, Status] = {b"ok": "ok", b"error": "error", b"memory": "memory"}


class Unavailable(Exception):
    """No helper can be run. The message is a sentence that says why."""


class Link(Protocol):
    """A byte stream each way to an isolated interpreter, which ends when the streams do."""

    @property
    def reader(self) -> IO[bytes]: ...

    def write(self, data: bytes) -> None: ...

    def kill(self) -> None:
        """End the interpreter, and with it any read or write in progress. Does not block."""

    def release(self) -> None:
        """After `kill`, wait until nothing of it is left."""

    def exit_reason(self) -> str:
        """Once the stream has ended, a sentence on why it did."""


class Runner:
    """Speaks the wire protocol over a link, and enforces each helper's limits. It trusts nothing that it reads."""

    def __init__(self, link: Link) -> None:
        self.link = link
        self.modules: tuple[str, ...] = ()
        self.finished = False
        """Whether the last helper ended by itself, so that the link can be used again."""

    async def wait_until_ready(self) -> None:
        try:
            self.modules = await asyncio.wait_for(in_thread(self._read_ready), RESPONSE_SECONDS)
        except TimeoutError:
            raise Unavailable(f"The sandbox did not start within {RESPONSE_SECONDS} seconds.") from None

    async def run(self, job: bytes, limits: SandboxLimits) -> Result:
        """Raises `Unavailable` only if the helper never started. Unless `finished`, the caller must kill the link."""
        self.finished = False
        loop, output = asyncio.get_running_loop(), bytearray()
        started: asyncio.Future[float] = loop.create_future()

        def on_start() -> None:
            loop.call_soon_threadsafe(started.set_result, time.monotonic())

        outcome = in_thread(lambda: self._run_job(job, output, limits.output_bytes, on_start))
        try:
            either: list[asyncio.Future[Any]] = [started, outcome]
            await asyncio.wait(either, timeout=RESPONSE_SECONDS, return_when=asyncio.FIRST_COMPLETED)
            if not started.done():
                raise Unavailable("The sandbox did not accept the helper.")
            await asyncio.wait([outcome], timeout=started.result() + limits.seconds - time.monotonic())
            status = outcome.result() if outcome.done() else "timeout"
        finally:
            outcome.cancel()
        seconds = time.monotonic() - started.result()
        text = output[: limits.output_bytes].decode(errors="replace")
        if status == "unavailable" and seconds >= limits.seconds:
            status = "timeout"
        elif status == "unavailable":
            text += "The sandbox went away while the helper was running."
        self.finished = status in _STATUSES.values()
        return Result(status, text, seconds)

    def _read_ready(self) -> tuple[str, ...]:
        with suppress(EOFError, OSError, ValueError):
            kind, body = wire.read(self.link.reader, _MAX_FRAME_BYTES)
            if kind == wire.READY:
                return tuple(body.decode().split())
        self.link.kill()
        raise Unavailable(self.link.exit_reason())

    def _run_job(self, job: bytes, output: bytearray, max_bytes: int, on_start: Callable[[], None]) -> Status:
        # ValueError is what a stream raises once another thread has closed it.
        with suppress(EOFError, OSError, ValueError):
            self.link.write(wire.pack(wire.JOB, job))
            if wire.read(self.link.reader, _MAX_FRAME_BYTES)[0] != wire.STARTED:
                return "unavailable"
            on_start()
            while len(output) <= max_bytes:
                kind, body = wire.read(self.link.reader, _MAX_FRAME_BYTES)
                if kind != wire.OUTPUT:
                    return _STATUSES.get(body, "error")
                output += body
            return "output_limit"
        return "unavailable"
