"""What the routes are given."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Annotated

from litestar.params import Parameter

from arcade.errors import BadInput
from arcade.providers.access import ADDRESSES, Access, make_access, provider_address
from arcade.providers.contract import ProviderName

ProviderKey = Annotated[
    str | None,
    Parameter(header="X-Provider-Key", required=False, description="Your key. It is kept only in memory, for the run."),
]


@dataclass(frozen=True)
class Endpoints:
    """Where visitors may send the service. `listed` is None on loopback, where the visitor is the operator."""

    listed: Collection[str] | None

    def access(self, provider: ProviderName, key: str | None, base_url: str | None) -> Access:
        access = make_access(provider, key, base_url)
        if self.listed is not None:
            allowed = {ADDRESSES.get(provider), *(provider_address(provider, url) for url in self.listed)}
            if access.base_url not in allowed:
                raise BadInput(
                    "This service may not call that address. Its operator lists them in ARCADE_PROVIDER_URLS."
                )
        return access
