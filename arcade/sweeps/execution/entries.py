"""Matches a plan's entries with a stored sweep's, and binds each to the sandbox of the first machine that plays it."""

import asyncio
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial

from arcade.errors import Conflict
from arcade.journal.values import has_helpers
from arcade.runs.entrant import CredentialSource
from arcade.runs.helpers import wait_for_sandbox
from arcade.runs.runtime import Runtime
from arcade.settings import Settings
from arcade.storage.store import Store
from arcade.storage.sweeps import plans
from arcade.storage.sweeps.plans import EarlierSweep, EntryRow, EntryTexts, Start
from arcade.sweeps.suite.levels import install_problem
from arcade.sweeps.suite.plan import Entry, Plan, board_id
from arcade.sweeps.suite.traits import SandboxName, join_names
from puzzles.registry import FAMILIES, family_version
from sandbox import AutoSandbox


async def load_entries(store: Store, sweep: str) -> dict[str, Entry]:
    return parse_entries(await plans.entries(store, sweep))


def parse_entries(texts: EntryTexts) -> dict[str, Entry]:
    return {name: Entry.stored(text) for name, text in texts.items()}


async def on_this_machine(
    entries: Collection[Entry],
    credentials_of: CredentialSource,
    sandbox: AutoSandbox,
    on_status: Callable[[str], None] = lambda _: None,
) -> list[Entry]:
    """If any has helpers, this waits until the sandbox is final, so that no sweep begins in a temporary one."""
    name: SandboxName = "none"
    if any(has_helpers(entry.config.mode) for entry in entries):
        name = (await wait_for_sandbox(sandbox, sandbox.settled(), on_status)).name
    return await asyncio.to_thread(lambda: [entry.on_machine(name, credentials_of) for entry in entries])


async def bind_entries(runtime: Runtime, sweep: str, credentials_of: CredentialSource) -> dict[str, Entry]:
    """The entries that this process can play, by id. Raises `Conflict` if it would play one differently."""
    await _require_same_families(runtime.store, runtime.settings, sweep)
    stored = await load_entries(runtime.store, sweep)
    return await bind_to(runtime.store, sweep, await on_this_machine(stored.values(), credentials_of, runtime.sandbox))


async def _require_same_families(store: Store, settings: Settings, sweep: str) -> None:
    for family, board in (await plans.board_by_family(store, sweep)).items():
        if family not in FAMILIES:
            missing = f"The sweep has levels of the family {family}, which is not installed here."
            raise Conflict(FAMILIES.problem(family) or missing)
        if problem := install_problem([family], settings):
            raise Conflict(problem)
        if (version := family_version(family)) and board != board_id(await plans.level_of(store, sweep, board)):
            raise Conflict(
                f"The family {family} here ({version}) differs from the one that began the sweep. Start a new sweep."
            )


async def bind_to(store: Store, sweep: str, local: Collection[Entry]) -> dict[str, Entry]:
    def replacements(texts: EntryTexts) -> dict[str, EntryRow]:
        stored = parse_entries(texts)
        for entry in stored.values():
            for mine in local:
                if mine.config == entry.config and (differing := entry.differences(mine)):
                    raise Conflict(
                        f"This arcade differs in {join_names(differing)} from the one that began the sweep, so its "
                        f"runs of {entry.title} would be another entry's. "
                        "Start a new sweep for them."
                    )
        return _bindings(stored, local)

    bound = parse_entries(await plans.replace_entries(store, sweep, replacements))
    return {name: entry for name, entry in bound.items() if _match(entry, local)}


def decide_start(plan: Plan, earlier: Iterable[EarlierSweep]) -> Start:
    """Continue the first of the earlier sweeps that the plan can, or else start a new one."""
    for sweep in earlier:
        if why_not_continued(plan, sweep) is None:
            stored = parse_entries(sweep.entries)
            plan = plan.with_each_entry(partial(as_bound, stored=stored.values()))
            return Start(plan.rows(), sweep.id, _bindings(stored, plan.entries))
    return Start(plan.rows())


def why_not_continued(plan: Plan, sweep: EarlierSweep) -> str | None:
    """As a clause, or None if the plan includes all of the sweep. So entries and repeats can be added."""
    if sweep.suite != plan.suite:
        return "its levels differ" if sweep.version == plan.version else "it is of another version of the suite"
    if sweep.repeats > plan.repeats:
        return "it has more repeats"
    places = {board_id(level): place for place, level in enumerate(plan.levels)} if sweep.orders else {}
    if any(list(boards) != sorted(boards, key=places.__getitem__) for boards in sweep.orders):
        return "it plays with memory, and its levels are in another order"
    for stored in parse_entries(sweep.entries).values():
        name, alike = stored.title, _same_agent_and_mode(stored, plan.entries)
        if stored.variant and not _match(stored, alike):
            alike = [one for one in alike if one.variant == stored.variant]
        differing = min(map(stored.differences, alike), key=len, default=None)
        if differing is None:
            return f"it has {name}, and this suite does not"
        if "version" in differing:
            return "another version of the arcade began it"
        if differing:
            return f"its {name} differs in {join_names(differing)}"
    return None


def as_bound(entry: Entry, stored: Collection[Entry]) -> Entry:
    """An entry that was planned with no sandbox keeps the one that a worker has bound it to."""
    if entry.sandbox is None and (match := _match(entry, stored)) and match.sandbox:
        return entry.model_copy(update={"sandbox": match.sandbox, "price": match.price})
    return entry


def _bindings(stored: Mapping[str, Entry], local: Collection[Entry]) -> dict[str, EntryRow]:
    """By id, the local entry that replaces each stored one that has no sandbox yet."""
    unbound = {name: entry for name, entry in stored.items() if entry.sandbox is None}
    return {name: match.row() for name, entry in unbound.items() if (match := _match(entry, local))}


def _match(entry: Entry, others: Collection[Entry]) -> Entry | None:
    return next((other for other in _same_agent_and_mode(entry, others) if not entry.differences(other)), None)


def _same_agent_and_mode(entry: Entry, others: Collection[Entry]) -> list[Entry]:
    return [one for one in others if (one.config.agent, one.config.mode) == (entry.config.agent, entry.config.mode)]
