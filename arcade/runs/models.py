"""The model of each role in a run, with its price."""

from dataclasses import dataclass, field

from pydantic import Field

from arcade.journal.paths import model_name
from arcade.journal.values import Dollars, Effort, Price, Record, RoleName, Sampling
from arcade.providers.credentials import Credentials, make_credentials
from arcade.providers.prices import Pricing
from arcade.providers.registry import ProviderName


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

    @property
    def agent(self) -> str:
        return f"{self.provider}:{self.model}"

    @property
    def public_agent(self) -> str:
        """As it is journalled and shown."""
        return model_name(self.agent)

    def credentials(self, key: str | None) -> Credentials:
        return make_credentials(self.provider, key, self.base_url, self.workspace_id)

    def pricing(self, credentials: Credentials, listed: Price | None = None) -> Pricing:
        """The run's own price comes before the one that its provider has `listed`."""
        return Pricing(credentials, self.model, self.price.complete() if self.price else listed)
