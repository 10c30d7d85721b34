"""Runs the page script of `web/extension/page` in a page of the run's own browser."""

import asyncio
import json
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arcade.errors import SessionFailed
from arcade.live.browser.actions import Action
from arcade.live.browser.tree import Reading
from arcade.live.world import Acted
from puzzles.core.world import IllegalMove

if TYPE_CHECKING:
    from playwright.async_api import CDPSession

FOLDER = Path(__file__).parents[3] / "web/extension/page"


@cache
def _source() -> str:
    names = json.loads((FOLDER / "scripts.json").read_bytes())
    return "\n".join((FOLDER / name).read_text(encoding="utf-8") for name in names)


async def evaluate(cdp: "CDPSession", expression: str, context: int | None = None) -> Any:
    """In the page's own world, unless `context` names another. A promise is awaited."""
    where = {} if context is None else {"contextId": context}
    answer = await cdp.send(
        "Runtime.evaluate", {"expression": expression, "returnByValue": True, "awaitPromise": True, **where}
    )
    if details := answer.get("exceptionDetails"):
        cause = RuntimeError(details.get("exception", {}).get("description"))
        raise SessionFailed("A script of the arcade failed in the page.") from cause
    return answer["result"].get("value")


class PageScript:
    """The script in one document, in a world of its own that the page's code cannot reach."""

    def __init__(self, cdp: "CDPSession", context: int) -> None:
        self._cdp, self._context = cdp, context

    @classmethod
    async def install(cls, cdp: "CDPSession", *, scale: float, masks: bool) -> "PageScript":
        frame = (await cdp.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]
        context = (await cdp.send("Page.createIsolatedWorld", {"frameId": frame}))["executionContextId"]
        options = json.dumps({"scale": scale, "masks": masks})
        await evaluate(cdp, f'(() => {{ "use strict"; {_source()}\narcadePage.configure({options}); }})()', context)
        return cls(cdp, context)

    async def call(self, name: str, argument: object = None) -> Any:
        written = "" if argument is None else json.dumps(argument)
        return await evaluate(self._cdp, f"arcadePage.{name}({written})", self._context)

    async def read(self) -> Reading:
        return Reading.model_validate(await self.call("read"))

    async def act(self, action: Action) -> Acted:
        """It does not wait for the page to settle. Raises `IllegalMove`, having changed nothing."""
        plan = await self.call("plan", action)
        if "refusal" in plan:
            raise IllegalMove(plan["refusal"])
        for method, steps in groupby(plan["steps"], lambda step: step.get("method")):
            if method == "Input.dispatchKeyEvent":
                # Keys keep their order when sent together. Moves of the mouse would be merged.
                await asyncio.gather(*(self._cdp.send(method, step["params"]) for step in steps))
                continue
            for step in steps:
                await (self._cdp.send(method, step["params"]) if method else self.call(step["call"], step["argument"]))
        return Acted(plan["narration"], tuple((x, y) for x, y in plan["path"]))
