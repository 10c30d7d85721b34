"""The `Provider` that the built-in adapters return."""

from collections.abc import Mapping, Sequence
from typing import ClassVar
from urllib.parse import quote

from arcade.journal.paths import model_name
from arcade.journal.values import Effort, Sampling
from arcade.providers.capabilities import fit_effort, has_name, list_entries, model_info, supports_tools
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
"""The statuses with which servers say that they have no model list."""
_LIST_FORBIDDEN = (400, 403, 422)
"""A proxy may refuse to describe models, and allow calls."""


class HttpProvider:
    models_path: ClassVar[str] = "/models"
    models_query: ClassVar[Mapping[str, str]] = {}
    retrieves_models: ClassVar[bool] = False
    """Whether the protocol has a route for one model, which also knows its aliases."""

    def __init__(self, requests: SdkRequests, dialect: Dialect) -> None:
        self._requests = requests
        self._dialect = dialect
        self._rejected_quirks: set[Quirk] = set()

    async def models(self) -> ModelListing:
        credentials = self._requests.credentials
        try:
            listed = list_entries(await self._requests.get_json(self.models_path, self.models_query))
        except ProviderError as error:
            if _lacks_scope(error):
                return ModelListing([], f"{_UNCHECKED}: it may not list models. The first call will tell.")
            if not _has_no_list(error):
                raise
            return ModelListing([], f"{_UNCHECKED}. {error.message} {base_url_advice(credentials)}")
        if not listed:
            return ModelListing([], f"{_UNCHECKED}: {credentials.host} lists no models. {base_url_advice(credentials)}")
        return ModelListing(
            [model_info(one, one["id"]) for one in listed if supports_tools(one)], await self._why_unchecked()
        )

    async def model(self, model_id: str) -> ModelInfo:
        # A model that is not found may still be an alias. If it is not, the first call says so, and is not billed.
        if self.retrieves_models:
            entry = await self._get_if_offered(f"{self.models_path}/{quote(model_id, safe='', errors='replace')}", {})
            if isinstance(entry, dict) and "id" in entry:
                return model_info(entry, model_id)
        listed = list_entries(await self._get_if_offered(self.models_path, self.models_query))
        if entry := next((entry for entry in listed if has_name(entry, model_id)), None):
            return model_info(entry, model_id)
        # A journal names a local model without the folders of its path, and a fork asks for it by that name.
        entry = next((entry for entry in listed if model_name(f":{entry['id']}") == f":{model_id}"), {"id": model_id})
        return model_info(entry, entry["id"])

    def start_conversation(
        self,
        model: ModelInfo,
        system: str,
        tools: Sequence[ToolSpec],
        effort: Effort | None,
        normalize: CallNormalizer = lambda call: call,
        sampling: Sampling | None = None,
    ) -> Conversation:
        config = ConversationConfig(model, system, tools, fit_effort(model, effort), normalize, sampling)
        return StreamedConversation(self._requests, self._dialect, config, self._rejected_quirks)

    async def close(self) -> None:
        await self._requests.close()

    async def _get_if_offered(self, path: str, query: Mapping[str, str]) -> object:
        """None where the server declines to describe its models."""
        try:
            return await self._requests.get_json(path, query)
        except ProviderError as error:
            forbidden = error.status == 403 or error.fault in ("bad_request", "unknown_model")
            declines = error.status in _LIST_FORBIDDEN and forbidden and error.fault != "no_credit"
            if declines or _lacks_scope(error) or _has_no_list(error):
                return None
            raise

    async def _why_unchecked(self) -> str | None:
        """A list proves a key only if it is refused without one."""
        credentials = self._requests.credentials
        if not credentials.key.get_secret_value():
            return f"{credentials.host} lists its models with no key, so none was checked."
        if is_official_address(credentials.base_url):
            return None  # The official lists always need a key.
        if credentials.host == "openrouter.ai":
            await self._requests.get_json("/key", {})
            return None
        try:
            await self._requests.get_json(self.models_path, self.models_query, keyless=True)
        except ProviderError as error:
            return None if error.status in (400, 401, 403, 404) else f"{_UNCHECKED}. {error.message}"
        return f"{_UNCHECKED}: {credentials.host} lists its models for anyone. The first call will tell."


def _lacks_scope(error: ProviderError) -> bool:
    return "api.model.read" in error.message


def _has_no_list(error: ProviderError) -> bool:
    return error.status in _NO_LIST and error.fault not in ("bad_key", "no_credit")
