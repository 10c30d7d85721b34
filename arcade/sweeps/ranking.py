"""The results of a sweep, and the leaderboard of a suite."""

import asyncio
import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import inf

from pydantic_core import to_json

from arcade.journal.events import Limits
from arcade.journal.store import Store
from arcade.providers.access import ADDRESSES
from arcade.runs.request import Setup
from arcade.sweeps import evidence
from arcade.sweeps.difficulty import curves, difficulty_of
from arcade.sweeps.evidence import Board, Evidence, Played
from arcade.sweeps.figures import economy_of, failures_of, figures_of
from arcade.sweeps.first_limits import identifying
from arcade.sweeps.pairs import compare
from arcade.sweeps.results import OFFICIAL, EntryResult, GridRow, GridRun, Group, Results, SuiteSummary
from puzzles.registry import FAMILIES

Order = tuple[float, ...]


async def sweep_results(store: Store, sweep: str) -> Results:
    """Raises `NotFound`."""
    return await asyncio.to_thread(results_of, await evidence.of_sweep(store, sweep))


async def suite_results(store: Store, suite: str, *, published_only: bool) -> Results:
    """All its sweeps, pooled by entry and board. Raises `NotFound` if it has none to show."""
    return await asyncio.to_thread(results_of, await evidence.of_suite(store, suite, published_only=published_only))


async def list_suites(store: Store, *, published_only: bool) -> list[SuiteSummary]:
    """The most lately played first."""
    return await evidence.suites(store, published_only=published_only)


def results_of(found: Evidence) -> Results:
    entries = _ranked([_entry(name, found) for name in found.entries])
    groups = _groups(entries)
    comparisons, left_out = compare(entries, groups, found.trials)
    difficulties = {board.id: difficulty_of(board, found) for board in found.boards}
    return Results(
        suite=found.suite,
        sweep=found.sweep,
        families=list(dict.fromkeys(board.family for board in found.boards)),
        entries=entries,
        groups=groups,
        comparisons=comparisons,
        pairs_left_out=left_out,
        difficulty=curves(found, difficulties),
        grid=[_row(board, difficulties[board.id], found) for board in found.boards],
    )


def _entry(name: str, found: Evidence) -> EntryResult:
    setup, price, trials = found.entries[name].setup, found.entries[name].price, found.trials[name]
    overall = figures_of(trials)
    families: dict[str, dict[str, Sequence[Played]]] = defaultdict(dict)
    for board in found.boards:
        if board.id in trials:
            families[board.family][board.id] = trials[board.id]
    # Where a world hides things, most agents get out in the end, and how they go about it tells them apart.
    searched = {
        board: own for family, some in families.items() if FAMILIES[family].guide for board, own in some.items()
    }
    return EntryResult(
        id=name,
        label=_label(setup, [entry.setup for entry in found.entries.values()]),
        agent=setup.agent,
        mode=setup.mode,
        observation=setup.observation,
        lessons=setup.lessons,
        effort=setup.effort,
        limits=setup.limits,
        endpoint=_endpoint(setup),
        baseline=not setup.provider,
        user_price=setup.price is not None,
        free=price is not None and price.source == "free" and overall.spent_usd == 0,
        group=_group_id(setup, _endpoint(setup)) if setup.provider else None,
        rank=None,
        economy=economy_of(searched),
        overall=overall,
        families={family: figures_of(own) for family, own in families.items()},
        failures=failures_of(trials),
    )


def _endpoint(setup: Setup) -> str | None:
    return OFFICIAL if setup.base_url in ADDRESSES.values() else setup.base_url


def _group_id(terms: Setup | EntryResult, endpoint: str | None) -> str:
    limits = to_json(identifying(terms.limits)).decode()
    return hashlib.sha256(f"{terms.mode} {terms.observation} {limits} {endpoint}".encode()).hexdigest()[:20]


def _label(setup: Setup, everyone: Sequence[Setup]) -> str:
    def chief(one: Setup) -> tuple[str | None, ...]:
        return one.agent, one.mode, one.observation, one.effort

    alike = [other for other in everyone if chief(other) == chief(setup)]
    notes = [setup.mode, setup.observation and f"sees {setup.observation}", setup.effort and f"{setup.effort} effort"]
    notes.append(None if setup.lessons else "no lessons")
    if any(other.base_url != setup.base_url for other in alike):
        notes.append(_endpoint(setup))
    for limit in Limits.model_fields:
        if len({getattr(other.limits, limit) for other in alike}) > 1:
            notes.append(f"{limit} {getattr(setup.limits, limit):.12g}")
    if setup.price and any(other.price != setup.price for other in alike):
        notes.append("/".join(f"${dollars:.12g}" for _, dollars in setup.price if dollars is not None))
    return f"{setup.agent} ({', '.join(filter(None, notes))})"


def _ranked(entries: Sequence[EntryResult]) -> list[EntryResult]:
    """A group's entries all play the same levels, so those that finished every one can be set in order."""
    orders: dict[str | None, dict[str, Order]] = defaultdict(dict)
    for entry in entries:
        if entry.group and entry.overall.solve_rate and not entry.overall.partial:
            economy = dict(entry.economy).values() if entry.economy else [inf]
            orders[entry.group][entry.id] = (-entry.overall.solve_rate.value, *economy)

    def rank(name: str, rivals: Mapping[str, Order]) -> int | None:
        return 1 + sum(order < rivals[name] for order in rivals.values()) if name in rivals else None

    return [entry.model_copy(update={"rank": rank(entry.id, orders[entry.group])}) for entry in entries]


def _groups(entries: Sequence[EntryResult]) -> list[Group]:
    baselines = {_group_id(entry, None): entry.id for entry in entries if entry.baseline}
    modelled = {_group_id(entry, None) for entry in entries if not entry.baseline}
    members: dict[str, list[EntryResult]] = defaultdict(list)
    for entry in entries:
        if entry.group or _group_id(entry, None) not in modelled:
            members[_group_id(entry, entry.endpoint)].append(entry)
    return [
        Group(
            id=name,
            mode=own[0].mode,
            observation=own[0].observation,
            limits=own[0].limits,
            endpoint=own[0].endpoint,
            entries=[one.id for one in sorted(own, key=lambda one: (one.rank is None, one.rank)) if one.group],
            baseline=baselines.get(_group_id(own[0], None)),
        )
        for name, own in members.items()
    ]


def _row(board: Board, difficulty: int | None, found: Evidence) -> GridRow:
    cells = {name: list(map(_run, trials[board.id])) for name, trials in found.trials.items() if board.id in trials}
    return GridRow(
        board=board.id, level=board.level, family=board.family, title=board.title, difficulty=difficulty, cells=cells
    )


def _run(trial: Played) -> GridRun:
    outcome, moves = (trial.score.outcome, trial.score.moves) if trial.score else (None, None)
    return GridRun(id=trial.run, state=trial.state, outcome=outcome, moves=moves)
