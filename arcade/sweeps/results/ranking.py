"""The results of a sweep, and the leaderboard of a suite."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import inf

from arcade.journal.paths import model_name
from arcade.journal.values import Sampling, has_helpers
from arcade.live.family import live_family
from arcade.storage.store import Store
from arcade.storage.sweeps.results import SuiteLevel, SweepData, TrialResult, suite_data, sweep_data
from arcade.sweeps.results.compare import compare
from arcade.sweeps.results.labels import Label, labels
from arcade.sweeps.results.learning import learning_curves
from arcade.sweeps.results.metrics import curves, difficulty_of, economy_of, failures_of, figures_of
from arcade.sweeps.results.schema import EntryResult, GridRow, GridRun, Group, Results
from arcade.sweeps.results.sentences import SHARED_MEMORY, describe_tries
from arcade.sweeps.suite.plan import Entry, short_hash
from arcade.sweeps.suite.traits import Traits, endpoint_of
from puzzles.registry import FAMILIES


async def sweep_results(store: Store, sweep: str) -> Results:
    """Raises `NotFound`."""
    return await asyncio.to_thread(results_of, await sweep_data(store, sweep))


async def suite_results(store: Store, suite: str, *, published_only: bool) -> Results:
    """All its sweeps, pooled by entry and board. Raises `NotFound` if it has none to show."""
    data = await suite_data(store, suite, published_only=published_only)
    return await asyncio.to_thread(results_of, data, named=not published_only)


def results_of(data: SweepData, *, named: bool = True) -> Results:
    """Without `named`, variants lose their names."""
    stored = {name: Entry.stored(text) for name, text in data.entries.items()}
    stored = stored if named else {name: entry.model_copy(update={"variant": None}) for name, entry in stored.items()}
    entries = _ranked([_entry(name, stored, label, data) for name, label in labels(stored).items()])
    groups = _groups(entries, stored)
    comparisons, left_out = compare(entries, groups, stored, data)
    difficulties = {board.id: difficulty_of(board, data) for board in data.boards}
    return Results(
        suite=data.suite,
        sweep=data.sweep,
        families=list(dict.fromkeys(board.family for board in data.boards)),
        entries=entries,
        groups=groups,
        comparisons=comparisons,
        pairs_left_out=left_out,
        difficulty=curves(data, difficulties),
        learning=learning_curves(stored, data),
        grid=[_row(board, difficulties[board.id], data) for board in data.boards],
    )


def _entry(name: str, entries: Mapping[str, Entry], label: Label, data: SweepData) -> EntryResult:
    entry = entries[name]
    config, trials = entry.config, data.trials[name]
    explorer = next(iter(config.models[1:]), None)
    sampling = (explorer and explorer.sampling) or Sampling()
    overall = figures_of(trials)
    families: dict[str, dict[str, Sequence[TrialResult]]] = defaultdict(dict)
    for board in data.boards:
        if board.id in trials:
            families[board.family][board.id] = trials[board.id]
    # Where a world hides things, most agents solve it in the end, so `economy` breaks the ties.
    escape_trials = {
        board: own
        for family, some in families.items()
        if family in FAMILIES and FAMILIES[family].guide
        for board, own in some.items()
    }
    live_trials = {
        board: own for family, some in families.items() if live_family(family) for board, own in some.items()
    }
    is_free = all(price.source == "free" for price in entry.prices) and overall.spent_usd == 0
    return EntryResult(
        id=name,
        label=label.name,
        variant=entry.variant,
        description=label.description,
        agent=model_name(config.agent),
        mode=config.mode,
        observation=config.observation,
        lessons=config.lessons,
        remember=bool(config.remember),
        effort=config.effort,
        limits=config.limits,
        temperature=config.temperature,
        top_p=config.top_p,
        endpoint=endpoint_of(config.base_url),
        explorer_agent=config.explorer_agent and model_name(config.explorer_agent),
        explorer_effort=explorer and explorer.effort,
        explorer_temperature=sampling.temperature,
        explorer_top_p=sampling.top_p,
        explorer_endpoint=explorer and endpoint_of(explorer.base_url),
        plugin=entry.plugin,
        arcade_version=entry.version,
        prompts_hash=entry.prompts.get(config.mode),
        sandbox=entry.sandbox if has_helpers(config.mode) else None,
        baseline=config.agent_kind == "planner",
        user_price=any(model.price for model in config.models),
        free=is_free if entry.price else config.agent_kind == "plugin",
        group=None if config.agent_kind == "planner" else short_hash(_group_traits(entry, entries)),
        rank=None,
        economy=economy_of(escape_trials),
        overall=overall,
        families={family: figures_of(own) for family, own in families.items()},
        failures=failures_of(trials),
        caveat=" ".join(filter(None, [describe_tries(live_trials), config.remember and SHARED_MEMORY])) or None,
    )


def _group_traits(entry: Entry, entries: Mapping[str, Entry]) -> Traits:
    """A plug-in agent with no model ranks in the first group of models whose traits include all of its own."""
    own = entry.group_traits
    if entry.config.provider or not entry.plugin:
        return own
    alike = (other for other in entries.values() if other.config.remember == entry.config.remember)
    of_models = (other.group_traits for other in alike if other.config.provider)
    return next((traits for traits in of_models if own.items() <= traits.items()), own)


def _ranked(entries: Sequence[EntryResult]) -> list[EntryResult]:
    """A group's entries all play the same levels, so those that finished every one can be ranked."""
    groups: dict[str, list[EntryResult]] = defaultdict(list)
    for entry in entries:
        if entry.group and entry.overall.levels_done == entry.overall.levels:
            groups[entry.group].append(entry)
    ranks: dict[str, int] = {}
    for members in groups.values():
        orders = {entry.id: _order(entry) for entry in members if _can_be_ranked(entry, members)}
        ranks |= {name: 1 + sum(other < order for other in orders.values()) for name, order in orders.items()}
    return [entry.model_copy(update={"rank": ranks.get(entry.id)}) for entry in entries]


def _can_be_ranked(entry: EntryResult, members: Sequence[EntryResult]) -> bool:
    """With runs unfinished, only if there are other entries, and no result of those runs could change their order."""
    own, others = entry.overall, [other.overall for other in members if other is not entry]
    apart = (own.solve_rate_least > one.solve_rate_most or own.solve_rate_most < one.solve_rate_least for one in others)
    return not own.partial or (bool(others) and all(apart))


def _order(entry: EntryResult) -> tuple[float, ...]:
    return -entry.overall.solve_rate_least, *(dict(entry.economy).values() if entry.economy else [inf])


def _groups(results: Sequence[EntryResult], entries: Mapping[str, Entry]) -> list[Group]:
    """The planner is the baseline of each group whose traits include all of its own, or else has its own group."""
    traits = {name: _group_traits(entry, entries).items() for name, entry in entries.items()}
    planners = [one.id for one in results if one.baseline]
    baselines = {one.id: next((name for name in planners if traits[name] <= traits[one.id]), None) for one in results}
    in_model_groups = {baselines[one.id] for one in results if not one.baseline}
    members: dict[str, list[EntryResult]] = defaultdict(list)
    for one in results:
        if one.id not in in_model_groups:
            members[short_hash(dict(traits[one.id]))].append(one)
    for own in members.values():
        own.sort(key=lambda one: one.endpoint is None)  # Only a model has every trait of its group.
    return [
        Group(
            id=name,
            mode=own[0].mode,
            observation=own[0].observation,
            remember=own[0].remember,
            limits=own[0].limits,
            endpoint=own[0].endpoint,
            explorer_endpoint=own[0].explorer_endpoint if own[0].explorer_endpoint != own[0].endpoint else None,
            arcade_version=own[0].arcade_version,
            sandbox=own[0].sandbox,
            entries=[one.id for one in sorted(own, key=lambda one: (one.rank is None, one.rank)) if one.group],
            baseline=baselines[own[0].id],
        )
        for name, own in members.items()
    ]


def _row(board: SuiteLevel, difficulty: int | None, data: SweepData) -> GridRow:
    cells = {name: list(map(_run, trials[board.id])) for name, trials in data.trials.items() if board.id in trials}
    return GridRow(
        board=board.id, level=board.level, family=board.family, title=board.title, difficulty=difficulty, cells=cells
    )


def _run(trial: TrialResult) -> GridRun:
    outcome, moves = (trial.score.outcome, trial.score.moves) if trial.score else (None, None)
    wrong_answer = bool(trial.score and trial.score.wrong_answer)
    return GridRun(id=trial.run, state=trial.state, outcome=outcome, moves=moves, wrong_answer=wrong_answer)
