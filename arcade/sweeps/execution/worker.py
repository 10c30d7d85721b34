"""Works on the operator's sweeps, with this machine's keys."""

import asyncio
import logging
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from importlib import import_module

from arcade.errors import BadInput, Conflict, NotFound, StorageError
from arcade.journal.values import has_helpers
from arcade.providers.credentials import EXPLORER, InvalidCredentials
from arcade.providers.registry import PROVIDERS
from arcade.runs.runtime import Runtime
from arcade.storage.sweeps.lifecycle import running_for_operator
from arcade.sweeps.execution.entries import bind_to, load_entries, on_this_machine
from arcade.sweeps.execution.runner import TrialRunner
from arcade.sweeps.suite.keys import Keyring
from arcade.sweeps.suite.model_checks import check_models
from arcade.sweeps.suite.plan import Entry

POLL_SECONDS = 0.5
SKIP_SECONDS = 300
"""How long a worker skips a sweep that it could not play."""
EXIT_SECONDS = 3

log = logging.getLogger(__name__)


class Worker:
    """One sweep at a time, so that a suite's `concurrency` is all that a machine ever has in play."""

    def __init__(
        self, runtime: Runtime, keyring: Keyring, on_status: Callable[[str], None], *, use_queue: bool
    ) -> None:
        """The queue shares trials evenly among machines. But it sets up logging, and a process can have only one."""
        self._runtime = runtime
        self._keyring = keyring
        self._on_status = on_status
        self._use_queue = use_queue
        self._runner: TrialRunner | None = None
        self._leaving = asyncio.Event()

    async def prepare(self, entries: Collection[Entry]) -> list[Entry]:
        """The entries as this machine would play them. Raises `InvalidCredentials` unless it has the keys for all."""
        keyring, sandbox = self._keyring, self._runtime.sandbox
        for entry in entries:
            entry.check_installed()
        for warning in await check_models(entries, keyring.credentials):
            self._on_status(warning)
        if any(not PROVIDERS[name.removesuffix(EXPLORER)].requires_key for name in keyring.keys):
            for url in {
                model.base_url for entry in entries for model in entry.config.models if not keyring.trusts(model)
            }:
                self._on_status(f"{url} gets no key, because only the suite names it. Give it with --base-url too.")
        local = await on_this_machine(entries, keyring.credentials, sandbox, self._on_status)
        needs_helpers = any(one.config.agent_kind != "planner" and has_helpers(one.config.mode) for one in entries)
        if needs_helpers and (status := sandbox.status()).state != "ready":
            self._on_status(f"{status.detail} A model's run that calls for a helper will count as failed.")
        return local

    async def work_on(self, sweep: str) -> None:
        """Until it ends, or `leave` is called. Raises `Conflict` if this machine would play an entry differently."""
        open_queue = None
        if self._use_queue:
            # DBOS takes a second to import, and the event loop has leases to renew.
            open_queue = (await asyncio.to_thread(import_module, "arcade.sweeps.execution.queue")).open_queue
        if not self._leaving.is_set():
            self._runner = TrialRunner(self._runtime, sweep, self._keyring.credentials)
            await self._runner.run(open_queue, EXIT_SECONDS)

    async def work_on_any(self) -> None:
        """Work on the oldest running sweep that it can play, and then the next, until `leave` is called."""
        store, skip_until = self._runtime.store, dict[str, float]()
        while not self._leaving.is_set():
            try:
                running = await running_for_operator(store)
                if sweep := next((one for one in running if skip_until.get(one, 0) < time.time()), ""):
                    await bind_to(store, sweep, await self.prepare((await load_entries(store, sweep)).values()))
                    self._on_status(f"Working on sweep {sweep}.")
                    await self.work_on(sweep)
                    self._on_status(f"Left sweep {sweep}.")
            except (InvalidCredentials, BadInput, Conflict) as error:
                skip_until[sweep] = time.time() + SKIP_SECONDS
                self._on_status(f"Skipping sweep {sweep}. {error}")
            except (StorageError, NotFound) as error:
                log.warning("%s", error)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._leaving.wait(), POLL_SECONDS)

    def leave(self) -> None:
        self._leaving.set()
        if self._runner:
            self._runner.leave()
