"""The exceptions that end a branch."""

from collections.abc import Sequence

from arcade.errors import OverLimit, SessionFailed
from arcade.journal.values import Cause, Fault, Outcome, ReportStatus
from arcade.text import pluralize
from puzzles.core.world import FamilyError

INTERNAL_ERROR = "The arcade hit an error of its own. The log has the details."


class BranchEnded(Exception):
    """Raised to end a branch. The lead's ending is the run's."""

    narration: Sequence[str] = ()
    """Of the moves that ended it."""
    tool_call: int | None = None
    """The player's own call that ended it, if one did."""
    report_status: ReportStatus | None = None
    """Of an explorer that it ends, where the outcome does not say enough."""
    explorers_failed = False

    def __init__(
        self, outcome: Outcome, cause: Cause, reason: str, fault: Fault | None = None, retry_after: float | None = None
    ) -> None:
        super().__init__(reason)
        self.outcome = outcome
        self.cause = cause
        self.reason = reason
        self.fault = fault
        self.retry_after = retry_after


class RunEnded(BranchEnded):
    """Ends the whole run, whichever branch raises it."""


class ExplorersFailed(RunEnded):
    """A model that only the explorers have could not play."""

    explorers_failed = True

    def __init__(self, ending: BranchEnded) -> None:
        reason = f"The explorers' model cannot play. {ending.reason}"
        super().__init__("failed", ending.cause, reason, ending.fault, ending.retry_after)


class Crashed(RunEnded):
    """A plug-in agent raised an exception, or returned. It loses, whatever its explorers had found."""


class Solved(BranchEnded):
    def __init__(self, moves: int, narration: Sequence[str]) -> None:
        super().__init__("solved", "agent", f"Solved in {pluralize(moves, 'move')}.")
        self.narration = narration


class Lost(BranchEnded):
    """The world's checker judged against the lead."""

    def __init__(self, verdict: str, narration: Sequence[str]) -> None:
        super().__init__("failed", "agent", verdict)
        self.narration = narration


class LimitReached(BranchEnded):
    def __init__(self, reason: str) -> None:
        super().__init__("out_of_budget", "limit", reason)


class OutOfMoves(LimitReached):
    def __init__(self, moves: int) -> None:
        super().__init__(f"The cap of {pluralize(moves, 'move')} was reached.")


class OutOfStorage(RunEnded):
    """The visitor has no room for the run's next event. An external run stays in play."""

    def __init__(self, refusal: OverLimit) -> None:
        super().__init__("stopped", "service", str(refusal))


class OutOfTurns(LimitReached):
    report_status = "out_of_turns"

    def __init__(self, turns: int) -> None:
        super().__init__(f"The cap of {pluralize(turns, 'turn')} was reached.")


class CalledOff(BranchEnded):
    report_status = "called_off"

    def __init__(self, solver: str) -> None:
        super().__init__("stopped", "agent", f"It was called off, because {solver} had solved the board.")


class WorldFailed(BranchEnded):
    """An installed family's code raised, or a live world's program failed. No board of the run can be trusted."""

    def __init__(self, error: FamilyError | SessionFailed | OverLimit) -> None:
        super().__init__("failed", "service", str(error))


def fault_disclaimer(cause: Cause | None) -> str | None:
    """For a person who reads of an ending that the provider or the service caused."""
    blamed = {"provider": "the provider", "service": "the arcade"}.get(cause or "")
    return blamed and f"This is due to {blamed}, and is not the agent's loss."
