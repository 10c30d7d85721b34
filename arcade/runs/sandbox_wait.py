"""Waits for a sandbox that is still being built, out loud."""

import asyncio
from collections.abc import Awaitable, Callable

from sandbox import Sandbox, SandboxStatus

QUIET_SECONDS = 2


async def wait_for_sandbox(
    sandbox: Sandbox, until: Awaitable[SandboxStatus], tell: Callable[[str], None]
) -> SandboxStatus:
    """Tell each new step of the progress. An ordinary start is over before the first."""
    told, ready = "", asyncio.ensure_future(until)
    try:
        while not (await asyncio.wait({ready}, timeout=QUIET_SECONDS))[0]:
            if (progress := sandbox.status().detail) != told:
                tell(told := progress)
        return ready.result()
    finally:
        ready.cancel()
