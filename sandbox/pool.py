"""A pool of warm runners, which also limits how many helpers run at once."""

import asyncio
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from sandbox.protocol import OnStart, Result, SandboxLimits
from sandbox.runner import Link, Runner, Unavailable
from sandbox.threads import in_thread

MAX_CONCURRENT_HELPERS = 8
"""Bounds the helpers' memory on a machine with many cores."""
MAX_CONCURRENT_LAUNCHES = 2
REFILL_SECONDS = 0.05
"""Most helpers answer sooner than this, and so never compete with the start of their replacement."""
RETRY_SECONDS = 1
CLOSE_SECONDS = 4


@dataclass(frozen=True)
class RunnerFactory:
    """How a back end provides runners."""

    launch: Callable[[], Link]
    """Blocks. Raises `Unavailable`."""
    cores: int
    warm: int
    reusable: bool
    """Whether a runner gives each helper a fresh interpreter, and so may serve more than one."""


class Pool:
    def __init__(self, factory: RunnerFactory, limits: SandboxLimits) -> None:
        self.modules: tuple[str, ...] = ()
        self.problem: str | None = None
        """Why the last launch failed. Launches are retried until one works."""
        self._factory = factory
        self._limits = limits
        # A core for each helper: a time limit means little to a helper that others starve.
        self._capacity = max(1, min(factory.cores, MAX_CONCURRENT_HELPERS))
        self._slots = asyncio.Semaphore(self._capacity)
        self._runners: set[Runner] = set()
        self._idle: deque[Runner] = deque()
        self._launches: set[asyncio.Task[None]] = set()
        self._releases: set[asyncio.Future[None]] = set()
        self._timer: asyncio.TimerHandle | None = None
        self._waiting = 0
        self._busy = 0
        self._closed = False

    async def start(self) -> Self:
        """Wait for the first runner. Raises `Unavailable`, and is then closed."""
        try:
            self._idle.append(await self._take())
        except BaseException:
            await self.close()
            raise
        return self

    async def run(self, job: bytes, on_start: OnStart = lambda: None) -> Result:
        async with self._slots:
            try:
                try:
                    return await self._run_on(await self._take(), job, on_start)
                except Unavailable:
                    if self.problem:
                        raise Unavailable(self.problem) from None
                    # The runner had died while idle, and the helper never started.
                    return await self._run_on(await self._take(), job, on_start)
            except Unavailable as error:
                return Result("unavailable", str(error), 0)

    async def drain(self) -> None:
        """Let the helpers that are running or queued finish, then close."""
        for _ in range(self._capacity):
            await self._slots.acquire()
        await self.close()

    async def close(self) -> None:
        self._closed = True
        self._idle.clear()
        for runner in list(self._runners):
            self._discard(runner)
        deadline = asyncio.get_running_loop().time() + CLOSE_SECONDS
        # A launch in flight is left to finish and discard its runner, since its thread cannot be interrupted.
        for pending in (self._launches, self._releases):
            if pending:
                await asyncio.wait(pending, timeout=deadline - asyncio.get_running_loop().time())
        for launch in self._launches:
            launch.cancel()

    async def _take(self) -> Runner:
        self._waiting += 1
        try:
            while not self._idle:
                if self._closed:
                    raise Unavailable("The sandbox has been closed.")
                self._refill()
                await asyncio.wait(self._launches, return_when=asyncio.FIRST_COMPLETED)
                if self.problem and not self._idle:
                    raise Unavailable(self.problem)
        finally:
            self._waiting -= 1
        self._refill_after(REFILL_SECONDS)
        return self._idle.popleft()

    async def _run_on(self, runner: Runner, job: bytes, on_start: OnStart) -> Result:
        on_start()
        self._busy += 1
        try:
            result = await runner.run(job, self._limits)
        except Unavailable:
            self._discard_idle()
            raise
        finally:
            self._busy -= 1
            if self._factory.reusable and runner.finished and not self._closed:
                self._idle.append(runner)
            else:
                self._discard(runner)
                self._refill_after(REFILL_SECONDS)
        if result.status == "unavailable":
            self._discard_idle()
        return result

    def _refill(self) -> None:
        returning = self._busy if self._factory.reusable else 0
        wanted = max(self._factory.warm - returning, self._waiting) - len(self._idle)
        # Only a launch that works clears a problem, so one is tried whether or not it is wanted.
        at_once = 1 if self.problem else min(wanted, MAX_CONCURRENT_LAUNCHES)
        while not self._closed and len(self._launches) < at_once:
            launch = asyncio.create_task(self._launch())
            self._launches.add(launch)
            launch.add_done_callback(self._launches.discard)

    def _refill_after(self, seconds: float) -> None:
        def refill() -> None:
            self._timer = None
            self._refill()

        self._timer = self._timer or asyncio.get_running_loop().call_later(seconds, refill)

    async def _launch(self) -> None:
        runner = None
        try:
            runner = Runner(await in_thread(self._factory.launch))
            self._runners.add(runner)
            if not self._closed:
                await runner.wait_until_ready()
            if not self._closed:
                self.modules, self.problem = runner.modules, None
                self._idle.append(runner)
                runner = None
        except Exception as error:
            self.problem = describe_failure(error)
        finally:
            if runner:
                self._discard(runner)
        self._refill_after(RETRY_SECONDS if self.problem else REFILL_SECONDS)

    def _discard(self, runner: Runner) -> None:
        if runner in self._runners:
            self._runners.remove(runner)
            runner.link.kill()
            release = in_thread(runner.link.release)
            self._releases.add(release)
            release.add_done_callback(self._releases.discard)

    def _discard_idle(self) -> None:
        """What ended one runner, such as an engine's restart, has most likely ended the others."""
        while self._idle:
            self._discard(self._idle.pop())


def describe_failure(error: Exception) -> str:
    """A sentence for the status. A sandbox that cannot start must say so, whatever the cause, and never hang a run."""
    if isinstance(error, Unavailable):
        return str(error)
    return f"The sandbox could not start ({type(error).__name__}: {error})."
