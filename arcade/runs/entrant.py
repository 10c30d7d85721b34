"""A run's options with its keys. The lead's key goes to no other server than the lead's."""

from collections.abc import Callable
from typing import NamedTuple, Self

from arcade.providers.credentials import EXPLORER, Credentials, InvalidCredentials, Keys, key_variables
from arcade.providers.redaction import MIN_SECRET_LENGTH
from arcade.providers.registry import PROVIDERS
from arcade.runs.config import RunConfig
from arcade.runs.models import ModelChoice

CredentialSource = Callable[[ModelChoice], Credentials]


class Entrant(NamedTuple):
    config: RunConfig
    credentials: Credentials | None = None
    """None if no model plays."""
    explorer_credentials: Credentials | None = None
    """None if explorers use the lead's."""

    @classmethod
    def with_keys(cls, config: RunConfig, key: str | None, explorer_key: str | None) -> Self:
        models, explorer_key = config.models, (explorer_key or "").strip()
        if explorer_key and len(models) < 2:
            raise InvalidCredentials("A key was given for explorers, and no model explores in this run.")
        found = [model.credentials(key) for model in models[:1]]
        for explorer in models[1:]:
            key = explorer_key or (key if _same_server(*models) else None)
            if not key and PROVIDERS[explorer.provider].requires_key:
                variable = key_variables()[key_name(explorer, config, {})]
                raise InvalidCredentials(
                    f"The explorers need an API key of their own, for {explorer.provider}. Paste one into the page, "
                    f"send it as X-Explorer-Key, or set {variable} for the command line."
                )
            try:
                found.append(explorer.credentials(key))
            except InvalidCredentials as error:
                raise InvalidCredentials(f"For the explorers: {error}") from None
        return cls(config, *found)

    @classmethod
    def from_operator(
        cls, config: RunConfig, keys: Keys, key: str | None = None, explorer_key: str | None = None
    ) -> Self:
        """Each key that is not given comes from `keys`."""

        given = {"lead": key, "explorer": explorer_key}
        for model in config.models:
            name = key_name(model, config, keys)
            shares_leads = model.role == "explorer" and name == config.provider
            if given[model.role] is None and name in keys and not shares_leads:
                given[model.role] = keys[name].get_secret_value()
        return cls.with_keys(config, *given.values())

    @classmethod
    def from_source(cls, config: RunConfig, credentials_of: CredentialSource) -> Self:
        return cls(config, *map(credentials_of, config.models))

    @property
    def models(self) -> list[tuple[ModelChoice, Credentials]]:
        """The lead's, and then the explorers' if they have options or a key of their own."""
        if self.credentials is None:
            return []
        lead, *explorers = self.config.models
        theirs = self.explorer_credentials or self.credentials
        assert self.explorer_credentials or all(_same_server(lead, one) for one in explorers)
        shared = self.config.explorer_model is None and theirs == self.credentials
        return [(lead, self.credentials), *((one, theirs) for one in explorers if not shared)]

    def holds_key(self, text: str) -> bool:
        """Whether the text holds one of its keys, or any long part of one."""
        keys = (credentials.key.get_secret_value() for _, credentials in self.models)
        parts = (key[at : at + MIN_SECRET_LENGTH] for key in keys for at in range(len(key) - MIN_SECRET_LENGTH + 1))
        return any(part in text for part in parts)

    def refuse_keys_in_public_text(self) -> None:
        """Prompts and addresses are journalled, and are sent to both roles' servers."""
        texts = [*(text for _, text in self.config.prompts or () if text), *(one.base_url for _, one in self.models)]
        keys = [key for _, one in self.models if len(key := one.key.get_secret_value()) >= MIN_SECRET_LENGTH]
        if any(key in text for key in keys for text in texts):
            raise InvalidCredentials("A prompt or an address holds a key, and is saved with the run. Take the key out.")


def key_name(model: ModelChoice, config: RunConfig, keys: Keys) -> str:
    """Which of the operator's keys is this role's."""
    own, lead = model.provider + EXPLORER, config.models[0]
    is_elsewhere = model.provider == lead.provider and not _same_server(lead, model)
    return own if model.role == "explorer" and (own in keys or is_elsewhere) else model.provider


def _same_server(lead: ModelChoice, explorer: ModelChoice) -> bool:
    return (lead.provider, lead.base_url) == (explorer.provider, explorer.base_url)
