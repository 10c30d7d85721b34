"""From an `Credentials` to a `Provider`."""

import asyncio
import threading
from importlib import import_module

from arcade.providers.credentials import Credentials, take_host_keys
from arcade.providers.protocol import Provider, ProviderName

_ADAPTERS: dict[ProviderName, str] = {
    "anthropic": "arcade.providers.anthropic_messages",
    "openai": "arcade.providers.openai_responses",
    "compatible": "arcade.providers.chat_completions",
}
# Two threads that import the same package of mutually dependent modules can each see the other's half-made ones.
_LOADING = threading.Lock()


async def connect(credentials: Credentials) -> Provider:
    """Make a client, and send nothing yet. Take the host's keys first if they are wanted: this drops them."""
    take_host_keys()
    # An SDK takes a second or two to import, and the certificates are read from disk.
    return await asyncio.to_thread(_load, credentials)


def _load(credentials: Credentials) -> Provider:
    with _LOADING:
        provider: Provider = import_module(_ADAPTERS[credentials.provider]).open_provider(credentials)
    return provider
