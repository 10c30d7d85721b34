"""Two or three sentences on a run, made from templates."""

from collections.abc import Sequence

from arcade.agents.endings import fault_disclaimer
from arcade.journal.values import BY_HAND
from arcade.money import cost
from arcade.reviews.mistakes import EARLIER_MISTAKE
from arcade.reviews.report import ExplorerReview, FatalMove, GradedMove, Scorecard
from arcade.text import describe_bounds, pluralize
from puzzles.core.solver import Metric

ENDINGS = {
    "solved": "Solved in",
    "claimed": "Claimed to be done, unchecked, after",
    "gave_up": "Gave up after",
    "out_of_budget": "Ran out of budget after",
    "stopped": "Stopped after",
    "failed": "Failed after",
    "interrupted": "Interrupted after",
}


def summarise(
    card: Scorecard,
    moves: Sequence[GradedMove],
    fatal: FatalMove | None,
    explorers: Sequence[ExplorerReview],
    solvable: bool | None,
    metric: Metric,
) -> str:
    par = f"against a par of {card.par:,}" if card.par is not None else "with par unknown"
    if card.par is None and (bounds := describe_bounds(card.par_lower_bound, card.par_upper_bound)):
        length = "" if metric == "moves" else f"with {card.length:,} {metric} "
        par = f"{length}against a par of {bounds}"
    opening = f"{ENDINGS[card.outcome]} {pluralize(card.moves, 'move')}{'' if solvable is False else f', {par}'}."
    play = "The board could not be solved from the start." if solvable is False else _move_quality(card, moves, fatal)
    return _sentences(opening, card, play, _assistance(moves, explorers))


def summarise_live(
    card: Scorecard,
    moves: Sequence[GradedMove],
    fatal: FatalMove | None,
    explorers: Sequence[ExplorerReview],
    checker: str | None,
) -> str:
    played = pluralize(card.moves, "move")
    opening, play = f"{ENDINGS[card.outcome]} {played}.", None
    if fatal:
        opening = f"Gave a wrong answer after {played}."
        play = f"The last ({fatal.move}) drew the verdict. {EARLIER_MISTAKE}" if fatal.number > 1 else fatal.cause
    elif checker and card.outcome == "solved":
        opening = f"Solved in {played}, as judged by {checker}."
    elif checker:
        play = f"{checker[0].upper()}{checker[1:]} gave no verdict."
    refused = sum(one.refused for one in card.branches)
    counts = [
        f"{pluralize(number, noun)} {'was' if number == 1 else 'were'} {what}."
        for number, noun, what in (
            (refused, "move", "refused"),
            (card.wrong_attempts - refused, "wrong answer", "tried on copies"),
        )
        if number
    ]
    if copies := card.differing_copies:
        counts.append(f"{copies:,} rebuilt {'copy' if copies == 1 else 'copies'} differed from the original.")
    return _sentences(opening, card, play, *counts, _assistance(moves, explorers))


def _sentences(opening: str, card: Scorecard, *rest: str | None) -> str:
    hinted = f"A person sent {pluralize(card.hints, 'hint')}, so the run does not rank." if card.hints else None
    by_hand = f"{BY_HAND[card.played_by]}." if card.played_by in BY_HAND else None
    return " ".join(filter(None, (opening, by_hand, fault_disclaimer(card.cause), hinted, *rest)))


def _move_quality(card: Scorecard, moves: Sequence[GradedMove], fatal: FatalMove | None) -> str:
    if fatal:
        cause = f": {fatal.cause}" if fatal.cause else ", as a search proves"
        spent = f" and {cost(fatal.cost_after_usd, at_most=card.cost_at_most)}" if fatal.cost_after_usd else ""
        after = (
            f"; {pluralize(fatal.moves_after, 'move')}{spent} then went on a dead board"
            if fatal.moves_after or spent
            else ""
        )
        undone = "; it was taken back" if moves[-1].solvable else ""
        return f"Move {fatal.number} ({fatal.move}) was fatal{cause}{after}{undone}."
    if card.discoveries:
        return _discoveries(card)
    if not moves:
        return "No move was played."
    if dead := next((move for move in moves if move.solvable is False), None):
        cause = f": {dead.cause}" if dead.cause else ""
        return f"The board was lost by move {dead.number}{cause}. The search could not prove which move lost it."
    lead = card.branches[0]
    flaws = [
        f"{pluralize(number, noun)} {what}"
        for number, noun, what in (
            (lead.grades["exploring"], "move", "spent exploring"),
            (lead.grades["wasted"] - lead.needless_steps, "move", "wasted"),
            (lead.needless_steps, "step", "of needless walking"),
            (lead.grades["unknown"] - lead.solvable_moves, "move", "that the search could not grade"),
        )
        if number
    ]
    still_solvable = card.outcome != "solved" and moves[-1].solvable and moves[-1].distance != 0
    verdict = f"The line has {' and '.join(flaws)}" if flaws else "Every move was a best one"
    if kept := lead.solvable_moves:
        was = "was" if kept == 1 else "were"
        unproved = f"{pluralize(kept, 'move')} kept the board solvable, but {was} not proved best"
        verdict = f"{verdict}. {unproved}" if flaws else unproved
        return f"{verdict}.{' The board could still be solved at the end.' if still_solvable else ''}"
    return f"{verdict}{', and the board could still be solved' if still_solvable else ''}."


def _discoveries(card: Scorecard) -> str:
    """In a world that hides things, what was found says more than the grades do."""
    lead = card.branches[0]
    found = " and ".join(
        f"{len(one.found)} of {pluralize(len(one.found + one.missed), one.kind.removesuffix('s'))}"
        for one in card.discoveries[:2]
    )
    elsewhere = card.wrong_attempts - lead.refused
    wrong = pluralize(card.wrong_attempts, "wrong attempt") + (f" ({elsewhere:,} on snapshots)" if elsewhere else "")
    wasted = f" and {pluralize(lead.grades['wasted'], 'wasted move')}" if lead.grades["wasted"] else ""
    return f"{'The player' if card.played_by else 'It'} found {found}, with {wrong}{wasted}."


def _assistance(moves: Sequence[GradedMove], explorers: Sequence[ExplorerReview]) -> str | None:
    parts = []
    if claims := [one for one in explorers if one.claim_held is not None]:
        parts.append(
            f"{sum(bool(one.claim_held) for one in claims)} of {pluralize(len(claims), 'explorer claim')} held"
        )
    if taken := sum(move.source == "explorer" for move in moves):
        snapshots = all(one.status == "snapshot" for one in explorers)
        parts.append(f"{pluralize(taken, 'move')} came from {'snapshots' if snapshots else 'explorers'}")
    if matching := sum(move.source == "helper" for move in moves):
        parts.append(f"{pluralize(matching, 'move')} matched a helper's output")
    return f"{'; '.join(parts)}." if parts else None
