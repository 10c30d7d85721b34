"""Runs and races in each state that the page must lay out, as their owner sees them. The model is a script."""

import threading
from contextlib import contextmanager

from playwright.async_api import expect

from tests.support.games import CORRIDOR, WAREHOUSE
from tests.support.provider import MODEL_IDS, Answer, FakeProvider, Hold, HttpFault, call
from tests.web.visitor import finished_run, own, start_model_run

QUESTIONS = [
    "Can the left crate go round the back of the pillar and reach the far goal without blocking the other two?",
    "Try pushing the top crate down first, then the lower one to the right.",
    "Is the corner goal reachable at all?",
    "Work backwards from the goals: which crate must be placed last, and from which side must it be pushed?",
]
RATE_LIMITED = HttpFault(429, headers={"Retry-After": "600"}, message="Too many requests.")
MODEL = f"anthropic:{MODEL_IDS['anthropic']}"
PLANNED = {
    "sokoban": WAREHOUSE,
    "maze": CORRIDOR,
    "klotski": "klotski/first-slide",
    "jigsaw": "jigsaw/cat-in-quarters",
    "escape": "escape/the-spare-key",
    "web": "web/click-button@7",
}


class Scenes:
    def __init__(self):
        self.addresses = {}
        self.owned = []

    def add(self, name, run):
        self.addresses[name] = f"/runs/{run['id']}"
        self.owned.append(run)

    async def open(self, page, name, path=""):
        """By a scene's name, or by an address."""
        await own(page, *self.owned)
        await page.goto(self.addresses.get(name, name) + path)
        await expect(page.locator("main > :not(.loading, noscript)")).to_be_visible()


@contextmanager
def prepared_scenes(service):
    over = threading.Event()
    writing = Answer("I will try the first route. " * 8, hold=Hold("text", over, pings=1))

    def stays_live(request):
        return call("explore", questions=QUESTIONS) if request.turn == 1 and "explore" in request.tools else writing

    scenes = Scenes()
    with FakeProvider(stays_live) as live, FakeProvider(lambda _: call("act", moves="rd")) as blunders:
        scenes.add("four explorers", start_model_run(service, live, WAREHOUSE, mode="explorers"))
        scenes.add("live escape", start_model_run(service, live, PLANNED["escape"], mode="solo"))
        model = {"agent": MODEL, "base_url": live.base_url("anthropic")}
        for name, modes in {"race of 2": ["explorers", "solo"], "race of 4": ["explorers", "solo"] * 2}.items():
            body = {"level": WAREHOUSE, "entrants": [model | {"mode": mode} for mode in modes]}
            keys = {f"X-Provider-Key-{number + 1}": live.key for number in range(len(modes))}
            race = service.http.post("/api/races", json=body, headers=keys).json()
            scenes.addresses[name] = f"/races/{race['id']}"
            scenes.owned += race["entrants"]
        scenes.add("cut short", start_model_run(service, blunders, WAREHOUSE, mode="solo", limits={"max_turns": 1}))
        service.events(scenes.owned[-1]["id"])
        with FakeProvider(lambda _: RATE_LIMITED) as limited:
            scenes.add("rate limited", start_model_run(service, limited, PLANNED["escape"], mode="explorers"))
            service.events(scenes.owned[-1]["id"])
        suite = {"name": "scenes", "levels": [CORRIDOR], "agents": ["planner"], "modes": ["solo"]}
        sweep = service.http.post("/api/sweeps", json=suite).json()
        scenes.addresses["sweep"] = f"/sweeps/{sweep['id']}"
        for family, level in PLANNED.items():
            scenes.addresses[family] = f"/runs/{finished_run(service, level, 'explorers')[0]}"
        while service.http.get(f"/api/sweeps/{sweep['id']}").json()["state"] == "running":
            over.wait(0.1)
        try:
            yield scenes
        finally:
            for run in scenes.owned:
                service.stop(run)
            over.set()
            owner = {"Authorization": f"Bearer {sweep['owner_token']}"}
            service.http.delete(f"/api/sweeps/{sweep['id']}", headers=owner).raise_for_status()
