"""Works on the operator's sweeps, with this machine's keys."""

import asyncio
import logging
import os
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib import import_module

from arcade.errors import Conflict, NotFound, StorageError
from arcade.journal.values import has_helpers
from arcade.process_pool import ProcessPool
from arcade.providers.credentials import InvalidCredentials
from arcade.providers.registry import PROVIDERS
from arcade.quotas import OPERATOR
from arcade.runs.runtime import Runtime
from arcade.sweeps.execution import store as sweep_store
from arcade.sweeps.execution.runner import TrialRunner
from arcade.sweeps.suite.keys import Keyring, check_models
from arcade.sweeps.suite.machine import played_here
from arcade.sweeps.suite.plan import Entry

LOOK_SECONDS = 0.5
SHUN_SECONDS = 300
"""How long a worker passes over a sweep that it could not play."""

log = logging.getLogger(__name__)


class Worker:
    """One sweep at a time, so that a suite's `concurrency` is all that a machine ever has in play."""

    def __init__(self, runtime: Runtime, keyring: Keyring, tell: Callable[[str], None]) -> None:
        self._runtime = runtime
        self._keyring = keyring
        self._tell = tell
        self._judges = ProcessPool(min(os.cpu_count() or 1, 8))
        self._shift: TrialRunner | None = None
        self._leaving = asyncio.Event()

    async def prepare(self, entries: Iterable[Entry]) -> list[Entry]:
        """As this machine would play them. Raises `InvalidCredentials` unless it has the keys for all."""
        entries = list(entries)
        await check_models([(entry, self._keyring.credentials(entry)) for entry in entries])
        if any(not PROVIDERS[name].requires_key for name in self._keyring.keys):
            for address in {entry.config.base_url for entry in entries if not self._keyring.trusts(entry)}:
                self._tell(f"{address} gets no key, because only the suite names it. Give it with --base-url too.")
        local = await self._played_here(entries)
        report = self._runtime.sandbox.status()
        if report.state != "ready" and any(
            entry.config.provider and has_helpers(entry.config.mode) for entry in entries
        ):
            self._tell(f"{report.detail} A model's run that calls for a helper will count as failed.")
        return local

    async def _played_here(self, entries: Iterable[Entry]) -> list[Entry]:
        keyed = [(entry, self._keyring.credentials(entry)) for entry in entries]
        return await played_here(keyed, self._runtime.sandbox, self._tell)

    async def work_on(self, sweep: str) -> None:
        """Until it ends, or `leave` is called. Raises `Conflict` if this machine would play an entry differently."""
        store = self._runtime.store
        local = await self._played_here((await sweep_store.entries(store, sweep)).values())
        entries = await sweep_store.claim(store, sweep, local)
        keyed = {name: (entry, self._keyring.credentials(entry)) for name, entry in entries.items()}
        concurrency = await sweep_store.concurrency(store, sweep)
        # DBOS takes a second to import, and the event loop has leases to keep.
        queue = await asyncio.to_thread(import_module, "arcade.sweeps.execution.queue")
        if not self._leaving.is_set():
            self._shift = TrialRunner(self._runtime, sweep, keyed, self._judges, OPERATOR)
            await queue.QueueConsumer(self._shift, concurrency).work()

    async def work_on_any(self) -> None:
        """Take up the oldest running sweep that it can play, again and again, until `leave` is called."""
        store, shunned = self._runtime.store, dict[str, float]()
        while not self._leaving.is_set():
            try:
                wanting = [one for one in await sweep_store.wanting_workers(store) if shunned.get(one, 0) < time.time()]
                for sweep in wanting[:1]:
                    local = await self.prepare((await sweep_store.entries(store, sweep)).values())
                    await sweep_store.claim(store, sweep, local)
                    self._tell(f"Working on sweep {sweep}.")
                    await self.work_on(sweep)
                    self._tell(f"Left sweep {sweep}.")
            except (InvalidCredentials, Conflict) as error:
                shunned[sweep] = time.time() + SHUN_SECONDS
                self._tell(f"Passing over sweep {sweep}. {error}")
            except (StorageError, NotFound) as error:
                log.warning("%s", error)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._leaving.wait(), LOOK_SECONDS)

    def leave(self) -> None:
        self._leaving.set()
        if self._shift:
            self._shift.leave()
