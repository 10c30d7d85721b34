"""`Tool`, which holds all that is known of one tool, and the executor that runs and journals every call."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Literal

from arcade.agents.branch import Branch
from arcade.agents.endings import BranchEnded, Crashed
from arcade.agents.protocol import Agent, RunContext
from arcade.agents.tools.parsing import as_read, read_call
from arcade.agents.tools.schema import BadCall, ToolResult, ToolSchema
from arcade.journal.events import Effect
from arcade.journal.values import CallStatus, Mode, ToolCall

Role = Literal["lead", "explorer", "external"]

CUT_SHORT = "The branch ended before this call did."


class Tool(ToolSchema):
    roles: ClassVar[tuple[Role, ...]] = ("lead", "explorer", "external")
    modes: ClassVar[tuple[Mode, ...]] = ("solo", "helpers", "explorers", "team")
    by_cursor: ClassVar[bool | None] = None
    """True if only cursor levels have it, and False if only the others do."""
    unchecked_only: ClassVar[bool] = False
    """Whether only worlds that nothing checks have it."""
    needs_memory: ClassVar[bool] = False
    """Whether only runs that keep a memory have it."""
    real_board_only: ClassVar[bool] = False
    shows_board: ClassVar[bool] = False
    """Whether its result ends with an observation."""
    waits: ClassVar[bool] = False
    """Whether it can wait long, for a sandbox or for explorers. Any other runs in time slices."""

    @classmethod
    def is_offered(cls, role: Role, mode: Mode, by_cursor: bool, checked: bool, keeps_memory: bool) -> bool:
        fits_world = cls.by_cursor in (None, by_cursor) and not (cls.unchecked_only and checked)
        return role in cls.roles and mode in cls.modes and fits_world and (keeps_memory or not cls.needs_memory)

    @abstractmethod
    async def run(self, executor: "ToolExecutor") -> ToolResult:
        """May raise `BadCall` before it has had any effect, or `BranchEnded`."""

    def causes(self, event: Effect) -> bool:
        """Whether this call can have had this effect. Verification asks it of all but moves and observations."""
        return False

    def as_call(self) -> ToolCall:
        """As a program makes it, and as it is journalled."""
        return as_read(ToolCall(id="", name=self.name, arguments=""), self)

    def is_copied_in(self, event: Effect) -> bool:
        return all(getattr(event, name) == value for name, value in self)


@dataclass
class ToolExecutor:
    """Executes one player's calls."""

    context: RunContext
    table: Sequence[type[Tool]]
    role: Role
    branch: Branch
    agent: Agent | None = None
    """Supplies the players of explorers. An external run has none."""
    shows_boards: bool = True
    redact: Callable[[ToolCall], ToolCall] = lambda call: call
    """Gives what is journalled of a call that is declined."""

    @cached_property
    def offered(self) -> list[type[Tool]]:
        return [tool for tool in self.table if tool.is_offered(self.role, *self.context.tool_terms)]

    async def execute(self, call: ToolCall, begun_as: int | None = None) -> ToolResult:
        """Read, run and journal a call. `begun_as` is its number, if an earlier attempt has journalled its start."""
        try:
            tool = read_call(call, self.offered)
        except BadCall as bad:
            return self.decline(call, "invalid", str(bad))
        branch = self.branch
        branch.tool_call = number = begun_as or branch.begin_call(as_read(call, tool))
        try:
            if tool.real_board_only and not branch.is_lead:
                raise BadCall(f"Call {tool.name} without a branch: it is for the real board only.")
            async with nullcontext() if tool.waits else branch.time_sliced():
                result = await tool.run(self)
        except BadCall as bad:
            result = ToolResult(str(bad), "invalid")
        except BaseException as error:
            if isinstance(error, BranchEnded) and error.cause == "agent" and not isinstance(error, Crashed):
                error.tool_call = number
                branch.end_call(number, "final", error.reason)
            else:
                branch.end_call(number, "unfinished", error.reason if isinstance(error, BranchEnded) else CUT_SHORT)
            raise
        branch.end_call(number, result.status, result.text)
        return replace(result, tool_call=number)

    def decline(self, call: ToolCall, status: CallStatus, reason: str) -> ToolResult:
        self.branch.end_call(number := self.branch.begin_call(self.redact(call)), status, reason)
        return ToolResult(reason, status, tool_call=number)

    async def show_board(self, text: str, status: CallStatus = "ok", *, whole: bool = False) -> ToolResult:
        """A result that ends with the board. One that has pictures is left for `add_observation` to draw."""
        if not self.shows_boards or self.context.spec.needs_vision:
            return ToolResult(text, status, needs_observation=self.shows_boards)
        return ToolResult(text, status, (await self.branch.observe(whole=whole)).text)

    async def add_observation(self, result: ToolResult) -> ToolResult:
        seen = await self.branch.observe(tool_call=result.tool_call)
        return replace(result, board=seen.text, pictures=seen.pictures, needs_observation=False)
