"""Compares entries two at a time, on the levels that both finished."""

import heapq
from collections.abc import Mapping, Sequence
from itertools import combinations
from statistics import fmean

from arcade.storage.sweeps.results import SuiteLevel, SweepData, TrialResult, Trials
from arcade.sweeps.results import sentences as words
from arcade.sweeps.results.intervals import DIGITS, rate_difference, unbounded_difference, widened
from arcade.sweeps.results.metrics import mean_costs, mean_moves, share_bounds, solved_shares
from arcade.sweeps.results.schema import Comparison, Difference, EntryResult, Group
from arcade.sweeps.suite.plan import Entry
from arcade.sweeps.suite.traits import EXPLORER_TRAITS
from arcade.text import pluralize
from puzzles.registry import FAMILIES, is_fresh

MAX_PAIRS = 300
"""Every pair of 25 entries."""


def compare(
    entries: Sequence[EntryResult], groups: Sequence[Group], stored: Mapping[str, Entry], data: SweepData
) -> tuple[list[Comparison], int]:
    """The comparisons, and how many pairs were left out."""
    trials = data.trials
    hiding = {board.id for board in data.boards if _has_a_secret(board)}
    real_moves = {entry.id: mean_moves(trials[entry.id], "moves") for entry in entries}
    all_moves = {entry.id: mean_moves(trials[entry.id], "all_moves") for entry in entries}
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
        """The planner is one program, so against itself only a named variant or what a mode adds is of interest."""
        unnamed = not (one.variant or other.variant)
        if one.baseline and other.baseline and unnamed and differences(one, other) not in (["explorers"], ["helpers"]):
            return False
        return not shares[one.id].keys().isdisjoint(shares[other.id])

    def priority(pair: tuple[EntryResult, EntryResult]) -> tuple[int, int]:
        one, other = pair
        differing = differences(one, other)
        # Another model for the explorers is one change, though it may bring another address and effort.
        changes = {"explorer_agent" if name in EXPLORER_TRAITS else name for name in differing}
        if (one.variant or not one.baseline) and len(changes) == 1 and differing != ["agent"]:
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
        known = priced and not words.has_assumed_price(first, second)
        cost = unbounded_difference(column(costs, first), column(costs, second)) if known else None
        real, every = (_moves_gap(table[first.id], table[second.id]) for table in (real_moves, all_moves))
        other_seeds = sum(
            _seeds_differ(trials[first.id][one], trials[second.id][one]) for one in boards if one in hiding
        )
        levels_solved = real.levels if real else 0
        if first.remember or second.remember:
            sentences = list(words.describe_sequences(first, second, len(boards), rate_gap, real))
            rate_gap, cost, real, every = widened(rate_gap, -1, 1), None, None, None
        else:
            sentences = [words.describe_solve_rates(first, second, len(boards), rate_gap)]
            if open_runs:
                sentences.append(f"The interval allows for any ending of {pluralize(open_runs, 'unfinished run')}.")
            sentences.append(words.describe_costs(first, second, cost, priced=priced))
            sentences += words.describe_moves(real, every)
        sentences += words.describe_differences(stored[first.id], stored[second.id], differing)
        if "agent" not in differing:
            for place, entry in (("first", first), ("second", second)):
                played = {board: trials[entry.id][board] for board in boards}
                sentences += words.describe_assistance(entry, place, played, differing)
        tried = [words.TRIES_ON_COPIES in (entry.caveat or "") for entry in (first, second)]
        if tried[0] != tried[1]:
            sentences.append(f"{words.TRIES_ON_COPIES}, which favours the {'first' if tried[0] else 'second'}.")
        if other_seeds:
            sentences.append(f"On {pluralize(other_seeds, 'level')} they had different secret seeds, which adds noise.")
        return Comparison(
            first=first.id,
            second=second.id,
            levels=len(boards),
            same_group=same_group(first, second),
            differences=differing,
            solve_rate=rate_gap,
            cost_usd=cost,
            levels_solved=levels_solved,
            moves=real.gap if real else None,
            all_moves=every.gap if every else None,
            other_seeds=other_seeds,
            sentence=" ".join(sentences),
        )

    pairs = [pair for pair in combinations(entries, 2) if comparable(*pair)]
    chosen = heapq.nsmallest(MAX_PAIRS, pairs, key=priority)
    return [comparison(*pair) for pair in chosen], len(pairs) - len(chosen)


def _has_a_secret(board: SuiteLevel) -> bool:
    """A live level with a seed in its id takes nothing from the secret one."""
    family = FAMILIES.get(board.family)
    return bool(family and family.hides_answer and not (family.live and is_fresh(board.level)))


def _moves_gap(first: Mapping[str, float], second: Mapping[str, float]) -> words.MovesGap | None:
    boards = [board for board in first if board in second]
    mine, theirs = ([table[board] for board in boards] for table in (first, second))
    gap = unbounded_difference(mine, theirs) if boards else None
    return words.MovesGap(len(boards), fmean(mine), fmean(theirs), gap) if gap else None


def _seeds_differ(first: Sequence[TrialResult], second: Sequence[TrialResult]) -> bool:
    """A seed is published once its runs have ended, so an entry that comes later gets another."""
    mine, theirs = ({run.seed_name for run in runs if run.score} for runs in (first, second))
    return not (mine <= theirs or theirs <= mine)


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
