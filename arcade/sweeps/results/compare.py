"""Compares entries two at a time, on the levels that both finished."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from statistics import fmean

from arcade.journal.values import has_explorers, has_helpers
from arcade.storage.sweeps.results import Trials
from arcade.sweeps.results.intervals import DIGITS, cost_difference, rate_difference, widened
from arcade.sweeps.results.metrics import assistance_of, mean_costs, share_bounds, solved_shares
from arcade.sweeps.results.schema import Comparison, Difference, EntryResult, Group
from arcade.sweeps.suite.plan import Entry
from arcade.sweeps.suite.traits import join_names
from arcade.text import pluralize

MAX_PAIRS = 300
"""Every pair of 25 entries."""


def compare(
    entries: Sequence[EntryResult], groups: Sequence[Group], stored: Mapping[str, Entry], trials: Mapping[str, Trials]
) -> tuple[list[Comparison], int]:
    """The comparisons, and how many pairs were left out."""
    shares = {entry.id: solved_shares(trials[entry.id]) for entry in entries}
    costs = {entry.id: mean_costs(trials[entry.id]) for entry in entries}
    places = {name: place for group in groups for place, name in enumerate(group.entries)}
    baselines = {group.id: group.baseline for group in groups}

    def same_group(one: EntryResult, other: EntryResult) -> bool:
        if one.group and other.group:
            return one.group == other.group
        return baselines.get(one.group or other.group or "") in (one.id, other.id)

    def differences(one: EntryResult, other: EntryResult) -> list[str]:
        return stored[one.id].differences(stored[other.id])

    def comparable(one: EntryResult, other: EntryResult) -> bool:
        """The planner is one program, so against itself only what a mode adds is of interest."""
        if one.baseline and other.baseline and differences(one, other) not in (["explorers"], ["helpers"]):
            return False
        return not shares[one.id].keys().isdisjoint(shares[other.id])

    def priority(pair: tuple[EntryResult, EntryResult]) -> tuple[int, int]:
        one, other = pair
        differing = differences(one, other)
        if not one.baseline and len(differing) == 1 and differing != ["agent"]:
            return 0, differing != ["explorers"]
        if one.group and one.group == other.group:
            return 1, abs(places[one.id] - places[other.id])
        return (2, 0) if same_group(one, other) else (2 + len(differing), differing != ["explorers"])

    def comparison(first: EntryResult, second: EntryResult) -> Comparison:
        boards = [board for board in shares[first.id] if board in shares[second.id]]

        def column(table: Mapping[str, Mapping[str, float]], entry: EntryResult) -> list[float]:
            return [table[entry.id][board] for board in boards]

        if round(fmean(column(shares, first)) - fmean(column(shares, second)), DIGITS) < 0:
            first, second = second, first
        rate_gap = rate_difference(column(shares, first), column(shares, second))
        rate_gap, open_runs = _widened_for_open_runs(rate_gap, trials[first.id], trials[second.id])
        differing = differences(first, second)
        priced = all(board in costs[first.id] and board in costs[second.id] for board in boards)
        known = priced and not _has_assumed_price(first, second)
        cost = cost_difference(column(costs, first), column(costs, second)) if known else None
        sentences = [_describe_solve_rates(first, second, len(boards), rate_gap)]
        if open_runs:
            sentences.append(f"The interval allows for any ending of {pluralize(open_runs, 'unfinished run')}.")
        sentences.append(_describe_costs(first, second, cost, priced=priced))
        if len(differing) > 1:
            sentences.append(f"They differ in {join_names(differing)}, so no gap can be attributed to one of these.")
        if "agent" not in differing:
            for entry in (first, second):
                sentences += _describe_assistance(
                    entry, {board: trials[entry.id][board] for board in boards}, differing
                )
        return Comparison(
            first=first.id,
            second=second.id,
            levels=len(boards),
            same_group=same_group(first, second),
            differences=differing,
            solve_rate=rate_gap,
            cost_usd=cost,
            sentence=" ".join(sentences),
        )

    pairs = [pair for pair in combinations(entries, 2) if comparable(*pair)]
    chosen = heapq.nsmallest(MAX_PAIRS, pairs, key=priority)
    return [comparison(*pair) for pair in chosen], len(pairs) - len(chosen)


def _widened_for_open_runs(gap: Difference, first: Trials, second: Trials) -> tuple[Difference, int]:
    """Runs that are left unfinished are more often losing ones, so a verdict must hold however they end."""

    def begun(trials: Trials) -> Trials:
        return {board: some for board, runs in trials.items() if (some := [r for r in runs if r.score or r.is_open])}

    first, second = begun(first), begun(second)
    boards = [board for board in first if board in second]
    if not (open_runs := sum(run.is_open for trials in (first, second) for board in boards for run in trials[board])):
        return gap, 0
    first_least, first_most = zip(*(share_bounds(first[board]) for board in boards), strict=True)
    second_least, second_most = zip(*(share_bounds(second[board]) for board in boards), strict=True)
    low, high = rate_difference(first_least, second_most).low, rate_difference(first_most, second_least).high
    return widened(gap, low, high), open_runs


def _describe_assistance(entry: EntryResult, trials: Trials, differing: Sequence[str]) -> Iterator[str]:
    """Whether the entry used what its mode has and the other's lacks."""
    used = assistance_of(run for runs in trials.values() for run in runs)
    if "explorers" in differing and has_explorers(entry.mode):
        if used is None:
            yield "Whether any explorer was sent is unknown."
        elif used.explorers_sent:
            sent = pluralize(used.explorers_sent, "explorer")
            yield f"In {entry.mode} mode it sent {sent} and adopted {used.explorers_adopted:,}."
        else:
            yield "No explorer was sent, so this says nothing about explorers."
    if "helpers" in differing and has_helpers(entry.mode):
        if used is None:
            yield "Whether any helper ran is unknown."
        elif used.helpers_run:
            ran, moves = pluralize(used.helpers_run, "helper"), pluralize(used.moves, "move")
            yield f"In {entry.mode} mode it ran {ran}, which gave {used.helper_moves:,} of its {moves}."
        else:
            yield "No helper ran, so this says nothing about helpers."


def _has_assumed_price(*entries: EntryResult) -> bool:
    """The gap between upper bounds says nothing of the gap between costs."""
    return any(entry.overall.cost_at_most for entry in entries)


def _describe_solve_rates(first: EntryResult, second: EntryResult, levels: int, gap: Difference) -> str:
    numbers = f"{gap.value * 100:+.1f} points (95%: {gap.low * 100:+.1f} to {gap.high * 100:+.1f})"
    if gap.verdict == "higher":
        return f"{first.label} solves more than {second.label} on {pluralize(levels, 'level')}: {numbers}."
    return (
        f"{first.label} and {second.label} are not distinguishable in solve rate on {pluralize(levels, 'level')}: "
        f"{numbers}."
    )


def _describe_costs(first: EntryResult, second: EntryResult, gap: Difference | None, *, priced: bool) -> str:
    if _has_assumed_price(first, second):
        return "A price is assumed, so costs are not compared."
    if gap is None:
        return "Neither spent anything." if priced else "A cost is unknown, so costs are not compared."
    digits = 4 if gap.high - gap.low >= 0.001 else 6
    value, low, high = (f"{'-' if end < 0 else '+'}${abs(end):.{digits}f}" for end in (gap.value, gap.low, gap.high))
    opening = {
        "higher": "The first costs more",
        "lower": "The first costs less",
        "not_distinguishable": "Their costs are not distinguishable",
    }
    mark = ", at a price that a user supplied" if first.user_price or second.user_price else ""
    return f"{opening[gap.verdict]}: {value} a run (95%: {low} to {high}){mark}."
