"""How long a person's move takes, early and late in a run, beside a call that must rebuild the run."""

import asyncio
import statistics
import tempfile
import time
from itertools import cycle
from pathlib import Path

from arcade.runs.config import Setup
from arcade.runs.create import Deal
from arcade.runs.external import Outsiders
from arcade.runs.runtime import House, open_house
from arcade.settings import Settings

LEVEL = "sokoban/loading-dock"
EARLY, LATE = 10, 1_000
SAMPLES = 40


class Pacer:
    """A player who walks up and down, a call for each move."""

    def __init__(self, house: House, run: str) -> None:
        self._house = house
        self._run = run
        self._steps = cycle("du")

    async def move(self, *, rebuilt: bool = False) -> float:
        house = self._house
        outsiders = Outsiders(house.store, house.sandbox) if rebuilt else house.outsiders
        began = time.perf_counter()
        answer = await outsiders.call(self._run, "act", {"moves": next(self._steps), "observe": False})
        if not answer.ok:
            raise SystemExit(answer.text)
        return (time.perf_counter() - began) * 1000


async def pacer_after(house: House, moves: int) -> Pacer:
    opened = await house.start(Deal(await house.library.find(LEVEL)), Setup(agent="external"), None)
    pacer = Pacer(house, opened.id)
    for _ in range(moves):
        await pacer.move()
    return pacer


async def measure(data: Path) -> None:
    async with open_house(Settings(data=data, sandbox="off")) as house:
        pacers = [await pacer_after(house, moves) for moves in (EARLY, LATE)]
        for name, rebuilt in (("Kept", False), ("Rebuilt", True)):
            # The two runs take turns, so that a busy machine slows both alike.
            pairs = [[await pacer.move(rebuilt=rebuilt) for pacer in pacers] for _ in range(SAMPLES)]
            early, late = map(statistics.median, zip(*pairs, strict=True))
            print(f"{name}: {early:.1f} ms after {EARLY} moves, {late:.1f} ms after {LATE:,}; ratio {late / early:.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(measure(Path(folder)))
