"""One process's share of an installation: the store, the sandbox, and the runs that it holds leases on."""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

from filelock import FileLock

from arcade.agents.endings import Ending
from arcade.errors import NotOwner, StorageError
from arcade.journal.events import EXTERNAL
from arcade.journal.seeds import withholds_seed
from arcade.journal.store import LEASE_SECONDS, STOPPED, Store, open_store
from arcade.levels.library import Library
from arcade.levels.workers import Workers
from arcade.providers.access import Access
from arcade.review.desk import Desk
from arcade.runs.driver import Run
from arcade.runs.external import Outsiders
from arcade.runs.forking import plan_fork
from arcade.runs.opening import Deal, Opened, draft_run, open_runs
from arcade.runs.request import ForkRequest, Setup
from arcade.settings import Settings
from sandbox import ChosenSandbox, open_sandbox

POLL_SECONDS = 0.2
"""How soon a process learns of another's Stop or events."""

log = logging.getLogger(__name__)


class House:
    def __init__(self, store: Store, sandbox: ChosenSandbox) -> None:
        self.store = store
        self.sandbox = sandbox
        self.workers = Workers(2)
        """For work of a second or so. Searches have their own, so that they keep nothing else waiting."""
        self.library = Library(store, self.workers)
        self.desk = Desk(store)
        self.outsiders = Outsiders(store, sandbox)
        self._runs: dict[str, Run] = {}
        self._drivers: set[asyncio.Task[None]] = set()

    async def start(self, deal: Deal, setup: Setup, access: Access | None) -> Opened:
        """Start a run, and return once its first event is saved."""
        (opened,) = await open_runs(self.store, [await draft_run(deal, setup, access)], self.store.create)
        self.launch(opened, setup, access)
        return opened

    def launch(self, opened: Opened, setup: Setup, access: Access | None) -> None:
        # A board that starts solved needs a driver to say so, whoever was to play it.
        if setup.agent != EXTERNAL or opened.board.workspace.solved:
            run = self._runs[opened.id] = Run(opened, setup, access, self.sandbox)
            driver = asyncio.create_task(self._drive(run))
            self._drivers.add(driver)
            driver.add_done_callback(self._drivers.discard)

    async def plan_fork(self, run: str, request: ForkRequest) -> tuple[Deal, Setup]:
        return await plan_fork(self.store, self.desk, run, request)

    async def require_owner(self, run: str, owner_token: str) -> None:
        if not await self.store.owns(run, owner_token):
            await self.store.summary(run)
            raise NotOwner("Only the run's owner can do that. Send its owner token as Authorization: Bearer TOKEN.")

    async def stop(self, run: str, owner_token: str) -> None:
        """Stop a run, whichever process drives it. A run that has ended stays as it is."""
        await self.require_owner(run, owner_token)
        if run in self._runs:
            self.halt(run)
        else:
            await self.store.request_stop(run)

    def halt(self, run: str) -> None:
        """Stop a run if this process is driving it."""
        if driven := self._runs.get(run):
            driven.halt(Ending("stopped", STOPPED))

    async def follow(self, run: str, after: int = 0) -> AsyncIterator[Sequence[str]]:
        """Every saved event past `after`, in order and in batches, until the run's last."""
        if driven := self._runs.get(run):
            while run in self._runs or len(driven.journal.saved) > after:
                if lines := driven.journal.saved[after:]:
                    if withholds_seed(lines[-1]):
                        break  # Only the store knows whether this was the last run to share it.
                    after += len(lines)
                    yield lines
                else:
                    await driven.journal.wait_for_news()
            if driven.unsaved:
                raise driven.unsaved
        while True:
            summary = await self.store.summary(run)
            if summary.last_seq > after:
                lines = await self.store.lines(run, after)
                after += len(lines)
                yield lines
            if summary.outcome:
                return
            await asyncio.sleep(POLL_SECONDS)

    async def wind_down(self) -> None:
        """End the runs that this process is driving."""
        for run in self._runs.values():
            run.halt(Ending("interrupted", "The arcade was shut down while this run was in play."))
        await asyncio.gather(*self._drivers)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Keep the leases while open. Closing ends the runs still in play."""
        chores = [
            asyncio.create_task(_repeat(self._obey_stops, POLL_SECONDS)),
            asyncio.create_task(_repeat(self._keep_leases, LEASE_SECONDS / 5)),
        ]
        try:
            yield
        finally:
            await self.wind_down()
            for chore in chores:
                chore.cancel()
            await asyncio.wait(chores)
            await self.library.close()
            await self.desk.close()

    async def _drive(self, run: Run) -> None:
        try:
            await run.drive()
        finally:
            del self._runs[run.id]
            run.journal.wake_viewers()

    async def _obey_stops(self) -> None:
        if self._runs:
            for run in await self.store.stops_requested(list(self._runs)):
                self.halt(run)

    async def _keep_leases(self) -> None:
        if self._runs:
            await self.store.renew_leases(list(self._runs))
        await self.store.end_expired(list(self._runs))


async def _repeat(chore: Callable[[], Awaitable[None]], seconds: float) -> None:
    while True:
        try:
            await chore()
        except StorageError as error:
            log.warning("%s", error)
        except Exception:
            log.exception("A chore failed, and will be tried again")
        await asyncio.sleep(seconds)


@asynccontextmanager
async def open_house(settings: Settings) -> AsyncIterator[House]:
    async with (
        open_store(settings.data, settings.database_url) as store,
        open_sandbox(settings.sandbox, installation=_installation(settings.data), image=settings.sandbox_image) as box,
    ):
        house = House(store, box)
        async with house.running():
            yield house


def _installation(folder: Path) -> str:
    """A name that tells this installation's containers from others' on the same engine."""
    file = folder / "installation"
    with FileLock(folder / "installation.lock"):
        if not file.exists():
            file.write_text(secrets.token_hex(8))
        return file.read_text()
