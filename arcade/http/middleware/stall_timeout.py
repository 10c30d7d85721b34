"""Drops a client that has stopped reading, whether it asked for a stream or a download."""

import asyncio
from typing import cast

from uvicorn.protocols.http.h11_impl import H11Protocol

STALL_SECONDS = 30.0


class StallTimeoutProtocol(H11Protocol):
    """A timeout on sending is not enough: closing a socket waits, for ever, until its last bytes have been read."""

    _stall: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(cast("asyncio.Transport", transport))
        self.transport.set_write_buffer_limits(0)

    def pause_writing(self) -> None:
        super().pause_writing()
        self._expect_progress(float("inf"))

    def resume_writing(self) -> None:
        self._stop_waiting()
        super().resume_writing()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_waiting()
        super().connection_lost(exc)

    def _expect_progress(self, unsent_before: float) -> None:
        if (unsent := self.transport.get_write_buffer_size()) < unsent_before:
            self._stall = self.loop.call_later(STALL_SECONDS, self._expect_progress, unsent)
        else:
            self.transport.abort()

    def _stop_waiting(self) -> None:
        if self._stall:
            self._stall.cancel()
