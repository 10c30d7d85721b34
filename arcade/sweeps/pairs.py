"""Compares entries two at a time, on the levels that both finished."""

import heapq
from collections.abc import Mapping, Sequence
from itertools import combinations
from statistics import fmean

from arcade.agents.endings import count
from arcade.sweeps.evidence import Trials
from arcade.sweeps.figures import mean_costs, solved_shares
from arcade.sweeps.results import Comparison, Difference, EntryResult, Group
from arcade.sweeps.statistics import DIGITS, cost_difference, rate_difference

MAX_PAIRS = 300
"""Every pair of 25 entries."""


def compare(
    entries: Sequence[EntryResult], groups: Sequence[Group], trials: Mapping[str, Trials]
) -> tuple[list[Comparison], int]:
    """The comparisons, and how many pairs were left out."""
    shares = {entry.id: solved_shares(trials[entry.id]) for entry in entries}
    costs = {entry.id: mean_costs(trials[entry.id]) for entry in entries}
    places = {name: place for group in groups for place, name in enumerate(group.entries)}
    baselines = {group.id: group.baseline for group in groups}

    def together(one: EntryResult, other: EntryResult) -> bool:
        if one.group and other.group:
            return one.group == other.group
        return baselines.get(one.group or other.group or "") in (one.id, other.id)

    def interest(pair: tuple[EntryResult, EntryResult]) -> tuple[int, int]:
        one, other = pair
        differ = (one.mode != other.mode) + (one.lessons != other.lessons)
        if not one.baseline and one.agent == other.agent and one.effort == other.effort and differ == 1:
            return 0, 0
        if one.group and one.group == other.group:
            return 1, abs(places[one.id] - places[other.id])
        return 2 if together(one, other) else 3, one.baseline != other.baseline

    def weigh(first: EntryResult, second: EntryResult) -> Comparison:
        boards = [board for board in shares[first.id] if board in shares[second.id]]

        def column(table: Mapping[str, Mapping[str, float]], entry: EntryResult) -> list[float]:
            return [table[entry.id][board] for board in boards]

        if round(fmean(column(shares, first)) - fmean(column(shares, second)), DIGITS) < 0:
            first, second = second, first
        solving = rate_difference(column(shares, first), column(shares, second))
        priced = all(board in costs[first.id] and board in costs[second.id] for board in boards)
        known = priced and not _assumed(first, second)
        cost = cost_difference(column(costs, first), column(costs, second)) if known else None
        words = _on_solving(first, second, len(boards), solving), _on_cost(first, second, cost, priced=priced)
        return Comparison(
            first=first.id,
            second=second.id,
            levels=len(boards),
            same_group=together(first, second),
            solve_rate=solving,
            cost_usd=cost,
            sentence=" ".join(words),
        )

    pairs = [pair for pair in combinations(entries, 2) if not shares[pair[0].id].keys().isdisjoint(shares[pair[1].id])]
    chosen = heapq.nsmallest(MAX_PAIRS, pairs, key=interest)
    return [weigh(*pair) for pair in chosen], len(pairs) - len(chosen)


def _assumed(*entries: EntryResult) -> bool:
    """The gap between upper bounds says nothing of the gap between costs."""
    return any(entry.overall.cost_at_most for entry in entries)


def _on_solving(first: EntryResult, second: EntryResult, levels: int, gap: Difference) -> str:
    numbers = f"{gap.value * 100:+.1f} points (95%: {gap.low * 100:+.1f} to {gap.high * 100:+.1f})"
    if gap.verdict == "higher":
        return f"{first.label} solves more than {second.label} on {count(levels, 'level')}: {numbers}."
    return (
        f"{first.label} and {second.label} are not distinguishable in solve rate on {count(levels, 'level')}: "
        f"{numbers}."
    )


def _on_cost(first: EntryResult, second: EntryResult, gap: Difference | None, *, priced: bool) -> str:
    if _assumed(first, second):
        return "A price is assumed, so costs are not compared."
    if gap is None:
        return "Neither spent anything." if priced else "A price is unknown, so costs are not compared."
    digits = 4 if gap.high - gap.low >= 0.001 else 6
    value, low, high = (f"{'-' if end < 0 else '+'}${abs(end):.{digits}f}" for end in (gap.value, gap.low, gap.high))
    opening = {
        "higher": "The first costs more",
        "lower": "The first costs less",
        "not_distinguishable": "Their costs are not distinguishable",
    }
    mark = ", at a price that a user supplied" if first.user_price or second.user_price else ""
    return f"{opening[gap.verdict]}: {value} a run (95%: {low} to {high}){mark}."
