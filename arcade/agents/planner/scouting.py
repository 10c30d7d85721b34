"""The planner's turns where it cannot see the whole board: explorers look ahead, and report what they saw."""

from arcade.agents.planner.turns import TurnPlan, Turns, split_output
from arcade.agents.tools.board import GiveUp, Publish
from arcade.agents.tools.executor import Tool
from arcade.agents.tools.explore import Adopt, Explore, Report
from arcade.journal.values import has_explorers
from arcade.text import pluralize
from puzzles.core.family import Strategy
from puzzles.planner.bundle import with_arguments
from puzzles.planner.plan import LOOK_AGAIN
from puzzles.planner.scouting import ASK, FOUND, MAX_TEXT, ROUTE, lines_after

FEWEST_EXPLORER_TURNS = 3
"""To look, to move and look again, and to report."""


class ScoutingPlan(TurnPlan):
    """The lead's search gets its explorers' summaries, and an explorer's gets its question, as a model would."""

    @property
    def _strategy(self) -> Strategy:
        return self._context.spec.strategies()[0]

    async def _lead(self) -> Turns:
        strategy, reports = self._strategy, self._context.branches.reports
        plan = "Send explorers wherever there is a choice." if self._explorers_left() else f"{strategy.name} first."
        calls: list[Tool] = [Publish(observation="Most of the board is out of sight.", plan=plan)]
        for look in range(strategy.max_looks):
            summaries = [report.summary for _, report in sorted(reports.items())]
            informed = with_arguments(strategy, reports=summaries, explorers=self._explorers_left())
            async for turn in self._search(informed, calls, announce=not look):
                yield turn
            summary, moves = split_output(self._outputs[-1])
            if questions := lines_after(ASK, self._outputs[-1]):
                observation = summary.partition(LOOK_AGAIN)[0].strip()
                note = Publish(observation=observation, plan=f"Send {pluralize(len(questions), 'explorer')} to look.")
                # Their reports go into the next search's script, so it needs a turn of its own.
                yield [note, Explore(questions=questions, wait_for_all=True)]
                calls = []
                continue
            calls = self._adopt(moves) or self._calls_for(moves, strategy)
            if LOOK_AGAIN not in self._outputs[-1]:
                break
        if calls:
            yield calls
        yield [GiveUp(reason=summary)]

    def _explorers_left(self) -> int:
        context = self._context
        can_send = has_explorers(context.mode) and context.limits.max_explorer_turns >= FEWEST_EXPLORER_TURNS
        return context.limits.max_explorers - len(context.branches.snapshots) if can_send else 0

    def _adopt(self, moves: str) -> list[Tool]:
        """The calls that adopt a report, if one has just these moves. The reports together may show a shorter way."""
        for name, report in sorted(self._context.branches.reports.items()):
            if report.replay.solved and report.moves == moves:
                plan = f"Adopt the plan of {name}: the reports show no shorter one."
                return [Publish(observation=f"{name} found a solution.", plan=plan), Adopt(branch=name)]
        return []

    async def _explore(self, question: str) -> Turns:
        strategy = with_arguments(self._strategy, question=question)
        calls: list[Tool] = []
        # The last turn is for the report. Moves after the last search would show nothing that could be reported.
        for look in range(self._context.limits.max_explorer_turns - 1):
            async for turn in self._search(strategy, calls, announce=not look):
                yield turn
            summary, moves = split_output(self._outputs[-1])
            if not (calls := self._calls_for(moves, strategy)):
                break
        found, route = ("".join(lines_after(label, self._outputs[-1])) for label in (FOUND, ROUTE))
        yield [Report(summary=(found or summary)[:MAX_TEXT], moves=route, solves=bool(route))]
