"""A judge with two minutes and a key. The model is a script on loopback."""

import json
import re

import pytest
from playwright.async_api import expect

from tests.support.provider import (
    CANARY_REASONING,
    UNKNOWN_MODEL,
    Answer,
    Call,
    FakeProvider,
    HttpFault,
    call,
    in_order,
)
from tests.support.service import arcade
from tests.web.routing import intercept
from tests.web.visitor import (
    LAPTOP,
    account_id,
    button,
    enter_key,
    expect_accessible,
    menu,
    own,
    run_shown,
    skip_to_result,
)

pytestmark = pytest.mark.asyncio(loop_scope="session")

KEY = "sk-ant-the-judges-own-key"
COUNT_ACTIONS = """() => {
    sessionStorage.actions = "";
    for (const type of ["paste", "click", "change"])
        addEventListener(type, event => { if (event.isTrusted) sessionStorage.actions += `${type} `; }, true);
}"""


async def paste(page, text):
    await page.evaluate("text => navigator.clipboard.writeText(text)", text)
    await page.keyboard.press("ControlOrMeta+v")


async def paste_key(page):
    await page.goto("/")
    await expect(page.get_by_label("Have a key?")).to_be_visible()
    await paste(page, KEY)


async def divert(page, server, provider):
    """Make the test's server stand in for the provider's own address, and list each request that the page posts."""
    posted = []

    async def reroute(route):
        request = route.request
        if request.method != "POST":
            return await route.continue_()
        body = request.post_data_json
        posted.append((request.url.rpartition("/")[2], body.get("provider"), body.get("base_url")))
        return await route.continue_(post_data={**body, "base_url": server.base_url(provider)})

    await intercept(page, "**/api/**", reroute)
    return posted


@pytest.mark.parametrize(
    ("key", "provider", "model", "actions"),
    [
        (KEY, "anthropic", "claude-sonnet-5-5", ["paste", "click"]),
        ("sk-a-key-of-who-knows-whom", "openai", "gpt-6.2-sol", ["paste", "click", "click"]),
    ],
)
async def test_a_pasted_key_is_a_running_agent_in_three_actions_or_fewer(page, service, key, provider, model, actions):
    with FakeProvider(in_order(call("give_up", reason="Seen enough.")), key=key) as server:
        posted = await divert(page, server, provider)
        await page.goto("/")
        await expect(page.get_by_label("Have a key?")).to_be_in_viewport()
        await page.evaluate(COUNT_ACTIONS)
        await paste(page, f" {key}\n")
        if provider == "openai":
            await expect(page.get_by_role("dialog")).to_contain_text("passes it only to OpenAI")
            assert posted == []
            await button(page, "Check the key").click()
        await expect(page.locator(".quick-start")).to_contain_text("A run spends at most $1.00")
        await expect_accessible(page)
        assert server.requests == []
        assert key not in await page.content()
        await page.locator(".quick-start .primary").click()
        await page.wait_for_url("**/runs/*")
        assert (await page.evaluate("sessionStorage.actions")).split() == actions
        await skip_to_result(page, "Gave up")
    assert posted == [("models", provider, None), ("runs", None, None)]
    started = service.events(run_shown(page))[0]
    assert (started["agent"], started["limits"]["max_cost"]) == (f"{provider}:{model}", 1)


async def test_a_model_that_needs_20_000_tokens_to_think_wins_from_the_one_click_start(page, service):
    status = service.http.get("/api/status").json()
    moves = json.loads(arcade(service.data, "solve", status["featured"], "--json").stdout)["solution"]
    with FakeProvider(in_order(Answer(calls=[Call("act", {"moves": moves})], thinking=20_000)), key=KEY) as server:
        await divert(page, server, "anthropic")
        await page.set_viewport_size(LAPTOP)
        await paste_key(page)
        await expect(page.locator(".quick-run")).to_contain_text("Your key is ready")
        await expect(page.locator(".quick-run")).to_contain_text(re.compile(r"\$[\d.]+ in and \$[\d.]+ out"))
        await expect(page.locator(".quick-run")).to_be_in_viewport(ratio=1)
        await expect(menu(page, "Effort")).to_have_value("low")
        model = await menu(page, "Model").input_value()
        await page.keyboard.press("Enter")
        await page.wait_for_url("**/runs/*")
        await skip_to_result(page, "Solved")
    assert [(request.model, request.effort) for request in server.requests] == [(model, "low")]
    started, *_, finished = service.events(run_shown(page))
    assert started["limits"] == status["limits"]
    assert finished["usage"]["output"] > 20_000
    assert CANARY_REASONING not in await page.content()


async def test_the_choice_of_model_and_effort_outlasts_the_key_and_is_shared_with_the_picker(page):
    with FakeProvider(in_order(call("give_up", reason="Seen enough.")), key=KEY) as server:
        await divert(page, server, "anthropic")
        await paste_key(page)
        await menu(page, "Model").select_option("claude-haiku-4-5")
        await expect(menu(page, "Effort")).to_have_count(0)
        await menu(page, "Model").select_option(UNKNOWN_MODEL)
        await expect(page.locator(".quick-run")).to_contain_text("assumed to cost at most $")
        await menu(page, "Effort").select_option("high")
        await button(page, "More options…").click()
        await expect(menu(page, "Model")).to_have_value(UNKNOWN_MODEL)
        await menu(page, "Model").select_option("claude-haiku-5-5")
        await button(page, "Close").click()
        await expect(page.locator(".quick-run .primary")).to_contain_text(re.compile("haiku.5.5", re.IGNORECASE))

        await page.evaluate("sessionStorage.clear()")
        await paste_key(page)
        await page.locator(".quick-run .primary").click()
        await server.wait_for(requests=1)
        await page.wait_for_url("**/runs/*")
    assert (server.requests[0].model, server.requests[0].effort) == ("claude-haiku-5-5", "high")
    assert KEY not in await page.evaluate("JSON.stringify(localStorage)")


@pytest.mark.parametrize(
    ("status", "words"), [(404, "The key could not be checked"), (403, "This account is on hold.")]
)
async def test_a_key_is_called_ready_only_once_it_has_been_checked(page, console_errors, status, words):
    with FakeProvider(key=KEY, lookups=lambda _: HttpFault(status, message="This account is on hold.")) as server:
        await divert(page, server, "anthropic")
        await paste_key(page)
        await expect(page.locator(".quick-start")).to_contain_text(words)
    await expect(page.locator(".quick-start")).not_to_contain_text("Your key is ready")
    if status == 403:
        assert "400" in console_errors.pop()


@pytest.mark.parametrize("pasted", [True, False])
async def test_a_workspace_id_is_asked_for_and_goes_wherever_its_key_does(page, console_errors, pasted):
    refusals = iter([HttpFault(400, message="This key needs the anthropic-workspace-id header.")])
    with FakeProvider(
        in_order(call("give_up", reason="Seen enough.")), key=KEY, lookups=lambda _: next(refusals, None)
    ) as server:
        if pasted:
            await divert(page, server, "anthropic")
            await paste_key(page)
        else:
            await enter_key(page, server, key=KEY)
        await expect(page.get_by_role("dialog")).to_contain_text("anthropic-workspace-id")
        assert "400" in console_errors.pop()
        await page.get_by_label("Workspace id").fill("wrkspc_01")
        await button(page, "Check the key").click()
        if pasted:
            await page.locator(".quick-run .primary").click()
            await page.wait_for_url("**/runs/*")
            await server.wait_for(requests=1)
        else:
            await expect(button(page, "Start the run")).to_be_visible()
            await page.goto("/race?level=maze/front-door")
            await menu(page, "Agent").first.select_option(account_id(server, "anthropic"))
            await button(page, "Start the race").click()
            await server.wait_for(requests=1)
            await page.wait_for_url("**/races/*")
            await page.goto("/sweep")
            await page.get_by_role("button", name="Add a model").click()
            await page.get_by_label("The planner, as a baseline").uncheck()
            await button(page, "Start the sweep").click()
            await server.wait_for(requests=2)
            await page.get_by_role("button", name="Stop").click()
    assert {request.headers["anthropic-workspace-id"] for request in server.requests} == {"wrkspc_01"}


async def test_a_level_leads_to_playing_and_racing_and_ones_own_game_is_taken_up_from_the_list(page, service):
    await page.goto("/?level=klotski/red-donkey")
    await page.get_by_role("radio", name="Cursor").check()
    for name, path in {"Play it yourself": "/play", "Race on this level": "/race"}.items():
        link = page.get_by_role("link", name=name)
        await expect(link).to_have_attribute("href", f"{path}?level=klotski-cursor/red-donkey")
    await link.click()
    await expect(page.locator(".race-setup").get_by_role("radio", name="Cursor")).to_be_checked()

    theirs, mine = (service.start_run("maze/front-door", agent="external") for _ in range(2))
    await own(page, mine)
    await page.goto("/runs")
    await expect(page.locator(".history .title").nth(0)).to_have_attribute("href", f"/play/{mine['id']}")
    await expect(page.locator(".history .title").nth(1)).to_have_attribute("href", f"/runs/{theirs['id']}")
