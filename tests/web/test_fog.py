"""A maze in fog on the page."""

import pytest
from playwright.async_api import expect

from puzzles.core.solver import SearchLimits
from puzzles.registry import find_level
from puzzles.solving.check import solve_level
from tests.web.test_playing import expect_moves, standings
from tests.web.visitor import button, expect_accessible, open_finished_run, run_shown

pytestmark = pytest.mark.asyncio(loop_scope="session")

CLEARED = "paths => paths.map(path => path.getAttribute('d')).join('').split('M').length - 1"


def seen_after(events):
    """How many cells the lead's map has, without the exit."""
    tiles = dict(events[0]["scene"]["tiles"])
    for event in events:
        tiles |= event.get("patch", {}).get("tiles", {}) if event["branch"] == "lead" else {}
    return sum(mark in "# " for tile in tiles.values() for mark in "".join(tile))


async def cleared(page, board):
    return await page.locator(f"{board} .clearing path").evaluate_all(CLEARED)


def par_of(level, events):
    return solve_level(find_level(level), "moves", SearchLimits(), seed=events[-1]["secret_seed"]).result.length


async def test_a_run_shows_the_leads_own_map_all_branches_moves_and_the_par_of_its_walls(page, service):
    level = "maze-fog/four-winds"
    _, events = await open_finished_run(page, service, level)
    played = sum(event["type"] == "moved" for event in events)
    await expect(page.locator(".main-board .move-count")).to_have_text(f"{events[-1]['moves']} moves")
    in_all = f"{played:,} in all" if played > events[-1]["moves"] else ""
    await expect(page.locator(".main-board .all-moves")).to_have_text(in_all)
    await expect(page.locator(".main-board .target")).to_have_text(f"Par {par_of(level, events)}")
    assert await cleared(page, ".main-board") == seen_after(events)
    await expect(page.locator(".main-board .wall-line path")).to_have_count(1)  # Two would bulge where they meet.
    await expect(page.locator(".explorers")).not_to_contain_text("Map:")
    await expect_accessible(page)

    await page.keyboard.press("Home")
    await expect(page.locator(".main-board .move-count")).to_have_text("0 moves")
    assert await cleared(page, ".main-board") == seen_after(events[:1])


async def test_a_person_plays_and_the_planner_then_tries_the_same_walls(page, service):
    level = "maze-fog/low-cloud"
    await page.goto("/")
    await page.get_by_role("radio", name="Maze in fog").check()
    await expect(page.locator(".level .par").first).to_have_text("Each game has its own par")
    await page.goto(f"/play?level={level}")
    await button(page, "Step into the fog").click()
    await expect(page.get_by_role("application")).to_be_visible()
    (start,) = service.http.get(f"/api/runs/{run_shown(page)}/journal").json()[:1]
    await page.keyboard.press("ArrowUp" if start["scene"]["tiles"]["0,0"][6][1] == " " else "ArrowRight")
    await expect_moves(page, 1)

    await button(page, "Give up and compare").click()
    await button(page, "Let the planner try").click()
    _, planner, par = await standings(page, 3)
    assert "On your board" in planner
    events = service.events((await page.locator(".standings .agent a").get_attribute("href")).rpartition("/")[2])
    played = sum(event["type"] == "moved" for event in events)  # On some walls it has no need of explorers.
    assert (f"{played} moves in all" in planner) == (played > events[-1]["moves"])
    assert par.startswith(f"Par {par_of(level, service.events(run_shown(page)))} moves")
