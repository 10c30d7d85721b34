"""What a player has learnt beyond what the room shows."""

from collections import Counter
from dataclasses import replace
from functools import cache

from puzzles.core.notation import quoted
from puzzles.core.workspace import Workspace
from puzzles.core.world import HelperInput, IllegalMove, Refusal
from puzzles.families.escape import strategies
from puzzles.families.escape.describe import describe_changes, narrate
from puzzles.families.escape.notation import MAX_ACTION
from puzzles.families.escape.rules import WRONG_CODE, Refused
from puzzles.families.escape.scene import notebook
from puzzles.families.escape.state import State
from puzzles.families.escape.world import Escape

MAX_LESSONS = 8
"""Of refusals, and of repeats. The newest are shown."""
MAX_LOOKBACK = 1_000
"""How many of the latest moves are considered, with the refusals among them."""


class EscapeGuide:
    def __init__(self, world: Escape) -> None:
        self._world = world

    def narrate(self, state: State) -> str:
        return narrate(self._world.index.scenario, state)

    def update(self, shown: State, state: State) -> str:
        looked = state is not shown and state.last is not None and state.last.move == "look"
        return describe_changes(self._world.scene(shown), self._world.scene(state), looked=looked)

    def lessons(self, workspace: Workspace) -> list[str]:
        # Oldest first, since the states of a long game are replayed to be read.
        applying = [
            refusal
            for revision, refusal in workspace.refusals
            if revision >= workspace.revision - MAX_LOOKBACK
            and self._still_applies(refusal, _state(workspace, revision), _state(workspace, -1))
        ]
        refused = Counter(reversed(applying))
        standing = [
            f"{quoted(refusal.move, 160)} was refused{f' {times} times' * (times > 1)}: {refusal.reason}"
            for refusal, times in refused.items()
        ]
        moves = reversed(workspace.moves[-MAX_LOOKBACK:])
        done = Counter(move for move in moves if move.startswith(("inspect", "search", "read", "talk", "use")))
        repeats = [
            f"{move!r} was done {times} times, and finds nothing new" for move, times in done.items() if times > 1
        ]
        return standing[:MAX_LESSONS][::-1] + repeats[:MAX_LESSONS][::-1]

    def memory(self, workspace: Workspace) -> HelperInput:
        def progress(revision: int) -> int:
            return strategies.progress(notebook(self._world.index, _state(workspace, revision)))

        refusals, at = workspace.refusals, cache(progress)
        return {
            "refused": {refusal.move: at(revision) for revision, refusal in refusals},
            "wrong_codes": sorted({refusal.move for _, refusal in refusals if WRONG_CODE in refusal.reason}),
            "used": sorted({move for move in workspace.moves if move.startswith(("use", "combine"))}),
        }

    def _still_applies(self, refusal: Refusal, then: State, now: State) -> bool:
        """Decided only from what the player knows, so that a lesson's removal gives nothing away."""
        if len(refusal.move) > MAX_ACTION:
            return True
        back = self._taken_back(now, then)
        try:
            self._world.apply(back, refusal.move)
        except Refused as refused:
            if refused.lasting and str(refused) == refusal.reason:
                return True
        except IllegalMove:  # It cannot be read.
            return True
        # Whatever the player has found since, or a walk to another room, may have lifted any other refusal.
        return back == now and all(fact.startswith("did ") for fact in then.facts ^ now.facts)

    def _taken_back(self, now: State, then: State) -> State:
        """The player with all that it has now, in the place where it was then."""
        return replace(now, room=then.room)


def _state(workspace: Workspace, revision: int) -> State:
    state = workspace.history.state_at(revision)
    assert isinstance(state, State)
    return state
