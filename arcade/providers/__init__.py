"""Model providers behind one small protocol. These names are what a provider plug-in uses."""

from arcade.journal.values import Price, Refusal, ToolCall, Usage
from arcade.providers.credentials import Credentials
from arcade.providers.protocol import (
    Conversation,
    Message,
    ModelInfo,
    ModelListing,
    Provider,
    ProviderError,
    Reply,
    ToolSpec,
)
from arcade.providers.registry import ProviderSpec

__all__ = [
    "Conversation",
    "Credentials",
    "Message",
    "ModelInfo",
    "ModelListing",
    "Price",
    "Provider",
    "ProviderError",
    "ProviderSpec",
    "Refusal",
    "Reply",
    "ToolCall",
    "ToolSpec",
    "Usage",
]
