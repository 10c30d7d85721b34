"""Deals a level and saves a run's first event."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial

from arcade.agents.branch import Branch
from arcade.agents.prompts import prompts_hash
from arcade.agents.resume import BranchProgress
from arcade.agents.shared_budget import SharedBudget
from arcade.errors import BadInput
from arcade.journal.events import BranchReported, RunStarted
from arcade.journal.paths import model_name
from arcade.journal.values import LEAD, Fork, LevelRecord, Price, Roles, RunLimits
from arcade.providers.credentials import Credentials
from arcade.providers.prices import Pricing
from arcade.quotas import MEGABYTE, VISITOR
from arcade.runs.config import RunConfig
from arcade.runs.resume import ResumedAttempt
from arcade.storage.owners import new_token
from arcade.storage.store import NewRun, Store
from arcade.storage.writer import Journal
from arcade.traces.replay import opening_workspace
from arcade.version import VERSION
from puzzles.core.blobs import Picture
from puzzles.core.views import View, view_of
from puzzles.core.workspace import Workspace
from puzzles.core.world import Level
from puzzles.registry import FAMILIES

Save = Callable[[Sequence[NewRun]], Awaitable[None]]


@dataclass(frozen=True)
class SeededLevel:
    """The board that a run starts from."""

    level: Level
    seed: str = field(default_factory=partial(secrets.token_hex, 16), repr=False)
    fork: Fork | None = None
    shared_as: str | None = None
    """The name under which several runs share the seed. See `arcade.storage.seeds`."""


@dataclass(frozen=True)
class PreparedRun:
    """A run that nothing stands in the way of, and that is not saved yet."""

    deal: SeededLevel
    config: RunConfig
    credentials: Credentials | None
    started: RunStarted
    view: View
    workspace: Workspace
    shown: Sequence[Picture]
    shared_budget: SharedBudget = field(default_factory=SharedBudget)
    ranked: bool = False
    """Whether it is an attempt at a trial, which any fault of the provider or the service ends."""
    takeover: ResumedAttempt | None = None


@dataclass(frozen=True)
class CreatedRun:
    board: Branch
    seed: str | None = field(repr=False)
    """For its last event. A shared seed is not the run's to publish."""
    owner_token: str = field(repr=False)
    past: dict[str, BranchProgress] = field(default_factory=dict)
    reports: dict[str, BranchReported] = field(default_factory=dict)

    @property
    def id(self) -> str:
        return self.board.journal.run


async def prepare_run(deal: SeededLevel, config: RunConfig, credentials: Credentials | None) -> PreparedRun:
    if deal.shared_as and config.agent_kind == "external":
        raise BadInput("An external player could watch the others' boards, so it cannot share their deal.")
    if config.limits.max_moves == RunLimits().max_moves:
        limits = config.limits.model_copy(update={"max_moves": VISITOR.get().within_moves(config.limits.max_moves)})
        config = config.model_copy(update={"limits": limits})
    VISITOR.get().check("moves", config.limits.max_moves)
    level, family = deal.level, FAMILIES[deal.level.family]
    view = await asyncio.to_thread(lambda: view_of(family, family.build(level, deal.seed), config.observation))
    view.teaches = config.lessons
    workspace = await asyncio.to_thread(opening_workspace, view, deal.fork.moves if deal.fork else ())
    scene, shown = await asyncio.to_thread(lambda: (view.world.scene(workspace.state), view.world.scene_pictures))
    price = await asyncio.to_thread(pricing_of(config, credentials), 0) if credentials else None
    agent = model_name(config.agent)
    started = RunStarted(
        # The letter keeps a spreadsheet from reading an id as a number.
        run=f"r{secrets.token_hex(10)}",
        level=LevelRecord.of(level),
        fork=deal.fork,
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
        scene=scene,
    )
    return PreparedRun(deal, config, credentials, started, view, workspace, shown)


async def save_runs(store: Store, drafts: Sequence[PreparedRun], save: Save) -> list[CreatedRun]:
    """Their clocks start together, however long each took to draft."""
    now, new_runs, opened = datetime.now(UTC), [], []
    for draft in drafts:
        deal, started, token = draft.deal, draft.started.model_copy(update={"at": now}), new_token()
        takeover, seed = draft.takeover, None if deal.shared_as else deal.seed
        if takeover:
            journal, batch = Journal.begin(store, started.run, takeover.opening(started), takeover.pictures)
            branches, past, reports = takeover.restore(journal)
            opened.append(CreatedRun(branches[LEAD], seed, token, past, reports))
        else:
            journal, batch = Journal.begin(store, started.run, [started], draft.shown)
            opened.append(CreatedRun(Branch(LEAD, draft.workspace, draft.view, journal), seed, token))
        opened[-1].board.notes += deal.fork.notes if deal.fork else ()
        new_runs.append(
            NewRun(
                started,
                batch,
                deal.seed,
                token,
                deal.level.sealed,
                deal.shared_as,
                unattended=draft.config.unattended,
                agent_token=draft.config.agent_token,
            )
        )
    VISITOR.get().take("storage_mb", sum(new.size for new in new_runs) / MEGABYTE)
    await save(new_runs)
    return opened


def pricing_of(config: RunConfig, credentials: Credentials, listed: Price | None = None) -> Pricing:
    return Pricing(credentials, config.model, config.price.complete() if config.price else listed)
