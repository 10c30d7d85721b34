"""The sandbox, as visitors get it."""

import os
from collections import Counter
from collections.abc import Mapping
from typing import Any

from arcade.errors import OverLimit
from arcade.quotas import ConcurrencyLimiter
from sandbox.protocol import OnStart, Result, Sandbox, SandboxLimits, SandboxStatus, Status


class QuotaSandbox:
    """A helper past a limit is `unavailable`, and its run goes on."""

    def __init__(self, sandbox: Sandbox) -> None:
        self.statuses = Counter[Status]()
        self._sandbox = sandbox
        self._gate = ConcurrencyLimiter("helpers", os.cpu_count() or 1)

    @property
    def limits(self) -> SandboxLimits:
        return self._sandbox.limits

    def status(self) -> SandboxStatus:
        return self._sandbox.status()

    async def ready(self) -> SandboxStatus:
        return await self._sandbox.ready()

    async def run(self, code: str, data: Mapping[str, Any], on_start: OnStart = lambda: None) -> Result:
        try:
            async with self._gate.turn():
                result = await self._sandbox.run(code, data, on_start)
        except OverLimit as refusal:
            result = Result("unavailable", str(refusal), 0)
        self.statuses[result.status] += 1
        return result
