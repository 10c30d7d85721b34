"""How a branch ends."""

from arcade.journal.values import Cause, Fault, Outcome
from arcade.text import pluralize

INTERNAL_ERROR = "The arcade hit an error of its own. The log has the details."


class BranchEnded(Exception):
    """Raised to end a branch. The lead's ending is the run's."""

    def __init__(
        self, outcome: Outcome, cause: Cause, reason: str, fault: Fault | None = None, retry_after: float | None = None
    ):
        super().__init__(reason)
        self.outcome = outcome
        self.cause = cause
        self.reason = reason
        self.fault = fault
        self.retry_after = retry_after
        self.tool_call: int | None = None
        """The player's own call that ended it, if one did."""


class RunEnded(BranchEnded):
    """Ends the whole run, whichever branch raises it."""


class Solved(BranchEnded):
    def __init__(self, moves: int) -> None:
        super().__init__("solved", "agent", f"Solved in {pluralize(moves, 'move')}.")


class CalledOff(BranchEnded):
    def __init__(self, solver: str) -> None:
        super().__init__("stopped", "agent", f"It was called off, because {solver} had solved the board.")


class OutOfTurns(BranchEnded):
    def __init__(self, turns: int) -> None:
        super().__init__("out_of_budget", "limit", f"The cap of {pluralize(turns, 'turn')} was reached.")


def fault_disclaimer(cause: Cause | None) -> str | None:
    blamed = {"provider": "the provider", "service": "the arcade"}.get(cause or "")
    return blamed and f"This is due to {blamed}, and is not the agent's loss."
