"""The agent that is no model: classic searches, driven through the same tools from the same observations."""

from collections.abc import Sequence
from dataclasses import dataclass

from arcade.agents.branch import Branch
from arcade.agents.clock import Clock
from arcade.agents.planner.comparing import ComparingPlan
from arcade.agents.planner.matching import MatchingPlan
from arcade.agents.planner.scouting import ScoutingPlan
from arcade.agents.planner.turns import TurnPlan
from arcade.agents.protocol import Decision, RunContext
from arcade.journal.values import ToolCall
from arcade.providers.protocol import Message
from puzzles.core.family import Strategy


@dataclass
class Planner:
    context: RunContext

    def player(self, branch: Branch) -> "PlannerPlayer":
        return PlannerPlayer(self.context, branch)

    def blame_timeout(self, reason: str, clock: Clock) -> None:
        """The planner's time is all its own."""


def _plan_for(strategies: Sequence[Strategy]) -> type[TurnPlan]:
    if any(strategy.matches for strategy in strategies):
        return MatchingPlan
    return ScoutingPlan if any(strategy.scouts for strategy in strategies) else ComparingPlan


class PlannerPlayer:
    def __init__(self, context: RunContext, branch: Branch) -> None:
        self._branch = branch
        self._plan = _plan_for(context.spec.strategies())(context, branch)
        self._turns = self._plan.turns()
        """Held here, since in the plan it would make a cycle, and keep an ended run's boards in memory."""

    async def decide(self, turn: int, answers: Sequence[Message]) -> Decision:
        if answers:
            self._plan.last_result = answers[-1].text
        else:
            await self._branch.observe()
        tools = await anext(self._turns)
        return Decision(
            [ToolCall(id="", name=tool.name, arguments=tool.model_dump_json(exclude_none=True)) for tool in tools]
        )
