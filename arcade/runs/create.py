"""Creates runs. The command, HTTP, MCP, races, sweeps and Python all start theirs here."""

import asyncio
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from datetime import UTC, datetime
from functools import partial

from arcade.agents.branch import Branch
from arcade.agents.prompts.hashing import prompts_hash
from arcade.errors import BadInput
from arcade.journal.events import RunStarted
from arcade.journal.paths import model_name
from arcade.journal.values import LEAD, LevelRecord, Roles, RunLimits
from arcade.providers.credentials import Credentials, InvalidCredentials
from arcade.quotas import MEGABYTE, Visitor
from arcade.runs.config import RunConfig
from arcade.runs.run import Attempt, Run, Save, SeededLevel, new_run_id, pricing_of
from arcade.runs.runtime import Runtime
from arcade.storage.owners import new_token
from arcade.storage.races import create_race
from arcade.storage.runs import NewRun
from arcade.storage.store import Store
from arcade.storage.writer import Journal
from arcade.traces.replay import opening_workspace
from arcade.version import VERSION
from puzzles.core.workspace import Workspace
from puzzles.core.world import BadLevel, Level
from puzzles.registry import FAMILIES
from puzzles.views import View, view_of

Entrant = tuple[RunConfig, Credentials | None]


async def create_run(
    runtime: Runtime,
    visitor: Visitor,
    start: SeededLevel,
    config: RunConfig,
    credentials: Credentials | None = None,
    attempt: Attempt | None = None,
) -> Run:
    """Start a run, and return once its first event is saved."""
    save = attempt.save if attempt else runtime.store.create
    (run,) = await save_runs(runtime.store, visitor, start, [(config, credentials)], save, attempt)
    runtime.supervisor.drive(run)
    return run


async def start_race(
    runtime: Runtime, visitor: Visitor, level: Level, entrants: Sequence[Entrant]
) -> tuple[str, list[Run]]:
    """Start runs that share a secret seed, and return the race's id with them. If one cannot start, none does."""
    race, store = f"c{secrets.token_hex(10)}", runtime.store
    start = SeededLevel(level, shared_as=race)
    runs = await save_runs(store, visitor, start, entrants, partial(create_race, store, race))
    for run in runs:
        runtime.supervisor.drive(run)
    return race, runs


async def save_runs(
    store: Store,
    visitor: Visitor,
    start: SeededLevel,
    entrants: Sequence[Entrant],
    save: Save,
    attempt: Attempt | None = None,
) -> list[Run]:
    """Validate each entrant, charge the visitor's quotas, and save the first events in one transaction."""
    openings = []
    for number, (config, credentials) in enumerate(entrants, 1):
        with _naming_entrant(number) if len(entrants) > 1 else nullcontext():
            allowed = _within_quota(config, visitor)
            openings.append((allowed, credentials, *await asyncio.to_thread(_opening, start, allowed, credentials)))

    now, runs, rows = datetime.now(UTC), [], []  # The clocks start together, however long each board took to build.
    for config, credentials, view, workspace, started in openings:
        started = started.model_copy(update={"at": now, "run": attempt.run if attempt else started.run})
        if resumed := attempt and attempt.resumed:
            journal, batch = Journal.begin(store, visitor, started.run, resumed.opening(started), resumed.pictures)
            branches, past, reports = resumed.restore(journal)
        else:
            journal, batch = Journal.begin(store, visitor, started.run, [started], view.world.scene_pictures)
            branches, past, reports = {LEAD: Branch(LEAD, workspace, view, journal)}, {}, {}
        branches[LEAD].notes += start.fork.notes if start.fork else ()
        run = Run(start, config, credentials, visitor, attempt, branches[LEAD], new_token(), past, reports)
        runs.append(run)
        rows.append(
            NewRun(
                started,
                batch,
                start.seed,
                run.owner_token,
                start.level.sealed,
                start.shared_as,
                unattended=config.unattended,
                agent_token=config.agent_token,
            )
        )

    driven = sum(run.needs_driver for run in runs)
    with visitor.holding("runs", driven) if driven else nullcontext():
        visitor.take("starts", len(runs))
        visitor.take("storage_mb", sum(row.size for row in rows) / MEGABYTE)
        await save(rows)
    return runs


@contextmanager
def _naming_entrant(number: int) -> Iterator[None]:
    try:
        yield
    except (BadInput, InvalidCredentials, BadLevel) as fault:
        raise BadInput(f"Entrant {number}: {fault}") from None


def _within_quota(config: RunConfig, visitor: Visitor) -> RunConfig:
    """The default cap on moves is lowered to the visitor's quota. Any other cap above it is refused."""
    if config.limits.max_moves == RunLimits().max_moves:
        limits = config.limits.model_copy(update={"max_moves": visitor.within_moves(config.limits.max_moves)})
        config = config.model_copy(update={"limits": limits})
    visitor.check("moves", config.limits.max_moves)
    return config


def _opening(
    start: SeededLevel, config: RunConfig, credentials: Credentials | None
) -> tuple[View, Workspace, RunStarted]:
    """Build the first board and the first event. This draws pictures and loads prices, so it runs in a thread."""
    if start.shared_as and config.agent_kind == "external":
        raise BadInput("An external player could watch the others' boards, so it cannot share their secret seed.")
    family = FAMILIES[start.level.family]
    view = view_of(family, family.build(start.level, start.seed), config.observation)
    view.teaches = config.lessons
    workspace = opening_workspace(view, start.fork.moves if start.fork else ())
    price, agent = pricing_of(config, credentials)() if credentials else None, model_name(config.agent)
    started = RunStarted(
        run=new_run_id(),
        level=LevelRecord.of(start.level),
        fork=start.fork,
        version=VERSION,
        agent=agent,
        agent_kind=config.agent_kind,
        prompts_hash=prompts_hash(config.agent_kind, config.mode),
        agent_name=config.agent_name,
        mode=config.mode,
        observation=view.kind,
        lessons=config.lessons,
        effort=config.effort,
        base_url=credentials and credentials.base_url,
        limits=config.limits,
        price=price,
        roles=Roles.shared(agent, config.mode, config.effort, price),
        scene=view.world.scene(workspace.state),
    )
    return view, workspace, started
