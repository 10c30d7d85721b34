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
from arcade.levels.service import LevelService
from arcade.process_pool import ProcessPool
from arcade.providers.credentials import Credentials
from arcade.quotas import VISITOR, ConcurrencyLimiter
from arcade.review.service import ReviewService
from arcade.runs.background import run_periodically
from arcade.runs.config import ForkRequest, RunConfig
from arcade.runs.create import CreatedRun, PreparedRun, Save, SeededLevel, prepare_run, save_runs
from arcade.runs.driver import RunDriver
from arcade.runs.external import ExternalRuns
from arcade.runs.fork import plan_fork
from arcade.runs.helper_sandbox import QuotaSandbox
from arcade.runs.stored_feed import StoredFeed
from arcade.runs.viewers import ViewerTracker
from arcade.settings import Settings
from arcade.storage.hints import send_hint, sent_hints
from arcade.storage.notify import STOPS
from arcade.storage.store import LEASE_SECONDS, STOPPED, Store, open_store
from arcade.storage.tables import runs
from sandbox import AutoSandbox, open_sandbox

POLL_SECONDS = 0.2
"""How soon a process learns of another's Stop, hints or events, where no news travels between them."""
SAFETY_POLL_SECONDS = 2.0
"""The same, where news does travel but has gone astray."""
RELISTEN_SECONDS = 0.5
GC_THRESHOLDS = 2_000, 10, 50
"""A full collection stalls every run and stream. By default, a crowd that arrives sets one off every few seconds."""

log = logging.getLogger(__name__)


class Runtime:
    def __init__(self, store: Store, sandbox: AutoSandbox, silence_seconds: float) -> None:
        self.store = store
        self.silence_seconds = silence_seconds
        self.sandbox = sandbox
        self.workers = ProcessPool(2)
        """For work of a second or so. Searches have their own, so that they keep nothing else waiting."""
        self.exports = ConcurrencyLimiter("searches", 2)
        self.levels = LevelService(store, self.workers)
        self.reviews = ReviewService(store)
        self.helpers = QuotaSandbox(sandbox)
        self.external_runs = ExternalRuns(store, self.helpers)
        self.viewers = ViewerTracker(store)
        self.outcomes = Counter[Outcome | None]()
        """Of the runs that this process has driven."""
        self._lookout = StoredFeed(store)
        self._paid: set[str] = set()
        self._runs: dict[str, RunDriver] = {}
        self._drivers: set[asyncio.Task[None]] = set()
        self._request_heard = asyncio.Event()
        store.news.subscribe(STOPS, self._hear_of_request)

    async def start(self, deal: SeededLevel, config: RunConfig, credentials: Credentials | None) -> CreatedRun:
        """Start a run, and return once its first event is saved."""
        (opened,) = await self.start_all([await prepare_run(deal, config, credentials)], self.store.create)
        return opened

    async def start_all(self, drafts: Sequence[PreparedRun], save: Save) -> list[CreatedRun]:
        visitor = VISITOR.get()
        # A board that starts solved needs a driver to say so, whoever was to play it.
        driven = [draft.config.agent_kind != "external" or draft.workspace.solved for draft in drafts]
        with visitor.holding("runs", sum(driven)) if any(driven) else nullcontext():
            visitor.take("starts", len(drafts))
            opened = await save_runs(self.store, drafts, save)
        for draft, one in compress(zip(drafts, opened, strict=True), driven):
            visitor.spend("runs", 1)
            run = self._runs[one.id] = RunDriver(one, draft, self.helpers, self.silence_seconds)
            if draft.credentials:
                self._paid.add(run.id)
            driver = asyncio.create_task(self._drive(run))
            self._drivers.add(driver)
            driver.add_done_callback(self._drivers.discard)
        return opened

    async def plan_fork(self, run: str, request: ForkRequest) -> tuple[SeededLevel, RunConfig]:
        return await plan_fork(self.store, self.reviews, run, request)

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

    async def shutdown(self) -> None:
        """End the runs that this process is driving."""
        for run in self._runs.values():
            run.halt(Ending("interrupted", "service", "The arcade was shut down while this run was in play."))
        await asyncio.gather(*self._drivers)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Keep the leases and hear other processes while open. Closing ends the runs still in play."""
        news = self.store.news
        poll_seconds = SAFETY_POLL_SECONDS if news.cross_process else POLL_SECONDS
        try:
            async with run_periodically(
                *([(news.listen, RELISTEN_SECONDS)] if news.cross_process else []),
                (self._obey_next_request, 0),
                (self._obey_owners, poll_seconds),
                (self._lookout.look, poll_seconds),
                (self._keep_leases, LEASE_SECONDS / 5),
            ):
                try:
                    yield
                finally:
                    await self.shutdown()
        finally:
            await self.levels.close()
            await self.reviews.close()

    async def stop_unwatched(self, seconds: float) -> None:
        """Stop each run of this process that spends money while nobody watches."""
        for run in await self.viewers.absent_from(list(self._paid), seconds):
            why = f"Nobody had watched this run for {seconds:g} s, so it stopped spending. Continue it to play on."
            self.halt(run, why)

    async def _drive(self, run: RunDriver) -> None:
        try:
            await run.drive()
        finally:
            del self._runs[run.id]
            self._paid.discard(run.id)
            VISITOR.get().spend("runs", -1)
            run.journal.wake_viewers()
            totals = run.journal.totals
            self.outcomes[totals.outcome] += 1
            log.info("Run ended", extra={"outcome": totals.outcome, "moves": totals.moves, "cost_usd": totals.cost_usd})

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
async def open_runtime(settings: Settings) -> AsyncIterator[Runtime]:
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
        runtime = Runtime(store, box, settings.silence_seconds)
        async with runtime.running():
            yield runtime


def kept_value(folder: Path, name: str, make: Callable[[], str]) -> str:
    """A value that is made once for a data folder, and kept in a file there."""
    file = folder / name
    with FileLock(folder / f"{name}.lock"):
        if not file.exists():
            file.write_text(make())
        return file.read_text()
