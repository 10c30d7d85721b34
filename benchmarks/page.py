"""The page in real Chromium: what each screen loads, and how fast a long run opens and scrubs."""

import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

from playwright.sync_api import Browser, Page, sync_playwright

OPENINGS = 5
STEPS = 200
REST_MS = 400
WHEN_DRAWN = """window.drawn = new Promise(resolve => new MutationObserver((_, observer) => {
    if (!document.querySelector(".main-board .board")) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
}).observe(document, { childList: true, subtree: true }))"""
STEP = """share => new Promise(resolve => {
    // This callback comes before the page's own, and its message after the frame's style, layout and paint.
    requestAnimationFrame(() => {
        const [began, { port1, port2 }] = [performance.now(), new MessageChannel()];
        port1.onmessage = () => resolve(performance.now() - began);
        port2.postMessage(0);
    });
    const scrubber = document.querySelector(".playback-controls input");
    const key = new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true });
    if (share === null) return scrubber.dispatchEvent(key);
    scrubber.value = share * scrubber.max;
    scrubber.dispatchEvent(new Event("input"));
})"""
LOADED = """() => [...performance.getEntriesByType("navigation"), ...performance.getEntriesByType("resource")]
    .filter(({ name, entryType }) => entryType === "navigation" || /\\.(js|css)$/.test(name))
    .map(({ decodedBodySize }) => decodedBodySize)"""


@contextmanager
def serving(data: str) -> Iterator[str]:
    command = [sys.executable, "-m", "arcade", "serve", "--port", "0"]
    with subprocess.Popen(command, env=os.environ | {"ARCADE_DATA": data}, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().split()[-1]
        finally:
            server.terminate()


class Tab:
    """A new window with an empty cache, and the CPU clock of its main thread."""

    def __init__(self, browser: Browser, url: str) -> None:
        self.page: Page = browser.new_page(base_url=url, viewport={"width": 1440, "height": 900})
        self.page.set_default_timeout(120_000)
        self._session = self.page.context.new_cdp_session(self.page)
        self._session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy_ms(self) -> float:
        metrics = self._session.send("Performance.getMetrics")["metrics"]
        return next(float(metric["value"]) * 1000 for metric in metrics if metric["name"] == "TaskDuration")

    def api(self, path: str, body: dict[str, Any] | None = None) -> Any:
        answer = self.page.request.fetch(f"/api{path}", method="POST" if body else "GET", data=body)
        if not answer.ok:
            raise SystemExit(f"{path}: {answer.text()}")
        return answer.json()


def weigh(browser: Browser, url: str, path: str, note: str = "") -> None:
    page = Tab(browser, url).page
    page.goto(path, wait_until="networkidle")
    page.wait_for_selector("main > :not(.loading, noscript)")
    if page.get_by_role("heading", name="That did not load").count():
        raise SystemExit(f"{path} did not load: {page.inner_text('main')}")
    sizes = page.evaluate(LOADED)
    print(f"{urlsplit(path).path}{note}: {sum(sizes) / 1000:.0f} KB in {len(sizes)} files (target 250)")
    page.close()


def open_once(browser: Browser, url: str, path: str) -> tuple[float, float]:
    """Milliseconds from the request to the first frame with a board: by the wall clock, and of main-thread CPU."""
    tab = Tab(browser, url)
    tab.page.add_init_script(WHEN_DRAWN)
    tab.page.goto(path)
    taken = tab.page.evaluate("drawn"), tab.busy_ms()
    tab.page.close()
    return taken


def scrub(tab: Tab, name: str, shares: list[float | None], pause_ms: int = 0) -> None:
    """With a pause, the CPU time also holds what the panels put off until the cursor rests."""
    tab.page.evaluate(STEP, 0.5)
    tab.page.wait_for_timeout(REST_MS)
    wall, cpu, seen = [], [], set()
    for share in shares:
        before = tab.busy_ms()
        wall.append(tab.page.evaluate(STEP, share))
        if pause_ms:
            tab.page.wait_for_timeout(pause_ms)
        cpu.append(tab.busy_ms() - before)
        seen.add(tab.page.evaluate("document.querySelector('.position .permalink').hash"))
    if len(seen) < len(shares) / 2:
        raise SystemExit(f"{name}: the cursor did not move.")
    said = [
        f"{statistics.median(times):.1f} and {statistics.quantiles(times, n=20)[-1]:.1f} ms" for times in (wall, cpu)
    ]
    print(f"{name}, median and 95th percentile: {said[0]} (target 16); CPU {said[1]}")


def measure(browser: Browser, url: str, run: str) -> None:
    tab = Tab(browser, url)
    events = tab.api(f"/runs/{run}/journal")
    kinds = Counter(event["type"] for event in events)
    print(
        f"{len(events):,} events, {len(json.dumps(events)) / 1e6:.1f} MB: {kinds['moved']:,} moves, "
        f"{kinds['prompted']} model calls, {kinds['branch_started']} explorers, {kinds['helper_started']} helpers"
    )
    level = events[0]["level"]["id"]
    short = tab.api("/runs", {"level": level, "agent": "planner", "mode": "solo"})["id"]
    race = tab.api("/races", {"level": level, "entrants": [{"agent": "planner", "mode": "solo"}] * 2})["id"]
    screens = ["/", "/play", "/race", f"/races/{race}", "/teach", "/runs", "/leaderboard"]
    for path in [*screens, *(f"/runs/{run}{part}" for part in ("", "/trace", "/present"))]:
        weigh(browser, url, path)
    room = next(one["id"] for one in tab.api("/levels") if one["family"] == "escape")
    escape = tab.api("/runs", {"level": room, "agent": "planner", "mode": "solo"})["id"]
    for part in ("", "/present"):
        weigh(browser, url, f"/runs/{escape}{part}", ", an escape room")

    baseline = statistics.median(open_once(browser, url, f"/runs/{short}#e1")[0] for _ in range(OPENINGS))
    for name, seq in (("start", 1), ("last move", len(events) - 4)):
        openings = [open_once(browser, url, f"/runs/{run}#e{seq}") for _ in range(OPENINGS)]
        wall, cpu = map(statistics.median, zip(*openings, strict=True))
        print(
            f"Opens at its {name} in {wall:.0f} ms (target 1000); CPU {cpu:.0f} ms; {wall / baseline:.1f}x a short run"
        )

    chance = random.Random(1)
    tab.page.goto(f"/runs/{run}#e1")
    tab.page.wait_for_selector(".main-board .board")
    for panel in ("Journal", "Review"):
        tab.page.get_by_role("tab", name=panel).click()
        tab.page.wait_for_selector(".plot" if panel == "Review" else ".entry")
        scrub(tab, f"{panel}: an arrow key", [None] * STEPS)
        scrub(tab, f"{panel}: a drag, a pixel a step", [0.5 + step / 400 for step in range(STEPS)])
        scrub(tab, f"{panel}: a sweep, anywhere at each step", [chance.random() for _ in range(STEPS)])
        scrub(tab, f"{panel}: one jump, then a rest", [chance.random() for _ in range(STEPS // 10)], REST_MS)


def main() -> None:
    names = ("chromium", "chromium-headless-shell", "chromium-browser", "google-chrome")
    chromium = next(filter(None, map(shutil.which, names)), None)
    with tempfile.TemporaryDirectory() as data:
        run = subprocess.check_output([sys.executable, "-m", "tests.support.long_run", data], text=True).strip()
        with serving(data) as url, sync_playwright() as playwright:
            measure(playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"]), url, run)


if __name__ == "__main__":
    main()
