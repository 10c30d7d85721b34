"""One visitor's greedy reads and floods of requests, and what they cost another visitor's moves and the service."""

import asyncio
import resource
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from ipaddress import IPv4Address
from pathlib import Path
from statistics import median, quantiles
from typing import cast

from arcade.journal.events import Notice
from arcade.quotas import OPERATOR
from arcade.runs.config import RunConfig
from arcade.runs.create import save_runs
from arcade.runs.entrant import Entrant
from arcade.runs.run import SeededLevel
from arcade.settings import Settings
from arcade.storage.store import open_store
from benchmarks.speed.model import LEVEL, serve_model
from benchmarks.speed.product import Service, arcade_serve, scratch
from benchmarks.speed.table import Row, ms
from puzzles.registry import find_level

READERS, FLOODERS, SECONDS = 120, 1_000, 3
MAX_DELAY, MAX_GROWTH_MB = 0.1, 100
_BUFFER = memoryview(bytearray(2**18))


class Client(asyncio.BufferedProtocol):
    """Sends its requests, and discards the answers. It waits `pause` seconds after each read."""

    def __init__(self, requests: str, pause: float) -> None:
        self._requests = requests.encode()
        self._pause = pause

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast("asyncio.Transport", transport)
        self._transport.write(self._requests)

    def get_buffer(self, sizehint: int) -> memoryview:
        return _BUFFER

    def buffer_updated(self, nbytes: int) -> None:
        if self._pause:
            self._transport.pause_reading()
            asyncio.get_running_loop().call_later(self._pause, self._transport.resume_reading)


def get(path: str, headers: str = "") -> str:
    return f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n{headers}\r\n"


async def store_run(data: Path, events: int, characters: int) -> str:
    async with open_store(data) as store:
        players = [Entrant(RunConfig(agent="external"))]
        (run,) = await save_runs(store, Settings(), OPERATOR, SeededLevel(find_level(LEVEL)), players, store.create)
        for _ in range(events):
            run.journal.add(Notice(kind="info", text="x" * characters))
        await run.journal.flush()
    return run.id


async def start_game(service: Service) -> Callable[[], Awaitable[object]]:
    """Gives a function that makes two moves."""
    run = (await service.client.post("/api/runs", json={"level": LEVEL, "agent": "external"})).json()
    owner = {"Authorization": f"Bearer {run['owner_token']}"}
    return partial(service.client.post, f"/api/runs/{run['id']}/tools/act", json={"moves": "du"}, headers=owner)


async def play_beside(service: Service, clients: list[Client], address: str) -> tuple[list[float], float]:
    """The seconds of each of another visitor's moves, and the most that the service's memory grew, in MB."""
    move, loop = await start_game(service), asyncio.get_running_loop()
    await move()
    connect = partial(loop.create_connection, host="127.0.0.1", port=service.client.base_url.port or 0)
    before = peak = service.process.memory_info().rss
    transports = []

    async def open_all() -> None:
        for client in clients:
            with suppress(ConnectionError):
                transports.append((await connect(lambda one=client: one, local_addr=(address, 0)))[0])

    opening, took, until = asyncio.create_task(open_all()), [], time.monotonic() + SECONDS
    while (began := time.monotonic()) < until or not opening.done():
        await move()
        took.append(time.monotonic() - began)
        peak = max(peak, service.process.memory_info().rss)
        await asyncio.sleep(0.01)
    for transport in transports:
        transport.abort()
    await asyncio.sleep(1)  # So that the next load does not begin while the service clears this one away.
    return took, (peak - before) / 1e6


async def readers() -> list[Row]:
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, 4 * FLOODERS), most))
    with scratch() as data:
        runs = {"100,000 events": await store_run(data, 100_000, 100), "1 MB events": await store_run(data, 150, 2**20)}
        loads: dict[str, list[Client]] = {"nothing": []}
        for name, run in runs.items():
            # Each starts at another event, so that none shares a read.
            paths = [f"/api/runs/{run}/{('events', 'journal')[n % 2]}?after={n}" for n in range(READERS)]
            for pace, pause in (("fast", 0), ("slow", 0.5), ("stalled", 3_600)):
                loads[f"{READERS} {pace} reads of {name}"] = [Client(get(path), pause) for path in paths]
        for name, requests in {
            "pipelined requests": get(f"/api/runs/{run}") * 200,
            "requests of 3,000 headers": get("/healthz", "a:b\r\n" * 3_000),
            "idle connections": "",
        }.items():
            loads[f"{FLOODERS:,} clients with {name}"] = [Client(requests, 0) for _ in range(FLOODERS)]
        async with serve_model(lambda _: []) as model, arcade_serve(data, model, "off") as service:
            measured = {
                name: await play_beside(service, clients, str(IPv4Address("127.1.0.1") + number))
                for number, (name, clients) in enumerate(loads.items())
            }
    alone = quantiles(measured.pop("nothing")[0], n=100, method="inclusive")[-1]
    return [
        Row(
            f"B's move, beside A's {name}",
            f"p99 {ms(p99 := quantiles(took, n=100, method='inclusive')[-1])}; median {ms(median(took))}; "
            f"the service grew {grown:.0f} MB",
            f"p99 {ms(alone)} alone",
            f"within {ms(MAX_DELAY)} of alone; under {MAX_GROWTH_MB} MB",
            p99 < alone + MAX_DELAY and grown < MAX_GROWTH_MB,
        )
        for name, (took, grown) in measured.items()
    ]
