"""`arcade review`."""

import shlex
import tomllib
from collections import Counter
from collections.abc import Iterator
from heapq import nlargest
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arcade.cli.render.console import AsJson, out, plain, print_json, run_cost, stdout
from arcade.cli.render.events import describe_misses
from arcade.cli.render.table import print_table
from arcade.cli.stored import blocking_store, has_run
from arcade.errors import BadInput, NotFound
from arcade.levels.files import exists, read_file
from arcade.text import describe_bounds, pluralize

if TYPE_CHECKING:
    from arcade.reviews.report import BranchScorecard, ExplorerReview, GradedMove, Mistake, Review, Scorecard

NOTABLE, MOMENTS = 20, 3
"""Without --all: how many of a run's moves are listed, and how many mistakes of each kind."""


def review(
    source: Annotated[
        str, typer.Argument(metavar="RUN, FILE or SWEEP", help="A run's id, a trace, a sweep's id, or a suite's name.")
    ],
    every: Annotated[bool, typer.Option("--all", help="List every mistake, and every move of a run.")] = False,
    seconds: Annotated[
        int | None,
        typer.Option(
            min=1, max=86_400, help="Review afresh, searching this long. In a sweep, each run with an unknown."
        ),
    ] = None,
    address: Annotated[
        str, typer.Option(help="Of the web app, for the links to a sweep's moments.")
    ] = "http://127.0.0.1:8420",
    as_json: AsJson = False,
) -> None:
    """Grade every move of a finished run, check its explorers' claims, and sum it up.

    For a sweep, count how each variant fails. With --json, that is a line for each variant, with all its moments.
    """
    # A suite's name can look like a path, and a folder of its exports may have that name too.
    if exists(source) and not Path(source).is_dir():
        if Path(source).suffix.lower() == ".toml":
            raise BadInput(f"That is a suite's file. To review its sweeps, give its name: {_by_name(source)}")
        _show(_review_file(source, seconds), every, as_json, from_file=True)
        return
    with blocking_store() as store:
        if has_run(store, source):
            from arcade.reviews.jobs import whole_review

            _show(whole_review(store, source, seconds), every, as_json, from_file=False)
            return
        from arcade.cli import data
        from arcade.cli.render.failures import print_failures

        try:
            selection = data.find(store, source)
        except NotFound:
            if Path(source).suffix or Path(source).name != source:
                read_file(source, 0)  # It was meant as a file, and this says why that cannot be read.
            raise
        report = data.failure_report(store, selection, seconds, None if every or as_json else MOMENTS)
    if as_json:
        for variant in report.variants:
            print_json(variant.model_dump())
    else:
        print_failures(report, address.rstrip("/"))


def _by_name(file: str) -> str:
    """The command for the suite in that file."""
    from arcade.sweeps.suite.parse import MAX_SUITE_BYTES

    try:
        name = tomllib.loads(read_file(file, MAX_SUITE_BYTES).decode()).get("name", "NAME")
    except ValueError:
        name = "NAME"
    return f"arcade review {shlex.quote(str(name))}"


def _review_file(name: str, seconds: int | None) -> "Review":
    from arcade.reviews import reviewer
    from arcade.traces.file import open_trace, trace_file
    from arcade.traces.verify import verified

    trace = open_trace(trace_file(name))
    return reviewer.review(trace, seconds, verified(trace))


def _show(found: "Review", every_move: bool, as_json: bool, *, from_file: bool) -> None:
    from arcade.reviews.packing import json_pieces

    if as_json:
        stdout().writelines(piece.rstrip().decode() for piece in json_pieces(found))
        print(file=stdout(), flush=True)
    else:
        _print(found, every_move, from_file=from_file)


def _print(found: "Review", every_move: bool, *, from_file: bool) -> None:
    card = found.card
    out.print(plain(f"{found.level}, run {found.run}", "bold"))
    out.print(plain(found.summary), soft_wrap=True)
    score = "No score" if card.score is None else f"Score: {'at least ' * card.score_at_least}{card.score} of 100"
    out.print(plain(f"{score}. {card.score_note}"), soft_wrap=True)
    if found.caveat:
        out.print(plain(found.caveat, "dim"), soft_wrap=True)
    if found.metric != "moves" and card.par is not None:  # Otherwise the summary has given these.
        out.print(plain(f"In {found.metric}: {card.length:,}, against a par of {card.par_length:,}."))
    for one in card.discoveries:
        missed = f" Missed: {', '.join(one.missed)}." if one.missed else ""
        out.print(plain(f"{one.kind.capitalize()} found: {', '.join(one.found) or 'none'}.{missed}"), soft_wrap=True)
    if not found.complete:
        out.print("Some grades are unknown. A longer search, with --seconds, may prove them.")
    if found.fatal:
        instead = (
            f"In its place, {' '.join(found.fatal.better)} would have kept it solvable. " if found.fatal.better else ""
        )
        how = f"{', import it, then' if from_file else ''}: arcade fork {found.run} --at fatal"
        out.print(plain(f"{instead}To retry from there{how}"), soft_wrap=True)
    out.print()
    headers = ["Branch", "Moves", "Refused", "Repeats", "Tools", "Tokens", "Cached", "Cost", "Time"]
    print_table(headers, (_branch_row(one, card) for one in card.branches))
    for played in card.branches:
        if misses := describe_misses(played.cut_offs, played.bad_calls):
            out.print(plain(f"{played.branch} had {misses}."))
    if found.explorers:
        out.print()
        print_table(["Explorer", "Claimed", "Replay", "Fatal move", "Adopted"], map(_explorer_row, found.explorers))
    _print_mistakes(found.mistakes, every_move)
    if found.caveat:
        _print_ungraded_moves(found, every_move)
    else:
        _print_graded_moves(found, every_move)


def _print_ungraded_moves(found: "Review", every_move: bool) -> None:
    explored = {one.branch: one.moves for one in found.explorers}
    for branch, moves in (
        {"lead": found.moves, **explored} if every_move else {"lead": found.moves[-NOTABLE:]}
    ).items():
        if moves:
            out.print()
            rows = ([str(move.number), move.move, _source(move), _verdict(move)] for move in moves)
            print_table([f"Move of {branch}", "", "Source", "Verdict"], rows)
    if not every_move and len(found.moves) > NOTABLE:
        out.print(f"Not listed: {pluralize(len(found.moves) - NOTABLE, 'earlier move')}. --all lists every move.")


def _print_graded_moves(found: "Review", every_move: bool) -> None:
    doubtful = [move for move in found.moves if move.grade not in ("best", "exploring") and not move.on_dead_board]
    notable = _notable(doubtful)
    by_branch = {"lead": found.moves, **{one.branch: one.moves for one in found.explorers}}
    for branch, moves in by_branch.items() if every_move else [("lead", notable)]:
        if moves:
            out.print()
            print_table(
                [f"Move of {branch}", "", "Grade", f"{found.metric.capitalize()} left", "Source", "Note"],
                map(_move_row, moves),
            )
    if not every_move and (others := len(doubtful) - len(notable)):
        out.print(f"Not listed: {pluralize(others, 'move')} not proved best. --all lists every move.")


def _print_mistakes(mistakes: list["Mistake"], every: bool) -> None:
    seen, rows = Counter[tuple[str, str]](), []
    for one in mistakes:
        seen[one.category, one.kind] += 1
        if every or seen[one.category, one.kind] <= MOMENTS:
            rows.append([str(one.seq), one.branch, f"{one.category.replace('_', ' ')}: {one.kind}", one.text])
    if rows:
        out.print()
        print_table(["Event", "Branch", "Mistake", "What happened"], rows)
    if others := len(mistakes) - len(rows):
        out.print(f"Not listed: {others:,} more of these kinds. --all lists every mistake.")


def _notable(moves: list["GradedMove"]) -> list["GradedMove"]:
    """Those after which the board is lost, and then those that waste most, in the order of play."""
    mistakes = (move for move in moves if move.grade == "wasted" or move.solvable is False)
    worst = nlargest(NOTABLE, mistakes, key=lambda move: (move.solvable is False, move.wasted_by or 0))
    return sorted(worst, key=lambda move: move.number)


def _branch_row(card: "BranchScorecard", run: "Scorecard") -> list[str]:
    counts = (card.moves, card.refused, card.repeated_positions, card.tool_calls, card.tokens)
    cost = run_cost(card.cost_usd, card.estimated_usd, at_most=run.cost_at_most, called=card.model_calls > 0)
    cached = "" if card.cache_share is None else f"{card.cache_share:.0%}"
    figures = ("unknown" if number is None else f"{number:,}" for number in counts)
    return [card.branch, *figures, cached, "none" if run.played_by == "person" else cost, f"{card.seconds:.1f} s"]


def _explorer_row(one: "ExplorerReview") -> list[str]:
    claimed = {True: "solves", False: "no solution", None: f"nothing ({one.status.replace('_', ' ')})"}
    replay = {True: "solves", False: "does not solve", None: ""}[one.replay_solved]
    refused = f": {one.replay_error}" if one.replay_error else ""
    return [
        one.branch,
        claimed[one.claimed_solved],
        replay + refused,
        str(one.fatal_move or ""),
        "yes" if one.adopted else "no",
    ]


def _move_row(move: "GradedMove") -> list[str]:
    grade = f"wasted {move.wasted_by}" if move.wasted_by else move.grade
    if move.grade == "unknown" and move.solvable is not None:
        grade = "still solvable" if move.solvable else "lost by here"
    left = "lost" if move.solvable is False else describe_bounds(move.lower_bound, move.upper_bound) or "unknown"
    return [str(move.number), move.move, grade, left, _source(move), "; ".join(_notes(move))]


def _source(move: "GradedMove") -> str:
    source = move.explorer or (f"helper {move.helper}" if move.helper else move.source)
    return f"matches {source}" if move.matched else source


def _verdict(move: "GradedMove") -> str:
    """Of a live world's checker."""
    return "solved" if move.distance == 0 else move.cause or ""


def _notes(move: "GradedMove") -> Iterator[str]:
    if move.needless_steps:
        yield "a needless step"
    if move.cause:
        yield move.cause
    if move.better:
        yield f"{'way on' if move.needless_steps else 'better'}: {' '.join(move.better)}"
    if move.on_dead_board:
        yield "on a dead board"
    yield from (f"{name.replace('_', ' ')} {number}" for name, number in move.progress.items())
