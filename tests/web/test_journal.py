"""A researcher who looks for one explorer's mistake. The model is a script on loopback."""

import pytest
from playwright.async_api import expect

from tests.support.games import WAREHOUSE
from tests.support.provider import CANARY_KEY, MODEL_IDS, FakeProvider
from tests.support.scripts import BLUNDER
from tests.web.routing import hold
from tests.web.visitor import button, expect_accessible, journal_seqs, menu

pytestmark = pytest.mark.asyncio(loop_scope="session")

MARKED = """() => [...CSS.highlights.get("found")].map(found => {
    const range = new Range();
    range.setStart(found.startContainer, found.startOffset);
    range.setEnd(found.endContainer, found.endOffset);
    return String(range);
})"""
COUNT_ENTRIES = """list => {
    window.counts = [];
    new MutationObserver(() => counts.push(list.children.length)).observe(list, { childList: true });
}"""
COLOURED = """async code => {
    const block = (await import("/static/run/python.js")).drawPython(code);
    const tokens = [...block.querySelectorAll("[class^=py-]")];
    return [block.textContent, tokens.map(one => [one.className.slice(3), one.textContent])];
}"""


@pytest.fixture(scope="module")
def blunder(service):
    with FakeProvider(BLUNDER) as server:
        agent, address = f"anthropic:{MODEL_IDS['anthropic']}", server.base_url("anthropic")
        run = service.start_run(WAREHOUSE, CANARY_KEY, agent=agent, base_url=address, observation="both")["id"]
        return run, service.events(run)


def of(events, kind, branch):
    return [event for event in events if (event["type"], event["branch"]) == (kind, branch)]


async def test_filters_and_search_lead_to_an_explorers_mistake_ahead_of_the_cursor(page, blunder):
    run, events = blunder
    walk, push = of(events, "moved", "explorer-1")
    [report] = of(events, "branch_reported", "explorer-1")
    await page.goto(f"/runs/{run}#e1")
    await page.get_by_label("Problems only").check()
    # The tick box has the focus, and no use for an arrow key.
    await page.keyboard.press("ArrowRight")
    await expect(page.locator(".position .permalink")).not_to_have_attribute("href", "#e1")
    await menu(page, "Branch").select_option("explorer-1")
    await expect(page.locator(".entry.ahead .grade.fatal")).to_be_visible()
    assert await journal_seqs(page) == [walk["seq"], report["seq"]]
    await button(page, "Next match").click()
    await expect(page.locator(".main-board .board-title")).to_contain_text("Explorer 1")
    await expect(page.locator(".entry .here")).to_have_attribute("href", f"#e{push['seq']}")
    await expect(page.locator(".event-filter")).to_contain_text("1 of 2 matches")
    await page.locator(f".moves a[href='#e{walk['seq']}']").click()
    await expect(page.locator(".main-board .move-count")).to_have_text("1 move")
    assert page.url.endswith(f"#e{walk['seq']}")
    await expect_accessible(page)

    await button(page, "Clear").click()
    await menu(page, "Kind of event").select_option("Helpers")
    await page.get_by_role("searchbox").fill("PRINT('d")
    await expect(page.locator(".entry .snippet")).to_contain_text("print('d r r')")
    await page.keyboard.press("Enter")
    await expect(page.locator(".entry.current .python .py-string")).to_be_visible()
    assert set(await page.evaluate(MARKED)) == {"print('d"}
    await button(page, "Beside its output").click()
    await expect(page.get_by_role("dialog").locator("pre")).to_have_text(["print('d r r')", "d r r"])
    await page.keyboard.press("Escape")
    await page.get_by_role("searchbox").fill(".*")
    await expect(page.locator(".journal")).to_contain_text("Nothing in this run matches.")


async def test_no_entry_goes_missing_while_the_review_adds_its_grades(page, blunder):
    run, events = blunder
    released = await hold(page, "**/review")
    await page.goto(f"/runs/{run}#e{len(events)}")
    await expect(page.locator(".entry.run_finished")).to_be_attached()
    before = await journal_seqs(page)
    await page.locator(".entries").evaluate(COUNT_ENTRIES)
    released.set()
    await expect(page.locator(".entry .grade.fatal").first).to_be_attached()
    assert set(await page.evaluate("counts")) == {len(before)}


async def test_a_call_shows_exactly_what_its_own_branch_was_sent(page, blunder):
    run, events = blunder
    first, second = of(events, "prompted", "explorer-1")
    await page.goto(f"/runs/{run}/trace#e{second['seq']}")
    await page.locator(".row:target").get_by_role("button", name="What the model saw").click()
    dialog = page.get_by_role("dialog")
    await expect(dialog.locator("h3")).to_have_text(["Result of act"])
    await button(page, "Whole conversation").click()
    assert await dialog.locator("pre").all_text_contents() == [
        first["system"],
        first["messages"][0]["text"],
        "act " + of(events, "replied", "explorer-1")[0]["tool_calls"][0]["arguments"],
        second["messages"][0]["text"],
    ]
    picture = dialog.locator("img").last
    await picture.scroll_into_view_if_needed()
    await expect(dialog.locator("figcaption").last).to_contain_text("pixels")
    assert second["messages"][0]["pictures"][0]["hash"] in await picture.get_attribute("src")
    assert await picture.evaluate("image => image.width === image.naturalWidth")
    await expect_accessible(page)
    await button(page, f"{len(first['tools'])} tools").click()
    await expect(dialog.locator("h3")).to_have_text([tool["name"] for tool in first["tools"]])

    code = "if x: # \"no\"\n    f(\"a#\\\"\", 1.5, '''<b>\nif''')\n\"open"
    assert await page.evaluate(COLOURED, code) == [
        code,
        [
            ["keyword", "if"],
            ["comment", '# "no"'],
            ["call", "f"],
            ["string", '"a#\\""'],
            ["constant", "1.5"],
            ["string", "'''<b>\n"],
            ["string", "if'''"],
            ["string", '"open'],
        ],
    ]


async def test_a_long_run_draws_only_what_is_near_and_still_finds_the_rest(page, service):
    run = service.start_run(WAREHOUSE, agent="external")
    headers = {"Authorization": f"Bearer {run['owner_token']}"}
    service.http.post(f"/api/runs/{run['id']}/tools/act", json={"moves": "400(du)rd"}, headers=headers)
    service.stop(run)
    fatal = of(service.events(run["id"]), "moved", "lead")[-1]["seq"]

    await page.goto(f"/runs/{run['id']}/trace#e500")
    await expect(page.locator("#e500:target")).to_be_in_viewport()
    await expect(page.locator(f"#e{fatal}")).to_have_count(0)
    await page.get_by_label("Problems only").check()
    await expect(page.locator(".row .head")).to_contain_text(["Moved dfatal", "Stopped"])
    await page.evaluate("location.hash = 'e300'")
    await expect(page.locator("#e300:target")).to_be_in_viewport()

    await page.goto(f"/runs/{run['id']}#e{fatal}")
    await page.get_by_role("link", name="720 earlier…").click()
    await expect(page.locator(".main-board .move-count")).to_have_text("720 moves")
    await expect(page.locator(".entry .moves")).to_contain_text("…82 more")
