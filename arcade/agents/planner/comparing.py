"""The planner's turns where it has several searches: each explorer tries one, and the lead adopts the best plan."""

from collections.abc import Sequence

from arcade.agents.planner.turns import TurnPlan, Turns, split_output
from arcade.agents.tools.board import GiveUp, Publish
from arcade.agents.tools.executor import Tool
from arcade.agents.tools.explore import Adopt, Explore, Report
from arcade.journal.values import has_explorers
from arcade.text import pluralize
from puzzles.core.family import Strategy
from puzzles.planner.plan import LOOK_AGAIN
from puzzles.planner.search import EXHAUSTED


class ComparingPlan(TurnPlan):
    async def _lead(self) -> Turns:
        strategies = self._context.spec.strategies()
        async with self._branch.time_sliced():
            deadlock = await self._branch.session.deadlock()
        if deadlock:
            yield [GiveUp(reason=f"This board cannot be solved: {deadlock}.")]
        # Where the board is in plain sight, so is the goal.
        goal = "Find the way out, by trying everything in turn." if strategies[0].tentative else None
        if has_explorers(self._context.mode):
            async for calls in self._send_explorers(strategies[: self._context.limits.max_explorers], goal):
                yield calls
        for strategy in strategies:
            plan = f"Search with the strategy called {strategy.name}."
            note = Publish(observation="The board is not solved.", plan=plan, goal=goal)
            async for calls in self._search_and_play(strategy, strategy.max_looks, [note]):
                yield calls
        if strategies[-1].tentative:
            reason = split_output(self._outputs[-1])[0]
        elif any(EXHAUSTED in output for output in self._outputs):
            reason = "This board cannot be solved: a search tried every position within reach."
        else:
            reason = "None of the planner's searches found a plan within its limits of size and length."
        yield [GiveUp(reason=reason)]

    async def _send_explorers(self, strategies: Sequence[Strategy], goal: str | None) -> Turns:
        plan = f"Send an explorer with each of: {', '.join(strategy.name for strategy in strategies)}."
        yield [
            Publish(observation="There is more than one way to search this board.", plan=plan, goal=goal),
            Explore(questions=[strategy.question for strategy in strategies], wait_for_all=True),
        ]
        reports = [report for _, report in sorted(self._context.branches.reports.items())]
        if solving := [report for report in reports if report.replay.solved]:
            best = min(solving, key=lambda report: len(report.replay.moves))
            observation = f"{len(solving)} of {pluralize(len(strategies), 'explorer')} solved the board in replay."
            length = pluralize(len(best.replay.moves), "move")
            plan = f"Adopt the plan of {best.branch}: none is shorter than its {length}."
            yield [Publish(observation=observation, plan=plan), Adopt(branch=best.branch)]
        furthest = max(reports, key=lambda report: len(report.replay.moves))
        if strategies[0].tentative and furthest.moves:
            plan = f"Go on from where {furthest.branch} got."
            yield [Publish(observation="No explorer finished.", plan=plan, goal=goal), Adopt(branch=furthest.branch)]

    async def _explore(self, question: str) -> Turns:
        strategy = next(one for one in self._context.spec.strategies() if one.question == question)
        # One turn is reserved for the last moves, and one for the report.
        looks = min(strategy.max_looks, max(1, self._context.limits.max_explorer_turns - 2))
        async for calls in self._search_and_play(strategy, looks, []):
            yield calls
        output, session = self._outputs[-1], self._branch.session
        summary = "It searched for as many turns as it had." if LOOK_AGAIN in output else split_output(output)[0]
        yield [Report(summary=summary, moves=session.format_moves(session.moves), solves=session.solved)]

    async def _search_and_play(self, strategy: Strategy, looks: int, calls: list[Tool]) -> Turns:
        """After `calls`, search and play what was found, again and again while the search asks for another look."""
        for look in range(looks):
            async for turn in self._search(strategy, calls, announce=not look):
                yield turn
            output = self._outputs[-1]
            calls = self._calls_for(split_output(output)[1], strategy)
            if LOOK_AGAIN not in output:
                break
        if calls:
            yield calls
