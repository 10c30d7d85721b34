"""Anthropic's Messages API."""

import json
from collections.abc import Mapping, Sequence
from typing import ClassVar

from anthropic import AsyncAnthropic
from anthropic.types import ImageBlockParam, TextBlockParam, ToolParam, ToolResultBlockParam

from arcade.journal.events import StopReason, Usage
from arcade.providers.access import Access
from arcade.providers.contract import Message, Provider
from arcade.providers.conversation import BLANK, Brief, Calls, Item, Turn, base64_of, parts_of
from arcade.providers.service import Service
from arcade.providers.shapes import Json, count, dig, objects, split_usage, string
from arcade.providers.wire import Wire, client_options

_THINKING = ("thinking", "redacted_thinking")
_STOPS: Mapping[str, StopReason] = {
    "max_tokens": "cut_off",
    "model_context_window_exceeded": "context_full",
    "schema_enforcement_failed": "malformed",
    "refusal": "refusal",
}


def open_provider(access: Access) -> Provider:
    client = AsyncAnthropic(**client_options(access), open_telemetry=False)
    return Anthropic(Wire(access, client), Messages())


class Anthropic(Service):
    models_path = "/v1/models"
    models_query: ClassVar[Mapping[str, str]] = {"limit": "1000"}
    retrieves_models = True


class Messages:
    path = "/v1/messages"
    history_field = "messages"
    limit_field = "max_tokens"

    def opening(self, brief: Brief) -> tuple[Item, Sequence[Item]]:
        # The top-level mark follows the growing history. The one on the system prompt lets explorers share it.
        fields: Json = {"model": brief.model.id, "cache_control": {"type": "ephemeral"}}
        if brief.system.strip():
            fields["system"] = [TextBlockParam(type="text", text=brief.system, cache_control={"type": "ephemeral"})]
        if brief.tools:
            fields["tools"] = [
                ToolParam(name=tool.name, description=tool.description, input_schema=tool.schema)
                for tool in brief.tools
            ]
        if brief.model.thinking:
            fields["thinking"] = {"type": "adaptive", "display": "omitted"}
        if brief.effort:
            fields["output_config"] = {"effort": brief.effort}
        return fields, ()

    def say(self, messages: Sequence[Message]) -> Sequence[Item]:
        results = [
            ToolResultBlockParam(
                type="tool_result",
                tool_use_id=message.answers,
                content=_blocks(message),
                is_error=message.is_error and not message.pictures,  # An error result may hold text only.
            )
            for message in messages
            if message.answers is not None
        ]
        words = [message for message in messages if message.answers is None]
        return [{"role": "user", "content": [*results, *(_blocks(*words) if words else ())]}]

    def read(self, body: Json, calls: Calls) -> Turn:
        content = objects(body.get("content"))
        blocks: list[Json] = []
        for block in content:
            if block.get("type") == "tool_use":
                call = calls.admit(block.get("id"), block.get("name"), block.get("input"))
                present = {field: value for field, value in block.items() if value is not None}
                blocks.append({**present, "id": call.id, "name": call.name, "input": json.loads(call.arguments)})
            elif block.get("type") != "text" or string(block.get("text")).strip():
                blocks.append(block)
        # A turn may not end in thinking, and thinking that was cut off has no signature.
        while blocks and blocks[-1].get("type") in _THINKING:
            blocks.pop()
        return Turn(
            items=[{"role": "assistant", "content": blocks or [TextBlockParam(type="text", text=BLANK)]}],
            text="\n".join(string(block.get("text")) for block in blocks if block.get("type") == "text"),
            stop=_STOPS.get(string(body.get("stop_reason")), "done"),
            usage=_usage(body.get("usage")),
            reasoned_apart=any(block.get("type") in _THINKING for block in content),
        )


def _blocks(*messages: Message) -> list[TextBlockParam | ImageBlockParam]:
    return [
        TextBlockParam(type="text", text=part)
        if isinstance(part, str)
        else ImageBlockParam(
            type="image", source={"type": "base64", "media_type": part.media_type, "data": base64_of(part)}
        )
        for part in parts_of(*messages)
    ]


def _usage(usage: object) -> Usage | None:
    fresh, reads, writes = (
        count(dig(usage, field)) or 0
        for field in ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
    )
    return split_usage(fresh + reads + writes, dig(usage, "output_tokens"), reads, writes)
