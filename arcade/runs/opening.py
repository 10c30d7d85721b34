"""Deals a level and saves a run's first event."""

import asyncio
import secrets
from dataclasses import dataclass, field
from functools import partial

from arcade.agents.branch import Branch
from arcade.agents.budget import Pricing
from arcade.journal.events import LEAD, Fork, LevelRecord, RunStarted
from arcade.journal.store import Store
from arcade.journal.writer import Journal
from arcade.providers.access import Access
from arcade.providers.prices import catalog_price
from arcade.runs.request import Setup
from arcade.traces.boards import opening_workspace
from puzzles.registry import FAMILIES
from puzzles.views import view_of
from puzzles.world import Level


@dataclass(frozen=True)
class Deal:
    """The board that a run starts from."""

    level: Level
    seed: str = field(default_factory=partial(secrets.token_hex, 16), repr=False)
    fork: Fork | None = None


@dataclass(frozen=True)
class Opened:
    board: Branch
    seed: str = field(repr=False)
    owner_token: str = field(repr=False)

    @property
    def id(self) -> str:
        return self.board.journal.run


async def open_run(store: Store, deal: Deal, setup: Setup, access: Access | None) -> Opened:
    level, family = deal.level, FAMILIES[deal.level.family]
    view = await asyncio.to_thread(lambda: view_of(family, family.build(level, deal.seed), setup.observation))
    workspace = await asyncio.to_thread(opening_workspace, view, deal.fork.moves if deal.fork else ())
    scene, shown = await asyncio.to_thread(lambda: (view.world.scene(workspace.state), view.world.scene_pictures))
    started = RunStarted(
        # The letter keeps a spreadsheet from reading an id as a number.
        run=f"r{secrets.token_hex(10)}",
        level=LevelRecord.of(level),
        fork=deal.fork,
        agent=setup.agent,
        mode=setup.mode,
        observation=view.kind,
        effort=setup.effort,
        base_url=access and access.base_url,
        limits=setup.limits,
        price=access and await asyncio.to_thread(pricing_of(setup, access), 0),
        scene=scene,
    )
    owner_token = secrets.token_urlsafe(24)
    journal = await Journal.begin(
        store, started, seed=deal.seed, owner_token=owner_token, shown=shown, sealed=level.pictures
    )
    board = Branch(LEAD, workspace, view, journal)
    board.notes += deal.fork.notes if deal.fork else ()
    return Opened(board, deal.seed, owner_token)


def pricing_of(setup: Setup, access: Access) -> Pricing:
    if setup.price:
        price = setup.price.complete()
        return lambda _input_tokens: price
    return partial(catalog_price, access.provider, setup.model, access.base_url)
