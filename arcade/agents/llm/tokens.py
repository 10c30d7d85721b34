"""Upper bounds on the tokens of a request, which no provider tells before it is paid for."""

import json
from collections.abc import Sequence

from arcade.providers.protocol import Message, ToolSpec

BYTES_PER_TOKEN = 3
"""Turns a bound into an estimate, for what need not be safe."""
CLOSING_TOKENS = 16
"""What a server may add to a reply to close it."""
PREAMBLE_TOKENS = 1_000
"""The instructions on tool use that a provider adds unseen."""
FRAME_TOKENS = 50
"""The roles, ids and separators around one message."""
PIXELS_PER_TOKEN = 300
"""Anthropic counts a token for 750 pixels, and OpenAI's dearest patch rate is one for about 400."""
PICTURE_TOKENS = 1_000
"""Covers rounding up to whole tiles, and servers that charge a flat rate."""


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
