"""Which of this machine's keys goes to which address. A suite is a shared file, so it cannot choose."""

import asyncio
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from arcade.providers.credentials import (
    EXPLORER,
    Credentials,
    InvalidCredentials,
    Keys,
    make_credentials,
    provider_address,
)
from arcade.providers.protocol import ProviderError
from arcade.providers.registry import PROVIDERS, ProviderName, connect
from arcade.runs.entrant import CredentialSource, Entrant
from arcade.runs.models import ModelChoice
from arcade.sweeps.suite.plan import Entry

CHECK_SECONDS = 10


@dataclass(frozen=True)
class Keyring:
    keys: Keys
    trusted: Mapping[ProviderName, Collection[str]]
    """The addresses that the operator gave, by flag or setting."""
    workspace_id: str | None = None
    """It goes with the Anthropic key."""

    def credentials(self, model: ModelChoice) -> Credentials:
        """A keyless server that only the suite names is called with no key."""
        provider, address = model.provider, model.base_url
        if self.trusts(model):
            key = (self.keys.get(provider + EXPLORER) if model.role == "explorer" else None) or self.keys.get(provider)
            return make_credentials(provider, key.get_secret_value() if key else None, address, self.workspace_id)
        if not PROVIDERS[provider].requires_key:
            return make_credentials(provider, None, address)
        raise InvalidCredentials(
            f"The suite sends {model.player} to {address}, "
            f"but {PROVIDERS[provider].key_variable} goes only where you say. "
            f"If you trust that address, add --base-url {provider}={address} or list it in ARCADE_PROVIDER_URLS."
        )

    def priced(self, entry: Entry) -> Entry:
        return entry.priced_for(self.credentials)

    def trusts(self, model: ModelChoice) -> bool:
        given = {provider_address(model.provider, url) for url in self.trusted.get(model.provider, ())}
        return model.base_url in {PROVIDERS[model.provider].address, *given}


async def check_models(entries: Iterable[Entry], credentials_of: CredentialSource) -> None:
    """Refuse a wrong key or model now, at no cost, and not once for each run. An outage is left to the runs."""
    entrants = [Entrant.from_source(entry.config, credentials_of) for entry in entries]
    for entrant in entrants:
        entrant.refuse_keys_in_public_text()
    for model, credentials in dict.fromkeys((one.model, own) for entrant in entrants for one, own in entrant.models):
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
