"""How long a person's move takes, early and late in a run, beside a call that must rebuild the run."""

import asyncio
import statistics
import tempfile
import time
from itertools import cycle
from pathlib import Path

from arcade.quotas import OPERATOR
from arcade.runs.config import RunConfig
from arcade.runs.create import create_run
from arcade.runs.external import ExternalRuns
from arcade.runs.run import SeededLevel
from arcade.runs.runtime import Runtime, open_runtime
from arcade.settings import Settings

LEVEL = "sokoban/loading-dock"
EARLY, LATE = 10, 1_000
SAMPLES = 40


class Pacer:
    """A player who walks up and down, a call for each move."""

    def __init__(self, runtime: Runtime, run: str) -> None:
        self._runtime = runtime
        self._run = run
        self._steps = cycle("du")

    async def move(self, *, rebuilt: bool = False) -> float:
        runtime = self._runtime
        external_runs = (
            ExternalRuns(runtime.store, runtime.helpers, runtime.settings) if rebuilt else runtime.external_runs
        )
        began = time.perf_counter()
        answer = await external_runs.call(OPERATOR, self._run, "act", {"moves": next(self._steps), "observe": False})
        if not answer.ok:
            raise SystemExit(answer.text)
        return (time.perf_counter() - began) * 1000


async def pacer_after(runtime: Runtime, moves: int) -> Pacer:
    opened = await create_run(
        runtime, OPERATOR, SeededLevel(await runtime.levels.find(OPERATOR, LEVEL)), RunConfig(agent="external")
    )
    pacer = Pacer(runtime, opened.id)
    for _ in range(moves):
        await pacer.move()
    return pacer


async def measure(data: Path) -> None:
    async with open_runtime(Settings(data=data, sandbox="off")) as runtime:
        pacers = [await pacer_after(runtime, moves) for moves in (EARLY, LATE)]
        for name, rebuilt in (("Kept", False), ("Rebuilt", True)):
            # The two runs take turns, so that a busy machine slows both alike.
            pairs = [[await pacer.move(rebuilt=rebuilt) for pacer in pacers] for _ in range(SAMPLES)]
            early, late = map(statistics.median, zip(*pairs, strict=True))
            print(f"{name}: {early:.1f} ms after {EARLY} moves, {late:.1f} ms after {LATE:,}; ratio {late / early:.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(measure(Path(folder)))
