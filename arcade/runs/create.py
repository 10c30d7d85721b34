"""Deals a level and saves a run's first event."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial

from arcade.agents.branch import Branch
from arcade.agents.prompts import prompts_hash
from arcade.agents.resume import Past
from arcade.agents.shared_budget import Sponsor
from arcade.errors import BadInput
from arcade.journal.events import BranchReported, RunStarted
from arcade.journal.paths import model_name
from arcade.journal.values import LEAD, Fork, LevelRecord, Limits, Price, Roles
from arcade.providers.credentials import Access
from arcade.providers.prices import Pricing
from arcade.quotas import MEGABYTE, VISITOR
from arcade.runs.config import Setup
from arcade.runs.resume import Takeover
from arcade.storage.owners import new_token
from arcade.storage.store import NewRun, Store
from arcade.storage.writer import Journal
from arcade.traces.replay import opening_workspace
from arcade.version import VERSION
from puzzles.core.pictures import Picture
from puzzles.core.views import View, view_of
from puzzles.core.workspace import Workspace
from puzzles.core.world import Level
from puzzles.registry import FAMILIES

Save = Callable[[Sequence[NewRun]], Awaitable[None]]


@dataclass(frozen=True)
class Deal:
    """The board that a run starts from."""

    level: Level
    seed: str = field(default_factory=partial(secrets.token_hex, 16), repr=False)
    fork: Fork | None = None
    shared_as: str | None = None
    """The name under which several runs share the seed. See `arcade.storage.seeds`."""


@dataclass(frozen=True)
class Draft:
    """A run that nothing stands in the way of, and that is not saved yet."""

    deal: Deal
    setup: Setup
    access: Access | None
    started: RunStarted
    view: View
    workspace: Workspace
    shown: Sequence[Picture]
    sponsor: Sponsor = field(default_factory=Sponsor)
    ranked: bool = False
    """Whether it is an attempt at a trial, which any fault of the provider or the service ends."""
    takeover: Takeover | None = None


@dataclass(frozen=True)
class Opened:
    board: Branch
    seed: str | None = field(repr=False)
    """For its last event. A shared seed is not the run's to publish."""
    owner_token: str = field(repr=False)
    past: dict[str, Past] = field(default_factory=dict)
    reports: dict[str, BranchReported] = field(default_factory=dict)

    @property
    def id(self) -> str:
        return self.board.journal.run


async def draft_run(deal: Deal, setup: Setup, access: Access | None) -> Draft:
    if deal.shared_as and setup.agent_kind == "external":
        raise BadInput("An external player could watch the others' boards, so it cannot share their deal.")
    if setup.limits.max_moves == Limits().max_moves:
        limits = setup.limits.model_copy(update={"max_moves": VISITOR.get().within_moves(setup.limits.max_moves)})
        setup = setup.model_copy(update={"limits": limits})
    VISITOR.get().check("moves", setup.limits.max_moves)
    level, family = deal.level, FAMILIES[deal.level.family]
    view = await asyncio.to_thread(lambda: view_of(family, family.build(level, deal.seed), setup.observation))
    view.teaches = setup.lessons
    workspace = await asyncio.to_thread(opening_workspace, view, deal.fork.moves if deal.fork else ())
    scene, shown = await asyncio.to_thread(lambda: (view.world.scene(workspace.state), view.world.scene_pictures))
    price = await asyncio.to_thread(pricing_of(setup, access), 0) if access else None
    agent = model_name(setup.agent)
    started = RunStarted(
        # The letter keeps a spreadsheet from reading an id as a number.
        run=f"r{secrets.token_hex(10)}",
        level=LevelRecord.of(level),
        fork=deal.fork,
        version=VERSION,
        agent=agent,
        agent_kind=setup.agent_kind,
        prompts_hash=prompts_hash(setup.agent_kind, setup.mode),
        agent_name=setup.agent_name,
        mode=setup.mode,
        observation=view.kind,
        lessons=setup.lessons,
        effort=setup.effort,
        base_url=access and access.base_url,
        limits=setup.limits,
        price=price,
        roles=Roles.shared(agent, setup.mode, setup.effort, price),
        scene=scene,
    )
    return Draft(deal, setup, access, started, view, workspace, shown)


async def open_runs(store: Store, drafts: Sequence[Draft], save: Save) -> list[Opened]:
    """Their clocks start together, however long each took to draft."""
    now, new_runs, opened = datetime.now(UTC), [], []
    for draft in drafts:
        deal, started, token = draft.deal, draft.started.model_copy(update={"at": now}), new_token()
        takeover, seed = draft.takeover, None if deal.shared_as else deal.seed
        if takeover:
            journal, batch = Journal.begin(store, started.run, takeover.opening(started), takeover.pictures)
            branches, past, reports = takeover.restore(journal)
            opened.append(Opened(branches[LEAD], seed, token, past, reports))
        else:
            journal, batch = Journal.begin(store, started.run, [started], draft.shown)
            opened.append(Opened(Branch(LEAD, draft.workspace, draft.view, journal), seed, token))
        opened[-1].board.notes += deal.fork.notes if deal.fork else ()
        new_runs.append(
            NewRun(
                started,
                batch,
                deal.seed,
                token,
                deal.level.sealed,
                deal.shared_as,
                unattended=draft.setup.unattended,
                agent_token=draft.setup.agent_token,
            )
        )
    VISITOR.get().take("storage_mb", sum(new.size for new in new_runs) / MEGABYTE)
    await save(new_runs)
    return opened


def pricing_of(setup: Setup, access: Access, listed: Price | None = None) -> Pricing:
    return Pricing(access, setup.model, setup.price.complete() if setup.price else listed)
