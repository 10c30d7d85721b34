"""An MCP agent's runs, as a browser with no WebMCP shows them."""

import pytest
from playwright.async_api import expect

from tests.support.external import over_http
from tests.support.games import WAREHOUSE
from tests.web.routing import intercept
from tests.web.visitor import button, expect_accessible, expect_result

pytestmark = pytest.mark.asyncio(loop_scope="session")

MARKUP = '<img src="x" class="injected">'
NAMED = f"{MARKUP} · self-declared"


async def test_without_webmcp_the_page_asks_for_nothing_of_it(page, service):
    asked = []

    async def note(route):
        asked.append(route.request.url)
        await route.continue_()

    await page.route("**/*", note)
    await page.goto("/")
    assert not await page.evaluate("'modelContext' in document")
    await expect(page.locator(".own-agent code")).to_have_text([f"{service.url}/mcp", "/PATH/TO/arcade mcp"])
    await page.goto(f"/play?level={WAREHOUSE}")
    await page.get_by_role("application").press("ArrowRight")
    await expect(page.locator(".move-count")).to_have_text("1 move")
    await expect(page.locator(".agent-panel")).to_be_hidden()
    assert any("play/game.js" in url for url in asked)
    assert [url for url in asked if "mcp" in url] == []


async def test_a_person_cannot_undo_a_move_that_they_have_not_seen(page, service):
    async with over_http(service) as agent:
        await agent.start(WAREHOUSE)
        await agent("act", moves="r")
        await page.evaluate("({run, owner_token}) => localStorage[`arcade.owner.${run}`] = owner_token", agent.ticket)
        await page.goto(f"/play/{agent.run}")

        async def move_first(route):
            await agent("act", moves="r")
            await route.continue_()

        await intercept(page, "**/tools/rewind", move_first, times=1)
        await button(page, "Undo").click()
        await expect(page.locator("div.caption")).to_contain_text("changed from somewhere else")
    await expect(page.locator(".move-count")).to_have_text("2 moves")
    await button(page, "Undo").click()
    await expect(page.locator(".turns li")).to_have_text(["Agent→1"])


async def test_a_name_is_text_marked_self_declared_from_the_live_run_to_the_leaderboard(page, service, tmp_path):
    async with over_http(service) as agent:
        await agent.start("maze/9x9@808", MARKUP)
        await agent("act", moves="u")
        await agent("give_up", reason="Lost.")
        await agent.start(WAREHOUSE, MARKUP, mode="explorers")
        await page.goto(f"/runs/{agent.run}")
        await expect(page.locator(".heading")).to_contain_text(NAMED)
        await agent("open_branch", question="From below?")
        await agent("act", branch="explorer-1", moves="drr")
        await expect(page.locator(".explorer")).to_contain_text("3 moves, solved")
        await agent("adopt", branch="explorer-1")
        await expect_result(page, "Solved")

    replay = tmp_path / "replay.html"
    replay.write_bytes(service.http.get(f"/api/runs/{agent.run}/export?format=html").content)
    assert "webmcp" not in replay.read_text()
    for address in (f"/runs/{agent.run}", f"/runs/{agent.run}/trace", "/runs", replay.as_uri()):
        await page.goto(address)
        shown = page.locator(".history li").first if address == "/runs" else page.locator("main")
        await expect(shown).to_contain_text(NAMED)
        await expect(shown).to_contain_text("cost unknown", ignore_case=True)
        await expect(shown).not_to_contain_text("$0")

    await page.set_viewport_size({"width": 360, "height": 740})
    await page.goto("/leaderboard")
    won, lost = (
        page.locator(".external-leaderboard .group", has_text=level).first for level in (WAREHOUSE, "maze/9x9@808")
    )
    await expect(won.locator("tbody th")).to_contain_text(f"1{MARKUP}owner ")
    await expect(won.get_by_role("link", name="3 moves")).to_have_attribute("href", f"/runs/{agent.run}")
    await expect(lost).to_contain_text("None that ranks")
    await expect(page.locator(".injected")).to_have_count(0)
    await expect_accessible(page)


async def test_a_large_board_that_is_stored_as_edits_is_shown_as_the_player_saw_it(page, service):
    run = service.start_run("maze/101x101@1", agent="external")
    owner, act = {"Authorization": f"Bearer {run['owner_token']}"}, f"/api/runs/{run['id']}/tools/act"
    answers = [service.http.post(act, json={"moves": move}, headers=owner).json() for move in "lurdr"]
    service.stop(run)
    observed = [event for event in service.events(run["id"]) if event["type"] == "observed"]
    assert any(event.get("edits") for event in observed)
    await page.goto(f"/runs/{run['id']}/trace#e{observed[-1]['seq']}")
    await page.locator(".row:target").get_by_role("button", name="Full size").click()
    assert await page.locator("dialog pre").text_content() == answers[-1]["text"].partition("\n\n")[2]
