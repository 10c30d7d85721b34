"""The pools that slow work waits in, with their sizes. Visitors take fair turns in each.

Each kind of work has its own pool, so that a short job never waits behind another visitor's long one.
"""

import asyncio
import os
import sys
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Literal, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

from arcade.fair_queue import FairQueue
from arcade.quotas import Limit, Visitor
from arcade.worker_processes import Workers
from sandbox.protocol import PoolSize, PoolSizes

P = ParamSpec("P")
T = TypeVar("T")


def usable_cores(cgroup: Path = Path("/sys/fs/cgroup")) -> int:
    """The cores that this process may use. In a container it sees all of the host's, however small its quota is."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    for files in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):  # cgroup v2, then v1
        with suppress(OSError, ValueError):
            quota, period = (int(word) for name in files for word in (cgroup / name).read_text().split())
            if quota > 0:
                cores = min(cores, max(1, quota // period))
    return cores


CORES = min(usable_cores(), 8)
"""No more than eight are used, which bounds memory on a large machine."""
WORKERS = Workers(max_idle=2)
"""The processes that the pools share."""


@dataclass(frozen=True)
class Pool:
    size: int
    """The jobs that run at once, which one visitor may have all of."""
    spare: int = 1
    """Further slots, only for a visitor who has no job running here. A job is never interrupted to make room."""
    quota: Literal["helpers", "searches"] = "searches"
    workers: Workers = WORKERS
    large: bool = False
    """Whether a job may take 100 MB or more. See `LARGE_JOBS`."""
    _queues: WeakKeyDictionary[asyncio.AbstractEventLoop, FairQueue] = field(default_factory=WeakKeyDictionary)

    @property
    def queue(self) -> FairQueue:
        """A turn that is taken here directly counts against no quota."""
        if (loop := asyncio.get_running_loop()) not in self._queues:
            self._queues[loop] = FairQueue(self.size, self.spare)
        return self._queues[loop]

    @asynccontextmanager
    async def slot(self, visitor: Visitor, *, small: bool = False) -> AsyncIterator[None]:
        """Wait for a turn. The place in the queue, and then the time, count against the visitor's quotas."""
        is_large = self.large and not small and visitor.is_public
        seconds: Limit = "helper_seconds" if self.quota == "helpers" else "search_seconds"
        visitor.check(seconds)
        with visitor.holding(self.quota):
            async with LARGE_JOBS.queue.turn(visitor) if is_large else nullcontext(), self.queue.turn(visitor):
                # Again, so that one visitor's long queue empties at once when their time is used up.
                visitor.check(seconds)
                began = time.monotonic()
                try:
                    yield
                finally:
                    visitor.spend(seconds, time.monotonic() - began)

    async def run(self, visitor: Visitor, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Wait for a turn, and run a picklable job in a worker process. Cancelling this kills the worker."""
        async with self.slot(visitor):
            return await self.workers.run(partial(job, *args, **kwargs))


LARGE_JOBS = Pool(0, spare=sys.maxsize)
"""On a public service a visitor has one job at a time in all the `large` pools together, which bounds their memory."""
BOARDS = Pool(1, spare=7)
"""Slices of the event loop, to build, play and show boards: one at a time for a visitor. See `arcade.time_slices`."""
EXTERNAL_CALLS, EXTERNAL_HELPER_CALLS = 8, 32
"""One visitor's calls in progress at once. Each has its run in memory."""
CACHED_RUNS_BYTES = 96 * 2**20
"""For external runs between their calls."""
HELPERS = Pool(CORES, quota="helpers")
"""Models' code in sandboxes. Each has a core, since a time limit means little to a helper that others starve."""
SANDBOXES = PoolSizes(docker=PoolSize(warm=4), wasm=PoolSize(warm=min(HELPERS.size, 2)))
"""Runners started ahead of need. A container serves one helper, and a lead sends four explorers at once."""
PUBLIC_SANDBOXES = PoolSizes(replace(SANDBOXES.docker, reserved=4), replace(SANDBOXES.wasm, reserved=HELPERS.spare))
"""With enough reserved that four explorers' helpers find warm runners while another visitor floods the pool."""
PLANS = Pool(4, quota="helpers")
"""The planner's searches: one for each of its explorers."""
LEVELS = Pool(2, spare=2, workers=Workers(max_idle=3))
"""Generating and previewing levels, and teaching's small searches. A public service starts its workers beforehand."""
FILES = Pool(1, large=True)
"""Reading and storing uploaded files, and cutting photographs again."""
PARS = Pool(1)
"""Searching for a level's shortest solution. The page asks unprompted, so this must not delay a `large` job."""
GUESSES = Pool(2, large=True)
"""Grading one move or position."""
REVIEWS = Pool(1, large=True)
TRACES = Pool(1, large=True)
"""Verifying, importing and exporting runs."""
FORKS = Pool(2, large=True)
"""Replaying a run up to where a fork begins, or to end it."""
RESULTS = Pool(2, large=True)
"""Computing sweeps' results and leaderboards, and describing large uploads."""
SCORES = Pool(CORES, large=True)
"""Scoring sweeps' finished runs."""
SWEEP_DATA = Pool(CORES, large=True)
"""Reviewing and exporting a sweep's runs, a batch to a job."""
LISTS = Pool(1)
"""Queries that slow down as the database grows, so that they never take all of the store's threads."""
PAGE_READS = 2
"""The store's threads that viewers' reads of events may take, of which one visitor gets one."""
