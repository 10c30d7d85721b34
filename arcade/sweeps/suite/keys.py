"""Which of this machine's keys goes to which address. A suite is a shared file, so it cannot choose."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from arcade.providers.credentials import (
    Credentials,
    InvalidCredentials,
    Keys,
    provider_address,
)
from arcade.providers.registry import PROVIDERS, ProviderName
from arcade.runs.models import ModelChoice
from arcade.sweeps.suite.plan import Entry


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
            key = self.keys.get(model.key_name(self.keys))
            return replace(model, workspace_id=self.workspace_id).credentials(key.get_secret_value() if key else None)
        if not PROVIDERS[provider].requires_key:
            return model.credentials(None)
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
