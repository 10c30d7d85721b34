"""Upper bounds on the tokens of a request, which no provider reports before it is paid for."""

import json
from collections.abc import Sequence

from arcade.providers.protocol import Message, Reply, ToolSpec

BYTES_PER_TOKEN = 3
"""Turns a bound into an estimate, for what need not be safe."""
CLOSING_TOKENS = 16
"""What a server may add to a reply to close it."""
PREAMBLE_TOKENS = 1_000
"""The instructions on tool use that a provider adds unseen."""
FRAME_TOKENS = 50
"""The roles, ids and separators around one message."""
PIXELS_PER_TOKEN = 300
"""Anthropic counts a token for 750 pixels, and OpenAI's highest patch rate is one for about 400."""
PICTURE_TOKENS = 1_000
"""Covers rounding up to whole tiles, and servers that charge a flat rate."""
STATUS_TOKENS = 250
"""More than the bytes of the status that ends each turn's messages."""
SMALLEST_CONTEXT = 1_500
"""Less input than this fills no server's context."""
MIN_BYTES_PER_TOKEN = 2
"""Text has more than this, so a count above it cannot have left anything out."""


def _text_bound(text: str) -> int:
    # No tokenizer makes more tokens than bytes, and a grid of symbols comes close.
    return len(text.encode()) + FRAME_TOKENS


def prefix_bound(system: str, tools: Sequence[ToolSpec]) -> int:
    return PREAMBLE_TOKENS + _text_bound(system) + sum(_text_bound(json.dumps(vars(tool))) for tool in tools)


def messages_bound(messages: Sequence[Message], model_id: str) -> int:
    # This one model counts 33 tokens for each picture token of its peers.
    scale = 33 if "gpt-4o-mini" in model_id else 1
    return sum(_text_bound(message.text) for message in messages) + sum(
        _text_bound(picture.label) + scale * (PICTURE_TOKENS + picture.width * picture.height // PIXELS_PER_TOKEN)
        for message in messages
        for picture in message.pictures
    )


class HistorySize:
    """The size of one conversation: what the provider has counted, and a bound on what was added since."""

    def __init__(self, model_id: str, system: str, tools: Sequence[ToolSpec], status: int = STATUS_TOKENS) -> None:
        self.replies = 0
        self.pictures = 0
        self.most_counted = 0
        """The most input that the server has counted in one call."""
        self.stopped_growing = False
        """Whether the server seems to drop the oldest messages in silence, as Ollama does when its context is full."""
        self._model_id, self._status = model_id, status
        self._counted = 0
        self._uncounted = self._sent_bytes = prefix_bound(system, tools)
        self._has_grown = False

    @property
    def bound(self) -> int:
        return self._counted + self._uncounted

    @property
    def estimate(self) -> int:
        return self._counted + self._uncounted // BYTES_PER_TOKEN

    def may_exceed(self, tokens: int) -> bool:
        return self.most_counted + self._uncounted // MIN_BYTES_PER_TOKEN > tokens

    def add_messages(self, messages: Sequence[Message]) -> None:
        added = messages_bound(messages, self._model_id) + self._status * bool(messages)
        self.pictures += sum(len(message.pictures) for message in messages)
        self._uncounted += added
        self._sent_bytes += added

    def add_reply(self, reply: Reply, reply_limit: int) -> None:
        self.replies += 1
        self._sent_bytes += reply.history_bytes
        if (usage := reply.usage) is None:
            self._uncounted += min(reply_limit, reply.history_bytes)
            return
        # The provider's count replaces the bound, which so never drifts far above the truth.
        self._counted, self._uncounted = usage.total if reply.history_bytes else usage.all_input + CLOSING_TOKENS, 0
        if usage.all_input > self.most_counted:
            self.most_counted, self._has_grown = usage.all_input, self.most_counted > 0
        # A server that reports the same made-up count every time has never grown.
        elif self.most_counted >= SMALLEST_CONTEXT * (1 if self._has_grown else 2):
            self.stopped_growing |= self._sent_bytes >= MIN_BYTES_PER_TOKEN * usage.all_input
