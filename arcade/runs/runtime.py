"""One process's share of an installation: the store, the sandbox, and the runs that it holds leases on."""

import asyncio
import gc
import logging
import secrets
from collections import Counter
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, nullcontext
from itertools import compress
from pathlib import Path

from filelock import FileLock

from arcade.agents.endings import Ending
from arcade.errors import BadInput
from arcade.journal.progress import CallsInFlight
from arcade.journal.values import Cause, Outcome
from arcade.levels.service import Library
from arcade.process_pool import Workers
from arcade.providers.credentials import Access
from arcade.quotas import VISITOR, Gate
from arcade.review.service import Desk
from arcade.runs.background import repeating
from arcade.runs.config import ForkRequest, Setup
from arcade.runs.create import Deal, Draft, Opened, Save, draft_run, open_runs
from arcade.runs.driver import Run
from arcade.runs.external import Outsiders
from arcade.runs.fork import plan_fork
from arcade.runs.helper_sandbox import RationedSandbox
from arcade.runs.stored_feed import Lookout
from arcade.runs.viewers import Audience
from arcade.settings import Settings
from arcade.storage.hints import send_hint, sent_hints
from arcade.storage.notify import STOPS
from arcade.storage.store import LEASE_SECONDS, STOPPED, Store, open_store
from arcade.storage.tables import runs
from sandbox import ChosenSandbox, open_sandbox

POLL_SECONDS = 0.2
"""How soon a process learns of another's Stop, hints or events, where no news travels between them."""
SAFETY_POLL_SECONDS = 2.0
"""The same, where news does travel but has gone astray."""
RELISTEN_SECONDS = 0.5
GC_THRESHOLDS = 2_000, 10, 50
"""A full collection stalls every run and stream. By default, a crowd that arrives sets one off every few seconds."""

log = logging.getLogger(__name__)


class House:
    def __init__(self, store: Store, sandbox: ChosenSandbox, silence_seconds: float) -> None:
        self.store = store
        self.silence_seconds = silence_seconds
        self.sandbox = sandbox
        self.workers = Workers(2)
        """For work of a second or so. Searches have their own, so that they keep nothing else waiting."""
        self.exports = Gate("searches", 2)
        self.library = Library(store, self.workers)
        self.desk = Desk(store)
        self.helpers = RationedSandbox(sandbox)
        self.outsiders = Outsiders(store, self.helpers)
        self.audience = Audience(store)
        self.outcomes = Counter[Outcome | None]()
        """Of the runs that this process has driven."""
        self._lookout = Lookout(store)
        self._paid: set[str] = set()
        self._runs: dict[str, Run] = {}
        self._drivers: set[asyncio.Task[None]] = set()
        self._request_heard = asyncio.Event()
        store.news.subscribe(STOPS, self._hear_of_request)

    async def start(self, deal: Deal, setup: Setup, access: Access | None) -> Opened:
        """Start a run, and return once its first event is saved."""
        (opened,) = await self.start_all([await draft_run(deal, setup, access)], self.store.create)
        return opened

    async def start_all(self, drafts: Sequence[Draft], save: Save) -> list[Opened]:
        visitor = VISITOR.get()
        # A board that starts solved needs a driver to say so, whoever was to play it.
        driven = [draft.setup.agent_kind != "external" or draft.workspace.solved for draft in drafts]
        with visitor.holding("runs", sum(driven)) if any(driven) else nullcontext():
            visitor.take("starts", len(drafts))
            opened = await open_runs(self.store, drafts, save)
        for draft, one in compress(zip(drafts, opened, strict=True), driven):
            visitor.spend("runs", 1)
            run = self._runs[one.id] = Run(one, draft, self.helpers, self.silence_seconds)
            if draft.access:
                self._paid.add(run.id)
            driver = asyncio.create_task(self._drive(run))
            self._drivers.add(driver)
            driver.add_done_callback(self._drivers.discard)
        return opened

    async def plan_fork(self, run: str, request: ForkRequest) -> tuple[Deal, Setup]:
        return await plan_fork(self.store, self.desk, run, request)

    async def require_owner(self, run: str, owner_token: str) -> None:
        await self.store.require_owner(runs, run, owner_token)

    async def stop(self, run: str, owner_token: str) -> None:
        """Stop a run, whichever process drives it. A run that has ended stays as it is."""
        await self.require_owner(run, owner_token)
        if run in self._runs:
            self.halt(run)
        else:
            await self.store.request_stop(run)

    async def hint(self, run: str, owner_token: str, text: str) -> int:
        """Send a run's lead a hint, whichever process drives it, and give the hint's number."""
        await self.require_owner(run, owner_token)
        if run in self._runs and self._runs[run].holds_key(text):
            raise BadInput("That hint holds the run's key, and a hint is public. Nothing was sent.")
        hints = await send_hint(self.store, run, text)
        if driven := self._runs.get(run):
            driven.take_hints(hints)
        return len(hints)

    def halt(self, run: str, reason: str = STOPPED, outcome: Outcome = "stopped", cause: Cause = "person") -> None:
        """End a run if this process is driving it."""
        if driven := self._runs.get(run):
            driven.halt(Ending(outcome, cause, reason))

    async def follow(self, run: str, after: int = 0) -> AsyncIterator[Sequence[str]]:
        """Every saved event past `after`, in order and in batches, until the run's last."""
        if driven := self._runs.get(run):
            while run in self._runs or len(driven.journal.saved) > after:
                if lines := driven.journal.saved[after:]:
                    if driven.withholds_seed and driven.journal.is_complete:
                        break  # Only the store knows whether this was the last run to share it.
                    after += len(lines)
                    yield lines
                else:
                    await driven.journal.wait_for_news()
            if driven.unsaved:
                raise driven.unsaved
        async for stored in self._lookout.follow(run, after):
            yield stored

    def calls_in_flight(self, run: str) -> CallsInFlight | None:
        """Only the process that drives a run knows them."""
        driven = self._runs.get(run)
        return driven.journal.progress if driven else None

    async def wind_down(self) -> None:
        """End the runs that this process is driving."""
        for run in self._runs.values():
            run.halt(Ending("interrupted", "service", "The arcade was shut down while this run was in play."))
        await asyncio.gather(*self._drivers)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Keep the leases and hear other processes while open. Closing ends the runs still in play."""
        news = self.store.news
        poll_seconds = SAFETY_POLL_SECONDS if news.travels else POLL_SECONDS
        try:
            async with repeating(
                *([(news.listen, RELISTEN_SECONDS)] if news.travels else []),
                (self._obey_next_request, 0),
                (self._obey_owners, poll_seconds),
                (self._lookout.look, poll_seconds),
                (self._keep_leases, LEASE_SECONDS / 5),
            ):
                try:
                    yield
                finally:
                    await self.wind_down()
        finally:
            await self.library.close()
            await self.desk.close()

    async def stop_unwatched(self, seconds: float) -> None:
        """Stop each run of this process that spends money while nobody watches."""
        for run in await self.audience.absent_from(list(self._paid), seconds):
            why = f"Nobody had watched this run for {seconds:g} s, so it stopped spending. Continue it to play on."
            self.halt(run, why)

    async def _drive(self, run: Run) -> None:
        try:
            await run.drive()
        finally:
            del self._runs[run.id]
            self._paid.discard(run.id)
            VISITOR.get().spend("runs", -1)
            run.journal.wake_viewers()
            tally = run.journal.tally
            self.outcomes[tally.outcome] += 1
            log.info("Run ended", extra={"outcome": tally.outcome, "moves": tally.moves, "cost_usd": tally.cost_usd})

    def _hear_of_request(self, run: str | None) -> None:
        if run is None or run in self._runs:
            self._request_heard.set()

    async def _obey_next_request(self) -> None:
        await self._request_heard.wait()
        self._request_heard.clear()
        await self._obey_owners()

    async def _obey_owners(self) -> None:
        """Stops are read first and obeyed last, so that a hint that came before one is journalled."""
        stopped = await self.store.stops_requested(list(self._runs)) if self._runs else []
        if self._paid:
            for run, hints in (await sent_hints(self.store, list(self._paid))).items():
                if driven := self._runs.get(run):
                    driven.take_hints(hints)
        for run in stopped:
            self.halt(run)

    async def _keep_leases(self) -> None:
        if self._runs:
            await self.store.renew_leases(list(self._runs))
        await self.store.end_expired(list(self._runs))


@asynccontextmanager
async def open_house(settings: Settings) -> AsyncIterator[House]:
    gc.set_threshold(*GC_THRESHOLDS)
    async with (
        open_store(settings.data, settings.database_url) as store,
        open_sandbox(
            settings.sandbox,
            # This tells the installation's containers from others' on the same engine.
            installation=kept_value(settings.data, "installation", lambda: secrets.token_hex(8)),
            image=settings.sandbox_image,
            runtime=settings.sandbox_runtime,
        ) as box,
    ):
        house = House(store, box, settings.silence_seconds)
        async with house.running():
            yield house


def kept_value(folder: Path, name: str, make: Callable[[], str]) -> str:
    """A value that is made once for a data folder, and kept in a file there."""
    file = folder / name
    with FileLock(folder / f"{name}.lock"):
        if not file.exists():
            file.write_text(make())
        return file.read_text()
