"""Blocking calls, kept off the event loop."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


def in_thread(call: Callable[[], T]) -> asyncio.Future[T]:
    """Start `call` in a daemon thread of its own.

    An executor will not do: a kill must never queue behind other work, and a call to a hung engine must not keep
    the process from exiting.
    """
    outcome: Future[T] = Future()
    outcome.set_running_or_notify_cancel()

    def work() -> None:
        try:
            outcome.set_result(call())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=work, name="sandbox", daemon=True).start()
    return asyncio.wrap_future(outcome)
