"""Chooses a back end, prepares it in the background, and says why."""

import asyncio
import pickle
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal

from sandbox.docker.backend import DockerBackend
from sandbox.pool import RETRY_SECONDS, Pool, explain
from sandbox.protocol import Choice, OnStart, Result, SandboxLimits, SandboxStatus
from sandbox.wasm.backend import start_wasm

if TYPE_CHECKING:
    from sandbox.docker.engine import Engine

_DEFAULT_LIMITS = SandboxLimits()


@asynccontextmanager
async def open_sandbox(
    choice: Choice,
    *,
    installation: str,
    image: str | None = None,
    runtime: str | None = None,
    limits: SandboxLimits = _DEFAULT_LIMITS,
) -> AsyncIterator["AutoSandbox"]:
    """Enters at once. `installation` labels the containers, and `image` is used in place of the packaged one.

    With a `runtime`, an engine that lacks it counts as no engine.
    """
    box = AutoSandbox(choice, DockerBackend(installation, image, runtime, limits), limits)
    try:
        yield box
    finally:
        await box.close()


class AutoSandbox:
    """A `Sandbox` over whichever back end the choice leads to."""

    def __init__(self, choice: Choice, docker: DockerBackend, limits: SandboxLimits) -> None:
        self.limits = limits
        self._docker = docker
        self._pool: Pool | None = None
        self._report = SandboxStatus("none", "preparing", "Choosing a sandbox.")
        self._docker_note = ""
        """While WebAssembly stands in for Docker, the reason."""
        self._decided = asyncio.Event()
        self._settled = asyncio.Event()
        self._cleanup = AsyncExitStack()
        self._cleanup.push_async_callback(docker.close)
        self._preparation = asyncio.create_task(self._prepare(choice))
        self._preparation.add_done_callback(lambda _: self._settled.set())

    def status(self) -> SandboxStatus:
        report = self._report
        if self._pool and self._pool.problem:
            report = replace(report, state="unavailable", detail=self._pool.problem)
        return replace(report, detail=f"{report.detail} {self._docker_note}".strip())

    async def ready(self) -> SandboxStatus:
        await self._decided.wait()
        return self.status()

    async def settled(self) -> SandboxStatus:
        """Like `ready`, but also waits for a first image build, during which `auto` makes do with WebAssembly."""
        await self._settled.wait()
        return self.status()

    async def run(self, code: str, data: Mapping[str, Any], on_start: OnStart = lambda: None) -> Result:
        await self._decided.wait()
        if self._pool is None:
            return Result("unavailable", self.status().detail, 0)
        return await self._pool.run(pickle.dumps((code, dict(data)), protocol=4), on_start)

    async def close(self) -> None:
        self._preparation.cancel()
        await asyncio.wait([self._preparation])
        self._docker_note = ""
        self._give_up("The sandbox has been closed.")
        await self._cleanup.aclose()

    async def _prepare(self, choice: Choice) -> None:
        match choice:
            case "off":
                self._give_up("The sandbox is turned off, so no helper runs.")
            case "wasm":
                await self._use_wasm("Helpers run in WebAssembly, as the settings ask.")
            case "docker":
                await self._use_docker()
            case "auto":
                await self._use_best()

    async def _use_wasm(self, detail: str) -> None:
        def progress(text: str) -> None:
            self._report = SandboxStatus("wasm", "preparing", text)

        progress("Starting the WebAssembly sandbox.")
        try:
            self._adopt("wasm", await start_wasm(self.limits, progress), detail)
        except Exception as error:
            self._give_up(explain(error))

    async def _use_docker(self) -> None:
        def progress(text: str) -> None:
            self._report = SandboxStatus("docker", "preparing", text)

        engine = await self._await_engine()
        try:
            pool = await self._docker.start(progress)
            self._adopt("docker", pool, f"Helpers run in Docker, as the settings ask. {engine.description}")
        except Exception as error:
            self._give_up(explain(error))

    async def _await_engine(self) -> "Engine":
        """An engine may well start after the service does, and with nothing to fall back on it is worth the wait."""
        while True:
            try:
                return await self._docker.connect()
            except Exception as error:
                self._give_up(explain(error))
                self._settled.set()
            await asyncio.sleep(RETRY_SECONDS)

    async def _use_best(self) -> None:
        def progress(text: str) -> None:
            self._docker_note = text

        in_wasm, stand_in = "Helpers run in WebAssembly.", None
        try:
            try:
                engine = await self._docker.connect()
                if engine.must_build:
                    # A first build downloads for minutes on a slow line, and nobody should wait for that.
                    stand_in = asyncio.create_task(self._use_wasm(in_wasm))
                pool = await self._docker.start(progress)
            except Exception as error:
                self._docker_note = explain(error)
                await (stand_in or self._use_wasm(in_wasm))
                return
            self._cleanup.push_async_callback(pool.close)
        finally:
            if stand_in:
                stand_in.cancel()
                await asyncio.wait([stand_in])
        previous, self._docker_note = self._pool, ""
        self._adopt("docker", pool, f"Helpers run in Docker, because an engine answers. {engine.description}")
        self._settled.set()
        if previous:
            await previous.drain()

    def _adopt(self, name: Literal["docker", "wasm"], pool: Pool, detail: str) -> None:
        self._cleanup.push_async_callback(pool.close)
        self._pool, self._report = pool, SandboxStatus(name, "ready", detail, pool.modules)
        self._decided.set()

    def _give_up(self, reason: str) -> None:
        self._pool, self._report = None, SandboxStatus("none", "unavailable", reason)
        self._decided.set()
