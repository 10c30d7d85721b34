"""Streams that stall, crawl, break or carry an error."""

import threading

import pytest

from tests.support.games import cast
from tests.support.provider import PROVIDERS, Answer, Break, Call, Hold, HttpFault, call, in_order

every_provider = pytest.mark.parametrize("provider", PROVIDERS)
SOLVE = call("act", moves="rr")
SILENCE = 0.3


def speech(moves="rr", **how):
    return Answer("The door is two steps to the right.", [Call("act", {"moves": moves})], **how)


def assert_played_once(game):
    """The lost reply held `rl`, and none of it was run or sent back."""
    assert (game.end.outcome, game.moves(), game.notices("correction")) == ("solved", "rr", [])
    assert len(game.notices("retry")) == 1
    assert [request.turn for request in game.requests()] == [1, 1]


@pytest.mark.parametrize(
    ("provider", "point"), [("anthropic", "thinking"), ("openai", "text"), ("compatible", "arguments")]
)
async def test_a_stalled_stream_is_dropped_and_tried_again(play, provider, point):
    game = await play(in_order(speech("rl", hold=Hold(point)), SOLVE), provider, silence=SILENCE)

    assert_played_once(game)
    assert game.server.abandoned == 1
    assert game.end.estimated_usd > 0


@every_provider
async def test_a_server_that_never_answers_is_tried_twice_and_named(play, provider):
    game = await play(in_order(Answer(until=threading.Event())), provider, silence=0.2)

    assert (game.end.outcome, game.end.fault, len(game.of("prompted"))) == ("failed", "silent", 2)
    assert "127.0.0.1" in game.end.reason


async def test_explorers_that_queue_at_a_local_server_are_not_taken_for_stalled(play):
    found = [Call("report", {"summary": "Right twice.", "moves": "rr", "solves": True})]
    script = cast(
        lead=[call("explore", questions=["Right?", "Left?"]), SOLVE],
        explorer_1=[Answer(calls=found, hold=Hold("arguments", seconds=2, pings=0.05))],
        explorer_2=[Answer(calls=found, delay=2)],
    )
    game = await play(script, mode="explorers", silence=1)

    assert ([event.status for event in game.of("branch_reported")], game.notices("retry")) == (["reported"] * 2, [])


async def test_a_connection_to_llama_cpp_is_not_used_again(play):
    listing = HttpFault(200, {"data": [{"id": "local"}]}, {"server": "llama.cpp"})
    game = await play(in_order(call("act", moves="r")), serving={"lookups": lambda _: listing})

    assert [request.headers["connection"] for request in game.requests()] == ["close", "close"]


async def test_a_model_list_that_never_answers_does_not_hold_the_run(play, monkeypatch):
    monkeypatch.setattr("arcade.providers.sdk_requests.LOOKUP_SECONDS", 0.2)
    serving = {"gate": lambda *_: HttpFault(until=threading.Event())}
    game = await play(None, "anthropic", serving=serving, silence=0.2)

    assert (game.end.outcome, game.end.fault) == ("failed", "silent")


async def test_a_time_cap_that_is_reached_in_silence_is_the_providers_failure(play):
    game = await play(in_order(Answer(until=threading.Event())), limits={"max_seconds": 3.5})

    assert (game.end.outcome, game.end.fault) == ("failed", "silent")


async def test_a_time_cap_that_is_reached_while_the_model_thinks_is_not(play):
    game = await play(in_order(speech(hold=Hold("thinking", pings=0.05))), limits={"max_seconds": 0.7})

    assert (game.end.outcome, game.end.fault) == ("out_of_budget", None)


@pytest.mark.parametrize(
    ("provider", "how"),
    [
        ("anthropic", {"hold": Hold("thinking", seconds=3 * SILENCE, pings=0.03)}),
        ("compatible", {"hold": Hold("text", seconds=3 * SILENCE, pings=0.03)}),
        ("compatible", {"thinking": 1_000, "thinking_seconds": 3 * SILENCE}),
        ("openai", {"hold": Hold("thinking", seconds=2 * SILENCE)}),
        ("compatible", {"hold": Hold("start", seconds=2 * SILENCE)}),
    ],
    ids=[
        "pings",
        "comments",
        "slow reasoning",
        "silent reasoning on Responses",
        "silent reasoning on Chat Completions",
    ],
)
async def test_a_slow_stream_that_is_alive_is_waited_for(play, provider, how):
    game = await play(in_order(speech(**how)), provider, silence=SILENCE)

    assert (game.end.outcome, game.notices("retry"), len(game.requests())) == ("solved", [], 1)


@every_provider
@pytest.mark.parametrize(
    "breaks",
    [Break("arguments", "reset"), Break("text", "hang_up"), Break("end", "end"), Break("end", "error")],
    ids=lambda breaks: breaks.how,
)
async def test_a_broken_stream_is_tried_again_and_still_counts_against_the_cap(play, provider, breaks):
    game = await play(in_order(speech("rl", breaks=breaks), SOLVE), provider)

    assert_played_once(game)
    assert game.end.estimated_usd > 0


ERROR_EVENT = {"type": "error", "code": "server_error", "message": "An error occurred.", "param": None}


@pytest.mark.parametrize(
    ("provider", "breaks"),
    [
        ("anthropic", Break("start", "error")),
        ("anthropic", Break("start", "error", status=429, message="Rate limited")),
        ("openai", Break("thinking", "error", event=ERROR_EVENT)),
        ("compatible", Break("start", "error", status=503)),
        ("compatible", Break("text", "error", event='data: {"choices": [{"del\n\n')),
    ],
)
async def test_a_passing_error_after_the_200_is_retried(play, provider, breaks):
    assert_played_once(await play(in_order(speech("rl", breaks=breaks), SOLVE), provider))


@pytest.mark.parametrize(
    ("provider", "breaks", "fault"),
    [
        ("anthropic", Break("start", "error", status=402, message="Your credit balance is too low"), "no_credit"),
        (
            "openai",
            Break("start", "error", message="You exceeded your current quota", code="insufficient_quota"),
            "no_credit",
        ),
        ("compatible", Break("start", "error", status=400, message="Invalid schema for function 'act'"), "bad_request"),
    ],
)
async def test_a_lasting_error_after_the_200_ends_the_run_in_the_servers_words(play, provider, breaks, fault):
    game = await play(in_order(speech(breaks=breaks)), provider)

    assert (game.end.outcome, game.end.fault, len(game.requests())) == ("failed", fault, 1)
    assert breaks.message in game.end.reason
    assert game.end.estimated_tokens == 0


@every_provider
@pytest.mark.parametrize(
    "how", [{"breaks": Break("after", "end")}, {"breaks": Break("after", "reset")}], ids=["no [DONE]", "reset"]
)
async def test_a_whole_reply_is_kept_whatever_happens_to_its_connection(play, provider, how):
    game = await play(in_order(speech(**how)), provider)

    assert (game.end.outcome, len(game.requests()), game.end.estimated_tokens) == ("solved", 1, 0)


@pytest.mark.parametrize("provider", ["anthropic", "openai"])
async def test_a_stream_that_is_left_open_after_its_last_event_is_not_waited_for(play, provider):
    game = await play(in_order(speech(hold=Hold("after", pings=0.05))), provider, limits={"max_seconds": 5})

    assert (game.end.outcome, len(game.requests())) == ("solved", 1)


@every_provider
async def test_arguments_that_are_cut_off_are_never_run(play, provider):
    cut = Answer(calls=[Call("act", '{"moves": "rl')], stop="cut_off")
    game = await play(in_order(cut, SOLVE), provider)

    assert (game.end.outcome, game.moves(), game.end.cut_offs, game.notices("correction")) == ("solved", "rr", 1, [])
