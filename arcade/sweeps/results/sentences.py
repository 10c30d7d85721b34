"""A comparison of two entries, in words."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arcade.journal.values import has_explorers, has_helpers
from arcade.storage.sweeps.results import Trials
from arcade.sweeps.results.labels import trait_value
from arcade.sweeps.results.metrics import assistance_of
from arcade.sweeps.results.schema import Difference, EntryResult
from arcade.sweeps.suite.plan import Entry
from arcade.sweeps.suite.traits import EXPLORER_LIMITS, EXPLORER_TRAITS, join_names
from arcade.text import pluralize

TRIES_ON_COPIES = "In a web task an explorer can try an answer on its copy and learn the checker's verdict"
SHARED_MEMORY = "Its runs share a memory and are not independent, so its rate is less certain than its interval says."


class MovesGap(NamedTuple):
    """On the levels that both solved."""

    levels: int
    first: float
    second: float
    gap: Difference


def describe_differences(first: Entry, second: Entry, differing: Sequence[str]) -> Iterator[str]:
    """A variant's name does not say how it plays, as another entry's label does."""
    if len(differing) > 1:
        yield f"They differ in {join_names(list(differing))}, so no gap can be attributed to one of these."
    elif differing and (first.variant or second.variant):
        (trait,) = differing
        if isinstance(has := first.traits[trait], bool) or trait == "memory":
            yield f"They differ only in {trait}, which the {'first' if has else 'second'} has."
        else:
            mine, theirs = (trait_value(entry, trait) for entry in (first, second))
            yield f"They differ only in {trait}: the first has {mine}, and the second {theirs}."


def describe_moves(real: MovesGap | None, every: MovesGap | None) -> Iterator[str]:
    if not real or not (real.gap.value or (every and every.gap.value)):
        return
    verdict = {
        "higher": "the first takes more real moves",
        "lower": "the first takes fewer real moves",
        "not_distinguishable": "their real moves are not distinguishable",
    }[real.gap.verdict]
    numbers = f"{real.first:,.1f} against {real.second:,.1f}, or {real.gap.value:+,.1f}"
    interval = f"95%: {real.gap.low:+,.1f} to {real.gap.high:+,.1f}" if real.levels > 1 else "too few levels to tell"
    yield f"On the {pluralize(real.levels, 'level')} that both solved, {verdict}: {numbers} ({interval})."
    if every and every != real:
        yield f"With all branches' moves, that is {every.first:,.1f} against {every.second:,.1f}."


def describe_assistance(entry: EntryResult, place: str, trials: Trials, differing: Sequence[str]) -> Iterator[str]:
    """Whether the entry used the explorers or helpers in which the two differ. `place` is "first" or "second"."""
    used = assistance_of(run for runs in trials.values() for run in runs)
    about_explorers = {"explorers", *EXPLORER_LIMITS, *EXPLORER_TRAITS}.intersection(differing)
    who = entry.label if entry.variant else f"The {place}"
    if about_explorers and has_explorers(entry.mode):
        if used is None:
            yield "Whether any explorer was sent is unknown."
        elif used.explorers_sent:
            sent = pluralize(used.explorers_sent, "explorer")
            yield f"{who} sent {sent} and adopted {used.explorers_adopted:,}."
        else:
            yield f"{who} sent no explorer, so this says nothing about explorers."
    if "helpers" in differing and has_helpers(entry.mode):
        if used is None:
            yield "Whether any helper ran is unknown."
        elif used.helpers_run:
            ran, moves = pluralize(used.helpers_run, "helper"), pluralize(used.moves, "move")
            yield f"{who} ran {ran}, which gave {used.helper_moves:,} of its {moves}."
        else:
            yield "No helper ran, so this says nothing about helpers."


def describe_tries(live_trials: Trials) -> str | None:
    """None unless explorers were sent in these trials of live worlds."""
    used = assistance_of(run for runs in live_trials.values() for run in runs)
    if not (used and used.explorers_sent):
        return None
    tried = f" They tried {pluralize(used.wrong_answers, 'wrong answer')}." if used.wrong_answers else ""
    return f"{TRIES_ON_COPIES}, so a solve may not be a first try.{tried}"


def has_assumed_price(*entries: EntryResult) -> bool:
    """The gap between upper bounds says nothing of the gap between costs."""
    return any(entry.overall.cost_at_most for entry in entries)


def describe_solve_rates(first: EntryResult, second: EntryResult, levels: int, gap: Difference) -> str:
    numbers = f"{gap.value * 100:+.1f} points (95%: {gap.low * 100:+.1f} to {gap.high * 100:+.1f})"
    if gap.verdict == "higher":
        return f"{first.label} solves more than {second.label} on {pluralize(levels, 'level')}: {numbers}."
    return (
        f"{first.label} and {second.label} are not distinguishable in solve rate on {pluralize(levels, 'level')}: "
        f"{numbers}."
    )


def describe_sequences(
    first: EntryResult, second: EntryResult, levels: int, gap: Difference, moves: MovesGap | None
) -> Iterator[str]:
    """In place of the verdicts, whose intervals need independent runs."""
    points = f"{gap.value * 100:+.1f} points of solve rate"
    yield f"{first.label} against {second.label}, on {pluralize(levels, 'level')}: {points}."
    if moves:
        both = pluralize(moves.levels, "level")
        yield f"On the {both} that both solved, {moves.first:,.1f} real moves against {moves.second:,.1f}."
    yield "Runs that share a memory are not independent, so this describes them and gives no verdict."


def describe_costs(first: EntryResult, second: EntryResult, gap: Difference | None, *, priced: bool) -> str:
    if has_assumed_price(first, second):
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
