"""What routes take as dependencies: keys, owner tokens, the visitor and the provider allowlist."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Annotated, Any

from litestar import Request
from litestar.exceptions import NotAuthorizedException
from litestar.params import HeaderParameter, QueryParameter

from arcade.errors import BadInput
from arcade.providers.credentials import Credentials, InvalidCredentials, provider_address
from arcade.providers.registry import PROVIDERS, ProviderName
from arcade.quotas import Visitor
from arcade.runs.config import RunConfig
from arcade.runs.entrant import Entrant

KEY_HEADERS = ("x-provider-key", "x-explorer-key")
MAX_BODY_BYTES = 64_000

ProviderKey = Annotated[
    str | None,
    HeaderParameter(
        name="X-Provider-Key", required=False, description="Your key. It is kept only in memory, for the run."
    ),
]
ExplorerKey = Annotated[
    str | None,
    HeaderParameter(
        name="X-Explorer-Key",
        required=False,
        description="The explorers' key. Without it they get the lead's, but only at the lead's provider and address.",
    ),
]
Authorization = Annotated[str, HeaderParameter(name="Authorization", required=False, include_in_schema=False)]
Ids = Annotated[list[str] | None, QueryParameter(name="id", max_items=100, description="Just these, listed or not.")]
OWNER: list[dict[str, list[str]]] = [{"owner": []}]


def visitor_of(request: Request[Any, Any, Any]) -> Visitor:
    visitor: Visitor = request.state.visitor
    return visitor


def bearer(authorization: str, what: str = "the owner token") -> str:
    scheme, _, token = authorization.partition(" ")
    if scheme.lower() != "bearer":
        raise NotAuthorizedException(
            f"Send {what} as Authorization: Bearer TOKEN.", headers={"WWW-Authenticate": "Bearer"}
        )
    return token.strip()


@dataclass(frozen=True)
class ProviderAllowlist:
    """The provider addresses that visitors may use. `listed` is None on loopback, where the visitor is the operator."""

    listed: Mapping[ProviderName, Collection[str | None]] | None

    @classmethod
    def of(cls, urls: Collection[str]) -> "ProviderAllowlist":
        try:
            return cls(
                {name: {PROVIDERS[name].address, *(provider_address(name, url) for url in urls)} for name in PROVIDERS}
            )
        except InvalidCredentials as error:
            raise BadInput(f"ARCADE_PROVIDER_URLS is wrong. {error}") from None

    def check(self, credentials: Credentials) -> Credentials:
        if self.listed is not None and credentials.base_url not in self.listed[credentials.provider]:
            raise BadInput("This service may not call that address. Its operator lists them in ARCADE_PROVIDER_URLS.")
        return credentials

    def entrant(self, config: RunConfig, key: str | None, explorer_key: str | None) -> Entrant:
        entrant = Entrant.with_keys(config, key, explorer_key)
        for _, credentials in entrant.models:
            self.check(credentials)
        return entrant


def numbered_keys(
    headers: Mapping[str, str], has_model: Sequence[bool], player: str
) -> list[tuple[str | None, str | None]]:
    """For each player, `X-Provider-Key-N` and `X-Explorer-Key-N`. `player` is what a refusal calls one."""
    names = [[f"{header}-{number}" for header in KEY_HEADERS] for number in range(1, len(has_model) + 1)]
    expected = {name for pair in compress(names, has_model) for name in pair}
    if any(name.startswith(KEY_HEADERS) and name not in expected for name in headers):
        # The caller has miscounted, so the other keys may be against the wrong addresses too.
        raise BadInput(f"A key was sent for no model. {player} N's key goes in X-Provider-Key-N, counting from 1.")
    return [(headers.get(own), headers.get(explorers)) for own, explorers in names]
