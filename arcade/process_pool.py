"""Work that would hold the interpreter for seconds runs in other processes."""

import os
import signal
from collections.abc import Callable
from typing import ParamSpec, TypeVar, cast

from anyio import CapacityLimiter, to_process

from arcade.quotas import ConcurrencyLimiter, Visitor

P = ParamSpec("P")
T = TypeVar("T")


class ProcessPool:
    """So many jobs at a time. A worker is killed when its job is cancelled, and ends when this process does."""

    def __init__(self, number: int) -> None:
        self._limiter = ConcurrencyLimiter("searches", number)
        self._processes = CapacityLimiter(number)

    async def run(self, visitor: Visitor, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        async with self._limiter.slot(visitor):
            done = await to_process.run_sync(_work, job, args, kwargs, cancellable=True, limiter=self._processes)
        return cast("T", done)


def _work(job: Callable[..., object], args: tuple[object, ...], kwargs: dict[str, object]) -> object:
    # A terminal's Ctrl-C reaches the workers too, and is the parent's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice") and os.nice(0) < 5:
        os.nice(5)  # Runs in play come first.
    return job(*args, **kwargs)
