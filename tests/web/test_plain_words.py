"""What a person reads has names and sentences, and none of the engine's ids or the validator's words."""

import json
import re
from io import BytesIO
from zipfile import ZipFile

import pytest
from playwright.async_api import expect

from arcade.journal.values import RunLimits
from puzzles.registry import find_level
from tests.support.games import CORRIDOR, WAREHOUSE
from tests.support.provider import CANARY_KEY, FakeProvider
from tests.web.visitor import add_key, button, finished_run, own, use_tools

pytestmark = pytest.mark.asyncio(loop_scope="session")

MYSTERY = "escape/the-lantern-house"
SCENARIO = json.loads(find_level(MYSTERY).sealed[0].data)
KINDS = ("rooms", "exits", "objects", "containers", "items", "documents", "characters", "clues")
IDS = "|".join(name for kind in KINDS for name in SCENARIO.get(kind, ()) if "-" in name)
RAW = re.compile(rf"\b({IDS}|explorer-\d|own-\w+|[a-z]+_[a-z]+|null|undefined)\b")
# What a helper printed is shown as it was.
SHOWN = """() => {
    for (const output of document.querySelectorAll("pre")) output.textContent = "";
    const hints = [...document.querySelectorAll("[title], [aria-label]")].flatMap(one => [one.title, one.ariaLabel]);
    return [document.body.innerText, ...hints.filter(Boolean)].join("\\n");
}"""


async def expect_no_ids(page):
    assert [line for line in (await page.evaluate(SHOWN)).splitlines() if RAW.search(line)] == []


async def test_the_mysterys_things_have_their_names_in_the_journal_the_lessons_and_the_review(page, service):
    run, events = finished_run(service, MYSTERY)
    refusal = next(
        one for one in events if one["type"] == "rejected" and one["branch"] == "lead" and "-" in one["move"]
    )
    await page.goto(f"/runs/{run}#e{refusal['seq']}")
    await expect(page.locator(".main-board .subtitle .bad")).to_be_visible()
    await expect(page.locator(".entry.rejected").first).to_be_attached()
    await expect_no_ids(page)
    await button(page, "Skip to the end").click()
    await page.get_by_role("tab", name="Review").click()
    await expect(page.locator(".move-list a").first).to_be_attached()
    await expect(page.locator(".agent-state li").first).to_contain_text(": refused.")
    await expect_no_ids(page)


async def test_a_class_that_looks_about_an_escape_room_is_exploring(page, service):
    run, _ = finished_run(service, MYSTERY)
    await page.goto(f"/runs/{run}/present")
    await button(page, "Ask the class").click()
    locked = next(
        lock["on"]
        for lock in SCENARIO["locks"].values()
        if SCENARIO["exits"].get(lock["on"], {}).get("in") == SCENARIO["start"]
    )
    typed = page.get_by_label("Type a move")
    await typed.fill(f"go {locked}")
    await typed.press("Enter")
    await expect(page.locator(".question .alert")).to_contain_text("is locked")
    await expect_no_ids(page)
    await typed.fill("look")
    await typed.press("Enter")
    await expect(page.locator(".guess-card").first).to_contain_text("○ ExploringLook around")
    await expect_no_ids(page)


async def test_a_persons_game_is_played_by_hand_until_an_agent_joins(page, service):
    (level,) = service.http.post("/api/levels?name=hall.xsb", content="#######\n#@ $ .#\n#######\n").json()["ids"]
    run = service.start_run(level, agent="external")
    use_tools(service, run, ("act", {"moves": "r"}))
    for address in ("/runs", f"/runs/{run['id']}/present", f"/runs/{run['id']}/trace", f"/runs/{run['id']}"):
        await page.goto(address)
        shown = page.locator(f"[data-key={run['id']}]" if address == "/runs" else "main")
        await expect(shown).to_contain_text("Played by hand")
        await expect(shown).not_to_contain_text(re.compile("outside|Team mode|cost unknown|own-", re.IGNORECASE))
    use_tools(service, run, ("act", {"moves": "r", "by": "agent"}))
    await expect(page.locator(".heading")).to_contain_text("Played by hand, with an agent")
    await expect(page.locator(".meter")).to_contain_text("Cost unknown")
    service.stop(run)


async def test_a_cap_that_is_too_high_is_explained_by_the_form_and_by_the_service(page, console_errors):
    await page.goto("/race")
    with FakeProvider() as server:
        await add_key(page, server, "anthropic", CANARY_KEY)
    bounds = RunLimits.model_json_schema()["properties"]
    shown = await page.locator(".caps input").evaluate_all("inputs => inputs.map(input => Number(input.max))")
    names = ("cost", "tokens", "turns", "seconds", "reply_tokens", "explorer_reply_tokens")
    assert shown == [bounds[f"max_{name}"]["maximum"] / (60 if name == "seconds" else 1) for name in names]

    dollars, problem = page.get_by_label("Dollars", exact=True), page.locator("footer [role=alert]")
    await dollars.fill("20000")
    await button(page, "Start the race").click()
    await expect(problem).to_have_text("The dollar cap is too high: it must be at most 10,000.")
    await dollars.evaluate("input => input.removeAttribute('max')")
    await dollars.fill("30000")
    await expect(problem).to_be_empty()
    await button(page, "Start the race").click()
    await expect(problem).to_have_text("The dollar cap of entrant 1 is too high: it must be at most 10,000.")
    console_errors.clear()


async def test_an_html_replay_or_an_atif_file_says_to_import_the_json_lines_file(page, service, console_errors):
    run, _ = finished_run(service, CORRIDOR, "solo")
    html, archive = (service.http.get(f"/api/runs/{run}/export?format={form}").content for form in ("html", "atif"))
    await page.goto("/runs")
    for name, data in {
        "a.html": html,
        "a.zip": archive,
        "a.json": ZipFile(BytesIO(archive)).read(f"{run}.json"),
    }.items():
        await page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": data})
        said = re.compile(f"{name} was not imported.*{'HTML replay' if name == 'a.html' else 'ATIF'}.*JSON Lines file")
        await expect(page.get_by_role("alert").first).to_have_text(said)
    console_errors.clear()


async def test_a_link_to_the_fatal_move_shows_its_grade(page, service):
    run = service.start_run(WAREHOUSE, agent="external")
    use_tools(service, run, ("act", {"moves": "rdl"}), ("give_up", {"reason": "Stuck."}))
    fatal = service.http.get(f"/api/runs/{run['id']}/review").json()["fatal"]
    await page.goto(f"/runs/{run['id']}#e{fatal['seq']}")
    await expect(page.locator(".graph-slot")).to_contain_text(fatal["cause"])
    await expect(page.locator(".journal").get_by_role("img", name="fatal")).to_be_visible()
    await page.goto(f"/runs/{run['id']}/trace#e{fatal['seq']}")
    await expect(page.locator(".row:target")).to_contain_text("fatal")


async def test_a_fork_whose_parent_is_gone_has_no_link_to_it(page, service):
    parent = service.start_run(WAREHOUSE, agent="external")
    service.stop(parent)
    fork = service.http.post(f"/api/runs/{parent['id']}/fork", json={"agent": "external"}).json()
    await own(page, fork)
    links = page.locator(f"a[href*='{parent['id']}']")
    await page.goto(f"/runs/{fork['id']}")
    await expect(links).to_have_count(1)
    service.http.delete(f"/api/runs/{parent['id']}", headers={"Authorization": f"Bearer {parent['owner_token']}"})
    for address in (f"/runs/{fork['id']}", f"/runs/{fork['id']}/trace", "/runs"):
        await page.goto(address)
        await expect(page.get_by_text("Forked from a run that is not here").first).to_be_visible()
        await expect(links).to_have_count(0)
    await page.goto(f"/play/{fork['id']}")
    await expect(button(page, "Restart")).to_be_visible()
    await expect(links).to_have_count(0)
    service.stop(fork)
