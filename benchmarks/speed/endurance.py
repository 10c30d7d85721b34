"""What 1,000 runs in a row leave behind in one service."""

import asyncio
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import docker
from docker.errors import DockerException

from benchmarks.speed.model import GIVE_UP, HELPER, PACE, PUBLISH, REPORT, Call, Request, explore, serve_model
from benchmarks.speed.product import Service, arcade_serve, scratch
from benchmarks.speed.table import Row
from sandbox.docker.ownership import INSTALLATION_LABEL
from sandbox.protocol import Choice

WARM, RUNS = 200, 1_000
HELPER_EVERY = 5
"""A container for every run would take most of five minutes."""
SETTLE_SECONDS = 4
GROWTH = 1.05


class Holdings(NamedTuple):
    megabytes: float
    descriptors: int
    threads: int
    containers: int

    def __str__(self) -> str:
        return "{:.0f} MB, {} descriptors, {} threads, {} containers".format(*self)


def engine_answers() -> bool:
    try:
        with closing(docker.from_env(timeout=5)) as engine:
            return bool(engine.ping())
    except (DockerException, OSError):
        return False


def holdings(service: Service, data: Path) -> Holdings:
    containers = 0
    if service.sandbox == "docker":
        with closing(docker.from_env()) as engine:
            label = f"{INSTALLATION_LABEL}={(data / 'installation').read_text()}"
            containers = len(engine.api.containers(all=True, filters={"label": label}))
    return Holdings(service.megabytes(), service.process.num_fds(), service.process.num_threads(), containers)


async def endurance() -> list[Row]:
    number, samples = 0, []

    def script(request: Request) -> list[Call]:
        if request.by_explorer:
            return [REPORT]
        return [PUBLISH, PACE, explore(1), *[HELPER] * (number % HELPER_EVERY == 0)] if request.turn == 1 else [GIVE_UP]

    # Left to choose, the service would start on WebAssembly while the image builds.
    sandbox: Choice = "docker" if engine_answers() else "wasm"
    with scratch() as data:
        async with serve_model(script) as model, arcade_serve(data, model, sandbox) as service:
            for number in range(1, RUNS + 1):
                await service.play(model)
                if number in (WARM, RUNS):
                    await asyncio.sleep(SETTLE_SECONDS)  # The pool refills.
                    samples.append(holdings(service, data))
    early, late = samples
    # Pools of threads and of connections grow on demand to a fixed size. A leak would add hundreds.
    flat = late.descriptors <= early.descriptors + 4 and late.threads <= early.threads + 4
    return [
        Row(
            f"{RUNS:,} runs in a row, helpers in `{service.sandbox}`",
            str(late),
            f"after {WARM}: {early}",
            "flat",
            flat and late.megabytes <= early.megabytes * GROWTH and late.containers <= early.containers,
        )
    ]
