"""`arcade doctor --agent`, against a model that does as it is asked and servers that fail in one way each."""

import re
import socket
from dataclasses import replace

import pytest

from arcade.agents.budget import worst_cost
from arcade.doctor import calls, checks
from arcade.doctor.checks import ProviderDiagnosis
from arcade.journal.values import Usage
from arcade.providers import registry
from arcade.providers.credentials import make_credentials
from arcade.runs.config import RunConfig
from tests.support.provider import (
    CANARY_KEY,
    CANARY_REASONING,
    MODEL_IDS,
    PROVIDERS,
    UNKNOWN_MODEL,
    Answer,
    Break,
    FakeProvider,
    HttpFault,
    call,
    in_order,
)
from tests.support.provider.doctor import obliging
from tests.support.service import arcade, json_lines

PRICE = {"input": 2, "output": 10}
WORKSPACE = HttpFault(400, message="The anthropic-workspace-id header is required for this key.")


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(checks, "CACHE_PAUSE", 0)
    monkeypatch.setattr(calls, "RETRY_SECONDS", 0)


def always(**changes):
    return lambda request: replace(obliging(request), **changes)


def when(applies, answer):
    return lambda request: answer if applies(request) else obliging(request)


def pictured(request):
    return request.images


def first(request):
    return request.tools and request.turn == 1


def uncached(request):
    """It counts a token for each digit and comma, as real tokenizers do, and caches nothing."""
    return replace(obliging(request), usage=Usage(input=len(request.text), output=30))


async def examine(script, provider="anthropic", model=None, key=CANARY_KEY, price=None, **serving):
    price = price or (PRICE if provider == "compatible" and key else None)
    with FakeProvider(script, key=CANARY_KEY if key else None, **serving) as server:
        config = RunConfig(agent=f"{provider}:{model or MODEL_IDS[provider]}", price=price)
        done = ProviderDiagnosis(config, make_credentials(provider, key, server.base_url(provider)), 30)
        await done.run(lambda _: None)
    said = str(done.findings)
    assert CANARY_KEY not in said
    assert CANARY_REASONING not in said
    # A compatible server's list is also asked for with no key, to learn whether it checks keys.
    server.rejections = [why for why in server.rejections if why != "compatible: Incorrect API key provided: "]
    return done, server


def having(result, done):
    return {check: finding.detail for check, finding in done.findings.items() if finding.result == result}


@pytest.mark.parametrize("provider", PROVIDERS)
async def test_a_sound_provider_passes_every_check(provider):
    done, server = await examine(obliging, provider)

    assert (len(having("worked", done)), server.rejections) == (7, []), done.findings
    assert len(server.requests) == 5
    assert 0 < done.caller.totals.cost_usd < 0.02


@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.parametrize(
    ("script", "check", "words"),
    [
        (in_order(HttpFault(402, message="Your credit balance is too low")), "key", "too low. Add credit"),
        (in_order(HttpFault(500, message=f"No backend for {CANARY_KEY}")), "model", "No backend for [key]"),
        (always(report_usage=False), "price", "reports no usage"),
        (always(thinking=2_100, keeps_limit=False), "price", "passed the reply limit"),
        (always(streams=False), "streaming", "one piece"),
        (always(breaks=Break("arguments", "hang_up")), "streaming", "dropped the connection"),
        (when(first, Answer("I would rather not.")), "tool_call", "I would rather not"),
        (when(first, Answer('<tool_call>{"name": "act"}</tool_call>')), "tool_call", "tool parser"),
        (when(first, call("act", moves="north")), "tool_call", '"north"'),
        (when(first, call("play", moves="r")), "tool_call", "no tool named 'play'"),
        (when(first, Answer("No.", stop="refusal")), "tool_call", "refused"),
        (when(lambda one: one.tools and one.turn == 2, HttpFault(400, message="Bad history")), "tool_call", "history"),
        (when(pictured, Answer("I see no picture.")), "picture", "I see no picture"),
        (when(pictured, Answer("red, green, blue, yellow, black, white")), "picture", "The picture showed"),
        (when(pictured, HttpFault(400, message="Image input is not supported")), "picture", "cannot see pictures"),
        (uncached, "cache", "read 0 from"),
    ],
)
async def test_a_fault_fails_its_own_check_and_no_other(provider, script, check, words):
    done, server = await examine(script, provider)

    assert list(having("failed", done)) == [check], done.findings
    assert words in done.findings[check].detail
    assert server.rejections == []


@pytest.mark.parametrize("provider", PROVIDERS)
async def test_a_wrong_key_model_or_address_is_named_and_costs_nothing(provider):
    wrong_key, _ = await examine(obliging, provider, key="sk-another-key-0123456789")
    wrong_model, _ = await examine(obliging, provider, "absent", price=PRICE)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        credentials = make_credentials(provider, CANARY_KEY, f"http://127.0.0.1:{closed.getsockname()[1]}")
        nobody = ProviderDiagnosis(RunConfig(agent=f"{provider}:any"), credentials, 30)
        await nobody.run(lambda _: None)

    assert [list(having("failed", done)) for done in (wrong_key, wrong_model, nobody)] == [["key"], *[["model"]] * 2]
    assert having("worked", wrong_key) == having("worked", nobody) == {}
    assert "sk-another" not in str(wrong_key.findings)
    assert registry.PROVIDERS[provider].key_variable in wrong_key.findings["key"].detail
    assert wrong_model.caller.totals.cost_usd == wrong_model.caller.totals.reserved_usd == 0


@pytest.mark.parametrize("rate", [0.1, 1, 2, 4, 8, 15, 40, 1_000])
@pytest.mark.parametrize("reports", [True, False])
async def test_no_price_and_no_wordy_model_takes_it_past_five_cents(rate, reports):
    def dearest(request):
        usage = Usage(cache_write=len(request.system + request.text) + 900, output=request.max_tokens)
        bills.append(worst_cost(price.complete(), usage.cache_write, usage.output))
        return replace(obliging(request), usage=usage, report_usage=reports)

    bills, rates = [], {"input": rate, "output": 5 * rate, "cache_read": rate / 10, "cache_write": rate * 1.25}
    price = RunConfig(agent="openai:any", price=rates).price
    done, _ = await examine(dearest, price=rates)

    assert sum(bills) <= 0.05
    assert bool(bills) == (rate <= 15)
    assert len(bills) >= 4 or "could pass the cap" in str(having("unknown", done))


async def test_an_unknown_model_gets_the_checks_that_fit_and_the_rest_say_how_to_get_them():
    done, _ = await examine(obliging, model=UNKNOWN_MODEL)

    assert {"key", "model", "streaming", "tool_call"} <= set(having("worked", done))
    assert all("--price" in having("unknown", done)[check] for check in ("price", "cache"))
    assert done.caller.totals.cost_at_most


async def test_an_expensive_model_gets_a_shorter_cache_check_whose_miss_proves_nothing():
    done, _ = await examine(uncached, price={"input": 5, "output": 20})

    assert "too few" in having("unknown", done)["cache"]


async def test_calls_stop_when_the_provider_charges_more_than_its_price():
    done, server = await examine(always(reshape=lambda reply: reply["usage"].update(cost=0.02)), "compatible")

    assert "charged $0.02" in having("failed", done)["price"]
    assert (len(server.requests), done.caller.totals.cost_usd) == (1, 0.02)


async def test_what_a_check_could_not_reach_is_neither_passed_nor_failed():
    thinker, _ = await examine(always(thinking=30_000))
    local, _ = await examine(uncached, "compatible", key=None)
    text_only, server = await examine(obliging, model="text-only", price=PRICE)

    assert "cut off" in having("unknown", thinker)["tool_call"]
    assert (list(having("unknown", local)), local.caller.totals.cost_usd) == (["cache"], 0)
    assert (list(having("unknown", text_only)), server.rejections) == (["picture"], [])
    assert [having("failed", done) for done in (thinker, local, text_only)] == [{}] * 3


async def test_a_server_with_rules_that_a_run_adapts_to_passes_with_notes():
    def strict(request):
        if "max_tokens" in request.body:
            return HttpFault(400, message="Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        if request.max_tokens > 1_024:
            return HttpFault(400, message="Invalid max_tokens value, the valid range of max_tokens is [1, 1024]")
        return obliging(request)

    done, _ = await examine(strict, "compatible", lookups=lambda _: HttpFault(403, message="No lists here"))

    assert (len(having("worked", done)), len(done.caller.notes)) == (7, 2), done.findings


def test_the_report_has_versions_and_cost_and_no_key_and_a_failure_exits_1(tmp_path):
    script = when(pictured, Answer("[bold]\x1b[2J Hello."))
    with FakeProvider(script) as server:
        asked = ["--agent", "openai:gpt-6.2-sol", "--base-url", server.base_url("openai")]
        done = arcade(tmp_path, "doctor", *asked, OPENAI_API_KEY=CANARY_KEY)

    assert done.returncode == 1
    expected = [r"openai \d+\.\d+", r"Tool call +worked", r"Picture +FAILED .*bold\]", r"Cost: \$0\.0\d+ of \$0\.05"]
    assert [part for part in expected if not re.search(part, done.stdout)] == [], done.stdout
    assert not any(part in done.stdout + done.stderr for part in (CANARY_KEY, CANARY_REASONING, "\x1b"))


def test_a_key_that_needs_a_workspace_fails_until_it_has_one(tmp_path):
    def gate(_method, _path, headers):
        return None if headers.get("anthropic-workspace-id") == "wrkspc_1" else WORKSPACE

    with FakeProvider(obliging, gate=gate) as server:
        asked = ["doctor", "--agent", "anthropic:claude-sonnet-5-5", "--base-url", server.base_url("anthropic")]
        refused = arcade(tmp_path, *asked, ANTHROPIC_API_KEY=CANARY_KEY)
        passed = arcade(tmp_path, *asked, "--workspace-id", "wrkspc_1", "--json", ANTHROPIC_API_KEY=CANARY_KEY)

    assert refused.returncode == 1
    assert re.search(r"Key +FAILED .*--workspace-id.*ANTHROPIC_WORKSPACE_ID", refused.stdout)
    (report,) = json_lines(passed.stdout)
    assert (passed.returncode, passed.stderr, report["ok"], report["calls"]) == (0, "", True, 5)
