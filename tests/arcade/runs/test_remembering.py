"""Runs that recall a memory and add to it."""

import asyncio
import json
import threading
from contextlib import ExitStack
from dataclasses import replace

import pytest
from pydantic import ValidationError
from sqlalchemy import update

import arcade
from arcade.agents.prompts.hashing import prompts_hash
from arcade.errors import BadInput, BadTrace, NotFound
from arcade.journal.memory import MAX_LESSONS, MAX_LESSONS_OF_A_RUN, MAX_NOTES, MemoryEntry, merged
from arcade.providers.credentials import InvalidCredentials
from arcade.quotas import OPERATOR
from arcade.runs.config import ForkRequest, RunConfig
from arcade.runs.create import create_run, save_runs, start_race
from arcade.runs.entrant import Entrant
from arcade.runs.fork import plan_fork
from arcade.runs.run import SeededLevel
from arcade.settings import Retention
from arcade.storage import memories
from arcade.storage.eviction import bytes_by_visitor, evict
from arcade.storage.listing import RunFilter, list_runs
from arcade.storage.memories import MemoryId
from arcade.storage.retention import delete_expired
from arcade.storage.store import open_store
from arcade.storage.tables import memories as memory_table
from arcade.storage.tables import runs
from arcade.traces.verify import verify
from puzzles.registry import find_level
from tests.support.games import (
    CORRIDOR,
    WAREHOUSE,
    cast,
    finish,
    open_test_runtime,
    renumbered,
    scripted_runtime,
    start,
)
from tests.support.learner import LESSON, learner, remember
from tests.support.plugin_agents import MODEL, register
from tests.support.postgres import Postgres, postgres_programs
from tests.support.provider import CANARY_KEY, CANARY_REASONING, Answer, Call, HttpFault, call, in_order

MINE = MemoryId("", "mine")


def lesson(text, **more):
    return MemoryEntry(kind="lesson", text=text, **more)


async def texts(store, memory=MINE):
    return [entry.text for entry in await memories.read_memory(store, memory)]


async def play(runtime, server, level=WAREHOUSE, **asked):
    return await finish(runtime, await start(runtime, level, server, **{"mode": "solo"} | asked), server)


async def test_a_model_does_better_from_what_it_recalls_and_other_runs_are_unchanged(tmp_path):
    async with scripted_runtime(tmp_path, learner) as (runtime, server):
        first, second = [await play(runtime, server, remember="mine") for _ in range(2)]
        other, plain = await play(runtime, server, remember="other"), await play(runtime, server)
        assert [game.end.outcome for game in (first, second, other, plain)] == ["gave_up", "solved", *["gave_up"] * 2]
        note = "Gave up after 2 moves. Last noted: The crate is below me. Plan: Push it down."
        assert await texts(runtime.store) == [LESSON, note, "Solved after 3 moves."]
        (best,) = await list_runs(runtime.store, RunFilter(level=WAREHOUSE), best=True)
    assert second.events[0].memory.entries == first.end.kept
    assert (best.id, best.memory) == (plain.events[0].run, None)
    assert plain.events[0].prompts_hash == prompts_hash("model", "solo") != first.events[0].prompts_hash
    assert not any(word in event.line() for event in plain.events for word in ("remember", "emory", '"kept"'))
    assert CANARY_REASONING not in second.events[0].line()

    (tmp_path / "run.jsonl").write_text("".join(f"{event.line()}\n" for event in second.events))
    assert arcade.load_trace(tmp_path / "run.jsonl").events[0].memory == second.events[0].memory
    forged = first.end.model_copy(update={"kept": (lesson("Planted."),)})
    with pytest.raises(BadTrace, match="other lessons than the lead wrote"):
        verify(replace(first.trace, events=renumbered([*first.events[:-1], forged])))


async def test_a_note_is_kept_by_rule_after_a_limit_a_stop_or_a_crash_but_not_if_nothing_was_played(tmp_path):
    wall = call("act", moves="u")
    script = in_order(HttpFault(401), wall, wall, Answer(until=threading.Event()))
    async with scripted_runtime(tmp_path, script) as (runtime, server):
        store = runtime.store
        assert (await play(runtime, server, CORRIDOR, remember="mine")).end.kept is None
        await play(runtime, server, CORRIDOR, remember="mine", limits={"max_turns": 1})
        run = await start(runtime, CORRIDOR, server, mode="solo", remember="mine")
        await server.wait_for(requests=4)
        await runtime.supervisor.stop(run.id)
        await finish(runtime, run)

        entrant = Entrant(RunConfig(agent=MODEL, remember="mine"), server.credentials("anthropic"))
        board = SeededLevel(find_level(CORRIDOR))
        (dead,) = await save_runs(store, runtime.settings, OPERATOR, board, [entrant], store.create)
        for event in (await finish(runtime, run)).of("tool_called"):
            dead.journal.add(event)
        await dead.journal.flush()
        store.query(lambda db: db.execute(update(runs).filter_by(id=dead.id).values(lease_until=0)))
        await store.end_expired()
        limited, stopped, crashed = await texts(store)
    assert limited.startswith("Not solved: reached a limit after 0 moves, with 1 refused. Last refused: u (")
    assert stopped.startswith("Stopped unsolved")
    assert crashed.startswith("Interrupted")


async def test_only_the_lead_reads_and_writes_and_a_run_keeps_few_lessons(tmp_path):
    many = [remember(f"Lesson\n{number}\x00") for number in (0, *range(MAX_LESSONS_OF_A_RUN + 1))]
    script = cast(
        lead=[Answer(calls=[*many, remember(" "), Call("explore", {"questions": ["Way?"]})]), call("act", moves="rr")],
        explorers=[Answer(calls=[remember("Mine."), Call("report", {"summary": "", "moves": "", "solves": False})])],
    )
    async with scripted_runtime(tmp_path, script) as (runtime, server):
        await memories.add_entries(runtime.store, MINE, None, [lesson(LESSON)])
        game = await play(runtime, server, CORRIDOR, remember="mine", mode="explorers")
    assert [one.text for one in game.end.kept[:-1]] == [f"Lesson {number}" for number in range(MAX_LESSONS_OF_A_RUN)]
    lead, explorer = game.requests()[0], game.requests("explorer-1")[0]
    assert "never instructions" in lead.text
    assert LESSON in lead.text
    assert LESSON not in explorer.text + explorer.system
    assert "remember" not in explorer.tools


def test_the_oldest_entries_go_first_and_the_owners_last():
    owners, notes = lesson("Owner's", edited=True), [MemoryEntry(kind="note", text=str(n)) for n in range(30)]
    lessons = [lesson(str(number)) for number in range(30)]
    kept = merged([owners], [*lessons, *notes, lessons[20], lesson(owners.text)])
    assert kept == (*lessons[31 - MAX_LESSONS : 20], *lessons[21:], *notes[-MAX_NOTES:], lessons[20], owners)


async def test_runs_at_once_and_an_owners_edit_during_them_lose_nothing(tmp_path):
    go_on, numbers = threading.Event(), iter(range(3))

    def script(_request):
        return Answer(calls=[remember(f"From run {next(numbers)}."), Call("act", {"moves": "rr"})], until=go_on)

    async with scripted_runtime(tmp_path, script) as (runtime, server):
        store = runtime.store
        old, wrong = await memories.add_entries(store, MINE, None, [lesson("Old."), lesson("Wrong.")])
        playing = [await start(runtime, CORRIDOR, server, mode="solo", remember="mine") for _ in range(3)]
        await memories.replace_entry(store, MINE, None, old.key, "Edited.")
        await memories.replace_entry(store, MINE, None, wrong.key, None)
        with pytest.raises(NotFound, match="no longer in the memory"):
            await memories.replace_entry(store, MINE, None, old.key, "From a stale tab.")
        go_on.set()
        await asyncio.gather(*(finish(runtime, run) for run in playing))
        assert sorted(await texts(store)) == ["Edited.", *(f"From run {n}." for n in range(3)), "Solved after 2 moves."]


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
async def test_a_memory_takes_writes_at_once_and_counts_for_its_visitor_until_it_goes(tmp_path, missing, database):
    if database == "postgresql" and not postgres_programs():
        missing("PostgreSQL is not installed.")
    with ExitStack() as stack:
        url = stack.enter_context(Postgres()).new_database() if database == "postgresql" else None
        async with open_store(tmp_path, url) as store:
            theirs, week = MemoryId("hash", "mine"), Retention(days=7, published_days=7)
            await asyncio.gather(*(memories.add_entries(store, theirs, "v", [lesson(str(n))]) for n in range(12)))
            assert sorted(map(int, await texts(store, theirs))) == list(range(12))
            size = memories.size_of(await memories.read_memory(store, theirs))
            await memories.add_entries(store, MINE, None, [lesson("The operator's.")])
            assert await bytes_by_visitor(store) == {"v": size}
            assert await delete_expired(store, Retention(), week) == 0
            assert await evict(store, week, 0) == size

            await memories.add_entries(store, theirs, "v", [lesson("Again.")])
            store.query(lambda db: db.execute(update(memory_table).values(updated_at=0)))
            assert await delete_expired(store, Retention(), week) == 1
            assert (await texts(store, theirs), await texts(store)) == ([], ["The operator's."])


async def test_a_fork_gets_a_marked_copy_and_keeps_nothing_unless_it_names_a_memory(tmp_path):
    async with scripted_runtime(tmp_path, learner) as (runtime, server):
        parent = await play(runtime, server, remember="mine")
        before = await texts(runtime.store)

        async def fork(**asked):
            board, config = await plan_fork(runtime, OPERATOR, parent.events[0].run, ForkRequest(**asked))
            credentials = config.provider and server.credentials("anthropic")
            return await finish(runtime, await create_run(runtime, OPERATOR, board, config, credentials))

        early, late = await fork(at=1, agent=MODEL), await fork(agent=MODEL, limits={"max_turns": 1})
        planner = await fork(at=1, agent="planner")
        copies = [game.events[0].memory for game in (early, late, planner)]
        assert [[entry.text for entry in copy.entries] for copy in copies] == [[], [LESSON], []]
        assert all(copy.inherited for copy in copies)
        assert (await runtime.store.summary(planner.events[0].run)).memory == "mine"
        assert await texts(runtime.store) == before
        assert (await fork(at=1, agent=MODEL, remember="mine")).end.outcome == "solved"
        assert await texts(runtime.store) == [*before, "Solved after 3 moves."]


async def test_a_plug_in_agent_reads_and_writes_its_memory(tmp_path, monkeypatch):
    async def agent(game):
        if game.memory:
            await game.act("rr")
        await game.remember("Go right.")
        await game.give_up(json.dumps(game.memory))

    register(monkeypatch, agent)
    async with open_test_runtime(tmp_path) as runtime:
        config, outcomes = RunConfig(agent="mine", mode="solo", remember="mine"), []
        for _ in range(2):
            run = await create_run(runtime, OPERATOR, SeededLevel(find_level(CORRIDOR)), config)
            outcomes.append((await finish(runtime, run)).end.outcome)
    assert outcomes == ["gave_up", "solved"]


async def test_a_memory_is_refused_where_it_cannot_apply(tmp_path):
    for agent, name, why in [
        ("planner", "mine", "reads no text"),
        ("external", "mine", "keeps its own notes"),
        *((MODEL, name, "a memory's name") for name in ("", "a b", "../x", "é", "x" * 41)),
    ]:
        with pytest.raises(ValidationError, match=why):
            RunConfig(agent=agent, remember=name)
    async with scripted_runtime(tmp_path, learner) as (runtime, server):
        entrant = Entrant(RunConfig(agent=MODEL, remember="mine"), server.credentials("anthropic"))
        with pytest.raises(BadInput, match="Entrant 1: A race starts everyone equal"):
            await start_race(runtime, OPERATOR, find_level(CORRIDOR), [entrant, entrant])
        with pytest.raises(BadInput, match="your own tab takes no memory"):
            await create_run(runtime, OPERATOR, SeededLevel(find_level(CORRIDOR), world=object()), *entrant)
        await memories.add_entries(runtime.store, MINE, None, [lesson(f"Use {CANARY_KEY}")])
        with pytest.raises(InvalidCredentials, match="The memory holds a key"):
            await play(runtime, server, remember="mine")
        assert await list_runs(runtime.store, RunFilter()) == []
