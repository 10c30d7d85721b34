"""Variants: from a suite's file to entries, and to the comparisons between them."""

import os
import threading
from dataclasses import replace

import pytest
from pydantic import SecretStr

from arcade.errors import BadInput
from arcade.providers.credentials import InvalidCredentials
from arcade.settings import Settings
from arcade.storage.sweeps.results import sweep_data
from arcade.sweeps.execution.budget import SweepBudget
from arcade.sweeps.results.labels import labels
from arcade.sweeps.results.ranking import suite_results, sweep_results
from arcade.sweeps.suite.addresses import make_keyring
from arcade.sweeps.suite.load import load_plan
from arcade.sweeps.suite.model_checks import check_models
from tests.support.games import CORRIDOR, branch_of, open_test_runtime, scripted_runtime
from tests.support.provider import Answer, FakeProvider, HttpFault, call
from tests.support.scripts import act, report, turn
from tests.support.sweeps import credentials_at, play_sweep

SONNET, HAIKU = "anthropic:claude-sonnet-5-5", "anthropic:claude-haiku-5-5"
HERE, THERE = "http://127.0.0.1:9001", "http://127.0.0.1:9002"
TERSE = "Be terse, naïvely.\nUse $act."


def variant(name, agent=SONNET, *lines):
    return "\n".join(["[[variants]]", f'name = "{name}"', f"agent = {agent!r}", *lines, ""])


@pytest.fixture
def load(tmp_path):
    (folder := tmp_path / "suite").mkdir()
    (folder / "terse.md").write_text(TERSE)

    def loaded(*parts, levels=(CORRIDOR,), base_urls=(), **overrides):
        (folder / "suite.toml").write_text("\n".join([f'name = "study"\nlevels = {list(levels)!r}', *parts]))
        settings = Settings(data=tmp_path)
        return load_plan(str(folder / "suite.toml"), settings, print, overrides=overrides, base_urls=base_urls)

    loaded.folder = folder
    return loaded


def names(plan):
    return [entry.variant for entry in plan.entries]


def test_a_list_makes_a_grid(load):
    plan = load(
        "[limits]\nmax_turns = 7\nmax_explorers = 1",
        variant(
            "cheap-explorers", SONNET, f'explorer_agent = "{HAIKU}"', 'mode = "explorers"',
            'prompts = { lead = "terse.md" }', "limits = { max_explorers = [2, 4, 8] }",
        ),
    )  # fmt: skip
    assert names(plan) == [f"cheap-explorers (max_explorers={number})" for number in (2, 4, 8)]
    config, prices = plan.entries[2].config, plan.entries[2].prices
    assert (config.limits.max_explorers, config.limits.max_turns, config.prompts.lead) == (8, 7, TERSE)
    assert (config.explorer_agent, prices[0].output > prices[1].output) == (HAIKU, True)


def test_combinations_that_differ_only_in_what_they_cannot_use_are_played_once(load):
    lists = 'mode = ["solo", "team"]', f'explorer_agent = ["default", "{HAIKU}"]', 'effort = ["low", "default"]'
    assert names(load(variant("x", ["planner", SONNET], *lists))) == [
        "x (agent=planner, mode=solo)",
        "x (agent=planner, mode=team)",
        f"x (agent={SONNET}, mode=solo, effort=low)",
        f"x (agent={SONNET}, mode=solo, effort=default)",
        f"x (agent={SONNET}, mode=team, explorer_agent=default, effort=low)",
        f"x (agent={SONNET}, mode=team, explorer_agent=default, effort=default)",
        f"x (agent={SONNET}, mode=team, explorer_agent={HAIKU}, effort=low)",
        f"x (agent={SONNET}, mode=team, explorer_agent={HAIKU}, effort=default)",
    ]
    prompts = 'prompts = { lead = ["default", "terse.md", "Say nothing."] }'
    assert names(load(variant("x", SONNET, prompts))) == [
        f"x (lead prompt={one})" for one in ("default", "terse.md", "#3")
    ]


def test_a_way_to_play_that_a_grid_reaches_twice_or_that_agents_also_lists_is_one_entry(load):
    grid = variant("x", [SONNET, HAIKU], f'explorer_agent = ["default", "{HAIKU}"]')
    plan = load('agents = ["planner"]', grid, variant("baseline", "planner", "limits.max_cost = 2"))
    assert names(plan) == [
        "baseline",
        f"x (agent={SONNET}, explorer_agent=default)",
        f"x (agent={SONNET}, explorer_agent={HAIKU})",
        f"x (agent={HAIKU}, explorer_agent=default)",
    ]


def test_agents_and_modes_stand_for_variants(load):
    short = load(f'agents = ["{SONNET}"]\nmodes = ["solo", "team"]')
    long = load('modes = ["solo", "team"]', variant("x"))
    assert [entry.id for entry in short.entries] == [entry.id for entry in long.entries]
    assert (names(short), names(long)) == ([None, None], ["x (mode=solo)", "x (mode=team)"])


def test_each_role_gets_its_models_table_unless_the_variant_says_otherwise(load):
    tables = (
        f'[models."{SONNET}"]\neffort = "high"\nrequests_per_minute = 30\n'
        f'[models."openai:small"]\neffort = "low"\nrequests_per_minute = 600\nprice = {{ input = 1, output = 2 }}'
    )
    small = 'explorer_agent = "openai:small"'
    plan = load(variant("a", SONNET, small), variant("b", SONNET, small, 'explorer_effort = "max"'), tables)
    assert [(one.config.effort, one.config.explorer_effort) for one in plan.entries] == [
        ("high", "low"),
        ("high", "max"),
    ]
    assert (plan.providers, plan.entries[0].explorer_price.source) == ({"anthropic", "openai"}, "user")
    limits = SweepBudget(None, "", "", plan.entries[0], "", None)._rate_limits
    assert (limits["lead"].interval, limits["explorer"].interval) == (2, 0.1)


def test_overriding_the_agents_leaves_no_variant_to_spend_and_overriding_the_modes_reaches_them(load):
    suite = variant("x", SONNET, 'mode = "team"'), f'[models."{SONNET}"]\neffort = "low"'
    assert [one.config.agent for one in load(*suite, agents=["planner"]).entries] == ["planner"]
    assert [one.config.mode for one in load(*suite, modes=["solo"]).entries] == ["solo"]


def test_a_suite_cannot_choose_where_the_explorers_key_goes(load, tmp_path):
    keys = {name: SecretStr(name) for name in ("anthropic", "anthropic_explorer")}
    (entry,) = load(variant("x", SONNET, f'explorer_base_url = "{THERE}"'), base_urls=[HERE]).entries

    def keys_with(*trusted):
        keyring = make_keyring(trusted, ["anthropic"], Settings(data=tmp_path), keys)
        return [keyring.credentials(model).key.get_secret_value() for model in entry.config.models]

    with pytest.raises(InvalidCredentials, match="goes only where you say"):
        keys_with(HERE)
    assert keys_with(HERE, THERE) == list(keys)


@pytest.mark.parametrize(
    ("stored", "elsewhere"), [(["compatible"], ""), (["compatible", "compatible_explorer"], "compatible_explorer")]
)
def test_in_a_sweep_neither_roles_key_goes_to_a_server_that_is_only_the_others(load, tmp_path, stored, elsewhere):
    plan = load(variant("x", "compatible:a", f'base_url = "{HERE}"', f'explorer_base_url = ["default", "{THERE}"]'))
    keyring = make_keyring(
        [HERE, THERE], ["compatible"], Settings(data=tmp_path), {one: SecretStr(one) for one in stored}
    )
    sent = [keyring.credentials(model) for entry in plan.entries for model in entry.config.models]
    assert {(one.base_url, one.key.get_secret_value()) for one in sent} == {(HERE, "compatible"), (THERE, elsewhere)}
    assert names(plan)[1] == f"x (explorer_base_url={THERE})"
    assert f"explorers at {THERE}" in [*labels(dict(enumerate(plan.entries))).values()][1].description


def test_default_in_a_list_is_the_same_as_leaving_the_key_out(load):
    lists = 'effort = ["default", "low"]', 'limits.max_turns = ["default", 5]'
    plan = load("limits.max_turns = 7", variant("x", SONNET, *lists), f'[models."{SONNET}"]\neffort = "high"')
    played = [(one.config.effort, one.config.limits.max_turns) for one in plan.entries]
    assert played == [("high", 7), ("high", 5), ("low", 7), ("low", 5)]
    table, unset = {SONNET: {"effort": "high"}}, {"name": "x", "agent": SONNET, "effort": None}
    assert load(variants=[unset], models=table).entries[0].config.effort is None


def test_variants_differ_in_what_their_explorers_are_really_sent(load):
    high, haiku = 'effort = "high"', f'explorer_agent = "{HAIKU}"'
    same, cheap, matched, relaxed = load(
        variant("same", SONNET, high),
        variant("cheap", SONNET, high, haiku),
        variant("matched", SONNET, high, haiku, 'explorer_effort = "high"'),
        variant("relaxed", SONNET, haiku),
    ).entries
    assert same.differences(cheap) == ["explorer_agent", "explorer_effort"]
    assert (same.differences(matched), cheap.differences(relaxed)) == (["explorer_agent"], ["effort"])


async def test_efforts_that_the_model_cannot_tell_apart_are_refused_and_what_it_lacks_is_said(load):
    with FakeProvider() as server:
        plan = load(
            variant(
                "x", "anthropic:claude-haiku-4-5", 'effort = ["low", "max"]', 'explorer_agent = "anthropic:text-only"'
            )
        )
        effort, vision = await check_models(plan.entries[:1], credentials_at(server))
        with pytest.raises(BadInput, match="would send the same requests"):
            await check_models(plan.entries, credentials_at(server))
    assert effort.endswith("does not offer the effort low, so it gets none.")
    assert vision.startswith("anthropic:text-only is text-only.")


async def test_a_sweep_stops_paying_leads_whose_explorers_keep_failing(load, tmp_path):
    def script(request):
        return follows_its_prompt(request) if branch_of(request) == "lead" else HttpFault(402, message="No credit.")

    async with scripted_runtime(tmp_path, script) as (runtime, server):
        cheap = variant("cheap", SONNET, 'mode = "explorers"', f'explorer_agent = "{HAIKU}"')
        plan = load("repeats = 20\nconcurrency = 1", cheap, base_urls=[server.base_url("anthropic")])
        sweep = await play_sweep(runtime, plan, server)
    assert (sweep.state, sweep.done, sweep.attempts) == ("stopped", 0, 3)
    assert "The explorers' model cannot play." in sweep.reason


async def test_a_free_second_attempt_does_not_restart_the_count_of_explorer_failures(load, tmp_path):
    """A failure that cuts off another explorer's call earns a second attempt, which does not call the lead."""
    called, over = threading.Semaphore(0), threading.Event()

    def script(request):
        if branch_of(request) == "lead":
            return call("explore", questions=["Left?", "Right?"])
        if branch_of(request) == "explorer-2":
            called.release()
            return Answer("Right.", until=over)
        called.acquire(timeout=30)
        return HttpFault(402, message="No credit.")

    async with scripted_runtime(tmp_path, script) as (runtime, server):
        cheap = variant("cheap", SONNET, 'mode = "explorers"', f'explorer_agent = "{HAIKU}"')
        plan = load("repeats = 8\nconcurrency = 1", cheap, base_urls=[server.base_url("anthropic")])
        sweep = await play_sweep(runtime, plan, server)
        over.set()
    assert sweep.attempts > 3
    assert (sweep.state, [branch_of(one) for one in server.requests].count("lead")) == ("stopped", 3)


@pytest.mark.parametrize(
    "name", ["../secret.md", "sub/../../secret.md", "link.md", "linked/secret.md", "~/secret.md", "ABSOLUTE"]
)
def test_prompt_files_stay_inside_the_suites_folder(load, tmp_path, name):
    (secret := tmp_path / "secret.md").write_text("A secret.")
    (load.folder / "link.md").symlink_to(secret)
    (load.folder / "linked").symlink_to(tmp_path)
    with pytest.raises(BadInput, match=r"variant 1, prompts\.lead: .* inside the suite's own folder"):
        load(variant("x", SONNET, f'prompts.lead = "{name.replace("ABSOLUTE", str(secret))}"'))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (".env", b"A=1", "not hidden"),
        (".git/notes.txt", b"Hello.", "not hidden"),
        ("id_rsa", b"Hello.", r"must be a \.md or \.txt file"),
        ("key.md", b"sk-ant-api03-abcdefgh", "it holds an API key"),
        ("empty.md", b"\xef\xbb\xbf\r\n", "is empty"),
        ("long.md", b"x" * 20_001, "too long"),
        ("word.md", b"PK\x03\x04\x00\x00\xff\x00", "not plain text"),
        ("Terse.md", None, r"Did you mean terse\.md"),
        ("pipe.md", os.mkfifo, "there is no file"),
    ],
)
def test_a_file_that_is_no_prompt_is_refused(load, name, content, message):
    (path := load.folder / name).parent.mkdir(exist_ok=True)
    if content:
        path.write_bytes(content) if isinstance(content, bytes) else content(path)
    with pytest.raises(BadInput, match=message):
        load(variant("x", SONNET, f'prompts.lead = "{name}"'))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_prompt_saved_on_windows_is_the_same_prompt(load, encoding):
    (load.folder / "my prompt.txt").write_bytes(f"{TERSE}\n".replace("\n", "\r\n").encode(encoding))
    clean, saved = (load(variant("x", SONNET, f'prompts.lead = "{name}"')) for name in ("terse.md", "my prompt.txt"))
    assert saved.entries == clean.entries


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (variant("x") + variant("x", HAIKU), 'two are named "x"'),
        (
            variant("x") + variant("y", SONNET, f'explorer_agent = "{SONNET}"'),
            '"x" and "y" play in exactly the same way',
        ),
        (variant("x", SONNET, 'modes = ["solo"]'), "variant 1, modes: there is no such key. Did you mean mode?"),
        (variant("x", SONNET, "max_explorers = 2"), "variant 1, max_explorers: it belongs in a variant's limits"),
        (variant("x", SONNET, "limits.max_cost = [1, 0]"), "variant 1, limits.max_cost: it must be more than 0"),
        (variant("x", SONNET, 'prompts.lead = ""'), "variant 1, prompts.lead: it is empty"),
        (variant("x", SONNET, f'explorer_model = "{HAIKU}"'), "Did you mean explorer_agent?"),
        (variant("x", SONNET, "effort = []"), "variant 1, effort: it is empty"),
        (variant("x", SONNET, 'api_key = "x"'), "never holds a key"),
        (variant("x", SONNET, 'explorer_agent = "claude-haiku-5-5"'), f"Did you mean '{HAIKU}'"),
        (variant("x", SONNET, 'explorer_agent = "planner"'), "it must be a model"),
        (variant("x", SONNET, 'mode = "solo"', f'explorer_agent = "{HAIKU}"'), "the mode solo has no explorers"),
        (variant("x", SONNET, "temperature = [0, 1]"), 'variant "x (temperature=0)": the provider anthropic takes no'),
        (variant("x", "planner", 'prompts.lead = "terse.md"'), "planner does not read"),
        (variant("x", SONNET, 'explorer_agent = "compatible:small"'), 'models."compatible:small".base_url'),
        ('[[variants]]\nagent = "planner"', "variant 1, name: it is missing"),
        ('[variants]\nname = "x"', "write [[variants]], with two brackets"),
        ('[[variant]]\nname = "x"', "variant: there is no such key. Did you mean variants?"),
        (
            variant("x", SONNET, *(f"limits.max_{one} = {[*range(1, 100)]}" for one in ("turns", "moves", "cost"))),
            "970,299",
        ),
    ],
)
def test_a_mistake_is_named_with_its_place(load, text, message):
    with pytest.raises(BadInput) as refused:
        load(text)
    assert message in str(refused.value)
    assert "mistakes" not in str(refused.value)


def follows_its_prompt(request):
    if branch_of(request) != "lead":
        return turn(act("r"), report("rr", True))
    if "explore" in request.tools:
        return turn(("explore", {"questions": ["?"]}) if request.turn == 1 else ("adopt", {"branch": "explorer-1"}))
    return turn(act("rlrr")) if request.system.startswith("Be terse") else call("give_up", reason="Too long.")


async def test_the_report_says_what_differs_between_variants_and_how_sure_that_is(load, tmp_path):
    async with scripted_runtime(tmp_path, follows_its_prompt) as (runtime, server):
        plan = load(
            variant("plain", SONNET, 'mode = "solo"'),
            variant("terse", SONNET, 'mode = "solo"', 'prompts.lead = "terse.md"'),
            variant("same", SONNET, 'mode = "explorers"'),
            variant("cheap", SONNET, 'mode = "explorers"', f'explorer_agent = "{HAIKU}"'),
            base_urls=[server.base_url("anthropic")],
        )
        sweep = await play_sweep(runtime, plan, server, publish=True)
        results = await sweep_results(runtime.store, sweep.id)
        public = await suite_results(runtime.store, sweep.suite, published_only=True)
    entries = {entry.id: entry for entry in results.entries}
    pairs = {(entries[one.first].label, entries[one.second].label): one for one in results.comparisons}
    assert pairs["terse", "plain"].sentence.startswith(
        "terse and plain are not distinguishable in solve rate on 1 level"
    )
    assert "They differ only in prompts: the first has its own for lead" in pairs["terse", "plain"].sentence
    assert (pairs["cheap", "plain"].differences, pairs["same", "cheap"].differences) == (
        ["explorers"],
        ["explorer_agent"],
    )
    assert pairs["same", "cheap"].cost_usd.value > 0
    assert "cheap sent 1 explorer and adopted 1." in pairs["same", "cheap"].sentence
    assert "They differ in explorers and prompts, so no gap" in pairs["terse", "same"].sentence
    assert (pairs["terse", "same"].moves.value, pairs["terse", "same"].all_moves.value) == (4 - 2, 4 - 3)
    assert "or +2.0 (too few levels to tell)" in pairs["terse", "same"].sentence
    assert ["prompts" in entry.description for entry in results.entries] == [False, True, False, False]
    assert [entry.label for entry in public.entries] == [entry.description for entry in results.entries]
    assert f"explorers on {HAIKU}" in results.entries[3].description


async def test_variants_share_secret_seeds_and_the_report_says_where_a_later_one_could_not(load, tmp_path):
    suite = [variant(mode, "planner", f'mode = "{mode}"') for mode in ("solo", "explorers")]
    later = variant("later", "planner", 'mode = "explorers"', "limits.max_explorers = 2")
    plan = load(*suite, later, levels=["maze-fog/9x9@1"])
    async with open_test_runtime(tmp_path) as runtime:
        first = await play_sweep(runtime, replace(plan, entries=plan.entries[:2]))
        second = await play_sweep(runtime, plan)
        results, data = await sweep_results(runtime.store, second.id), await sweep_data(runtime.store, second.id)
    assert (second.id, second.attempts, len(data.entries)) == (first.id, 3, 3)
    newest = results.entries[2].id
    assert {(newest in (one.first, one.second), one.other_seeds) for one in results.comparisons} == {
        (False, 0),
        (True, 1),
    }
    assert all(("different secret seeds" in one.sentence) == one.other_seeds for one in results.comparisons)
