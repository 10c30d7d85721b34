"""Races, as someone who watches one meets them. The models are scripts on loopback."""

import re
import sqlite3
import threading
from contextlib import closing, contextmanager

import pytest
from playwright.async_api import expect

from tests.support.provider import CANARY_KEY, MODEL_IDS, Answer, Call, FakeProvider, HttpFault, call, in_order
from tests.web.visitor import account_id, add_key, button, expect_accessible, menu

pytestmark = pytest.mark.asyncio(loop_scope="session")

OTHER_KEY = "sk-the-second-entrants-own-key"
MARKUP = '<img src="x" class="injected">'


@contextmanager
def streams_of(page):
    opened = []

    def note(request):
        if request.resource_type == "eventsource":
            opened.append(request.url)

    page.on("request", note)
    yield opened
    page.remove_listener("request", note)


async def test_one_click_races_the_planner_and_the_link_replays_it_with_no_connection(page, service):
    await page.goto("/race?level=sokoban/round-the-back")
    await expect(page.locator(".total")).to_have_text("No models, nothing to pay.")
    await button(page, "Start the race").click()
    await expect(page.locator(".standings h2")).to_have_text("Results")
    link = page.url
    runs = service.http.get(link.replace("/races/", "/api/races/")).json()["entrants"]
    assert [run["mode"] for run in runs] == ["team", "helpers", "solo"]

    await page.goto("/runs")
    with streams_of(page) as streams:
        await page.get_by_role("link", name="In a race").first.click()
        await page.wait_for_url(link)
        await button(page, "Skip to the end").click()
        await expect(page.locator(".lane .result h2")).to_have_text(["Solved"] * 3)
    assert streams == []
    await expect(page.locator(".explorer-boards .adopted")).to_have_count(1)
    await expect(page.locator(".standings")).to_contain_text("do not compare models")
    await page.set_viewport_size({"width": 360, "height": 740})
    await expect_accessible(page)
    await page.keyboard.press("Home")
    await expect(page.locator(".lane .move-count")).to_have_text(["0 moves"] * 3)
    await expect(page.locator(".lane .place")).to_have_text([""] * 3)


async def test_models_race_live_under_a_total_cap_and_are_placed_by_moves_until_all_are_stopped(page):
    go_on = threading.Event()
    roundabout = in_order(call("act", moves="rlrr"))
    straight = in_order(
        call("publish", observation=MARKUP, plan=MARKUP),
        Answer(calls=[Call("act", {"moves": "rr"})], until=go_on),
    )
    never = Answer(until=threading.Event())
    with (
        FakeProvider(roundabout) as first,
        FakeProvider(
            lambda request: straight(request) if "explore" in request.tools else never, key=OTHER_KEY
        ) as second,
        streams_of(page) as streams,
    ):
        await page.goto("/race?level=maze/front-door")
        await add_key(page, first, "anthropic", CANARY_KEY)
        await add_key(page, second, "openai", OTHER_KEY)
        await menu(page, "Mode").nth(1).select_option("team")
        await menu(page, "Agent").nth(2).select_option(account_id(second, "openai"))
        await page.get_by_label("Dollars", exact=True).fill("0.5")
        await expect(page.locator(".total")).to_have_text("Total cap: $1.50 for 3 models.")
        await expect_accessible(page)
        await button(page, "Start the race").click()

        places = page.locator(".lane .place")
        await expect(places).to_have_text(["1st so far", "", ""])
        await expect(page.locator(".lane .subtitle").nth(1)).to_have_text(MARKUP)
        await expect(page.locator(".lane .reading")).to_contain_text(["of $0.50"] * 3)
        assert len(streams) == 1
        await expect_accessible(page)

        # From here on a proxy holds the stream.
        await page.route("**/api/races/*/events*", lambda _route: None)
        await page.reload()
        await expect(places).to_have_text(["1st so far", "", ""])
        go_on.set()
        await expect(places).to_have_text(["2nd so far", "1st so far", ""])
        await button(page, "Stop all").click()
        await expect(page.locator(".lane .result h2")).to_have_text(["Solved", "Solved", "Stopped"])
    await expect(places).to_have_text(["2nd", "1st", ""])
    await expect(page.locator(".standings tbody .entrant-badge")).to_have_text(["B", "A", "C"])
    await expect(page.locator(".standings tbody tr").last).to_contain_text("estimated")
    assert first.rejections == second.rejections == []


async def test_the_runner_up_stays_second_when_the_winner_is_deleted(page, service):
    body = {"level": "maze/front-door", "entrants": [{"agent": "planner", "mode": "solo"}] * 2}
    race = service.http.post("/api/races", json=body).json()
    for run in race["entrants"]:
        service.events(run["id"])
    # The first entrant may end in the same millisecond as the second, so its win is made certain.
    winner = race["entrants"][0]
    service.http.delete(f"/api/runs/{winner['id']}", headers={"Authorization": f"Bearer {winner['owner_token']}"})

    async def show_after(statement):
        with closing(sqlite3.connect(service.data / "arcade.db")) as db, db:
            db.execute(statement, [winner["id"]])
        await page.goto(f"/races/{race['id']}")
        await button(page, "Skip to the end").click()

    await show_after("UPDATE deleted_runs SET seconds = 0 WHERE id = ?")
    await expect(page.get_by_role("region", name="Entrant A")).to_contain_text("Deleted")
    await expect(page.locator(".lane .place")).to_have_text(["1st", "2nd"])
    await expect(page.locator(".standings tbody tr")).to_contain_text(["ADeleted1stSolved2", "2ndSolved2"])
    await expect_accessible(page)

    await show_after("DELETE FROM deleted_runs WHERE id = ?")
    await expect(page.locator(".standings")).to_contain_text("no places can be given")
    await expect(page.locator(".lane .place")).to_have_text(["", ""])


async def test_a_providers_failure_does_not_cost_an_entrant_its_place(page, service):
    win = [Call("act", {"moves": "rr"})]
    busy = in_order(HttpFault(429, headers={"retry-after": "2"}), Answer(calls=win))
    with FakeProvider(busy) as unlucky, FakeProvider(in_order(Answer(calls=win, delay=1))) as slow:
        model = {"agent": f"anthropic:{MODEL_IDS['anthropic']}", "mode": "solo"}
        entrants = [model | {"base_url": server.base_url("anthropic")} for server in (slow, unlucky)]
        keys = {f"X-Provider-Key-{number}": CANARY_KEY for number in (1, 2)}
        race = service.http.post(
            "/api/races", json={"level": "maze/front-door", "entrants": entrants}, headers=keys
        ).json()
        ends = [service.events(run["id"])[-1] for run in race["entrants"]]
    assert ends[1]["lost"]["retries"] > 0
    lanes = service.http.get(f"/api/races/{race['id']}").json()["lanes"]
    assert [lane["seconds"] for lane in lanes] == [end["seconds"] for end in ends]
    await page.goto(f"/races/{race['id']}")
    first = "AB"[ends[1]["seconds"] < ends[0]["seconds"]]
    await expect(page.locator(".standings tbody tr").first).to_contain_text(re.compile(f"^{first}.*1stSolved"))


async def test_a_reload_keeps_the_place_and_the_speed(page, service):
    body = {"level": "sokoban/round-the-back", "entrants": [{"mode": "solo"}] * 2}
    race = service.http.post("/api/races", json=body).json()["id"]
    await page.goto(f"/races/{race}")
    await expect(page.locator(".standings h2")).to_have_text("Results")
    await menu(page, "Speed").select_option("2")
    await button(page, "Skip to the end").click()
    await expect(button(page, "Watch again")).to_be_visible()
    await button(page, "Previous event").click()
    await expect(button(page, "Play")).to_be_visible()
    place = await page.get_by_role("slider").input_value()
    await page.reload()
    await expect(button(page, "Play")).to_be_visible()
    await expect(page.get_by_role("slider")).to_have_value(place)
    await expect(menu(page, "Speed")).to_have_value("2")
