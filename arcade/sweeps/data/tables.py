"""The rows of one run, from its attempts' journals and its stored review. This blocks."""

from collections.abc import Iterator, Sequence
from math import fsum
from typing import Any

from arcade.journal.values import LEAD, Usage
from arcade.reviews.report import GradedMove, Review
from arcade.storage.store import Store
from arcade.sweeps.data.columns import TABLES, BranchRow, CallRow, Keys, MoveRow, ReviewState, RunRow, Tokens
from arcade.sweeps.data.game import Game, ModelCall
from arcade.sweeps.data.grades import Grades
from arcade.sweeps.data.player import player_of, role_of
from arcade.sweeps.data.selection import SelectedRun
from arcade.traces.stored import stored_trace

Cells = dict[str, Any]
"""Some of a row's columns."""

DIGITS = 12
_SCORED = ("score", "score_at_least", "par_lower_bound", "length", "undone", "wrong_attempts")
_GRADED = [name for name in MoveRow.model_fields if name in GradedMove.model_fields]


def rows_by_table(store: Store, runs: Sequence[SelectedRun]) -> dict[str, list[Cells]]:
    found: dict[type[Keys], list[Cells]] = {table: [] for table in TABLES.values()}
    for run in runs:
        for row in rows_of(store, run):
            found[type(row)].append(vars(row))
    return {name: found[table] for name, table in TABLES.items()}


def rows_of(store: Store, run: SelectedRun) -> Iterator[Keys]:
    """Those of all four tables."""
    traces = (stored_trace(store, attempt.id) for attempt in run.attempts)
    games = [Game(trace.started, trace.events) for trace in traces]
    if not games:
        yield RunRow(**_trial(run), **_token_sums(()))
        return
    game, grades = games[-1], Grades(store, run)
    calls, numbers = _calls(run, games, grades)
    yield RunRow(**_trial(run) | _played(run, game, grades) | _findings(grades.review) | _call_counts(calls))
    for branch in game.questions:
        yield _branch(run, game, grades, branch, [one for one in calls if one.branch == branch and not one.discarded])
    yield from calls
    keys = run.keys
    for move in game.moves if run.is_open else ():
        cells = move._asdict() | {"call": move.call and numbers[game.calls[move.call].identity]}
        if graded := grades.moves.get(move.seq):
            cells |= {name: getattr(graded, name) for name in _GRADED}
        yield MoveRow(**keys, **cells)


def _trial(run: SelectedRun) -> Cells:
    trial, costs = run.trial, {name: getattr(run, name) for name in ("cost_usd", "spent_usd", "reserved_usd")}
    return {
        **run.keys,
        **{name: getattr(run, name) for name in ("variant_id", "agent", "mode", "memory", "solved", "cost_at_most")},
        **{name: None if dollars is None else round(dollars, DIGITS) for name, dollars in costs.items()},
        "spent_at_least": bool(run.reserved_usd),
        "state": trial and trial.state,
        "reason": trial and trial.failure,
        "attempts": len(run.attempts),
    }


def _played(run: SelectedRun, game: Game, grades: Grades) -> Cells:
    started, totals, end = game.started, game.totals, game.totals.end
    cells: Cells = {
        **started.model_dump(include={"agent_kind", "observation", "prompts_hash"}),
        **player_of(game.started, LEAD)._asdict(),
        **{f"explorer_{name}": value for name, value in player_of(game.started, "explorer")._asdict().items()},
        "recalled": len(started.memory.entries) if started.memory else None,
        "started_at": started.at,
        "review": _review_state(run, grades.review),
        "moves": totals.moves,
        "all_moves": totals.moves_in_all_branches,
        "refused": game.refusals.by_branch.total(),
        "explorers": len(game.questions) - 1,
    }
    if end:
        reason = (run.trial and run.trial.failure) or end.reason
        cells |= {"outcome": end.outcome, "cause": end.cause, "reason": reason, "seconds": end.seconds}
    return cells


def _review_state(run: SelectedRun, review: Review | None) -> ReviewState:
    if review is None:
        return "unavailable" if run.is_open else "withheld"
    return "ungraded" if review.caveat else "complete" if review.complete else "partial"


def _findings(review: Review | None) -> Cells:
    if review is None:
        return {}
    categories = [one.category for one in review.mistakes]
    return {
        "par": review.card.par,
        "metric": review.metric,
        **{name: getattr(review.card, name) for name in _SCORED},
        **_distances(review.card.par_length, review.moves),
        "fatal": "fatal_move" in categories or (None if "fatal_move" in review.undecided else False),
        "fatal_move": review.fatal_move,
        "fatal_kind": next((one.kind for one in review.mistakes if one.category == "fatal_move"), None),
        "claims": sum(one.claim_held is not None for one in review.explorers),
        "false_claims": categories.count("false_claim"),
        "ignored_reports": categories.count("ignored_report"),
        "loops": categories.count("loop"),
        "seconds": review.card.seconds,
    }


def _distances(start: int | None, moves: Sequence[GradedMove]) -> Cells:
    return {"start_distance": start, "end_distance": moves[-1].distance if moves else start}


def _call_counts(calls: Sequence[CallRow]) -> Cells:
    return {"calls": len(calls), "cut_offs": sum(one.stop == "cut_off" for one in calls), **_token_sums(calls)}


def _token_sums(calls: Sequence[CallRow]) -> Cells:
    each = {name: [getattr(one, name) for one in calls if one.status == "answered"] for name in Tokens.model_fields}
    return {name: None if None in counts else sum(counts) for name, counts in each.items()}


def _branch(run: SelectedRun, game: Game, grades: Grades, branch: str, calls: Sequence[CallRow]) -> BranchRow:
    costs = [one.cost_usd for one in calls if one.status == "answered"]
    is_priced = run.spent_usd is not None and None not in costs
    end, report = game.totals.end, game.reports.get(branch)
    status = (end and end.outcome) if branch == LEAD else (report and report.status)
    return BranchRow(
        **run.keys,
        **_token_sums(calls),
        **_branch_findings(grades, branch),
        branch=branch,
        role=role_of(branch),
        model=player_of(game.started, branch).model,
        question=game.questions[branch],
        status=status,
        cause=report.cause if report else end.cause if end else None,
        moves=game.moves_by_branch[branch],
        refused=game.refusals.by_branch[branch],
        report_moves=len(report.replay.moves) if report else None,
        claimed_solved=report.solves if report else None,
        calls=len(calls),
        cost_usd=round(fsum(filter(None, costs)), DIGITS) if is_priced else None,
        cost_at_most=any(one.cost_at_most for one in calls),
    )


def _branch_findings(grades: Grades, branch: str) -> Cells:
    if (review := grades.review) is None:
        return {}
    cells: Cells = {"seconds": next(card.seconds for card in review.card.branches if card.branch == branch)}
    if (one := grades.explorers.get(branch)) is None:
        return cells | _distances(review.card.par_length, review.moves) | {"fatal_move": review.fatal_move}
    return {
        **cells,
        **_distances(one.start_distance, one.moves),
        **{name: getattr(one, name) for name in ("fatal_move", "claim_held", "improves", "ignored")},
        "report_distance": one.report_upper_bound if one.report_upper_bound == one.report_lower_bound else None,
        "adopted": branch in grades.adopted,
    }


def _calls(run: SelectedRun, games: Sequence[Game], grades: Grades) -> tuple[list[CallRow], dict[object, int]]:
    """Each call once, as the attempt that made it left it, and the number of each by its identity."""
    kept = {call.identity: call for call in games[-1].calls.values()}
    rows, numbers = list[CallRow](), dict[object, int]()
    for game in games:
        for call in game.calls.values():
            if call.identity not in numbers:
                numbers[call.identity] = len(rows) + 1
                copy = kept.get(call.identity)
                copy = copy if copy and bool(copy.reply) == bool(call.reply) else None
                placed = {
                    "call": len(rows) + 1,
                    "discarded": copy is None,
                    "seq": copy and (copy.reply.seq if copy.reply else copy.seq),
                    "grade": copy and grades.worst(copy.moves),
                }
                rows.append(CallRow(**run.keys, **placed, **_call(game, call), **_call_costs(call)))
    return rows, numbers


def _call(game: Game, call: ModelCall) -> Cells:
    reply, usage = call.reply, call.reply and call.reply.usage
    timing = ("stop", "seconds", "first_token_seconds", "reasoning_tokens")
    return {
        "branch": call.branch,
        "attempt": call.made_by or game.started.run,
        "turn": call.turn,
        "role": role_of(call.branch),
        "model": player_of(game.started, call.branch).model,
        "status": "answered" if reply else "failed" if call.has_failed else "unanswered",
        "fault": call.fault,
        "tools": reply and " ".join(one.name for one in reply.tool_calls),
        **{name: getattr(reply, name, None) for name in timing},
        **{f"{part}_tokens": getattr(usage, part, None) for part in Usage.model_fields},
        "tokens": usage and usage.total,
    }


def _call_costs(call: ModelCall) -> Cells:
    reply = call.reply
    price = reply.price if reply else call.price
    is_assumed = bool(price and price.source == "assumed") and not (reply and reply.cost_reported)
    if call.reservation:
        return {"cost_usd": None, "reserved_usd": call.reservation.cost_usd, "cost_at_most": is_assumed}
    return {"cost_usd": reply.cost_usd if reply else 0, "reserved_usd": 0, "cost_at_most": is_assumed and bool(reply)}
