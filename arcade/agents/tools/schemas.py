"""The tools, defined once. A class's docstring and fields are what a player reads."""

import inspect
import math
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from arcade.journal.values import CallStatus, Mode, has_explorers, has_helpers
from arcade.providers.protocol import ToolSpec
from puzzles.views import View

Role = Literal["lead", "explorer", "external"]
Note = Annotated[str, Field(max_length=4_000)]
Moves = Annotated[str, Field(max_length=50_000)]


def _whole(value: object) -> object:
    """Models that work out the middle of a piece often send a fraction."""
    return round(value) if isinstance(value, float) and math.isfinite(value) else value


Pixel = Annotated[int, BeforeValidator(_whole)]


class BadCall(Exception):
    """A call that names no tool on offer, or whose arguments do not fit."""


@dataclass(frozen=True)
class ToolResult:
    text: str
    status: CallStatus = "ok"
    board: str = ""
    """What the player is shown after the text."""
    needs_observation: bool = False
    """Whether the board is still to be drawn and added. Of a turn's results that owe it, only the last gets it."""
    tool_call: int | None = None

    @property
    def ok(self) -> bool:
        return self.status in ("ok", "final")

    @property
    def ran(self) -> bool:
        return self.status in ("ok", "error")

    @property
    def whole(self) -> str:
        return f"{self.text}\n\n{self.board}" if self.board else self.text


class Tool(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)
    name: ClassVar[str]


class Act(Tool):
    """Play moves on your board, in order. Stops at the first illegal move and says why. Returns the new board."""

    name = "act"
    moves: Moves
    """One or more moves as one string, in the notation of the rules."""


class Drag(Tool):
    """Press the mouse at one point of the screenshot, move it and let go. Returns a new screenshot.

    Points are pixels from the top left. Several drags in one reply happen in order, and share one screenshot.
    After one is refused, the rest are not run.
    """

    name = "drag"
    from_x: Pixel
    from_y: Pixel
    to_x: Pixel
    to_y: Pixel


class Observe(Tool):
    """See all of your board as it stands. Rarely needed: the first message and the results of your moves show it."""

    name = "observe"


class Publish(Tool):
    """Post a short public checkpoint for the people watching. It changes nothing on the board."""

    name = "publish"
    observation: Note
    """What matters on the board now, in a sentence or two."""
    plan: Note
    """What you will do next, in a sentence or two."""
    goal: Note | None = None
    """What you are working towards now."""
    hypothesis: Note | None = None
    """What you believe, and have not yet shown."""
    confidence: Annotated[float, Field(ge=0, le=1)] | None = None
    """In the hypothesis, from 0 to 1."""


class RunHelper(Tool):
    """Run Python in a fresh sandbox and get what it prints. The global `board` is your board. It cannot move pieces."""

    name = "run_helper"
    code: Annotated[str, Field(max_length=50_000)]
    """A whole script. Nothing is kept from one helper to the next."""


class Explore(Tool):
    """Send an explorer for each question, to try moves in parallel on copies of your board. Returns their reports."""

    name = "explore"
    questions: Annotated[list[Note], Field(min_length=1)]
    """A different idea for each explorer. An explorer sees only the rules, the board and its own question."""
    wait_for_all: bool = False
    """Let all finish, to compare their solutions. Otherwise the rest stop once one has solved the board."""


class Adopt(Tool):
    """Play a branch's moves on the real board, without retyping them. They start from the board as it is now."""

    name = "adopt"
    branch: Annotated[str, Field(max_length=100)]
    """The name of the explorer or snapshot, such as explorer-1."""


class GiveUp(Tool):
    """End the run unsolved. Never needed after a solution: a solved board ends the run by itself."""

    name = "give_up"
    reason: Note


class Reset(Tool):
    """Put your board back to the snapshot that you started from."""

    name = "reset"


class Report(Tool):
    """Finish, and tell the lead what you found. Your moves are replayed from the snapshot to check your claim."""

    name = "report"
    summary: Note
    """Your answer to the question, in a sentence or two."""
    moves: Moves
    """The moves that you recommend, all the way from the snapshot. Empty if you recommend none."""
    solves: bool
    """Whether those moves solve the puzzle."""


class OpenBranch(Tool):
    """Open a snapshot of the real board, to try moves on without risk. `adopt` plays the moves that stand on it."""

    name = "open_branch"
    question: Note = ""
    """What you want to find out there, for the people watching."""


class Rewind(Tool):
    """Put a board back as it was. On a snapshot this is free. A run that rewinds the real board does not rank."""

    name = "rewind"
    revision: Annotated[int, Field(ge=0)]
    """The one to go back to. 0 is that board's start."""


class ReadRules(Tool):
    """Read this run's rules and move notation, and see the board. Call it when you join a run or come back to one."""

    name = "read_rules"


PLAYING: tuple[type[Tool], ...] = (
    ReadRules,
    Observe,
    Act,
    Drag,
    Publish,
    RunHelper,
    OpenBranch,
    Adopt,
    Rewind,
    GiveUp,
)
"""An outside agent's, of every mode and family, since a client reads the list once. A run refuses those it lacks."""
SHOWING_BOARD = (Act, Drag, Observe, Adopt, Reset)
REAL_BOARD_ONLY = (OpenBranch, Adopt, GiveUp)


def mover(view: View) -> type[Tool]:
    return Drag if view.by_cursor else Act


def tools_for(role: Role, mode: Mode, by_cursor: bool) -> tuple[type[Tool], ...]:
    offered: list[type[Tool]] = [Drag if by_cursor else Act, Observe, Publish]
    if has_helpers(mode):
        offered.append(RunHelper)
    if role == "explorer":
        return (*offered, Reset, Report)
    if has_explorers(mode):
        offered += [Explore if role == "lead" else OpenBranch, Adopt]
    if role == "external":
        offered += [Rewind, ReadRules]
    return (*offered, GiveUp)


@cache
def spec_of(tool: type[Tool]) -> ToolSpec:
    return ToolSpec(tool.name, inspect.cleandoc(tool.__doc__ or ""), schema_of(tool))


def schema_of(arguments: type[BaseModel]) -> dict[str, Any]:
    schema = arguments.model_json_schema()
    del schema["title"], schema["description"]
    for field in schema["properties"].values():
        # Titles repeat the names, and length limits blow up the grammars of servers that constrain their output.
        if "anyOf" in field:  # Leaving a field out is the plainer way to say null.
            field |= field.pop("anyOf")[0]
            del field["default"]
        for noise in (field, field.get("items", {})):
            noise.pop("title", None)
            noise.pop("maxLength", None)
    return schema
