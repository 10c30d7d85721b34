"""Servers that refuse a request for its size, or cut it in silence. Each holds to its rule on every request."""

import json
import time
from dataclasses import replace

import pytest

from arcade.journal.values import Usage
from tests.support.provider import PROVIDERS, Answer, Call, HttpFault, call, in_order

STEP = call("act", moves="r")
BARE_LIST = {"lookups": lambda _: HttpFault(200, {"data": [{"id": "local", "object": "model"}]})}
"""A model list that gives no limits."""
REPLY_LIMITS = {
    "DeepSeek": ("compatible", 400, "Invalid max_tokens value, the valid range of max_tokens is [1, {most}]"),
    "Alibaba": (
        "compatible",
        400,
        "<400> InternalError.Algo.InvalidParameter: Range of max_tokens should be [1, {most}]",
    ),
    "Groq": (
        "compatible",
        400,
        "`max_tokens` must be less than or equal to `{most}`, the maximum value for `max_tokens` is less than "
        "the `context_window` for this model",
    ),
    "no figure": ("compatible", 422, "max_tokens is too large for this model"),
    "OpenAI": (
        "openai",
        400,
        "max_output_tokens is too large: {reply}. This model supports at most {most} completion tokens, "
        "whereas you provided {reply}.",
    ),
    "Anthropic": (
        "anthropic",
        400,
        "max_tokens: {reply} > {most}, which is the maximum allowed number of output tokens for claude-sonnet-5-5",
    ),
}
WINDOWS = {
    "vLLM": (
        "compatible",
        400,
        "This model's maximum context length is {most} tokens. However, you requested {total} tokens ({input} in the "
        "messages, {reply} in the completion). Please reduce the length of the messages or completion.",
    ),
    "newer vLLM": (
        "compatible",
        400,
        "'max_tokens' or 'max_completion_tokens' is too large: {reply}. This model's maximum context length is {most} "
        "tokens and your request has {input} input tokens ({reply} > {most} - {input}).",
    ),
    "TGI": (
        "compatible",
        422,
        "Input validation error: `inputs` tokens + `max_new_tokens` must be <= {most}. "
        "Given: {input} `inputs` tokens and {reply} `max_new_tokens`",
    ),
    "Anthropic": (
        "anthropic",
        400,
        "input length and `max_tokens` exceed context limit: {input} + {reply} > {most}, "
        "decrease input length or `max_tokens` and try again",
    ),
}
ALLOWANCES = {
    "Groq": (
        "compatible",
        413,
        "Request too large for model `openai/gpt-oss-120b` in organization `org_01jy16rk1yffks8` service tier "
        "`on_demand` on tokens per minute (TPM): Limit {most}, Requested {total}, please reduce your message size and "
        "try again. Need more tokens? Upgrade to Dev Tier today at https://console.groq.com/settings/billing",
    ),
    "OpenAI": (
        "openai",
        429,
        "Request too large for gpt-6.2-sol in organization org-Xk29 on tokens per min (TPM): Limit {most}, Requested "
        "{total}. The input or output tokens must be reduced in order to run successfully. "
        "Visit https://platform.openai.com/account/rate-limits to learn more.",
    ),
}


def too_large(request, status, words, most, **more):
    sizes = {"input": request.input_tokens, "reply": request.max_tokens, "total": total(request)}
    return HttpFault(status, message=words.format(most=most, **sizes), **more)


def total(request):
    return request.input_tokens + request.max_tokens


def assert_won_by_asking_for_less(game):
    assert game.end.outcome == "solved", game.end.reason
    assert (game.notices("new_conversation"), game.notices("correction"), game.end.estimated_tokens) == ([], [], 0)


@pytest.mark.parametrize(("provider", "status", "words"), REPLY_LIMITS.values(), ids=REPLY_LIMITS)
async def test_a_reply_limit_that_is_too_high_is_lowered_for_good(play, provider, status, words):
    def script(request):
        return too_large(request, status, words, 8192) if request.max_tokens > 8192 else STEP

    game = await play(script, provider, serving=BARE_LIST)

    assert_won_by_asking_for_less(game)
    assert [4_000 <= request.max_tokens <= 8192 for request in game.requests() if request.turn == 2] == [True]


async def test_a_cut_off_never_raises_the_limit_past_what_the_server_takes(play):
    _, status, words = REPLY_LIMITS["DeepSeek"]
    answers = in_order(Answer(thinking=9_000), call("act", moves="rr"))
    game = await play(
        lambda request: too_large(request, status, words, 8192) if request.max_tokens > 8192 else answers(request),
        serving=BARE_LIST,
    )

    assert (game.end.outcome, game.end.cut_offs) == ("solved", 1)
    assert [request.max_tokens > 8192 for request in game.requests()] == [True, False, False]


@pytest.mark.parametrize(("provider", "status", "words"), WINDOWS.values(), ids=WINDOWS)
async def test_a_window_that_the_list_does_not_give_is_respected(play, provider, status, words):
    def script(request):
        if total(request) > 8192:
            return too_large(request, status, words, 8192)
        return Answer("I will go right. " * 100, STEP.calls, thinking=1_000)

    game = await play(script, provider, serving=BARE_LIST)

    assert_won_by_asking_for_less(game)
    assert len(game.requests()) <= 4


async def test_a_window_too_small_for_the_rules_is_named_in_the_servers_words(play):
    _, status, words = WINDOWS["vLLM"]
    game = await play(lambda request: too_large(request, status, words, 512), serving=BARE_LIST)

    assert (game.end.outcome, game.end.fault) == ("failed", "context_full")
    assert "maximum context length is 512 tokens" in game.end.reason


@pytest.mark.parametrize(("provider", "status", "words"), ALLOWANCES.values(), ids=ALLOWANCES)
async def test_a_per_minute_allowance_is_respected_by_asking_for_less_and_waiting(play, provider, status, words):
    free_at = 0

    def script(request):
        """Its minute is half a second long."""
        nonlocal free_at
        if total(request) > 8000:
            return too_large(request, status, words, 8000, code="rate_limit_exceeded")
        if (wait := free_at - time.monotonic()) > 0:
            used = f"on tokens per minute (TPM): Limit 8000, Used 7000, Requested {total(request)}"
            message = f"Rate limit reached for model `local` {used}. Please try again in {wait:.2f}s."
            return HttpFault(429, headers={"retry-after": f"{wait:.2f}"}, message=message, code="rate_limit_exceeded")
        free_at = time.monotonic() + 0.5
        return STEP

    game = await play(script, provider, serving=BARE_LIST)

    assert_won_by_asking_for_less(game)
    assert sum(total(request) > 8000 for request in game.requests()) == 1


async def test_a_limit_that_the_credit_does_not_cover_is_lowered(play):
    words = (
        "This request requires more credits, or fewer max_tokens. You requested up to {reply} tokens, but can only "
        "afford {most}. To increase, visit https://openrouter.ai/settings/credits and upgrade to a paid account"
    )
    game = await play(lambda request: too_large(request, 402, words, 6666) if request.max_tokens > 6666 else STEP)

    assert_won_by_asking_for_less(game)


def filling(when_full):
    """A model that talks and paces until its conversation starts again, and then wins."""
    has_filled = False

    def script(request):
        nonlocal has_filled
        if has_filled and request.turn == 1:
            return call("act", moves="rr")
        if request.turn > 25:
            return call("give_up", reason="I have lost the thread.")
        pacing = Answer("Let me look at the walls once more. " * 40, [Call("act", {"moves": "rl"})])
        if request.input_tokens <= 4096:
            return pacing
        has_filled = True
        return when_full(request, pacing)

    return script


def lm_studio_error(words):
    return lambda request, _: HttpFault(400, {"error": words.format(request.input_tokens)})


KEEP = (
    "The number of tokens to keep from the initial prompt is greater than the context length (n_keep: {}>= n_ctx: "
    "4096). Try to load the model with a larger context length, or provide a shorter input."
)
STREAM = {"content-type": "text/event-stream"}
FULL_CONTEXTS = {
    "n_keep": lm_studio_error(KEEP),
    "truncate": lm_studio_error("Cannot truncate prompt with n_keep ({}) >= n_ctx (4096)"),
    "overflows": lm_studio_error(
        "Trying to keep the first {} tokens when context the overflows. However, the model is loaded with context "
        "length of only 4096 tokens, which is not enough."
    ),
    "after a 200": lambda request, _: HttpFault(
        200, f"event: error\ndata: {json.dumps({'error': {'message': KEEP.format(request.input_tokens)}})}\n\n", STREAM
    ),
    "an empty reply": lambda *_: Answer(reasoning=False, thinking=0, usage=Usage()),
    "an empty stream": lambda *_: HttpFault(200, "data: [DONE]\n\n", STREAM),
}


@pytest.mark.parametrize("when_full", FULL_CONTEXTS.values(), ids=FULL_CONTEXTS)
async def test_a_full_context_in_lm_studio_starts_a_new_conversation(play, when_full):
    game = await play(filling(when_full), key=None, price=None, serving=BARE_LIST)

    assert game.end.outcome == "solved", game.end.reason
    assert (len(game.notices("new_conversation")), game.notices("correction")) == (1, [])


@pytest.mark.parametrize(
    "counted",
    [lambda _: 4096, lambda request: 4096 - request.turn * 137 % 400, lambda _: 2050],
    ids=["at the limit", "whole messages dropped", "cut to half"],
)
async def test_input_that_ollama_drops_in_silence_is_noticed(play, counted):
    def when_full(request, answer):
        return replace(answer, usage=Usage(input=counted(request), output=400))

    game = await play(filling(when_full), key=None, price=None, serving=BARE_LIST)

    assert game.end.outcome == "solved", game.end.reason
    assert len(game.notices("new_conversation")) == 1
    assert any("OLLAMA_CONTEXT_LENGTH" in event.text for event in game.of("notice"))
    assert sum(request.input_tokens > 4096 for request in game.requests()) <= 3


@pytest.mark.parametrize("provider", PROVIDERS)
async def test_reasoning_that_is_not_counted_as_input_is_not_taken_for_dropped_input(play, provider):
    pacing = Answer(calls=[Call("act", {"moves": "rl"})], thinking=6_000)
    game = await play(in_order(*[pacing] * 5, call("act", moves="rr")), provider)

    assert (game.end.outcome, game.notices("new_conversation")) == ("solved", [])


@pytest.mark.parametrize("provider", PROVIDERS)
async def test_a_server_that_passes_the_reply_limit_ends_the_run_at_once_and_is_named(play, provider):
    script = in_order(Answer(calls=[Call("observe")], thinking=64_000, keeps_limit=False))
    game = await play(script, provider, price={"input": 2, "output": 10})

    assert (game.end.outcome, game.end.fault, len(game.requests())) == ("failed", "too_long", 1)
    assert "127.0.0.1" in game.end.reason
    assert "limit" in game.end.reason


@pytest.mark.parametrize(
    ("provider", "streams"), [*((provider, True) for provider in PROVIDERS), ("compatible", False)]
)
async def test_a_reply_of_ten_megabytes_is_refused_at_a_stated_size(play, provider, streams):
    answer = Answer("x" * 10**7, keeps_limit=False, streams=streams, usage=Usage(input=900, output=100))
    game = await play(in_order(answer), provider, limits={"max_reply_tokens": 1_000_000}, serving=BARE_LIST)

    assert (game.end.outcome, game.end.fault, len(game.requests())) == ("failed", "too_long", 1)
    assert "2 MB" in game.end.reason
    assert len(game.trace.as_file()) < 100_000
