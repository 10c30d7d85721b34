"""Each screen in Chromium with an empty cache, until the frame after its content appears."""

import json
import shutil
from urllib.parse import quote

from playwright.async_api import Browser, async_playwright

from benchmarks.survey.inputs import Inputs
from benchmarks.survey.routes import Stored
from benchmarks.survey.timings import Timing, Timings

WHEN_DRAWN = """window.drawn = new Promise(resolve => new MutationObserver((_, observer) => {
    if (!document.querySelector(%s)) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
}).observe(document, { childList: true, subtree: true }))"""
CHROMIUM = "chromium", "chromium-headless-shell", "chromium-browser", "google-chrome"


async def time_screens(timings: Timings, inputs: Inputs, url: str, stored: Stored, sweep: str) -> None:
    size, in_play = inputs.size, stored.warehouse
    runs = stored.runs | {"warehouse": in_play["id"]}
    run_screens = {"": ".main-board .board", "/present": ".board", "/trace": ".row"}
    visits = [
        ("/", "store", "/", ".level .board"),
        ("/builder", "room", f"/builder?from=escape/{size.room}", ".verdict[data-status]"),
        ("/leaderboard", "sweep", "/leaderboard", ".group"),
        ("/play", "maze", f"/play?level={quote(size.level)}", ".board"),
        ("/play", "warehouse", f"/play?level={stored.warehouse_level}", ".board"),
        ("/play/{run_id:str}", "warehouse", f"/play/{in_play['id']}", ".board"),
        ("/race", "store", "/race", ".entrant"),
        ("/races/{race_id:str}", "maze", f"/races/{stored.race}", ".board"),
        ("/runs", "store", "/runs", ".history"),
        ("/sweep", "store", "/sweep", ".choices"),
        ("/sweeps/{sweep_id:str}", "sweep", f"/sweeps/{sweep}", ".cell.solved"),
        ("/teach", "maze", f"/teach?level={quote(size.searched)}", ".search-card"),
        *(
            (f"/runs/{{run_id:str}}{part}", what, f"/runs/{run}{part}", content)
            for part, content in run_screens.items()
            for what, run in runs.items()
        ),
    ]
    owned = f"localStorage.setItem('arcade.owner.{in_play['id']}', '{in_play['owner_token']}')"
    async with async_playwright() as playwright:
        chromium = next(filter(None, map(shutil.which, CHROMIUM)), None)
        browser = await playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        blank = [await _visit(browser, f"{url}/healthz", "body", owned) for _ in range(3)]
        timings.floors["screen"] = sorted(blank)[1][0]
        for screen, what, path, content in visits:
            seconds, megabytes = await _visit(browser, url + path, content, owned)
            timings.rows.append(Timing("screen", screen, f"{size.name} {what}", seconds, f"heap {megabytes:.0f} MB"))
        await browser.close()


async def _visit(browser: Browser, url: str, content: str, first_script: str) -> tuple[float, float]:
    """Seconds until `content` is drawn, and the megabytes of JavaScript's heap."""
    page = await browser.new_page(viewport={"width": 1440, "height": 900})
    session = await page.context.new_cdp_session(page)
    await session.send("Network.enable")
    # A search for a par would use its whole budget while later screens are timed.
    await session.send("Network.setBlockedURLs", {"urls": ["*/api/par?*"]})
    await page.add_init_script(first_script)
    await page.add_init_script(WHEN_DRAWN % json.dumps(content))
    await page.goto(url, wait_until="commit")
    await page.wait_for_selector(content, state="attached", timeout=60_000)
    milliseconds = await page.evaluate("drawn")
    heap = await session.send("Runtime.getHeapUsage")
    await page.close()
    return milliseconds / 1000, heap["usedSize"] / 1e6
