"""How each variant fails, and the data's downloads, on a sweep's page. The model is a script on loopback."""

from zipfile import ZipFile

import pytest
from playwright.async_api import expect

from tests.support.games import WAREHOUSE
from tests.support.provider import CANARY_KEY, FakeProvider
from tests.support.scripts import careless_with_explorers
from tests.support.sweeps import MODEL
from tests.web.test_plain_words import expect_no_ids
from tests.web.test_pressing import audit
from tests.web.visitor import PHONE, button, expect_accessible

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_the_counts_arrive_as_the_sweep_plays_and_lead_by_keyboard_to_their_moments(page, service):
    with FakeProvider(careless_with_explorers) as server:
        suite = {"name": "careless", "levels": [WAREHOUSE], "agents": [MODEL], "modes": ["explorers"], "repeats": 6}
        suite["models"] = {MODEL: {"base_url": server.base_url("anthropic")}}
        sweep = service.http.post("/api/sweeps", json=suite, headers={"X-Provider-Key-1": CANARY_KEY}).json()["id"]
        await page.goto(f"/sweeps/{sweep}")
        await expect(page.locator(".failures button[aria-expanded] b")).to_have_text(["6"] * 6)
    await expect(page.locator(".failures .kind")).to_contain_text(["gave up", "crate on a wall"])
    await expect(page.locator(".data-files a")).to_have_count(3)

    async with page.expect_download() as saved:
        await page.get_by_role("link", name="Tables").click()
    with ZipFile(await (await saved.value).path()) as archive:
        assert len(archive.read("runs.csv").splitlines()) == 7

    await page.get_by_role("button", name="False claims: 6 in 6 runs").click()
    await expect(page.locator(".moments a")).to_have_text([f"{WAREHOUSE} · Explorer 1"] * 5)
    await expect_no_ids(page)
    await page.set_viewport_size(PHONE)
    await expect_accessible(page)
    await audit(page)

    await page.get_by_role("button", name="Fatal moves").press("Space")
    await expect(page.locator(".moments h3")).to_contain_text("crate on a wall")
    await button(page, "Show 1 more").press("Space")
    await expect(page.locator(".moments a").nth(5)).to_be_focused()
    await page.keyboard.press("Enter")
    await page.wait_for_url("**/runs/*#e*")
    run, _, seq = page.url.rpartition("/")[2].partition("#e")
    assert service.events(run)[int(seq) - 1]["move"] == "d"
    await expect(page.locator(".entry").last).to_have_attribute("data-seq", seq)

    await page.get_by_role("tab", name="Review").click()
    await expect(page.locator(".run-mistakes a")).to_have_count(6)
    await page.get_by_role("link", name="Explorer 1 · false claim").click()
    (claim,) = (one for one in service.events(run) if (one["type"], one["branch"]) == ("branch_reported", "explorer-1"))
    await page.wait_for_url(f"**#e{claim['seq']}*")


async def test_a_sweep_without_a_model_offers_no_conversations(page, service):
    suite = {"name": "planned", "levels": [WAREHOUSE], "agents": ["planner"], "modes": ["solo"]}
    await page.goto(f"/sweeps/{service.http.post('/api/sweeps', json=suite).json()['id']}")
    await expect(page.locator(".data-files a")).to_have_text(["Tables"])
