"""Which of this machine's keys goes to which address. A suite is a shared file, so it cannot choose."""

import asyncio
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from pydantic import SecretStr

from arcade.providers.credentials import Credentials, InvalidCredentials, make_credentials, provider_address
from arcade.providers.protocol import ProviderError
from arcade.providers.registry import PROVIDERS, ProviderName, connect
from arcade.sweeps.suite.plan import Entry

CHECK_SECONDS = 10

CredentialSource = Callable[[Entry], Credentials | None]
"""Gives None for an entry that calls no model."""


@dataclass(frozen=True)
class Keyring:
    keys: Mapping[ProviderName, SecretStr]
    trusted: Mapping[ProviderName, Collection[str]]
    """The addresses that the operator gave, by flag or setting."""
    workspace_id: str | None = None
    """It goes with the Anthropic key."""

    def credentials(self, entry: Entry) -> Credentials | None:
        """None if no model plays. A keyless server that only the suite names is called with no key."""
        provider, address = entry.config.provider, entry.config.base_url
        if provider is None:
            return None
        if self.trusts(entry):
            key = self.keys.get(provider)
            return make_credentials(provider, key.get_secret_value() if key else None, address, self.workspace_id)
        if not PROVIDERS[provider].requires_key:
            return make_credentials(provider, None, address)
        raise InvalidCredentials(
            f"The suite sends {entry.config.agent} to {address}, "
            f"but {PROVIDERS[provider].key_variable} goes only where you say. "
            f"If you trust that address, add --base-url {provider}={address} or list it in ARCADE_PROVIDER_URLS."
        )

    def priced(self, entry: Entry) -> Entry:
        """This needs no key, since only a provider that requires none can be free."""
        provider = entry.config.provider
        return entry.priced_for(self.credentials(entry)) if provider and not PROVIDERS[provider].requires_key else entry

    def trusts(self, entry: Entry) -> bool:
        provider = entry.config.provider
        if provider is None:
            return True
        given = {provider_address(provider, url) for url in self.trusted.get(provider, ())}
        return entry.config.base_url in {PROVIDERS[provider].address, *given}


async def check_models(entries: Iterable[Entry], credentials_of: CredentialSource) -> None:
    """Refuse a wrong key or model now, at no cost, and not once for each run. An outage is left to the runs."""
    models = [(entry.config.model, credentials) for entry in entries if (credentials := credentials_of(entry))]
    for model, credentials in dict.fromkeys(models):
        try:
            provider = await connect(credentials)
        except ProviderError as error:
            raise _cannot_play(credentials, model, error) from None
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(provider.model(model), CHECK_SECONDS)
        except ProviderError as error:
            if not error.retryable:
                raise _cannot_play(credentials, model, error) from None
        finally:
            await provider.close()


def _cannot_play(credentials: Credentials, model: str, error: ProviderError) -> InvalidCredentials:
    return InvalidCredentials(f"{credentials.provider}:{model} cannot play. {error} Nothing was spent.")
