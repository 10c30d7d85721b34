"""An attempt that continues one that was cut short plays as the undisturbed run did."""

from dataclasses import replace
from functools import partial

import pytest

from arcade.journal.totals import RunTotals
from arcade.quotas import OPERATOR
from arcade.reviews.reviewer import review
from arcade.runs.config import RunConfig
from arcade.runs.create import create_run
from arcade.runs.resume import ResumedAttempt
from arcade.runs.run import Attempt, SeededLevel, new_run_id
from puzzles.registry import find_level
from tests.support import games
from tests.support.games import CORRIDOR, WAREHOUSE, branch_of, cast, finish, renumbered
from tests.support.provider import MODEL_IDS, Answer, Break, Call, FakeProvider, Hold, HttpFault, in_order
from tests.support.sandboxes import eventually
from tests.support.scripts import BLUNDER, COST, USAGE, act, report, turn

SEED = "a-seed"
resumable_runtime = partial(games.scripted_runtime, resumable=True)
CLUMSY = cast(
    lead=[
        Answer("Hmm.", usage=USAGE),
        turn(("fly", {}), act("d"), ("observe", {})),
        Answer(calls=[Call("act", {"moves": "r"})], stop="cut_off", usage=USAGE),
        turn(("explore", {"questions": ["One?", "Two?"]}), ("publish", {"observation": "Back.", "plan": "Adopt."})),
        turn(("adopt", {"branch": "explorer-1"}), ("observe", {})),
    ],
    explorers=[turn(act("r")), turn(act("r"), report("rr", True))],
)
SILENT = cast(lead=[turn(act("d")), Answer("Hmm.", usage=USAGE)])
"""It loses by making no call four times in a row."""


async def attempt(runtime, server, earlier=None, level=WAREHOUSE, provider="anthropic", **asked):
    config = RunConfig(agent=f"{provider}:{MODEL_IDS[provider]}", **asked)
    ranked = Attempt(new_run_id(), runtime.store.create, resumed=earlier and ResumedAttempt(earlier, SEED))
    start = SeededLevel(find_level(level), SEED)
    run = await create_run(runtime, OPERATOR, start, config, server.credentials(provider), attempt=ranked)
    return await finish(runtime, run, server)


def killed(trace, size):
    """The journal that a process leaves if it dies after saving so many events."""
    events = trace.events[:size]
    return replace(
        trace, events=renumbered([*events, RunTotals(events).finish("interrupted", "service", "Gone.", SEED)])
    )


def what_happened(game):
    card = review(game.trace, 1).card
    calls = sorted((one.branch, one.name, one.arguments) for one in game.of("tool_called"))
    return (
        game.end.outcome,
        game.end.cause,
        game.moves(),
        card.cost_usd,
        card.wrong_attempts,
        calls,
        {one.estimated_usd for one in card.branches},
    )


def what_was_sent(requests):
    """Without the last line of each turn, which tells the money and time that are left."""
    return {
        (branch_of(one), one.turn): (one.images, [text.partition("\n\n[Left: ")[0] for text in one.texts])
        for one in requests
    }


@pytest.mark.parametrize(
    ("script", "asked"),
    [
        (BLUNDER, {"provider": "openai"}),
        (CLUMSY, {"observation": "both", "limits": {"max_parallel": 1}}),
        (SILENT, {"provider": "compatible", "mode": "solo"}),
    ],
    ids=["blunder", "clumsy", "silent"],
)
async def test_after_any_event_it_sends_the_same_requests_and_pays_for_no_reply_twice(tmp_path, script, asked):
    async with resumable_runtime(tmp_path, script, "wasm") as (runtime, server):
        whole = await attempt(runtime, server, **asked)
        expected, sent = what_happened(whole), what_was_sent(server.requests)
        for size in range(1, len(whole.events)):
            last, following = whole.events[size - 1 : size + 1]
            if getattr(last, "stop", None) == "cut_off" or last.type == following.type == "branch_started":
                continue  # These are saved together with the next.
            server.requests.clear()
            earlier = killed(whole.trace, size)
            game = await attempt(runtime, server, earlier, **asked)
            assert what_happened(game) == expected, size
            assert sent | what_was_sent(server.requests) == sent, size
            assert game.end.carried_usd == earlier.finished.cost_usd, size
            assert game.end.cost_usd + game.end.carried_usd == pytest.approx(whole.end.cost_usd), size


async def test_it_can_be_cut_short_again_and_again_and_keeps_its_turns_and_money(tmp_path):
    async with resumable_runtime(tmp_path, cast(lead=[turn(act("du"))])) as (runtime, server):
        game, paid = await attempt(runtime, server, mode="solo", limits={"max_turns": 4}), 0
        for replies in (1, 2, 3):
            earlier = killed(game.trace, game.of("replied")[replies - 1].seq)
            paid += earlier.finished.cost_usd
            game = await attempt(runtime, server, earlier, mode="solo", limits={"max_turns": 4})
    assert (game.end.outcome, game.end.cause, game.end.moves) == ("out_of_budget", "limit", 8)
    assert (game.end.carried_usd, game.end.cost_usd) == pytest.approx((paid, COST))
    assert len(game.of("resumed")) == 3


async def test_what_was_carried_counts_against_the_cap(tmp_path):
    asked = {"mode": "solo", "price": {"input": 0, "output": 1_000}, "limits": {"max_cost": 0.7}}
    async with resumable_runtime(tmp_path, cast(lead=[turn(act("du"))])) as (runtime, server):
        whole = await attempt(runtime, server, **asked)
        game = await attempt(runtime, server, killed(whole.trace, whole.of("replied")[2].seq), **asked)
    assert (game.end.cause, len(game.of("replied"))) == ("limit", len(whole.of("replied")))


async def test_an_explorers_outage_ends_a_ranked_run_and_the_next_attempt_continues_with_that_explorer(tmp_path):
    healthy = cast(
        lead=[turn(("explore", {"questions": ["Right?"]})), turn(("adopt", {"branch": "explorer-1"}))],
        explorers=[turn(act("r")), turn(report("rr", True))],
    )
    faults = [HttpFault(402)]

    def script(request):
        return faults.pop() if faults and (branch_of(request), request.turn) == ("explorer-1", 2) else healthy(request)

    async with resumable_runtime(tmp_path, script) as (runtime, server):
        first = await attempt(runtime, server, level=CORRIDOR)
        second = await attempt(runtime, server, first.trace, level=CORRIDOR)
    assert (first.end.outcome, first.end.cause, first.of("branch_reported")[0].cause) == ("failed", *["provider"] * 2)
    assert (second.end.outcome, second.moves("explorer-1"), len(second.of("branch_started"))) == ("solved", "r", 1)


async def test_a_reply_that_was_cut_off_for_a_lost_calls_sake_is_asked_for_again(tmp_path):
    thinker = Answer(calls=[Call("act", {"moves": "rr"})], thinking=15_000)
    asked = {"level": CORRIDOR, "mode": "solo", "price": {"input": 0, "output": 25}}
    async with resumable_runtime(tmp_path, in_order(replace(thinker, breaks=Break("thinking")), thinker)) as (
        runtime,
        server,
    ):
        first = await attempt(runtime, server, **asked)
        second = await attempt(runtime, server, first.trace, **asked)
    assert (first.end.outcome, first.end.cause, first.end.cut_offs, first.end.faults) == ("failed", "provider", 1, 1)
    assert (second.end.outcome, second.end.carried_usd, second.end.estimated_usd) == ("solved", 0, 0)


async def test_a_server_that_wants_its_reasoning_back_gets_the_conversation_as_text(tmp_path):
    with FakeProvider(in_order(turn(act("r")), HttpFault(402), turn(act("r")))) as server:
        async with games.open_test_runtime(tmp_path) as runtime:
            first = await attempt(runtime, server, level=CORRIDOR, mode="solo")
            second = await attempt(runtime, server, first.trace, level=CORRIDOR, mode="solo")
    assert (second.end.outcome, len(second.notices("new_conversation")), len(server.rejections)) == ("solved", 1, 1)
    assert 'You replied:\nCall: act {"moves": "r"}\n\nPlayed 1 of 1 move.' in server.requests[-1].text


async def test_the_time_between_attempts_is_not_charged_and_the_time_before_is(tmp_path):
    slow = replace(turn(act("rl")), delay=0.3)
    async with resumable_runtime(tmp_path, in_order(slow, HttpFault(402), turn(act("rr")))) as (runtime, server):
        first = await attempt(runtime, server, level=CORRIDOR, mode="solo", limits={"max_seconds": 60})
        long_ago = [one.model_copy(update={"at": one.at.replace(year=2020)}) for one in first.events]
        earlier = replace(first.trace, events=renumbered(long_ago))
        second = await attempt(runtime, server, earlier, level=CORRIDOR, mode="solo", limits={"max_seconds": 60})
    assert second.end.outcome == "solved"
    assert 0.3 <= second.end.seconds < 60 < second.end.lost.stops


async def test_a_model_that_is_only_slow_reaches_its_time_cap_in_the_next_attempt(tmp_path):
    asked = {"level": CORRIDOR, "mode": "solo", "limits": {"max_seconds": 2.1}}
    async with resumable_runtime(tmp_path, in_order(replace(turn(act("rr")), delay=2.6))) as (runtime, server):
        first = await attempt(runtime, server, **asked)
        second = await attempt(runtime, server, first.trace, **asked)
    assert [(one.end.cause, one.end.moves) for one in (first, second)] == [("provider", 0), ("limit", 0)]


async def test_a_ranked_run_shows_nothing_of_a_reply_that_a_stop_could_still_undo(tmp_path):
    giving_up = Answer("Hopeless.", [Call("give_up", {"reason": "No."})], hold=Hold("end"))
    async with resumable_runtime(tmp_path, in_order(giving_up)) as (runtime, server):
        config, credentials = RunConfig(agent="anthropic:claude-haiku-5-5"), server.credentials("anthropic")
        ranked, plain = [
            (
                await create_run(runtime, OPERATOR, SeededLevel(find_level(CORRIDOR)), config, credentials, attempt=one)
            ).journal.progress
            for one in (Attempt(new_run_id(), runtime.store.create), None)
        ]
        await eventually(
            lambda: server.held == 2 and plain.snapshot()[0].tool and ranked.snapshot()[0].phase != "waiting"
        )
        (shown,) = ranked.snapshot()
    assert (shown.phase, shown.characters, shown.text, shown.tool) == ("thinking", 0, "", None)
