"""A judge with two minutes and a key. The model is a script on loopback."""

import pytest
from playwright.async_api import expect

from tests.support.provider import FakeProvider, call, in_order
from tests.web.visitor import button, expect_accessible, skip_to_result

pytestmark = pytest.mark.asyncio(loop_scope="session")

COUNT_ACTIONS = """() => {
    sessionStorage.actions = "";
    for (const type of ["paste", "click", "change"])
        addEventListener(type, event => { if (event.isTrusted) sessionStorage.actions += `${type} `; }, true);
}"""


async def paste(page, text):
    await page.evaluate("text => navigator.clipboard.writeText(text)", text)
    await page.keyboard.press("ControlOrMeta+v")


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

    await page.route("**/api/**", reroute)
    return posted


@pytest.mark.parametrize(
    ("key", "provider", "model", "actions"),
    [
        ("sk-ant-the-judges-own-key", "anthropic", "claude-sonnet-5-5", ["paste", "click"]),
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
        await expect(page.locator(".coin-slot")).to_contain_text("Spends at most $1.00")
        await expect_accessible(page)
        assert server.requests == []
        assert key not in await page.content()
        await page.locator(".coin-slot .primary").click()
        await page.wait_for_url("**/runs/*")
        assert (await page.evaluate("sessionStorage.actions")).split() == actions
        await skip_to_result(page, "Gave up")
    assert posted == [("models", provider, None), ("runs", None, None)]
    started = service.events(page.url.rpartition("/")[2].partition("#")[0])[0]
    assert (started["agent"], started["limits"]["max_cost"]) == (f"{provider}:{model}", 1)


async def test_a_level_leads_to_playing_and_racing_and_ones_own_game_is_taken_up_from_the_list(page, service):
    await page.goto("/?level=klotski/red-donkey")
    await page.get_by_role("radio", name="Cursor").check()
    for name, path in {"Play it yourself": "/play", "Race on this level": "/race"}.items():
        link = page.get_by_role("link", name=name)
        await expect(link).to_have_attribute("href", f"{path}?level=klotski-cursor/red-donkey")
    await link.click()
    await expect(page.locator(".race-setup").get_by_role("radio", name="Cursor")).to_be_checked()

    theirs, mine = (service.start_run("maze/front-door", agent="external") for _ in range(2))
    await page.evaluate("run => localStorage.setItem(`arcade.owner.${run.id}`, run.owner_token)", mine)
    await page.goto("/runs")
    await expect(page.locator(".history .title").nth(0)).to_have_attribute("href", f"/play/{mine['id']}")
    await expect(page.locator(".history .title").nth(1)).to_have_attribute("href", f"/runs/{theirs['id']}")
