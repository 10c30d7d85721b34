"""A browser's own agent plays through WebMCP. The tests stand in for it, with Chromium's `executeTool`."""

import asyncio
import base64
import json
import re

import pytest
from playwright.async_api import expect

from arcade.web_assets import needed_by, sheets_of
from puzzles.core.blobs import Picture
from puzzles.cursor.drags import read_drag
from puzzles.registry import pure_families
from puzzles.views import view_of
from tests.support.external import over_http
from tests.support.games import CORRIDOR, WAREHOUSE
from tests.web.routing import intercept
from tests.web.visitor import button, expect_accessible, finished_run

pytestmark = pytest.mark.asyncio(loop_scope="session")

NOTE_FREE_KEYS = """() => {
    window.free = [];
    addEventListener("keydown", event => event.defaultPrevented || free.push(event.key));
}"""
MARKUP = '<img src="x" class="injected">'
OFFERED = """async count => {
    while ((await document.modelContext.getTools()).length < count) await new Promise(done => setTimeout(done, 20));
    return (await document.modelContext.getTools()).map(({name, description, inputSchema}) =>
        ({name, description, inputSchema: typeof inputSchema === "string" ? JSON.parse(inputSchema) : inputSchema}));
}"""
EXECUTE = """async ([name, input]) => {
    const tool = (await document.modelContext.getTools()).find(one => one.name === name);
    const result = await document.modelContext.executeTool(tool, input);
    return [result, document.querySelector(".move-count")?.textContent, document.querySelector(".board")?.innerHTML];
}"""
TOOLS = 12


class ToolResult:
    """A tool's result, and the screen at the instant that it came."""

    def __init__(self, result, move_count, board):
        self.whole, self.move_count, self.board = result, move_count, board
        result = json.loads(result)
        self.text = result["content"][0]["text"]
        self.pictures = [block for block in result["content"] if block["type"] == "image"]
        self.facts = json.loads(result["content"][-1]["text"])
        self.ok = self.facts["ok"]
        assert self.ok != result["isError"]


@pytest.fixture
def page(webmcp_page):
    return webmcp_page


async def visit(page, address):
    await page.goto(address)
    return await page.evaluate(OFFERED, TOOLS)


async def use(page, tool, **arguments):
    return ToolResult(*await page.evaluate(EXECUTE, [tool, arguments]))


async def start(page, level, agent_name="Browser agent"):
    reply = await use(page, "start_run", level=level, agent_name=agent_name)
    assert reply.ok, reply.text
    return reply


def run_of(page):
    return page.url.rpartition("/")[2]


def journal(service, page, kind):
    events = service.http.get(f"/api/runs/{run_of(page)}/journal").json()
    return [event for event in events if event["type"] == kind]


async def test_the_tools_are_those_of_mcp_less_what_the_page_supplies(page, service):
    offered = {tool["name"]: tool for tool in await visit(page, "/runs")}
    async with over_http(service) as agent:
        listed = (await agent.client.list_tools()).tools
    assert offered.keys() == {tool.name for tool in listed}
    for tool in listed:
        schema, ticket = offered[tool.name]["inputSchema"], ("run", "owner_token", "agent_token")
        assert offered[tool.name]["description"] == tool.description
        assert schema["properties"] == {k: v for k, v in tool.input_schema["properties"].items() if k not in ticket}
        assert schema["required"] == [key for key in tool.input_schema.get("required", []) if key not in ticket]


async def test_every_family_takes_a_move_which_is_on_the_board_when_the_tool_returns(page, service):
    await page.emulate_media(reduced_motion="no-preference")
    await visit(page, "/")
    for family in pure_families().values():
        level = family.levels()[0]
        view = view_of(family, family.build(level, "seed"))
        before = await start(page, level.id)
        assert family.rules.strip() in before.text
        script = view.strategies()[0].script
        moves = (await use(page, "run_helper", code=script)).text.partition("moves:")[2].strip().splitlines()[0]
        if view.by_cursor:
            reply = await use(page, "drag", revision=0, **read_drag(moves.split()[0])._asdict())
        else:
            reply = await use(page, "act", revision=0, moves=view.world.parse(moves)[0])
        assert reply.ok, reply.text
        moved = journal(service, page, "moved")
        assert (reply.move_count.split()[0], {event["by"] for event in moved}) == (str(len(moved)), {"agent"})
        assert before.board != reply.board == (await use(page, "observe")).board, family.name
        assert bool(before.pictures) == family.needs_vision
        assert bool(reply.pictures) == (family.needs_vision and not reply.facts["outcome"])
        for picture in before.pictures + reply.pictures:
            assert Picture.read("", base64.b64decode(picture["data"])).media_type == picture["mimeType"]


async def test_a_web_task_is_played_on_the_screenshot_in_view(page, service):
    await visit(page, "/")
    opening = await start(page, "web/click-button@5")
    target = re.search(r'(e\d+) button "submit"', opening.text)[1]
    assert opening.pictures
    reply = await use(page, "act", revision=0, moves=f"click {target}")
    assert (reply.facts["outcome"], reply.move_count) == ("solved", "1 move")
    (moved,) = journal(service, page, "moved")
    assert "translate({},{})".format(*moved["patch"]["cursor"]) in reply.board
    await expect(page.locator(".agent-panel")).to_contain_text('Clicked the button "submit"')


async def test_start_run_takes_the_home_pages_place_and_back_returns_to_it(page, service):
    await visit(page, f"/?level={CORRIDOR}")
    await expect(page.get_by_role("dialog")).to_be_visible()
    idle = await use(page, "act", moves="r")
    assert (idle.ok, "Call start_run" in idle.text) == (False, True)
    assert WAREHOUSE in (await use(page, "list_levels", family="sokoban")).facts["levels"]

    reply = await start(page, WAREHOUSE, MARKUP)
    run = run_of(page)
    assert (reply.move_count, reply.facts["url"], reply.facts["revision"]) == (
        "0 moves",
        f"{service.url}/runs/{run}",
        0,
    )
    assert await page.evaluate(f"localStorage['arcade.owner.{run}']") not in reply.whole
    await expect(page.locator(".agent-panel h2")).to_have_text(f"{MARKUP} · self-declared")
    await expect(page.locator("dialog, .injected")).to_have_count(0)

    await use(page, "publish", observation="One crate.", plan="Go round it.")
    await use(page, "open_branch", question="From below?")
    await use(page, "act", branch="explorer-1", moves="drr")
    await expect(page.locator(".agent-panel .plan")).to_have_text("Go round it.")
    await expect(page.locator(".snapshots li")).to_have_text(re.compile(r"From below\?3 moves · solved"))
    await expect(page.get_by_role("link", name="Watch the full run")).to_have_attribute("href", f"/runs/{run}")
    await expect_accessible(page)
    assert (await use(page, "adopt", branch="explorer-1")).facts["outcome"] == "solved"
    await expect(page.locator(".standings .you b")).to_have_text(f"{MARKUP} · self-declared")
    assert "ended as solved" in (await use(page, "act", moves="r")).text

    await page.go_back()
    await expect(page.locator(".home")).to_contain_text("This browser\u2019s own agent can play too")
    await page.evaluate(OFFERED, TOOLS)
    await page.go_forward()
    await expect(page.locator(".standings")).to_be_visible()


@pytest.mark.parametrize("address", ["/teach?present=1", "/runs/{run}/present", f"/play?level={CORRIDOR}"])
async def test_a_screen_that_was_unmounted_releases_the_keys_and_the_address(page, service, address):
    await visit(page, address.format(run=finished_run(service, WAREHOUSE)[0]))
    await start(page, WAREHOUSE)
    run, runs = page.url, service.http.get("/api/runs").json()[0]["id"]
    await page.evaluate(NOTE_FREE_KEYS)
    for key in ("Space", "Escape", "PageDown", "End"):
        await page.keyboard.press(key)
    assert await page.evaluate("free") == [" ", "Escape", "PageDown", "End"]
    await page.keyboard.press("ArrowRight")
    await expect(page.locator(".move-count")).to_have_text("1 move")
    assert (page.url, service.http.get("/api/runs").json()[0]["id"]) == (run, runs)
    sheets = await page.evaluate("[...document.styleSheets].map(({href}) => href.replace(/.*@\\w+./, ''))")
    assert sheets == sheets_of(needed_by("app.js", "screens/play.js", "boards/sokoban/renderer.js"))
    await expect(page.locator("html.presenting")).to_have_count(0)


async def test_a_person_and_an_agent_share_a_board_and_neither_acts_on_a_stale_one(page, service):
    await visit(page, f"/play?level={WAREHOUSE}")
    await expect(page.locator(".agent-panel")).to_be_hidden()
    assert (await use(page, "act", moves="r", revision=0)).ok
    await page.keyboard.press("ArrowRight")
    await expect(page.locator(".turns li")).to_have_text(["Agent→1", "You→2"])

    stale = await use(page, "act", moves="l", revision=1)
    assert (stale.ok, stale.facts["revision"], stale.text[:16]) == (False, 2, "Nothing was done")
    for arguments, advice in [({"moves": 3}, "moves: it must be text"), ({}, "moves: it is missing")]:
        bad = await use(page, "act", **arguments)
        assert (bad.ok, advice in bad.text) == (False, True)

    # The person undoes while the agent's move is on its way, and so before they can have seen it.
    async def undo_first(route):
        await button(page, "Undo").click()
        await route.continue_()

    await intercept(page, "**/mcp", undo_first, times=1)
    assert (await use(page, "act", moves="l", revision=2)).ok
    await expect(page.locator("div.caption")).to_contain_text("changed from somewhere else")
    assert [event["by"] for event in journal(service, page, "moved")] == ["agent", "person", "agent"]
    assert journal(service, page, "rewound") == []

    await page.goto(f"/runs/{run_of(page)}")
    await button(page, "Skip to the end").click()
    await expect(page.locator(".entry.moved small")).to_have_text(
        [f"1 move · by {mover}" for mover in ("the agent", "a person", "the agent")]
    )


async def test_a_lost_connection_is_a_result_and_the_next_call_works(page, console_errors):
    await visit(page, f"/play?level={WAREHOUSE}")
    for path in ("**/api/runs", "**/mcp"):
        await intercept(page, path, lambda route: route.abort(), times=1)
        reply = await use(page, "act", moves="r")
        assert (reply.ok, "not answering" in reply.text) == (False, True)
    assert "may have got through" in reply.text
    both = await asyncio.gather(*(use(page, "act", moves="r", revision=0) for _ in range(2)))
    assert sorted((reply.ok, reply.move_count) for reply in both) == [(False, "1 move"), (True, "1 move")]
    assert ["ERR_FAILED" in console_errors.pop() for _ in range(2)] == [True, True]


async def test_the_page_keeps_its_agents_runs_in_one_row_and_never_shows_the_token(page, service):
    reply = []
    for _ in range(2):
        offered = await visit(page, "/")
        reply.append((await start(page, CORRIDOR, "Regular")).whole)
    token = await page.evaluate("localStorage['arcade.agent-token']")
    assert token not in str(reply)
    assert "agent_token" not in str(offered)
    contests = service.http.get("/api/outside-leaderboard", params={"level": CORRIDOR}).json()
    assert [row["runs"] for one in contests for row in one["standings"] if row["agent_name"] == "Regular"] == [2]
