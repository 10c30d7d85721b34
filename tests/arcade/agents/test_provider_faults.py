import pytest

from arcade.providers.credentials import make_credentials
from arcade.quotas import OPERATOR
from arcade.runs.config import RunRequest
from arcade.runs.create import create_run
from arcade.runs.run import SeededLevel
from puzzles.registry import find_level
from tests.support.games import CORRIDOR, JIGSAW, finish, open_test_runtime, play
from tests.support.provider import MODEL_IDS, PROVIDERS, Answer, FakeProvider, HttpFault, call, in_order

SOON = {"retry-after": "0.01"}
SOLVE = call("act", moves="rr")


@pytest.mark.parametrize("provider", PROVIDERS)
async def test_rate_limits_and_overload_are_retried_out_loud_and_cost_nothing(tmp_path, provider):
    script = in_order(HttpFault(429, headers=SOON), HttpFault(529, headers=SOON), SOLVE)
    game = await play(tmp_path, CORRIDOR, script, provider=provider)

    assert (game.end.outcome, game.end.estimated_tokens) == ("solved", 0)
    assert ["Trying again" in text and "in 0.0 s" not in text for text in game.notices("retry")] == [True, True]
    assert [len(event.messages) for event in game.of("prompted")] == [1, 0, 0]
    assert len({request.texts for request in game.requests()}) == 1


async def test_a_wait_past_the_deadline_ends_the_run_at_once(tmp_path):
    game = await play(tmp_path, CORRIDOR, in_order(HttpFault(429, headers={"retry-after": "3600"})))
    assert (game.end.outcome, len(game.requests())) == ("failed", 1)
    assert (game.end.fault, game.end.retry_after) == ("rate_limited", 3600)
    assert "asked for a wait of 3600 s" in game.end.reason
    assert "fewer explorers" in game.end.reason


async def test_a_call_whose_answer_was_lost_counts_in_full(tmp_path):
    game = await play(tmp_path, CORRIDOR, in_order(HttpFault(reset=True), SOLVE))
    assert game.end.outcome == "solved"
    assert game.end.estimated_usd == game.of("prompted")[0].reservation.cost_usd


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (HttpFault(429, code="insufficient_quota"), "credit"),
        (HttpFault(402), "credit"),
        (Answer(stop="refusal"), "choose another model"),
    ],
)
async def test_what_waiting_cannot_cure_ends_the_run_with_advice(tmp_path, answer, advice):
    game = await play(tmp_path, CORRIDOR, in_order(answer), provider="openai")
    assert (game.end.outcome, len(game.requests())) == ("failed", 1)
    assert advice in game.end.reason


@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.parametrize(
    ("key", "model", "named"), [("sk-wrong-key-0123456789", None, "key"), (None, "nobody", "model")]
)
async def test_a_bad_key_or_an_unknown_model_is_named(tmp_path, provider, key, model, named):
    with FakeProvider() as server:
        credentials = make_credentials(provider, key or server.key, server.base_url(provider))
        request = RunRequest(level=CORRIDOR, agent=f"{provider}:{model or MODEL_IDS[provider]}")
        async with open_test_runtime(tmp_path) as runtime:
            game = await finish(
                runtime, await create_run(runtime, OPERATOR, SeededLevel(find_level(CORRIDOR)), request, credentials)
            )

    assert (game.end.outcome, game.end.usage.total, game.end.estimated_tokens) == ("failed", 0, 0)
    assert named in game.end.reason


@pytest.mark.parametrize("provider", ["anthropic", "compatible"])
async def test_a_text_only_model_is_turned_away_from_pictures_before_any_call(tmp_path, provider):
    game = await play(tmp_path, JIGSAW, None, provider=provider, model="text-only")
    assert (game.end.outcome, game.of("prompted"), game.requests()) == ("failed", [], [])
    assert "cannot see images" in game.end.reason


@pytest.mark.parametrize("provider", PROVIDERS)
async def test_the_chosen_effort_reaches_the_provider(tmp_path, provider):
    game = await play(tmp_path, CORRIDOR, in_order(SOLVE), provider=provider, effort="low")
    assert [request.effort for request in game.requests()] == ["low"]


async def test_an_outage_that_uses_up_the_cap_is_the_providers_failure(tmp_path):
    game = await play(tmp_path, CORRIDOR, in_order(HttpFault(reset=True)), limits={"max_cost": 0.1})
    assert (game.end.outcome, game.end.cost_usd) == ("failed", 0)
    assert 0.09 < game.end.estimated_usd <= 0.1
    assert "dropped the connection" in game.end.reason


async def test_requests_that_are_turned_away_before_any_output_leave_the_cap_whole(tmp_path):
    game = await play(tmp_path, CORRIDOR, in_order(HttpFault(500), HttpFault(502), SOLVE), limits={"max_cost": 0.1})
    assert (game.end.outcome, game.end.estimated_usd) == ("solved", 0)
