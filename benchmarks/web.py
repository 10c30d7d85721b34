"""A web task's reset and step, beside BrowserGym's defaults in the same run, and whole runs of the planner.

python -m benchmarks.web [--browsergym PYTHON] [--rounds N]

PYTHON is that of an environment with browsergym-miniwob 0.14.3. Without it, BrowserGym's figures are left out.

The sides take turns on the same pages, each in a new process for a few episodes. A reset closes the last browser,
starts another, opens the task, and returns the tree and a screenshot. A process's first reset is cold: it also starts
Playwright's driver. A step clicks the last element of one role, and returns the same two. Times are medians of wall
time. Where the arcade finds the headless shell, BrowserGym is timed with that as well as with the full Chromium.
"""

import argparse
import asyncio
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

import httpx2

import arcade
from arcade.live.browser.installation import chromium_problem, find_chromium
from arcade.live.browser.tasks.family import WEB
from arcade.live.session import open_live_session
from arcade.quotas import OPERATOR
from arcade.settings import Settings
from puzzles.registry import find_level

TARGET_RATIO = 4
EPISODES = 4
TASKS = {
    "click-checkboxes": "checkbox",
    "login-user": "textbox",
    "click-tab-2": "tab",
    "book-flight": "button",
    "choose-date": "textbox",  # Its calendar fades in, and a step waits for that.
}
"""Each with the role that a step clicks."""
WHOLE_RUN = "web/click-checkboxes@1"
ARCADE = (sys.executable, "-m", "arcade")

Times = dict[str, list[float]]


async def our_episodes(task: str, role: str) -> Times:
    times: Times = {"reset": [], "step": []}
    session, settings = None, Settings()
    for seed in range(EPISODES):
        began = time.perf_counter()
        if session:
            await session.close()
        world = WEB.open_world(find_level(f"web/{task}@{seed}"), "", settings, OPERATOR)
        session = await open_live_session(WEB, world, "both", (), None)
        await session.observe()
        times["reset"].append(time.perf_counter() - began)
        nodes = [node for node in (await session.helper_input())["nodes"] if node["role"] == role]
        began = time.perf_counter()
        await session.step(f"click {nodes[-1]['ref']}")
        await session.observe()
        times["step"].append(time.perf_counter() - began)
    if session:
        await session.close()
    return times


def medians(runs: list[Times]) -> dict[str, float]:
    return {
        "cold reset": statistics.median(run["reset"][0] for run in runs),
        "reset": statistics.median(seconds for run in runs for seconds in run["reset"][1:]),
        "step": statistics.median(seconds for run in runs for seconds in run["step"]),
    }


def their_browsers() -> list[str]:
    """The full Chromium, as BrowserGym's own install has, and then the arcade's browser if that is another."""
    return list(dict.fromkeys(filter(None, (shutil.which("chromium"), find_chromium(Settings())))))


def compare(task: str, role: str, browsergym: str | None, rounds: int) -> bool:
    """Says whether the warm reset and the step met the target beside the first of their browsers, if any was timed."""
    commands = [[sys.executable, "-m", "benchmarks.web", "--episodes-of", task]]
    if browsergym and (miniwob := find_spec("miniwob")):
        pages = Path(str(miniwob.origin)).parent / "html/miniwob"
        script = str(Path(__file__).with_name("web_browsergym.py"))
        episodes = [f"{pages.as_uri()}/", task, role, str(EPISODES)]
        commands += [[browsergym, "-P", script, program, *episodes] for program in their_browsers()]
    runs = [[json.loads(subprocess.check_output(command)) for command in commands] for _ in range(rounds)]
    ours, *others = (medians(list(side)) for side in zip(*runs, strict=True))
    for measure, seconds in ours.items():
        beside = "".join(f"{theirs[measure]:12.3f}{theirs[measure] / seconds:8.1f}" for theirs in others)
        print(f"{task:18}{measure:12}{seconds:8.3f}{beside}", flush=True)
    return all(
        theirs[measure] >= TARGET_RATIO * ours[measure] for theirs in others[:1] for measure in ("reset", "step")
    )


def time_runs(way: str, play: Callable[[], object], rounds: int) -> None:
    times = []
    for _ in range(1 + rounds):
        began = time.perf_counter()
        if (outcome := play()) != "solved":
            raise SystemExit(f"Through {way}, the planner's run ended as {outcome}.")
        times.append(time.perf_counter() - began)
    print(f"{way:30}{times[0]:8.3f}{statistics.median(times[1:]):12.3f}", flush=True)


def time_whole_runs(rounds: int) -> None:
    def by_command() -> object:
        return json.loads(subprocess.check_output([*ARCADE, "run", WHOLE_RUN, "--mode=solo", "--json"]))["outcome"]

    def by_http() -> object:
        run = http.post("/api/runs", json={"level": WHOLE_RUN, "agent": "planner", "mode": "solo"}).json()
        return json.loads(http.get(f"/api/runs/{run['id']}/events").text.rpartition("\ndata: ")[2])["outcome"]

    print(f"\n{'A planner run, in seconds':30}{'first':>8}{'later':>12}")
    time_runs("the command", by_command, rounds)
    with subprocess.Popen([*ARCADE, "serve", "--port=0"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as service:
        try:
            assert service.stdout
            url = service.stdout.readline().decode().split()[-1]
            with httpx2.Client(base_url=url, timeout=60, trust_env=False) as http:
                time_runs("HTTP", by_http, rounds)
        finally:
            service.terminate()
    time_runs("Python", lambda: arcade.run(WHOLE_RUN, mode="solo").outcome, rounds)


def main() -> int:
    parser = argparse.ArgumentParser(description="Resets, steps and whole runs of web tasks.")
    parser.add_argument("--browsergym", metavar="PYTHON")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--episodes-of", choices=TASKS, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if problem := chromium_problem(Settings()):
        print(problem)
        return 0
    if task := options.episodes_of:
        print(json.dumps(asyncio.run(our_episodes(task, TASKS[task]))))
        return 0
    theirs = their_browsers() if options.browsergym else []
    print(f"Here: {find_chromium(Settings())}", *(f"BrowserGym: {program}" for program in theirs), sep="\n")
    print(f"{'Seconds':30}{'here':>8}" + f"{'BrowserGym':>12}{'ratio':>8}" * len(theirs))
    met = [compare(task, role, options.browsergym, options.rounds) for task, role in TASKS.items()]
    print(f"The target is a ratio of {TARGET_RATIO}." if options.browsergym else "For ratios, give --browsergym.")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as data:
        os.environ.update(ARCADE_DATA=data, ARCADE_SANDBOX="off", ARCADE_DATABASE_URL="")
        time_whole_runs(3 * options.rounds)
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
