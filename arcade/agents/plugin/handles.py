"""All that a plug-in agent is given. These run in its thread, so a bad argument is raised in its own code."""

import weakref
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, TypeVar, cast

from arcade.agents.budget import SHORTEST_REPLY
from arcade.agents.llm.conversation import MAX_PICTURES
from arcade.agents.loop import MAX_CURSOR_CALLS
from arcade.agents.tools import board, explore, helper, memory
from arcade.agents.tools.executor import Tool
from arcade.journal.values import StopReason, ToolCall
from arcade.providers.redaction import storable
from puzzles.core.blobs import Picture
from puzzles.core.world import Observation

Method = TypeVar("Method", bound=Callable[..., Awaitable[Any]])

MAX_DROPPED_CALLS = 1_000
"""In a row. A few can be innocent, since a task may be cancelled before it starts."""
MAX_PROMPT_CHARACTERS = 4_000_000
"""About as much as the largest context holds. A prompt is journalled whole."""
MAX_PICTURE_BYTES, MAX_PICTURE_SIDE = 3_750_000, 8_000
"""A provider would refuse a larger picture, and that would not count as the agent's fault."""


@dataclass(frozen=True)
class Result:
    """What a tool answered."""

    ok: bool
    """False if a move was refused, a helper failed, or the call could not be made."""
    text: str
    """What happened and why, as a model would be told. For a helper, what it printed."""


@dataclass(frozen=True)
class Report:
    """What an explorer found."""

    name: str
    """For `adopt`."""
    summary: str
    """Its own words, or why it made no report."""
    moves: str
    """Those that it recommends, or else those on its board."""
    solved: bool
    """Whether those moves solved the board when the arcade replayed them."""


@dataclass(frozen=True)
class Reply:
    """A model's answer."""

    text: str
    """Without private reasoning. It may be empty unless `stop` is `done`."""
    stop: StopReason
    """`done`, or why it ended early, such as `cut_off` or `refusal`."""


@dataclass(frozen=True)
class Prompt:
    text: str
    system: str
    pictures: tuple[Picture, ...]
    max_tokens: int | None


@dataclass(frozen=True)
class View:
    """The board at the start of a turn, and what came of the turn before."""

    observation: Observation
    solved: bool
    result: Result
    reports: tuple[Report, ...]


Calls = tuple[ToolCall, ...]
Send = Callable[[Prompt | Calls], Awaitable[Any]]


def _must_be_awaited(method: Method) -> Method:
    """Without this, a loop that lacks an `await` would spin until the run's time cap."""

    @wraps(method)
    def call(self: Any, *arguments: Any, **named: Any) -> Any:
        async def run() -> Any:
            dropped.detach()
            self._dropped_calls.clear()
            return await method(self, *arguments, **named)

        if len(self._dropped_calls) >= MAX_DROPPED_CALLS:
            raise RuntimeError(f"{method.__name__} is called without await.")
        run.__qualname__ = method.__qualname__
        dropped = weakref.finalize(coroutine := run(), self._dropped_calls.append, method)
        return coroutine

    return cast("Method", call)


@dataclass(kw_only=True, eq=False)
class Game:
    """One board. Each awaited method takes one of the run's turns, after the model calls in flight have ended.

    A call that ends the run never returns: the agent's tasks are cancelled. A tool that is not in `tools` raises.
    """

    rules: str
    """With the notation of moves."""
    tools: tuple[str, ...]
    """The names of the methods that this mode, level and role offer."""
    helper_guide: str
    """The keys of the `board` that a helper gets."""
    question: str | None
    """What this explorer was asked. None on the real board."""
    memory: tuple[str, ...]
    """The lessons and notes that the run recalled, oldest first. Empty without a memory, and for an explorer."""
    _view: Callable[[], View]
    _send: Send
    _dropped_calls: list[object] = field(default_factory=list)

    @property
    def observation(self) -> Observation:
        """The board as a player sees it now, as `.text` and `.pictures`."""
        return self._view().observation

    @property
    def solved(self) -> bool:
        """Only an explorer sees True, since solving the real board ends the run."""
        return self._view().solved

    @_must_be_awaited
    async def act(self, moves: str) -> Result:
        """Play moves in order, until one is refused."""
        if not isinstance(moves, str):
            raise TypeError("act takes the moves as one string, in the notation of the rules.")
        return (await self._call(board.Act(moves=moves))).result

    @_must_be_awaited
    async def drag(self, *drags: tuple[int, int, int, int]) -> Result:
        """On a cursor level, make drags `(from_x, from_y, to_x, to_y)` in order, until one is refused."""
        if not 0 < len(drags) <= MAX_CURSOR_CALLS:
            raise ValueError(f"A turn takes 1 to {MAX_CURSOR_CALLS} drags.")
        return (await self._call(*(board.Drag(from_x=a, from_y=b, to_x=c, to_y=d) for a, b, c, d in drags))).result

    @_must_be_awaited
    async def publish(self, observation: str, plan: str) -> Result:
        """Post a short checkpoint for the people watching."""
        return (await self._call(board.Publish(observation=observation, plan=plan))).result

    @_must_be_awaited
    async def remember(self, lesson: str) -> Result:
        """In a run that keeps a memory, write a lesson for later runs."""
        return (await self._call(memory.Remember(lesson=lesson))).result

    @_must_be_awaited
    async def run_helper(self, code: str) -> Result:
        """Run Python in a fresh sandbox, where the global `board` is this board."""
        return (await self._call(helper.RunHelper(code=code))).result

    @_must_be_awaited
    async def explore(self, questions: Sequence[str], *, wait_for_all: bool = False) -> list[Report]:
        """Call the agent's function again for each question, in parallel, each time on a copy of this board."""
        tool = explore.Explore.model_validate({"questions": questions, "wait_for_all": wait_for_all})
        return list((await self._call(tool)).reports)

    @_must_be_awaited
    async def adopt(self, name: str) -> Result:
        """Play the moves that this explorer reported."""
        return (await self._call(explore.Adopt(branch=name))).result

    @_must_be_awaited
    async def reset(self) -> Result:
        """Put an explorer's board back to where it began."""
        return (await self._call(explore.Reset())).result

    @_must_be_awaited
    async def report(self, summary: str, moves: str, solves: bool) -> None:
        """End an explorer, with the moves that it recommends from where it began."""
        await self._call(explore.Report(summary=summary, moves=moves, solves=solves))

    @_must_be_awaited
    async def finish(self, summary: str) -> None:
        """In a world that nothing checks, end the run with the claim that the goal is met."""
        await self._call(board.Finish(summary=summary))

    @_must_be_awaited
    async def give_up(self, reason: str) -> None:
        """End the run unsolved."""
        await self._call(board.GiveUp(reason=reason))

    async def _call(self, *tools: Tool) -> View:
        if tools[0].name not in self.tools:
            raise ValueError(f"There is no {tools[0].name} here. The tools are: {', '.join(self.tools)}.")
        view: View = await self._send(tuple(tool.as_call() for tool in tools))
        return view


@dataclass(kw_only=True, eq=False)
class Model:
    """The run's model. Its calls are reserved under the caps, retried, journalled and priced by the arcade."""

    _send: Send
    _dropped_calls: list[object] = field(default_factory=list)

    @_must_be_awaited
    async def ask(
        self, text: str, *, system: str = "", pictures: Sequence[Picture] = (), max_tokens: int | None = None
    ) -> Reply:
        """Send one prompt, with no history and no tools. Use `asyncio.gather` for several at once.

        `max_tokens` lowers the run's reply limit, which includes thinking, so that more calls fit under the cap at
        once. Less than 256 counts as 256. If the provider keeps failing or a cap is reached, the run ends, and
        this never returns.
        """
        if not (isinstance(text, str) and isinstance(system, str)):
            raise TypeError("A prompt's text and system must be str.")
        if len(text) + len(system) > MAX_PROMPT_CHARACTERS:
            raise ValueError(f"A prompt may have {MAX_PROMPT_CHARACTERS:,} characters.")
        if max_tokens is not None and (type(max_tokens) is not int or max_tokens < 1):
            raise ValueError("max_tokens must be a positive int.")
        max_tokens = max_tokens and max(max_tokens, SHORTEST_REPLY)
        if len(pictures) > MAX_PICTURES:
            raise ValueError(f"A prompt takes up to {MAX_PICTURES} pictures.")
        checked = tuple(map(_checked, pictures))
        reply: Reply = await self._send(Prompt(storable(text), storable(system), checked, max_tokens))
        return reply


def _checked(picture: Picture) -> Picture:
    """Read again, since its size decides what is reserved for it."""
    if not isinstance(picture, Picture):
        raise TypeError("A picture must be a Picture. Make one with Picture.read(label, data).")
    picture = Picture.read(storable(picture.label), bytes(picture.data))
    if len(picture.data) > MAX_PICTURE_BYTES or max(picture.width, picture.height) > MAX_PICTURE_SIDE:
        raise ValueError(f"A picture may have {MAX_PICTURE_BYTES:,} bytes, and {MAX_PICTURE_SIDE:,} pixels a side.")
    return picture
