"""The operator's sweeps go through DBOS, a queue for each. It is given ids, and nothing else.

DBOS is only ever called from threads. Called from the event loop, it would take over the loop's executor.
"""

import asyncio
from concurrent.futures import CancelledError
from contextlib import suppress
from pathlib import Path
from typing import ClassVar

from dbos import DBOS
from sqlalchemy import URL

from arcade.errors import StorageError
from arcade.runs.background import run_periodically
from arcade.storage.database import cause_of
from arcade.sweeps.execution import trials
from arcade.sweeps.execution.runner import TrialRunner, departed, forget

JOBS_VERSION = "1"
"""Raise this when a job's arguments change. Workers take only the jobs of their own."""
QUEUED_AHEAD = 50
"""Beyond one for each seat. A short queue is quick to fill, and to empty when its sweep stops."""
LEAVING_SECONDS = 3


@DBOS.workflow(name="play_trial")
def _job(number: int) -> None:
    if QueueConsumer.at_work:
        QueueConsumer.at_work.take(number)


class QueueConsumer:
    """Hands a shift its jobs. DBOS is one to a process, and so is this."""

    at_work: ClassVar["QueueConsumer | None"] = None

    def __init__(self, shift: TrialRunner, concurrency: int) -> None:
        self._shift = shift
        self._concurrency = concurrency
        self._queue = f"sweep-{shift.sweep}"
        self._loop = asyncio.get_running_loop()
        self._jobs: set[asyncio.Task[None]] = set()
        self._missing: set[int] = set()
        self._closed = False

    async def work(self) -> None:
        """Until the shift is over."""
        async with self._shift.held():
            QueueConsumer.at_work = self
            try:
                await asyncio.to_thread(self._launch)
                async with run_periodically((self._feed, 0.25), (self._mend, 1)):
                    await self._shift.over.wait()
                if self._jobs:
                    await asyncio.wait(self._jobs, timeout=LEAVING_SECONDS)
            finally:
                self._closed = True
                for job in self._jobs:
                    job.cancel()
                await asyncio.to_thread(DBOS.destroy, workflow_completion_timeout_sec=1)
                QueueConsumer.at_work = None

    def take(self, number: int) -> None:
        """On one of DBOS's threads."""
        with suppress(CancelledError):
            asyncio.run_coroutine_threadsafe(self._play(number), self._loop).result()

    async def _play(self, number: int) -> None:
        if not self._closed:
            job = asyncio.create_task(self._shift.play(number))
            self._jobs.add(job)
            job.add_done_callback(self._jobs.discard)
            await job

    def _launch(self) -> None:
        try:
            DBOS(
                config={
                    "name": "agent-arcade",
                    "system_database_url": _address(self._shift.store.engine.url),
                    "application_version": JOBS_VERSION,
                    "executor_id": self._shift.id,
                    "sys_db_pool_size": 4,
                    "use_listen_notify": False,
                    "log_level": "ERROR",
                }
            )
            DBOS.listen_queues([self._queue])
            DBOS.launch()
            DBOS.register_queue(
                self._queue,
                worker_concurrency=self._concurrency,
                polling_interval_sec=0.05,
                on_conflict="always_update",
            )
        except Exception as error:
            raise StorageError(f"The queue cannot be opened: {cause_of(error)}.") from None

    async def _feed(self) -> None:
        await self._enqueue(
            await trials.call_up(self._shift.store, self._shift.sweep, self._concurrency + QUEUED_AHEAD)
        )

    async def _mend(self) -> None:
        """Give a dead worker's jobs to the living, and a job to any trial that has lost its own."""
        store, sweep = self._shift.store, self._shift.sweep
        if gone := await departed(store, sweep):
            await asyncio.to_thread(DBOS.recover_workflows, gone)
            await forget(store, sweep, gone)
        expected = set(await trials.under_way(store, sweep))
        jobs = await asyncio.to_thread(DBOS.list_queued_workflows, queue_name=self._queue)
        missing = expected - {job.input["args"][0] for job in jobs if job.input}
        # A trial is without a job for a moment as it is called up, so one must be seen that way twice.
        lost, self._missing = missing & self._missing, missing - self._missing
        await self._enqueue(sorted(lost))

    async def _enqueue(self, numbers: list[int]) -> None:
        if numbers:
            await asyncio.to_thread(lambda: [DBOS.enqueue_workflow(self._queue, _job, number) for number in numbers])


def _address(journal: URL) -> str:
    """Its own schema beside the journal's, or on SQLite its own file, so that neither waits for the other's lock."""
    if journal.get_backend_name() == "sqlite":
        journal = journal.set(database=str(Path(journal.database or "").with_suffix(".queue.db")))
    return journal.render_as_string(hide_password=False)
