"""Names the ways in which an agent's own play leaves a run unsolved."""

import re
from collections.abc import Iterator

from arcade.journal.events import RunFinished
from arcade.journal.values import AGENT_CAUSES, LEAD, Cause, Outcome
from arcade.reviews.report import Mistake

WRONG_ANSWER = "wrong answer"
BY_FAULT = {"context_full": "context full", "no_vision": "cannot see pictures"}
BY_REASON = {
    r"The cap of \S+ turn": "turn cap",
    r"The cap of \S+ move": "move cap",
    r"The cap of \S+ token": "token cap",
    r"The cap of \$": "cost cap",
    r"The time cap": "time cap",
    r"The model was cut off": "reply limit",
    r"The \w+ made no usable tool call": "no usable call",
    r"The model refused": "refusal",
    r"The agent crashed": "crash",
    r"The agent (returned|stopped)": "returned unsolved",
}
"""By how the reason begins, since a trace names the limit or the failure nowhere else."""


def counts_for_agent(outcome: Outcome, cause: Cause | None) -> bool:
    """Of an unsolved run. Format 1 has no cause, and its `failed` may be the provider's."""
    return cause in AGENT_CAUSES if cause else outcome in ("gave_up", "out_of_budget")


def unsolved(end: RunFinished, *, is_wrong_answer: bool = False) -> Iterator[Mistake]:
    if counts_for_agent(end.outcome, end.cause) and end.outcome not in ("solved", "claimed"):
        reason = " ".join(end.reason.split())
        text = f"It gave up: {reason}" if end.outcome == "gave_up" else reason
        kind = WRONG_ANSWER if is_wrong_answer else ending_kind(end)
        yield Mistake(category="unsolved", kind=kind, branch=LEAD, seq=end.seq, text=text)


def ending_kind(end: RunFinished) -> str:
    if end.outcome == "gave_up":  # Its reason is the player's own text.
        return "gave up"
    named = (kind for pattern, kind in BY_REASON.items() if re.match(pattern, end.reason))
    other = "another limit" if end.outcome == "out_of_budget" else "another failure"
    return BY_FAULT.get(end.fault or "") or next(named, other)
