"""The facts that a journal records: causes, tool calls, who played, and lost time."""

import asyncio
import json
from dataclasses import replace
from types import SimpleNamespace

import pytest

from arcade import pools
from arcade.agents import explorers, retry
from arcade.agents.prompts.hashing import prompts_hash
from arcade.journal import delays
from arcade.journal.paths import without_paths
from arcade.journal.prompts import Prompts
from arcade.journal.values import Role
from arcade.quotas import OPERATOR
from arcade.runs.config import RunConfig
from arcade.runs.create import create_run
from arcade.runs.run import SeededLevel
from arcade.traces.stored import trace_in_memory
from arcade.traces.verify import verify
from arcade.version import VERSION
from puzzles.registry import find_level
from tests.support.games import (
    CORRIDOR,
    JIGSAW,
    WAREHOUSE,
    cast,
    finish,
    open_test_runtime,
    play,
    scripted_runtime,
    start,
)
from tests.support.provider import PROVIDERS, Answer, Break, FakeModel, HttpFault, call, in_order
from tests.support.scripts import BLUNDER, act, report, turn

GIVE_UP = call("give_up", reason="No.")
SOLVE = call("act", moves="rr")
EXPLORE = call("explore", questions=["Right?"])


@pytest.fixture
def quick_retries(monkeypatch):
    monkeypatch.setattr(retry, "FIRST_PAUSE", 0.01)


@pytest.mark.parametrize(
    ("answer", "asked", "outcome", "cause"),
    [
        (SOLVE, {}, "solved", "agent"),
        (GIVE_UP, {}, "gave_up", "agent"),
        (Answer("Hmm."), {}, "failed", "agent"),
        (Answer("No.", stop="refusal"), {}, "failed", "agent"),
        (SOLVE, {"model": "text-only", "observation": "picture"}, "failed", "agent"),
        (Answer(stop="context_full"), {}, "failed", "limit"),
        (SOLVE, {"models": {"anthropic": [FakeModel("claude-sonnet-5-5", context_tokens=300)]}}, "failed", "limit"),
        (call("observe"), {"limits": {"max_turns": 2}}, "out_of_budget", "limit"),
        (call("observe"), {"limits": {"max_cost": 0.001}}, "out_of_budget", "limit"),
        (replace(call("observe"), report_usage=False), {}, "out_of_budget", "provider"),
        (HttpFault(401), {}, "failed", "provider"),
        (replace(SOLVE, breaks=Break("arguments")), {}, "failed", "provider"),
    ],
)
async def test_every_ending_has_its_cause(tmp_path, quick_retries, answer, asked, outcome, cause):
    end = (await play(tmp_path, CORRIDOR, in_order(answer), mode="solo", **asked)).end
    assert (end.outcome, end.cause) == (outcome, cause)


async def test_a_stop_is_a_persons_and_a_shutdown_the_services(tmp_path):
    async with scripted_runtime(tmp_path, in_order(replace(SOLVE, delay=30))) as (runtime, server):
        stopped, interrupted = [await start(runtime, CORRIDOR, server) for _ in range(2)]
        await runtime.supervisor.stop(stopped.id)
        await runtime.supervisor.shutdown()
        assert [(await runtime.store.summary(run.id)).cause for run in (stopped, interrupted)] == ["person", "service"]


async def test_five_requests_that_are_turned_away_cost_nothing_and_lose_nothing(tmp_path, quick_retries):
    wander = [call("act", moves="rl")] * 19
    faulty = [one for answer in wander[:5] for one in (answer, HttpFault(500))]
    calm, rough = [await play(tmp_path, CORRIDOR, in_order(*one, SOLVE)) for one in (wander, faulty + wander[5:])]
    assert (rough.end.outcome, rough.end.faults, rough.end.estimated_usd) == ("solved", 5, 0)
    assert rough.end.cost_usd == pytest.approx(calm.end.cost_usd, rel=0.01)


async def test_a_cap_that_lost_calls_have_used_up_is_the_providers_failure(tmp_path, quick_retries):
    step, lost = turn(act("rl")), replace(turn(act("rl")), breaks=Break("arguments"))
    script = in_order(lost, replace(step, usage=step.usage.model_copy(update={"output": 4_000})))
    end = (await play(tmp_path, CORRIDOR, script, mode="solo", price={"input": 0, "output": 25})).end
    assert (end.outcome, end.cause, end.estimated_usd) == ("failed", "provider", 0.8)


async def test_a_loss_after_an_explorers_crash_is_the_services_and_a_solve_is_the_agents(tmp_path, monkeypatch):
    def crash(*_):
        raise KeyError

    monkeypatch.setattr(explorers, "play", crash)
    lost, won = [await play(tmp_path, CORRIDOR, in_order(EXPLORE, last)) for last in (GIVE_UP, SOLVE)]
    assert [game.of("branch_reported")[0].cause for game in (lost, won)] == ["service"] * 2
    assert (lost.end.outcome, lost.end.cause, won.end.cause) == ("gave_up", "service", "agent")


async def test_each_explorers_report_has_its_cause(tmp_path):
    script = cast(
        lead=[call("explore", questions=["A?", "B?", "C?", "D?"], wait_for_all=True), SOLVE],
        explorer_1=[turn(report("", False))],
        explorer_2=[call("observe")],
        explorer_3=[Answer("Hmm.")],
        explorer_4=[HttpFault(400)],
    )
    reports = sorted((one.branch, one.cause) for one in (await play(tmp_path, CORRIDOR, script)).of("branch_reported"))
    assert [cause for _, cause in reports] == ["agent", "limit", "agent", "provider"]


async def test_every_call_of_a_reply_is_journalled_with_its_result_and_named_by_its_effects(tmp_path):
    calls = [("Act", {"moves": ["r", "l"]}), act("u"), ("fly", {}), act("rr"), ("observe", {})]
    game = await play(tmp_path, CORRIDOR, in_order(replace(turn(act("r")), stop="cut_off"), turn(*calls)))
    called, returned = game.of("tool_called"), game.of("tool_returned")
    assert [one.id for one in called] == [one.id for reply in game.of("replied") for one in reply.tool_calls]
    assert (called[1].name, json.loads(called[1].arguments)) == ("act", {"moves": "r; l"})
    assert [one.status for one in returned] == ["not_run", "ok", "error", "invalid", "final", "not_run"]
    assert [one.tool_call for one in game.of("moved")] == [2, 2, 5, 5]
    assert (game.of("rejected")[0].tool_call, game.end.tool_call, returned[4].text) == (3, 5, "Solved in 4 moves.")


async def test_a_result_with_its_board_is_what_the_model_was_sent(tmp_path):
    game = await play(tmp_path, WAREHOUSE, BLUNDER, sandbox="wasm")
    ids = {one.tool_call: one.id for one in game.of("tool_called")}
    boards = {one.tool_call: f"\n\n{one.text}" for one in game.of("observed")}
    results = {ids[one.tool_call]: one.text + boards.get(one.tool_call, "") for one in game.of("tool_returned")}
    sent = [said for prompt in game.of("prompted") for said in prompt.messages if said.answers]
    assert len(sent) > 8
    assert all(said.text.partition("\n\n[Left: ")[0] == results[said.answers] for said in sent)


async def test_an_external_players_calls_are_journalled_but_no_misplaced_token(tmp_path):
    async with open_test_runtime(tmp_path) as runtime:
        run = await create_run(runtime, OPERATOR, SeededLevel(find_level(CORRIDOR)), RunConfig(agent="external"))
        for tool, arguments in [
            ("act", {"moves": "r", "ownerToken": run.owner_token}),
            ("act", {"moves": {"moves": "r", "owner_token": run.owner_token}, "branch": "nowhere"}),
            ("act", {"moves": "r", "revision": 7}),
            ("open_branch", {"by": "agent"}),
            ("act", {"moves": "rr", "branch": "explorer-1"}),
            ("adopt", {"branch": "explorer-1"}),
        ]:
            await runtime.external_runs.call(OPERATOR, run.id, tool, arguments, run.owner_token)
        verify(trace := await trace_in_memory(runtime.store, run.id))
    statuses = [one.status for one in trace.events if one.type == "tool_returned"]
    assert statuses == ["invalid", "invalid", "not_run", "ok", "ok", "final"]
    assert [one.by for one in trace.events if one.type == "tool_called"][2:5] == ["person", "agent", "person"]
    assert run.owner_token.encode() not in trace.as_file()


@pytest.mark.parametrize("provider", PROVIDERS)
async def test_a_run_says_who_played_and_a_call_how_long_it_reasoned(tmp_path, provider):
    script = in_order(replace(call("observe"), streams=False), replace(SOLVE, thinking=700, delay=0.2))
    game = await play(tmp_path, CORRIDOR, script, provider=provider, effort="low")
    started, (whole, streamed) = game.events[0], game.of("replied")
    assert (started.agent_kind, started.version) == ("model", VERSION)
    assert started.roles.lead == started.roles.explorer
    assert started.roles.lead == Role(model=game.requests()[0].model, effort="low", price=started.price)
    assert (streamed.reasoning_tokens, whole.first_token_seconds) == (700, None)
    assert 0.2 <= streamed.first_token_seconds <= streamed.seconds


async def test_the_hash_of_prompts_changes_with_those_that_the_mode_uses(tmp_path):
    ways = [("model", "solo"), ("model", "team"), ("planner", "team"), ("external", "team")]
    before = [prompts_hash(*way) for way in ways]
    async with open_test_runtime(tmp_path) as runtime:
        assert (await finish(runtime, await start(runtime, JIGSAW))).events[0].prompts_hash == before[2]
    after = [prompts_hash(*way, Prompts(explorer="Be quick.")) for way in ways]
    assert len(set(before)) == len(ways)
    assert [old == new for old, new in zip(before, after, strict=True)] == [True, False, True, True]


async def test_failed_calls_and_their_pauses_are_not_charged(tmp_path):
    script = in_order(HttpFault(429, headers={"retry-after": "2"}), HttpFault(500, delay=0.5), SOLVE)
    end = (await play(tmp_path, CORRIDOR, script, mode="solo", limits={"max_seconds": 2})).end
    assert end.outcome == "solved"
    assert end.lost.retries >= 2.5 > end.seconds


async def test_a_wait_behind_other_helpers_is_not_charged_and_a_helpers_own_time_is(tmp_path):
    async with scripted_runtime(tmp_path, cast(lead=[call("run_helper", code="pass"), SOLVE]), "wasm") as (
        runtime,
        server,
    ):
        await runtime.sandbox.ready()
        others = [
            asyncio.create_task(runtime.helpers.for_visitor(OPERATOR).run("import time; time.sleep(3)", {}))
            for _ in range(pools.HELPERS.size)
        ]
        queued = await finish(runtime, await start(runtime, CORRIDOR, server, limits={"max_seconds": 2}))
        await asyncio.gather(*others)
        server.script = in_order(call("run_helper", code="import time; time.sleep(9)"))
        slow = await finish(runtime, await start(runtime, CORRIDOR, server, limits={"max_seconds": 0.5}))
    assert queued.end.outcome == "solved"
    assert queued.end.lost.queues > 2 > queued.end.seconds
    assert (slow.end.cause, slow.of("helper_finished")) == ("limit", [])


def test_an_exploration_is_charged_for_the_explorer_that_worked_longest(monkeypatch):
    now = SimpleNamespace(seconds=1)
    monkeypatch.setattr(delays, "time", SimpleNamespace(monotonic=lambda: now.seconds))
    counted = delays.Delays()
    with counted.of("lead").during("queues"):
        now.seconds += 1
    with counted.explorer("delayed"):
        with counted.of("delayed").during("retries"):
            with counted.explorer("busy"):
                now.seconds += 4
            assert counted.seconds == 1
            now.seconds += 6
        assert counted.seconds == 7
        now.seconds += 3
    assert dict(counted.lost) == {"retries": 9, "queues": 1, "stops": 0}  # Of 13 s, the busy one's 4 are charged.


async def test_one_explorers_retry_does_not_make_anothers_thinking_free(tmp_path):
    script = cast(
        lead=[call("explore", questions=["A?", "B?"]), SOLVE],
        explorer_1=[HttpFault(429, headers={"retry-after": "1"})],
        explorer_2=[replace(turn(report("rr", True)), thinking_seconds=0.6)],
    )
    assert (await play(tmp_path, CORRIDOR, script)).end.seconds >= 0.6


async def test_a_call_in_the_text_is_the_models_mistake_once_the_server_has_parsed_one(tmp_path):
    written = Answer('<tool_call>{"name": "act", "arguments": {"moves": "r"}}</tool_call>')
    scripts = in_order(written), in_order(call("observe"), written)
    ends = [(await play(tmp_path, CORRIDOR, script, provider="compatible")).end for script in scripts]
    assert [(end.cause, end.fault) for end in ends] == [("provider", "no_tool_parser"), ("agent", None)]


async def test_a_local_model_is_recorded_without_its_folders_and_can_be_forked_by_that_name(tmp_path):
    models = {"compatible": [FakeModel(f"/home/someone/{run}/small.gguf") for run in ("first", "second")]}
    script = in_order(HttpFault(400, message="failed to open /home/someone/models/small.tmpl"), SOLVE)
    async with scripted_runtime(tmp_path, script, models=models) as (runtime, server):
        first = await finish(runtime, await start(runtime, CORRIDOR, server, "compatible", models["compatible"][1].id))
        name = first.events[0].roles.lead.model
        again = await finish(runtime, await start(runtime, CORRIDOR, server, "compatible", name))
    assert (name.partition("~")[0], again.events[0].agent, again.end.outcome) == (
        "small.gguf",
        f"compatible:{name}",
        "solved",
    )
    assert server.requests[-1].model == "/home/someone/second/small.gguf"
    assert b"someone" not in first.trace.as_file() + again.trace.as_file()


@pytest.mark.parametrize(
    ("text", "public"),
    [
        ("Permission denied: '/home/a person/.cache/python.cwasm'", "Permission denied: 'python.cwasm'"),
        (r"Cannot open C:\Users\someone\arcade.db.", "Cannot open arcade.db."),
        ("No engine at unix:///run/user/1000/docker.sock", "No engine at unix://docker.sock"),
        ("no file /Users/A Person/models/q.gguf or /home/a b/r.gguf here", "no file q.gguf or r.gguf here"),
        ("model:/srv/a/q.gguf, [/srv/b/r.gguf]", "model:q.gguf, [r.gguf]"),
        ("POST /v1/chat/completions to http://localhost:8080/a/b and/or 1/2", None),
    ],
)
def test_an_error_loses_its_folders_and_nothing_else(text, public):
    assert without_paths(text) == (public or text)
