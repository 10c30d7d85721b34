"""A MiniWoB++ task as a live world."""

import asyncio
import json
import re
from base64 import b64decode
from functools import partial
from typing import TYPE_CHECKING

from arcade.live.browser.actions import action_of
from arcade.live.browser.chromium import Chromium
from arcade.live.browser.script import PageScript, evaluate
from arcade.live.browser.tasks.catalog import Task, tasks
from arcade.live.browser.tasks.files import serve_task, task_address
from arcade.live.browser.tree import Reading, present
from arcade.live.world import Acted, LiveWorld, Screen, Verdict, View
from arcade.quotas import Visitor
from arcade.settings import Settings
from puzzles.core.blobs import Picture
from puzzles.core.notation import quoted
from puzzles.core.world import BadLevel, Level, Move

if TYPE_CHECKING:
    from arcade.live.browser.page import ChromiumPage

WIDTH, HEIGHT, SCALE = 160, 210, 3
SETTLE_MS = 2_000
"""The most time that passes on the page's clock after an action."""


class TaskWorld(LiveWorld):
    def __init__(self, level: Level, secret_seed: str, settings: Settings, visitor: Visitor) -> None:
        name, seed = level.description.get("task"), level.description.get("seed")
        if not isinstance(name, str) or name not in tasks():
            raise BadLevel(f"There is no web task {quoted(str(name))}.")
        if seed is not None and not (isinstance(seed, str) and re.fullmatch(r"-?[0-9]{1,100}", seed)):
            raise BadLevel("A web task's seed is a whole number, written as text.")
        self._task = tasks()[name]
        # MiniWoB++ seeds with a number, so this gives its pages. JavaScript would round a longer one.
        self._seed = secret_seed if seed is None else int(seed) if len(seed) < 16 else seed
        self._chromium = Chromium(settings, visitor)

    async def open(self) -> Screen:
        serve = partial(serve_task, self._task.name)
        screen = TaskScreen(
            self._task, await self._chromium.new_page(width=WIDTH, height=HEIGHT, scale=SCALE, serve=serve)
        )
        try:
            await screen.start(self._seed)
        except BaseException:
            await screen.close()
            raise
        return screen


class TaskScreen(Screen):
    """It reads the page after each action, looked at or not, so that every copy gives the same references."""

    _script: PageScript
    _reading: Reading

    def __init__(self, task: Task, page: "ChromiumPage") -> None:
        self._task, self._page = task, page
        self._settle_ms = 0 if task.is_timed else SETTLE_MS
        self._goal = ""
        self._verdict: Verdict | None = None

    async def start(self, seed: int | str) -> None:
        async with self._page.guarded():
            await self._page.page.goto(task_address(self._task.name))
            # With the overlay on, Chromium delivers each move of the mouse at once, and not with the next frame.
            await asyncio.gather(self._page.cdp.send("DOM.enable"), self._page.cdp.send("Overlay.enable"))
            self._script = await PageScript.install(self._page.cdp, scale=SCALE, masks=False)
            await self._pass_time(f"start({json.dumps(seed)}, {self._settle_ms})")

    async def act(self, move: Move, *, by_picture: bool = False) -> Acted:
        action = action_of(move)
        async with self._page.guarded():
            if action["kind"] == "wait":
                await self._pass_time(f"wait({round(action['seconds'] * 1000)})")
                return Acted(f"Waited {action['seconds']:g} s.")
            acted = await self._script.act({**action, "byPicture": by_picture})
            await self._pass_time(f"settle({self._settle_ms})")
        return acted

    async def look(self) -> View:
        async with self._page.guarded():
            shot = await self._page.cdp.send("Page.captureScreenshot", {"format": "png"})
        text, data = present(self._reading)
        return View(
            heading=f"Goal: {self._goal}\n{self._task.note}".strip(),
            text=text,
            screenshot=Picture.read(f"The page, {WIDTH * SCALE} by {HEIGHT * SCALE} pixels", b64decode(shot["data"])),
            about={"goal": self._goal} | ({"note": self._task.note} if self._task.note else {}),
            data={"goal": self._goal, **data},
            verdict=self._verdict,
        )

    async def close(self) -> None:
        await self._page.close()

    async def _pass_time(self, call: str) -> None:
        status = await evaluate(self._page.cdp, f"arcadeTask.{call}")
        self._goal = self._goal or status["goal"]
        if status["reward"] is not None:
            self._verdict = _verdict(status["reward"], self._task.pass_mark)
        self._reading = await self._script.read()


def _verdict(reward: float, pass_mark: float) -> Verdict:
    score = round(reward, 3)
    needed = (
        "" if score >= 1 else f", and {pass_mark:g} is needed" if score < pass_mark else f", and {pass_mark:g} passes"
    )
    return Verdict(score >= pass_mark, f"The task's checker gave a score of {score:g}{needed}.")
