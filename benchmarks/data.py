"""How long a sweep's tables, training data and failure review take, from the command, Python and HTTP.

It first plays a sweep of 1,000 runs, which takes some minutes. `python -m benchmarks.data FOLDER` keeps that sweep for
the next time. "Cold" is without the reviews that scoring stores, as after an upgrade that changes the grading.
"""

import asyncio
import json
import random
import sqlite3
import sys
import time
from collections.abc import Awaitable, Sequence
from contextlib import closing, nullcontext, suppress
from itertools import chain
from pathlib import Path

import psutil

from benchmarks.speed.model import GIVE_UP, MODELS, Call, Model, Request, explore, serve_model
from benchmarks.speed.product import arcade_serve, megabytes, python, scratch
from benchmarks.speed.table import HEADER, Row
from puzzles.core.solver import SearchLimits
from puzzles.core.workspace import Workspace
from puzzles.core.world import IllegalMove, Move
from puzzles.registry import family_of, find_level

PRESETS = (
    *("sokoban/easy", "sokoban/medium", "sokoban/hard", "maze/9x9", "maze/15x15", "maze/31x31"),
    *("klotski/easy", "klotski/medium", "klotski/hard"),
)
SWEEPS = {"small": 2, "large": 125}
"""The levels of each, which four variants play twice."""
RUNS_A_LEVEL, TURNS, TARGET_SECONDS = 8, 8, 30


def level_ids(count: int) -> list[str]:
    return [f"{PRESETS[number % len(PRESETS)]}@{number // len(PRESETS) + 1}" for number in range(count)]


class Player:
    """Plays a shortest solution in about eight turns. Half of its conversations stray from it at some move."""

    def __init__(self, names: Sequence[str]) -> None:
        self._boards: dict[str, tuple[Workspace, tuple[Move, ...]]] = {}
        for level in map(find_level, names):
            world = (family := family_of(level)).build(level, "")
            solution = family.solver(world, list(family.metrics)[-1]).solve(world.start, SearchLimits(20)).moves
            self._boards[world.observe(world.start).text] = Workspace(world, world.start), solution

    def __call__(self, request: Request) -> Sequence[Call]:
        opening = "".join(part.get("text", "") for part in request.history[0]["content"])
        start, solution = next(board for text, board in self._boards.items() if text in opening)
        turn = request.turn
        if "explore" in (tool["name"] for tool in request.body["tools"]) and not (turn := turn - 1):
            return [explore(3)]
        first_reply = next((json.dumps(one) for one in request.history if one["role"] == "assistant"), "")
        serial = first_reply.partition('"call_')[2].partition('"')[0]
        plan = self._strayed(start, solution, random.Random(serial)) if serial else solution
        size = -(-len(solution) // (TURNS // 2 if request.by_explorer else TURNS))
        if moves := plan[(turn - 1) * size : turn * size]:
            return [("act", {"moves": start.world.format_moves(moves)})]
        report = {"summary": "This is my line.", "moves": start.world.format_moves(plan), "solves": True}
        return [("report", report) if request.by_explorer else GIVE_UP]

    def _strayed(self, start: Workspace, solution: tuple[Move, ...], chance: random.Random) -> Sequence[Move]:
        if chance.random() < 0.5:
            return solution
        board, kept = start.fork(), chance.randrange(len(solution) // 4, len(solution))
        for move in chain(solution[:kept], chance.choices(solution, k=2 * (len(solution) - kept))):
            with suppress(IllegalMove):
                if not board.solved:
                    board.step(move)
        return board.moves


async def play(data: Path, model: Model, name: str) -> str:
    """The sweep's id. One that the folder already has is not played again."""
    if not (results := data / f"{name}.json").exists():
        agents = ["planner", f"anthropic:{MODELS['anthropic']}"]
        keys = {"name": name, "levels": level_ids(SWEEPS[name]), "agents": agents, "modes": ["solo", "explorers"]}
        lines = [f"{key} = {json.dumps(value)}\n" for key, value in (keys | {"repeats": 2, "max_cost": 1_000}).items()]
        (suite := data / f"{name}.toml").write_text("".join(lines))
        bench = "bench", str(suite), "--json", f"--base-url=anthropic={model.url('anthropic')}"
        results.write_bytes(await python("-m", "arcade", *bench, data=data, sandbox="off"))
    return str(json.loads(results.read_text().splitlines()[0])["sweep"]["id"])


def forget_reviews(data: Path) -> None:
    with closing(sqlite3.connect(data / "arcade.db")) as db, db:
        db.execute("DELETE FROM reviews")


async def measure(what: str, runs: int, work: Awaitable[object]) -> Row:
    """CPU time and memory are sampled, over all the processes that this one has started."""
    own, spent, peak = psutil.Process(), dict[int, float](), 0.0

    def sample() -> None:
        for process in own.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                spent[process.pid] = sum(process.cpu_times()[:2])

    sample()
    before, began, task = sum(spent.values()), time.perf_counter(), asyncio.ensure_future(work)
    while not (await asyncio.wait([task], timeout=0.1))[0]:
        sample()
        peak = max(peak, megabytes(own) - own.memory_info().rss / 1e6)
    seconds = time.perf_counter() - began
    await task
    sample()
    beside = f"{sum(spent.values()) - before:.1f} s of CPU" + (f", {peak:.0f} MB" if peak else "")
    return Row(f"{what}, {runs:,} runs", f"{seconds:.2f} s", beside, f"{TARGET_SECONDS} s", seconds < TARGET_SECONDS)


async def time_sweep(data: Path, model: Model, sweep: str, runs: int) -> list[Row]:
    rows = []

    async def add(what: str, work: Awaitable[object]) -> None:
        rows.append(await measure(what, runs, work))
        print(rows[-1], flush=True)

    def command(*words: str) -> Awaitable[bytes]:
        return python("-m", "arcade", *words, data=data)

    with scratch() as folder:
        tables = "export", sweep, "--format=tables", f"--output={folder}"
        forget_reviews(data)
        await add("`export --format tables`, cold", command(*tables))
        await add("`export --format tables`", command(*tables))
        training = "export", sweep, "--format=training", "--outcome=all", f"--output={folder}"
        await add("`export --format training`", command(*training))
    await add("`review`", command("review", sweep))
    await add("`arcade.tables`", python("-c", f"import arcade; arcade.tables({sweep!r})", data=data, sandbox="off"))
    async with arcade_serve(data, model, "off", public=False) as service:
        for path in ("failures", "data?format=tables", "data?format=training"):
            await add(f"`GET /api/sweeps/ID/{path}`", service.client.get(f"/api/sweeps/{sweep}/{path}"))
    return rows


async def main(data: Path) -> int:
    async with serve_model(Player(level_ids(max(SWEEPS.values())))) as model:
        sweeps = {await play(data, model, name): levels * RUNS_A_LEVEL for name, levels in SWEEPS.items()}
        print(HEADER)
        rows = [row for sweep, runs in sweeps.items() for row in await time_sweep(data, model, sweep, runs)]
    return int(not all(row.holds for row in rows))


if __name__ == "__main__":
    with nullcontext(Path(sys.argv[1])) if sys.argv[1:] else scratch() as folder:
        folder.mkdir(exist_ok=True)
        sys.exit(asyncio.run(main(folder)))
