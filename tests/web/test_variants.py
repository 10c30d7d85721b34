"""Explorers on a model of their own, sampling, prompts and variants. Each role's model is a script on loopback."""

import re
import threading
from types import SimpleNamespace

import pytest
from playwright.async_api import expect

from arcade.agents.prompts import built_in
from tests.support.games import JIGSAW
from tests.support.provider import CANARY_KEY, FakeProvider, HttpFault, call
from tests.web.visitor import (
    PHONE,
    account_id,
    add_key,
    button,
    enter_key,
    expect_accessible,
    menu,
    own,
    run_shown,
    skip_to_result,
    start,
)

pytestmark = pytest.mark.asyncio(loop_scope="session")

LEVEL = "maze/front-door"
"""Solved by `rr`."""
THEIR_KEY = "sk-explorers-key-52c8e07a91d3"
LEAD, CHEAP = "anthropic:claude-sonnet-5-5", "openai:gpt-4.1"
TERSE = 'Be terse, café. <img src="x" class="injected">\nUse $act.'
MARKUP = '<img src="x" class="injected">'
PLAY_ON, THEIR_MODEL = "Explorers play on", "Explorers\u2019 model"
LEAD_PROMPT = "Lead\u2019s instructions"


def play(request):
    if "report" in request.tools:
        return call("report", summary="Go right.", moves="rr", solves=True)
    explores = request.turn == 1 and "explore" in request.tools
    return call("explore", questions=["Which way?"]) if explores else call("act", moves="rr")


@pytest.fixture
def servers():
    """Each refuses the other's key, and notes that in `rejections`."""
    with FakeProvider(play, resumable=True) as lead, FakeProvider(play, key=THEIR_KEY) as explorer:
        yield SimpleNamespace(lead=lead, explorer=explorer)
    assert lead.rejections == explorer.rejections == []


def fold(scope, title):
    return scope.locator("summary").filter(has_text=re.compile(f"^{title}: "))


def prompt(scope, title=LEAD_PROMPT):
    return scope.get_by_role("group", name=f"Prompt: {title}")


async def load_file(page, name, content):
    async with page.expect_file_chooser() as asked:
        await button(prompt(page), "Load a file…").click()
    await (await asked.value).set_files({"name": name, "mimeType": "text/plain", "buffer": content})


async def hold_both_keys(page, service, servers):
    """As if they had been entered, which takes longer."""
    held = []
    for provider, server in (("anthropic", servers.lead), ("openai", servers.explorer)):
        query = {"provider": provider, "base_url": server.base_url(provider)}
        catalog = service.http.post("/api/models", json=query, headers={"X-Provider-Key": server.key}).json()
        held.append({"provider": provider, "baseUrl": query["base_url"], "key": server.key, "catalog": catalog})
    await page.evaluate("held => sessionStorage.setItem('arcade.accounts', JSON.stringify(held))", held)


def options_of(servers, **more):
    addresses = {
        "base_url": servers.lead.base_url("anthropic"),
        "explorer_base_url": servers.explorer.base_url("openai"),
    }
    return {"agent": LEAD, "explorer_agent": CHEAP, "mode": "explorers", **addresses, **more}


def start_run(service, options):
    headers = {"X-Provider-Key": CANARY_KEY, "X-Explorer-Key": THEIR_KEY}
    answer = service.http.post("/api/runs", json={"level": LEVEL, **options}, headers=headers)
    assert answer.is_success, answer.text
    return answer.json()


async def child_of(page, service, parent):
    await page.wait_for_url(lambda url: parent not in url)
    return service.events(run_shown(page))


def setup_of(started):
    return {name: started.get(name) for name in ("roles", "base_url", "prompts", "limits")}


async def test_the_picker_gives_each_role_its_model_and_key_and_the_run_says_so(page, service, servers, tmp_path):
    await enter_key(page, servers.lead)
    await menu(page, "Model").select_option("claude-sonnet-5-5")
    await fold(page, "Explorers").click()
    await add_key(page, servers.explorer, "openai", THEIR_KEY, dialogs=1, by="Add their key")
    await expect(menu(page, PLAY_ON)).to_be_focused()
    await expect(menu(page, "Model")).to_have_value("claude-sonnet-5-5")
    await expect(fold(page, "Sampling")).to_have_count(0)
    await menu(page, THEIR_MODEL).select_option("gpt-4.1")
    await fold(page, "Explorers\u2019 sampling").click()
    await page.get_by_label("Explorers\u2019 temperature").fill("0")
    await page.get_by_label("Explorers in all").fill("3")
    await fold(page, "Prompts").click()
    await load_file(page, "terse.md", TERSE.replace("\n", "\r\n").encode("utf-16"))
    await expect(fold(page, "Prompts")).to_have_text("Prompts: 1 of its own")
    await menu(page, "Level").select_option(LEVEL)
    await page.reload()
    await expect(fold(page, "Explorers")).to_have_text("Explorers: gpt-4.1, temperature 0, up to 3 explorers")
    await expect(page.locator(".bound").first).to_contain_text(
        re.compile(r"at most \$1.00 in all. The lead.s model costs .* The explorers. model costs \$2.00 in and \$8.00")
    )
    for title in ("Explorers", "Prompts"):
        await fold(page, title).click()
    await page.set_viewport_size(PHONE)
    await expect_accessible(page)
    async with page.expect_request("**/api/runs") as sent:
        run = await start(page)

    started, *_, end = service.events(run)
    assert (end["outcome"], started["prompts"], started["limits"]["max_explorers"]) == ("solved", {"lead": TERSE}, 3)
    assert {one.model for one in servers.lead.requests} == {"claude-sonnet-5-5"}
    assert [(one.model, one.body["temperature"]) for one in servers.explorer.requests] == [("gpt-4.1", 0)]
    kept = (await sent.value).post_data + await page.evaluate("JSON.stringify(localStorage) + location.href")
    assert CANARY_KEY not in kept
    assert THEIR_KEY not in kept
    await expect(page.locator(".heading")).to_contain_text("Explorers on gpt-4.1 · OpenAI at 127.0.0.1")
    await button(page.locator(".heading"), "Own prompts…").click()
    await expect(page.get_by_role("dialog").locator("pre")).to_have_text(TERSE)
    await expect_accessible(page)
    await page.goto(f"/runs/{run}/present")
    await expect(page.locator(".run-title")).to_contain_text("Explorers on gpt-4.1")
    replay = tmp_path / "replay.html"
    replay.write_bytes(service.http.get(f"/api/runs/{run}/export?format=html").content)
    await page.goto(replay.as_uri())
    await expect(page.locator(".heading")).to_contain_text("Explorers on gpt-4.1")
    await button(page.locator(".heading"), "Own prompts…").click()
    await expect(page.get_by_role("dialog").locator("pre")).to_have_text(TERSE)


async def test_a_prompt_starts_from_the_built_in_text_or_a_file_and_only_used_ones_are_sent(page, service, servers):
    await enter_key(page, servers.lead)
    await fold(page, "Prompts").click()
    text = prompt(page).get_by_role("textbox")
    await button(prompt(page), "Edit").click()
    await expect(text).to_have_value(built_in("lead"))
    await expect(fold(page, "Prompts")).to_have_text("Prompts: built-in")
    for encoding in ("utf-8-sig", "cp1252"):
        await load_file(page, "own.txt", f"Café “{encoding}”\r\n".encode(encoding))
        await expect(text).to_have_value(f"Café “{encoding}”")
    for name, content, problem in [
        ("own.docx", b"PK\x03\x04\0\0", "own.docx is not plain text"),
        ("own.rtf", rb"{\rtf1 Be terse.}", "own.rtf is not plain text"),
        ("long.md", b"a" * 20_001, "long.md is too long: a prompt may have 20,000 characters"),
        ("blank.md", b"\n", "blank.md is empty"),
    ]:
        await load_file(page, name, content)
        await expect(prompt(page).get_by_role("alert")).to_contain_text(problem)
    await button(prompt(page), "Use the built-in one").click()
    await expect(button(prompt(page), "Edit")).to_be_focused()

    await button(prompt(page, "When to send explorers"), "Edit").click()
    await prompt(page, "When to send explorers").get_by_role("textbox").fill("Always explore.")
    await fold(page, "Explorers").click()
    await menu(page, PLAY_ON).select_option(account_id(servers.lead, "anthropic"))
    await menu(page, "Level").select_option(JIGSAW)
    await expect(menu(page, THEIR_MODEL).locator("[value=text-only]")).to_be_disabled()
    await page.get_by_role("radio", name="Solo").check()
    await expect(fold(page, "Explorers")).to_be_hidden()
    started = service.events(await start(page, LEVEL))[0]
    assert (started.get("prompts"), started["roles"]["explorer"]) == (None, None)


async def test_a_typed_prompt_can_be_restored_after_it_was_dropped_and_is_never_used_unasked(page, service, servers):
    await enter_key(page, servers.lead)
    text, restore = prompt(page).get_by_role("textbox"), button(prompt(page), "Restore my last")
    await fold(page, "Prompts").click()
    await expect(restore).to_be_hidden()
    await button(prompt(page), "Edit").click()
    await text.fill(TERSE)
    await button(prompt(page), "Use the built-in one").click()
    await restore.click()
    await expect(text).to_have_value(TERSE)

    await page.keyboard.press("Escape")
    await button(page, "More options…").click()
    await expect(fold(page, "Prompts")).to_have_text("Prompts: built-in")
    await fold(page, "Prompts").click()
    await button(prompt(page), "Edit").click()
    await expect(text).to_have_value(built_in("lead"))
    await restore.click()
    assert service.events(await start(page, LEVEL))[0]["prompts"] == {"lead": TERSE}


async def test_a_free_lead_with_paid_explorers_at_the_same_provider_is_not_free(page, service):
    with FakeProvider(play, key=None) as local, FakeProvider(play, key=THEIR_KEY) as paid:
        await enter_key(page, local, "compatible", key="")
        await expect(page.locator(".bound")).to_have_text("A local server with no key is free.")
        await fold(page, "Explorers").click()
        await add_key(page, paid, "compatible", THEIR_KEY, dialogs=1, by="Add their key")
        await expect(page.locator(".bound").first).to_contain_text("The explorers\u2019 model has no listed price")
        await start(page, LEVEL)
        await skip_to_result(page, "Solved")
    assert (len(local.requests), len(paid.requests)) == (2, 1)
    assert THEIR_KEY not in str([one.headers for one in local.requests])
    await expect(page.locator(".meter .reading")).to_contain_text(re.compile(r"^at most \$0\.\d+ of \$1.00"))
    await page.locator("#review-tab").click()
    await expect(page.locator(".report-card .roles li")).to_contain_text(
        ["Lead: free, 2 calls", "Explorers: at most $0."]
    )


async def test_continue_and_retry_keep_both_models_and_the_prompts_and_can_drop_them(page, service, servers):
    extras = {"explorer_temperature": 0.5, "explorer_price": {"input": 1, "output": 2}}
    extras["prompts"] = {"lead": TERSE, "explorer": "Look."}
    servers.explorer.script = lambda _: call("report", summary="No idea.", moves="", solves=False)
    run = start_run(service, options_of(servers, limits={"max_turns": 1, "max_parallel": 2}, **extras))
    parent = service.events(run["id"])
    await enter_key(page, servers.lead)
    await expect(button(page, "Start the run")).to_be_visible()
    await own(page, run)
    await page.goto(f"/runs/{run['id']}")
    await expect(page.locator(".continue")).to_contain_text("You are asked for the explorers\u2019 key.")
    await button(page, "Continue").click()
    await page.get_by_role("dialog", name="The explorers\u2019 key").get_by_label("API key").fill(THEIR_KEY)
    await button(page, "Check and continue").click()
    assert setup_of((await child_of(page, service, run["id"]))[0]) == setup_of(parent[0])

    await page.goto(f"/runs/{run['id']}")
    await button(page, "Options…").click()
    await button(page, "Start the run").click()
    assert setup_of((await child_of(page, service, run["id"]))[0]) == setup_of(parent[0])

    await page.goto(f"/runs/{run['id']}")
    await button(page, "Options…").click()
    for title in ("Explorers", "Prompts"):
        await fold(page, title).click()
    await menu(page, PLAY_ON).select_option("")
    await button(prompt(page), "Use the built-in one").click()
    await button(page, "Start the run").click()
    plain = (await child_of(page, service, run["id"]))[0]
    assert (plain.get("prompts"), plain["roles"]["explorer"]) == ({"explorer": "Look."}, plain["roles"]["lead"])


@pytest.mark.parametrize("refused", ["lookups", "script"], ids=["at the start", "in mid-play"])
async def test_a_refused_explorers_key_is_asked_for_and_the_leads_is_not(page, service, servers, refused):
    await hold_both_keys(page, service, servers)
    working = getattr(servers.explorer, refused)
    setattr(servers.explorer, refused, lambda _: HttpFault(401, message="Incorrect API key provided."))
    run = start_run(service, options_of(servers, limits={"max_turns": 1}))
    assert "bad_key" in [event.get("fault") for event in service.events(run["id"])]
    setattr(servers.explorer, refused, working)
    await own(page, run)
    await page.goto(f"/runs/{run['id']}")
    await button(page, "Continue").click()
    dialog = page.get_by_role("dialog", name="The explorers\u2019 key")
    await expect(dialog.get_by_label("Base URL")).to_have_value(servers.explorer.base_url("openai"))
    await expect(dialog.get_by_label("API key")).to_have_value("")
    await dialog.get_by_label("API key").fill(THEIR_KEY)
    await button(page, "Check and continue").click()
    assert (await child_of(page, service, run["id"]))[0]["roles"]["explorer"]["agent"] == CHEAP


async def test_entrants_with_one_lead_are_told_apart_by_their_explorers_and_prompts(page, service, servers):
    await hold_both_keys(page, service, servers)
    await page.goto(f"/race?level={LEVEL}")
    rows = [page.get_by_role("group", name=f"Entrant {letter}") for letter in "ABC"]
    for row in rows:
        await row.get_by_role("combobox", name="Agent").select_option(account_id(servers.lead, "anthropic"))
        await row.get_by_role("combobox", name="Mode", exact=True).select_option("explorers")
    await fold(rows[1], "Explorers").click()
    await rows[1].get_by_label(PLAY_ON).select_option(account_id(servers.explorer, "openai"))
    await rows[1].get_by_role("combobox", name=THEIR_MODEL).select_option("gpt-4.1")
    await fold(rows[2], "Prompts").click()
    await button(prompt(rows[2]), "Edit").click()
    await prompt(rows[2]).get_by_role("textbox").fill(TERSE)
    await expect_accessible(page)
    await button(page, "Start the race").click()
    await expect(page.locator(".lane > header small")).to_have_text(
        ["Explorers mode", re.compile("^Explorers on gpt-4.1"), re.compile("^Own prompts [0-9a-f]{8} · ")]
    )
    await expect(page.locator(".standings h2")).to_have_text("Results")
    assert [one.model for one in servers.explorer.requests] == ["gpt-4.1"]


async def test_a_sweep_of_variants_starts_resumes_and_shows_them_side_by_side(page, service, servers):
    name, release = f"a:b (max_turns) {MARKUP}", threading.Event()
    servers.explorer.script = lambda request: release.wait(30) and play(request)
    await hold_both_keys(page, service, servers)
    await page.goto("/sweep")
    await page.get_by_label("Name", exact=True).fill("cheap-or-not")
    await page.get_by_role("textbox", name="Levels").fill(LEVEL)
    for _ in range(2):
        await page.get_by_role("button", name="Add a model: Anthropic").click()
    row = page.locator(".player").first
    await fold(row, "Explorers").click()
    await row.get_by_label(PLAY_ON).select_option(account_id(servers.explorer, "openai"))
    await row.get_by_role("combobox", name=THEIR_MODEL).select_option("gpt-4.1")
    await row.get_by_label("Variant\u2019s name").fill(name)
    await page.locator(".player").last.get_by_label("Variant\u2019s name").fill("control")
    await expect(row.locator(".bound").first).to_contain_text("A run spends at most $1.00")
    await expect(page.locator(".total")).to_have_text("5 runs. At most $2.00.")
    await button(page, "Start the sweep").click()
    await servers.explorer.wait_for(requests=1)
    await button(page, "Stop").click()
    await expect(button(page, "Resume")).to_be_visible()
    release.set()
    await button(page, "Resume").click()
    await button(page, "Continue").click()
    await expect(page.locator(".sweep .title .status-tag")).to_have_text("Finished")

    rows = page.locator(".side-by-side tbody tr:not(.about)")
    await expect(rows).to_have_count(5)
    variant = rows.filter(has_text=name)
    await expect(variant.locator("+ .about")).to_contain_text(
        re.compile(r"· Anthropic at 127.0.0.1:\d+ \(explorers.*gpt-4.1.*explorers at http://127.0.0.1")
    )
    await expect(variant.locator("td")).to_contain_text(["100%", "1 of 1", "$0.", "2.0", "2.0"])
    await expect(page.locator(".comparisons")).to_contain_text(name)
    await expect(rows.filter(has_text="control")).to_have_count(2)
    await expect(page.locator(".comparisons")).to_contain_text("explorers\u2019 model")
    await expect(page.locator(".results")).not_to_contain_text("explorer_")
    await expect(page.locator(".plot .name")).to_contain_text(["a:b (max_t"])
    await expect(page.locator(".injected")).to_have_count(0)
    await page.set_viewport_size(PHONE)
    await expect_accessible(page)


async def test_an_owner_gives_up_the_failed_runs_that_keep_a_seed_back(page, service, servers):
    servers.lead.script = lambda _: HttpFault(402)
    model = "anthropic:claude-haiku-5-5"
    suite = {"name": "stuck", "levels": ["maze-fog/9x9@1"], "agents": ["planner", model], "modes": ["solo"]}
    suite["models"] = {model: {"base_url": servers.lead.base_url("anthropic")}}
    sweep = service.http.post("/api/sweeps", json=suite, headers={"X-Provider-Key-2": CANARY_KEY}).json()
    await page.goto("/")
    await own(page, sweep)
    await page.goto(f"/sweeps/{sweep['id']}")
    await expect(page.locator(".failures")).to_contain_text("1 waiting for other runs of their board")
    await button(page, "Give up the failures").click()
    await button(page, "Give them up").click()
    await expect(button(page, "Give up the failures")).to_be_hidden()
    await expect(button(page, "Retry 1 failure")).to_be_hidden()
    await expect(page.locator(".failures tbody tr", has_text="planner")).to_contain_text("1 run reviewed")
    variants = service.http.get(f"/api/sweeps/{sweep['id']}/failures").json()["variants"]
    assert [one["reviewed"] for one in variants] == [1, 0]


async def test_a_sweep_gives_one_key_number_to_an_address_however_it_is_written(service, servers):
    address = servers.explorer.base_url("openai")
    variants = [
        options_of(servers, name="explores", explorer_base_url=f"{address}/"),
        {"name": "leads", "agent": CHEAP, "base_url": address, "mode": "solo"},
    ]
    body = {"name": "spellings", "levels": [LEVEL], "variants": variants}
    keys = {"X-Provider-Key-1": CANARY_KEY, "X-Provider-Key-2": THEIR_KEY}
    assert service.http.post("/api/sweeps", json=body, headers=keys).is_success
    await servers.explorer.wait_for(requests=2)
    await servers.lead.wait_for(requests=2)


async def test_the_cost_plot_parts_costs_that_differ_twofold(page):
    await page.goto("/leaderboard")
    places = await page.evaluate(
        """async () => {
            const { drawCostPlot } = await import("/static/sweeps/plots.js");
            const solve_rate = { value: 1, low: 0.8, high: 1 };
            const entry = (cost) => ({ label: "v", figures: { solve_rate, cost_per_run_usd: cost } });
            const plot = drawCostPlot([0.009, 0.018].map(entry));
            return [...plot.querySelectorAll(".point")].map((point) => point.transform.baseVal[0].matrix.e);
        }"""
    )
    assert places[1] - places[0] > 120
