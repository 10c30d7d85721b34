"""The end of a run, whoever plays it."""

from arcade.agents.endings import BranchEnded, Crashed, Lost, WorldFailed
from arcade.agents.protocol import RunContext
from arcade.journal.values import AGENT_CAUSES
from arcade.text import pluralize


def may_adopt_solution(context: RunContext, ending: BranchEnded) -> bool:
    """Whether a limit or a failure stopped the lead with an explorer's verified solution unplayed."""
    if isinstance(ending, WorldFailed | Lost):
        return False
    # A ranked run that another's fault cut short is continued by its next attempt.
    if ending.outcome not in ("out_of_budget", "failed") or (context.ranked and ending.cause not in AGENT_CAUSES):
        return False
    has_solution = any(report.replay.solved for report in context.branches.reports.values())
    return has_solution and context.moves_left > 0 and not (context.exploration or isinstance(ending, Crashed))


async def adopt_solution(context: RunContext, ending: BranchEnded) -> None:
    """Play the shortest verified solution that still solves the real board within the cap. That raises `Solved`."""
    branches = context.branches
    for report in sorted(branches.reports.values(), key=lambda report: len(report.replay.moves)):
        replay = await branches.replay(report.moves) if report.replay.solved else None
        if replay and replay.solved and len(replay.moves) <= context.moves_left:
            text = f"The lead cannot go on, so the arcade plays the verified solution of {report.branch}."
            branches.lead.notice(f"{text} {ending.reason}", "adoption")
            await branches.lead.play(report.moves, context.limits.max_moves, adopted=report.branch)
            return


def finish_run(context: RunContext, ending: BranchEnded, seed: str | None) -> None:
    """Journal the run's one `run_finished`. A loss that followed another's fault is not the agent's."""
    lead, cause, reason = context.branches.lead, ending.cause, ending.reason
    if context.earlier_fault and cause in AGENT_CAUSES and ending.outcome not in ("solved", "claimed"):
        cause = context.earlier_fault.cause
        reason += f" That may be due to an earlier fault: {context.earlier_fault.reason}"
    for difference in lead.session.take_differences():  # A fork that starts solved has shown no board.
        lead.notice(difference, "differs")
    if unfinished := lead.session.unfinished_move:
        reason += f" One more action was under way, and may have taken effect: {unfinished}"
    if unread := len(lead.hints) - lead.hints_read:
        missed = f"The run ended before the lead's next turn, so it never got {pluralize(unread, 'hint')}."
        lead.notice(f"{missed} A fork from here gets every hint.")
    journal, totals = lead.journal, lead.journal.totals
    totals.lost = journal.delays.lost
    details = {name: getattr(ending, name) for name in ("fault", "retry_after", "tool_call", "explorers_failed")}
    journal.add(totals.finish(ending.outcome, cause, reason, seed).model_copy(update=details))
