"""The model of each role in a run, with its price."""

from dataclasses import dataclass, field

from pydantic import Field

from arcade.journal.paths import model_name
from arcade.journal.values import Dollars, Effort, Price, Record, RoleName, Sampling
from arcade.providers.credentials import (
    EXPLORER,
    Credentials,
    InvalidCredentials,
    Keys,
    key_variables,
    make_credentials,
    same_address,
)
from arcade.providers.prices import Pricing
from arcade.providers.registry import PROVIDERS, ProviderName


class PriceOverride(Record):
    """Dollars for a million tokens. Cache reads and writes cost as much as input unless they are given."""

    input: Dollars = Field(le=100_000)
    output: Dollars = Field(le=100_000)
    cache_read: Dollars | None = Field(default=None, le=100_000)
    cache_write: Dollars | None = Field(default=None, le=100_000)

    def complete(self) -> Price:
        rates = {part: self.input if rate is None else rate for part, rate in self}
        return Price(**rates, source="user")


@dataclass(frozen=True)
class ModelChoice:
    """One role's options, with what explorers take from the lead filled in."""

    role: RoleName
    provider: ProviderName
    model: str
    sampling: Sampling | None
    effort: Effort | None
    base_url: str | None
    workspace_id: str | None
    price: PriceOverride | None
    player: str = field(compare=False)
    """The agent that the run names for this role, which may be a plug-in with this model."""
    lead: "ModelChoice | None" = field(default=None, compare=False, repr=False)
    """Set for explorers."""

    @property
    def agent(self) -> str:
        return f"{self.provider}:{self.model}"

    @property
    def public_agent(self) -> str:
        """As it is journalled and shown."""
        return model_name(self.agent)

    @property
    def is_at_leads_server(self) -> bool:
        return self.lead is not None and (self.lead.provider, self.lead.base_url) == (self.provider, self.base_url)

    def key_name(self, keys: Keys) -> str:
        """Which of the operator's keys is this role's. Neither role's key goes to a server that is only the other's."""
        own = self.provider + EXPLORER
        if self.lead is None:
            return self.provider
        if self.is_at_leads_server:
            is_official = same_address(self.provider, self.base_url, None)
            return own if own in keys and is_official else self.provider
        return own if own in keys or self.provider == self.lead.provider else self.provider

    def credentials(self, key: str | None) -> Credentials:
        if self.lead and not (key or "").strip() and PROVIDERS[self.provider].requires_key:
            raise InvalidCredentials(
                f"The explorers need an API key of their own, for {self.provider}. Paste one into the page, "
                f"send it as X-Explorer-Key, or set {key_variables()[self.key_name({})]} for the command line."
            )
        try:
            return make_credentials(self.provider, key, self.base_url, self.workspace_id)
        except InvalidCredentials as error:
            raise InvalidCredentials(f"For the explorers: {error}" if self.lead else str(error)) from None

    def pricing(self, credentials: Credentials, listed: Price | None = None) -> Pricing:
        """The run's own price comes before the one that its provider has `listed`."""
        return Pricing(credentials, self.model, self.price.complete() if self.price else listed)
