"""The small and the large inputs, each with a data folder of its own."""

import json
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import func, insert, select

from arcade.storage.database import open_database
from arcade.storage.tables import trials
from benchmarks.long_traces import batches, turns, write_trace
from benchmarks.speed.product import python
from benchmarks.speed.stored import fill

SUITE = "survey"
LAP = "40r u 2r d 40l u 2l d"
"""Pushes the warehouse's one loose crate there and back."""


@dataclass(frozen=True)
class Size:
    name: str
    level: str
    """For the planner and the solver, whose searches end at once."""
    searched: str
    """For the teaching screen."""
    jigsaw: str
    room: str
    """A fresh escape room, without its family."""
    events: int
    crate_rows: int
    laps: int
    collection_levels: int
    suite_levels: tuple[str, ...]
    """They are played."""
    repeats: int
    """Copies of the sweep's results."""
    planned_suite: str
    """It is only planned."""
    stored_runs: int


SMALL = Size(
    name="small",
    level="maze/11x11@901",
    searched="maze/7x7@901",
    jigsaw="jigsaw/2x2@901",
    room="easy@901",
    events=40,
    crate_rows=1,
    laps=1,
    collection_levels=3,
    suite_levels=("maze/7x7@901..902",),
    repeats=1,
    planned_suite="quick",
    stored_runs=3,
)
LARGE = Size(
    name="large",
    level="maze/301x301@901",
    searched="maze/25x25@901",
    jigsaw="jigsaw/6x6@901",
    room="hard@901",
    events=20_000,
    crate_rows=40,
    laps=50,
    collection_levels=5_000,
    suite_levels=("maze/7x7@901..950",),
    repeats=50,
    planned_suite="standard",
    stored_runs=20_000,
)


def warehouse(crate_rows: int) -> str:
    """Each row has 110 crates. With 40 of them it is 120 by 120."""
    rows = ["", " @$" + " " * 60 + ".", "", *["*" * 110, " " * 110] * crate_rows]
    rows += [""] * (crate_rows * 7 // 8)
    return "\n".join(["#" * 120, *(f"#{row:118}#" for row in rows), "#" * 120])


def collection(levels: int) -> str:
    """No two boards are the same."""

    def board(number: int) -> str:
        walls = f"{number:013b}".replace("0", " ").replace("1", "#")
        return "\n".join([f"; Room {number}", "#" * 15, f"#{'@ $  .':13}#", f"#{'':13}#", f"#{walls}#", "#" * 15])

    return "\n\n".join(map(board, range(levels))) + "\n"


@dataclass(frozen=True)
class Inputs:
    size: Size
    data: Path

    @property
    def trace(self) -> Path:
        """An external agent's walk through `size.level`."""
        return self.data / "walk.jsonl"

    @property
    def team_trace(self) -> Path:
        """A model's turns, with explorers."""
        return self.data / "team.jsonl"

    @property
    def collection(self) -> Path:
        return self.data / "rooms.xsb"

    @property
    def suite(self) -> Path:
        return self.data / "suite.toml"

    def write(self) -> None:
        write_trace(self.trace, batches(self.size.level), self.size.events)
        write_trace(self.team_trace, turns("maze/41x41@901"), self.size.events // 2)
        self.collection.write_text(collection(self.size.collection_levels))
        keys = {"name": SUITE, "levels": self.size.suite_levels, "agents": ["planner"], "modes": ["solo", "explorers"]}
        self.suite.write_text("".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items()))

    async def python(self, *arguments: object) -> bytes:
        return await python(*map(str, arguments), data=self.data, sandbox="wasm")

    async def fill_store(self) -> str:
        """Stores copies of a short run, and a sweep with copies of its results. Returns the sweep's id."""
        run = json.loads(await self.python("-m", "arcade", "run", "maze/5x5@901", "--mode=solo", "--json"))
        fill(self.data, run["id"], self.size.stored_runs)
        results = await self.python("-m", "arcade", "bench", self.suite, "--json")
        engine = open_database(self.data)
        with engine.begin() as db:
            played = [row._asdict() for row in db.execute(select(trials))]
            count = db.scalar(select(func.max(trials.c.number))) or 0
            for copy in range(1, self.size.repeats):
                rows = [row | {"repeat": copy + 1, "number": row["number"] + copy * count} for row in played]
                db.execute(insert(trials), rows)
        engine.dispose()
        return str(json.loads(results.splitlines()[0])["sweep"]["id"])
