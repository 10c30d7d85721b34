import asyncio
import sqlite3
import time
from contextlib import closing

import pytest

from arcade.errors import NotOwner, StorageError
from arcade.journal.events import EVENT
from tests.support.games import CORRIDOR, Game, finish, house_at, start, table
from tests.support.provider import CANARY_KEY, MODEL_IDS, Answer, Call, FakeProvider, call, in_order
from tests.support.service import Service

HANG = Answer(delay=120)


def sql(folder, statement, *parameters):
    with closing(sqlite3.connect(folder / "arcade.db")) as db, db:
        return db.execute(statement, parameters).fetchall()


async def test_a_second_process_follows_and_stops_a_run_that_it_does_not_drive(tmp_path):
    async with table(tmp_path, in_order(call("act", moves="r"), HANG)) as (driver, server):
        run = await start(driver, CORRIDOR, server)
        await server.wait_for(requests=2)
        async with house_at(tmp_path) as other:
            assert (await other.store.summary(run.id)).outcome is None
            following = asyncio.create_task(finish(other, run))
            with pytest.raises(NotOwner):
                await other.stop(run.id, "a guess")
            await other.stop(run.id, run.owner_token)
            game = await following
    assert (game.end.outcome, game.moves()) == ("stopped", "r")


async def test_a_driver_keeps_renewing_its_lease(tmp_path):
    async with table(tmp_path, in_order(HANG)) as (house, server):
        await start(house, CORRIDOR, server)
        first = sql(tmp_path, "SELECT lease_until FROM runs")
        async with asyncio.timeout(30):
            while sql(tmp_path, "SELECT lease_until FROM runs") == first:  # noqa: ASYNC110
                await asyncio.sleep(0.1)
        assert sql(tmp_path, "SELECT lease_until FROM runs") > first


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


async def test_no_call_is_made_that_cannot_be_recorded(tmp_path):
    def script(_request):
        sql(tmp_path, "CREATE TRIGGER full BEFORE INSERT ON events BEGIN SELECT RAISE(ABORT, 'disk is full'); END")
        return call("observe")

    async with table(tmp_path, script) as (house, server):
        with pytest.raises(StorageError, match="disk is full"):
            await finish(house, await start(house, CORRIDOR, server))
    assert len(server.requests) == 1


def test_what_a_viewer_saw_survives_a_kill_and_the_run_ends_once(tmp_path):
    with FakeProvider(in_order(call("act", moves="r"), HANG)) as server, Service(tmp_path, "off") as service:
        asked = {"agent": f"anthropic:{MODEL_IDS['anthropic']}", "base_url": server.base_url("anthropic")}
        run, seen = service.start_run(CORRIDOR, CANARY_KEY, **asked), []
        for event in service.stream(run["id"]):
            seen.append(event)
            if event.get("call") == 2:
                service.process.kill()
                break

    ((lease,),) = sql(tmp_path, "SELECT lease_until FROM runs")
    with Service(tmp_path, "off") as first, Service(tmp_path, "off") as second:
        events = first.events(run["id"])
        assert time.time() > lease
        assert second.events(run["id"]) == events

    end = Game([EVENT.validate_python(event) for event in events]).end
    assert events[:-1] == seen
    assert (end.outcome, end.moves, end.estimated_usd) == ("interrupted", 1, seen[-1]["reservation"]["cost_usd"])


async def test_a_run_in_a_newer_format_does_not_keep_the_house_from_opening(tmp_path):
    async with house_at(tmp_path) as house:
        await finish(house, await start(house, CORRIDOR, mode="solo"))
    sql(tmp_path, "UPDATE runs SET outcome = NULL, lease_until = 0")
    sql(tmp_path, "UPDATE events SET json = json_set(json, '$.novelty', 1)")
    async with house_at(tmp_path) as house:
        assert (await finish(house, await start(house, CORRIDOR, mode="solo"))).end.outcome == "solved"
