import sqlite3
from contextlib import closing

from tests.support.games import CORRIDOR, finish, house_at, start, table
from tests.support.provider import Answer, Call, in_order

HANG = Answer(delay=120)


def sql(folder, statement, *parameters):
    with closing(sqlite3.connect(folder / "arcade.db")) as db, db:
        return db.execute(statement, parameters).fetchall()


async def test_a_driver_that_lost_its_lease_writes_and_spends_no_more(tmp_path):
    async with table(tmp_path, in_order(Answer(calls=[Call("observe")], delay=0.05))) as (house, server):
        run = await start(house, CORRIDOR, server, limits={"max_turns": 1_000})
        await server.wait_for(requests=1)
        while (await house.store.summary(run.id)).outcome is None:
            sql(tmp_path, "UPDATE runs SET lease_until = 0")
            await house.store.end_expired()
        game = await finish(house, run)
    assert game.end.outcome == "interrupted"
    assert len(server.requests) <= len(game.of("prompted"))


async def test_closing_ends_the_runs_in_play(tmp_path):
    async with table(tmp_path, in_order(HANG)) as (house, server):
        run = await start(house, CORRIDOR, server)
    async with house_at(tmp_path) as house:
        assert (await finish(house, run)).end.outcome == "interrupted"


async def test_a_run_in_a_newer_format_does_not_keep_the_house_from_opening(tmp_path):
    async with house_at(tmp_path) as house:
        await finish(house, await start(house, CORRIDOR, mode="solo"))
    sql(tmp_path, "UPDATE runs SET outcome = NULL, lease_until = 0")
    sql(tmp_path, "UPDATE events SET json = json_set(json, '$.novelty', 1)")
    async with house_at(tmp_path) as house:
        assert (await finish(house, await start(house, CORRIDOR, mode="solo"))).end.outcome == "solved"
