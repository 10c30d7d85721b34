import asyncio
import random
import threading

import pytest

from arcade.agents.budget import Budget, BudgetExceeded, BudgetRequest, SharedBudget
from arcade.journal.events import Prompted, Replied
from arcade.journal.totals import RunTotals
from arcade.journal.values import Price, RunLimits, Usage
from tests.support.games import CORRIDOR, JIGSAW, play
from tests.support.provider import PROVIDERS, UNKNOWN_MODEL, Answer, Call, call, in_order

SOLVE = Call("act", {"moves": "rr"})
USAGE = Usage(input=100, output=200, cache_read=1_000, cache_write=400)


async def test_each_part_of_the_usage_has_its_own_price(tmp_path):
    game = await play(tmp_path, CORRIDOR, in_order(Answer(calls=[SOLVE], usage=USAGE)))

    (reply,) = game.of("replied")
    assert reply.price == Price(input=2, output=10, cache_read=0.1, cache_write=2.5, source="catalog")
    assert (reply.usage, reply.cost_usd) == (USAGE, 0.0033)
    assert (game.end.usage, game.end.cost_usd, game.end.estimated_usd) == (USAGE, 0.0033, 0)


async def test_an_unknown_model_stays_under_the_cap_at_a_cautious_price(tmp_path):
    script = in_order(Answer(calls=[Call("observe")], thinking=2_000))
    game = await play(tmp_path, CORRIDOR, script, model=UNKNOWN_MODEL, limits={"max_cost": 0.5})

    assert game.of("notice")[0].seq < game.of("prompted")[0].seq
    assert "at most" in game.notices("info")[0]
    assert game.events[0].price.source == "assumed"
    assert (game.end.outcome, game.end.cost_at_most) == ("out_of_budget", True)
    assert 0.25 < game.end.cost_usd <= 0.5


async def test_the_token_cap_bounds_a_run_when_it_is_set_lower(tmp_path):
    script = in_order(Answer("Words. " * 300, [Call("observe")]))
    game = await play(tmp_path, CORRIDOR, script, limits={"max_tokens": 20_000})

    assert game.end.outcome == "out_of_budget"
    assert "20,000 tokens" in game.end.reason
    assert 10_000 < game.end.usage.total <= 20_000


async def test_a_users_price_is_used_and_marked(tmp_path):
    script = in_order(Answer(calls=[SOLVE], usage=USAGE))
    game = await play(tmp_path, CORRIDOR, script, model="claude-sonnet-5-6", price={"input": 1, "output": 5})
    assert (game.end.cost_usd, game.events[0].price.source) == (0.0025, "user")


async def test_a_reply_cut_off_by_the_budget_ends_the_run(tmp_path):
    game = await play(tmp_path, CORRIDOR, in_order(Answer("Words. " * 9_000, [SOLVE])), limits={"max_cost": 0.05})

    (request,) = game.requests()
    assert request.max_tokens < 5_000
    assert (game.end.outcome, game.moves()) == ("out_of_budget", "")
    assert "$0.05" in game.end.reason


async def test_a_cap_too_small_for_one_call_spends_nothing(tmp_path):
    game = await play(tmp_path, CORRIDOR, None, limits={"max_cost": 0.001})
    assert (game.end.outcome, game.end.cost_usd, game.requests()) == ("out_of_budget", 0, [])


async def test_a_call_without_usage_counts_in_full(tmp_path):
    script = in_order(Answer(calls=[SOLVE], report_usage=False))
    game = await play(tmp_path, CORRIDOR, script, provider="compatible", price={"input": 1, "output": 1})
    reserved = game.of("prompted")[0].reservation
    assert (game.end.estimated_tokens, game.end.estimated_usd) == (reserved.tokens, reserved.cost_usd)


async def test_the_time_cap_ends_a_call_that_hangs(tmp_path):
    game = await play(tmp_path, CORRIDOR, in_order(Answer(until=threading.Event())), limits={"max_seconds": 0.5})
    assert (game.end.outcome, game.end.reason) == ("out_of_budget", "The time cap of 0.5 s was reached.")


@pytest.mark.parametrize("provider", PROVIDERS)
async def test_a_reservation_covers_the_input_with_pictures_too(tmp_path, provider):
    game = await play(tmp_path, JIGSAW, in_order(call("observe")), provider=provider, limits={"max_turns": 3})
    for prompt, request in zip(game.of("prompted"), game.requests(), strict=True):
        assert request.input_tokens <= prompt.reservation.tokens - prompt.reservation.reply_tokens


@pytest.mark.parametrize("seed", range(25))
async def test_parallel_calls_never_pass_either_cap_together(seed):
    chance, totals = random.Random(seed), RunTotals()
    price = Price(input=2, output=10, cache_read=0.1, cache_write=2.5, source="user")
    limits = RunLimits(max_cost=chance.uniform(0.05, 0.6), max_tokens=chance.randint(20_000, 150_000))
    budget, numbers = Budget(limits, totals, SharedBudget()), iter(range(10**6))

    sharers = chance.choice([None, lambda: 6])

    async def spend():
        while True:
            tokens = chance.randint(100, 5_000)
            async with budget.reserve(BudgetRequest(lambda _: price, tokens, 8_000, 5_000, sharers)) as grant:
                held = grant.reservation
                number = next(numbers)
                totals.add(Prompted(call=number, turn=1, system=None, tools=None, messages=(), reservation=held))
                assert totals.cost_usd + totals.reserved_usd <= limits.max_cost
                assert totals.usage.total + totals.reserved_tokens <= limits.max_tokens
                for _ in range(chance.randint(1, 4)):
                    await asyncio.sleep(0)
                if chance.random() < 0.9:
                    usage = Usage(cache_write=tokens, output=chance.choice([10, held.reply_tokens]))
                    said = {"text": "", "tool_calls": (), "stop": "done", "seconds": 0}
                    totals.add(Replied(call=number, usage=usage, price=price, cost_usd=price.of(usage), **said))

    endings = await asyncio.gather(*(spend() for _ in range(6)), return_exceptions=True)
    assert [type(ending) for ending in endings] == [BudgetExceeded] * 6
    used = (totals.cost_usd + totals.reserved_usd) / limits.max_cost
    assert max(used, (totals.usage.total + totals.reserved_tokens) / limits.max_tokens) > 0.65
