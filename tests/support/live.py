"""A live world with no browser, for quick tests of what reads or drives one.

It is a counter. `click e1` adds one, and `click e2` submits, which is right at two. Any other action is refused.
"""

import asyncio
from contextlib import contextmanager
from dataclasses import replace
from unittest.mock import patch

from PIL import Image

from arcade.errors import SessionFailed
from arcade.live.world import Acted, LiveWorld, Screen, Verdict, View
from arcade.quotas import OPERATOR
from arcade.runs.config import RunConfig
from arcade.runs.create import create_run
from arcade.runs.run import SeededLevel
from puzzles.core.world import IllegalMove, Level
from puzzles.grid.canvas import png
from puzzles.registry import FAMILIES
from tests.support.games import cast, finish, scripted_runtime
from tests.support.provider import MODEL_IDS
from tests.support.scripts import act, turn

TASK = "web/click-button@7"
TAB_LEVEL = Level("tab/shop.example", "tab", "Count to two", "", {"goal": "Count to two."})
SOLUTION, WRONG_ANSWER = "click e1; click e1; click e2", "click e1; click e2"


class Counters(LiveWorld):
    def __init__(self, *, checked=True):
        self.checked = checked
        self.screens = []
        self.later_copies = None
        """How screens after the first differ: in their `text` or `pixels`, or they `refuse` every action."""
        self.crashes_at = None
        """The count at which the next action fails, once."""
        self.hold = None
        """An event that each action waits for."""
        self.acting = asyncio.Event()

    @property
    def open_screens(self):
        return sum(screen.is_open for screen in self.screens)

    async def open(self):
        await asyncio.sleep(0)
        self.screens.append(Counter(self, self.later_copies if self.screens else None))
        return self.screens[-1]


class Counter(Screen):
    def __init__(self, world, oddity):
        self.world, self.oddity, self.count, self.verdict, self.is_open = world, oddity, 0, None, True

    async def act(self, move, *, by_picture=False):
        assert self.is_open
        self.world.acting.set()
        await (self.world.hold.wait() if self.world.hold else asyncio.sleep(0))
        if self.count == self.world.crashes_at:
            self.world.crashes_at = None
            raise SessionFailed("The counter crashed.")
        if move not in ("click e1", "click e2") or self.oddity == "refuse":
            raise IllegalMove("there is no such element")
        if move == "click e1":
            self.count += 1
            return Acted('Clicked the button "Add".', ((10, 20),))
        if self.world.checked:
            self.verdict = Verdict(True, "That is right.") if self.count == 2 else Verdict(False, "That is wrong.")
        return Acted('Clicked the button "Submit".', ((30, 40),))

    async def look(self):
        assert self.is_open
        await asyncio.sleep(0)
        colour = (self.count * 40 % 256, 255 * (self.oddity == "pixels"), 255 * bool(self.verdict))
        return View(
            heading="Goal: Count to two.",
            text=f"The count is {self.count}{'!' if self.oddity == 'text' else '.'}",
            screenshot=png("Screenshot", Image.new("RGB", (48, 63), colour)),
            about={"goal": "Count to two."},
            data={"count": self.count},
            verdict=self.verdict,
        )

    async def close(self):
        self.is_open = False


@contextmanager
def counters_as_web_tasks():
    """In this process, every web task is the one `Counters` that this gives."""
    world = Counters()
    with patch.dict(FAMILIES._loaded, web=replace(FAMILIES["web"], world=lambda *_: world, problem=lambda _: None)):
        yield world


async def claim_on_a_tab(folder, summary="I counted to two."):
    """A model's run that ends as `claimed`."""
    script = cast(lead=[turn(act("click e1; click e1")), turn(("finish", {"summary": summary}))])
    async with scripted_runtime(folder, script) as (runtime, server):
        start = SeededLevel(TAB_LEVEL, world=Counters(checked=False))
        config = RunConfig(agent=f"anthropic:{MODEL_IDS['anthropic']}", mode="solo")
        return await finish(
            runtime, await create_run(runtime, OPERATOR, start, config, server.credentials("anthropic"))
        )
