"""Drives one run from its first event to its last."""

import asyncio
import logging
import secrets
from contextlib import AsyncExitStack
from functools import partial
from typing import Any, NoReturn

from arcade.agents.branch import Branch
from arcade.agents.budget import Budget, Pricing
from arcade.agents.endings import Ending
from arcade.agents.lead import lead
from arcade.agents.model import ModelAgent, meet
from arcade.agents.planner import Planner
from arcade.agents.stage import Agent, Stage
from arcade.agents.tools import has_helpers
from arcade.errors import StorageError
from arcade.journal.events import LEAD, LevelRecord, Notice, RunStarted
from arcade.journal.store import Overtaken, Store
from arcade.journal.writer import Journal
from arcade.providers.access import Access
from arcade.providers.connect import connect
from arcade.providers.prices import catalog_price
from arcade.runs.request import RunRequest
from arcade.runs.waiting import wait_for_sandbox
from puzzles.cursor import ordinary
from puzzles.registry import FAMILIES
from puzzles.views import view_of
from puzzles.workspace import Workspace
from puzzles.world import Level
from sandbox.contract import Sandbox

log = logging.getLogger(__name__)


class Run:
    """A run that this process drives. Its key lives here, and goes when the run does."""

    def __init__(
        self, request: RunRequest, access: Access | None, stage: Stage, board: Branch, seed: str, owner_token: str
    ) -> None:
        self.id = board.journal.run
        self.owner_token = owner_token
        self.journal = board.journal
        self.world = ordinary(board.workspace.world)
        """Plays the moves of this run's `moved` events."""
        self.unsaved: StorageError | None = None
        """Why the run's end could not be saved. Its lease will then expire."""
        self._request = request
        self._access = access
        self._stage = stage
        self._board = board
        self._seed = seed
        self._halted: asyncio.Future[Ending] = asyncio.get_running_loop().create_future()

    @classmethod
    async def begin(
        cls, store: Store, sandbox: Sandbox, level: Level, request: RunRequest, access: Access | None
    ) -> "Run":
        """Deal the level, and save `run_started`."""
        family, seed, owner_token = FAMILIES[level.family], secrets.token_hex(16), secrets.token_urlsafe(24)
        world = await asyncio.to_thread(family.build, level, seed)
        view = await asyncio.to_thread(view_of, family, world, request.observation)
        scene, shown = await asyncio.to_thread(lambda: (world.scene(world.start), world.scene_pictures))
        started = RunStarted(
            run=secrets.token_hex(10),
            level=LevelRecord.of(level),
            agent=request.agent,
            mode=request.mode,
            observation=view.kind,
            effort=request.effort,
            base_url=access and access.base_url,
            limits=request.limits,
            price=access and await asyncio.to_thread(_pricing(request, access), 0),
            scene=scene,
        )
        journal = await Journal.begin(
            store, started, seed=seed, owner_token=owner_token, shown=shown, sealed=level.pictures
        )
        stage = Stage(view, request.mode, request.limits, sandbox)
        board = Branch(LEAD, Workspace(world, world.start), view, journal)
        return cls(request, access, stage, board, seed, owner_token)

    def halt(self, ending: Ending) -> None:
        if not self._halted.done():
            self._halted.set_result(ending)

    async def drive(self) -> None:
        """Play until the agent, a cap, `halt` or the database ends it, and then write the one `run_finished`."""
        async with AsyncExitStack() as connections:
            playing = asyncio.create_task(self._play(connections))
            ends: set[asyncio.Future[Any]] = {playing, self._halted, self.journal.failure}
            await asyncio.wait(ends, timeout=self._request.limits.max_seconds, return_when=asyncio.FIRST_COMPLETED)
            playing.cancel()
            await asyncio.wait({playing})
            ending = self._ending(None if playing.cancelled() else playing.exception())
            self.journal.add(self.journal.tally.finish(ending.outcome, ending.reason, self._seed))
            try:
                await self.journal.flush()
            except Overtaken:
                log.warning("Run %s lost its lease, and was ended by another process", self.id)
            except StorageError as error:
                self.unsaved = error
                log.error("The end of run %s was not saved, so it will show as interrupted. %s", self.id, error)

    def _ending(self, error: BaseException | None) -> Ending:
        if isinstance(error, Ending):
            return error
        if self.journal.failure.done():
            return Ending(
                "failed", f"The run stopped, because it could not be recorded. {self.journal.failure.result()}"
            )
        if error:
            log.error("Run %s crashed", self.id, exc_info=error)
            return Ending("failed", "The arcade hit an error of its own. The log has the details.")
        if self._halted.done():
            return self._halted.result()
        return Ending("out_of_budget", f"The time cap of {self._request.limits.max_seconds:g} s was reached.")

    async def _play(self, connections: AsyncExitStack) -> NoReturn:
        agent = await self._agent(connections)
        if has_helpers(self._stage.mode):
            sandbox = self._stage.sandbox
            report = await wait_for_sandbox(sandbox, sandbox.ready(), self._say)
            if report.state != "ready":
                self._say(f"Helpers cannot run. {report.detail}")
        await lead(self._stage, agent, self._board)

    async def _agent(self, connections: AsyncExitStack) -> Agent:
        request, stage = self._request, self._stage
        if self._access is None:
            return Planner(stage)
        provider = await connect(self._access)
        connections.push_async_callback(provider.close)
        model = await meet(provider, request.model, self.journal)
        if stage.view.needs_vision and model.vision is False:
            otherwise = "another kind of puzzle" if stage.view.family.needs_vision else "the text observation"
            raise Ending(
                "failed",
                f"{model.id} is text-only and cannot see images, which this run needs. Nothing was spent. "
                f"Choose a model with vision, or {otherwise}.",
            )
        pricing = _pricing(request, self._access)
        if pricing(0) is None:
            self._say(
                f"The price of {model.id} is unknown, so the dollar cap cannot apply. "
                f"The cap of {request.limits.max_tokens:,} tokens bounds this run."
            )
        if request.effort and model.efforts is not None and request.effort not in model.efforts:
            self._say(f"{model.id} does not offer the effort {request.effort}, so it gets the nearest that it has.")
        return ModelAgent(stage, provider, model, request.effort, Budget(request.limits, self.journal.tally, pricing))

    def _say(self, text: str) -> None:
        self.journal.add(Notice(kind="info", text=text))


def _pricing(request: RunRequest, access: Access) -> Pricing:
    if request.price:
        price = request.price.complete()
        return lambda _input_tokens: price
    return partial(catalog_price, access.provider, request.model, access.base_url)
