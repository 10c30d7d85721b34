"""Notices a server that drops the oldest messages in silence, as Ollama does when its context is full."""

SMALLEST_CONTEXT = 1_500
"""Less input than this fills no server's context."""
BYTES_PER_TOKEN = 2
"""Text has more than this, so a count above it cannot have left anything out."""


class TruncationWatch:
    """One for each conversation."""

    def __init__(self) -> None:
        self.counted = 0
        """The most input that the server has counted."""
        self._sent_bytes = 0
        self._grew = False

    def sent(self, size: int) -> None:
        self._sent_bytes += size

    def stopped_growing(self, counted: int) -> bool:
        """Take the input of the latest call, which was longer than the last."""
        before, self.counted = self.counted, max(self.counted, counted)
        if counted > before:
            self._grew = before > 0
            return False
        # A server that reports the same made-up count every time has never grown.
        large_enough = before >= SMALLEST_CONTEXT * (1 if self._grew else 2)
        return large_enough and self._sent_bytes >= BYTES_PER_TOKEN * counted
