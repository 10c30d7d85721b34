"""One process's work on one sweep: it schedules trials, plays their attempts and scores them."""

import asyncio
import logging
import secrets
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext, suppress
from functools import partial
from typing import Any

from arcade import pools
from arcade.errors import BadInput, Conflict, NotFound, OverLimit, SessionFailed, StorageError
from arcade.journal.events import EVENT, RunFinished
from arcade.journal.memory import Recall
from arcade.journal.values import AGENT_CAUSES, Cause, Outcome
from arcade.live.family import live_family
from arcade.quotas import OPERATOR, Visitor
from arcade.runs.background import run_periodically
from arcade.runs.create import create_run
from arcade.runs.entrant import CredentialSource, Entrant
from arcade.runs.resume import resume_attempt
from arcade.runs.run import Attempt, SeededLevel, new_run_id
from arcade.runs.runtime import POLL_SECONDS, Runtime
from arcade.storage.runs import LEASE_SECONDS
from arcade.storage.sweeps import lifecycle, plans, trials, workers
from arcade.storage.sweeps.schema import Score
from arcade.storage.sweeps.trials import Trial
from arcade.sweeps.execution.admission import AdmissionPolicy
from arcade.sweeps.execution.browsers import BrowserSlots
from arcade.sweeps.execution.budget import SweepBudget
from arcade.sweeps.execution.entries import bind_entries
from arcade.sweeps.execution.scoring import score_run
from arcade.sweeps.suite.plan import Entry
from arcade.sweeps.suite.schema import MAX_CONCURRENCY
from puzzles.core.world import BadLevel

MAX_EXPLORER_FAILURES = 3
MAX_LIVE_RETRIES = 2
"""Of a trial in a live world that the service fails, as when its browser crashes."""
QUEUED_AHEAD = 50
"""Trials that are offered beyond the concurrency limit, for other workers to take."""

Submit = Callable[[Sequence[int]], Awaitable[None]]
"""Takes the numbers of the runnable trials, again and again, and has `TrialRunner.play` called for them."""
OpenQueue = Callable[["TrialRunner"], AbstractAsyncContextManager[Submit]]

log = logging.getLogger(__name__)


class TrialRunner:
    """Any number of these may work on one sweep, with or without a queue between them."""

    def __init__(
        self,
        runtime: Runtime,
        sweep: str,
        credentials_of: CredentialSource,
        visitor: Visitor = OPERATOR,
        max_concurrency: int = MAX_CONCURRENCY,
    ) -> None:
        self.id = f"w{secrets.token_hex(8)}"
        self.sweep = sweep
        self.store = runtime.store
        self.concurrency = max_concurrency
        self._runtime = runtime
        self._credentials_of = credentials_of
        self._visitor = visitor
        self._entries: dict[str, Entry] = {}
        self._policy = AdmissionPolicy()
        self._tasks: dict[int, asyncio.Task[None]] = {}
        """By trial number."""
        self._budgets: dict[str, SweepBudget] = {}
        """Of the runs that it has started and not yet scored."""
        self._explorer_failures = Counter[str]()
        """In a row, by entry."""
        self._browsers = BrowserSlots(visitor, lambda: self._ending.done())
        self._has_live_levels = False
        self._live_retries = Counter[int]()
        """By trial number."""
        self._has_room = asyncio.Event()
        """Wakes the scheduler before its next poll."""
        self._has_room.set()
        self._ending: asyncio.Future[tuple[str, Outcome, Cause]] = asyncio.Future()
        """Done once the sweep has ended or this process is leaving it. Its runs then end this way."""

    async def run(self, open_queue: OpenQueue | None = None, exit_seconds: float | None = None) -> None:
        """Until the sweep ends or `leave` is called, and then up to `exit_seconds` to score the last runs.

        Raises `Conflict` if this process would play an entry differently.
        """
        async with self._lease(), run_periodically((self._leave_if_ended, POLL_SECONDS)):
            preparing = asyncio.create_task(self.prepare())  # It may wait for a sandbox to be built.
            either: list[asyncio.Future[Any]] = [preparing, self._ending]
            try:
                await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            finally:
                preparing.cancel()
            if self._ending.done():
                return
            await preparing
            async with open_queue(self) if open_queue else nullcontext(self._start_here) as submit:
                try:
                    async with run_periodically((partial(self._schedule, submit), 0)):
                        await asyncio.shield(self._ending)
                finally:
                    self.leave()
                    await wait_or_cancel(self._tasks.values(), exit_seconds)

    async def prepare(self) -> None:
        self._entries = await bind_entries(self._runtime, self.sweep, self._credentials_of)
        self._policy = await AdmissionPolicy.load(self.store, self.sweep)
        self._has_live_levels = any(map(live_family, await plans.board_by_family(self.store, self.sweep)))
        self.concurrency = min(self.concurrency, await lifecycle.concurrency(self.store, self.sweep))

    async def play(self, number: int) -> None:
        """Play and score one attempt, if the trial is still runnable. So a repeated or stale job does no harm."""
        await self._start(number)

    def leave(
        self, reason: str = "Its worker was shut down.", outcome: Outcome = "interrupted", cause: Cause = "service"
    ) -> None:
        """End the runs in play. Their trials wait for another attempt."""
        if not self._ending.done():
            self._ending.set_result((reason, outcome, cause))
        for run in self._budgets:
            self._runtime.supervisor.halt(run, *self._ending.result())

    @asynccontextmanager
    async def _lease(self) -> AsyncIterator[None]:
        lease = self.store, self.sweep, self.id
        await workers.acquire_lease(*lease)
        try:
            async with run_periodically((partial(workers.renew_lease, *lease), LEASE_SECONDS / 5)):
                yield
        finally:
            with suppress(StorageError):
                await workers.release_lease(*lease)

    async def _leave_if_ended(self) -> None:
        if reason := await lifecycle.end_reason(self.store, self.sweep):
            self.leave(reason, "stopped", "person")

    async def _schedule(self, submit: Submit) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(POLL_SECONDS):
                await self._has_room.wait()
        self._has_room.clear()
        self._policy = await AdmissionPolicy.load(self.store, self.sweep)
        if runnable := await self._runnable():
            await submit(list(runnable))
        else:
            await self._leave_if_ended()

    async def _runnable(self) -> dict[int, Trial]:
        limit = self.concurrency + QUEUED_AHEAD
        found = await trials.runnable(self.store, self.sweep, limit, self._policy.count_affordable)
        return {trial.number: trial for trial in found}

    async def _start_here(self, numbers: Sequence[int]) -> None:
        for number in numbers:
            if len(self._tasks) < self.concurrency:
                self._start(number)

    def _start(self, number: int) -> asyncio.Task[None]:
        if number not in self._tasks:
            self._tasks[number] = asyncio.create_task(self._play(number))
        return self._tasks[number]

    async def _play(self, number: int) -> None:
        try:
            if trial := await self._if_runnable(number):
                if trial.entry in self._entries:
                    await self._play_and_settle(trial)
                else:
                    self.leave()  # The sweep has a new entry, whose key has not been checked.
        except (Conflict, NotFound):
            pass  # Another process took the trial, or the sweep has ended.
        except StorageError as error:
            log.warning("%s", error)
            await asyncio.sleep(1)  # The trial is then scheduled again.
        finally:
            del self._tasks[number]
            self._has_room.set()

    async def _if_runnable(self, number: int) -> Trial | None:
        return None if self._ending.done() else (await self._runnable()).get(number)

    async def _is_live(self, trial: Trial) -> bool:
        if not self._has_live_levels:
            return False
        return live_family((await plans.level_of(self.store, self.sweep, trial.board)).family) is not None

    async def _play_and_settle(self, trial: Trial) -> None:
        is_live = await self._is_live(trial)
        needs_browser, may_retry = is_live and trial.state == "waiting", False
        try:
            async with self._browsers.turn() if needs_browser else nullcontext(self._visitor) as visitor:
                if needs_browser and await self._if_runnable(trial.number) != trial:
                    return  # While it waited, the sweep ended or the cap was spent.
                if trial.state == "waiting":
                    trial = trial._replace(state="playing", run=await self._begin_attempt(trial, visitor))
                end = await self._await_end(trial)
            result, may_retry = await self._score(trial), end is not None and end.cause == "service"
        except (Conflict, NotFound, StorageError):
            raise
        except (BadInput, BadLevel, OverLimit, SessionFailed) as error:
            result, may_retry = str(error), isinstance(error, SessionFailed)
        except Exception:
            log.exception("A trial of sweep %s crashed", self.sweep)
            result = "The arcade hit an error of its own. See its log."
        if is_live and may_retry and result and self._live_retries[trial.number] < MAX_LIVE_RETRIES:
            self._live_retries[trial.number] += 1
            result = None
        await trials.settle(self.store, trial, result)

    async def _begin_attempt(self, trial: Trial, visitor: Visitor) -> str:
        entry, sandbox = self._entries[trial.entry], self._runtime.sandbox.status().name
        if (planned := entry.traits.get("sandbox")) and planned != sandbox:
            raise BadInput(f"This entry's sandbox is {planned}, and the arcade's has become {sandbox}.")
        level = await plans.level_of(self.store, self.sweep, trial.board)
        seed, seed_name = await trials.seed_for(self.store, trial)
        run, entrant, resumed = new_run_id(), Entrant.from_source(entry.config, self._credentials_of), None
        if trial.run and entry.config.agent_kind != "planner":  # The planner plays the same again, at no cost.
            resumed = await resume_attempt(self.store, self._visitor, trial.run, seed)
        # The operator's sweeps share their keys, and so their rate limits. A visitor's has its own.
        scope = "" if self._visitor is OPERATOR else self.sweep
        budget = SweepBudget(self.store, self.sweep, run, entry, scope, lambda: self._policy)
        name = entry.config.remember
        recall = Recall(name=name, entries=await trials.memory_for(self.store, trial)) if name else None
        attempt = Attempt(run, partial(trials.begin_attempt, self.store, trial), budget, resumed, recall)
        start = SeededLevel(level, seed, shared_as=seed_name)
        await create_run(self._runtime, visitor, start, *entrant, attempt=attempt)
        self._budgets[run] = budget
        if self._ending.done():
            self.leave()
        return run

    async def _await_end(self, trial: Trial) -> RunFinished | None:
        assert trial.run
        last = ""
        try:
            async for lines in self._runtime.feed.follow(trial.run):
                last = lines[-1] if lines else last
        finally:
            budget = self._budgets.pop(trial.run, None)
        if budget and budget.exhausted:
            await trials.mark_out_of_budget(self.store, trial)
        end = EVENT.validate_json(last) if last else None
        if not isinstance(end, RunFinished):
            return None
        await self._stop_if_explorers_keep_failing(trial, end)
        return end

    async def _score(self, trial: Trial) -> Score | str | None:
        assert trial.run
        if (await self.store.summary(trial.run)).outcome in ("stopped", "interrupted"):
            return None
        return await pools.SCORES.run(self._visitor, self.store.blocking_job(score_run, trial.run))

    async def _stop_if_explorers_keep_failing(self, trial: Trial, end: RunFinished) -> None:
        """Each such run pays for its lead before it fails. Only a run that is played to its end restarts the count."""
        if end.explorers_failed and end.cause == "provider" and end.cost_usd:
            self._explorer_failures[trial.entry] += 1
            if self._explorer_failures[trial.entry] == MAX_EXPLORER_FAILURES:
                title = self._entries[trial.entry].title
                reason = f"{MAX_EXPLORER_FAILURES} runs of {title} in a row were paid for and then failed. {end.reason}"
                await lifecycle.stop(self.store, self.sweep, reason)
        elif end.cause in AGENT_CAUSES:
            del self._explorer_failures[trial.entry]


async def wait_or_cancel(tasks: Iterable[asyncio.Task[None]], seconds: float | None) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(asyncio.gather(*tasks, return_exceptions=True), seconds)
