"""Explorers with a model, key and price of their own, and a run's own prompts and sampling."""

from contextlib import asynccontextmanager
from dataclasses import replace

import pytest
from pydantic import SecretStr, ValidationError

from arcade.errors import BadInput, BadTrace
from arcade.journal.totals import RunTotals
from arcade.providers.credentials import InvalidCredentials
from arcade.quotas import OPERATOR
from arcade.runs.config import ForkRequest, RunConfig
from arcade.runs.create import create_run
from arcade.runs.entrant import Entrant
from arcade.runs.fork import plan_fork
from arcade.runs.resume import ResumedAttempt
from arcade.runs.run import Attempt, SeededLevel, new_run_id
from arcade.traces.export.atif import atif_files
from arcade.traces.verify import verify
from puzzles.registry import find_level
from tests.support.games import CORRIDOR, JIGSAW, branch_of, cast, finish, open_test_runtime, renumbered
from tests.support.provider import CANARY_KEY, UNKNOWN_MODEL, Answer, FakeProvider, call
from tests.support.scripts import USAGE, act, report, turn

LEAD, HAIKU, LUNA = "anthropic:claude-sonnet-5-5", "anthropic:claude-haiku-5-5", "openai:gpt-6-luna"
OTHER_KEY = "sk-a-key-for-explorers-alone"
HERE, THERE = "http://127.0.0.1:9001", "http://127.0.0.1:9002"
TEAMWORK = cast(
    lead=[turn(("explore", {"questions": ["Right?"]})), turn(("adopt", {"branch": "explorer-1"}))],
    explorers=[turn(act("r")), turn(report("rr", True))],
)
CHEAP, DEAR = {"input": 1, "output": 2}, {"input": 10, "output": 20}


class Servers:
    """Two providers, each of which takes only its own key."""

    def __init__(self, runtime, lead, other):
        self.runtime, self.lead, self.other = runtime, lead, other

    def config(self, **options):
        lead = options.setdefault("agent", LEAD).partition(":")[0]
        if (explorer := options.get("explorer_agent", "").partition(":")[0]) not in ("", lead):
            options["explorer_base_url"] = self.other.base_url(explorer)
        return RunConfig(**{"mode": "explorers", "base_url": self.lead.base_url(lead)} | options)

    async def play(self, level=CORRIDOR, key=CANARY_KEY, explorer_key=None, attempt=None, **options):
        entrant = Entrant.with_keys(self.config(**options), key, explorer_key)
        start = SeededLevel(find_level(level), "seed")
        return await finish(self.runtime, await create_run(self.runtime, OPERATOR, start, *entrant, attempt=attempt))


@pytest.fixture
def servers(tmp_path):
    @asynccontextmanager
    async def serve(script=TEAMWORK, lead_key=CANARY_KEY, other_key=OTHER_KEY):
        lead, other = (FakeProvider(script, key=key, resumable=True) for key in (lead_key, other_key))
        with lead, other:
            async with open_test_runtime(tmp_path) as runtime:
                yield Servers(runtime, lead, other)

    return serve


def cost_at(rates):
    return RunConfig(agent=LEAD, price=rates).price.complete().of(USAGE)


async def test_each_role_calls_its_own_provider_with_its_own_key_options_and_price(servers):
    async with servers() as both:
        game = await both.play(
            effort="high", price=DEAR, explorer_agent=LUNA, explorer_key=OTHER_KEY, explorer_effort="low",
            explorer_price=CHEAP,
        )  # fmt: skip
    assert game.end.outcome == "solved"
    assert both.lead.rejections == both.other.rejections == []
    assert {(branch_of(one), one.model, one.effort) for one in both.lead.requests} == {
        ("lead", "claude-sonnet-5-5", "high")
    }
    assert {(branch_of(one), one.model, one.effort) for one in both.other.requests} == {
        ("explorer-1", "gpt-6-luna", "low")
    }
    assert game.end.cost_usd == pytest.approx(2 * cost_at(DEAR) + 2 * cost_at(CHEAP))
    assert f"another model, {LUNA}" in both.lead.requests[0].system
    assert "costs about 10% of doing the work yourself" in both.lead.requests[0].system
    assert OTHER_KEY not in b"".join(game.trace.file_lines()).decode()
    exported = {name: b"".join(content).decode() for name, content in atif_files(game.trace, "run.json")}
    assert '"model_name": "gpt-6-luna"' in exported["run.explorer-1.json"]
    assert '"model_name": "claude-sonnet-5-5"' not in exported["run.explorer-1.json"]


async def test_a_trace_that_bills_the_lead_at_the_explorers_price_does_not_verify(servers):
    async with servers() as both:
        game = await both.play(price=DEAR, explorer_agent=HAIKU, explorer_price=CHEAP)
    cheap = game.of("replied", "explorer-1")[0].model_dump(include={"cost_usd"})
    cheap["price"] = game.events[0].roles.explorer.price
    edited = [one.model_copy(update=cheap) if one.type == "replied" else one for one in game.events]
    with pytest.raises(BadTrace, match="its price is not the run's"):
        verify(replace(game.trace, events=renumbered(edited)))


async def test_a_free_lead_with_dear_explorers_is_held_to_the_cap_and_is_not_called_free(servers):
    spender = cast(lead=[turn(("explore", {"questions": ["A?", "B?"]})), call("give_up", reason="No.")],
                   explorers=[turn(("observe", {}))])  # fmt: skip
    async with servers(spender, lead_key=None) as both:
        game = await both.play(
            key=None, agent="compatible:local", explorer_agent=LUNA, explorer_key=OTHER_KEY, explorer_price=DEAR,
            limits={"max_cost": 0.2, "max_explorer_turns": 100},
        )  # fmt: skip
    assert 0 < game.end.cost_usd <= 0.2
    assert {one.status for one in game.of("branch_reported")} == {"out_of_budget"}
    assert not RunTotals(game.events).is_free
    assert "no charge" not in both.lead.requests[0].text


@pytest.mark.parametrize("unknown", ["agent", "explorer_agent"])
async def test_an_unknown_price_in_either_role_makes_the_cost_an_upper_bound(servers, unknown):
    async with servers() as both:
        game = await both.play(**{"explorer_agent": HAIKU, unknown: f"anthropic:{UNKNOWN_MODEL}"})
    assert (game.end.outcome, game.end.cost_at_most) == ("solved", True)
    assumed = {one.branch == "lead" for one in game.of("replied") if one.price.source == "assumed"}
    assert assumed == {unknown == "agent"}


@pytest.mark.parametrize(
    ("level", "options", "fault"),
    [
        (CORRIDOR, {"explorer_agent": LUNA, "explorer_key": "sk-a-wrong-key"}, "bad_key"),
        (CORRIDOR, {"explorer_key": OTHER_KEY}, "bad_key"),
        (JIGSAW, {"explorer_agent": "anthropic:text-only"}, "no_vision"),
    ],
)
async def test_explorers_that_cannot_play_end_the_run_before_the_lead_is_paid(servers, level, options, fault):
    async with servers() as both:
        game = await both.play(level, **options)
    assert (game.end.fault, both.lead.requests) == (fault, [])
    assert game.end.explorers_failed


async def test_a_resumed_attempt_keeps_both_prices(servers):
    options = {"price": DEAR, "explorer_agent": HAIKU, "explorer_price": CHEAP}
    async with servers() as both:
        whole = await both.play(**options)
        events = whole.events[: whole.of("replied", "explorer-1")[0].seq]
        end = RunTotals(events).finish("interrupted", "service", "Gone.", "seed")
        resumed = ResumedAttempt(replace(whole.trace, events=renumbered([*events, end])), "seed")
        again = await both.play(attempt=Attempt(new_run_id(), both.runtime.store.create, resumed=resumed), **options)
    assert again.end.outcome == "solved"
    assert again.end.cost_usd == pytest.approx(cost_at(DEAR) + cost_at(CHEAP))


async def test_own_prompts_replace_the_built_in_ones_and_keep_their_dollar_signs(servers):
    prompts = {"lead": "Use `$act`.\r\nIt costs $5, and #$$# is two crates. $nothing", "explorer": "$turns turns."}
    async with servers() as both:
        plain, own = await both.play(), await both.play(prompts=prompts)
    lead, explorer = (own.of("prompted", branch)[0].system for branch in ("lead", "explorer-1"))
    assert lead.startswith("Use `act`.\nIt costs $5, and #$$# is two crates. $nothing\n\n# ")
    assert explorer.startswith("8 turns.\n\n# ")
    assert plain.of("prompted")[0].system.endswith(lead.partition("$nothing")[2])
    assert own.events[0].prompts_hash != plain.events[0].prompts_hash
    assert (plain.events[0].prompts, own.events[0].prompts.explorer) == (None, "$turns turns.")


@pytest.mark.parametrize("agent", ["openai:gpt-4.1", "compatible:local"])
async def test_sampling_is_sent_for_each_role(servers, agent):
    async with servers() as both:
        await both.play(agent=agent, temperature=0, top_p=0.5, explorer_temperature=1.5)
    sent = {(branch_of(one), one.body["temperature"], one.body["top_p"]) for one in both.lead.requests}
    assert sent == {("lead", 0, 0.5), ("explorer-1", 1.5, 0.5)}


@pytest.mark.parametrize("where", [{"prompts": {"lead": f"Use {OTHER_KEY}"}}, {"base_url": f"{HERE}/{OTHER_KEY}"}])
async def test_a_key_in_what_is_journalled_is_refused(servers, where):
    async with servers() as both:
        with pytest.raises(InvalidCredentials, match="holds a key") as refused:
            await both.play(explorer_agent=LUNA, explorer_key=OTHER_KEY, **where)
    assert OTHER_KEY not in str(refused.value)


async def test_a_fork_keeps_the_prompts_and_both_models_but_never_an_address(servers):
    prompts = {"lead": "Be brief.", "explorer": "Look."}
    async with servers(lambda _: Answer("Hmm.")) as both:
        options = {"explorer_agent": "openai:gpt-4.1", "explorer_temperature": 0.5, "prompts": prompts}
        run = (await both.play(explorer_key=OTHER_KEY, **options)).events[0].run

        async def forked(**asked):
            return (await plan_fork(both.runtime, OPERATOR, run, ForkRequest(**asked)))[1]

        with pytest.raises(BadInput, match="parent's explorers were at"):
            await forked(base_url=HERE)
        assert (await forked(base_url=HERE, explorer_base_url=THERE)).model_dump(include=set(options)) == options
        solo = await forked(base_url=HERE, mode="solo")
        assert (solo.explorer_agent, solo.prompts.model_dump()) == (None, {"lead": "Be brief."})
        assert (await forked(agent=HAIKU)).model_dump(include=set(options)) == {"prompts": prompts}
        changed = await forked(agent=HAIKU, prompts={"explorer": None, "explorers": "Send two."})
        assert changed.prompts.model_dump() == {"lead": "Be brief.", "explorers": "Send two."}
        assert (await forked(agent="planner")).prompts is (await forked(agent=HAIKU, prompts={})).prompts is None


def test_only_the_same_model_takes_the_leads_effort_sampling_and_price():
    lead = {"agent": "openai:a", "effort": "low", "temperature": 1, "price": DEAR, "base_url": HERE}
    same, other = (RunConfig(**lead, explorer_agent=agent) for agent in ("openai:a", "openai:b"))
    assert same.explorer_model is None
    explorers = other.explorer_model
    assert (explorers.effort, explorers.sampling, explorers.price, explorers.base_url) == (None, None, None, HERE)


@pytest.mark.parametrize(
    ("options", "stored", "expected"),
    [
        ({"explorer_agent": HAIKU}, ["anthropic", "openai"], "anthropic"),
        ({"explorer_base_url": f"{HERE}/v1/"}, ["anthropic"], "anthropic"),
        ({}, ["anthropic", "anthropic_explorer"], "anthropic"),
        ({"base_url": None}, ["anthropic", "anthropic_explorer"], "anthropic_explorer"),
        ({"explorer_agent": LUNA}, ["anthropic", "openai", "anthropic_explorer"], "openai"),
        ({"explorer_agent": "compatible:x", "explorer_base_url": HERE}, ["anthropic"], ""),
        ({"agent": "compatible:x", "explorer_base_url": THERE}, ["compatible"], ""),
        ({"explorer_agent": LUNA, "explorer_base_url": HERE}, ["anthropic"], "set OPENAI_API_KEY for"),
        ({"explorer_base_url": THERE}, ["anthropic"], "set ANTHROPIC_API_KEY_EXPLORER for"),
    ],
)
def test_the_leads_key_goes_to_no_other_server(options, stored, expected):
    config, keys = RunConfig(**{"agent": LEAD, "base_url": HERE} | options), {one: SecretStr(one) for one in stored}
    if expected.startswith("set "):
        with pytest.raises(InvalidCredentials, match=expected):
            Entrant.from_operator(config, keys)
    else:
        assert Entrant.from_operator(config, keys).explorer_credentials.key.get_secret_value() == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"explorer_agent": HAIKU, "mode": "helpers"}, "the mode helpers has no explorers"),
        ({"explorer_agent": HAIKU, "agent": "planner"}, "calls no model for planner"),
        ({"explorer_agent": "planner"}, "it must be a model"),
        ({"temperature": 0}, "anthropic takes no temperature"),
        ({"agent": LUNA, "explorer_agent": HAIKU, "explorer_top_p": 1}, "anthropic takes no temperature or top_p"),
        ({"agent": LUNA, "temperature": True}, "not true or false"),
        ({"prompts": {"explorer": "Go."}, "mode": "solo"}, "never uses the prompt explorer"),
        ({"prompts": {"lead": "Go."}, "agent": "planner"}, "does not read the arcade's prompts"),
        ({"prompts": {"lead": "my terse.md"}}, "not the name of its file"),
        ({"prompts": {"lead": "Use sk-proj-abcdefgh."}}, "it holds an API key"),
        ({"prompts": {"lead": "x " * 10_001}}, "at most 20000"),
    ],
)
def test_an_option_that_would_have_no_effect_is_refused(options, message):
    with pytest.raises(ValidationError, match=message):
        RunConfig(**{"agent": LEAD} | options)
