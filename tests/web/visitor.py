"""What a visitor does on the page, and sees there."""

import re
from functools import cache

from axe_playwright_python.async_playwright import Axe
from playwright.async_api import expect

from tests.support.provider import CANARY_KEY, MODEL_IDS

PROVIDER_TITLES = {"anthropic": "Anthropic", "openai": "OpenAI", "compatible": "Compatible"}
LAPTOP = {"width": 1360, "height": 860}
PHONE = {"width": 360, "height": 740}
IMPORT = "(name => import(new URL(name, document.querySelector('script[src]').src)))"
"""Gives the page's own instance of a module. A plain `/static/` address would give a second one."""


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def account_id(server, provider):
    """The value of an account in a menu."""
    return f"{provider} {server.base_url(provider)}"


async def enter_key(page, server, provider="anthropic", key=CANARY_KEY, home="/"):
    """The address is always the test's own server, so no key is ever offered to a real provider."""
    await page.goto(home)
    await button(page, "Use your own model").click()
    await page.get_by_label("API key").fill(key)
    await page.get_by_role("radio", name=PROVIDER_TITLES[provider]).check()
    await page.get_by_label("Base URL").fill(server.base_url(provider))
    await button(page, "Check the key").click()


async def add_key(page, server, provider, key, dialogs=0, by="Add a key"):
    await button(page, by).click()
    await page.get_by_label("API key").fill(key)
    await page.locator(".key-dialog").get_by_role("radio", name=PROVIDER_TITLES[provider]).check()
    await page.get_by_label("Base URL").fill(server.base_url(provider))
    await button(page, "Check the key").click()
    await expect(page.locator("dialog")).to_have_count(dialogs)


async def own(page, *tickets):
    """Give the browser the owner tokens of these runs."""
    store = "runs => runs.forEach(run => localStorage.setItem(`arcade.owner.${run.id}`, run.owner_token))"
    await page.evaluate(store, tickets)


async def start_as_owner(page, service, server, level, provider="anthropic", **setup):
    """Open a model's run as the tab that started it: with its key and its owner's token. Return its id."""
    await enter_key(page, server, provider)
    await expect(button(page, "Start the run")).to_be_visible()
    run = start_model_run(service, server, level, provider, **setup)
    await own(page, run)
    await page.goto(f"/runs/{run['id']}")
    return run["id"]


def start_model_run(service, server, level, provider="anthropic", **setup):
    setup = {"agent": f"{provider}:{MODEL_IDS[provider]}", "base_url": server.base_url(provider)} | setup
    return service.start_run(level, server.key, **setup)


def use_tools(service, run, *calls):
    owner = {"Authorization": f"Bearer {run['owner_token']}"}
    for tool, arguments in calls:
        assert service.http.post(f"/api/runs/{run['id']}/tools/{tool}", json=arguments, headers=owner).json()["ok"]


def run_shown(page):
    return page.url.rpartition("/")[2].partition("#")[0]


def menu(page, name):
    """Of two that have the name, the one in the open dialog."""
    reachable = page.locator("dialog[open] select, body:not(:has(dialog[open])) select")
    return page.get_by_role("combobox", name=name, exact=True).and_(reachable)


async def start(page, level=None):
    """Start a run from the open picker, and return its id."""
    if level:
        await menu(page, "Level").select_option(level)
    await button(page, "Start the run").click()
    await page.wait_for_url("**/runs/*")
    return run_shown(page)


@cache
def finished_run(service, level, mode="team"):
    """The id and events of a planner's run, which is played once for all the tests that look at it."""
    run = service.start_run(level, mode=mode)["id"]
    return run, service.events(run)


async def open_finished_run(page, service, level, mode="team"):
    """Open the end of a planner's run, and return its id and events."""
    run, events = finished_run(service, level, mode)
    await page.goto(f"/runs/{run}")
    await button(page, "Skip to the end").click()
    await expect_result(page, "Solved")
    return run, events


async def expect_result(page, outcome):
    """A result sends for the review, which changes the page when it comes. So this waits for both."""
    await expect(page.locator(".result h2")).to_have_text(outcome)
    await expect(page.locator(".grading")).to_have_count(0)


async def skip_to_result(page, outcome):
    """Wait for the run to end, without watching it."""
    await expect(page.locator(".now .status-tag")).to_have_text(re.compile("Playback|Ended"))
    await button(page, "Skip to the end").click()
    await expect_result(page, outcome)


async def journal_seqs(page):
    return await page.locator(".entry").evaluate_all("entries => entries.map(entry => Number(entry.dataset.seq))")


async def expect_accessible(page):
    found = (await Axe().run(page, options={"resultTypes": ["violations"]})).response["violations"]
    serious = [violation for violation in found if violation["impact"] in ("serious", "critical")]
    faults = [f"{node['html']}: {node['failureSummary']}" for violation in serious for node in violation["nodes"]]
    assert not faults, "\n".join(faults)
    assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth"), "The page scrolls sideways."
