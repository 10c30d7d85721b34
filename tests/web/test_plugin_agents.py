"""Plug-in agents on the page, and through the service that it calls."""

import threading

import pytest
from playwright.async_api import expect

from tests.support.games import CORRIDOR
from tests.support.plugin_agents import install_example, samples
from tests.support.plugins import install
from tests.support.provider import CANARY_KEY, MODEL_IDS, Answer, FakeProvider, Hold
from tests.support.service import Service
from tests.web.visitor import button, enter_key, expect_accessible, expect_result, menu, skip_to_result, start

pytestmark = pytest.mark.asyncio(loop_scope="session")

WALKER = '''
async def play(game):
    """Walks to the right."""
    await game.act("rr")
'''


@pytest.fixture(scope="module")
def equipped(chromium, tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugins")
    install(folder / "site", "walker", WALKER, agents={"walk-2": "play"})
    with Service(folder / "data", "off", **install_example(folder / "site")) as running:
        yield running


async def test_a_plug_in_is_picked_watched_and_then_replayed_where_it_is_not_installed(page, equipped, service):
    go_on, rest = threading.Event(), samples("rr", "l", "rr", "rr")
    slow = [Answer("The corridor runs east, so it is plain.\nMOVES: r", hold=Hold("text", go_on))]
    with FakeProvider(lambda request: slow.pop() if slow else rest(request)) as server:
        await enter_key(page, server, home=equipped.url)
        await menu(page, "Played by").select_option("vote")
        await page.get_by_label("Dollars", exact=True).fill("5")
        await expect_accessible(page)
        run = await start(page, "sokoban/first-push")
        # The first call is still shown after the four that began later have ended.
        await expect(page.locator(".journal .entry", has_text="Model replied")).to_have_count(4)
        await expect(page.locator(".live-calls")).to_contain_text("The corridor")
        go_on.set()
        await skip_to_result(page, "Solved")

    agent = f"vote@anthropic:{server.requests[0].model}"
    assert [one["id"] for one in equipped.http.get("/api/runs", params={"agent": agent}).json()] == [run]
    imported = service.http.post("/api/runs/import", content=equipped.http.get(f"/api/runs/{run}/export").content)
    assert service.http.get(f"/api/runs/{imported.json()['id']}/review").json()["card"]["moves"] == 1
    await page.goto(f"/runs/{imported.json()['id']}")
    await button(page, "Skip to the end").click()
    await expect_result(page, "Solved")
    await expect(page.locator(".journal")).to_contain_text("vote plug-in with claude")
    await expect(page.locator(".journal")).to_contain_text("From arcade_vote 1.0")


async def test_one_with_no_model_is_picked_beside_the_planner(page, equipped):
    await page.goto(f"{equipped.url}/?level={CORRIDOR}")
    await page.get_by_role("radio", name="walk-2").check()
    await expect(page.locator("dialog")).to_contain_text("Walks to the right.")
    await start(page)
    await skip_to_result(page, "Solved")
    await expect(page.locator(".journal")).to_contain_text("walk-2 plug-in · no model")


async def test_plug_ins_race_and_a_fork_inherits_one(equipped):
    with FakeProvider(samples("rr")) as server:
        voter = {"agent": f"vote@openai:{MODEL_IDS['openai']}", "base_url": server.base_url("openai"), "mode": "solo"}
        race = {"level": CORRIDOR, "entrants": [{"agent": "walk-2", "mode": "solo"}, voter]}
        started = equipped.http.post("/api/races", json=race, headers={"X-Provider-Key-2": CANARY_KEY})
        assert started.status_code == 201, started.text
        runs = [run["id"] for run in started.json()["entrants"]]
        assert [equipped.events(run)[-1]["outcome"] for run in runs] == ["solved", "solved"]
    events = equipped.events(equipped.http.post(f"/api/runs/{runs[0]}/fork", json={"at": 1}).json()["id"])
    assert (events[0]["agent"], events[-1]["outcome"]) == ("walk-2", "solved")
