"""A person's hints to a model's lead. The model is a script on loopback."""

import asyncio
import threading

import pytest

from arcade.errors import BadInput, BadTrace, Conflict
from arcade.journal import events as ev
from arcade.quotas import OPERATOR
from arcade.runs.config import ForkRequest, RunConfig
from arcade.runs.create import start_race
from arcade.runs.entrant import Entrant
from arcade.runs.fork import plan_fork
from arcade.storage.hints import MAX_HINTS
from arcade.storage.listing import RunFilter, list_runs
from arcade.storage.races import find_race
from arcade.storage.retention import delete_run
from arcade.traces.trace import Trace
from arcade.traces.verify import verify
from puzzles.registry import find_level
from tests.support.games import CORRIDOR, cast, finish, open_test_runtime, renumbered, scripted_runtime, start
from tests.support.provider import CANARY_KEY, MODEL_IDS, PROVIDERS, Answer, Call, call, in_order

HINT = "Go <b>right</b>, twice. $moves"
STEP = call("act", moves="r")


def held(go_on, tool="act", **arguments):
    return Answer(calls=[Call(tool, arguments or {"moves": "r"})], until=go_on)


async def hint_when_asked(runtime, server, run, go_on, requests=1, driver=None):
    """Send the hint while the model holds its reply, and let it reply once the hint is in the journal."""
    await server.wait_for(requests=requests)
    await runtime.supervisor.hint(run.id, HINT)
    async for lines in (driver or runtime).feed.follow(run.id):
        if any('"type":"hint"' in line for line in lines):
            break
    go_on.set()


def told(request):
    return "\n".join(request.texts).count(HINT)


@pytest.mark.parametrize("provider", PROVIDERS)
async def test_a_hint_is_journalled_at_once_and_reaches_the_lead_once_on_its_next_turn(tmp_path, provider):
    go_on = threading.Event()
    async with scripted_runtime(tmp_path, in_order(held(go_on), call("act", moves="l"), call("act", moves="rr"))) as (
        runtime,
        server,
    ):
        run = await start(runtime, CORRIDOR, server, provider, mode="solo")
        await hint_when_asked(runtime, server, run, go_on)
        game = await finish(runtime, run, server)
    [hint] = game.of("hint")
    assert (hint.by, hint.text, game.end.outcome) == ("person", HINT, "solved")
    assert game.of("prompted")[0].seq < hint.seq < game.of("replied")[0].seq
    assert [told(request) for request in server.requests] == [0, 1, 1]
    assert not any("never got" in text for text in game.notices("info"))
    carrier = game.of("prompted")[1].messages[-1]
    assert (HINT in carrier.text, carrier.answers is None) == (True, provider != "compatible")


async def test_a_hint_sent_through_another_process_while_explorers_are_out_reaches_only_the_lead(tmp_path):
    go_on = threading.Event()
    script = cast(
        lead=[call("explore", questions=["Right?"]), call("adopt", branch="explorer-1")],
        explorers=[held(go_on), call("report", summary="Yes.", moves="rr", solves=True)],
    )
    async with scripted_runtime(tmp_path, script) as (runtime, server), open_test_runtime(tmp_path) as other:
        run = await start(runtime, CORRIDOR, server, mode="explorers")
        await hint_when_asked(other, server, run, go_on, requests=2, driver=runtime)
        game = await finish(runtime, run, server)
    assert [told(request) for request in game.requests()] == [0, 1]
    assert [told(request) for request in game.requests("explorer-1")] == [0, 0]

    [hint], [_, second] = game.of("hint"), game.of("moved", "lead")
    events = [event for event in game.events if event is not hint]
    events.insert(events.index(second), hint)
    verify(Trace(renumbered(events), game.trace.pictures))


async def test_a_hint_outlives_its_conversation_and_goes_with_a_fork(tmp_path):
    go_on = threading.Event()
    script = in_order(held(go_on), Answer(stop="context_full"), call("give_up", reason="Stuck."))
    async with scripted_runtime(tmp_path, script) as (runtime, server):
        run = await start(runtime, CORRIDOR, server, mode="solo")
        await hint_when_asked(runtime, server, run, go_on)
        await finish(runtime, run)
        seeded, _ = await plan_fork(runtime, OPERATOR, run.id, ForkRequest(agent="planner"))
    assert [(request.turn, told(request)) for request in server.requests] == [(1, 0), (2, 1), (1, 1)]
    assert HINT in seeded.fork.notes[-1]


async def test_a_hinted_run_is_no_best_run_and_its_review_says_so(tmp_path):
    go_on = threading.Event()
    async with scripted_runtime(tmp_path, in_order(held(go_on), STEP)) as (runtime, server):
        run = await start(runtime, CORRIDOR, server, mode="solo")
        await hint_when_asked(runtime, server, run, go_on)
        await finish(runtime, run)
        assert (await runtime.store.summary(run.id)).hinted
        assert await list_runs(runtime.store, RunFilter(level=CORRIDOR), best=True) == []
        assert (
            "A person sent 1 hint, so the run does not rank."
            in (await runtime.reviews.packed(OPERATOR, run.id)).unpack().summary
        )
        unaided = await start(runtime, CORRIDOR, server, mode="solo")
        await finish(runtime, unaided)
        assert [one.id for one in await list_runs(runtime.store, RunFilter(level=CORRIDOR), best=True)] == [unaided.id]


async def test_a_hinted_entrant_stays_marked_when_its_run_is_deleted(tmp_path):
    go_on = threading.Event()
    async with scripted_runtime(tmp_path, in_order(held(go_on), STEP)) as (runtime, server):
        model = RunConfig(agent=f"anthropic:{MODEL_IDS['anthropic']}", mode="solo"), server.credentials("anthropic")
        race, runs = await start_race(
            runtime, OPERATOR, find_level(CORRIDOR), [Entrant(*model), Entrant(RunConfig(mode="solo"))]
        )
        await hint_when_asked(runtime, server, runs[0], go_on)
        for run in runs:
            async for _ in runtime.feed.follow(run.id):
                pass
        await delete_run(runtime.store, runs[0].id)
        lanes = (await find_race(runtime.store, race)).lanes
    assert [(lane.deleted, lane.outcome, lane.hinted) for lane in lanes] == [
        (True, "solved", True),
        (False, "solved", False),
    ]


async def test_only_a_model_in_play_can_be_sent_a_hint_and_only_so_many(tmp_path):
    go_on = threading.Event()
    async with scripted_runtime(tmp_path, in_order(held(go_on), STEP)) as (runtime, server):
        run, planner = await start(runtime, CORRIDOR, server, mode="solo"), await start(runtime, CORRIDOR, mode="solo")
        with pytest.raises(Conflict, match="Only a model"):
            await runtime.supervisor.hint(planner.id, HINT)
        with pytest.raises(BadInput, match="holds the run's key"):
            await runtime.supervisor.hint(run.id, f"Try {CANARY_KEY[3:-4]}.")
        assert not (await runtime.store.summary(run.id)).hinted

        numbers = await asyncio.gather(*(runtime.supervisor.hint(run.id, f"No. {n}") for n in range(MAX_HINTS)))
        assert sorted(numbers) == list(range(1, MAX_HINTS + 1))
        with pytest.raises(Conflict, match="all of its 20 hints"):
            await runtime.supervisor.hint(run.id, HINT)
        await runtime.supervisor.stop(run.id)
        stopped = await finish(runtime, run)
        assert len(stopped.of("hint")) == MAX_HINTS
        assert "so it never got 20 hints" in stopped.notices("info")[-1]
        go_on.set()
        with pytest.raises(Conflict, match="has ended"):
            await runtime.supervisor.hint(run.id, HINT)

        played = await finish(runtime, planner)
    with pytest.raises(BadTrace, match="only a model's lead gets hints"):
        verify(Trace(renumbered([played.events[0], ev.Hint(text=HINT), *played.events[1:]]), {}))
