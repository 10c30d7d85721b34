"""Creates runs. The command, HTTP, MCP, races, sweeps and Python all start theirs here."""

import asyncio
import secrets
from collections.abc import Iterator, Sequence
from contextlib import AsyncExitStack, ExitStack, contextmanager, nullcontext
from datetime import UTC, datetime
from functools import partial

from arcade.agents.branches import Branches
from arcade.agents.prompts.hashing import prompts_hash
from arcade.errors import BadInput
from arcade.journal.events import RunStarted
from arcade.journal.memory import Recall
from arcade.journal.paths import model_name
from arcade.journal.values import LEAD, LevelRecord, Role, Roles, RunLimits, has_explorers, split_agent
from arcade.live.family import live_family
from arcade.live.session import open_live_session
from arcade.providers.credentials import Credentials, InvalidCredentials
from arcade.quotas import Visitor
from arcade.runs.config import RunConfig
from arcade.runs.entrant import Entrant
from arcade.runs.memory import max_public_explorers, run_bytes
from arcade.runs.recall import recall_for
from arcade.runs.run import Attempt, Run, Save, SeededLevel, new_run_id
from arcade.runs.runtime import Runtime
from arcade.sessions.protocol import Session
from arcade.sessions.workspace import open_session
from arcade.settings import Settings
from arcade.storage.owners import new_token
from arcade.storage.races import create_race
from arcade.storage.runs import Batch, NewRun
from arcade.storage.store import Store
from arcade.storage.writer import Journal
from arcade.time_slices import time_sliced
from arcade.version import VERSION
from puzzles.core.world import BadLevel, Level
from puzzles.registry import family_version


async def create_run(
    runtime: Runtime,
    visitor: Visitor,
    start: SeededLevel,
    config: RunConfig,
    credentials: Credentials | None = None,
    explorer_credentials: Credentials | None = None,
    *,
    attempt: Attempt | None = None,
) -> Run:
    """Start a run, and return once its first event is saved."""
    save = attempt.save if attempt else runtime.store.create
    entrant = Entrant(config, credentials, explorer_credentials)
    if live_family(start.level.family):
        await runtime.external_runs.programs.make_room(visitor)
    (run,) = await save_runs(runtime.store, runtime.settings, visitor, start, [entrant], save, attempt)
    if run.needs_driver:
        runtime.supervisor.drive(run)
    else:
        await run.branches.aclose()  # Its player's first call rebuilds it, in whichever process takes that call.
    return run


async def start_race(
    runtime: Runtime, visitor: Visitor, level: Level, entrants: Sequence[Entrant]
) -> tuple[str, list[Run]]:
    """Start runs that share a secret seed, and return the race's id with them. If one cannot start, none does."""
    race, store = f"c{secrets.token_hex(10)}", runtime.store
    start = SeededLevel(level, shared_as=race)
    if live_family(level.family):
        await runtime.external_runs.programs.make_room(visitor, len(entrants))
    runs = await save_runs(store, runtime.settings, visitor, start, entrants, partial(create_race, store, race))
    for run in runs:
        runtime.supervisor.drive(run)
    return race, runs


async def save_runs(
    store: Store,
    settings: Settings,
    visitor: Visitor,
    start: SeededLevel,
    entrants: Sequence[Entrant],
    save: Save,
    attempt: Attempt | None = None,
) -> list[Run]:
    """Validate each entrant, charge the visitor's quotas, and save the first events in one transaction."""
    resumed = attempt.resumed if attempt else None
    async with AsyncExitStack() as on_failure, time_sliced(visitor):
        prepared = []
        for number, entrant in enumerate(entrants, 1):
            with naming(f"Entrant {number}") if len(entrants) > 1 else nullcontext():
                config = _within_quota(entrant.config, visitor)
                recall, memory_owner = await recall_for(store, visitor, start, config, attempt)
                if resumed:
                    sessions = resumed.open_sessions(settings, visitor)
                else:
                    sessions = {LEAD: await _open_lead_session(start, config, settings, visitor)}
                for session in sessions.values():
                    on_failure.push_async_callback(session.close)
                if visitor.is_public and has_explorers(config.mode):
                    config = _within_explorers(config, max_public_explorers(sessions[LEAD].scene))
                entrant = entrant._replace(config=config)
                started = await asyncio.to_thread(_first_event, start, entrant, sessions[LEAD], recall)
            prepared.append((entrant, sessions, started, memory_owner))

        now, runs, rows = datetime.now(UTC), [], []  # The clocks start together, however long each board took to build.
        for entrant, sessions, started, memory_owner in prepared:
            started = started.model_copy(update={"at": now, "run": attempt.run if attempt else started.run})
            events = resumed.first_events(started) if resumed else [started]
            pictures = resumed.pictures if resumed else sessions[LEAD].spec.scene_pictures
            journal, batch = Journal.begin(store, visitor, started.run, events, pictures)
            branches = resumed.restore(journal, sessions) if resumed else Branches(journal, sessions)
            branches.lead.notes += start.fork.notes if start.fork else ()
            memory_mb = visitor.memory_mb(run_bytes(started, sessions[LEAD].spec.scene_pictures))
            runs.append(Run(start, entrant, visitor, attempt, branches, memory_mb, new_token()))
            rows.append(_row(runs[-1], started, batch, memory_owner))

        with ExitStack() as reserved:
            if driven := [run for run in runs if run.needs_driver]:
                reserved.enter_context(visitor.holding("runs", len(driven)))
                reserved.enter_context(visitor.holding("memory_mb", sum(run.memory_mb for run in driven)))
            visitor.take("starts", len(runs))
            with visitor.storing(sum(row.size for row in rows)):
                await save(rows)
        on_failure.pop_all()
    return runs


def _row(run: Run, started: RunStarted, batch: Batch, memory_owner: str | None) -> NewRun:
    start, config = run.start, run.config
    return NewRun(
        started,
        batch,
        start.seed,
        run.owner_token,
        start.level.sealed,
        start.shared_as,
        unattended=config.unattended,
        agent_token=config.agent_token,
        visitor=run.visitor.key,
        memory_owner=memory_owner,
    )


@contextmanager
def naming(player: str) -> Iterator[None]:
    """Says whose options or key an error is about."""
    try:
        yield
    except (BadInput, InvalidCredentials, BadLevel) as fault:
        raise BadInput(f"{player}: {fault}") from None


def _within_quota(config: RunConfig, visitor: Visitor) -> RunConfig:
    """The default cap on moves is lowered to the visitor's quota. Any other cap above it is refused."""
    if config.limits.max_moves == RunLimits().max_moves:
        config = _with_limits(config, max_moves=visitor.within_moves(config.limits.max_moves))
    visitor.check("moves", config.limits.max_moves)
    return config


def _within_explorers(config: RunConfig, most: int) -> RunConfig:
    """The default cap on explorers is lowered to what the board allows. Any other cap above it is refused."""
    if config.limits.max_explorers <= most:
        return config
    if config.limits.max_explorers != RunLimits().max_explorers:
        raise BadInput(f"On a board this large, a public service allows max_explorers of up to {most}.")
    return _with_limits(config, max_explorers=most)


def _with_limits(config: RunConfig, **limits: int) -> RunConfig:
    return config.model_copy(update={"limits": config.limits.model_copy(update=limits)})


async def _open_lead_session(start: SeededLevel, config: RunConfig, settings: Settings, visitor: Visitor) -> Session:
    if start.shared_as and config.agent_kind == "external":
        raise BadInput("An external player could watch the others' boards, so it cannot share their secret seed.")
    level, kind, moves = start.level, config.observation, start.inherited_moves
    if not (family := live_family(level.family)):
        return await open_session(level, start.seed, kind, moves, lessons=config.lessons)
    world = start.world or family.open_world(level, start.seed, settings, visitor)
    if has_explorers(config.mode) and not family.has_snapshots:
        raise BadInput(f"This world cannot be copied, so it has no explorers. Use solo or helpers, not {config.mode}.")
    return await open_live_session(family, world, kind, moves, start.seen)


def _first_event(start: SeededLevel, entrant: Entrant, lead: Session, recall: Recall | None) -> RunStarted:
    """This loads prices, so it runs in a thread."""
    config, credentials, roles = entrant.config, entrant.credentials, _roles(entrant)
    entrant.refuse_keys_in_public_text()
    entrant.refuse_keys_in_memory(recall)
    return RunStarted(
        run=new_run_id(),
        level=LevelRecord.of(start.level),
        family_version=family_version(start.level.family),
        fork=start.fork,
        version=VERSION,
        agent=model_name(config.agent),
        agent_kind=config.agent_kind,
        plugin=config.plugin,
        prompts_hash=prompts_hash(config.agent_kind, config.mode, config.prompts, memory=recall is not None),
        prompts=config.prompts,
        agent_name=config.agent_name,
        mode=config.mode,
        observation=lead.spec.observation,
        lessons=config.lessons,
        memory=recall,
        effort=config.effort,
        base_url=credentials and credentials.base_url,
        limits=config.limits,
        price=roles.lead and roles.lead.price,
        roles=roles,
        scene=lead.scene,
        scene_hash=lead.scene_hash,
    )


def _roles(entrant: Entrant) -> Roles:
    roles: dict[str, Role] = {}
    for model, credentials in entrant.models:
        own = model.role == "explorer"
        roles[model.role] = Role(
            model=split_agent(model.public_agent).model,
            effort=model.effort,
            sampling=model.sampling,
            price=model.pricing(credentials)(),
            agent=model.public_agent if own else None,
            base_url=credentials.base_url if own else None,
        )
    lead = roles.get("lead")
    return Roles(lead=lead, explorer=roles.get("explorer", lead) if has_explorers(entrant.config.mode) else None)
