"""The services that one process shares among its runs and requests."""

import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager
from pathlib import Path

from filelock import FileLock

from arcade.levels.service import LevelService
from arcade.pools import PUBLIC_SANDBOXES, SANDBOXES
from arcade.reviews.service import ReviewService
from arcade.runs.background import run_periodically
from arcade.runs.external import ExternalRuns
from arcade.runs.feed import EventFeed
from arcade.runs.helpers import Helpers
from arcade.runs.supervisor import RunSupervisor
from arcade.runs.viewers import ViewerTracker
from arcade.settings import Settings
from arcade.storage.store import Store, open_store
from sandbox import AutoSandbox, open_sandbox

POLL_SECONDS = 0.2
"""How often a process looks for another's stops, hints and events, where the database has no notifications."""
SAFETY_POLL_SECONDS = 2.0
"""The same where it has them, in case one is lost."""
RECONNECT_SECONDS = 0.5


class Runtime:
    def __init__(self, store: Store, sandbox: AutoSandbox, settings: Settings) -> None:
        self.settings = settings
        self.store = store
        self.sandbox = sandbox
        self.levels = LevelService(store)
        self.reviews = ReviewService(store)
        self.helpers = Helpers(sandbox)
        self.supervisor = RunSupervisor(store, self.helpers, settings.silence_seconds)
        self.external_runs = ExternalRuns(store, self.helpers, settings)
        self.feed = EventFeed(store, self.supervisor.drivers)
        self.viewers = ViewerTracker(store)


@asynccontextmanager
async def open_runtime(settings: Settings, *, public: bool = False) -> AsyncIterator[Runtime]:
    """Closing it ends the runs that are still in play."""
    async with (
        open_store(settings.data, settings.database_url) as store,
        open_sandbox(
            settings.sandbox,
            # This tells the installation's containers from others' on the same engine.
            installation=stored_value(settings.data, "installation", lambda: secrets.token_hex(8)),
            image=settings.sandbox_image,
            runtime=settings.sandbox_runtime,
            sizes=PUBLIC_SANDBOXES if public else SANDBOXES,
        ) as sandbox,
    ):
        runtime, notifier = Runtime(store, sandbox, settings), store.notifier
        poll_seconds = SAFETY_POLL_SECONDS if notifier.cross_process else POLL_SECONDS
        listening = [(notifier.listen, RECONNECT_SECONDS)] if notifier.cross_process else []
        async with (
            aclosing(runtime.levels),
            aclosing(runtime.reviews),
            aclosing(runtime.external_runs),
            run_periodically(
                *listening,
                (runtime.feed.poll, poll_seconds),
                (runtime.external_runs.programs.close_unused, POLL_SECONDS),
            ),
            runtime.supervisor.running(poll_seconds),
        ):
            yield runtime


def stored_value(folder: Path, name: str, make: Callable[[], str]) -> str:
    """A value that is made once for a data folder, and stored in a file there."""
    file = folder / name
    with FileLock(folder / f"{name}.lock"):
        if not file.exists():
            file.write_text(make())
        return file.read_text()
