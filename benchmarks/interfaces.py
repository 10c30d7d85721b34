"""One planner run, from its start to its last event, through the command, HTTP and Python: medians of five."""

import asyncio
import os
import statistics
import time
from collections.abc import Awaitable, Callable

import arcade
from benchmarks.speed.model import GIVE_UP, serve_model
from benchmarks.speed.product import arcade_serve, python, scratch

LEVELS = "maze/9x9@7", "maze/61x61@7"
REPEATS = 5


async def median_ms(play: Callable[[str], Awaitable[object]], level: str) -> float:
    await play(level)
    seconds = []
    for _ in range(REPEATS):
        began = time.perf_counter()
        await play(level)
        seconds.append(time.perf_counter() - began)
    return 1000 * statistics.median(seconds)


async def measure() -> None:
    with scratch() as data:
        os.environ.update(ARCADE_DATA=str(data), ARCADE_SANDBOX="wasm")
        async with (
            serve_model(lambda _request: [GIVE_UP]) as model,
            arcade_serve(data, model, "wasm", public=False) as service,
        ):

            async def by_command(level: str) -> object:
                return await python("-m", "arcade", "run", level, "--json", data=data, sandbox="wasm")

            async def by_http(level: str) -> object:
                run = (await service.client.post("/api/runs", json={"level": level})).json()
                return await service.client.get(f"/api/runs/{run['id']}/events")

            for level in LEVELS:
                http, command, api = [await median_ms(play, level) for play in (by_http, by_command, arcade.arun)]
                print(f"{level}: HTTP {http:.0f} ms, Python {api:.0f} ms, command {command:.0f} ms")


if __name__ == "__main__":
    asyncio.run(measure())
