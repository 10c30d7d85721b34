"""The `Provider` that all three adapters return."""

from collections.abc import Mapping, Sequence
from typing import ClassVar
from urllib.parse import quote

from arcade.journal.events import Effort
from arcade.providers.contract import Conversation, Model, ToolSpec
from arcade.providers.conversation import Brief, Dialect, EncodedConversation
from arcade.providers.listing import EFFORTS, answers_to, can_play, describe, entries
from arcade.providers.shapes import Json
from arcade.providers.wire import Wire


class Service:
    models_path: ClassVar[str] = "/models"
    models_query: ClassVar[Mapping[str, str]] = {}
    retrieves_models: ClassVar[bool] = False
    """Whether the protocol has a route for one model, which also knows its aliases."""

    def __init__(self, wire: Wire, dialect: Dialect) -> None:
        self._wire = wire
        self._dialect = dialect

    async def models(self) -> list[Model]:
        return [describe(entry, entry["id"]) for entry in await self._entries() if can_play(entry)]

    async def model(self, model_id: str) -> Model:
        # A model that is not found may still be an alias. If it is not, the first call says so, and is not billed.
        if self.retrieves_models:
            entry = await self._wire.look_up(f"{self.models_path}/{quote(model_id, safe='', errors='replace')}", {})
            if isinstance(entry, dict) and "id" in entry:
                return describe(entry, model_id)
        return describe(next((entry for entry in await self._entries() if answers_to(entry, model_id)), {}), model_id)

    def converse(self, model: Model, system: str, tools: Sequence[ToolSpec], effort: Effort | None) -> Conversation:
        return EncodedConversation(self._wire, self._dialect, Brief(model, system, tools, fit_effort(model, effort)))

    async def close(self) -> None:
        await self._wire.close()

    async def _entries(self) -> list[Json]:
        return entries(await self._wire.look_up(self.models_path, self.models_query))


def fit_effort(model: Model, effort: Effort | None) -> Effort | None:
    """The nearest effort that the model takes, a lower one if it has any. With nothing known, the one asked for."""
    if effort is None or model.efforts is None:
        return effort
    asked = EFFORTS.index(effort)
    return next((near for near in (*EFFORTS[asked::-1], *EFFORTS[asked:]) if near in model.efforts), None)
