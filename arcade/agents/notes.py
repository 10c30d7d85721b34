"""The public notes that a new conversation or a fork starts from: checkpoints, explorers' reports and hints."""

from arcade.journal.events import BranchReported, Checkpoint
from arcade.text import pluralize


def format_checkpoint(checkpoint: Checkpoint) -> str:
    details = checkpoint.model_dump(include={"plan", "goal", "hypothesis", "confidence"})
    parts = (f"{name.title()}: {value}" for name, value in details.items())
    return " ".join([f"{checkpoint.branch} published: {checkpoint.observation}", *parts])


def format_report(report: BranchReported) -> str:
    """The explorer's claim, and then the result of the engine's replay."""
    replay = report.replay
    if report.solves is None:
        claim = f"{report.branch} made no report. {report.summary}"
    else:
        claim = f"{report.branch} says: {report.summary}\nIt claims {'a' if report.solves else 'no'} solution."
    if not report.moves.strip():
        return f"{claim}\nIt has no moves to adopt."
    verdict = "the puzzle is solved" if replay.solved else "the puzzle is not solved"
    refusal = f" The next was refused: {replay.error}" if replay.error else ""
    played = pluralize(len(replay.moves), "move")
    return f"{claim}\nIts moves: {report.moves}\nThe engine's replay played {played}, and {verdict}.{refusal}"


def format_hint(text: str) -> str:
    return f"The person who started the run sends you a hint. It may be wrong. Their words: {text}"
