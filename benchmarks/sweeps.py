"""Whether a long sweep's memory stays flat, and what a second worker adds. The model takes a second for each reply.

It needs an empty PostgreSQL database: `python -m benchmarks.sweeps postgresql://USER:PASSWORD@HOST:PORT/NAME`.
"""

import asyncio
import json
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path

import psutil

from benchmarks.speed.model import GIVE_UP, LEVEL, MODELS, PACE, PUBLISH, Model, serve_model
from benchmarks.speed.product import environment, megabytes, scratch
from benchmarks.speed.table import HEADER, Row

TURNS, LATENCY = 3, 1
LONG_RUNS, LONG_CONCURRENCY, GROWTH = 1_000, 16, 1.05
RUNS_EACH, CONCURRENCY, SPEEDUP = 96, 8, 1.8


@asynccontextmanager
async def arcade(model: Model, *words: object, **settings: object) -> AsyncIterator[Process]:
    with scratch() as data:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "arcade", *map(str, words), f"--base-url=anthropic={model.url('anthropic')}"),
            env=environment(data=data, sandbox="off", **settings),
            stdout=PIPE,
            stderr=DEVNULL,
        )
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                process.terminate()
            await process.wait()


def suite(folder: Path, runs: int, concurrency: int) -> Path:
    keys = {"name": "pace", "levels": [LEVEL], "agents": [f"anthropic:{MODELS['anthropic']}"], "modes": ["solo"]}
    sizes = {"repeats": runs, "concurrency": concurrency, "max_cost": 10_000}
    path = folder / "suite.toml"
    path.write_text("".join(f"{key} = {json.dumps(value)}\n" for key, value in (keys | sizes).items()))
    return path


async def runs_a_minute(bench: Process, model: Model, runs: int) -> float:
    """Once it has ended. From the model's first request to its last reply."""
    output, _ = await bench.communicate()
    sweep = json.loads(output.splitlines()[0])["sweep"] if output else {}
    if bench.returncode or (sweep["done"], len(model.calls)) != (runs, runs * TURNS):
        raise SystemExit(f"The sweep did not follow its script. It exited with {bench.returncode}: {sweep}")
    seconds = model.calls[-1][1] - min(model.calls)[0]
    model.calls.clear()
    return runs * 60 / seconds


async def long_sweep(model: Model, folder: Path) -> Row:
    async with arcade(model, "bench", suite(folder, LONG_RUNS, LONG_CONCURRENCY), "--json") as bench:
        process, sizes = psutil.Process(bench.pid), []
        # The last sample comes while runs are still in play, before the statistics load their library.
        for runs in (LONG_RUNS // 5, LONG_RUNS - LONG_CONCURRENCY):
            while len(model.calls) < runs * TURNS and bench.returncode is None:  # noqa: ASYNC110
                await asyncio.sleep(0.1)
            sizes.append(megabytes(process))
        spent = sum(sum(one.cpu_times()[:2]) for one in (process, *process.children(recursive=True)))
        rate = await runs_a_minute(bench, model, LONG_RUNS)
    early, late = sizes
    return Row(
        f"{LONG_RUNS:,} runs on SQLite, {LONG_CONCURRENCY} at once",
        f"{late:.0f} MB at the end; {rate:.0f} runs a minute; {spent / LONG_RUNS * 1000:.0f} ms of CPU a run",
        f"{early:.0f} MB after {LONG_RUNS // 5}",
        "flat memory",
        late <= early * GROWTH,
    )


async def with_workers(workers: int, model: Model, folder: Path, url: str) -> float:
    runs = workers * RUNS_EACH
    words = "bench", suite(folder, runs, CONCURRENCY), "--json", "--fresh", "--no-work"
    async with AsyncExitStack() as stack:
        for _ in range(workers):
            await stack.enter_async_context(arcade(model, "worker", database_url=url))
        bench = await stack.enter_async_context(arcade(model, *words, database_url=url))
        return await runs_a_minute(bench, model, runs)


async def second_worker(model: Model, folder: Path, url: str) -> Row:
    one, two = [await with_workers(workers, model, folder, url) for workers in (1, 2)]
    return Row(
        f"Two workers on PostgreSQL, {CONCURRENCY} runs at once each",
        f"{two:.0f} runs a minute, {two / one:.2f} times",
        f"one worker: {one:.0f}",
        f"{SPEEDUP} times or more",
        two >= one * SPEEDUP,
    )


async def main(url: str) -> int:
    print(HEADER)
    async with serve_model(lambda request: [GIVE_UP] if request.turn == TURNS else [PUBLISH, PACE], LATENCY) as model:
        with scratch() as folder:
            print(shared := await second_worker(model, folder, url), flush=True)
            print(long := await long_sweep(model, folder))
    return int(not (shared.holds and long.holds))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    sys.exit(asyncio.run(main(sys.argv[1])))
