"""The `Provider` that all three adapters return."""

from collections.abc import Mapping, Sequence
from typing import ClassVar
from urllib.parse import quote

from arcade.journal.paths import model_name
from arcade.journal.values import Effort
from arcade.providers.capabilities import EFFORTS, answers_to, can_play, describe, entries
from arcade.providers.conversation import ConversationConfig, Dialect, StreamedConversation
from arcade.providers.errors import base_url_advice
from arcade.providers.protocol import (
    CallNormalizer,
    Conversation,
    ModelInfo,
    ModelListing,
    ProviderError,
    Quirk,
    ToolSpec,
)
from arcade.providers.registry import is_official_address
from arcade.providers.sdk_requests import SdkRequests

_UNCHECKED = "The key could not be checked"
_NO_LIST = (200, 404, 405, 410, 500, 501)
"""The ways in which servers say that they have no list."""
_MAY_STILL_PLAY = (400, 403, 422)
"""A proxy may refuse to describe models, and allow calls."""


class HttpProvider:
    models_path: ClassVar[str] = "/models"
    models_query: ClassVar[Mapping[str, str]] = {}
    retrieves_models: ClassVar[bool] = False
    """Whether the protocol has a route for one model, which also knows its aliases."""

    def __init__(self, wire: SdkRequests, dialect: Dialect) -> None:
        self._wire = wire
        self._dialect = dialect
        self._refused: set[Quirk] = set()

    async def models(self) -> ModelListing:
        credentials = self._wire.credentials
        try:
            listed = entries(await self._wire.look_up(self.models_path, self.models_query))
        except ProviderError as error:
            if _lacks_scope(error):
                return ModelListing([], f"{_UNCHECKED}: it may not list models. The first call will tell.")
            if not _has_no_list(error):
                raise
            return ModelListing([], f"{_UNCHECKED}. {error.message} {base_url_advice(credentials)}")
        if not listed:
            return ModelListing([], f"{_UNCHECKED}: {credentials.host} lists no models. {base_url_advice(credentials)}")
        return ModelListing([describe(one, one["id"]) for one in listed if can_play(one)], await self._unchecked())

    async def model(self, model_id: str) -> ModelInfo:
        # A model that is not found may still be an alias. If it is not, the first call says so, and is not billed.
        if self.retrieves_models:
            entry = await self._describing(f"{self.models_path}/{quote(model_id, safe='', errors='replace')}", {})
            if isinstance(entry, dict) and "id" in entry:
                return describe(entry, model_id)
        listed = entries(await self._describing(self.models_path, self.models_query))
        if entry := next((entry for entry in listed if answers_to(entry, model_id)), None):
            return describe(entry, model_id)
        # A journal names a local model without the folders of its path, and a fork asks for it by that name.
        entry = next((entry for entry in listed if model_name(f":{entry['id']}") == f":{model_id}"), {"id": model_id})
        return describe(entry, entry["id"])

    def start_conversation(
        self,
        model: ModelInfo,
        system: str,
        tools: Sequence[ToolSpec],
        effort: Effort | None,
        tidy: CallNormalizer = lambda call: call,
    ) -> Conversation:
        brief = ConversationConfig(model, system, tools, fit_effort(model, effort), tidy)
        return StreamedConversation(self._wire, self._dialect, brief, self._refused)

    async def close(self) -> None:
        await self._wire.close()

    async def _describing(self, path: str, query: Mapping[str, str]) -> object:
        """None where the server declines to describe its models."""
        try:
            return await self._wire.look_up(path, query)
        except ProviderError as error:
            barred = error.status == 403 or error.fault in ("bad_request", "unknown_model")
            declines = error.status in _MAY_STILL_PLAY and barred and error.fault != "no_credit"
            if declines or _lacks_scope(error) or _has_no_list(error):
                return None
            raise

    async def _unchecked(self) -> str | None:
        """A list proves a key only if it is refused without one."""
        credentials = self._wire.credentials
        if not credentials.key.get_secret_value():
            return f"{credentials.host} lists its models with no key, so none was checked."
        if is_official_address(credentials.base_url):
            return None  # The makers' own lists always need one.
        if credentials.host == "openrouter.ai":
            await self._wire.look_up("/key", {})
            return None
        try:
            await self._wire.look_up(self.models_path, self.models_query, keyless=True)
        except ProviderError as error:
            return None if error.status in (400, 401, 403, 404) else f"{_UNCHECKED}. {error.message}"
        return f"{_UNCHECKED}: {credentials.host} lists its models for anyone. The first call will tell."


def _lacks_scope(error: ProviderError) -> bool:
    return "api.model.read" in error.message


def _has_no_list(error: ProviderError) -> bool:
    return error.status in _NO_LIST and error.fault not in ("bad_key", "no_credit")


def fit_effort(model: ModelInfo, effort: Effort | None) -> Effort | None:
    """The nearest effort that the model takes, a lower one if it has any. With nothing known, the one asked for."""
    if effort is None or model.efforts is None:
        return effort
    asked = EFFORTS.index(effort)
    return next((near for near in (*EFFORTS[asked::-1], *EFFORTS[asked:]) if near in model.efforts), None)
