import sqlite3
from contextlib import closing

from tests.support.games import CORRIDOR, finish, open_test_runtime, scripted_runtime, start
from tests.support.provider import Answer, Call, in_order

HANG = Answer(delay=120)


def sql(folder, statement, *parameters):
    with closing(sqlite3.connect(folder / "arcade.db")) as db, db:
        return db.execute(statement, parameters).fetchall()


async def test_a_driver_that_lost_its_lease_writes_and_spends_no_more(tmp_path):
    async with scripted_runtime(tmp_path, in_order(Answer(calls=[Call("observe")], delay=0.05))) as (runtime, server):
        run = await start(runtime, CORRIDOR, server, limits={"max_turns": 1_000})
        await server.wait_for(requests=1)
        while (await runtime.store.summary(run.id)).outcome is None:
            sql(tmp_path, "UPDATE runs SET lease_until = 0")
            await runtime.store.end_expired()
        game = await finish(runtime, run)
    assert game.end.outcome == "interrupted"
    assert len(server.requests) <= len(game.of("prompted"))


async def test_closing_ends_the_runs_in_play(tmp_path):
    async with scripted_runtime(tmp_path, in_order(HANG)) as (runtime, server):
        run = await start(runtime, CORRIDOR, server)
    async with open_test_runtime(tmp_path) as runtime:
        assert (await finish(runtime, run)).end.outcome == "interrupted"


async def test_a_run_in_a_newer_format_does_not_keep_the_house_from_opening(tmp_path):
    async with open_test_runtime(tmp_path) as runtime:
        await finish(runtime, await start(runtime, CORRIDOR, mode="solo"))
    sql(tmp_path, "UPDATE runs SET outcome = NULL, lease_until = 0")
    sql(tmp_path, "UPDATE events SET json = json_set(json, '$.novelty', 1)")
    async with open_test_runtime(tmp_path) as runtime:
        assert (await finish(runtime, await start(runtime, CORRIDOR, mode="solo"))).end.outcome == "solved"
