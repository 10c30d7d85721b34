"""The builder: a room made with presses alone, and drafts that are never lost."""

import json
import re
from itertools import pairwise
from pathlib import Path

import pytest
from playwright.async_api import expect

from puzzles.families.escape.editing import check, describe
from puzzles.registry import FAMILIES, find_level
from tests.puzzles.families.escape.manor import changed
from tests.web.pressing import point_on, touch_screen
from tests.web.routing import intercept
from tests.web.test_escape import play
from tests.web.visitor import PHONE, button, expect_accessible, menu

pytestmark = pytest.mark.asyncio(loop_scope="session")

STARTER = json.loads(describe().starter)
EDITS = Path(__file__).with_name("builder_edits.js").read_text()
WATCH_FAULTS = """() => {
    new MutationObserver(() => (window.shown = true)).observe(document.querySelector(".faults"), { childList: true });
}"""
FILL_STORAGE = """() => {
    for (let size = 2 ** 22, at = 0; size >= 1; at++) {
        try { localStorage.setItem(`filler${at}`, "x".repeat(size)); } catch { size /= 2; }
    }
}"""


def box(page, name):
    return page.get_by_role("textbox", name=name, exact=True)


def drawn(page, name):
    return page.locator(f'.room-picture [data-thing="{name}"]')


def listed(page, name):
    return button(page.locator(".outline"), name)


async def choose(page, name, label):
    await menu(page, name).select_option(label=label)


async def add(page, control, name):
    """What is added has its name selected, ready to be typed over."""
    await button(page, control).click()
    await page.keyboard.insert_text(name)


async def drag(page, start, end):
    await page.mouse.move(*start)
    await page.mouse.down()
    await page.mouse.move(*end, steps=2)
    await page.mouse.up()


async def expect_verdict(page, words):
    await expect(page.locator(".verdict:not([aria-busy])")).to_contain_text(words)


async def exported(page):
    async with page.expect_download() as download:
        await button(page, "Export").click()
    return (await (await download.value).path()).read_text("utf-8")


async def import_file(page, data):
    await button(page, "New or open").click()
    file = {"name": "room.json", "mimeType": "application/json", "buffer": data}
    await page.locator(".rooms-dialog input[type=file]").set_input_files(file)


async def test_a_teacher_builds_a_room_mends_its_fault_and_plays_it_to_the_end(page):
    await page.goto("/builder")
    await expect_verdict(page, "Par is 4 moves")
    await box(page, "Title").fill("The <b>Vault</b>")
    await add(page, "Add a room right of The study", "The wine cellar")
    await add(page, "Add a container", "Iron safe")
    await button(page, "Lock with a code").click()
    await expect(box(page, "Its code")).to_have_text("Iron safe code")
    await add(page, "Add a person", "Café owner")
    await box(page, "The player says").fill("What is the code?")
    await box(page, "The reply").fill("It begins with ")
    await menu(page, "Insert a secret in: The reply").focus()
    await choose(page, "Insert a secret in: The reply", "Iron safe code, no. 1")
    await page.keyboard.type(".")

    await listed(page, "Iron safe code").click()
    await choose(page, "What it is", "One entry of a list")
    await button(page, "Add a detail").click()
    await box(page, "Detail 2").fill("Colour")
    await box(page, "Colour").first.fill("Red")
    (entry, *_) = json.loads(await exported(page))["secrets"]["iron_safe_code"]["one_of"]
    assert entry == {"name": "APPLE", "colour": "Red"}
    for _ in range(4):
        await page.keyboard.press("Control+z")

    # The only clue to the safe goes into the safe.
    await drag(page, await point_on(drawn(page, "scrap-of-paper")), await point_on(drawn(page, "iron-safe")))
    await button(page.locator(".room-map"), "The study").click()
    await drawn(page, "brass-key").click()
    await page.get_by_label("Hidden until something reveals it").uncheck()
    await choose(page, "Where it is", "Iron safe")
    await expect_verdict(page, "It cannot be finished")
    fault = page.locator(".verdict .fault")
    await expect(fault).to_contain_text("found only through “Scrap of paper”, which is inside “Iron safe”")
    await expect(button(page.locator(".room-map"), "The wine cellar, has a fault")).to_be_visible()
    await expect_accessible(page)
    await button(page, "Play").click()
    await expect(page.locator(".notices")).to_contain_text("It cannot be played until")
    await listed(page, "Title and opening").click()
    await fault.click()
    await expect(page.locator(".inspector h2")).to_have_text("Scrap of paper")
    await expect(menu(page, "Where it is")).to_be_focused()
    await choose(page, "Where it is", "The wine cellar")
    await expect_verdict(page, "Par is 8 moves")

    await drawn(page, "iron-safe").press("Delete")
    await expect(page.locator(".notices")).to_contain_text("Deleted “Iron safe”, and 1 part that went with it")
    await expect_verdict(page, "Par is 5 moves")
    await page.reload()
    await button(page, "Undo").click()
    await page.keyboard.press("Control+z")
    await expect_verdict(page, "It cannot be finished")
    await button(page, "Redo").click()
    before = json.loads(await exported(page))["containers"]["iron-safe"]["x"]
    await drawn(page, "iron-safe").press("ArrowLeft")
    await page.keyboard.press("ArrowLeft")
    await box(page, "Name").fill("The strongbox")

    scenario = json.loads(await exported(page))
    assert (scenario["title"], list(scenario["rooms"])) == ("The <b>Vault</b>", ["study", "wine-cellar"])
    assert (scenario["containers"]["strongbox"]["x"], scenario["containers"]["strongbox"]["art"]) == (
        before - 4,
        "safe",
    )
    assert scenario["items"]["brass-key"]["in"] == "strongbox"
    assert scenario["clues"]["scrap-of-paper-clue"]["text"] == "The strongbox: the code is {iron_safe_code}."
    assert scenario["characters"]["cafe-owner"]["lines"] == {
        "what-is-code": {"say": "What is the code?", "text": "It begins with {iron_safe_code.1}."}
    }
    assert not re.search(r"[{}]|brass-key", await page.locator("main").inner_text())

    await button(page, "Play").click()
    await button(page, "Step inside").click()
    await play(page, ["go door", "read scrap-of-paper"])
    code = re.search(r"the code is (\d{4})", await page.locator(".notebook .clues").text_content())[1]
    rest = [f"enter {code} on strongbox", "open strongbox", "take brass-key", "go door"]
    await play(page, [*rest, "unlock front-door with brass-key", "escape"], 2, "front-door")
    await expect(page.locator(".outcome")).to_have_text("Solved")


async def test_every_room_comes_out_as_it_went_in_and_every_field_and_reference_can_be_edited(page):
    levels = [*FAMILIES["escape"].levels(), find_level("escape/mystery@42")]
    sources = [level.sealed[0].data.decode() for level in levels]
    await page.goto("/builder?from=escape/mystery@42")
    assert json.dumps(json.loads(await exported(page)), separators=(",", ":")) == sources[-1]

    change = {"needs": ["stick"], "text": "Changed."}
    manor = changed(
        objects__rug__changes=[change], rooms__hall__changes=[change], objectives={"go-on": {"text": "Go."}}
    )
    found = await page.evaluate(EDITS, [sources, json.dumps(manor)])
    assert [json.dumps(json.loads(text), separators=(",", ":")) for text in found["exported"]] == sources
    assert found["uneditable"] == ["Scenario.$schema", "Scenario.format"]
    for name, text in found["renamed"].items():
        assert check(text.encode()).par == 16, name
    for name, text in found["added"].items():
        assert check(text.encode()).status == "finishable", name
    assert check(found["added"]["locks"].encode()).unreachable == ()
    mystery = json.loads(found["added"]["mystery"])
    places = sorted(one["x"] for table in ("objects", "items", "documents") for one in mystery[table].values())
    assert min(right - left for left, right in pairwise(places)) >= 8
    assert mystery["secrets"]["who"]["one_of"] == [
        {"id": "madame-zoe", "name": "Madame Zoë"},
        {"id": "another-answer", "name": "Another answer"},
    ]
    assert (mystery["theory"]["why"]["answer"], list(mystery["secrets"])) == ("win-bet", ["who", "what", "how"])
    assert mystery["clues"]["diary-page-clue"]["text"] == "Why was it taken? To win a bet."
    for name, text in found["deleted"].items():
        messages = " ".join(one.message for one in check(text.encode()).faults)
        assert not re.search("There is no .* called|is no secret|not hidden", messages), name


async def test_a_faulty_file_from_windows_opens_with_its_faults_and_loses_nothing(page, console_errors):
    things = {"10": STARTER["objects"]["potted-plant"], "2": {"name": "Cup", "in": "study", "text": "A\xa0cup\u200d."}}
    odd = {"__proto__": {"9": 1, "1": [None]}, **STARTER, "objects": things | {"Big Vase": things["2"]}, "clues": 7}
    await page.goto("/builder")
    await box(page, "Title").fill("My own work")
    await import_file(page, b'{"rooms": {},}')
    await expect(page.locator(".rooms-dialog .alert")).to_contain_text("not valid JSON at line 1")
    assert "400" in console_errors.pop()
    await page.keyboard.press("Escape")
    await import_file(page, json.dumps(odd, indent="\t").replace("\n", "\r\n").encode("utf-16"))
    await expect_verdict(page, "3 faults to mend")
    text = await exported(page)
    assert (json.dumps(json.loads(text)), text.isascii()) == (json.dumps(odd), True)
    for left in ("2 faults", "1 fault", "It can be finished"):
        await page.locator(".faults button:not(.fault)").first.click()
        await expect_verdict(page, left)

    await button(page, "New or open").click()
    await page.locator(".draft", has_text="My own work").click()
    await expect(page.locator("h1")).to_have_text("My own work")
    await page.goto("/builder")
    await button(page, "Give to an agent").click()
    await expect(page.locator("dialog.picker")).to_contain_text("My own work")


async def test_a_late_check_a_second_tab_and_a_full_browser_lose_nothing(page):
    await page.goto("/builder")
    await expect_verdict(page, "Par is 4 moves")
    held = []
    await intercept(page, "**/check", lambda route: held.append(route), times=1)
    async with page.expect_request("**/check"):
        await box(page, "Opening text").fill("")
    await box(page, "Opening text").fill("Mended.")
    await page.evaluate(WATCH_FAULTS)
    await held[0].continue_()
    await expect_verdict(page, "Par is 4 moves")
    assert not await page.evaluate("window.shown")

    other = await page.context.new_page()
    try:
        await other.goto(page.url)
        await box(other, "Title").fill("From the other tab")
        await expect(page.locator("h1")).to_have_text("From the other tab")
        await page.evaluate(FILL_STORAGE)
        await box(page, "Opening text").fill("Too long to fit. " * 20)
        await expect(page.locator(".notices")).to_contain_text("storage is full")
        page.once("dialog", lambda dialog: dialog.accept())
        await page.reload()
        await expect(box(page, "Opening text")).to_contain_text("Too long to fit.")

        await page.evaluate(
            "Object.keys(localStorage).forEach(key => /^filler/.test(key) && localStorage.removeItem(key))"
        )
        await box(other, "Title").fill("Still the other tab")
        await page.wait_for_function("() => JSON.stringify(localStorage).includes('Still the other tab')")
        await box(page, "Title").fill("From this tab")
        await expect(page.locator(".notices")).to_contain_text("now a separate copy")
        await expect(other.locator("h1")).to_have_text("Still the other tab")
    finally:
        await other.close()


async def test_a_finger_moves_a_thing_and_joins_two_rooms(page):
    await page.set_viewport_size(PHONE)
    await page.goto("/builder?from=escape/five-small-moons")
    session = await page.context.new_cdp_session(page)

    async def swipe(start, end):
        for kind, points in (("touchStart", [start]), ("touchMove", [end]), ("touchEnd", [])):
            touches = [{"x": x, "y": y} for x, y in points]
            await session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})

    async with touch_screen(page) as tap:
        x, y = await point_on(drawn(page, "plate"))
        await swipe((x, y), (x - 120, y - 20))
        await tap(drawn(page, "front-door"))
        await expect(page.locator(".inspector h2")).to_have_text("Front door")
        x, y = await point_on(button(page.locator(".room-map"), "The dome"))
        await swipe((x, y), (x - 152, y + 84))
        await expect(page.locator(".inspector h2")).to_have_text("Door")
    await session.detach()
    scenario = json.loads(await exported(page))
    assert 25 < scenario["documents"]["plate"]["x"] < 35
    assert (scenario["exits"]["door"]["in"], scenario["exits"]["door"]["to"]) == ("dome", "library")
