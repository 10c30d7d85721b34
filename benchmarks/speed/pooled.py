"""How soon a helper answers in each sandbox, beside llm-sandbox on the same engine and image."""

import asyncio
import statistics
import sys
import time
from collections.abc import Awaitable, Callable
from functools import partial
from importlib import import_module
from importlib.metadata import version
from importlib.util import find_spec
from io import BytesIO
from typing import Any

import docker

from benchmarks.speed.table import Row, ms
from sandbox import Choice, Sandbox, open_sandbox
from sandbox.docker.image import packaged_tag

CODE, ANSWER = "print(sum(range(1000)))", "499500"
ROUNDS = 9
REFILL_SECONDS = 1
PEER_IMAGE = "agent-arcade-benchmark-peer"
LINK_PYTHON = "import os, sys; os.makedirs('/peer'); os.symlink(sys.executable, '/peer/python')"


async def helpers() -> list[Row]:
    baseline = f"`python -c`: {ms(await _median(_plain))}"
    in_docker, in_wasm = await _ours("docker"), await _ours("wasm")
    rows = [
        Row(
            f"A helper in {place}",
            _told(*found) if found else "no such sandbox here",
            baseline,
            "25 ms or less",
            found and found[0] <= 0.025,
        )
        for place, found in (("WebAssembly", in_wasm), ("a pooled, never-used container", in_docker))
    ]
    name, target = "The same, against llm-sandbox", "40 times faster than a fresh one"
    if not (in_docker and find_spec("llm_sandbox")):
        return [*rows, Row(name, "", "it needs an engine and llm-sandbox", target, None)]
    fresh, reused = await _theirs()
    beside = f"llm-sandbox {version('llm-sandbox')}: {ms(fresh)} fresh, {ms(reused)} reused"
    times = f"{fresh / in_docker[0]:.0f} times faster than fresh, {reused / in_docker[0]:.0f} times than reused"
    return [*rows, Row(name, times, beside, target, fresh >= 40 * in_docker[0])]


def _told(seconds: float, rate: float) -> str:
    return f"{ms(seconds)}; back to back, with the pool empty, {rate:.1f} a second"


async def _ours(kind: Choice) -> tuple[float, float] | None:
    async with open_sandbox(kind, installation="benchmark") as box:
        if (await box.settled()).state != "ready":
            return None
        pooled = await _median(partial(_helper, box), pause=REFILL_SECONDS)
        # The first half is left out, to be sure that the pool is empty.
        rush = [await _seconds(partial(_helper, box)) for _ in range(20)][10:]
    return pooled, 1 / statistics.mean(rush)


async def _theirs() -> tuple[float, float]:
    """At its quickest: it sets up no environment, and the clock stops before the container is removed."""
    client = docker.from_env()
    # It calls `python`, which an image need not have.
    recipe = f'FROM {packaged_tag()}\nRUN ["python3", "-c", "{LINK_PYTHON}"]\nENV PATH=/peer:$PATH\nCMD ["python3"]'
    client.images.build(fileobj=BytesIO(recipe.encode()), tag=PEER_IMAGE, network_mode="none", rm=True)
    options = {
        "skip_environment_setup": True,
        "keep_template": True,
        "runtime_configs": {"network_mode": "none", "stop_signal": "SIGKILL", "user": "0"},
    }
    session = partial(import_module("llm_sandbox").SandboxSession, lang="python", image=PEER_IMAGE, **options)

    async def ask(opened: Any, *, first: bool) -> str:
        if first:
            opened.open()
        return str(opened.run(CODE).stdout)

    fresh, reused = [], []
    try:
        for _ in range(ROUNDS):
            one = session()
            try:
                fresh.append(await _seconds(partial(ask, one, first=True)))
                reused.append(await _seconds(partial(ask, one, first=False)))
            finally:
                one.close()
    finally:
        client.images.remove(PEER_IMAGE)
    return statistics.median(fresh), statistics.median(reused)


async def _plain() -> str:
    process = await asyncio.create_subprocess_exec(sys.executable, "-c", CODE, stdout=asyncio.subprocess.PIPE)
    return (await process.communicate())[0].decode()


async def _helper(box: Sandbox) -> str:
    return (await box.run(CODE, {})).output


async def _median(call: Callable[[], Awaitable[str]], pause: float = 0) -> float:
    times = []
    for _ in range(ROUNDS):
        await asyncio.sleep(pause)
        times.append(await _seconds(call))
    return statistics.median(times)


async def _seconds(call: Callable[[], Awaitable[str]]) -> float:
    began = time.perf_counter()
    output = await call()
    taken = time.perf_counter() - began
    if output.strip() != ANSWER:
        raise SystemExit(f"Wrong answer: {output}")
    return taken
