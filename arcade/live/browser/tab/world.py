"""A person's tab as a live world. The extension does the work, and decides what is allowed."""

from collections.abc import Iterator, Sequence
from textwrap import shorten
from urllib.parse import urlsplit

from arcade.live.browser.actions import action_of
from arcade.live.browser.tab.link import TabLink
from arcade.live.browser.tab.messages import Look, PageTool, Remark
from arcade.live.browser.tree import CLOSING, OPENING, present, quote
from arcade.live.world import Acted, LiveWorld, Screen, View
from puzzles.core.blobs import Picture
from puzzles.core.world import IllegalMove, Level, Move

TITLE_LENGTH = 60


def tab_level(goal: str, origin: str) -> Level:
    title = shorten(goal, TITLE_LENGTH, placeholder="…")
    title = title if len(title) > 1 else goal[:TITLE_LENGTH]  # Some languages put no spaces between words.
    return Level(f"tab/{urlsplit(origin).hostname}", "tab", title, goal, {"goal": goal, "origin": origin})


class TabWorld(LiveWorld, Screen):
    """There is only the one tab, so the world is its own screen."""

    def __init__(self, goal: str, link: TabLink, first: Look) -> None:
        """The `first` look comes with the request that starts the run, before the link can carry anything."""
        self._goal = goal
        self._link = link
        self._first: Look | None = first
        link.on_begun = self._note_begun

    async def open(self) -> Screen:
        return self

    async def act(self, move: Move, *, by_picture: bool = False) -> Acted:
        answer = await self._link.ask(action_of(move))
        if not (done := answer.acted):
            raise IllegalMove(answer.refusal)
        narration = " ".join([done.narration, *(remark.text for remark in done.remarks)])
        quoted = [remark for remark in done.remarks if remark.quote]
        return Acted(narration, tuple(done.path), "\n".join(_quotes(quoted)))

    async def look(self) -> View:
        look, self._first = self._first or (await self._link.ask(None)).look, None
        assert look, "The link takes no other answer to a look."
        return _view(self._goal, look)

    async def close(self) -> None:
        """The extension detaches when the run's stream ends."""

    def _note_begun(self, narration: str) -> None:
        self.begun = narration


def _view(goal: str, look: Look) -> View:
    heading = "\n".join([f"Goal: {goal}", *(remark.text for remark in look.remarks), *_quotes(look.remarks)])
    screenshot = Picture.read("The tab", look.screenshot)
    if not (reading := look.reading):
        return View(heading=heading, text="", screenshot=screenshot, about={"goal": goal})
    text, data = present(reading, located=True)
    return View(
        heading=heading,
        text="\n".join([text, *_tools(look.tools)]),
        screenshot=screenshot,
        about={"goal": goal, "title": reading.title, "address": reading.address},
        data={**data, "tools": [tool.model_dump() for tool in look.tools]},
    )


def _quotes(remarks: Sequence[Remark]) -> Iterator[str]:
    if lines := [f"{remark.text} {quote(remark.quote)}" for remark in remarks if remark.quote]:
        yield from (OPENING, *lines, CLOSING)


def _tools(tools: Sequence[PageTool]) -> Iterator[str]:
    if tools:
        yield from ("The page offers these tools, for call:", OPENING)
        for tool in tools:
            yield f"tool {quote(tool.name)} {quote(tool.description)} input {quote(tool.input_schema)}"
        yield CLOSING
