"""What routes take as dependencies: keys, owner tokens, the visitor and the provider allowlist."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from litestar import Request
from litestar.exceptions import NotAuthorizedException
from litestar.params import HeaderParameter, QueryParameter

from arcade.errors import BadInput
from arcade.providers.credentials import Credentials, InvalidCredentials, make_credentials, provider_address
from arcade.providers.registry import PROVIDERS, ProviderName
from arcade.quotas import Visitor
from arcade.runs.config import RunConfig

KEY_HEADER = "x-provider-key"
MAX_BODY_BYTES = 64_000

ProviderKey = Annotated[
    str | None,
    HeaderParameter(
        name="X-Provider-Key", required=False, description="Your key. It is kept only in memory, for the run."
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

    def credentials(
        self, provider: ProviderName, key: str | None, base_url: str | None, workspace_id: str | None
    ) -> Credentials:
        credentials = make_credentials(provider, key, base_url, workspace_id)
        if self.listed is not None and credentials.base_url not in self.listed[provider]:
            raise BadInput("This service may not call that address. Its operator lists them in ARCADE_PROVIDER_URLS.")
        return credentials

    def credentials_for(self, config: RunConfig, key: str | None) -> Credentials | None:
        """None for an agent that calls no model."""
        return self.credentials(config.provider, key, config.base_url, config.workspace_id) if config.provider else None

    def numbered_credentials(
        self, configs: Sequence[RunConfig], headers: Mapping[str, str], player: str
    ) -> list[Credentials | None]:
        """The Nth config's key is in `X-Provider-Key-N`. `player` is what a refusal calls each."""
        expected = {f"{KEY_HEADER}-{number}" for number, config in enumerate(configs, 1) if config.provider}
        if any(name.startswith(KEY_HEADER) and name not in expected for name in headers):
            # The caller has miscounted, so the other keys may be against the wrong addresses too.
            raise BadInput(f"A key was sent for no model. {player} N's key goes in X-Provider-Key-N, counting from 1.")
        found = []
        for number, config in enumerate(configs, 1):
            try:
                found.append(self.credentials_for(config, headers.get(f"{KEY_HEADER}-{number}")))
            except (BadInput, InvalidCredentials) as fault:
                raise BadInput(f"{player} {number}: {fault}") from None
        return found
