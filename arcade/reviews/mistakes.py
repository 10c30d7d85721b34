"""Finds the moments where a run went wrong, from its grades and its journal alone."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby, pairwise
from math import inf
from operator import attrgetter

from arcade.journal.events import BranchReported
from arcade.journal.values import LEAD
from arcade.reviews.attribution import Change
from arcade.reviews.branch_logs import BranchLog, Turn
from arcade.reviews.endings import WRONG_ANSWER
from arcade.reviews.report import ExplorerReview, FatalMove, GradedMove, Mistake
from arcade.text import pluralize
from puzzles.core.solver import Metric
from puzzles.solving.evaluation import Evaluation

LOOP_TRIES = 3
"""A player that searches a maze may rightly play a move twice."""
BY_SEARCH, UNPROVED_MOVE = "proved by search", "lost at a move that is not proved"
EARLIER_MISTAKE = "An earlier action may have been the real mistake."


def fatal_moves(moves: Sequence[GradedMove]) -> Iterator[Mistake]:
    """The lead's. To try a move that may be fatal is an explorer's job."""
    for move in moves:
        if move.solvable is False and not move.on_dead_board:
            named, cause = f"{move.number:,} ({move.move})", f": {move.cause}" if move.cause else ""
            if move.grade == "fatal":
                kind, text = move.cause_kind or BY_SEARCH, f"Move {named} lost the board{cause}."
            else:
                kind, text = UNPROVED_MOVE, f"The board was lost by move {named}{cause}."
            yield Mistake(category="fatal_move", kind=kind, branch=LEAD, seq=move.seq, text=text)


def wrong_answer(fatal: FatalMove | None) -> Iterator[Mistake]:
    """In a live world, where the fatal move is the one that the checker answered."""
    if fatal:
        text = (
            f"Move {fatal.number:,} ({fatal.move}) drew a wrong verdict. {EARLIER_MISTAKE if fatal.number > 1 else ''}"
        )
        yield Mistake(category="fatal_move", kind=WRONG_ANSWER, branch=LEAD, seq=fatal.seq, text=text.strip())


def false_claim(explorer: ExplorerReview, seq: int) -> Iterator[Mistake]:
    if explorer.claim_held is False:
        kind, why = "moves that do not solve", "its moves do not solve the board"
        if explorer.replay_error:
            kind, why = "illegal move", f"a move was refused: {explorer.replay_error.rstrip('.')}"
        text = f"It claimed a solution, but {why}."
        yield Mistake(category="false_claim", kind=kind, branch=explorer.branch, seq=seq, text=text)


def improves(start: Evaluation, end: Evaluation) -> bool | None:
    """Whether the end is nearer to the goal than the start. None when the bounds prove neither."""
    if _most(end) < _least(start) < inf:
        return True
    return False if _least(end) >= _most(start) else None


def is_ignored(end: Evaluation, later: Sequence[GradedMove]) -> bool | None:
    """For a report that improves the board: whether none of the lead's later moves came as near to the goal."""
    reached = [Evaluation(move.solvable, move.lower_bound, move.upper_bound) for move in later]
    if any(_most(one) <= _least(end) for one in reached):
        return False
    # An unsolved board is farther than a solved one, whatever else is known of it.
    return True if end.distance == 0 or all(_least(one) > _most(end) for one in reached) else None


def ignored_report(
    explorer: ExplorerReview, report: BranchReported, solved_in: int | None, metric: Metric
) -> Iterator[Mistake]:
    """`solved_in` is the number of the lead's moves after the report, if it solved the board."""
    if explorer.ignored:
        kind, text = "solution", "It reported a solution, and the lead did not play it."
        if solved_in is not None:
            kind, length = "shorter solution", pluralize(len(report.replay.moves), "move")
            text = f"It reported a solution in {length}, and the lead then took {solved_in:,}."
        elif not explorer.replay_solved:
            gain = f"from {explorer.start_lower_bound:,} to {explorer.report_upper_bound:,}"
            kind = "progress"
            text = f"Its report cut the {metric} left {gain}, and the lead never got as near."
        yield Mistake(category="ignored_report", kind=kind, branch=explorer.branch, seq=report.seq, text=text)


def loops(branch: str, log: BranchLog, positions: Sequence[Hashable], visits: Counter[Hashable]) -> Iterator[Mistake]:
    """`positions` has the branch's board at each revision, and `visits` counts them."""
    for looping, group in groupby(_repeats(log.changes, positions, visits), key=bool):
        if looping:
            first, *rest = filter(None, group)
            more = f", and {pluralize(len(rest), 'more move')} that led to no new board" if rest else ""
            text = f"It played the same move from the same board yet again{more}."
            yield Mistake(category="loop", kind="repeated moves", branch=branch, seq=first.seq, text=text)
    tries: dict[tuple[Hashable, str], list[int]] = defaultdict(list)
    for seq, revision, move in log.rejections:
        tries[positions[revision], move].append(seq)
    for seqs in tries.values():
        if len(seqs) >= LOOP_TRIES:
            text = f"The same move was refused {len(seqs):,} times on the same board."
            yield Mistake(category="loop", kind="repeated refusals", branch=branch, seq=seqs[LOOP_TRIES - 1], text=text)
    for seqs in _repeated_turns(log.turns):
        text = f"It took the same turn {len(seqs):,} times, and played no move."
        yield Mistake(category="loop", kind="repeated turns", branch=branch, seq=seqs[LOOP_TRIES - 1], text=text)


def cut_offs(branch: str, log: BranchLog) -> Iterator[Mistake]:
    kind, text = "lead" if branch == LEAD else "explorer", "Its reply reached its limit, and was not run."
    return (Mistake(category="cut_off", kind=kind, branch=branch, seq=seq, text=text) for seq in log.cut_offs)


def _repeats(
    changes: Sequence[Change | None], positions: Sequence[Hashable], visits: Counter[Hashable]
) -> Iterator[Change | None]:
    """Each move, or None if it is not in a loop, which lasts until a move leads to a new board.

    After a rewind a player must play its moves again, so the count starts afresh.
    """
    played, seen, is_looping = Counter[Hashable](), set[Hashable](), False
    for move, (before, after) in zip(changes, pairwise(positions), strict=True):
        seen.add(before)
        if move is None:
            played.clear()
        elif visits[before] >= LOOP_TRIES:
            played[before, move.move] += 1
        is_looping = move is not None and after in seen and (is_looping or played[before, move.move] >= LOOP_TRIES)
        yield move if is_looping else None


def _repeated_turns(turns: Sequence[Turn]) -> Iterator[list[int]]:
    """For each stretch without a move, the `seq`s of its commonest turn, if those are enough for a loop."""
    for has_moved, stretch in groupby(turns, key=attrgetter("has_moved")):
        alike: dict[int, list[int]] = defaultdict(list)
        for turn in () if has_moved else stretch:
            if turn.content is not None:
                alike[turn.content].append(turn.seq)
        if len(seqs := max(alike.values(), key=len, default=[])) >= LOOP_TRIES:
            yield seqs


def _least(known: Evaluation) -> float:
    return inf if known.solvable is False else known.lower_bound or 0


def _most(known: Evaluation) -> float:
    return inf if known.upper_bound is None else known.upper_bound
