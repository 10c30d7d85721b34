"""What keeps the journal quick, counted rather than timed."""

import asyncio
from dataclasses import replace

import pytest
from sqlalchemy import event

from arcade.errors import BadInput
from arcade.journal.listing import RunFilter, list_runs
from arcade.runs.lookout import Lookout
from arcade.runs.opening import Deal
from arcade.runs.request import Setup
from puzzles.lookup import find_level
from tests.support.games import WAREHOUSE, finish, house_at, start, table
from tests.support.provider import call, in_order


async def test_a_turn_on_a_text_board_is_one_commit_that_ends_with_the_next_reservation(tmp_path):
    async with table(tmp_path, in_order(*(call("act", moves=move) for move in "drr"))) as (house, server):
        ends, append = [], house.store.append

        async def noting(run, batch):
            ends.append(batch.after + len(batch.lines))
            await append(run, batch)

        house.store.append = noting
        game = await finish(house, await start(house, WAREHOUSE, server, mode="solo"), server)
    assert ends[:3] == [prompt.seq for prompt in game.of("prompted")]


async def test_every_filter_of_a_list_is_answered_in_order_from_its_own_index(tmp_path):
    examples, asked = {"published": True, "mode": "solo", "outcome": "failed"}, []
    async with house_at(tmp_path) as house:
        event.listen(house.store.engine, "before_cursor_execute", lambda *call: asked.append(call[2:4]))
        for name in RunFilter.model_fields:
            await list_runs(house.store, RunFilter(**{name: examples.get(name, "x")}), 50)
            query, values = next(one for one in reversed(asked) if "ORDER BY runs.started_at" in one[0])
            with house.store.engine.connect() as db:
                plan = [step.detail for step in db.exec_driver_sql(f"EXPLAIN QUERY PLAN {query}", values)]
            assert plan == [f"SEARCH runs USING INDEX runs_by_{name} ({name}=?)"]


async def test_viewers_of_runs_played_elsewhere_wait_on_one_query_and_wake_only_for_their_own(tmp_path):
    async with house_at(tmp_path) as house:
        quiet, busy = [(await house.start(Deal(find_level(WAREHOUSE)), Setup(agent="external"), None)).id for _ in "ab"]
        lookout, asked = Lookout(house.store), []
        waiting = {asyncio.create_task(lookout.wait(run, 1)): run for run in [quiet, busy] * 50}
        await house.outsiders.call(busy, "act", {"moves": "d"})
        event.listen(house.store.engine, "before_cursor_execute", lambda *call: asked.append(call[2]))
        await lookout.look()
        await asyncio.sleep(0)
        assert [run for task, run in waiting.items() if task.done()] == [busy] * 50
        assert sum("runs.last_seq" in query for query in asked) == 1
        await house.store.request_stop(quiet)
        await lookout.look()
        await asyncio.gather(*waiting)


async def test_a_name_too_long_for_the_index_is_refused(tmp_path):
    async with house_at(tmp_path) as house:
        with pytest.raises(BadInput, match="more than 2,000 bytes"):
            await house.start(Deal(replace(find_level(WAREHOUSE), id="é" * 1_001)), Setup(), None)
        assert await list_runs(house.store, RunFilter()) == []
