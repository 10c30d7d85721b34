"""The planner's turns in a live world, where it matches a goal's words with what the screen shows."""

from typing import NoReturn

from arcade.agents.planner.turns import TurnPlan, Turns, split_output
from arcade.agents.tools.board import GiveUp, Publish
from arcade.journal.values import has_explorers
from puzzles.planner.plan import LOOK_AGAIN


class MatchingPlan(TurnPlan):
    """It sends no explorers in any mode. With one method, all that they could add is trying answers on the checker."""

    async def _lead(self) -> Turns:
        strategy, session = self._context.spec.strategies()[0], self._branch.session
        plan = "Match the goal's words with the page's tree, and act only if all of them match."
        plan += " That needs no explorers." * has_explorers(self._context.mode)
        note = Publish(observation="The page has a goal, and a wrong answer is final.", plan=plan)
        for look in range(strategy.max_looks):
            async for turn in self._search(strategy, [] if look else [note], announce=not look):
                yield turn
            summary, moves = split_output(self._outputs[-1])
            reason = summary.partition(LOOK_AGAIN)[0].strip()
            if not moves:
                break
            before = len(session.moves)
            yield self._calls_for(moves, strategy)
            if unplayed := session.parse(moves)[len(session.moves) - before :]:
                reason = f"The planner matched the goal's words, but its action “{unplayed[0]}” was refused."
                break
            if LOOK_AGAIN not in summary:
                reason = "The planner did all that the goal's words say, and the task has not ended."
                break
        yield [GiveUp(reason=reason)]

    def _explore(self, question: str) -> NoReturn:
        raise AssertionError("It sends no explorers.")
