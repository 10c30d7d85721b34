"""The requests of one run to the extension, and their answers. A request is only ever a look or a page action."""

import asyncio
from collections.abc import Callable
from typing import TypedDict

from arcade.errors import Conflict
from arcade.live.browser.actions import Action
from arcade.live.browser.tab.messages import Answer


class Request(TypedDict):
    id: int
    action: Action | None
    """None asks for a look."""


class TabLink:
    def __init__(self) -> None:
        self.requests = asyncio.Queue[Request]()
        self.on_begun: Callable[[str], None] = lambda _narration: None
        self._latest = Request(id=0, action=None)
        self._answer: asyncio.Future[Answer] | None = None

    async def ask(self, action: Action | None) -> Answer:
        """It has no time limit, since an action waits for a person. The extension tells when a tab has hung."""
        self._latest = Request(id=self._latest["id"] + 1, action=action)
        self._answer = asyncio.get_running_loop().create_future()
        self.requests.put_nowait(self._latest)
        return await self._answer

    def answer(self, answer: Answer) -> None:
        fits = answer.id == self._latest["id"] and (answer.look is None) != (self._latest["action"] is None)
        if not fits or self._answer is None or self._answer.done():
            raise Conflict("The run is not waiting for that answer.")
        if answer.begun is None:
            self._answer.set_result(answer)
        else:
            self.on_begun(answer.begun)
