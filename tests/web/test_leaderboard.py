"""Sweeps and the leaderboard, as a visitor meets them. The models are scripts on loopback."""

import csv
import threading
import tomllib
from importlib.resources import files
from itertools import combinations

import pytest
from playwright.async_api import expect

from tests.support.games import CORRIDOR, JIGSAW, WAREHOUSE
from tests.support.provider import CANARY_KEY, UNKNOWN_MODEL, Answer, Call, FakeProvider, HttpFault, call, in_order
from tests.support.service import Service
from tests.support.sweeps import MODEL
from tests.web.visitor import add_key, button, expect_accessible, expect_result, menu

pytestmark = pytest.mark.asyncio(loop_scope="session")

MARKUP = '<img src="x" class="injected">'
NARROW = {"width": 360, "height": 740}


async def expect_state(page, state):
    await expect(page.locator(".sweep .title .status-tag")).to_have_text(state)


async def set_up(page, name, *levels, home=""):
    await page.goto(f"{home}/sweep")
    await page.get_by_label("Name", exact=True).fill(name)
    await page.get_by_role("textbox", name="Levels").fill("\n".join(levels))
    await page.get_by_role("checkbox", name="Explorers No code").uncheck()


async def test_one_click_fills_an_empty_leaderboard_with_the_quick_suite_and_a_cell_opens_its_run(page, tmp_path):
    with Service(tmp_path, "off") as empty:
        await page.goto(f"{empty.url}/runs")
        await page.get_by_role("link", name="Leaderboard").click()
        await expect(page.get_by_role("heading", name="The leaderboard is wide open")).to_be_visible()
        await expect_accessible(page)
        await button(page, "Run a free sweep").click()
        await expect_state(page, "Finished")
        await expect(page.locator(".cell.solved[href]")).to_have_count(26)
        sweep = page.url

        await page.locator(".sweep").get_by_role("link", name="Leaderboard").click()
        await expect(page.locator(".leaderboard > header")).to_contain_text("26 verified runs from 1 sweep.")
        await expect(page.locator(".group .chip")).to_have_text(["Baseline: no model"] * 2)
        await expect(page.locator(".group .rate small")).to_have_text(["75–100%"] * 2)  # noqa: RUF001
        await expect(page.locator(".comparisons")).to_contain_text("not distinguishable")
        await expect(page.get_by_role("img", name="Solve rate against cost").locator(".point")).to_have_count(2)
        await expect(page.get_by_role("img", name="Solve rate against difficulty")).to_have_count(5)
        await expect_accessible(page)
        async with page.expect_download() as saved:
            await page.get_by_role("link", name="Download CSV").click()
        sheet = csv.DictReader((await (await saved.value).path()).read_text().splitlines())
        assert [row["solved"] for row in sheet if row["family"] == "all"] == ["13", "13"]

        await menu(page, "Family").select_option("maze")
        await expect(page.get_by_role("img", name="Solve rate against difficulty")).to_have_count(1)
        await expect(page.locator(".level-grid tbody tr")).to_have_count(3)
        await page.get_by_label("Find a level").fill("21x21")
        await page.locator(".cell[href]").last.click()
        await button(page, "Skip to the end").click()
        await expect_result(page, "Solved")
        run = empty.http.get(page.url.replace("/runs/", "/api/runs/")).json()
        assert (run["level"], run["mode"]) == ("maze/21x21@1", "explorers")
        await page.get_by_role("link", name="In a sweep").click()
        await page.wait_for_url(sweep)
        await expect_state(page, "Finished")
        await page.goto("about:blank")


async def test_the_pages_quick_suite_is_the_built_in_one(page):
    await page.goto("/sweep")
    built_in = tomllib.loads((files("arcade.sweeps") / "suites/quick.toml").read_text())
    await expect(page.get_by_role("textbox", name="Levels")).to_have_value("\n".join(built_in["levels"]))
    await expect(page.get_by_label("Name", exact=True)).to_have_value(built_in["name"])
    async with page.expect_request("**/api/sweeps") as sent:
        await page.get_by_role("textbox", name="Levels").fill(CORRIDOR)
        await button(page, "Start the sweep").click()
    assert (await sent.value).post_data_json["version"] == built_in["version"]
    await expect_state(page, "Finished")


async def test_a_second_model_is_offered_the_first_ones_table_and_joins_it_beside_one_planner(page, service):
    with FakeProvider(in_order(call("act", moves="rr"))) as server:
        suite = {"name": "joined", "levels": [CORRIDOR], "agents": ["planner"], "modes": ["explorers", "solo"]}
        model = {"agents": [MODEL, "planner"], "modes": ["solo"], "limits": {"max_cost": 0.5}}
        model["models"] = {MODEL: {"base_url": server.base_url("anthropic")}}
        for body, keys in ((suite, {}), (suite | model, {"X-Provider-Key-1": CANARY_KEY})):
            await page.goto(f"/sweeps/{service.http.post('/api/sweeps', json=body, headers=keys).json()['id']}")
            await expect_state(page, "Finished")
        await page.locator(".sweep").get_by_role("link", name="Leaderboard").click()
        await page.get_by_role("link", name="Add your model").click()
        await add_key(page, server, "anthropic", CANARY_KEY)
        await menu(page, "Model").select_option("claude-sonnet-5-5")
        tables, apart = menu(page, "Use the settings of"), page.locator(".group-choice .alert")
        await expect(tables.locator("option:checked")).to_have_text("Table 2: Solo · $0.50 a run · 1 model")
        await tables.select_option(index=0)
        await expect(page.get_by_role("checkbox", name="Explorers No code")).to_be_checked()
        await tables.select_option(index=1)
        await page.get_by_label("Dollars", exact=True).fill("0.75")
        await expect(apart).to_contain_text("a table of its own. What differs: the caps.")
        await page.get_by_label("Dollars", exact=True).fill("0.5")
        await expect(apart).to_be_empty()
        await expect(page.locator(".forecast")).to_have_text("The cap covers every run.")
        await page.get_by_label("Cap for the whole sweep").fill("0.1")
        await expect(page.locator(".forecast.warn")).to_contain_text("the cap is unlikely to cover it")
        await expect_accessible(page)
        await button(page, "Start the sweep").click()
        await expect_state(page, "Finished")
    await page.locator(".sweep").get_by_role("link", name="Leaderboard").click()
    solo = page.locator(".group", has_text="Solo mode")
    await expect(solo.locator(".entry-label")).to_contain_text(
        ["claude-haiku-5-5 · Anthropic", "claude-sonnet-5-5", "planner (solo)"]
    )
    await expect(solo.locator('td[data-name="Solved"]')).to_have_text(["1 of 1", "1 of 1", "3 of 3"])
    await expect(solo.locator(".counts").first).to_contain_text("1 attempt · 0 cut-offs · 0 faults · 0 explorers sent")
    await expect(page.locator(".group", has_text="Explorers mode")).to_contain_text("sent, 1 adopted")


async def test_a_visitors_model_is_stopped_resumed_ranked_with_its_price_marked_and_deleted(page, service):
    go_on = threading.Event()

    def script(request):
        first = Call("act", {"moves": "rr"}) if request.turn == 1 else Call("give_up", {"reason": "Lost."})
        return Answer(calls=[first], until=go_on)

    with FakeProvider(script) as server:
        await set_up(page, MARKUP, CORRIDOR, WAREHOUSE)
        await add_key(page, server, "anthropic", CANARY_KEY)
        await menu(page, "Model").select_option(UNKNOWN_MODEL)
        await expect(page.locator(".bound")).to_contain_text("assumed to cost at most")
        await page.get_by_label("Input").fill("1")
        await page.get_by_label("Output").fill("2")
        await expect(page.locator(".total")).to_have_text("4 runs. At most $2.00.")
        await expect_accessible(page)
        await button(page, "Start the sweep").click()
        await expect(page.locator(".gauges")).to_contain_text("2 of 4")
        await expect(page.locator(".group")).to_contain_text("Partial: 0 of 2 runs")
        await button(page, "Stop").click()
        await expect_state(page, "Stopped")
        # Until its runs have heard of the Stop, an answer would finish them and leave nothing to resume.
        await expect(button(page, "Resume")).to_be_visible()
        await expect(page.locator(".gauges")).to_contain_text("more is held in reserve")

        go_on.set()
        await button(page, "Resume").click()
        await button(page, "Continue").click()
        await expect_state(page, "Finished")
    assert server.rejections == []
    await expect(page.locator("h1")).to_have_text(MARKUP)
    await expect(page.locator(".group .rate b")).to_have_text(["50%", "100%"])
    await expect(page.locator(".group .rank").first).to_have_text("1")
    await expect(page.locator(".group .chip")).to_have_text(["Price supplied by a user", "Baseline: no model"])
    await expect(page.get_by_role("img", name="at a price that a user supplied")).to_have_count(1)
    await menu(page, "Show").select_option("Where results differ")
    await expect(page.locator(".level-grid tbody th small")).to_have_text([WAREHOUSE])
    await page.set_viewport_size(NARROW)
    await page.emulate_media(color_scheme="dark")
    await expect_accessible(page)

    sweep = page.url
    await page.locator(".sweep").get_by_role("link", name="Leaderboard").click()
    await page.get_by_role("link", name="Add your model").click()
    await expect(page.get_by_role("textbox", name="Levels")).to_have_value(f"{CORRIDOR}\n{WAREHOUSE}")
    await expect(page.get_by_label("Name", exact=True)).to_have_value(MARKUP)
    await page.goto(sweep)
    await page.get_by_role("button", name="Delete").click()
    await page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    await page.wait_for_url("**/leaderboard")
    assert service.http.get(sweep.replace("/sweeps/", "/api/sweeps/")).status_code == 404


async def test_a_strangers_sweep_shows_the_services_failures_apart_and_offers_no_controls(page, service):
    answers = in_order(call("give_up", reason="Lost."), HttpFault(402, message=MARKUP))
    with FakeProvider(answers) as server:
        suite = {"name": "theirs", "levels": [CORRIDOR], "agents": [MODEL], "repeats": 2, "concurrency": 1}
        suite["models"] = {MODEL: {"base_url": server.base_url("anthropic")}}
        sweep = service.http.post("/api/sweeps", json=suite, headers={"X-Provider-Key-1": CANARY_KEY}).json()["id"]
        await page.goto(f"/sweeps/{sweep}")
        await expect(page.locator(".level-grid tbody .cell")).to_have_class(
            ["cell marker muted lost", "cell marker muted failed"]
        )
    await expect(page.locator(".losses li p")).to_contain_text(["Gave up: 1", "1 run: "])
    await expect(page.locator(".group tbody")).to_contain_text("0 of 1")
    await expect(page.locator(".sweep > header button, .injected")).to_have_count(0)


async def test_the_form_says_why_a_sweep_cannot_start_and_keeps_what_was_typed(page, console_errors):
    await set_up(page, "mine", "maze/9x9@1..61")
    await expect(page.locator("footer .alert.warn")).to_contain_text("may have 60 runs")
    await expect(button(page, "Start the sweep")).to_be_disabled()
    await page.get_by_role("textbox", name="Levels").fill("mase/9x9@1..3")
    await button(page, "Start the sweep").click()
    await expect(page.locator("footer .alert.bad")).to_contain_text("Did you mean maze?")
    await expect(page.get_by_label("Name", exact=True)).to_have_value("mine")
    assert "400" in console_errors.pop()


async def test_in_public_a_sweep_joins_the_leaderboard_when_its_owner_lists_it(page, tmp_path):
    with Service(tmp_path, "off", flags=["--public"]) as public:
        await set_up(page, "mine", CORRIDOR, home=public.url)
        await button(page, "Start the sweep").click()
        await expect_state(page, "Finished")
        await page.goto(f"{public.url}/leaderboard")
        await expect(page.locator(".sweep-list .chip")).to_have_text("Yours, unlisted: does not rank")
        await expect(page.locator(".group")).to_have_count(0)
        await page.get_by_role("link", name="mine").click()
        await page.get_by_label("List it for everyone").check()
        await page.locator(".sweep").get_by_role("link", name="Leaderboard").click()
        await expect(page.locator(".leaderboard .group tbody")).to_contain_text("1 of 1")


@pytest.mark.parametrize(
    ("levels", "observations", "runs"), [([CORRIDOR], ["picture"], 1), ([CORRIDOR, JIGSAW], ["picture", "both"], 3)]
)
async def test_add_your_model_keeps_the_kind_of_observation(page, service, levels, observations, runs):
    suite = {"name": "seen", "levels": levels, "agents": ["planner"], "observations": observations}
    sweep = service.http.post("/api/sweeps", json=suite).json()["id"]
    await page.goto(f"/sweeps/{sweep}")
    await expect_state(page, "Finished")
    await page.locator(".sweep").get_by_role("link", name="Leaderboard").click()
    await page.get_by_role("link", name="Add your model").click()
    await expect(page.get_by_text("on equal terms: Sees pictures")).to_be_visible()
    await expect(page.locator(".total")).to_contain_text(f"{runs} run")
    async with page.expect_request("**/api/sweeps") as sent:
        await button(page, "Start the sweep").click()
    assert (await sent.value).post_data_json["observations"] == observations
    await expect_state(page, "Finished")
    await expect(page.locator(".level-grid tbody .cell[href]")).to_have_count(runs)


async def test_entries_with_equal_figures_are_all_seen_and_a_blank_form_is_a_link_away(page, service):
    suite = {"name": "equal", "levels": [CORRIDOR], "agents": ["planner"], "modes": ["solo"]}
    sweep = service.http.post("/api/sweeps", json=suite).json()["id"]
    await page.goto(f"/sweeps/{sweep}")
    await expect_state(page, "Finished")
    results = service.http.get(f"/api/sweeps/{sweep}/results").json()
    (entry,) = results["entries"]
    figures = entry["overall"] | {"cost_per_run_usd": 0.02}
    results["entries"] += [
        entry | {"id": f"e{n}", "label": f"openai:m{n} (solo, max_turns 5)", "baseline": False, "overall": figures}
        for n in range(7)
    ]
    await page.route("**/results", lambda route: route.fulfill(json=results))
    await page.reload()
    points = page.get_by_role("img", name="Solve rate against cost").locator(".point rect")
    await expect(points).to_have_count(8)
    await expect(points.last.locator("..")).to_contain_text("m6 · OpenAI (solo, turn cap 5)")
    boxes = await points.evaluate_all("points => points.map(point => point.getBoundingClientRect().toJSON())")
    assert all(box["width"] > 0 for box in boxes)
    for one, other in combinations(boxes, 2):
        assert max(abs(one[axis] - other[axis]) for axis in "xy") >= one["width"] * 0.9

    for address, link in ((page.url, "New sweep"), ("/leaderboard", "Start a sweep")):
        await page.goto(address)
        await page.get_by_role("link", name=link).click()
        await expect(page.get_by_label("Name", exact=True)).to_have_value("quick")
