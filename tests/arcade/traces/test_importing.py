from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from arcade.errors import Conflict, NotFound
from arcade.runs.config import ForkRequest, Setup
from arcade.runs.create import Deal
from arcade.storage.retention import delete_expired, delete_run
from arcade.traces.importing import import_trace
from arcade.traces.trace import load_trace
from arcade.traces.verify import verify
from puzzles.lookup import find_level
from tests.support.games import CORRIDOR, WAREHOUSE, house_at, play
from tests.support.provider import call, in_order


@pytest.mark.parametrize("days", [-60, 20_000])
async def test_an_import_is_aged_from_its_arrival_whatever_its_own_clock_says(tmp_path, days):
    trace = (await play(tmp_path / "there", CORRIDOR, in_order(call("act", moves="rr")))).trace
    moved = [event.model_copy(update={"at": event.at + timedelta(days)}) for event in trace.events]
    async with house_at(tmp_path / "here") as house:
        await import_trace(house.store, replace(trace, events=moved))
        assert (await house.store.summary(trace.started.run)).started_at <= datetime.now(UTC)
        assert await delete_expired(house.store, 30, 30) == 0
        assert await delete_expired(house.store, 1e-9, 1e-9) == 1


@pytest.fixture
async def house(tmp_path):
    async with house_at(tmp_path) as house:
        yield house


async def played(house, deal, moves):
    run = await house.start(deal, Setup(agent="external"), None)
    await house.outsiders.call(run.id, "act", {"moves": moves})
    await house.stop(run.id, run.owner_token)
    return await load_trace(house.store, run.id)


def starting(trace, **changes):
    return replace(trace, events=[trace.started.model_copy(update=changes), *trace.events[1:]])


@pytest.mark.parametrize("expires", [False, True])
async def test_a_backup_of_a_run_that_is_gone_gets_a_new_id(house, expires):
    trace = await played(house, Deal(find_level(CORRIDOR)), "rr")
    old = trace.started.run
    await (delete_expired(house.store, 1e-9, 1e-9) if expires else delete_run(house.store, old))
    run, new, renamed_from = await import_trace(house.store, trace)
    assert (new, renamed_from) == (True, old)
    with pytest.raises(NotFound):
        await house.store.summary(old)
    verify(kept := await load_trace(house.store, run))
    assert kept == starting(trace, run=run)
    assert await import_trace(house.store, trace) == (run, False, old)

    await delete_run(house.store, run)
    again = await import_trace(house.store, trace)
    assert again.new
    assert again.run not in (old, run)


async def test_a_fork_is_imported_only_if_it_starts_from_the_parent_that_it_names(house):
    deal = Deal(find_level(WAREHOUSE))
    parent, sibling = await played(house, deal, "dr"), await played(house, deal, "rr")
    stranger, in_play = (
        await played(house, Deal(deal.level), "dr"),
        await house.start(deal, Setup(agent="external"), None),
    )
    fork = await played(house, (await house.plan_fork(parent.started.run, ForkRequest()))[0], "r")
    for number, other in enumerate((sibling.started.run, stranger.started.run, in_play.id)):
        claim = fork.started.fork.model_copy(update={"run": other})
        with pytest.raises(Conflict, match="does not start from there"):
            await import_trace(house.store, starting(fork, run=f"rfalse000{number}", fork=claim))
    assert (await import_trace(house.store, starting(fork, run="rtrue0000"))).new


async def test_a_trace_takes_over_neither_an_uploads_id_nor_its_levels(house):
    options = {"family": None, "size": 3, "reference": True}
    collection = await house.library.read(b"######\n#@$ .#\n######", "mine.xsb", "salt", **options)
    upload, _ = await house.library.keep(collection, "mine.xsb")
    level = collection.levels[0]
    forged = await played(house, Deal(replace(find_level(WAREHOUSE), id=level.id)), "drr")
    with pytest.raises(Conflict, match="that was uploaded here"):
        await import_trace(house.store, starting(forged, run="rforged00"))
    honest = await played(house, Deal(level), "rr")
    assert (await import_trace(house.store, starting(honest, run=upload))).renamed_from == upload
