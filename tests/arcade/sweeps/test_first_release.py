"""Sweeps that the first release stored. The ids and the JSON here are that release's own output."""

import json

import pytest
from sqlalchemy import update

from arcade.journal import tables
from arcade.runs.request import Setup
from arcade.sweeps import records
from arcade.sweeps.plan import Entry
from arcade.sweeps.ranking import suite_results, sweep_results
from tests.support.games import house_at, table
from tests.support.provider import UNKNOWN_MODEL, call, in_order
from tests.support.sweeps import entry, plan_of, play_sweep, work_through

LIMITS = (
    '"max_cost":1.0,"max_tokens":500000,"max_turns":40,"max_seconds":900.0,"max_moves":100000,"max_explorers":12,'
    '"max_parallel":4,"max_explorer_turns":8'
)
PLANNER = (
    '{"setup":{"agent":"planner","mode":"team","observation":null,"effort":null,"base_url":null,"limits":{'
    + LIMITS
    + '},"price":null,"unattended":true},"price":null,"requests_per_minute":null}'
)
UNPRICED = (
    '{"setup":{"agent":"openai:no-such-model","mode":"solo","observation":null,"effort":null,'
    '"base_url":"https://api.openai.com/v1","limits":{"max_cost":0.25,"max_tokens":500000,"max_turns":100,'
    '"max_seconds":60.0,"max_moves":100000,"max_explorers":12,"max_parallel":4,"max_explorer_turns":8},"price":null,'
    '"unattended":true},"price":null,"requests_per_minute":null}'
)


async def stored_sweep(store, text, **asked):
    """Unplayed, with one entry whose row is as that release wrote it."""
    plan = plan_of(Entry.stored(text), **asked)
    sweep = await records.enter_own(store, plan, fresh=True, retry_failed=False, publish=False)
    with store.engine.begin() as db:
        db.execute(update(tables.sweep_entries).values(json=text, priced=False))
    return sweep


@pytest.mark.parametrize(
    ("text", "name", "group"),
    [
        (PLANNER, "44136fa355b3678a1146", "48debebad83e1c0d4cfc"),
        (UNPRICED, "ff53b68e0f293a110241", "5bc65eb80112e1193d82"),
    ],
)
async def test_a_stored_entry_keeps_its_id_and_its_group(tmp_path, text, name, group):
    async with house_at(tmp_path) as house:
        results = await sweep_results(house.store, await stored_sweep(house.store, text))
    assert (results.entries[0].id, results.groups[0].id) == (name, group)


async def test_the_same_suite_goes_on_under_the_limits_that_its_sweep_began_with(tmp_path):
    async with house_at(tmp_path) as house:
        begun = await stored_sweep(house.store, PLANNER)
        other = await play_sweep(house, plan_of(Entry.of(Setup(limits={"max_turns": 50}))))
        resumed = await play_sweep(house, plan_of(Entry.of(Setup()), repeats=2))
        pooled = await suite_results(house.store, resumed.suite, published_only=False)
    assert other.id != begun
    assert (resumed.id, resumed.solved, resumed.runs) == (begun, 2, 2)
    assert [(group.limits.max_turns, group.limits.max_reply_tokens) for group in pooled.groups] == [
        (40, 16_000),
        (50, 32_000),
    ]


@pytest.mark.parametrize(("cap", "state", "calls"), [(0, "out_of_budget", 0), (5, "finished", 3)])
async def test_an_entry_that_was_stored_with_no_price_is_held_by_the_cap(tmp_path, cap, state, calls):
    async with table(tmp_path, in_order(call("act", moves="rr"))) as (house, server):
        stored = json.loads(entry(server, agent=f"anthropic:{UNKNOWN_MODEL}").model_dump_json()) | {"price": None}
        stored["setup"]["limits"] = json.loads(f"{{{LIMITS}}}")
        sweep = await stored_sweep(house.store, json.dumps(stored), repeats=3, max_cost=cap)
        end = await work_through(house, sweep, server)
        (result,) = (await sweep_results(house.store, sweep)).entries
    assert (end.state, len(server.requests), end.cost_at_most) == (state, calls, bool(calls))
    assert result.overall.spent_usd == end.spent_usd


async def test_runs_that_had_no_price_are_not_shown_as_free(tmp_path):
    async with table(tmp_path, in_order(call("act", moves="rr"))) as (house, server):
        sweep = (await play_sweep(house, plan_of(entry(server)), server)).id
        with house.store.engine.begin() as db:
            db.execute(update(tables.runs).values(cost_usd=None, estimated_usd=None))
        results = await sweep_results(house.store, sweep)
    assert (results.sweep.unpriced, results.entries[0].overall.spent_usd) == (True, None)
