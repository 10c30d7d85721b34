"""Reply limits, and what is kept for the lead: money, time, and any solution that an explorer has found."""

import re
import threading

import pytest

from arcade.journal.values import Usage
from tests.support.games import CORRIDOR, cast, play
from tests.support.provider import Answer, Call, Hold, HttpFault, call, in_order

SOLVE = call("act", moves="rr")
FOUND = call("report", summary="Right twice.", moves="rr", solves=True)
ADOPT = call("adopt", branch="explorer-1")
WANDER = call("act", moves="rl")
ENDLESS = Answer(hold=Hold("thinking", pings=0.05))


def explore(explorers, **options):
    return call("explore", questions=["Right?"] * explorers, **options)


def thinks(tokens, answer=SOLVE):
    return Answer(calls=answer.calls, thinking=tokens)


def statuses(game):
    return {event.branch: event.status for event in game.of("branch_reported")}


async def test_a_cut_off_raises_the_leads_limit_and_is_no_bad_call(tmp_path):
    game = await play(tmp_path, CORRIDOR, in_order(thinks(40_000)))

    first, second = (request.max_tokens for request in game.requests())
    assert (first, game.end.outcome, game.end.cut_offs, game.notices("correction")) == (32_000, "solved", 1, [])
    assert second > 40_000
    assert game.end.cost_usd <= 1


async def test_a_cut_off_raises_the_limit_of_explorers_and_leaves_the_leads(tmp_path):
    game = await play(tmp_path, CORRIDOR, cast(lead=[explore(1), ADOPT], explorers=[thinks(20_000, FOUND)]))

    assert [event.stop for event in game.of("replied", "explorer-1")] == ["cut_off", "done"]
    assert [request.max_tokens for request in game.requests()] == [32_000, 32_000]
    assert (game.requests("explorer-1")[0].max_tokens, game.end.outcome) == (16_000, "solved")


async def test_a_model_that_never_fits_its_longest_reply_ends_by_a_limit(tmp_path):
    game = await play(tmp_path, CORRIDOR, in_order(thinks(10**6)), limits={"max_cost": 100})

    assert (game.end.outcome, game.end.cut_offs, game.notices("correction")) == ("out_of_budget", 6, [])
    assert "lower effort" in game.end.reason


async def test_cache_reads_do_not_end_a_run_before_its_dollars(tmp_path):
    wordy = Answer("Still looking. " * 250, WANDER.calls)
    game = await play(tmp_path, CORRIDOR, in_order(*[wordy] * 45, SOLVE))

    assert game.end.usage.total > 500_000
    assert game.end.outcome == "solved"


async def test_each_turn_says_what_is_left(tmp_path):
    game = await play(tmp_path, CORRIDOR, in_order(thinks(20_000, WANDER), SOLVE), limits={"max_seconds": 630})

    left = [re.search(r"\[Left: \$(.+), (.+), (\d+) turns", one.last_text).groups() for one in game.requests()]
    assert left == [("1.00", "10 min", "99"), (f"{1 - game.of('replied')[0].cost_usd:.2f}", "10 min", "98")]


async def test_the_first_solution_calls_the_other_explorers_off(tmp_path):
    script = cast(lead=[explore(3), ADOPT], explorer_1=[FOUND], explorers=[Answer(calls=WANDER.calls, delay=0.4)])
    game = await play(tmp_path, CORRIDOR, script, limits={"max_parallel": 2})

    assert statuses(game) == {"explorer-1": "reported", "explorer-2": "called_off", "explorer-3": "called_off"}
    assert [len(game.requests(f"explorer-{number}")) for number in (2, 3)] == [1, 0]
    assert game.end.outcome == "solved"


async def test_a_false_claim_calls_nobody_off(tmp_path):
    boast = call("report", summary="Done.", moves="r", solves=True)
    script = cast(lead=[explore(2), SOLVE], explorer_1=[boast], explorers=[FOUND])
    game = await play(tmp_path, CORRIDOR, script, limits={"max_parallel": 1})

    assert set(statuses(game).values()) == {"reported"}


async def test_a_lead_that_asks_to_wait_for_all_hears_from_all(tmp_path):
    script = cast(lead=[explore(2, wait_for_all=True), ADOPT], explorer_1=[FOUND], explorers=[WANDER, FOUND])
    game = await play(tmp_path, CORRIDOR, script, limits={"max_parallel": 1})

    assert statuses(game) == {"explorer-1": "reported", "explorer-2": "reported"}


async def test_explorers_leave_the_lead_its_time(tmp_path):
    game = await play(
        tmp_path, CORRIDOR, cast(lead=[explore(2), SOLVE], explorers=[ENDLESS]), limits={"max_seconds": 5}
    )

    assert (set(statuses(game).values()), game.end.outcome) == ({"out_of_budget"}, "solved")


async def test_a_solution_outlasts_the_clock(tmp_path):
    script = cast(lead=[explore(2), ENDLESS], explorer_1=[FOUND], explorers=[Answer(until=threading.Event())])
    game = await play(tmp_path, CORRIDOR, script, limits={"max_seconds": 4})

    assert (game.end.outcome, {event.adopted for event in game.of("moved", "lead")}) == ("solved", {"explorer-1"})
    assert len(game.notices("adoption")) == 1


async def test_a_solution_outlasts_the_money(tmp_path):
    script = cast(lead=[explore(1), thinks(10**6)], explorers=[FOUND])
    game = await play(tmp_path, CORRIDOR, script, limits={"max_cost": 0.2})

    assert (game.end.outcome, game.moves(), len(game.notices("adoption"))) == ("solved", "rr", 1)


async def test_a_solution_that_an_explorer_played_and_never_reported_is_adopted(tmp_path):
    script = cast(lead=[explore(1)], explorers=[Answer(calls=[*SOLVE.calls, Call("reset")])])
    game = await play(tmp_path, CORRIDOR, script, limits={"max_turns": 1, "max_explorer_turns": 1})

    assert (statuses(game), game.end.outcome) == ({"explorer-1": "out_of_turns"}, "solved")


@pytest.mark.parametrize(
    "last", [HttpFault(402, message="Insufficient credits"), call("jump")], ids=["402", "bad calls"]
)
async def test_a_solution_outlasts_the_leads_failure(tmp_path, last):
    game = await play(tmp_path, CORRIDOR, cast(lead=[explore(1), last], explorers=[FOUND]))

    assert (game.end.outcome, game.end.fault, len(game.notices("adoption"))) == ("solved", None, 1)


async def test_a_solution_outlasts_an_explorer_that_ends_the_run(tmp_path):
    overlong = Answer(calls=WANDER.calls, usage=Usage(input=900, output=20_000), delay=0.4)
    game = await play(tmp_path, CORRIDOR, cast(lead=[explore(2)], explorer_1=[FOUND], explorers=[overlong]))

    assert (statuses(game), game.end.outcome) == ({"explorer-1": "reported", "explorer-2": "failed"}, "solved")


async def test_a_servers_own_lower_limit_is_named_and_not_taken_for_the_cap(tmp_path):
    game = await play(tmp_path, CORRIDOR, in_order(Answer(stop="cut_off", usage=Usage(input=900, output=4_096))))

    assert "cut off 5 times in a row at 4,096 tokens" in game.end.reason
    assert len(game.notices("new_conversation")) == 1


async def test_an_explorer_that_waits_for_money_says_so(tmp_path):
    script = cast(lead=[explore(2, wait_for_all=True), ADOPT], explorers=[Answer(calls=FOUND.calls, delay=0.2)])
    game = await play(tmp_path, CORRIDOR, script, price={"input": 5, "output": 30})

    assert [event.branch for event in game.of("notice") if event.kind == "wait"] == ["explorer-2"]
    assert set(statuses(game).values()) == {"reported"}
