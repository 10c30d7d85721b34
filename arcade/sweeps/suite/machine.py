"""Entries as this process would play them."""

import asyncio
from collections.abc import Callable, Sequence

from arcade.journal.values import has_helpers
from arcade.providers.credentials import Credentials
from arcade.runs.helpers import wait_for_sandbox
from arcade.sweeps.suite.plan import Entry
from arcade.sweeps.suite.traits import SandboxName
from sandbox import AutoSandbox


async def played_here(
    entries: Sequence[tuple[Entry, Credentials | None]],
    sandbox: AutoSandbox,
    tell: Callable[[str], None] = lambda _: None,
) -> list[Entry]:
    """Where any has helpers, this waits for the sandbox to be final, so that no sweep begins in a stand-in."""
    name: SandboxName = "none"
    if any(has_helpers(entry.config.mode) for entry, _ in entries):
        name = (await wait_for_sandbox(sandbox, sandbox.settled(), tell)).name
    return await asyncio.to_thread(lambda: [entry.on_machine(name, credentials) for entry, credentials in entries])
