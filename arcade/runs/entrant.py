"""A run's options with its keys. The lead's key goes to no other server than the lead's."""

from collections.abc import Callable
from typing import NamedTuple, Self

from arcade.journal.memory import Recall
from arcade.providers.credentials import Credentials, InvalidCredentials, Keys
from arcade.providers.redaction import MIN_SECRET_LENGTH, holds_part_of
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
        keys = [key, *(explorer_key or (key if model.is_at_leads_server else None) for model in models[1:])]
        return cls(config, *(model.credentials(own) for model, own in zip(models, keys, strict=False)))

    @classmethod
    def from_operator(
        cls, config: RunConfig, keys: Keys, key: str | None = None, explorer_key: str | None = None
    ) -> Self:
        """Each key that is not given comes from `keys`."""
        given = {"lead": key, "explorer": explorer_key}
        for model in config.models:
            name = model.key_name(keys)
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
        assert self.explorer_credentials or all(one.is_at_leads_server for one in explorers)
        shared = self.config.explorer_model is None and theirs == self.credentials
        return [(lead, self.credentials), *((one, theirs) for one in explorers if not shared)]

    def holds_key(self, text: str) -> bool:
        """Whether the text holds one of its keys, or any long part of one."""
        return any(holds_part_of(text, credentials.key.get_secret_value()) for _, credentials in self.models)

    def refuse_keys_in_memory(self, recall: Recall | None) -> None:
        if recall and any(map(self.holds_key, (recall.name, *recall.lines))):
            raise InvalidCredentials("The memory holds a key, and what is recalled is public. Take the key out.")

    def refuse_keys_in_public_text(self) -> None:
        """Prompts and addresses are journalled, and are sent to both roles' servers."""
        texts = [*(text for _, text in self.config.prompts or () if text), *(one.base_url for _, one in self.models)]
        keys = [key for _, one in self.models if len(key := one.key.get_secret_value()) >= MIN_SECRET_LENGTH]
        if any(key in text for key in keys for text in texts):
            raise InvalidCredentials("A prompt or an address holds a key, and is saved with the run. Take the key out.")
