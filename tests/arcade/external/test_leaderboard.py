import sqlite3
from contextlib import closing
from functools import partial

import pytest
from sqlalchemy import insert, select

from arcade import pools
from arcade.external.leaderboard import level_leaderboards, level_leaderboards_json
from arcade.journal.agent_tokens import new_agent_token
from arcade.quotas import OPERATOR
from arcade.runs.config import ForkRequest, RunConfig
from arcade.runs.create import create_run
from arcade.runs.fork import plan_fork
from arcade.runs.run import SeededLevel
from arcade.storage.external_leaderboard import EMPTY_ROWS, has_more_runs_than
from arcade.storage.tables import runs
from arcade.traces.importing import import_trace
from arcade.traces.stored import trace_in_memory
from puzzles.core.solver import SearchLimits
from puzzles.registry import find_level
from puzzles.solving.check import solve_level
from tests.support.games import JIGSAW, WAREHOUSE, open_test_runtime
from tests.support.migrations import migrate_to

TOKEN = new_agent_token()
ROOM = "escape/the-clockwork-mouse"
SNAPSHOT = {"branch": "explorer-1"}


@pytest.fixture
async def runtime(tmp_path):
    async with open_test_runtime(tmp_path) as runtime:
        yield runtime


async def play(runtime, name, *calls, level=WAREHOUSE, **terms):
    config = RunConfig(agent="external", agent_name=name, agent_token=name and TOKEN, **terms)
    run = await create_run(runtime, OPERATOR, SeededLevel(find_level(level), "0"), config, None)
    for call in calls:
        await runtime.external_runs.call(
            OPERATOR, run.id, *(("act", {"moves": call}) if isinstance(call, str) else call)
        )
    return run.id


async def table(runtime):
    found = await level_leaderboards(runtime.store, published_only=False)
    return {one.mode: [(row.agent_name, row.rank, row.solved, row.runs) for row in one.standings] for one in found}


async def test_fewest_moves_win_and_then_fewest_refused(runtime):
    await play(runtime, "Rambler", "rldrr")
    await play(runtime, "Clumsy", "u", "drr")
    await play(runtime, "Second try", "rd")
    await play(runtime, "Second try", "drr")
    await play(runtime, "Alone", "drr", mode="solo")
    assert await table(runtime) == {
        "team": [("Second try", 1, 1, 2), ("Clumsy", 2, 1, 1), ("Rambler", 3, 1, 1)],
        "solo": [("Alone", 1, 1, 1)],
    }


async def test_a_run_ranks_only_if_the_agent_made_every_move_and_took_none_back(runtime):
    await play(runtime, "Helped", ("act", {"moves": "d", "by": "person"}), "rr")
    await play(runtime, "Rewinder", "r", ("rewind", {"revision": 0}), "drr")
    tries = ("act", SNAPSHOT | {"moves": "r"}), ("rewind", SNAPSHOT | {"revision": 0})
    await play(runtime, "Careful", ("open_branch", {}), *tries, "drr")
    await play(runtime, None, "drr")
    assert await table(runtime) == {"team": [("Careful", 1, 1, 1), ("Rewinder", None, 0, 1), ("Helped", None, 0, 1)]}


async def test_forks_and_imports_take_no_part(runtime, tmp_path):
    run = await play(runtime, "Original", "drr")
    fork = await create_run(
        runtime, OPERATOR, *await plan_fork(runtime, OPERATOR, run, ForkRequest(at=1, agent_name="Forker"))
    )
    await runtime.external_runs.call(OPERATOR, fork.id, "act", {"moves": "drr"})
    assert await table(runtime) == {"team": [("Original", 1, 1, 1)]}
    async with open_test_runtime(tmp_path / "elsewhere") as elsewhere:
        await import_trace(elsewhere.store, OPERATOR, (await trace_in_memory(runtime.store, run)).as_file())
        assert ((await elsewhere.store.summary(run)).agent_name, await table(elsewhere)) == ("Original", {})


def solution(level):
    return solve_level(find_level(level), "moves", SearchLimits()).result.moves


async def guess_on_a_snapshot(runtime, codes):
    """Wrong codes and one idle look on a snapshot, and then the shortest way there, adopted."""
    moves = solution(ROOM)
    at, lock = next((at, move.split()[-1]) for at, move in enumerate(moves) if move.startswith("enter"))
    tries = ["; ".join(moves[:at]), *(f"enter x{code} on {lock}" for code in range(codes)), "look"]
    calls = [
        ("open_branch", {}),
        *(("act", SNAPSHOT | {"moves": one, "observe": False}) for one in tries),
        ("rewind", SNAPSHOT | {"revision": at}),
        ("act", SNAPSHOT | {"moves": "; ".join(moves[at:])}),
        ("adopt", SNAPSHOT),
    ]
    return await play(runtime, "Guesser", *calls, level=ROOM)


async def bests(runtime):
    [contest] = await level_leaderboards(runtime.store, published_only=False)
    return [(row.agent_name, row.best.moves, row.best.refused, row.best.snapshot_moves) for row in contest.standings]


async def test_codes_that_were_tried_on_a_snapshot_count(runtime):
    await guess_on_a_snapshot(runtime, 40)
    await play(runtime, "Reader", "look; look", "; ".join(solution(ROOM)), level=ROOM)
    assert await bests(runtime) == [("Reader", 20, 0, 0), ("Guesser", 18, 40, 1)]


async def test_arrangements_of_a_jigsaw_that_were_tried_on_a_snapshot_count(runtime):
    moves = solution(JIGSAW)
    there_and_back = f"{moves[0]} {moves[0].partition(':')[0]}:tray "
    tries = ("open_branch", {}), ("act", SNAPSHOT | {"moves": there_and_back * 3})
    await play(runtime, "Shuffler", *tries, " ".join(moves), level=JIGSAW)
    await play(runtime, "Looker", there_and_back, " ".join(moves), level=JIGSAW)
    assert await bests(runtime) == [("Looker", 6, 0, 0), ("Shuffler", 4, 0, 6)]


async def test_where_nothing_is_hidden_snapshots_only_break_ties(runtime):
    await play(runtime, "Tester", ("open_branch", {}), ("act", SNAPSHOT | {"moves": "rlrlrl"}), "drr")
    await play(runtime, "Rambler", "rldrr")
    await play(runtime, "Seer", "drr")
    assert await bests(runtime) == [("Seer", 3, 0, 0), ("Tester", 3, 0, 6), ("Rambler", 5, 0, 0)]


async def test_runs_with_and_without_lessons_rank_apart(runtime):
    for lessons in (True, False):
        await play(runtime, "Pupil", "; ".join(solution(ROOM)), level=ROOM, lessons=lessons)
    found = await level_leaderboards(runtime.store, published_only=False)
    assert [(one.lessons, one.standings[0].rank, one.standings[0].runs) for one in found] == [
        (False, 1, 1),
        (True, 1, 1),
    ]


@pytest.mark.parametrize("level", [WAREHOUSE, "maze/9x9@{}"])
async def test_ten_thousand_empty_runs_push_no_result_off_the_board(runtime, level):
    await play(runtime, "Winner", "drr")
    await play(runtime, "Loser", "rd")
    before = (await level_leaderboards(runtime.store, published_only=False))[0].standings
    empty = await play(runtime, "Flood")
    with runtime.store.engine.begin() as db:
        row = db.execute(select(runs).where(runs.c.id == empty)).one()._asdict()
        copies = [row | {"id": f"r{n}", "standing": f"s{n}", "level": level.format(n)} for n in range(10_000)]
        db.execute(insert(runs), copies)
    found = await level_leaderboards(runtime.store, published_only=False)
    assert (found[0].level, found[0].standings[:2]) == (WAREHOUSE, before)
    assert sum(len(one.standings) for one in found) == 2 + EMPTY_ROWS


async def test_runs_of_the_first_release_stay_listed_with_their_tries_and_nobody_joins_their_row(runtime, tmp_path):
    await guess_on_a_snapshot(runtime, 5)
    await play(runtime, "Guesser", "look", level=ROOM)
    await play(runtime, "Guesser", "look", level=ROOM, lessons=False)
    migrate_to("8", old := tmp_path / "old")
    with closing(sqlite3.connect(old / "arcade.db")) as db, db:
        db.execute("ATTACH ? AS new", [str(tmp_path / "arcade.db")])
        for name in ("runs", "events"):
            columns = ", ".join(row[1] for row in db.execute(f"PRAGMA main.table_info({name})"))
            db.execute(f"INSERT INTO main.{name} SELECT {columns} FROM new.{name}")
        db.execute("UPDATE main.runs SET refused = 0")

    async with open_test_runtime(old) as upgraded:
        await play(upgraded, "Guesser", "look", level=ROOM)
        taught, untaught = await level_leaderboards(upgraded.store, published_only=False)
    earlier, later = taught.standings
    assert (earlier.agent_id, earlier.runs, earlier.best.refused, earlier.best.snapshot_moves) == (None, 2, 5, 1)
    assert (bool(later.agent_id), later.runs, untaught.lessons) == (True, 1, False)


async def test_a_worker_ranks_as_the_server_does(runtime):
    await play(runtime, "Ada", "drr")
    rank = partial(level_leaderboards_json, published_only=False, level=None)
    ranked = await pools.RESULTS.run(OPERATOR, runtime.store.job(rank))

    assert ranked == await rank(runtime.store)
    assert b"Ada" in ranked
    assert [await has_more_runs_than(runtime.store, count) for count in (0, 1)] == [True, False]
