"""Further wordings of the errors that servers send."""

import pytest

from tests.support.provider import PROVIDERS, HttpFault, call, in_order

SOLVE = call("act", moves="rr")
LONG_WAIT = {"retry-after": "300"}


@pytest.mark.parametrize(
    ("status", "words", "fault"),
    [
        (429, "You exceeded your current quota, please check your plan and billing details", "no_credit"),
        (429, "You exceeded your current quota. Please retry in 31 s", "rate_limited"),
        (429, "Monthly budget exceeded for this project", "no_credit"),
        (400, "Budget limit reached: monthly usage cap of $32000 hit", "no_credit"),
        (400, "This key is not associated with a workspace", "needs_workspace"),
        (503, "Error: upstream connect error: connection refused by pool eu-1", "busy"),
        (503, "litellm.ServiceUnavailableError: the model is down until 14:00 UTC", "busy"),
        (400, "Request rejected.\nYour organization must enable data retention", "bad_request"),
    ],
)
async def test_an_error_is_named_and_quoted_whole(play, status, words, fault):
    game = await play(in_order(HttpFault(status, headers=LONG_WAIT, message=words)))

    assert (game.end.fault, len(game.requests())) == (fault, 1)
    assert " ".join(words.split()) in game.end.reason


@pytest.mark.parametrize("detail", ["(request id: 20261231123456789)", "The model is gpt-6.2-sol-2026-11-03."])
async def test_a_number_in_a_request_to_rename_the_limit_is_not_a_size(play, detail):
    refusal = HttpFault(400, message=f"Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'. {detail}")
    game = await play(lambda request: refusal if "max_tokens" in request.body else SOLVE)

    assert (game.end.outcome, [request.max_tokens for request in game.requests()]) == ("solved", [32_000] * 2)


@pytest.mark.parametrize(
    ("status", "words"),
    [
        (400, "Invalid parameter: max_tokens is invalid. It is not allowed to be over the model's cap"),
        (429, "This request would exceed your limit of 8,000 output tokens per minute. Reduce the maximum tokens."),
    ],
)
async def test_a_reply_limit_that_can_never_be_met_is_lowered(play, status, words):
    game = await play(lambda request: HttpFault(status, message=words) if request.max_tokens > 8_192 else SOLVE)

    assert (game.end.outcome, game.notices("retry")) == ("solved", [])
    assert "max_tokens" in game.requests()[-1].body


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_public_list_of_the_makers_models_checks_no_key(list_models, provider):
    public = HttpFault(200, {"data": [{"id": "claude-sonnet-5-5"}, {"id": "gpt-6.2-sol"}]})

    assert list_models(provider, gate=lambda *_: public).json()["checked"] is False
