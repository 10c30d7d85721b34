"""Keys, workspaces, credit and rate limits."""

import json

import pytest

from tests.support.games import CORRIDOR
from tests.support.provider import (
    CANARY_KEY,
    MODEL_IDS,
    PROVIDERS,
    Answer,
    Call,
    FakeProvider,
    HttpFault,
    call,
    in_order,
)
from tests.support.service import arcade, json_lines

SOLVE = call("act", moves="rr")
WORKSPACE = "wrkspc_01JwQvzr7rXLA5AGx3HKfFUJ"
WORKSPACE_WORDINGS = [
    "anthropic-workspace-id is required when authenticating with an identity-linked API key; "
    "send the id of the workspace this request acts in.",
    "This API key is not scoped to a workspace, so this request must include the anthropic-workspace-id header "
    "with the ID of the workspace to use.",
]
AGENT = f"anthropic:{MODEL_IDS['anthropic']}"


def needs_workspace(words=WORKSPACE_WORDINGS[0]):
    def gate(_method, _path, headers):
        given = headers.get("anthropic-workspace-id")
        if given != WORKSPACE:
            return HttpFault(
                400, message="anthropic-workspace-id header must be a valid workspace ID." if given else words
            )
        return None

    return gate


@pytest.mark.parametrize("words", WORKSPACE_WORDINGS)
async def test_a_key_with_no_workspace_is_asked_for_one(play, list_models, words):
    game = await play(in_order(SOLVE), "anthropic", serving={"gate": needs_workspace(words)})
    listed = list_models("anthropic", gate=needs_workspace(words))

    assert (game.end.outcome, game.end.fault, game.end.estimated_tokens) == ("failed", "needs_workspace", 0)
    assert "workspace id" in game.end.reason.lower()
    assert (listed.status_code, listed.json()["fault"]) == (400, "needs_workspace")


def test_a_wrong_workspace_is_asked_for_again_in_anthropics_words(list_models):
    listed = list_models("anthropic", gate=needs_workspace(), fields={"workspace_id": "wrkspc_mistyped"})

    assert (listed.status_code, listed.json()["fault"]) == (400, "needs_workspace")
    assert "must be a valid workspace ID" in listed.json()["detail"]


def test_a_workspace_goes_with_every_request_and_is_not_journalled(service, list_models):
    listed = list_models("anthropic", gate=needs_workspace(), fields={"workspace_id": WORKSPACE})
    with FakeProvider(in_order(SOLVE), gate=needs_workspace()) as server:
        asked = {"agent": AGENT, "base_url": server.base_url("anthropic"), "workspace_id": WORKSPACE}
        events = service.events(service.start_run(CORRIDOR, CANARY_KEY, **asked)["id"])

    assert (listed.json()["checked"], events[-1]["outcome"]) == (True, "solved")
    assert WORKSPACE not in json.dumps(events)


def test_the_command_takes_the_workspace_from_the_environment(tmp_path):
    with FakeProvider(in_order(SOLVE), gate=needs_workspace()) as server:
        asked = ["--agent", AGENT, "--base-url", server.base_url("anthropic"), "--json"]
        done = arcade(tmp_path, "run", CORRIDOR, *asked, ANTHROPIC_API_KEY=CANARY_KEY, ANTHROPIC_WORKSPACE_ID=WORKSPACE)

    assert json_lines(done.stdout)[0]["outcome"] == "solved"


def anthropic_limit(message, **fields):
    return HttpFault(429, {"type": "error", "error": {"type": "rate_limit_error", "message": message, **fields}})


TIER_LIMIT = "your organization has crossed its monthly API usage threshold, set based on your organization's API tier"
SPENT = {"error_code": "enforced_spend_limit_reached"}


@pytest.mark.parametrize(
    ("provider", "fault", "quoted"),
    [
        (
            "anthropic",
            anthropic_limit(f"You have reached your API usage limits: {TIER_LIMIT}.", details=SPENT),
            TIER_LIMIT,
        ),
        ("anthropic", anthropic_limit("Rate limited", details=SPENT), "Rate limited"),
        (
            "anthropic",
            anthropic_limit("This request would exceed your account's monthly spend limit."),
            "monthly spend",
        ),
        (
            "anthropic",
            HttpFault(400, message="You have reached your specified API usage limits."),
            "specified API usage",
        ),
        (
            "openai",
            HttpFault(429, message="You exceeded your current quota.", code="insufficient_quota"),
            "current quota",
        ),
        ("compatible", HttpFault(402, message="Insufficient Balance"), "Insufficient Balance"),
    ],
)
async def test_a_spent_account_ends_the_run_at_once(play, provider, fault, quoted):
    game = await play(in_order(fault), provider)

    assert (game.end.outcome, game.end.fault, len(game.requests())) == ("failed", "no_credit", 1)
    assert game.end.estimated_tokens == 0
    assert quoted in game.end.reason


@pytest.mark.parametrize(
    ("provider", "headers", "words"),
    [
        ("anthropic", {"retry-after": "300"}, "This request would exceed your account's rate limit."),
        ("openai", {"retry-after-ms": "300000"}, "Rate limit reached on requests per day (RPD): Limit 200, Used 200."),
        ("compatible", {"retry-after": "300"}, "Rate limit exceeded: free-models-per-day"),
    ],
)
async def test_a_long_wait_is_passed_on_and_no_wait_is_claimed(play, provider, headers, words):
    game = await play(in_order(HttpFault(429, headers=headers, message=words)), provider, mode="team")

    assert (game.end.outcome, game.end.fault, game.end.retry_after) == ("failed", "rate_limited", 300)
    assert (len(game.requests()), game.end.estimated_tokens) == (1, 0)
    assert words.rstrip(".") in game.end.reason
    assert "300 s" in game.end.reason or "5 min" in game.end.reason
    assert "fewer explorers" in game.end.reason
    assert "120" not in game.end.reason


async def test_a_rate_limit_that_outlasts_the_run_is_the_providers_failure(play, monkeypatch):
    monkeypatch.setattr("arcade.agents.retry.RETRY_SECONDS", 3)
    game = await play(in_order(HttpFault(429, message="Too many requests")), limits={"max_seconds": 0.5})

    assert (game.end.outcome, game.end.cause, game.end.fault) == ("failed", "provider", "rate_limited")


@pytest.mark.parametrize(
    ("fault", "guess"),
    [
        (
            HttpFault(
                404,
                message="Your organization must be verified to use the model `gpt-6.2-sol`. Please go to: "
                "https://platform.openai.com/settings/organization/general and click on Verify Organization.",
                code="model_not_found",
            ),
            "no such model",
        ),
        (
            HttpFault(
                400, message="Your organization must be verified to stream this model.", code="unsupported_value"
            ),
            "default effort",
        ),
        (
            HttpFault(
                401,
                message="You have insufficient permissions for this operation. Missing scopes: api.responses.write.",
            ),
            "complete",
        ),
        (
            HttpFault(
                403, message="Project `proj_nX3l` does not have access to model `gpt-6.2-sol`", code="model_not_found"
            ),
            "no such model",
        ),
    ],
)
async def test_openais_explanation_is_quoted_and_not_replaced_by_a_guess(play, fault, guess):
    game = await play(in_order(fault), "openai")

    assert (game.end.outcome, game.end.estimated_tokens) == ("failed", 0)
    assert fault.message.rstrip(".") in game.end.reason
    assert guess not in game.end.reason.lower()


@pytest.mark.parametrize(
    ("category", "explanation"),
    [
        ("cyber", "This request could enable cyber harm."),
        ("general_harms", None),
        (None, "It breaks the usage policy."),
    ],
)
async def test_a_refusal_keeps_its_category_and_explanation(play, category, explanation):
    details = {"type": "refusal", "category": category, "explanation": explanation}
    game = await play(
        in_order(Answer(stop="refusal", reshape=lambda body: body.update(stop_details=details))), "anthropic"
    )

    (reply,) = game.of("replied")
    assert (reply.stop, reply.refusal.category) == ("refusal", category)
    assert reply.refusal.explanation == (explanation and explanation.rstrip("."))
    assert [part for part in (category, explanation) if part and part.rstrip(".") not in game.end.reason] == []


SLASHED_KEY = "ABSKQmVkcm9ja0FQ/SUtleS1hYmNk+LWF0LTEy/MzQ1Njc4OTA="
ECHOES = {
    "escaped": SLASHED_KEY.replace("/", r"\/"),
    "escaped twice": SLASHED_KEY.replace("/", r"\\\/"),
    "percent-encoded": SLASHED_KEY.replace("/", "%2F").replace("+", "%2B").replace("=", "%3D"),
}


def assert_no_part_of_the_key(text):
    assert [part for part in ("ABSKQmVkcm9ja0FQ", "SUtleS1hYmNk", "MzQ1Njc4OTA") if part in text] == []


@pytest.mark.parametrize("echo", ECHOES.values(), ids=ECHOES)
async def test_a_key_that_an_error_echoes_in_another_spelling_is_redacted(play, list_models, echo):
    fault = HttpFault(400, message=f'Upstream said: {{"error": "bad header: Bearer {echo}"}}')
    game = await play(in_order(fault), key=SLASHED_KEY)
    listed = list_models("compatible", given=SLASHED_KEY, gate=lambda *_: fault)

    assert "bad header" in game.end.reason
    assert_no_part_of_the_key(game.trace.as_file().decode() + listed.text)


@pytest.mark.parametrize("provider", PROVIDERS)
async def test_a_key_that_a_reply_echoes_with_escaped_slashes_is_redacted(play, provider):
    arguments = f'{{"reason": "The key is {ECHOES["escaped"]}"}}'
    answer = Answer(f"The key is {ECHOES['escaped']}", [Call("give_up", arguments)])
    game = await play(in_order(answer), provider, key=SLASHED_KEY)

    assert game.end.outcome == "gave_up"
    assert_no_part_of_the_key(game.trace.as_file().decode())
